/* Arithmetic and logic, pixel by pixel. */
#ifndef FREIA_ATOMIC_OP_ARITH_H
#define FREIA_ATOMIC_OP_ARITH_H

#include "freiaCommon.h"

FREIA_BEGIN_DECLARATIONS

/* (o, a, b). Division is toward zero, and by zero gives 0; inf and sup are minimum and maximum. */
freia_status freia_aipo_add(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_sub(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_mul(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_div(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_addsat(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_subsat(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_absdiff(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_inf(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_sup(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_and(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_or(freia_data2d *, const freia_data2d *, const freia_data2d *);
freia_status freia_aipo_xor(freia_data2d *, const freia_data2d *, const freia_data2d *);

/* (o, a, c): the same, with the constant for b. */
freia_status freia_aipo_add_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_sub_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_mul_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_div_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_addsat_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_subsat_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_absdiff_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_inf_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_sup_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_and_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_or_const(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_xor_const(freia_data2d *, const freia_data2d *, int32_t);

/* (o, a, c): c - a and c / a. */
freia_status freia_aipo_const_sub(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_aipo_const_div(freia_data2d *, const freia_data2d *, int32_t);

/* (o, a). The logarithm is rounded down, and is 0 where a <= 0. */
freia_status freia_aipo_not(freia_data2d *, const freia_data2d *);
freia_status freia_aipo_log2(freia_data2d *, const freia_data2d *);

FREIA_END_DECLARATIONS

#endif
