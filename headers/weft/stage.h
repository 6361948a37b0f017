/* A stage is one pass over images of one size. Generated code describes it as steps, each of which
 * makes a row of some lines from nearby rows of others; libweft gives the lines their ring buffers
 * and delays, and runs the stage on bands of rows.
 *
 * Describing never fails: a lack of memory shows when weft_execute() answers false. */
#ifndef WEFT_STAGE_H
#define WEFT_STAGE_H

#include <weft/region.h>

struct weft_stage;

/* An image that streams through a stage. The lines of a stage are numbered from 0 as they are
 * made. */
typedef int32_t weft_line;

/* A whole image between stages: one of the program's, or scratch memory. Generated code picks the
 * numbers, which are small. The pixels of a scratch frame never change while two numbers share
 * it. */
typedef int32_t weft_frame;

/* ---- Frames ---- */

/* Names the working area of an image. The image is not looked at until it is loaded. */
bool weft_bind(struct weft_run *run, weft_frame frame, const void *image);
/* `to` becomes another name for `from`, which may be empty. */
bool weft_share(struct weft_run *run, weft_frame to, weft_frame from);
void weft_drop(struct weft_run *run, weft_frame frame);

/* ---- Kernels: the fused loops that Weft prints ---- */

/* What a kernel finds outside the working area. */
enum weft_border { WEFT_NEAREST, WEFT_LOWEST, WEFT_HIGHEST };

/* One row that a kernel reads: `down` rows below the one that it makes, and from `left` pixels
 * before each column to `right` pixels after. Any of these may exceed the size of the image. */
struct weft_tap {
  int32_t input, down, left, right;
  enum weft_border border;
};

enum weft_measure { WEFT_MINIMUM, WEFT_MAXIMUM, WEFT_VOLUME };

struct weft_row;
typedef void weft_kernel_function(struct weft_row *row);

struct weft_kernel {
  weft_kernel_function *const *variants; /* WEFT_VARIANTS(name): by instruction set and depth */
  int32_t input_count, tap_count, scalar_count, output_count, measure_count;
  const struct weft_tap *taps;
  const enum weft_measure *measures;
};

/* ---- Stages ---- */

struct weft_stage *weft_stage(struct weft_run *run, struct weft_size size);

weft_line weft_load(struct weft_stage *stage, weft_frame frame);

/* Adds a kernel, whose inputs and outputs all have this depth, and returns the first of its
 * outputs, which are numbered in a row. The arrays are copied. weft_execute() writes the measures
 * to where `results` point. */
weft_line weft_step(struct weft_stage *stage, const struct weft_kernel *kernel, uint32_t depth,
                    const weft_line *inputs, const int32_t *scalars, int32_t *const *results);

/* Steps whose loops depend on values known only at run time. Each makes one line. */
enum weft_morphology { WEFT_ERODE_8C, WEFT_DILATE_8C, WEFT_ERODE_6C, WEFT_DILATE_6C };
weft_line weft_morphology(struct weft_stage *stage, weft_line source, enum weft_morphology kind,
                          const int32_t neighbours[9], uint64_t count);
weft_line weft_median(struct weft_stage *stage, weft_line source, const int32_t neighbours[9]);
weft_line weft_convolution(struct weft_stage *stage, weft_line source, const int32_t *weights,
                           uint32_t width, uint32_t height);
weft_line weft_cast(struct weft_stage *stage, weft_line source, uint32_t depth);

/* Masks at one bit a pixel, for windows that together reach so far sideways. A bit is set where
 * least <= pixel <= greatest, or for weft_packed_area(), where it stands for a pixel at all.
 * Unpacked, it is the greatest pixel or 0. */
weft_line weft_pack(struct weft_stage *stage, weft_line source, int32_t reach, int32_t least,
                    int32_t greatest);
weft_line weft_packed_area(struct weft_stage *stage, uint32_t depth, int32_t reach);
weft_line weft_unpack(struct weft_stage *stage, weft_line source, int32_t reach);

/* The least or greatest pixel and its first place in row order: value, x, y. Makes no line. */
void weft_locate(struct weft_stage *stage, weft_line source, enum weft_measure extreme,
                 int32_t results[3]);

/* When the stage has run, `frame` holds the line. It may be a frame that the stage loads. */
void weft_keep(struct weft_stage *stage, weft_line line, weft_frame frame);

/* Writes the working area of one of the program's images: the region's first visible effect. */
void weft_store(struct weft_stage *stage, weft_line line, const void *image);

/* The same from a frame, in a stage of its own; nothing if the frame is bound to that image. */
void weft_store_frame(struct weft_run *run, weft_frame frame, const void *image);

/* Runs the stages described since the last call, as if all that they load were read before any of
 * them stores. It takes all its memory first, so after false nothing has been stored. */
bool weft_execute(struct weft_run *run);

/* The same for a stage that a loop describes again and again, with nothing changed but the frames
 * that it loads, and that stores nothing. Where those frames are as they were the last time, so are
 * its results, and those rows are not made again. `loop` is a small number that tells loops apart;
 * weft_end_rounds() forgets the last time, and must follow the loop. */
bool weft_execute_round(struct weft_run *run, int32_t loop);
void weft_end_rounds(struct weft_run *run, int32_t loop);

/* ---- Operations on whole frames, between stages ---- */

/* Repeats a step of `kind`, and then an inf with `mask` (a sup after an erosion), on `frame`, until
 * nothing changes. The frame is scratch, and nowhere beyond the mask; the neighbours
 * include the centre. So each step only moves pixels towards the mask, and any order of updates
 * ends in the same image. Pixels that another frame shares are copied first. */
bool weft_reconstruct(struct weft_run *run, weft_frame frame, weft_frame mask,
                      enum weft_morphology kind, const int32_t neighbours[9]);

/* The steps from each pixel to the nearest 0, wrapped to a pixel, into scratch. The source has a 0,
 * and no negative pixel. A step goes to any of the eight neighbours, or to the nearest four. */
bool weft_distance(struct weft_run *run, weft_frame result, weft_frame source, bool has_diagonals);

/* freia_aipo_fast_correlation() into scratch; false unless the sizes, `result_size` too, fit. */
bool weft_correlate(struct weft_run *run, weft_frame result, struct weft_size result_size,
                    weft_frame pattern, weft_frame reference, uint32_t horizon);

#endif
