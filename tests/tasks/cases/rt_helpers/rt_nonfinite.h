#ifndef RT_NONFINITE_H
#define RT_NONFINITE_H

#include "tests/tasks/rtwtypes.h"

extern real_T rtInf, rtNaN;

void rt_InitInfAndNaN(void);
boolean_T rtIsInf(real_T value);
boolean_T rtIsNaN(real_T value);
real_T rt_powd_snf(real_T u0, real_T u1);

#endif
