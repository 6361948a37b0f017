/* A call on a stack of its own, which can leave and be entered again, on any thread. */
#ifndef WEFT_RUNTIME_CHANNELS_FIBER_H
#define WEFT_RUNTIME_CHANNELS_FIBER_H

#include "runtime/channels/stacks.h"

struct weft_fiber {
  void *pointer, *callers_pointer; /* into the stack that is not in use */
  struct weft_stack stack;
  void (*function)(void *);
  void *argument;

  /* For the sanitizers. */
  void *identity, *callers_identity, *fake_stack;
  const void *callers_bottom;
  size_t callers_size;
};

/* The fiber has its stack. The function must leave for good, rather than return. */
void weft_prepare_fiber(struct weft_fiber *fiber, void (*function)(void *), void *argument);

/* Returns when the fiber leaves. */
void weft_enter_fiber(struct weft_fiber *fiber);
void weft_leave_fiber(struct weft_fiber *fiber, bool for_good);

/* Puts its stack away. */
void weft_discard_fiber(struct weft_fiber *fiber);

/* Unlike errno itself, these are right on both sides of a move to another thread. */
int weft_get_errno(void);
void weft_set_errno(int value);

#endif
