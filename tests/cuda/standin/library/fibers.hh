/* Stacks, and switching between them without the system calls of swapcontext(). */
#ifndef STANDIN_FIBERS_HH
#define STANDIN_FIBERS_HH

#include <standin/device.cuh>

namespace standin {

struct Fiber {
  void *stack_pointer;
  Span stack;
};

/* `entry` must not return. */
Fiber *create_fiber(void (*entry)());
/* The two may be the same. */
void switch_fiber(Fiber *from, Fiber *to) __asm__("standin_switch_fiber");

} // namespace standin

#endif
