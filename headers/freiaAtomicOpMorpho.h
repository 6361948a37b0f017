/* The least, greatest and median of a pixel's neighbours. */
#ifndef FREIA_ATOMIC_OP_MORPHO_H
#define FREIA_ATOMIC_OP_MORPHO_H

#include "freiaCommon.h"

FREIA_BEGIN_DECLARATIONS

/* A kernel is the 3x3 square in row order, where a non-zero entry selects a neighbour. */
extern const int32_t freia_morpho_kernel_8c[9]; /* the square */
extern const int32_t freia_morpho_kernel_4c[9]; /* the cross */
extern const int32_t freia_morpho_kernel_6c[9]; /* the hexagon */

/* (o, a, kernel). Neighbours outside the working area are left out. */
freia_status freia_aipo_erode_8c(freia_data2d *, const freia_data2d *, const int32_t *);
freia_status freia_aipo_dilate_8c(freia_data2d *, const freia_data2d *, const int32_t *);
freia_status freia_aipo_median_8c(freia_data2d *, const freia_data2d *, const int32_t *);

/* On a hexagonal grid: odd rows swap left and right in the kernel's top and bottom lines. */
freia_status freia_aipo_erode_6c(freia_data2d *, const freia_data2d *, const int32_t *);
freia_status freia_aipo_dilate_6c(freia_data2d *, const freia_data2d *, const int32_t *);

FREIA_END_DECLARATIONS

#endif
