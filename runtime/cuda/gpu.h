/* The GPUs that one run of a region has taken, for task graphs and image regions alike.
 *
 * Every CUDA call is checked here. The first error before the run's first visible effect fails the
 * offload: all later calls do nothing and answer false, and the region then runs on the cores. An
 * error after it stops the program. One thread at a time may use a GPU. */
#ifndef WEFT_RUNTIME_GPU_H
#define WEFT_RUNTIME_GPU_H

#include "runtime/regions/run.h"
#include "runtime/regions/statistics.h"

#include <stdatomic.h>
#include <weft/cuda/module.h>

/* Work on different streams overlaps, unless weft_gpu_follow() orders it. */
enum weft_stream { WEFT_UPLOADS, WEFT_KERNELS, WEFT_DOWNLOADS, WEFT_STREAM_COUNT };

struct weft_gpu {
  int number;
  atomic_bool is_taken;
  struct weft_offload *offload; /* that has taken it */
  struct weft_gpu_counts counts;
  void *streams[WEFT_STREAM_COUNT], *events[WEFT_STREAM_COUNT];
  struct weft_buffer *buffers;
  struct weft_staging *staging;
};

enum weft_phase { WEFT_UNSEEN, WEFT_VISIBLE, WEFT_FAILED };

struct weft_offload {
  struct weft_run *run;
  const struct weft_module *module;
  struct weft_gpu *gpus[WEFT_GPU_LIMIT];
  int count;
  int callers_device; /* to put back; negative until CUDA has been asked */
  _Atomic enum weft_phase phase;
  char reason[WEFT_REASON_SIZE];
};

/* ---- offload.c ---- */

/* Takes up to `wanted` idle GPUs, and makes the first current. `module` is NULL if the kernels are
 * not linked. Whatever it answers, weft_end_offload() must follow. */
bool weft_begin_offload(struct weft_offload *offload, struct weft_run *run,
                        const struct weft_module *module, int wanted);
/* Waits for the GPUs and gives them back, with all their memory. Unless the offload has failed, it
 * counts as a run on GPUs if `ran`. Returns false if it has failed. */
bool weft_end_offload(struct weft_offload *offload, bool ran);

/* ---- calls.c ---- */

/* Fails the offload for a reason that is no error of CUDA's, and returns false. */
__attribute__((format(printf, 2, 3))) bool weft_decline(struct weft_offload *offload,
                                                        const char *format, ...);
bool weft_has_failed(const struct weft_offload *offload);
/* Comes before each visible effect. After false, that must not happen. */
bool weft_commit(struct weft_offload *offload);
/* `error` is what a call for this `purpose` returned. */
bool weft_check(struct weft_offload *offload, const char *purpose, int error);
#define WEFT_CUDA(offload, purpose, function, ...)                                                 \
  (!weft_has_failed(offload) &&                                                                    \
   weft_check(offload, purpose, (offload)->module->cuda->function(__VA_ARGS__)))

/* Makes it this thread's current device, which all that follows needs. */
bool weft_use_gpu(struct weft_gpu *gpu);
/* These two go to the stream of kernels. The argument is copied. */
bool weft_gpu_launch(struct weft_gpu *gpu, weft_launcher *kernel, struct weft_grid grid,
                     const void *argument);
bool weft_gpu_fill(struct weft_gpu *gpu, void *memory, int byte, size_t size);
/* What `stream` is given from now on waits for what `earlier` has been given so far. */
bool weft_gpu_follow(struct weft_gpu *gpu, enum weft_stream stream, enum weft_stream earlier);
bool weft_gpu_finish(struct weft_gpu *gpu, enum weft_stream stream);

/* ---- buffers.c ---- */

/* Device memory with any contents, aligned to 256 bytes; NULL on failure. It is kept for later
 * runs. Released memory may be given out again at once, so its new user must follow the streams
 * of the old. */
void *weft_gpu_allocate(struct weft_gpu *gpu, size_t size);
void weft_gpu_release(struct weft_gpu *gpu, const void *memory);
void weft_gpu_release_all(struct weft_gpu *gpu);

/* ---- copies.c: through pinned memory, so that they overlap with kernels ---- */

/* On the device the rows lie `pitch` bytes apart, and the bytes between them are copied too, with
 * any contents. On the host only the rows are touched. */
struct weft_copy {
  void *host, *device;
  size_t row_bytes, rows;
  ptrdiff_t stride;
  size_t pitch;
  bool is_visible;      /* of a download: to the program */
  const uint8_t *marks; /* of a download, if not NULL: a bit for each byte that is to be stored */
};

static inline struct weft_copy weft_plain_copy(void *host, void *device, size_t size) {
  return (struct weft_copy){
      .host = host, .device = device, .row_bytes = size, .rows = 1, .pitch = size};
}

bool weft_start_staging(struct weft_gpu *gpu);
/* When it returns, the host's bytes have been read. */
bool weft_upload(struct weft_gpu *gpu, struct weft_copy copy);
/* Downloads reach the host in order, at the latest in weft_land(). `marks`, which is host memory,
 * is read only then, so an earlier download may bring it. */
bool weft_download(struct weft_gpu *gpu, struct weft_copy copy);
bool weft_land(struct weft_gpu *gpu);
/* Only the oldest part that is under way; false if there is none. */
bool weft_land_one(struct weft_gpu *gpu);
/* A ticket stands for all downloads so far. */
size_t weft_download_ticket(const struct weft_gpu *gpu);
bool weft_has_landed(const struct weft_gpu *gpu, size_t ticket);

#endif
