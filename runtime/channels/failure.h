/* A network cannot fall back once it has begun, so what goes wrong ends the program. */
#ifndef WEFT_RUNTIME_CHANNELS_FAILURE_H
#define WEFT_RUNTIME_CHANNELS_FAILURE_H

#include "runtime/channels/model.h"

#define WEFT_NOWHERE ((struct weft_place){0})

/* Prints a line on stderr, after what stdout holds. If another thread has begun to complain, this
 * one waits for the end. The place may be WEFT_NOWHERE. */
__attribute__((format(printf, 2, 3))) void weft_complain(struct weft_place place,
                                                         const char *format, ...);

/* Ends a complaint, and the program with status 1. */
_Noreturn void weft_exit_failing(void);

/* Both at once. */
__attribute__((format(printf, 2, 3))) _Noreturn void weft_die(struct weft_place place,
                                                              const char *format, ...);

/* Passes on the result of an allocation, or dies. */
__attribute__((returns_nonnull)) void *weft_or_die(void *memory);

/* These are for free(), and keep errno. There may be no items. */
__attribute__((returns_nonnull)) void *weft_zeros_or_die(size_t count, size_t item_size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *weft_format_or_die(const char *format,
                                                                                ...);

/* An array that has only ever grown by this, with room for one more item. */
void *weft_make_room(void *items, int count, size_t item_size);

#endif
