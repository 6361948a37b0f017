/* Uploads, doubles and downloads on three streams, with a host thread for each device. */
#include "common.cuh"

#include <pthread.h>

constexpr int count = 1000, bytes = count * sizeof(int);

static __global__ void twice(const int *input, int *output, int limit) {
  const int index = (int)(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < limit)
    output[index] = 2 * input[index];
}

struct Lane {
  cudaStream_t stream;
  cudaEvent_t event;

  Lane() {
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }
  void follow(const Lane &earlier) const {
    CHECK(cudaEventRecord(earlier.event, earlier.stream));
    CHECK(cudaStreamWaitEvent(stream, earlier.event, 0));
  }
};

static int *allocate_on(int device) {
  int *memory, current;
  CHECK(cudaGetDevice(&current));
  CHECK(cudaSetDevice(device));
  CHECK(cudaMalloc(&memory, bytes));
  CHECK(cudaSetDevice(current));
  return memory;
}

static void upload(int *input, int *staging, const Lane &lane) {
  for (int index = 0; index < count; index++)
    staging[index] = index;
  if (!is("missing-copy"))
    CHECK(cudaMemcpyAsync(input, staging, bytes + is("long-copy"), cudaMemcpyHostToDevice,
                          lane.stream));
  if (is("early-reuse") || is("ordinary-memory"))
    memset(staging, 0, bytes);
}

static void compute(const int *input, int *output, int device, const Lane &lane) {
  const int limit = is("missing-bounds-test") ? 1280 : is("one-too-many") ? count + 1 : count;
  CHECK(cudaSetDevice(is("wrong-stream") ? 1 - device : device));
  CHECK(launch(twice, 5, 256, lane.stream, input, output, limit));
}

static void *drive(void *number) {
  const int device = *(int *)number;
  CHECK(cudaSetDevice(device));
  const Lane uploads, kernels, downloads;
  int ordinary[count], *staging = ordinary;
  if (!is("ordinary-memory"))
    CHECK(cudaMallocHost(&staging, bytes));
  int *const input = allocate_on(device), *const output = allocate_on(device);
  upload(input, staging, uploads);
  if (!is("missing-wait"))
    kernels.follow(uploads);
  const int *const source = is("host-pointer")   ? ordinary
                            : is("wrong-device") ? allocate_on(1 - device)
                                                 : input;
  compute(source, output, device, kernels);
  downloads.follow(kernels);
  CHECK(cudaMemcpyAsync(staging, output, bytes, cudaMemcpyDeviceToHost, downloads.stream));
  if (!is("missing-synchronize") && !is("ordinary-memory"))
    CHECK(cudaStreamSynchronize(downloads.stream));
  const int *const results = is("device-pointer") ? output : staging;
  for (int index = 0; index < count; index++)
    EXPECT(results[index] == 2 * index);
  return nullptr;
}

/* A fault is committed once, so that its outcome does not depend on the other threads. */
int main(int word_count, char **words) {
  choose(word_count, words);
  int devices, numbers[8];
  pthread_t threads[8];
  CHECK(cudaGetDeviceCount(&devices));
  const int drivers = is("") ? devices : 1;
  for (int device = 0; device < drivers; device++) {
    numbers[device] = device;
    pthread_create(&threads[device], nullptr, drive, &numbers[device]);
  }
  for (int device = 0; device < drivers; device++)
    pthread_join(threads[device], nullptr);
}
