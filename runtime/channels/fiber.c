/* swapcontext() makes a system call for the signal mask. This switch keeps only the registers that
 * a call must preserve. */
#include "runtime/channels/fiber.h"

#include "runtime/base/sizes.h"
#include "runtime/channels/sanitizers.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

/* Pushes the registers, stores the stack pointer in `from`, and pops them from `to`. */
__attribute__((visibility("hidden"))) void weft_switch_stacks(void **from, void *to);

/* Where a new fiber's first switch returns to. It makes a call that the registers describe. */
__attribute__((visibility("hidden"))) void weft_first_frame(void);

#define ROUTINE(name, body)                                                                        \
  __asm__(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name      \
          ", %function\n" #name ":\n" body ".size " #name ", . - " #name "\n.popsection")

#ifdef __x86_64__

enum { ARGUMENT_SLOT = 3, FUNCTION_SLOT = 4, RETURN_SLOT = 6, SLOT_COUNT = 7 };

ROUTINE(weft_switch_stacks, "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
                            "mov %rsp, (%rdi)\n"
                            "mov %rsi, %rsp\n"
                            "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
                            "ret\n");

ROUTINE(weft_first_frame, ".cfi_startproc\n"
                          ".cfi_undefined rip\n"
                          "mov %r12, %rdi\n"
                          "call *%rbx\n"
                          "ud2\n"
                          ".cfi_endproc\n");

#else

enum { ARGUMENT_SLOT = 0, FUNCTION_SLOT = 1, RETURN_SLOT = 11, SLOT_COUNT = 20 };

#define EACH_PAIR(move)                                                                            \
  move " x19, x20, [sp, 0]\n" move " x21, x22, [sp, 16]\n" move " x23, x24, [sp, 32]\n" move       \
       " x25, x26, [sp, 48]\n" move " x27, x28, [sp, 64]\n" move " x29, x30, [sp, 80]\n" move      \
       " d8, d9, [sp, 96]\n" move " d10, d11, [sp, 112]\n" move " d12, d13, [sp, 128]\n" move      \
       " d14, d15, [sp, 144]\n"
#define PUSH_ALL "sub sp, sp, 160\n" EACH_PAIR("stp")
#define POP_ALL EACH_PAIR("ldp") "add sp, sp, 160\n"

ROUTINE(weft_switch_stacks, PUSH_ALL "mov x2, sp; str x2, [x0]; mov sp, x1\n" POP_ALL "ret\n");

ROUTINE(weft_first_frame, ".cfi_startproc\n"
                          ".cfi_undefined x30\n"
                          "mov x0, x19\n"
                          "blr x20\n"
                          "brk 0\n"
                          ".cfi_endproc\n");

#endif

enum { STAGGERS = 31 };

static void begin(struct weft_fiber *fiber) {
  if (weft_asan_finish_switch)
    weft_asan_finish_switch(NULL, &fiber->callers_bottom, &fiber->callers_size);
  fiber->function(fiber->argument);
}

static char *top_of(const struct weft_fiber *fiber) {
  return fiber->stack.bottom + fiber->stack.size;
}

void weft_prepare_fiber(struct weft_fiber *fiber, void (*function)(void *), void *argument) {
  /* Stacks that all began at the end of a page would compete for the same few sets of the cache. */
  const size_t stagger = (uintptr_t)fiber / WEFT_CACHE_LINE % STAGGERS * WEFT_CACHE_LINE;
  const uintptr_t slots[SLOT_COUNT] = {[ARGUMENT_SLOT] = (uintptr_t)fiber,
                                       [FUNCTION_SLOT] = (uintptr_t)begin,
                                       [RETURN_SLOT] = (uintptr_t)weft_first_frame};
  fiber->pointer = memcpy(top_of(fiber) - stagger - sizeof slots, slots, sizeof slots);
  fiber->function = function;
  fiber->argument = argument;
  if (weft_tsan_create_fiber)
    fiber->identity = weft_tsan_create_fiber(0);
}

void weft_enter_fiber(struct weft_fiber *fiber) {
  void *fake_stack = NULL;
  if (weft_asan_start_switch)
    weft_asan_start_switch(&fake_stack, fiber->stack.bottom, fiber->stack.size);
  if (weft_tsan_switch) {
    fiber->callers_identity = weft_tsan_current_fiber();
    weft_tsan_switch(fiber->identity, 0);
  }
  weft_switch_stacks(&fiber->callers_pointer, fiber->pointer);
  if (weft_asan_finish_switch)
    weft_asan_finish_switch(fake_stack, NULL, NULL);
}

void weft_leave_fiber(struct weft_fiber *fiber, bool for_good) {
  void *const to = fiber->callers_pointer;
  if (weft_asan_start_switch)
    weft_asan_start_switch(for_good ? NULL : &fiber->fake_stack, fiber->callers_bottom,
                           fiber->callers_size);
  if (weft_tsan_switch)
    weft_tsan_switch(fiber->callers_identity, 0);
  weft_switch_stacks(&fiber->pointer, to);
  if (weft_asan_finish_switch)
    weft_asan_finish_switch(fiber->fake_stack, &fiber->callers_bottom, &fiber->callers_size);
}

void weft_discard_fiber(struct weft_fiber *fiber) {
  if (weft_asan_unpoison) /* the frames that never returned */
    weft_asan_unpoison(fiber->pointer, (size_t)(top_of(fiber) - (char *)fiber->pointer));
  if (weft_tsan_destroy_fiber)
    weft_tsan_destroy_fiber(fiber->identity);
  weft_put_stack_away(fiber->stack);
}

__attribute__((noinline)) int weft_get_errno(void) {
  __asm__ volatile("" : : : "memory");
  return errno;
}

__attribute__((noinline)) void weft_set_errno(int value) {
  __asm__ volatile("" : : : "memory");
  errno = value;
}
