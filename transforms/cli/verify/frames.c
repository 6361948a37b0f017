#include "transforms/cli/verify/frames.h"

#include "transforms/cli/verify/bytes.h"

#include <inttypes.h>
#include <weft/journal.h>

/* A place in a recording. Zero, but for the recording, is before its first frame. */
struct cursor {
  const struct recording *recording;
  struct weft_frame_record shape;
  off_t pixels, end; /* offsets */
};

static off_t pixel_size(const struct cursor *frame) {
  return frame->shape.bpp / 8;
}

/* A frame that a signal cut short does not count. */
static bool next_frame(struct cursor *frame) {
  struct weft_frame_record *shape = &frame->shape;
  if (!frame->recording ||
      read_part(frame->recording->path, frame->end, shape, sizeof *shape) != sizeof *shape)
    return false;
  frame->pixels = frame->end + (off_t)sizeof *shape;
  frame->end = frame->pixels + (off_t)shape->width * shape->height * pixel_size(frame);
  char last;
  return read_part(frame->recording->path, frame->end - 1, &last, 1) == 1;
}

static int count_frames(const struct recording *recording) {
  int count = 0;
  for (struct cursor frame = {.recording = recording}; next_frame(&frame);)
    count++;
  return count;
}

const char *describe_recordings(struct arena *arena, struct recordings recordings) {
  int count = 0;
  EACH (recording, recordings)
    count += count_frames(recording);
  return counted(arena, count, "frame");
}

static int pixel_at(const struct cursor *frame, off_t index) {
  union {
    uint8_t shallow;
    int16_t deep;
  } pixel = {.deep = 0};
  read_part(frame->recording->path, frame->pixels + index * pixel_size(frame), &pixel,
            (size_t)pixel_size(frame));
  return frame->shape.bpp == 8 ? pixel.shallow : pixel.deep;
}

static const char *shape_text(struct arena *arena, struct weft_frame_record shape) {
  return format(arena, "%" PRIu32 "x%" PRIu32 " at %" PRIu32 " bits", shape.width, shape.height,
                shape.bpp);
}

static void add_channel_difference(struct differences *differences,
                                   const struct recording *recording, const char *what) {
  add_difference(differences, "frames", format(differences->arena, "%" PRId64, recording->channel),
                 "channel %" PRId64 " of %s (%s)%s", recording->channel, recording->program,
                 equal(recording->destination, "-") ? "stdout" : recording->destination, what);
  add_text(differences, "program", recording->program);
  add_number(differences, "channel", recording->channel);
}

static void add_count_difference(struct differences *differences, const struct recording *original,
                                 const struct recording *rewritten) {
  struct arena *arena = differences->arena;
  const int expected = count_frames(original), found = count_frames(rewritten);
  add_channel_difference(differences, original ? original : rewritten,
                         format(arena, " has %s in the original, %d rewritten",
                                counted(arena, expected, "frame"), found));
  add_number(differences, "original_frames", expected);
  add_number(differences, "rewritten_frames", found);
}

static void add_shape_difference(struct differences *differences, const struct cursor *original,
                                 const struct cursor *rewritten, int number) {
  struct arena *arena = differences->arena;
  const char *expected = shape_text(arena, original->shape);
  const char *found = shape_text(arena, rewritten->shape);
  add_channel_difference(
      differences, original->recording,
      format(arena, ", frame %d, is %s in the original, %s rewritten", number, expected, found));
  add_number(differences, "frame", number);
  add_text(differences, "original_shape", expected);
  add_text(differences, "rewritten_shape", found);
}

static void add_pixel_difference(struct differences *differences, const struct cursor *original,
                                 const struct cursor *rewritten, int number, off_t offset) {
  const off_t index = (offset - original->pixels) / pixel_size(original);
  const int64_t x = index % original->shape.width, y = index / original->shape.width;
  const int expected = pixel_at(original, index), found = pixel_at(rewritten, index);
  add_channel_difference(differences, original->recording,
                         format(differences->arena,
                                ", frame %d, differs at x=%" PRId64 ", y=%" PRId64
                                ": %d in the original, %d rewritten",
                                number, x, y, expected, found));
  add_number(differences, "frame", number);
  add_number(differences, "x", x);
  add_number(differences, "y", y);
  add_number(differences, "original", expected);
  add_number(differences, "rewritten", found);
}

void add_frame_difference(struct differences *differences, const struct recording *original,
                          const struct recording *rewritten, off_t offset) {
  struct cursor expected = {.recording = original}, found = {.recording = rewritten};
  for (int number = 0; next_frame(&expected) && next_frame(&found); number++) {
    if (offset >= expected.end)
      continue;
    if (offset < expected.pixels)
      add_shape_difference(differences, &expected, &found, number);
    else
      add_pixel_difference(differences, &expected, &found, number, offset);
    return;
  }
  add_count_difference(differences, original, rewritten);
}
