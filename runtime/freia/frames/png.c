/* PNG, through libpng: any kind is read, and grey is written. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/frame.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>

enum {
  SIDE_LIMIT = 1000000, /* libpng's, which bounds the memory for a row */
  BEST_DEFLATION = 1032,
};

/* Lives above the function that calls setjmp, so that its fields survive the jump. */
struct codec {
  FILE *file;
  const char *name;
  png_structp png;
  png_infop info;
  unsigned char *colours; /* a colour picture's samples, before they turn grey */
};

static void give_up(png_structp png, png_const_charp message) {
  const struct codec *codec = png_get_error_ptr(png);
  if (ferror(codec->file))
    weft_freia_complain(codec->name, "%s", strerror(errno));
  else if (feof(codec->file))
    weft_fail_to_read(codec->file, codec->name);
  else
    weft_freia_complain(codec->name, "bad PNG: %s", message);
  png_longjmp(png, 1);
}

/* Warnings concern colour profiles and such, which do not change the samples. */
static void ignore_warning(png_structp png, png_const_charp message) {
  (void)png;
  (void)message;
}

/* With the weights of ITU-R BT.601, on the samples as stored. libpng's own conversion would depend
 * on the file's gamma. */
static void turn_grey(struct area frame, const unsigned char *colours) {
  static const uint32_t weights[] = {19595, 38470, 7471}; /* they add up to 2^16 */
  for (ptrdiff_t i = 0; i < frame.width * frame.height; i++) {
    uint32_t sum = 1U << 15;
    for (int channel = 0; channel < 3; channel++) {
      const unsigned char *sample = colours + bytes_of(3 * i + channel, frame.bpp);
      sum += weights[channel] * (frame.bpp == 8 ? sample[0] : png_get_uint_16(sample));
    }
    store(frame.corner, i, sum >> 16, frame.bpp);
  }
}

static void read_samples(const struct codec *codec, unsigned char *samples, int passes) {
  const size_t stride = png_get_rowbytes(codec->png, codec->info);
  const uint32_t height = png_get_image_height(codec->png, codec->info);
  for (int pass = 0; pass < passes; pass++)
    for (uint32_t y = 0; y < height; y++)
      png_read_row(codec->png, samples + y * stride, NULL);
  png_read_end(codec->png, NULL);
}

static bool check_sides(const char *name, uint32_t width, uint32_t height) {
  return (width <= SIDE_LIMIT && height <= SIDE_LIMIT) ||
         FAIL(false, name, "a PNG frame cannot be %ux%u: the limit is a million each way", width,
              height);
}

/* Text and profiles are skipped unread, since a few bytes of them may inflate to many. */
static bool read_header(const struct codec *codec) {
  png_set_user_limits(codec->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* it would not say why */
  png_set_keep_unknown_chunks(codec->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
  png_read_info(codec->png, codec->info);
  const uint32_t width = png_get_image_width(codec->png, codec->info);
  const uint32_t height = png_get_image_height(codec->png, codec->info);
  const uint64_t inflated = (uint64_t)height * png_get_rowbytes(codec->png, codec->info);
  return check_sides(codec->name, width, height) &&
         weft_check_header(codec->file, codec->name, width, height, inflated / BEST_DEFLATION);
}

static bool decode(struct codec *codec, struct area *frame) {
  png_structp png = codec->png;
  if (setjmp(png_jmpbuf(png)))
    return false;
  png_init_io(png, codec->file);
  if (!read_header(codec))
    return false;
  png_set_expand(png);
  png_set_strip_alpha(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, codec->info);
  if (!weft_allocate_frame(frame, codec->name, png_get_image_width(png, codec->info),
                           png_get_image_height(png, codec->info),
                           png_get_bit_depth(png, codec->info)))
    return false;
  if (png_get_channels(png, codec->info) == 1) {
    read_samples(codec, frame->corner, passes);
    weft_swap_frame_bytes(*frame);
    return true;
  }
  codec->colours = calloc(frame->height, png_get_rowbytes(png, codec->info));
  if (!codec->colours)
    return FAIL(false, codec->name, "no memory for a colour frame");
  read_samples(codec, codec->colours, passes);
  turn_grey(*frame, codec->colours);
  return true;
}

bool weft_read_png(FILE *file, const char *name, struct area *frame) {
  struct codec codec = {.file = file, .name = name};
  codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, give_up, ignore_warning);
  codec.info = png_create_info_struct(codec.png);
  const bool decoded =
      codec.info ? decode(&codec, frame) : FAIL(false, name, "libpng did not start");
  png_destroy_read_struct(&codec.png, &codec.info, NULL);
  free(codec.colours);
  return decoded;
}

static bool encode(const struct codec *codec, const struct area *frame) {
  if (setjmp(png_jmpbuf(codec->png)))
    return false;
  png_init_io(codec->png, codec->file);
  png_set_IHDR(codec->png, codec->info, frame->width, frame->height, (int)frame->bpp,
               PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_write_info(codec->png, codec->info);
  for (ptrdiff_t y = 0; y < frame->height; y++)
    png_write_row(codec->png, row_of(*frame, y));
  png_write_end(codec->png, NULL);
  return true;
}

bool weft_write_png(FILE *file, const char *name, struct area frame) {
  if (!check_sides(name, frame.width, frame.height))
    return false;
  struct codec codec = {.file = file, .name = name};
  codec.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &codec, give_up, ignore_warning);
  codec.info = png_create_info_struct(codec.png);
  const bool encoded =
      codec.info ? encode(&codec, &frame) : FAIL(false, name, "libpng did not start");
  png_destroy_write_struct(&codec.png, &codec.info);
  return encoded;
}
