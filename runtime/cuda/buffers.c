/* Device memory outlives a run, since allocating it costs more than most kernels do. */
#include "runtime/cuda/gpu.h"

#include <stdlib.h>

enum { UNIT = 256, SLACK = 64 << 10 };

struct weft_buffer {
  void *memory;
  size_t size;
  bool is_taken;
  struct weft_buffer *next;
};

/* The smallest that will do, unless most of it would be wasted. */
static struct weft_buffer *find_idle(const struct weft_gpu *gpu, size_t size) {
  struct weft_buffer *best = NULL;
  for (struct weft_buffer *each = gpu->buffers; each; each = each->next)
    if (!each->is_taken && each->size >= size && each->size - size <= size + SLACK &&
        (!best || each->size < best->size))
      best = each;
  return best;
}

/* cudaFree() waits for the work that may still use the memory. */
static bool free_idle(struct weft_gpu *gpu) {
  for (struct weft_buffer **link = &gpu->buffers; *link;) {
    struct weft_buffer *const buffer = *link;
    if (buffer->is_taken) {
      link = &buffer->next;
      continue;
    }
    if (!WEFT_CUDA(gpu->offload, "free device memory", release, buffer->memory))
      return false;
    *link = buffer->next;
    free(buffer);
  }
  return true;
}

static size_t idle_bytes(const struct weft_gpu *gpu) {
  size_t bytes = 0;
  for (const struct weft_buffer *each = gpu->buffers; each; each = each->next)
    bytes += each->is_taken ? 0 : each->size;
  return bytes;
}

/* Sizes that keep growing must not pile up buffers that nothing fits. */
static bool take_memory(struct weft_gpu *gpu, void **memory, size_t size) {
  enum { IDLE_LIMIT = 1 << 30 };
  const struct weft_cuda *const cuda = gpu->offload->module->cuda;
  if (idle_bytes(gpu) <= IDLE_LIMIT) {
    const int error = cuda->allocate(memory, size);
    if (!error)
      return true;
    cuda->explain(error);
  }
  return free_idle(gpu) &&
         WEFT_CUDA(gpu->offload, "allocate device memory", allocate, memory, size);
}

static struct weft_buffer *add_buffer(struct weft_gpu *gpu, size_t size) {
  struct weft_buffer *const buffer = calloc(1, sizeof *buffer);
  if (!buffer)
    weft_decline(gpu->offload, WEFT_NO_MEMORY);
  if (!buffer || !take_memory(gpu, &buffer->memory, size)) {
    free(buffer);
    return NULL;
  }
  buffer->size = size;
  buffer->next = gpu->buffers;
  return gpu->buffers = buffer;
}

void *weft_gpu_allocate(struct weft_gpu *gpu, size_t size) {
  if (weft_has_failed(gpu->offload))
    return NULL;
  size = weft_round_up(size > PTRDIFF_MAX ? PTRDIFF_MAX : size ? size : 1, UNIT);
  struct weft_buffer *buffer = find_idle(gpu, size);
  buffer = buffer ? buffer : add_buffer(gpu, size);
  if (!buffer)
    return NULL;
  buffer->is_taken = true;
  return buffer->memory;
}

void weft_gpu_release(struct weft_gpu *gpu, const void *memory) {
  for (struct weft_buffer *each = gpu->buffers; each; each = each->next)
    each->is_taken &= each->memory != memory;
}

void weft_gpu_release_all(struct weft_gpu *gpu) {
  for (struct weft_buffer *each = gpu->buffers; each; each = each->next)
    each->is_taken = false;
}
