/* Threads that work together: shared memory, barriers, warps and atomics. */
#include "common.cuh"

constexpr unsigned blocks = 3, threads = 96, everyone = ~0U;

struct Faults {
  bool missing_barrier, split_barrier, missing_clear, missing_atomic, missing_shared_atomic;
  bool long_index, misaligned, absent_lane, rival_writes;
};

template <unsigned size> __global__ void mirror(unsigned *output, Faults faults) {
  __shared__ unsigned tile[size], other[size];
  tile[threadIdx.x] = other[threadIdx.x] = threadIdx.x;
  if (faults.split_barrier && threadIdx.x < 40)
    __syncthreads();
  if (!faults.missing_barrier)
    __syncthreads();
  const unsigned opposite = size - 1 - threadIdx.x;
  output[blockIdx.x * size + threadIdx.x] = tile[opposite + faults.long_index] & other[opposite];
}

static __global__ void count(unsigned *total, Faults faults) {
  __shared__ unsigned sum, flag;
  if (threadIdx.x == 0 && !(faults.missing_clear && blockIdx.x == 1))
    sum = 0;
  flag = faults.rival_writes ? threadIdx.x : 1;
  __syncthreads();
  if (faults.missing_shared_atomic)
    sum += flag;
  else
    atomicAdd(&sum, flag);
  if (threadIdx.x >= 50)
    return;
  __syncthreads();
  if (threadIdx.x == 0 && faults.missing_atomic)
    *total += sum;
  else if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

static __device__ const unsigned primes[] = {2, 3, 5, 7};

static __device__ __noinline__ unsigned look_up(const unsigned *table, unsigned index) {
  return table[index];
}

static __global__ void vote(unsigned *mistakes, Faults faults) {
  __shared__ unsigned tile[threads];
  const unsigned number = threadIdx.y * blockDim.x + threadIdx.x, lane = number % 32;
  unsigned sum = lane;
  if (!faults.absent_lane || lane)
    for (int step = 16; step; step /= 2)
      sum += __shfl_xor_sync(everyone, sum, step);
  unsigned wrong = (__syncthreads_count(lane < 3) != 9) + (sum != 496);
  wrong += !__syncthreads_or(number == 70) + __syncthreads_and(number != 70);
  wrong += __ballot_sync(everyone, lane % 4 == 0) != 0x11111111;
  wrong += __shfl_up_sync(everyone, lane, 2) != (lane < 2 ? lane : lane - 2);
  wrong += __shfl_down_sync(everyone, lane, 1, 8) != (lane % 8 == 7 ? lane : lane + 1);
  wrong += __shfl_sync(everyone, number * 0.5, 5) != (number - lane + 5) * 0.5;
  tile[number] = number;
  __syncwarp();
  wrong += tile[number ^ 1] != (number ^ 1);
  atomicAdd(mistakes, wrong + (look_up(primes, lane % 2) != 2 + lane % 2));
}

static __global__ void widen(unsigned *words, Faults faults) {
  *words = ((const uint4 *)(words + 4 + faults.misaligned))->y;
}

int main(int word_count, char **words) {
  choose(word_count, words);
  const Faults faults = {is("missing-barrier"), is("split-barrier"),         is("missing-clear"),
                         is("missing-atomic"),  is("missing-shared-atomic"), is("long-index"),
                         is("misaligned"),      is("absent-lane"),           is("rival-writes")};
  unsigned *const output = zeroed<unsigned>((size_t)blocks * threads), *const sums =
                                                                           zeroed<unsigned>(2);
  CHECK(launch(mirror<threads>, blocks, threads, nullptr, output, faults));
  for (unsigned index = 0; index < blocks * threads; index++)
    EXPECT(fetch(output + index) == threads - 1 - index % threads);
  CHECK(launch(count, blocks, threads, nullptr, sums, faults));
  EXPECT(fetch(sums) == blocks * threads);
  CHECK(launch(vote, blocks, dim3(threads / 2, 2), nullptr, sums + 1, faults));
  EXPECT(fetch(sums + 1) == 0);
  CHECK(launch(widen, 1, 1, nullptr, output, faults));
  EXPECT(fetch(output) == threads - 6);
}
