/* The thin layer under the operators: what vector/lanes.h and the primitives of an instruction set
 * are on the cores. Device code has no vector extensions, so a vector is a struct of words. */
#ifndef WEFT_CUDA_PRIMITIVES_CUH
#define WEFT_CUDA_PRIMITIVES_CUH

#include <weft/cuda/jobs.h>
#include <weft/cuda/module.cuh>

/* On a GPU all is inlined and unrolled, so that vectors are registers and offsets fold. */
#ifdef __CUDA_ARCH__
#define WEFT_MEMBER __device__ __forceinline__
#define WEFT_UNROLLED _Pragma("unroll")
#else
#define WEFT_MEMBER __device__ inline
#define WEFT_UNROLLED
#endif
#define WEFT_INLINE __attribute__((__unused__)) static WEFT_MEMBER

enum { WEFT_QUAD_WORDS = WEFT_QUAD_BYTES / 4, WEFT_WORDS = 2 * WEFT_QUAD_WORDS };

#define WEFT_EACH_WORD(type, expression)                                                           \
  type result;                                                                                     \
  WEFT_UNROLLED for (int index = 0; index < WEFT_WORDS; index++) result.words[index] = expression; \
  return result

/* A quad of an even row, and the one below it. Arithmetic wraps in each lane. */
template <int bits> struct weft_simd {
  enum : int { bytes = bits / 8, word_lanes = 32 / bits, row_lanes = 128 / bits };
  enum : int { least = bits == 8 ? 0 : INT16_MIN, greatest = bits == 8 ? UINT8_MAX : INT16_MAX };
  enum : uint32_t { lane_mask = (1U << bits) - 1, ones = UINT32_MAX / lane_mask };

  uint32_t words[WEFT_WORDS];

  template <int other> WEFT_MEMBER explicit operator weft_simd<other>() const {
    WEFT_EACH_WORD(weft_simd<other>, words[index]);
  }

  /* The value, wrapped, in every lane. */
  static WEFT_MEMBER weft_simd splat(int64_t value) {
    WEFT_EACH_WORD(weft_simd, ((uint32_t)value & lane_mask) * ones);
  }

  static WEFT_MEMBER int32_t pixel_of(uint32_t word, int lane) {
    return bits == 8 ? (int32_t)(word >> 8 * lane & 0xff) : (int16_t)(word >> 16 * lane);
  }

  WEFT_MEMBER int32_t pixel(int lane) const {
    return pixel_of(words[lane / word_lanes], lane % word_lanes);
  }

  /* For what no instruction does in all lanes at once: `compute` gives the pixel of a lane. */
  template <class function> static WEFT_MEMBER weft_simd from_lanes(function compute) {
    weft_simd result = {};
    WEFT_UNROLLED for (int lane = 0; lane < WEFT_WORDS * word_lanes; lane++)
        result.words[lane / word_lanes] |= ((uint32_t)compute(lane) & lane_mask)
                                           << lane % word_lanes * bits;
    return result;
  }
};

#define WEFT_LANEWISE(name, for_bytes, for_halves)                                                 \
  template <int bits>                                                                              \
  WEFT_INLINE weft_simd<bits> name(const weft_simd<bits> &first, const weft_simd<bits> &second) {  \
    WEFT_EACH_WORD(weft_simd<bits>, bits == 8                                                      \
                                        ? for_bytes(first.words[index], second.words[index])       \
                                        : for_halves(first.words[index], second.words[index]));    \
  }
WEFT_LANEWISE(operator+, __vadd4, __vadd2)
WEFT_LANEWISE(operator-, __vsub4, __vsub2)
WEFT_LANEWISE(operator>=, __vcmpgeu4, __vcmpgeu2)
WEFT_LANEWISE(weft_equal, __vcmpeq4, __vcmpeq2)
WEFT_LANEWISE(weft_greater, __vcmpgts4, __vcmpgts2)
WEFT_LANEWISE(weft_inf, __vminu4, __vmins2)
WEFT_LANEWISE(weft_sup, __vmaxu4, __vmaxs2)
WEFT_LANEWISE(weft_addsat, __vaddus4, __vaddss2)
WEFT_LANEWISE(weft_subsat, __vsubus4, __vsubss2)
#undef WEFT_LANEWISE

#define WEFT_BITWISE(sign)                                                                         \
  template <int bits>                                                                              \
  WEFT_INLINE weft_simd<bits> operator sign(const weft_simd<bits> &first,                          \
                                            const weft_simd<bits> &second) {                       \
    WEFT_EACH_WORD(weft_simd<bits>, first.words[index] sign second.words[index]);                  \
  }
WEFT_BITWISE(&)
WEFT_BITWISE(|)
WEFT_BITWISE(^)
#undef WEFT_BITWISE

template <int bits> WEFT_INLINE weft_simd<bits> operator~(const weft_simd<bits> &value) {
  WEFT_EACH_WORD(weft_simd<bits>, ~value.words[index]);
}

