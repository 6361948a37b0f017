#include "rt_nonfinite.h"

#include <math.h>

real_T rtInf, rtNaN;

void rt_InitInfAndNaN(void) {
  rtInf = INFINITY;
  rtNaN = NAN;
}

boolean_T rtIsInf(real_T value) {
  return (boolean_T)((value == rtInf || value == -rtInf) ? 1U : 0U);
}

boolean_T rtIsNaN(real_T value) {
  return (boolean_T)((value != value) ? 1U : 0U);
}

real_T rt_powd_snf(real_T u0, real_T u1) {
  real_T y;
  if (rtIsNaN(u0) || rtIsNaN(u1) || ((u0 < 0.0) && (u1 > floor(u1)))) {
    y = rtNaN;
  } else if (rtIsInf(u1)) {
    y = fabs(u0) > 1.0 ? rtInf : 0.0;
  } else if (u1 == 2.0) {
    y = u0 * u0;
  } else {
    y = pow(u0, u1);
  }
  return y;
}
