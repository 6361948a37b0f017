/* The one lock of a system. Its holder may be killed at any instruction, so each change is written
 * to a journal first. Whoever takes the lock from a dead process undoes the unfinished step. */
#ifndef WEFT_RUNTIME_MCAPI_LOCK_H
#define WEFT_RUNTIME_MCAPI_LOCK_H

#include "runtime/mcapi/system.h"

/* Gives this process its number, and a sign of life that the kernel removes when it ends. */
bool weft_mcapi_show_life(struct system *system);
bool weft_mcapi_is_alive(const struct system *system, unsigned process);

void weft_mcapi_lock(struct system *system);
void weft_mcapi_unlock(struct system *system);

void weft_mcapi_store(struct shared *shared, cell *place, unsigned value);

/* Ends a step, as unlocking does. A loop must commit in each round, for the journal is short. */
void weft_mcapi_commit(struct shared *shared);

#endif
