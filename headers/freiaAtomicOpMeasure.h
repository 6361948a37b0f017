/* Measures of a whole working area. */
#ifndef FREIA_ATOMIC_OP_MEASURE_H
#define FREIA_ATOMIC_OP_MEASURE_H

#include "freiaCommon.h"

FREIA_BEGIN_DECLARATIONS

/* (a, result): the least pixel, the greatest, and the sum wrapped to 32 bits. */
freia_status freia_aipo_global_min(const freia_data2d *, int32_t *);
freia_status freia_aipo_global_max(const freia_data2d *, int32_t *);
freia_status freia_aipo_global_vol(const freia_data2d *, int32_t *);

/* (a, result, x, y): also its first place in row order, from the corner of the working area. */
freia_status freia_aipo_global_min_coord(const freia_data2d *, int32_t *, uint32_t *, uint32_t *);
freia_status freia_aipo_global_max_coord(const freia_data2d *, int32_t *, uint32_t *, uint32_t *);

/* (a, b, result): the volume of absdiff(a, b). */
freia_status freia_aipo_global_sad(const freia_data2d *, const freia_data2d *, uint32_t *);

FREIA_END_DECLARATIONS

#endif
