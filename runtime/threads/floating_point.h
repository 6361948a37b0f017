/* A thread's floating-point environment. <fenv.h> would need libm, and does not cover the flushing
 * of subnormal numbers. */
#ifndef WEFT_RUNTIME_FLOATING_POINT_H
#define WEFT_RUNTIME_FLOATING_POINT_H

#include <stdbool.h>
#include <stdint.h>

struct weft_floating_point {
  uint64_t modes; /* rounding, precision, flushing and traps */
  unsigned flags; /* the exceptions that have been raised */
};

struct weft_floating_point weft_get_floating_point(void);
void weft_set_floating_point(struct weft_floating_point state);

/* Adds to the flags of this thread. */
void weft_raise_exceptions(unsigned flags);

/* Whether some exception traps in these modes. */
bool weft_traps(uint64_t modes);

/* Whether this thread rounds to the nearest, keeps subnormal numbers, and traps nothing. */
bool weft_has_usual_modes(void);

#endif
