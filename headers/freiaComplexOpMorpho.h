/* Composed morphology. A connexity is 4, 6 or 8, and a size is a number of steps. */
#ifndef FREIA_COMPLEX_OP_MORPHO_H
#define FREIA_COMPLEX_OP_MORPHO_H

#include "freiaAtomicOp.h"

FREIA_BEGIN_DECLARATIONS

/* (o, a, connexity, size) */
freia_status freia_cipo_erode(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_dilate(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_open(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_close(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_gradient(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_inner_gradient(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_outer_gradient(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_open_tophat(freia_data2d *, const freia_data2d *, int32_t, uint32_t);
freia_status freia_cipo_close_tophat(freia_data2d *, const freia_data2d *, int32_t, uint32_t);

/* (o, a, m, connexity, size): all the steps, and then one inf (sup for erode) with m. */
freia_status freia_cipo_geodesic_dilate(freia_data2d *, const freia_data2d *, const freia_data2d *,
                                        int32_t, uint32_t);
freia_status freia_cipo_geodesic_erode(freia_data2d *, const freia_data2d *, const freia_data2d *,
                                       int32_t, uint32_t);

/* (o, m, connexity): geodesic steps in place, until o's volume stays. The dual does nothing. */
freia_status freia_cipo_geodesic_reconstruct_dilate(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_cipo_geodesic_reconstruct_erode(freia_data2d *, const freia_data2d *, int32_t);
freia_status freia_cipo_geodesic_reconstruct_dual(freia_data2d *, const freia_data2d *, int32_t);

/* (o, a, connexity, size) */
freia_status freia_cipo_geodesic_reconstruct_open(freia_data2d *, const freia_data2d *, int32_t,
                                                  uint32_t);
freia_status freia_cipo_geodesic_reconstruct_close(freia_data2d *, const freia_data2d *, int32_t,
                                                   uint32_t);
freia_status freia_cipo_geodesic_reconstruct_open_tophat(freia_data2d *, const freia_data2d *,
                                                         int32_t, uint32_t);
freia_status freia_cipo_geodesic_reconstruct_close_tophat(freia_data2d *, const freia_data2d *,
                                                          int32_t, uint32_t);

/* (o, a, h, connexity): hminima reconstructs a - h under a, and hmaxima a + h over it. */
freia_status freia_cipo_regional_hminima(freia_data2d *, const freia_data2d *, int32_t, int32_t);
freia_status freia_cipo_regional_hmaxima(freia_data2d *, const freia_data2d *, int32_t, int32_t);

FREIA_END_DECLARATIONS

#endif
