#include "runtime/threads/floating_point.h"

#ifdef __x86_64__

/* The modes are MXCSR, with the x87 control word above it. A flag counts as raised if either unit
 * has it, so all are put back in MXCSR, which is much quicker to set. */
enum { EXCEPTIONS = 0x3f, SSE_MASK_SHIFT = 7, X87_SHIFT = 32 };

struct weft_floating_point weft_get_floating_point(void) {
  uint32_t sse;
  uint16_t control, status;
  __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                   : "=m"(sse), "=m"(control), "=m"(status)
                   :
                   : "memory");
  return (struct weft_floating_point){(uint64_t)control << X87_SHIFT | (sse & ~EXCEPTIONS),
                                      (sse | status) & EXCEPTIONS};
}

void weft_set_floating_point(struct weft_floating_point state) {
  const uint32_t sse = (uint32_t)state.modes | state.flags;
  const uint16_t control = (uint16_t)(state.modes >> X87_SHIFT);
  __asm__ volatile("ldmxcsr %0; fnclex; fldcw %1" : : "m"(sse), "m"(control) : "memory");
}

bool weft_traps(uint64_t modes) {
  return (modes >> SSE_MASK_SHIFT & modes >> X87_SHIFT & EXCEPTIONS) != EXCEPTIONS;
}

bool weft_has_usual_modes(void) {
  const uint64_t modes = weft_get_floating_point().modes;
  return !weft_traps(modes) && (uint32_t)modes == EXCEPTIONS << SSE_MASK_SHIFT;
}

#else

enum { TRAP_ENABLES = 0x9f00 }; /* in FPCR */

struct weft_floating_point weft_get_floating_point(void) {
  uint64_t control, status;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status) : : "memory");
  return (struct weft_floating_point){control, (unsigned)status};
}

void weft_set_floating_point(struct weft_floating_point state) {
  const uint64_t status = state.flags;
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state.modes), "r"(status) : "memory");
}

bool weft_traps(uint64_t modes) {
  return modes & TRAP_ENABLES;
}

bool weft_has_usual_modes(void) {
  return !weft_get_floating_point().modes;
}

#endif

void weft_raise_exceptions(unsigned flags) {
  const struct weft_floating_point now = weft_get_floating_point();
  if (flags & ~now.flags)
    weft_set_floating_point((struct weft_floating_point){now.modes, now.flags | flags});
}
