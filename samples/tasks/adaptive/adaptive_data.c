/* File: adaptive_data.c. The parameters of model 'adaptive'. */
#include "adaptive.h"

/* Block parameters (auto storage) */
P_adaptive_T adaptive_P = {
    0.015625F, /* '<S2>/Clip Limit' */
    0.75F,     /* '<S2>/Rate' */
};
