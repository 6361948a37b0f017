/* CUDA's rules for errors, and what a kernel must leave alone on the host. */
#include "common.cuh"

#include <errno.h>
#include <fenv.h>
#include <sys/wait.h>
#include <unistd.h>

static __global__ void nothing() {}

struct Large {
  char bytes[4097];
};

static __global__ void take_large(Large) {}

static void check_launches() {
  const dim3 grids[] = {0, dim3(1, 0), dim3(1, 65536)};
  const dim3 blocks[] = {0, 1025, dim3(33, 32), dim3(1, 1, 65)};
  for (const dim3 grid : grids)
    EXPECT(launch(nothing, grid, 1, nullptr) == cudaErrorInvalidConfiguration);
  for (const dim3 block : blocks)
    EXPECT(launch(nothing, 1, block, nullptr) == cudaErrorInvalidConfiguration);
  EXPECT(launch(take_large, 1, 1, nullptr, Large()) == cudaErrorInvalidValue);
  CHECK(launch(nothing, dim3(1, 65535), 1, nullptr));
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  EXPECT(cudaGetLastError() == cudaSuccess);
}

static void check_owners() {
  cudaStream_t stream;
  cudaEvent_t event;
  CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CHECK(cudaEventRecord(event));
  CHECK(cudaSetDevice(1));
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT(cudaEventRecord(event, stream) == cudaErrorInvalidResourceHandle);
  CHECK(cudaStreamWaitEvent(stream, event));
  EXPECT(cudaSetDevice(2) == cudaErrorInvalidDevice);
}

static void check_memory() {
  unsigned *memory;
  for (int round = 0; round < 3; round++) {
    CHECK(cudaMalloc(&memory, 1000));
    EXPECT((size_t)memory % 256 == 0 && fetch(memory + 249) == ~0U);
    EXPECT(cudaFree(memory + 1) == cudaErrorInvalidValue);
    CHECK(cudaFree(memory));
  }
}

static __global__ void calculate(float *results, float one, float tiny) {
  results[0] = __fadd_rn(one, tiny);
  results[1] = __fmul_rn(tiny, 0.5F);
  results[2] = logf(-one);
}

static void check_reals() {
  float *const results = zeroed<float>(3);
  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  errno = 0;
  CHECK(launch(calculate, 1, 1, nullptr, results, 1.0F, 0x1p-130F));
  CHECK(cudaDeviceSynchronize());
  EXPECT(errno == 0 && !fetestexcept(FE_ALL_EXCEPT));
  const volatile float tiny = 0x1p-130F;
  EXPECT(1 + tiny > 1);
  EXPECT(fetch(results) == 1);
  EXPECT(fetch(results + 1) == 0x1p-131F);
}

static void check_fork() {
  int device, status;
  CHECK(cudaGetDevice(&device));
  if (fork() == 0)
    _exit(cudaGetDevice(&device));
  wait(&status);
  EXPECT(WEXITSTATUS(status) == cudaErrorInitializationError);
}

static void check_failed_kernel() {
  void *memory;
  CHECK(launch(nothing, 1, 1, nullptr));
  CHECK(cudaDeviceSynchronize());
  CHECK(launch(nothing, 1, 1, nullptr));
  EXPECT(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
  EXPECT(cudaGetLastError() == cudaErrorLaunchFailure);
  EXPECT(cudaMalloc(&memory, 1) == cudaErrorLaunchFailure);
}

int main(int word_count, char **words) {
  choose(word_count, words);
  if (is("failed-kernel")) {
    check_failed_kernel();
    return 0;
  }
  check_launches();
  check_owners();
  check_memory();
  check_reals();
  check_fork();
}
