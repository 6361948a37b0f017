/* The sum of absolute differences, under its composed name. */
#ifndef FREIA_COMPLEX_OP_MEASURE_H
#define FREIA_COMPLEX_OP_MEASURE_H

#include "freiaAtomicOp.h"

FREIA_BEGIN_DECLARATIONS

freia_status freia_cipo_global_sad(const freia_data2d *, const freia_data2d *, uint32_t *);

FREIA_END_DECLARATIONS

#endif
