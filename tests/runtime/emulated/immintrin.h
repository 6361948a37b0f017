/* Stands in for the compiler's header, so that the AVX-512 variants run on any x86-64 processor:
 * SIMDe supplies the intrinsics, and functions keep the baseline target. It must also be given to
 * -include, for the choice of instruction set. */
#ifndef WEFT_TESTS_EMULATED_IMMINTRIN_H
#define WEFT_TESTS_EMULATED_IMMINTRIN_H

#include <emmintrin.h>

#define __m128bh simde_m128bh /* clang has its own, which SIMDe would define again */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe 0.7.4 misdeclares the first and lacks the others. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#undef _mm512_mulhi_epu16
#define _mm512_mulhi_epu16 emulated_mulhi_epu16
#undef _mm512_alignr_epi8
#define _mm512_alignr_epi8(upper, lower, bytes) emulated_alignr(upper, lower, bytes, 16)
#undef _mm512_alignr_epi64
#define _mm512_alignr_epi64(upper, lower, words) emulated_alignr(upper, lower, 8 * (words), 64)

/* Shifts each block of `lower` down by so many bytes, and fills it from that block of `upper`. */
__attribute__((noinline, unused)) static __m512i emulated_alignr(__m512i upper, __m512i lower,
                                                                 int bytes, int block) {
  const simde__m512i_private sources[] = {simde__m512i_to_private(lower),
                                          simde__m512i_to_private(upper)};
  simde__m512i_private result;
  for (int byte = 0; byte < 64; byte++) {
    const int from = byte % block + bytes;
    result.u8[byte] = sources[from / block].u8[byte / block * block + from % block];
  }
  return simde__m512i_from_private(result);
}

static inline __m512i emulated_mulhi_epu16(__m512i first, __m512i second) {
  simde__m512i_private result = simde__m512i_to_private(first);
  const simde__m512i_private factors = simde__m512i_to_private(second);
  for (int lane = 0; lane < 32; lane++)
    result.u16[lane] = (uint16_t)((uint32_t)result.u16[lane] * factors.u16[lane] >> 16);
  return simde__m512i_from_private(result);
}

#define __target__(features) __unused__
#define __builtin_cpu_supports(feature) 1

#endif
