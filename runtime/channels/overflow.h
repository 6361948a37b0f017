/* Turns a fault in the guard of a process's stack into a message. */
#ifndef WEFT_RUNTIME_CHANNELS_OVERFLOW_H
#define WEFT_RUNTIME_CHANNELS_OVERFLOW_H

#include <signal.h>

/* Weft handles SIGSEGV from the first of these until as many of the second have followed. Any other
 * fault goes to the handler that the program had. */
void weft_handle_overflows(void);
void weft_stop_handling_overflows(void);

/* What a thread needs to take the signal: a stack for the handler, and the signal unblocked. */
struct weft_fault_catcher {
  void *stack; /* NULL if the thread had one */
  sigset_t previous_mask;
};

void weft_begin_catching(struct weft_fault_catcher *catcher);
void weft_end_catching(const struct weft_fault_catcher *catcher);

#endif