template <int bits> WEFT_INLINE weft_simd<bits> operator+(const weft_simd<bits> &value, int term) {
  return value + value.splat(term);
}

template <int bits> WEFT_INLINE weft_simd<bits> operator&(const weft_simd<bits> &value, int mask) {
  return value & value.splat(mask);
}

template <int bits> WEFT_INLINE void operator+=(weft_simd<bits> &sum, const weft_simd<bits> &term) {
  sum = sum + term;
}

template <int bits>
WEFT_INLINE weft_simd<bits> operator>>(const weft_simd<bits> &value, int count) {
  WEFT_EACH_WORD(weft_simd<bits>,
                 value.words[index] >> count & (value.lane_mask >> count) * value.ones);
}

template <int bits>
WEFT_INLINE weft_simd<bits> operator<<(const weft_simd<bits> &value, int count) {
  WEFT_EACH_WORD(weft_simd<bits>, (value.words[index] & (value.lane_mask >> count) * value.ones)
                                      << count);
}

template <int bits>
WEFT_INLINE weft_simd<bits> operator*(const weft_simd<bits> &first, const weft_simd<bits> &second) {
  return first.from_lanes([&](int lane) { return first.pixel(lane) * second.pixel(lane); });
}

/* The same bits, which shift as signed numbers. */
struct weft_signed_words {
  weft_simd<16> lanes;

  WEFT_MEMBER explicit weft_signed_words(const weft_simd<16> &value) : lanes(value) {}

  WEFT_MEMBER weft_simd<16> operator>>(int count) const {
    return lanes.from_lanes([&](int lane) { return lanes.pixel(lane) >> count; });
  }
};

/* The upper 16 bits of each product. */
WEFT_INLINE weft_simd<16> weft_multiply_high(const weft_simd<16> &first,
                                             const weft_simd<16> &second) {
  return first.from_lanes([&](int lane) {
    return (uint32_t)(uint16_t)first.pixel(lane) * (uint16_t)second.pixel(lane) >> 16;
  });
}

/* Of pixels that are not negative; 0 for 0. */
template <int bits> WEFT_INLINE weft_simd<bits> weft_highest_bit(const weft_simd<bits> &value) {
  return value.from_lanes([&](int lane) { return 31 - __clz(value.pixel(lane) | 1); });
}

/* A mask has all or none of each lane's bits set. */
template <int bits>
WEFT_INLINE weft_simd<bits> weft_select(const weft_simd<bits> &mask, const weft_simd<bits> &set,
                                        const weft_simd<bits> &clear) {
  WEFT_EACH_WORD(weft_simd<bits>, (set.words[index] & mask.words[index]) |
                                      (clear.words[index] & ~mask.words[index]));
}

/* The mask of negative pixels. */
template <int bits> WEFT_INLINE weft_simd<bits> weft_sign(const weft_simd<bits> &value) {
  WEFT_EACH_WORD(weft_simd<bits>, bits == 8 ? 0 : (value.words[index] >> 15 & 0x10001) * 0xffff);
}

template <int bits>
WEFT_INLINE weft_simd<bits> weft_negate_where(const weft_simd<bits> &mask,
                                              const weft_simd<bits> &value) {
  return (value ^ mask) - mask;
}

/* The sum of all its pixels, wrapped. */
template <int bits> WEFT_INLINE uint32_t weft_sum_of_lanes(const weft_simd<bits> &value) {
  uint32_t sum = 0;
  WEFT_UNROLLED for (const uint32_t word : value.words) sum =
      bits == 8 ? __dp4a(word, 0x01010101U, sum) : (uint32_t)__dp2a_lo((int)word, 0x0101, (int)sum);
  return sum;
}

template <int bits> WEFT_INLINE int32_t weft_greatest_lane(const weft_simd<bits> &value) {
  uint32_t best = value.words[0];
  WEFT_UNROLLED for (int index = 1; index < WEFT_WORDS; index++) best =
      bits == 8 ? __vmaxu4(best, value.words[index]) : __vmaxs2(best, value.words[index]);
  int32_t greatest = value.pixel_of(best, 0);
  WEFT_UNROLLED for (int lane = 1; lane < value.word_lanes; lane++) greatest =
      max(greatest, value.pixel_of(best, lane));
  return greatest;
}

/* The sum or the greatest over a whole warp, in its first thread at least. */
WEFT_INLINE uint32_t weft_reduce_warp(uint32_t value, bool adds) {
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 800
  return adds ? __reduce_add_sync(UINT32_MAX, value) : __reduce_max_sync(UINT32_MAX, value);
#else
  WEFT_UNROLLED for (int distance = WEFT_WARP / 2; distance; distance /= 2) {
    const uint32_t other = __shfl_down_sync(UINT32_MAX, value, distance);
    value = adds ? value + other : max(value, other);
  }
  return value;
#endif
}

#endif
