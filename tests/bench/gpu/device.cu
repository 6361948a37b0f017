/* device             prints how many GPUs there are, once a kernel has run on the first
 * device MEGABYTES   prints the first GPU's bandwidths in GB/s, for copies of that size */
#include "checked.cuh"

#include <string.h>

enum { ROUNDS = 9 };

static __global__ void do_nothing(int) {}

static int count_gpus() {
  int count = 0;
  void *arguments[] = {&count};
  CHECKED(cudaGetDeviceCount(&count));
  CHECKED(cudaLaunchKernel(do_nothing, dim3(1), dim3(1), arguments));
  CHECKED(cudaDeviceSynchronize());
  return count;
}

/* The best of the rounds, since it stands for a ceiling. */
static double bandwidth(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  cudaEvent_t start, stop;
  CHECKED(cudaEventCreateWithFlags(&start, cudaEventDefault));
  CHECKED(cudaEventCreateWithFlags(&stop, cudaEventDefault));
  float least = 0, milliseconds;
  for (int round = 0; round < ROUNDS; round++) {
    CHECKED(cudaEventRecord(start));
    CHECKED(cudaMemcpyAsync(to, from, size, kind));
    CHECKED(cudaEventRecord(stop));
    CHECKED(cudaEventSynchronize(stop));
    CHECKED(cudaEventElapsedTime(&milliseconds, start, stop));
    least = round && least < milliseconds ? least : milliseconds;
  }
  return (double)size / least / 1e6;
}

static void print_bandwidths(size_t size) {
  unsigned char *const pageable = (unsigned char *)malloc(size), *pinned, *first, *second;
  require(pageable, "malloc", "not enough memory");
  CHECKED(cudaMallocHost(&pinned, size));
  CHECKED(cudaMalloc(&first, size));
  CHECKED(cudaMalloc(&second, size));
  for (size_t index = 0; index < size; index++) /* zeros may move faster */
    pageable[index] = (unsigned char)(index * 2654435761U >> 15);
  memcpy(pinned, pageable, size);
  printf("pinned_up %f\n", bandwidth(first, pinned, size, cudaMemcpyHostToDevice));
  printf("pinned_down %f\n", bandwidth(pinned, first, size, cudaMemcpyDeviceToHost));
  printf("pageable_up %f\n", bandwidth(first, pageable, size, cudaMemcpyHostToDevice));
  printf("pageable_down %f\n", bandwidth(pageable, first, size, cudaMemcpyDeviceToHost));
  /* Each byte is read and written. */
  printf("device %f\n", 2 * bandwidth(second, first, size, cudaMemcpyDeviceToDevice));
  free(pageable);
}

int main(int argc, char **argv) {
  if (argc > 1)
    print_bandwidths(strtoul(argv[1], nullptr, 10) << 20);
  else
    printf("%d\n", count_gpus());
}
