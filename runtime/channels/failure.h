/* A network cannot fall back once it has begun, so what goes wrong ends the program. */
#ifndef WEFT_RUNTIME_CHANNELS_FAILURE_H
#define WEFT_RUNTIME_CHANNELS_FAILURE_H

#include "runtime/channels/model.h"

/* Prints a line on stderr, after what stdout holds. If another thread has begun to complain, this
 * one waits for the end. The place may be zero. */
__attribute__((format(printf, 2, 3))) void weft_complain(struct weft_place place,
                                                         const char *format, ...);

/* Ends a complaint, and the program with status 1. */
_Noreturn void weft_exit_failing(void);

/* Both at once. */
__attribute__((format(printf, 2, 3))) _Noreturn void weft_die(struct weft_place place,
                                                              const char *format, ...);

/* Passes on the result of an allocation, or dies. */
__attribute__((returns_nonnull)) void *weft_or_die(void *memory);

/* An array that has only ever grown by this, with room for one more item. */
void *weft_make_room(void *items, int count, size_t item_size);

#endif
