/* Drawing, in the coordinates of the whole image and clipped to it. */
#ifndef FREIA_COMMON_DRAW_H
#define FREIA_COMMON_DRAW_H

#include "freiaCommonData.h"

FREIA_BEGIN_DECLARATIONS

/* (o, x1, y1, x2, y2, colour), both ends included. */
freia_status freia_common_draw_line(freia_data2d *, int32_t, int32_t, int32_t, int32_t, int32_t);
freia_status freia_common_draw_rect(freia_data2d *, int32_t, int32_t, int32_t, int32_t, int32_t);
freia_status freia_common_draw_filled_rect(freia_data2d *, int32_t, int32_t, int32_t, int32_t,
                                           int32_t);

/* (o, x, y, radius, colour) */
freia_status freia_common_draw_circle(freia_data2d *, int32_t, int32_t, int32_t, int32_t);
freia_status freia_common_draw_disc(freia_data2d *, int32_t, int32_t, int32_t, int32_t);

FREIA_END_DECLARATIONS

#endif
