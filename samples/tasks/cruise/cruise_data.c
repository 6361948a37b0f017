/* File: cruise_data.c. The parameters of model 'cruise'. */
#include "cruise.h"

/* Block parameters (auto storage) */
P_cruise_T cruise_P = {
    0.15,                                             /* '<Root>/Rate Limiter' */
    0.4,                                              /* '<S1>/Proportional' */
    0.08,                                             /* '<S1>/Integral' */
    {0.25, 0.2, 0.15, 0.125, 0.1, 0.075, 0.06, 0.04}, /* '<S1>/Average' */
    {0.0, 10.0, 20.0, 35.0, 60.0},                    /* '<S2>/Engine' */
    {3.0, 3.4, 2.8, 1.9, 0.9},                        /* '<S2>/Engine' */
};
