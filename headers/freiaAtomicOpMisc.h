/* Copies, constants and selections. */
#ifndef FREIA_ATOMIC_OP_MISC_H
#define FREIA_ATOMIC_OP_MISC_H

#include "freiaCommon.h"

FREIA_BEGIN_DECLARATIONS

/* (o, a). Only cast accepts two depths. */
freia_status freia_aipo_copy(freia_data2d *, const freia_data2d *);
freia_status freia_aipo_cast(freia_data2d *, const freia_data2d *);

freia_status freia_aipo_set_constant(freia_data2d *, int32_t);

/* (o, a, low, high, binarize): where low <= a <= high, the greatest pixel value if `binarize` and
 * else a; elsewhere 0. */
freia_status freia_aipo_threshold(freia_data2d *, const freia_data2d *, int32_t, int32_t, bool);

/* (o, m, a, c): a where m equals c, and elsewhere 0. */
freia_status freia_aipo_replace_const(freia_data2d *, const freia_data2d *, const freia_data2d *,
                                      int32_t);

FREIA_END_DECLARATIONS

#endif
