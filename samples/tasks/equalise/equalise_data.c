/* File: equalise_data.c. The parameters of model 'equalise'. */
#include "equalise.h"

/* Block parameters (auto storage) */
P_equalise_T equalise_P = {
    0.0625F, /* '<Root>/Black' */
    0.9375F, /* '<Root>/White' */
    0.75F,   /* '<Root>/Rate' */
};
