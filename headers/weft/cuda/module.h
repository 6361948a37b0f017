/* What NAME.weft.cu hands to libweft. libweft has no CUDA in it: it makes every call through these
 * tables, so a program that is built for the cores needs no toolkit. */
#ifndef WEFT_CUDA_MODULE_H
#define WEFT_CUDA_MODULE_H

#include <stdbool.h>
#include <stddef.h>

enum { WEFT_GPU_LIMIT = 16 };

struct weft_grid {
  unsigned blocks_across, blocks_down;
  unsigned threads_across, threads_down; /* of a block */
};

/* Each kernel takes one struct. Like all functions here, this returns a cudaError_t. */
typedef int weft_launcher(struct weft_grid grid, const void *argument, void *stream);

struct weft_cuda {
  int (*count_devices)(int *count);
  int (*get_device)(int *device);
  int (*set_device)(int device);
  int (*allocate)(void **memory, size_t size);
  int (*release)(void *memory);
  int (*allocate_pinned)(void **memory, size_t size);
  int (*create_stream)(void **stream);
  int (*create_event)(void **event);
  int (*record)(void *event, void *stream);
  int (*await)(void *stream, void *event);
  int (*finish_event)(void *event);
  int (*finish_stream)(void *stream);
  int (*copy)(void *to, const void *from, size_t size, bool is_upload, void *stream);
  int (*fill)(void *memory, int byte, size_t size, void *stream);
  const char *(*explain)(int error); /* and clears it, or the program's own calls would find it */
  weft_launcher *probe;              /* takes a struct weft_probe */
  struct weft_gpus **gpus;           /* libweft's, for as long as this copy of CUDA lasts */
};

/* The kernel halves a number that is too small to be normal. */
struct weft_probe {
  float tiny;
  float *half;
};

/* The kernels of one region. */
struct weft_module {
  const struct weft_cuda *cuda;
  weft_launcher *const *kernels;
  unsigned *proved; /* a bit for each device on which the probe has passed; starts as zero */
};

#endif
