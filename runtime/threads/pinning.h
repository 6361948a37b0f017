/* WEFT_PIN=1 gives each worker a core of its own. */
#ifndef WEFT_RUNTIME_PINNING_H
#define WEFT_RUNTIME_PINNING_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The first call notes the calling thread's cores, which are the ones to be handed out. */
bool weft_wants_pinning(void);

/* Workers are numbered from 0. One for which no core is left may use them all. */
void weft_pin_worker(pthread_t thread, size_t number);

#endif
