/* Launching a kernel, and its built-in variables. */
#ifndef STANDIN_LAUNCH_CUH
#define STANDIN_LAUNCH_CUH

#include "device.cuh"

/* The library changes them, but never under a thread that is looking. */
extern const uint3 threadIdx __asm__("standin_thread_index");
extern const uint3 blockIdx __asm__("standin_block_index");
extern const uint3 blockDim __asm__("standin_block_size");
extern const uint3 gridDim __asm__("standin_grid_size");
constexpr int warpSize = 32;

/* This comes first in the assembly, and the compiler's own data go to subsection 0. So each pair of
 * labels encloses all that this file puts in that section. */
__asm__(R"(
  .pushsection .tbss, "awT", %nobits
  standin_shared_start: .subsection 1
  standin_shared_end: .popsection
  .pushsection .rodata
  standin_constant_start: .subsection 1
  standin_constant_end: .popsection
)");
#pragma GCC visibility push(hidden)
extern "C" __thread char standin_shared_start[], standin_shared_end[];
extern "C" char standin_constant_start[], standin_constant_end[];
#pragma GCC visibility pop

namespace standin {

static inline Variables variables() {
  return {{standin_shared_start, standin_shared_end},
          {standin_constant_start, standin_constant_end}};
}

template <class... Parameters, class... Taken>
STANDIN_UNCHECKED static inline void unpack(void (*kernel)(Parameters...), void **arguments,
                                            Taken... taken) {
  if constexpr (sizeof...(Taken) == sizeof...(Parameters))
    kernel(*(Parameters *)taken...);
  else
    unpack(kernel, arguments + 1, taken..., *arguments);
}

template <class... Parameters>
STANDIN_UNCHECKED static void call(void (*function)(), void **arguments) {
  unpack((void (*)(Parameters...))function, arguments);
}

} // namespace standin

template <class... Parameters>
static cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                    void **arguments, size_t dynamic_bytes = 0,
                                    cudaStream_t stream = nullptr) {
  static const standin::Parameter parameters[] = {{sizeof(Parameters), alignof(Parameters)}..., {}};
  return standin::launch(
      {(void (*)())kernel, standin::call<Parameters...>, standin::variables, parameters}, grid,
      block, arguments, dynamic_bytes, stream);
}

#endif
