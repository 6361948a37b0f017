/* Where the threads of a block, or of a warp, meet. */
#ifndef STANDIN_BARRIERS_CUH
#define STANDIN_BARRIERS_CUH

#include "device.cuh"

/* A barrier is known by its line, since the compiler may duplicate the call. */
#define STANDIN_PLACE const char *file = __builtin_FILE(), int line = __builtin_LINE()

inline void __syncthreads(STANDIN_PLACE) {
  standin::meet_block(false, file, line);
}

inline int __syncthreads_count(int predicate, STANDIN_PLACE) {
  return standin::meet_block(predicate, file, line).ayes;
}

inline int __syncthreads_or(int predicate, STANDIN_PLACE) {
  return standin::meet_block(predicate, file, line).ayes != 0;
}

inline int __syncthreads_and(int predicate, STANDIN_PLACE) {
  const standin::Votes votes = standin::meet_block(predicate, file, line);
  return votes.ayes == votes.voters;
}

inline void __threadfence_block() {}

inline void __threadfence() {
  standin::note_fence();
}

inline void __syncwarp(unsigned mask = ~0U) {
  standin::meet_warp(mask, 0, 0, true);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return standin::meet_warp(mask, predicate != 0, 0).ballot;
}

inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}

inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}

namespace standin {

/* CUDA has overloads from int up, so the callers promote. */
template <class Value> Value shuffle(unsigned mask, Value value, unsigned source) {
  static_assert(sizeof value <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = meet_warp(mask, bits, source).value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

} // namespace standin

template <class Value> auto __shfl_sync(unsigned mask, Value value, int source, int width = 32) {
  return standin::shuffle(mask, +value, (standin::lane() & -width) | (source & (width - 1)));
}

template <class Value>
auto __shfl_up_sync(unsigned mask, Value value, unsigned distance, int width = 32) {
  const unsigned lane = standin::lane(), step = distance % 32;
  return standin::shuffle(mask, +value, lane % width >= step ? lane - step : lane);
}

template <class Value>
auto __shfl_down_sync(unsigned mask, Value value, unsigned distance, int width = 32) {
  const unsigned lane = standin::lane(), step = distance % 32;
  return standin::shuffle(mask, +value, lane % width + step < (unsigned)width ? lane + step : lane);
}

template <class Value> auto __shfl_xor_sync(unsigned mask, Value value, int bits, int width = 32) {
  const unsigned lane = standin::lane(), other = lane ^ (bits & 31);
  return standin::shuffle(mask, +value, other <= (lane | (width - 1)) ? other : lane);
}

#endif
