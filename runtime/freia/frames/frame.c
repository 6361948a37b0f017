/* What the frame formats share, and the choice between them. */
#include "runtime/freia/frames/frame.h"

#include "runtime/freia/failure.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PNG_FIRST_BYTE = 0x89 };

static bool is_within_limits(const char *name, uint32_t width, uint32_t height) {
  return (is_size(width, height) && (int64_t)width * height <= FRAME_PIXEL_LIMIT) ||
         FAIL(false, name, "a frame cannot be %ux%u: it needs from 1 to 2^32 pixels", width,
              height);
}

bool weft_allocate_frame(struct area *frame, const char *name, uint32_t width, uint32_t height,
                         uint32_t bpp) {
  if (!is_within_limits(name, width, height))
    return false;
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

int weft_peek(FILE *file) {
  return ungetc(getc(file), file);
}

int64_t weft_bytes_left(FILE *file) {
  struct stat status;
  if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
    return -1;
  return status.st_size - ftello(file);
}

bool weft_check_header(FILE *file, const char *name, uint32_t width, uint32_t height,
                       uint64_t least_bytes) {
  if (!is_within_limits(name, width, height))
    return false;
  const int64_t left = weft_bytes_left(file);
  return left < 0 || (uint64_t)left >= least_bytes ||
         FAIL(false, name, "truncated: the file is too short for a frame of %ux%u", width, height);
}

bool weft_frames_ended(FILE *file) {
  while (isspace(weft_peek(file)))
    getc(file);
  return feof(file);
}

bool weft_fail_to_read(FILE *file, const char *name) {
  return FAIL(false, name, "%s",
              ferror(file) ? strerror(errno) : "truncated: the file ends before its frame does");
}

bool weft_read_frame(FILE *file, const char *name, struct area *frame) {
  *frame = (struct area){0};
  const bool whole = weft_peek(file) == PNG_FIRST_BYTE ? weft_read_png(file, name, frame)
                                                       : weft_read_pgm(file, name, frame);
  if (!whole)
    weft_free_frame(frame);
  return whole;
}
