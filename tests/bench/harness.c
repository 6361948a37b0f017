/* Times an unchanged sample. The linker's --wrap puts these functions in place of its main and its
 * frame calls, so frames come from memory, and main can run again and again in one warm process.
 *
 *   PROGRAM WIDTH HEIGHT FRAMES SECONDS TIMES [OUTPUT]
 *
 * FRAMES holds bare 8-bit frames. main is repeated for SECONDS, and at least once. Each run adds a
 * line to TIMES: the seconds from its first rx_image to its last tx_image, less those spent inside
 * such calls. OUTPUT receives the bare pixels of every image that the last run transmits. With
 * $LEAST_RUNS, main runs at least that often, and the runs before that one write no OUTPUT.
 *
 * Like a peer's buffers, the images that main creates are kept from run to run, and not cleared. */
#include <freia.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define INSTEAD_OF(name) __asm__("__wrap_" #name)
#define THE_REAL(name) __asm__("__real_" #name)

int repeat_main(int argc, char **argv) INSTEAD_OF(main);
freia_data2d *create_once(uint32_t bpp, uint32_t width, uint32_t height)
    INSTEAD_OF(freia_common_create_data);
freia_status destroy_unless_kept(freia_data2d *image) INSTEAD_OF(freia_common_destruct_data);
freia_status open_input(freia_dataio *io, uint32_t channel) INSTEAD_OF(freia_common_open_input);
freia_status open_output(freia_dataio *io, uint32_t channel, uint32_t width, uint32_t height,
                         uint32_t bpp) INSTEAD_OF(freia_common_open_output);
freia_status receive(freia_data2d *image, freia_dataio *io) INSTEAD_OF(freia_common_rx_image);
freia_status transmit(const freia_data2d *image, freia_dataio *io)
    INSTEAD_OF(freia_common_tx_image);
freia_status close_input(freia_dataio *io) INSTEAD_OF(freia_common_close_input);
freia_status close_output(freia_dataio *io) INSTEAD_OF(freia_common_close_output);

int sample_main(int argc, char **argv) THE_REAL(main);
freia_data2d *create_data(uint32_t bpp, uint32_t width, uint32_t height)
    THE_REAL(freia_common_create_data);
freia_status destruct_data(freia_data2d *image) THE_REAL(freia_common_destruct_data);

static struct {
  uint32_t width, height;
  size_t frame_size, frame_count;
  uint8_t *pixels;
} video;

static struct {
  bool started;
  double resumed_at, elapsed;
  double at_last_output;
} stopwatch;

enum { KEPT_LIMIT = 32 };

static struct {
  freia_data2d *images[KEPT_LIMIT];
  size_t given; /* in this run */
} kept;

static FILE *output;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void pause_stopwatch(void) {
  if (stopwatch.started)
    stopwatch.elapsed += now() - stopwatch.resumed_at;
}

static void resume_stopwatch(void) {
  stopwatch.started = true;
  stopwatch.resumed_at = now();
}

static void require(bool holds, const char *subject) {
  if (holds)
    return;
  perror(subject);
  exit(2);
}

static size_t size_of(const freia_data2d *image) {
  return (size_t)image->width * image->height * (image->bpp / 8);
}

freia_data2d *create_once(uint32_t bpp, uint32_t width, uint32_t height) {
  if (stopwatch.started || kept.given == KEPT_LIMIT)
    return create_data(bpp, width, height);
  freia_data2d **image = &kept.images[kept.given++];
  return *image ? *image : (*image = create_data(bpp, width, height));
}

freia_status destroy_unless_kept(freia_data2d *image) {
  for (size_t index = 0; index < kept.given; index++)
    if (kept.images[index] == image)
      return FREIA_OK;
  return destruct_data(image);
}

freia_status open_output(freia_dataio *io, uint32_t channel, uint32_t width, uint32_t height,
                         uint32_t bpp) {
  *io = (freia_dataio){.framewidth = width,
                       .frameheight = height,
                       .framebpp = bpp,
                       .framecount = -1,
                       .vidchan = channel};
  return FREIA_OK;
}

freia_status open_input(freia_dataio *io, uint32_t channel) {
  freia_status status = open_output(io, channel, video.width, video.height, 8);
  io->isinput = true;
  return status;
}

freia_status close_input(freia_dataio *io) {
  return io->isinput ? FREIA_OK : FREIA_INVALID_PARAM;
}

freia_status close_output(freia_dataio *io) {
  return io->isinput ? FREIA_INVALID_PARAM : FREIA_OK;
}

static void copy_frame(freia_data2d *image, const uint8_t *frame) {
  if (image->bpp == 8) {
    memcpy(image->raw, frame, video.frame_size);
    return;
  }
  int16_t *wide = image->raw;
  for (size_t i = 0, count = video.frame_size; i < count; i++)
    wide[i] = frame[i];
}

freia_status receive(freia_data2d *image, freia_dataio *io) {
  if (!image || image->width != video.width || image->height != video.height)
    return FREIA_SIZE_ERROR;
  if (io->frameindex == video.frame_count)
    return FREIA_TRANSMIT_ERROR;
  pause_stopwatch();
  copy_frame(image, video.pixels + io->frameindex++ * video.frame_size);
  resume_stopwatch();
  return FREIA_OK;
}

freia_status transmit(const freia_data2d *image, freia_dataio *io) {
  pause_stopwatch();
  stopwatch.at_last_output = stopwatch.elapsed;
  io->frameindex++;
  if (output)
    require(fwrite(image->raw, size_of(image), 1, output) == 1, "output");
  resume_stopwatch();
  return FREIA_OK;
}

static FILE *open_file(const char *path, const char *mode) {
  FILE *file = fopen(path, mode);
  require(file, path);
  return file;
}

static void load_video(const char *width, const char *height, const char *path) {
  video.width = strtoul(width, NULL, 10);
  video.height = strtoul(height, NULL, 10);
  video.frame_size = (size_t)video.width * video.height;

  FILE *file = open_file(path, "rb");
  require(fseek(file, 0, SEEK_END) == 0, path);
  long size = ftell(file);
  require(size > 0 && video.frame_size > 0 && fseek(file, 0, SEEK_SET) == 0, path);
  video.pixels = malloc(size);
  require(video.pixels && fread(video.pixels, size, 1, file) == 1, path);
  video.frame_count = size / video.frame_size;
  fclose(file);
}

int repeat_main(int argc, char **argv) {
  if (argc != 6 && argc != 7) {
    fprintf(stderr, "usage: %s WIDTH HEIGHT FRAMES SECONDS TIMES [OUTPUT]\n", argv[0]);
    return 2;
  }
  /* Freed memory stays mapped, so that later runs meet no page faults. */
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);

  load_video(argv[1], argv[2], argv[3]);
  FILE *times = open_file(argv[5], "w");
  const char *const setting = getenv("LEAST_RUNS");
  long runs_owed = setting ? strtol(setting, NULL, 10) : 1;

  double deadline = now() + strtod(argv[4], NULL);
  int status;
  do {
    memset(&stopwatch, 0, sizeof stopwatch);
    kept.given = 0;
    if (--runs_owed <= 0 && argc == 7 && !output)
      output = open_file(argv[6], "wb");
    require(!output || fseek(output, 0, SEEK_SET) == 0, "output");
    status = sample_main(1, (char *[]){argv[0], NULL});
    fprintf(times, "%.9f\n", stopwatch.at_last_output);
  } while (status == 0 && (runs_owed > 0 || now() < deadline));

  require(fclose(times) == 0, argv[5]);
  require(!output || fclose(output) == 0, "output");
  return status;
}
