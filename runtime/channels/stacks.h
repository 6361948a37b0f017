/* Stacks with a guard below them. They are mapped lazily, and kept for later processes. */
#ifndef WEFT_RUNTIME_CHANNELS_STACKS_H
#define WEFT_RUNTIME_CHANNELS_STACKS_H

#include <stdbool.h>
#include <stddef.h>

struct weft_stack {
  char *bottom; /* the guard ends here */
  size_t size, guard_size;
};

/* A size of 0 is the main thread's limit. No frame of `frame_size` bytes can jump the guard. */
bool weft_take_stack(struct weft_stack *stack, size_t size, size_t frame_size);
void weft_put_stack_away(struct weft_stack stack);
void weft_unmap_spare_stacks(void);

#endif
