/* Calls of CUDA that end the program if they fail. */
#ifndef TESTS_BENCH_GPU_CHECKED_CUH
#define TESTS_BENCH_GPU_CHECKED_CUH

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECKED(call) require_success(call, #call)

static inline void require(bool holds, const char *subject, const char *complaint) {
  if (holds)
    return;
  fprintf(stderr, "%s: %s\n", subject, complaint);
  exit(EXIT_FAILURE);
}

static inline void require_success(cudaError_t error, const char *call) {
  require(error == cudaSuccess, call, cudaGetErrorString(error));
}

#endif
