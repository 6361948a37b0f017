/* Finds the GPUs, and lends them to one run at a time. */
#include "runtime/cuda/gpu.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/switches.h>

enum { NO_DRIVER = 35, NO_DEVICE = 100 }; /* of cudaError_t */

struct weft_gpus {
  pid_t process;
  struct weft_gpu each[WEFT_GPU_LIMIT];
};

/* ---- WEFT_GPUS ---- */

static int allowed = WEFT_GPU_LIMIT;

static void read_switch(void) {
  const char *const setting = weft_setting("WEFT_GPUS");
  if (!setting)
    return;
  char *end;
  const long number = strtol(setting, &end, 10);
  if (*end || number < 0)
    fprintf(stderr, "weft: warning: WEFT_GPUS=%s is not a number of GPUs, and is ignored\n",
            setting);
  else if (number < allowed)
    allowed = (int)number;
}

static int allowed_gpus(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_switch);
  return allowed;
}

/* ---- Finding them ---- */

static struct weft_gpus *known_gpus(const struct weft_cuda *cuda) {
  struct weft_gpus *known = __atomic_load_n(cuda->gpus, __ATOMIC_ACQUIRE);
  struct weft_gpus *const made = known ? NULL : calloc(1, sizeof *made);
  if (!made)
    return known;
  made->process = getpid();
  if (__atomic_compare_exchange_n(cuda->gpus, &known, made, false, __ATOMIC_ACQ_REL,
                                  __ATOMIC_ACQUIRE))
    return made;
  free(made);
  return known;
}

static int count_gpus(struct weft_offload *offload) {
  const struct weft_cuda *const cuda = offload->module->cuda;
  int count = 0;
  const int error = cuda->count_devices(&count);
  const char *const explanation = error ? cuda->explain(error) : NULL;
  if (error == NO_DRIVER)
    return weft_decline(offload, "there is no CUDA driver, or it is too old");
  if (error == NO_DEVICE || (!error && !count))
    return weft_decline(offload, "there is no CUDA device");
  if (error)
    return weft_decline(offload, "cannot count the GPUs: %s", explanation);
  return count < allowed_gpus() ? count : allowed_gpus();
}

/* ---- Taking them ---- */

static bool create_streams(struct weft_gpu *gpu) {
  for (int stream = 0; stream < WEFT_STREAM_COUNT; stream++)
    if ((!gpu->streams[stream] &&
         !WEFT_CUDA(gpu->offload, "create a stream", create_stream, &gpu->streams[stream])) ||
        (!gpu->events[stream] &&
         !WEFT_CUDA(gpu->offload, "create an event", create_event, &gpu->events[stream])))
      return false;
  return true;
}

/* Shows, while falling back is still possible, that the file has code for this GPU, and that it was
 * not compiled to flush tiny numbers. */
static bool prove(struct weft_gpu *gpu) {
  enum { TINY_BITS = 2, HALF_BITS = 1 };
  const struct weft_module *const module = gpu->offload->module;
  if (__atomic_load_n(module->proved, __ATOMIC_RELAXED) >> gpu->number & 1)
    return true;
  const union {
    uint32_t bits;
    float real;
  } tiny = {TINY_BITS};
  const struct weft_probe probe = {tiny.real, weft_gpu_allocate(gpu, sizeof(float))};
  uint32_t half = 0;
  if (!weft_gpu_launch(gpu, module->cuda->probe, (struct weft_grid){1, 1, 1, 1}, &probe) ||
      !weft_gpu_follow(gpu, WEFT_DOWNLOADS, WEFT_KERNELS) ||
      !weft_download(gpu, weft_plain_copy(&half, probe.half, sizeof half)) || !weft_land(gpu))
    return false;
  if (half != HALF_BITS)
    return weft_decline(gpu->offload, "the kernels were compiled with -ftz or --use_fast_math");
  weft_gpu_release(gpu, probe.half);
  __atomic_fetch_or(module->proved, 1U << gpu->number, __ATOMIC_RELAXED);
  return true;
}

static void take_if_idle(struct weft_offload *offload, struct weft_gpu *gpu, int number) {
  if (atomic_exchange(&gpu->is_taken, true))
    return;
  gpu->number = number;
  gpu->offload = offload;
  offload->gpus[offload->count++] = gpu;
  if (weft_use_gpu(gpu) && create_streams(gpu) && weft_start_staging(gpu))
    prove(gpu);
  gpu->counts = (struct weft_gpu_counts){0};
}

bool weft_begin_offload(struct weft_offload *offload, struct weft_run *run,
                        const struct weft_module *module, int wanted) {
  *offload = (struct weft_offload){.run = run, .module = module, .callers_device = -1};
  if (!module)
    return weft_decline(offload, "its .weft.cu file is not linked, or is stale");
  if (!allowed_gpus())
    return weft_decline(offload, "WEFT_GPUS is 0");
  struct weft_gpus *const gpus = known_gpus(module->cuda);
  if (!gpus || gpus->process != getpid())
    return weft_decline(offload, gpus ? "CUDA does not outlive fork()" : WEFT_NO_MEMORY);
  const int count = count_gpus(offload);
  if (!WEFT_CUDA(offload, "use a GPU", get_device, &offload->callers_device))
    return false;
  for (int number = 0; number < count && offload->count < wanted; number++)
    take_if_idle(offload, &gpus->each[number], number);
  return offload->count ? weft_use_gpu(offload->gpus[0])
                        : weft_decline(offload, "other regions have all the GPUs");
}

/* ---- Giving them back ---- */

/* After a failure work may still be under way, which the next run must not meet. */
static void drain(const struct weft_gpu *gpu) {
  const struct weft_cuda *const cuda = gpu->offload->module->cuda;
  int error = cuda->set_device(gpu->number);
  for (int stream = 0; stream < WEFT_STREAM_COUNT; stream++)
    error = error || !gpu->streams[stream] ? error : cuda->finish_stream(gpu->streams[stream]);
  if (error)
    cuda->explain(error);
}

static void finish(struct weft_gpu *gpu) {
  if (weft_use_gpu(gpu) && weft_land(gpu))
    for (int stream = 0; stream < WEFT_STREAM_COUNT; stream++)
      weft_gpu_finish(gpu, stream);
}

bool weft_end_offload(struct weft_offload *offload, bool ran) {
  struct weft_gpu_counts total = {0};
  for (int index = 0; index < offload->count; index++)
    finish(offload->gpus[index]);
  for (int index = 0; index < offload->count; index++) {
    struct weft_gpu *const gpu = offload->gpus[index];
    if (weft_has_failed(offload))
      drain(gpu);
    total = (struct weft_gpu_counts){total.kernels + gpu->counts.kernels,
                                     total.bytes_in + gpu->counts.bytes_in,
                                     total.bytes_out + gpu->counts.bytes_out};
    weft_gpu_release_all(gpu);
    atomic_store(&gpu->is_taken, false);
  }
  const int error =
      offload->callers_device < 0 ? 0 : offload->module->cuda->set_device(offload->callers_device);
  weft_check(offload, "restore the current device", error);
  if (weft_has_failed(offload))
    weft_count_refusal(offload->run->tally, offload->reason);
  else if (ran)
    weft_count_offload(offload->run->tally, total);
  return !weft_has_failed(offload);
}
