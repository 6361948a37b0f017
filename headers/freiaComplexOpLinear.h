/* Correlation, under its composed name. */
#ifndef FREIA_COMPLEX_OP_LINEAR_H
#define FREIA_COMPLEX_OP_LINEAR_H

#include "freiaAtomicOp.h"

FREIA_BEGIN_DECLARATIONS

freia_status freia_cipo_fast_correlation(freia_data2d *, const freia_data2d *, const freia_data2d *,
                                         uint32_t);

FREIA_END_DECLARATIONS

#endif
