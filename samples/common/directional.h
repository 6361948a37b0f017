/* Morphology by a 3x3 kernel of the caller's choice, applied `size` times: FREIA's composed
 * operations offer only the square, the cross and the hexagon. */
#ifndef DIRECTIONAL_H
#define DIRECTIONAL_H

#include <freia.h>

extern const int32_t kernel_horizontal[9];
extern const int32_t kernel_vertical[9];
extern const int32_t kernel_rising[9];

freia_status directional_erode(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                               int32_t connexity, uint32_t size);
freia_status directional_dilate(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                                int32_t connexity, uint32_t size);

/* The second half of each uses the mirrored kernel, so a one-sided kernel shifts nothing. */
freia_status directional_open(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                              int32_t connexity, uint32_t size);
freia_status directional_close(freia_data2d *out, const freia_data2d *in, const int32_t *kernel,
                               int32_t connexity, uint32_t size);

#endif
