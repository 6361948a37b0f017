/* One frame in memory, and the file formats that hold it.
 *
 * A function here that fails has complained about `name`, the file. */
#ifndef WEFT_FREIA_FRAME_H
#define WEFT_FREIA_FRAME_H

#include "runtime/freia/area.h"

/* So that a damaged header cannot ask for any amount of memory. */
#define FRAME_PIXEL_LIMIT (INT64_C(1) << 32)

/* A frame is a packed area that owns its pixels. One that is all zeros holds nothing. */
bool weft_allocate_frame(struct area *frame, const char *name, uint32_t width, uint32_t height,
                         uint32_t bpp);
void weft_free_frame(struct area *frame);

/* Converts between this machine's byte order and the big-endian one of both formats. */
void weft_swap_frame_bytes(struct area frame);

/* The next byte, which stays to be read, or EOF. */
int weft_peek(FILE *file);

/* Negative if that cannot be known, as in a pipe. */
int64_t weft_bytes_left(FILE *file);

/* Before any memory is taken: whether a frame may have this size, and the file the bytes for it. */
bool weft_check_header(FILE *file, const char *name, uint32_t width, uint32_t height,
                       uint64_t least_bytes);

/* Skips white space, and tells whether the stream has ended cleanly. */
bool weft_frames_ended(FILE *file);

/* Reads one PGM or PNG frame, whichever comes next, and nothing past it. After a failure the frame
 * holds nothing. */
bool weft_read_frame(FILE *file, const char *name, struct area *frame);

/* Complains that a read came up short, through an error or the end of the file. */
bool weft_fail_to_read(FILE *file, const char *name);

/* The formats. A reader allocates the frame, even if it fails later; a writer is given pixels that
 * are big-endian already. */
bool weft_read_pgm(FILE *file, const char *name, struct area *frame);
bool weft_read_png(FILE *file, const char *name, struct area *frame);
bool weft_write_pgm(FILE *file, const char *name, struct area frame);
bool weft_write_png(FILE *file, const char *name, struct area frame);

#endif
