/* Checked calls of CUDA, and what an error does to the run. */
#include "runtime/cuda/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Exit handlers might save the half-made results, so they do not run. */
static _Noreturn void stop_program(const struct weft_offload *offload, const char *reason) {
  const struct weft_tally *const tally = offload->run->tally;
  fprintf(stderr, "weft: %s:%d: error: %s stops with part of its results stored: %s\n", tally->file,
          tally->line, tally->name, reason);
  fflush(NULL);
  _Exit(EXIT_FAILURE);
}

/* Returns the phase that the offload is in then. */
static enum weft_phase leave_unseen(struct weft_offload *offload, enum weft_phase next,
                                    bool *was_first) {
  enum weft_phase phase = WEFT_UNSEEN;
  *was_first = atomic_compare_exchange_strong(&offload->phase, &phase, next);
  return *was_first ? next : phase;
}

bool weft_decline(struct weft_offload *offload, const char *format, ...) {
  char reason[WEFT_REASON_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  bool was_first;
  if (leave_unseen(offload, WEFT_FAILED, &was_first) == WEFT_VISIBLE)
    stop_program(offload, reason);
  if (was_first)
    snprintf(offload->reason, sizeof offload->reason, "%s", reason);
  return false;
}

bool weft_has_failed(const struct weft_offload *offload) {
  return offload->phase == WEFT_FAILED;
}

bool weft_commit(struct weft_offload *offload) {
  return leave_unseen(offload, WEFT_VISIBLE, &(bool){0}) == WEFT_VISIBLE;
}

bool weft_check(struct weft_offload *offload, const char *purpose, int error) {
  return !error ||
         weft_decline(offload, "cannot %s: %s", purpose, offload->module->cuda->explain(error));
}

bool weft_use_gpu(struct weft_gpu *gpu) {
  return WEFT_CUDA(gpu->offload, "use a GPU", set_device, gpu->number);
}

bool weft_gpu_launch(struct weft_gpu *gpu, weft_launcher *kernel, struct weft_grid grid,
                     const void *argument) {
  gpu->counts.kernels++;
  return !weft_has_failed(gpu->offload) &&
         weft_check(gpu->offload, "launch a kernel",
                    kernel(grid, argument, gpu->streams[WEFT_KERNELS]));
}

bool weft_gpu_fill(struct weft_gpu *gpu, void *memory, int byte, size_t size) {
  return WEFT_CUDA(gpu->offload, "fill device memory", fill, memory, byte, size,
                   gpu->streams[WEFT_KERNELS]);
}

bool weft_gpu_follow(struct weft_gpu *gpu, enum weft_stream stream, enum weft_stream earlier) {
  return WEFT_CUDA(gpu->offload, "order streams", record, gpu->events[earlier],
                   gpu->streams[earlier]) &&
         WEFT_CUDA(gpu->offload, "order streams", await, gpu->streams[stream],
                   gpu->events[earlier]);
}

bool weft_gpu_finish(struct weft_gpu *gpu, enum weft_stream stream) {
  return WEFT_CUDA(gpu->offload, "finish the GPU's work", finish_stream, gpu->streams[stream]);
}
