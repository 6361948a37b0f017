/* A stand-in for CUDA's header, with which g++ compiles a .cu file. Hundreds of programs include
 * it, so it uses nothing of the C++ library. */
#ifndef STANDIN_CUDA_RUNTIME_H
#define STANDIN_CUDA_RUNTIME_H

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((__always_inline__))
#define __align__(bytes) __attribute__((__aligned__(bytes)))
/* Thread-local only to have a section of their own; g++ 12 ignores `section` in templates. */
#define __shared__ static __thread
/* A keyword to nvcc. As a macro it must also be harmless in __attribute__((__noinline__)). */
#define __noinline__

#include "standin/api.cuh"
#include "standin/atomics.cuh"
#include "standin/barriers.cuh"
#include "standin/hooks.cuh"
#include "standin/intrinsics.cuh"
#include "standin/launch.cuh"
#include "standin/reals.cuh"
#include "standin/vectors.cuh"

#endif
