/* Images, their working areas and their pixels. */
#ifndef FREIA_COMMON_DATA_H
#define FREIA_COMMON_DATA_H

#include "freiaCommonAlloc.h"
#include "freiaCommonErrors.h"
#include "freiaCommonTypes.h"

FREIA_BEGIN_DECLARATIONS

/* (bpp, width, height): filled with zeros; NULL on a bad depth or size, or without memory. */
freia_data2d *freia_common_create_data(uint32_t, uint32_t, uint32_t);
freia_status freia_common_destruct_data(freia_data2d *);

/* (o, pixels, rows, bpp, width, height): an image over the caller's memory. Fills in `rows`. */
freia_status freia_common_init_data(freia_data2d *, freia_ptr, freia_ptr *, uint32_t, uint32_t,
                                    uint32_t);

/* Frees the pixels and the row table, and not the descriptor. */
freia_status freia_common_destruct_buffer(freia_data2d *);

/* A link is another view of the same pixels. Its working area starts as a copy of the image's. */
freia_data2d *freia_common_create_data_link(const freia_data2d *);
freia_status freia_common_init_data_link(freia_data2d *, const freia_data2d *);
freia_status freia_common_destruct_data_link(freia_data2d *);

/* (image, x, y, width, height) of the working area, which reset_wa makes the whole image. */
freia_status freia_common_set_wa(freia_data2d *, uint32_t, uint32_t, uint32_t, uint32_t);
freia_status freia_common_get_wa(const freia_data2d *, uint32_t *, uint32_t *, uint32_t *,
                                 uint32_t *);
freia_status freia_common_reset_wa(freia_data2d *);

/* Describes the image on stdout. */
freia_status freia_common_print_data(const freia_data2d *);

/* (a, x, y) and (o, x, y, value), counted from the corner of the working area. Outside it, get and
 * set are undefined, getb gives its last argument, setb does nothing, and getu and setu mirror. */
int32_t freia_common_get(const freia_data2d *, int32_t, int32_t);
int32_t freia_common_getb(const freia_data2d *, int32_t, int32_t, int32_t);
int32_t freia_common_getu(const freia_data2d *, int32_t, int32_t);
void freia_common_set(freia_data2d *, int32_t, int32_t, int32_t);
void freia_common_setb(freia_data2d *, int32_t, int32_t, int32_t);
void freia_common_setu(freia_data2d *, int32_t, int32_t, int32_t);

uint8_t freia_common_get_uint8_t(const freia_data2d *, int32_t, int32_t);
uint8_t freia_common_getb_uint8_t(const freia_data2d *, int32_t, int32_t, uint8_t);
uint8_t freia_common_getu_uint8_t(const freia_data2d *, int32_t, int32_t);
void freia_common_set_uint8_t(freia_data2d *, int32_t, int32_t, uint8_t);
void freia_common_setb_uint8_t(freia_data2d *, int32_t, int32_t, uint8_t);
void freia_common_setu_uint8_t(freia_data2d *, int32_t, int32_t, uint8_t);

int16_t freia_common_get_int16_t(const freia_data2d *, int32_t, int32_t);
int16_t freia_common_getb_int16_t(const freia_data2d *, int32_t, int32_t, int16_t);
int16_t freia_common_getu_int16_t(const freia_data2d *, int32_t, int32_t);
void freia_common_set_int16_t(freia_data2d *, int32_t, int32_t, int16_t);
void freia_common_setb_int16_t(freia_data2d *, int32_t, int32_t, int16_t);
void freia_common_setu_int16_t(freia_data2d *, int32_t, int32_t, int16_t);

/* (coordinate, size): mirrored into 0 .. size - 1, so that -1 gives 0 and size gives size - 1. */
int32_t freia_common_protect_coord(int32_t, uint32_t);

/* (buffer, a) and (o, buffer): the working area to and from packed pixels. The typed forms give
 * FREIA_SIZE_ERROR at the other depth. */
freia_status freia_common_export(freia_ptr, const freia_data2d *);
freia_status freia_common_export_uint8_t(freia_ptr, const freia_data2d *);
freia_status freia_common_export_int16_t(freia_ptr, const freia_data2d *);
freia_status freia_common_import(freia_data2d *, const void *);
freia_status freia_common_import_uint8_t(freia_data2d *, const void *);
freia_status freia_common_import_int16_t(freia_data2d *, const void *);

FREIA_END_DECLARATIONS

#endif
