/* The GPU version of an image region, while it runs.
 *
 * A frame never changes once it is made. So each GPU may hold a copy of any range of its rows, and
 * no copy is ever stale: a GPU only fetches rows that it lacks. Work on a frame is cut into bands
 * of rows, and band i goes to GPU i.
 *
 * Whatever answers false or NULL here has failed the offload. That covers all that is amiss with
 * the region's own arguments too, since the cpu version will find it again and say so. */
#ifndef WEFT_RUNTIME_CUDA_IMAGES_DEVICE_H
#define WEFT_RUNTIME_CUDA_IMAGES_DEVICE_H

#include "runtime/cuda/gpu.h"
#include "runtime/regions/view.h"

#include <weft/cuda/images.h>
#include <weft/vector/constant.h>

enum { GRID_HEIGHT_LIMIT = 65535, TOTAL_LIMIT = 512 };

struct device_frame {
  struct weft_size size;
  uint32_t depth;
  int32_t pitch;
  struct weft_view origin; /* of one of the program's images; otherwise without pixels */
  bool is_gathered;        /* the first GPU made all of it */
  size_t holders;          /* 0 when it is spare */
  struct {
    unsigned char *pixels; /* with room for all rows */
    struct weft_rows rows;
  } copies[WEFT_GPU_LIMIT];
  struct device_frame *next;
};

/* What a frame's number stands for. An image gets its frame when it is first read. */
struct device_slot {
  const void *image;
  struct device_frame *frame;
};

struct device_store {
  struct device_frame *frame;
  struct weft_view target;
  struct device_store *next;
};

/* A measure that kernels are making. */
struct device_total {
  enum weft_total kind;
  uint32_t depth;
  int32_t width;
  int32_t *result;
};

struct weft_device {
  struct weft_offload offload;
  const struct weft_device_plan *plan;
  struct device_frame *frames;
  struct device_slot *slots;
  size_t slot_count;
  struct device_store *stores;
  /* Each GPU that has measured has its own share of every total. */
  unsigned long long *shares[WEFT_GPU_LIMIT];
  struct device_total *totals;
  size_t settled, started; /* totals, since the shares were cleared */
};

/* ---- device.c ---- */

/* Zeroed host memory that lasts as long as the run. */
void *weft_device_allocate(struct weft_device *device, size_t size);
/* Makes it the current one. */
struct weft_gpu *weft_gpu_of_band(struct weft_device *device, int band);
weft_launcher *weft_kernel_at(const struct weft_device *device, int32_t place, uint32_t depth);
weft_launcher *weft_library_kernel(const struct weft_device *device,
                                   enum weft_library_kernel kernel, uint32_t depth);

/* ---- frames.c ---- */

bool weft_admits_size(struct weft_device *device, struct weft_size size);
/* The caller holds it, and it has no rows yet. */
struct device_frame *weft_new_frame(struct weft_device *device, struct weft_size size,
                                    uint32_t depth);
void weft_release_frame(struct weft_device *device, struct device_frame *frame);
struct device_frame *weft_numbered_frame(struct weft_device *device, weft_frame number);
/* Passes the caller's hold on to the number. */
bool weft_number_frame(struct weft_device *device, weft_frame number, struct device_frame *frame);
bool weft_has_shape(struct weft_device *device, const struct device_frame *frame,
                    struct weft_size size, uint32_t depth);
/* Whether the number still stands for the image's own pixels. */
bool weft_is_bound(const struct weft_device *device, weft_frame number, const void *image);

/* ---- bands.c ---- */

/* Into how many bands to cut work that is so high, and that reads these frames. */
int weft_count_device_bands(const struct weft_device *device, int32_t height,
                            struct device_frame *const *inputs, int input_count);
struct weft_rows weft_band_rows(int32_t height, int band, int band_count);
/* Sees to it that the GPU's next kernel finds these rows. */
bool weft_provide_rows(struct weft_device *device, struct device_frame *frame, int band,
                       struct weft_rows rows);
/* Gives a new frame memory, for a kernel that will make this band of it. */
bool weft_make_band(struct weft_device *device, struct device_frame *frame, int band,
                    int band_count);
/* Starts to download rows, each from a GPU that has it, to the top of a view. */
bool weft_fetch_rows(struct weft_device *device, struct device_frame *frame, struct weft_rows rows,
                     const struct weft_view *view, bool is_visible);
bool weft_upload_between_kernels(struct weft_gpu *gpu, struct weft_copy copy);
bool weft_land_all(struct weft_device *device);
struct weft_surface weft_surface_of(const struct device_frame *frame, int band);

/* ---- totals.c ---- */

/* Makes room for so many totals in a row, and clears them in the first bands. */
bool weft_reserve_totals(struct weft_device *device, size_t count, int band_count);
/* Returns its place among the shares. */
size_t weft_start_total(struct weft_device *device, struct device_total total);
/* Waits for the totals that have been started, and writes their results. */
bool weft_settle_totals(struct weft_device *device);

/* ---- tiles.c ---- */

struct tile_launch {
  weft_launcher *kernel;
  struct weft_tile_job *job; /* at the start of the kernel's argument; the rest is the caller's */
  struct weft_size size;
  uint32_t depth;
  struct weft_reach reach;
  bool has_halo; /* or else it reads its neighbours from the frames */
  int input_count, output_count;
  struct device_frame *inputs[WEFT_TILE_INPUTS];
  struct device_frame *outputs[WEFT_TILE_OUTPUTS]; /* made by the launch, for the caller to hold */
  int32_t *const *results;                         /* of the job's totals */
  /* If not NULL, this readies the argument for each GPU. */
  bool (*prepare)(void *context, struct weft_gpu *gpu);
  void *context;
};

bool weft_launch_tiles(struct weft_device *device, struct tile_launch *launch);

/* ---- conversion.c ---- */

/* A new frame at another depth, by one of the kernels of conversion.cuh. */
struct device_frame *weft_convert_frame(struct weft_device *device, weft_launcher *kernel,
                                        struct device_frame *source, uint32_t depth,
                                        uint64_t divisor);

static inline int32_t weft_pitch_of(int32_t width, uint32_t depth) {
  return (int32_t)weft_round_up((size_t)width * depth / 8, WEFT_QUAD_BYTES);
}

static inline struct weft_rows weft_all_rows(const struct device_frame *frame) {
  return (struct weft_rows){0, frame->size.height};
}

#endif
