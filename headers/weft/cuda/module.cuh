/* The first header of NAME.weft.cu: all the calls of the CUDA runtime that Weft makes. */
#ifndef WEFT_CUDA_MODULE_CUH
#define WEFT_CUDA_MODULE_CUH

#include <cuda_runtime.h>
#include <stdint.h>
#include <weft/cuda/module.h>

#define WEFT_DEVICE static __device__ __forceinline__ __attribute__((__unused__))

/* NAME is what NAME.weft.c looks for; the rest are the region's launchers, or one null. It is weak,
 * since two files may each have the very same region. */
#define WEFT_MODULE(name, ...)                                                                     \
  extern "C" __attribute__((__weak__)) const weft_module *name(void) {                             \
    static weft_launcher *const kernels[] = {__VA_ARGS__};                                         \
    static unsigned proved;                                                                        \
    static const weft_module module = {&weft_cuda_calls, kernels, &proved};                        \
    return &module;                                                                                \
  }

/* The weft_launcher of a kernel. */
template <auto kernel> static int weft_launch(weft_grid grid, const void *argument, void *stream) {
  void *arguments[] = {const_cast<void *>(argument)};
  return cudaLaunchKernel(kernel, dim3(grid.blocks_across, grid.blocks_down),
                          dim3(grid.threads_across, grid.threads_down), arguments, 0,
                          (cudaStream_t)stream);
}

static __global__ void weft_probe_kernel(const weft_probe probe) {
  *probe.half = probe.tiny * 0.5F;
}

/* One for each program or shared object, like the static CUDA runtime. */
extern "C" {
__attribute__((__weak__, __visibility__("hidden"))) struct weft_gpus *weft_known_gpus;
}

static const weft_cuda weft_cuda_calls = {
    [](int *count) -> int { return cudaGetDeviceCount(count); },
    [](int *device) -> int { return cudaGetDevice(device); },
    [](int device) -> int { return cudaSetDevice(device); },
    [](void **memory, size_t size) -> int { return cudaMalloc(memory, size); },
    [](void *memory) -> int { return cudaFree(memory); },
    [](void **memory, size_t size) -> int { return cudaMallocHost(memory, size); },
    [](void **stream) -> int {
      return cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking);
    },
    [](void **event) -> int {
      return cudaEventCreateWithFlags((cudaEvent_t *)event, cudaEventDisableTiming);
    },
    [](void *event, void *stream) -> int {
      return cudaEventRecord((cudaEvent_t)event, (cudaStream_t)stream);
    },
    [](void *stream, void *event) -> int {
      return cudaStreamWaitEvent((cudaStream_t)stream, (cudaEvent_t)event, 0);
    },
    [](void *event) -> int { return cudaEventSynchronize((cudaEvent_t)event); },
    [](void *stream) -> int { return cudaStreamSynchronize((cudaStream_t)stream); },
    [](void *to, const void *from, size_t size, bool is_upload, void *stream) -> int {
      const cudaMemcpyKind kind = is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
      return cudaMemcpyAsync(to, from, size, kind, (cudaStream_t)stream);
    },
    [](void *memory, int byte, size_t size, void *stream) -> int {
      return cudaMemsetAsync(memory, byte, size, (cudaStream_t)stream);
    },
    [](int error) {
      (void)cudaGetLastError();
      return cudaGetErrorString((cudaError_t)error);
    },
    weft_launch<weft_probe_kernel>,
    &weft_known_gpus,
};

#endif
