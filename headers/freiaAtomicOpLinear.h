/* Convolution and correlation. */
#ifndef FREIA_ATOMIC_OP_LINEAR_H
#define FREIA_ATOMIC_OP_LINEAR_H

#include "freiaCommon.h"

FREIA_BEGIN_DECLARATIONS

/* (o, a, weights, width, height), both odd: the weighted mean of the taps inside the working area,
 * or their weighted sum where those weights add up to 0. */
freia_status freia_aipo_convolution(freia_data2d *, const freia_data2d *, const int32_t *, uint32_t,
                                    uint32_t);

/* (o, a, reference, horizon): o(x, y) is the mean absolute difference between a and the reference
 * shifted by (x, y). o is 2 * horizon + 1 square; the reference is 2 * horizon larger than a. */
freia_status freia_aipo_fast_correlation(freia_data2d *, const freia_data2d *, const freia_data2d *,
                                         uint32_t);

FREIA_END_DECLARATIONS

#endif
