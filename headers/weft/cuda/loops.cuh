/* What the kernels of split loops are written with. */
#ifndef WEFT_CUDA_LOOPS_CUH
#define WEFT_CUDA_LOOPS_CUH

#include <weft/cuda/reals.cuh>
#include <weft/cuda/slice.h>
#include <weft/quotients.h>

/* The user's code has had its warnings: of unused values, and of tests that cannot fail. */
#ifdef __NVCC__
#pragma nv_diag_suppress 39, 62, 63, 68, 69, 111, 128, 177, 179, 186, 514, 549, 550
#endif
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-variable"

typedef void *weft_address;

namespace weft_c {

/* ---- Trips ---- */

struct trips {
  long next, end, step;
};

/* The share of one of so many workers. Any beyond those has none. */
WEFT_DEVICE trips in_turns(long first, long end, long worker, long workers) {
  return {worker < workers ? first + worker : end, end, workers};
}

WEFT_DEVICE trips in_runs(long first, long end, long worker, long workers) {
  const long each = (end - first) / workers, longer = (end - first) % workers;
  const long start = first + each * worker + (worker < longer ? worker : longer);
  return {start, worker < workers ? start + each + (worker < longer) : start, 1};
}

WEFT_DEVICE long thread_in_grid() {
  return (long)blockIdx.x * blockDim.x + threadIdx.x;
}

/* ---- Accesses. They copy bytes, since the program may read memory as any type. ---- */

template <typename Type, bool is_aligned> WEFT_DEVICE Type load(const void *address) {
  Type value;
  __builtin_memcpy(&value, __builtin_assume_aligned(address, is_aligned ? sizeof value : 1),
                   sizeof value);
  return value;
}

template <typename Type, bool is_aligned> WEFT_DEVICE void store(void *address, Type value) {
  __builtin_memcpy(__builtin_assume_aligned(address, is_aligned ? sizeof value : 1), &value,
                   sizeof value);
}

/* A GPU adds atomically only to whole words, so a narrow bin takes the word around it. */
template <typename Type> WEFT_DEVICE void count(void *address, Type amount) {
  if constexpr (sizeof(Type) == sizeof(unsigned long long)) {
    atomicAdd((unsigned long long *)address, (unsigned long long)amount);
  } else if constexpr (sizeof(Type) == sizeof(unsigned)) {
    atomicAdd((unsigned *)address, (unsigned)amount);
  } else {
    const unsigned place = (uintptr_t)address % sizeof(unsigned);
    unsigned *const word = (unsigned *)((char *)address - place);
    const unsigned mask = ((1U << 8 * sizeof(Type)) - 1) << 8 * place;
    const unsigned added = (unsigned)amount << 8 * place;
    for (unsigned old = 0, found;; old = found)
      if ((found = atomicCAS(word, old, (old & ~mask) | ((old + added) & mask))) == old)
        return;
  }
}

/* The place on the device of one of the program's addresses. */
WEFT_DEVICE char *through(const weft_window &window, const void *address, const void *base) {
  return window.base + ((const char *)address - (const char *)base);
}

/* The same for a store of this type. */
template <typename Type, bool is_aligned>
WEFT_DEVICE char *marked(const weft_window &window, const void *address, const void *base) {
  char *const place = through(window, address, base);
  if (window.marks)
    __builtin_memset(__builtin_assume_aligned(place + window.marks, is_aligned ? sizeof(Type) : 1),
                     1, sizeof(Type));
  return place;
}

/* ---- Private memory ---- */

WEFT_DEVICE char *in_part(const weft_slice &slice, long worker, const weft_share &share) {
  return slice.parts + worker * slice.stride + share.start;
}

/* Whole words of shared memory, with room to align so many bytes as the program's are. */
template <long size> struct room {
  unsigned long long words[size / 8 + 2];

  __device__ bool fits(const weft_share &share) const {
    return share.length <= size;
  }

  __device__ char *start(const weft_share &share) {
    return (char *)words + share.start % 8;
  }
};

/* Each block counts from zero in its room, if the bins fit that, and at its end adds those to the
 * last part's. Both of these are for all its threads, and return or take the base of the bins. */
template <long size>
WEFT_DEVICE char *open_bins(const weft_slice &slice, const weft_share &share, room<size> &room) {
  if (!room.fits(share))
    return in_part(slice, slice.workers - 1, share) - share.low;
  for (long word = threadIdx.x; word < share.length / 8 + 2; word += blockDim.x)
    room.words[word] = 0;
  __syncthreads();
  return room.start(share) - share.low;
}

template <typename Type, long size>
WEFT_DEVICE void close_bins(const weft_slice &slice, const weft_share &share, room<size> &room) {
  constexpr long width = sizeof(Type);
  if (!room.fits(share))
    return;
  __syncthreads();
  for (long at = (-share.low & (width - 1)) + threadIdx.x * width; at + width <= share.length;
       at += blockDim.x * width)
    if (const Type amount = load<Type, true>(room.start(share) + at))
      count(in_part(slice, slice.workers - 1, share) + at, amount);
}

/* A team's scratch. What the last trip left there goes to its part. */
template <long size>
WEFT_DEVICE char *open_scratch(const weft_slice &slice, const weft_share &share, room<size> &room) {
  return (room.fits(share) ? room.start(share) : in_part(slice, blockIdx.x, share)) - share.low;
}

template <long size>
WEFT_DEVICE void close_scratch(const weft_slice &slice, const weft_share &share, room<size> &room) {
  if (!room.fits(share) || blockIdx.x + 1 < slice.workers)
    return;
  for (long at = threadIdx.x; at < share.length; at += blockDim.x)
    in_part(slice, blockIdx.x, share)[at] = room.start(share)[at];
}

} // namespace weft_c

static __global__ void weft_pack_marks(const weft_marks marks) {
  const size_t threads = (size_t)gridDim.x * blockDim.x;
  for (size_t byte = weft_c::thread_in_grid(); 8 * byte < marks.count; byte += threads) {
    unsigned bits = 0;
    for (unsigned bit = 0; bit < 8 && 8 * byte + bit < marks.count; bit++)
      bits |= (unsigned)marks.bytes[8 * byte + bit] << bit;
    marks.bits[byte] = (uint8_t)bits;
  }
}

#endif
