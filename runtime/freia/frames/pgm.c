/* PGM: read as binary (P5) or plain (P2), and written as binary. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/frame.h"

#include <ctype.h>
#include <errno.h>

struct reader {
  FILE *file;
  const char *name;
  uint32_t maximum; /* the sample that stands for white */
};

/* A comment reads as the line end that closes it. */
static int next_character(FILE *file) {
  int character = getc(file);
  if (character == '#')
    while (character != '\n' && character != '\r' && character != EOF)
      character = getc(file);
  return character;
}

/* Takes one character after the number too, which is all that precedes binary pixels. */
static bool read_number(const struct reader *reader, const char *what, uint32_t limit,
                        uint32_t *number) {
  int character = next_character(reader->file);
  while (isspace(character))
    character = next_character(reader->file);
  if (character == EOF)
    return weft_fail_to_read(reader->file, reader->name);
  uint64_t value = 0;
  for (; isdigit(character) && value <= limit; character = next_character(reader->file))
    value = value * 10 + (character - '0');
  if (value > limit)
    return FAIL(false, reader->name, "damaged PGM: %s is above %u", what, limit);
  if (character != EOF && !isspace(character))
    return FAIL(false, reader->name, "damaged PGM: %s is not a whole number", what);
  *number = (uint32_t)value;
  return true;
}

static bool read_magic(const struct reader *reader, bool *plain) {
  const int first = getc(reader->file);
  const int kind = first == 'P' ? getc(reader->file) : first;
  if (kind == EOF)
    return weft_fail_to_read(reader->file, reader->name);
  if (first != 'P' || !isdigit(kind))
    return FAIL(false, reader->name, "not a PGM or PNG frame");
  if (kind != '2' && kind != '5')
    return FAIL(false, reader->name, "a P%c frame is not PGM; convert it to PGM or PNG", kind);
  *plain = kind == '2';
  return true;
}

static bool read_plain_pixels(const struct reader *reader, struct area frame) {
  for (ptrdiff_t i = 0; i < frame.width * frame.height; i++) {
    uint32_t sample = 0;
    if (!read_number(reader, "a pixel", reader->maximum, &sample))
      return false;
    store(frame.corner, i, sample, frame.bpp);
  }
  return true;
}

static bool read_binary_pixels(const struct reader *reader, struct area frame) {
  const size_t size = frame.stride * frame.height;
  if (fread(frame.corner, 1, size, reader->file) != size)
    return weft_fail_to_read(reader->file, reader->name);
  weft_swap_frame_bytes(frame);
  if (reader->maximum == UINT8_MAX || reader->maximum == UINT16_MAX)
    return true;
  for (ptrdiff_t i = 0; i < frame.width * frame.height; i++)
    if ((uint16_t)load(frame.corner, i, frame.bpp) > reader->maximum)
      return FAIL(false, reader->name, "damaged PGM: a pixel is above %u", reader->maximum);
  return true;
}

/* Makes white 255. Deeper samples stay as they are: stretched, the brighter half would turn
 * negative in int16_t. */
static void stretch_to_bytes(struct area frame, uint32_t maximum) {
  if (maximum < UINT8_MAX)
    for (ptrdiff_t i = 0; i < frame.width * frame.height; i++)
      frame.corner[i] = (frame.corner[i] * UINT8_MAX + maximum / 2) / maximum;
}

bool weft_read_pgm(FILE *file, const char *name, struct area *frame) {
  struct reader reader = {file, name, 0};
  bool plain = false;
  uint32_t width = 0, height = 0;
  if (!read_magic(&reader, &plain) || !read_number(&reader, "the width", INT32_MAX, &width) ||
      !read_number(&reader, "the height", INT32_MAX, &height) ||
      !read_number(&reader, "the maximum", UINT16_MAX, &reader.maximum))
    return false;
  if (reader.maximum == 0)
    return FAIL(false, name, "damaged PGM: the maximum is 0");
  if (!weft_allocate_frame(frame, name, width, height, reader.maximum > UINT8_MAX ? 16 : 8) ||
      !(plain ? read_plain_pixels : read_binary_pixels)(&reader, *frame))
    return false;
  stretch_to_bytes(*frame, reader.maximum);
  return true;
}

bool weft_write_pgm(FILE *file, const char *name, struct area frame) {
  const size_t size = frame.stride * frame.height;
  if (fprintf(file, "P5\n%td %td\n%u\n", frame.width, frame.height, (1U << frame.bpp) - 1) < 0 ||
      fwrite(frame.corner, 1, size, file) != size)
    return FAIL(false, name, "%s", strerror(errno));
  return true;
}
