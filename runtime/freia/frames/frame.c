/* What the frame formats share, and the choice between them. */
#include "runtime/freia/frames/frame.h"

#include "runtime/freia/failure.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <stdlib.h>

enum { PNG_FIRST_BYTE = 0x89 };

bool weft_allocate_frame(struct area *frame, const char *name, uint32_t width, uint32_t height,
                         uint32_t bpp) {
  if (!is_size(width, height) || (int64_t)width * height > FRAME_PIXEL_LIMIT)
    return FAIL(false, name, "a frame cannot be %ux%u: it needs from 1 to 2^32 pixels", width,
                height);
  void *pixels = malloc(bytes_of((ptrdiff_t)width * height, bpp));
  if (!pixels)
    return FAIL(false, name, "no memory for a frame of %ux%u", width, height);
  *frame = packed_area(pixels, width, height, bpp);
  return true;
}

void weft_free_frame(struct area *frame) {
  free(frame->corner);
  *frame = (struct area){0};
}

void weft_swap_frame_bytes(struct area frame) {
  if (frame.bpp == 16)
    for (ptrdiff_t i = 0; i < frame.width * frame.height; i++)
      store(frame.corner, i, htobe16((uint16_t)load(frame.corner, i, 16)), 16);
}

static int peek(FILE *file) {
  return ungetc(getc(file), file);
}

bool weft_frames_ended(FILE *file) {
  while (isspace(peek(file)))
    getc(file);
  return feof(file);
}

bool weft_fail_to_read(FILE *file, const char *name) {
  return FAIL(false, name, "%s",
              ferror(file) ? strerror(errno) : "truncated: the file ends before its frame does");
}

bool weft_read_frame(FILE *file, const char *name, struct area *frame) {
  *frame = (struct area){0};
  const bool whole = peek(file) == PNG_FIRST_BYTE ? weft_read_png(file, name, frame)
                                                  : weft_read_pgm(file, name, frame);
  if (!whole)
    weft_free_frame(frame);
  return whole;
}
