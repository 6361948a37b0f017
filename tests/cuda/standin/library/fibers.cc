#include "fibers.hh"

#include "memory.hh"

#include <sys/mman.h>

namespace standin {

/* A switch pushes the registers that calls preserve, and pops the other fiber's. A new fiber's
 * stack holds such a frame, in words, which returns to its entry. */
#if defined __x86_64__
constexpr size_t frame_words = 8, return_word = 6;
__asm__(R"(
  .pushsection .text
  .globl standin_switch_fiber
  .hidden standin_switch_fiber
standin_switch_fiber:
  .irp name, rbp, rbx, r12, r13, r14, r15
  push %\name
  .endr
  mov %rsp, (%rdi)
  mov (%rsi), %rsp
  .irp name, r15, r14, r13, r12, rbx, rbp
  pop %\name
  .endr
  ret
  .popsection
)");
#elif defined __aarch64__
constexpr size_t frame_words = 20, return_word = 11;
__asm__(R"(
  .macro each_pair move
  \move x19, x20, [sp, 0]
  \move x21, x22, [sp, 16]
  \move x23, x24, [sp, 32]
  \move x25, x26, [sp, 48]
  \move x27, x28, [sp, 64]
  \move x29, x30, [sp, 80]
  \move d8, d9, [sp, 96]
  \move d10, d11, [sp, 112]
  \move d12, d13, [sp, 128]
  \move d14, d15, [sp, 144]
  .endm
  .pushsection .text
  .balign 4
  .globl standin_switch_fiber
  .hidden standin_switch_fiber
standin_switch_fiber:
  sub sp, sp, 160
  each_pair stp
  mov x2, sp
  str x2, [x0]
  ldr x2, [x1]
  mov sp, x2
  each_pair ldp
  add sp, sp, 160
  ret
  .popsection
)");
#else
#error "the stand-in switches fibers on x86-64 and AArch64 only"
#endif

/* A GPU's thread may have 512 KiB of local memory. */
constexpr size_t stack_size = 640 << 10;

Fiber *create_fiber(void (*entry)()) {
  static size_t count;
  char *const pages = map_pages(stack_size);
  mprotect(pages, page_size(), PROT_NONE);
  /* Staggered, or all the stacks would compete for the same lines of the cache. */
  char *const top = pages + stack_size - count++ % 64 * 320;
  void **const frame = (void **)top - frame_words;
  frame[return_word] = (void *)entry;
  return new Fiber{frame, {pages + page_size(), top}};
}

} // namespace standin
