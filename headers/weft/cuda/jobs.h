/* The arguments of image kernels, which libweft fills in.
 *
 * On the device the rows of a frame are whole *quads* of 16 bytes. A thread works on one quad of
 * two rows, the first of which is even, and a block on a *tile* of those. The *core* of a tile is
 * what it writes; the rest is a halo, which the neighbouring tiles compute too. */
#ifndef WEFT_CUDA_JOBS_H
#define WEFT_CUDA_JOBS_H

#include <stdbool.h>
#include <stdint.h>

enum {
  WEFT_QUAD_BYTES = 16,
  WEFT_WARP = 32,
  WEFT_TILE_THREADS = 512, /* at most; a power of two */
  WEFT_TILE_SPAN = 32,     /* pixels: a tile has room for a halo with left + right and up + down */
  WEFT_TILE_INPUTS = 8,
  WEFT_TILE_OUTPUTS = 8,
  WEFT_TILE_SCALARS = 32,
  WEFT_TILE_MEASURES = 16,
};

struct weft_reach {
  int32_t left, right, up, down;
};

struct weft_rows {
  int32_t first, end;
};

struct weft_surface {
  unsigned char *pixels;
  int32_t pitch, width, height;
};

/* A measure is a total of 64 bits that starts as 0, and that blocks add to or raise. An extreme is
 * kept as its *merit*: how far it lies from the worst pixel. One that is located has the merit in
 * its top bits, and below that the complement of its place in row order. */
enum weft_total { WEFT_SUM, WEFT_LEAST, WEFT_GREATEST, WEFT_FIRST_LEAST, WEFT_FIRST_GREATEST };
enum { WEFT_PLACE_BITS = 48 };

/* All its frames have one shape. */
struct weft_tile_job {
  int32_t pitch, width, height;
  struct weft_rows made, read;
  struct weft_reach halo; /* in threads */
  const unsigned char *inputs[WEFT_TILE_INPUTS];
  unsigned char *outputs[WEFT_TILE_OUTPUTS];
  int32_t scalars[WEFT_TILE_SCALARS];
  unsigned long long *totals;
  int32_t total_count;
  uint8_t total_kinds[WEFT_TILE_MEASURES];
};

/* ---- morphology.cuh ---- */

enum { WEFT_STENCIL_TAPS = 9, WEFT_JOB_STENCILS = 12 };

struct weft_stencil_job {
  struct weft_tile_job tile;
  bool dilates;
  int32_t count;
  struct {
    int32_t count;
    bool is_hexagonal;
    int32_t right[WEFT_STENCIL_TAPS], down[WEFT_STENCIL_TAPS];
  } stencils[WEFT_JOB_STENCILS];
};

/* ---- convolution.cuh ---- */

struct weft_convolution_job {
  struct weft_tile_job tile;
  const int32_t *weights; /* in row order */
  int32_t reach_right, reach_down;
  bool is_modest; /* the halo covers the weights, and every sum fits 32 bits */
  /* Then a sum's magnitude over that of all the weights is magnitude * multiplier >> shift. */
  bool negates;
  uint32_t multiplier, shift;
};

/* ---- conversion.cuh ---- */

enum { WEFT_CONVERTED_PIXELS = 4, WEFT_CONVERSION_THREADS = 256 };

struct weft_conversion_job {
  struct weft_surface result, source;
  struct weft_rows rows;
  uint64_t divisor; /* of a mean */
};

/* ---- relaxation.cuh ---- */

enum { WEFT_PATCH_SIDE = 64 };

struct weft_relaxation_job {
  struct weft_surface cells;
  const unsigned char *start, *mask; /* of the same shape; the first wave reads `start` */
  uint32_t neighbours;               /* a bit for each, in row order */
  bool is_hexagonal, dilates;
  int32_t patches_across, patches_down;
  uint32_t wave;               /* from 1 */
  uint32_t *last_changes;      /* for each patch, the last wave that changed it */
  unsigned long long *changes; /* counts the patches that this wave changes, unless it is null */
};

/* ---- correlation.cuh ---- */

enum { WEFT_CORRELATION_THREADS = 128 };

struct weft_correlation_job {
  struct weft_surface sums, pattern, reference;
};

#endif
