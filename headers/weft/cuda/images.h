/* What the GPU version of an image region asks of libweft.
 *
 * Frames are numbered as in weft/stage.h, and a function whose name differs from one there only by
 * `device` means the same. But each operation is launched at once, from whole frames into new ones.
 * Any function may answer false; the body then returns, and weft_device_leave() says how to go on.
 */
#ifndef WEFT_CUDA_IMAGES_H
#define WEFT_CUDA_IMAGES_H

#include <weft/cuda/jobs.h>
#include <weft/cuda/module.h>
#include <weft/stage.h>

/* The GPUs that a run has taken, and its frames on them. */
struct weft_device;

/* The kernels that libweft launches by itself. Each stands in the module once for each depth, and
 * 8 comes first; a conversion is listed by the depth of the image that it takes or gives. */
enum weft_library_kernel {
  WEFT_CAST,
  WEFT_NEAR_STENCILS,
  WEFT_FAR_STENCIL,
  WEFT_CONVOLVE,
  WEFT_FLOOD,
  WEFT_SEED,
  WEFT_SLOPE,
  WEFT_NEGATE,
  WEFT_SUM_DIFFERENCES,
  WEFT_AVERAGE,
  WEFT_LIBRARY_KERNEL_COUNT
};

struct weft_device_plan {
  int32_t gpu_count;
  int32_t library[WEFT_LIBRARY_KERNEL_COUNT]; /* places in the module, of those that it has */
};

/* NULL if the region must run on the cores. */
struct weft_device *weft_device_enter(struct weft_run *run, const struct weft_module *module,
                                      const struct weft_device_plan *plan);
/* True if `ran`, which the body answered, stands. Otherwise the GPUs have failed, nothing visible
 * has happened, and the run is as new. */
bool weft_device_leave(struct weft_device *device, bool ran);

bool weft_device_bind(struct weft_device *device, weft_frame frame, const void *image);
bool weft_device_share(struct weft_device *device, weft_frame to, weft_frame from);
void weft_device_drop(struct weft_device *device, weft_frame frame);

/* ---- Fused kernels ---- */

struct weft_tile_kernel {
  int32_t place; /* in the module */
  struct weft_reach reach;
  int32_t input_count, output_count, scalar_count, total_count;
  uint8_t total_kinds[WEFT_TILE_MEASURES];
};

/* `frames` are the inputs and then the outputs. weft_device_execute() writes each measure to where
 * its entry of `results` points: one number, or three if it is located. */
bool weft_device_launch(struct weft_device *device, const struct weft_tile_kernel *kernel,
                        struct weft_size size, uint32_t depth, const weft_frame *frames,
                        const int32_t *scalars, int32_t *const *results);

/* ---- Operations that libweft plans ---- */

bool weft_device_cast(struct weft_device *device, weft_frame result, weft_frame source,
                      uint32_t depth);
bool weft_device_morphology(struct weft_device *device, weft_frame result, weft_frame source,
                            enum weft_morphology kind, const int32_t neighbours[9], uint64_t count);
bool weft_device_convolution(struct weft_device *device, weft_frame result, weft_frame source,
                             const int32_t *weights, uint32_t width, uint32_t height);
bool weft_device_reconstruct(struct weft_device *device, weft_frame frame, weft_frame mask,
                             enum weft_morphology kind, const int32_t neighbours[9]);
bool weft_device_distance(struct weft_device *device, weft_frame result, weft_frame source,
                          bool has_diagonals);
bool weft_device_correlate(struct weft_device *device, weft_frame result,
                           struct weft_size result_size, weft_frame pattern, weft_frame reference,
                           uint32_t horizon);

/* ---- Results ---- */

/* Asks the next weft_device_execute() to write an image. */
bool weft_device_store_frame(struct weft_device *device, weft_frame frame, const void *image);
/* Brings back the measures, and then makes the stores. With neither, it does not wait. */
bool weft_device_execute(struct weft_device *device);
/* Must come before the body itself changes anything visible. */
bool weft_device_commit(struct weft_device *device);

#endif
