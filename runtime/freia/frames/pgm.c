/* PGM: read as binary (P5) or plain (P2), and written as binary. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/frame.h"

#include <ctype.h>
#include <errno.h>

struct reader {
  FILE *file;
  const char *name;
  uint32_t maximum; /* the sample that stands for white */
  enum { NO_LINE_YET, BY_FEED, BY_RETURN, BY_BOTH } lines_end; /* as the last one did */
  int separator;                                               /* after the last number */
};

/* CR LF is one line end, or the LF after a header from Windows would become a pixel. Where lines
 * end with CR alone, that is just what it is. */
static void end_line(struct reader *reader, int character) {
  if (character == '\n') {
    reader->lines_end = BY_FEED;
  } else if (reader->lines_end != BY_RETURN && weft_peek(reader->file) == '\n') {
    reader->lines_end = BY_BOTH;
    getc(reader->file);
  } else {
    reader->lines_end = BY_RETURN;
  }
}

/* A comment reads as the line end that closes it. */
static int next_character(struct reader *reader) {
  int character = getc(reader->file);
  if (character == '#')
    while (character != '\n' && character != '\r' && character != EOF)
      character = getc(reader->file);
  if (character == '\n' || character == '\r')
    end_line(reader, character);
  return character;
}

/* Takes one character after the number too, which is all that precedes binary pixels. */
static bool read_number(struct reader *reader, const char *what, uint32_t limit, uint32_t *number) {
  int character = next_character(reader);
  while (isspace(character))
    character = next_character(reader);
  if (character == EOF)
    return weft_fail_to_read(reader->file, reader->name);
  uint64_t value = 0;
  for (; isdigit(character) && value <= limit; character = next_character(reader))
    value = value * 10 + (character - '0');
  if (value > limit)
    return FAIL(false, reader->name, "damaged PGM: %s is above %u", what, limit);
  if (character != EOF && !isspace(character))
    return FAIL(false, reader->name, "damaged PGM: %s is not a whole number", what);
  *number = (uint32_t)value;
  reader->separator = character;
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

static bool read_plain_pixels(struct reader *reader, struct area frame) {
  for (ptrdiff_t i = 0; i < frame.width * frame.height; i++) {
    uint32_t sample = 0;
    if (!read_number(reader, "a pixel", reader->maximum, &sample))
      return false;
    store(frame.corner, i, sample, frame.bpp);
  }
  return true;
}

/* Some writers end each line of the header with blanks. The line end after the last would be a
 * pixel, so it is skipped only if the file is longer than its frame by exactly that much. */
static void skip_rest_of_line(const struct reader *reader, size_t size) {
  if (!isblank(reader->separator) || reader->lines_end == NO_LINE_YET)
    return;
  char rest[16] = "";
  const int64_t excess = weft_bytes_left(reader->file) - (int64_t)size;
  if (excess <= 0 || excess >= (int64_t)sizeof rest)
    return;
  const off_t taken = (off_t)fread(rest, 1, excess, reader->file);
  if ((int64_t)strspn(rest, " \t\r") != excess - 1 || rest[excess - 1] != '\n')
    fseeko(reader->file, -taken, SEEK_CUR);
}

/* Saved as text, a file has a CR before each pixel that is 10, and so ends after its frame. */
static bool was_saved_as_text(const struct reader *reader, struct area frame) {
  return reader->lines_end == BY_BOTH && weft_bytes_left(reader->file) > 0 &&
         memmem(frame.corner, frame.stride * frame.height, "\r\n", 2) &&
         !weft_frames_ended(reader->file) && weft_peek(reader->file) != 'P';
}

static bool read_binary_pixels(const struct reader *reader, struct area frame) {
  const size_t size = frame.stride * frame.height;
  skip_rest_of_line(reader, size);
  if (fread(frame.corner, 1, size, reader->file) != size)
    return weft_fail_to_read(reader->file, reader->name);
  if (was_saved_as_text(reader, frame))
    return FAIL(false, reader->name, "damaged PGM: it was saved as text, which alters its pixels");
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
  struct reader reader = {.file = file, .name = name};
  bool plain = false;
  uint32_t width = 0, height = 0;
  if (!read_magic(&reader, &plain) || !read_number(&reader, "the width", INT32_MAX, &width) ||
      !read_number(&reader, "the height", INT32_MAX, &height) ||
      !read_number(&reader, "the maximum", UINT16_MAX, &reader.maximum))
    return false;
  if (reader.maximum == 0)
    return FAIL(false, name, "damaged PGM: the maximum is 0");
  const uint32_t bpp = reader.maximum > UINT8_MAX ? 16 : 8;
  if (!weft_check_header(file, name, width, height, (uint64_t)width * height) ||
      !weft_allocate_frame(frame, name, width, height, bpp) ||
      !(plain ? read_plain_pixels(&reader, *frame) : read_binary_pixels(&reader, *frame)))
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
