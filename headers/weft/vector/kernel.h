/* The macros that kernels are written with, and all else that no variant changes. */
#ifndef WEFT_VECTOR_KERNEL_H
#define WEFT_VECTOR_KERNEL_H

#include <weft/row.h>
#include <weft/vector/constant.h>
#include <weft/vector/names.h>
#include <weft/vector/packing.h>

#if !defined __OPTIMIZE__ && !defined __clang_analyzer__
#pragma message("weft: warning: these pixel loops are very slow unless compiled with -O2")
#endif

/* Tests compile faster by clearing the bits of the entries that they will not run. Those become
 * null, and the compiler drops their code. */
#ifdef WEFT_VARIANT_MASK
#define WEFT_ENTRY(index, function) ((WEFT_VARIANT_MASK) >> (index) & 1 ? (function) : 0)
#else
#define WEFT_ENTRY(index, function) function
#endif

/* The entry for an instruction set and a depth is at 2 * set + (depth == 16). */
#if defined __x86_64__
#define WEFT_VARIANT_COUNT 6
#define WEFT_VARIANT_TABLE(name, first, second)                                                    \
  {WEFT_ENTRY(0, name##_sse2_##first),   WEFT_ENTRY(1, name##_sse2_##second),                      \
   WEFT_ENTRY(2, name##_avx2_##first),   WEFT_ENTRY(3, name##_avx2_##second),                      \
   WEFT_ENTRY(4, name##_avx512_##first), WEFT_ENTRY(5, name##_avx512_##second)}
#elif defined __aarch64__ && defined __AARCH64EL__
#define WEFT_VARIANT_COUNT 2
#define WEFT_VARIANT_TABLE(name, first, second)                                                    \
  {WEFT_ENTRY(0, name##_neon_##first), WEFT_ENTRY(1, name##_neon_##second)}
#else
#error "Weft has vector code for x86-64 and little-endian AArch64 only"
#endif
#define WEFT_VARIANTS(name) WEFT_VARIANT_TABLE(name, 8, 16)

#define WEFT_KERNEL(name) static WEFT_TARGET void WEFT_LOCAL(name)(struct weft_row * row)
#define WEFT_INLINE static inline __attribute__((__always_inline__, __unused__)) WEFT_TARGET

#define WEFT_LANES ((ptrdiff_t)WEFT_VECTOR_BYTES * 8 / WEFT_BITS)

/* True where the compiler can tell that it is, so a short cut for literals never costs a branch. */
#define WEFT_KNOWN(condition) (__builtin_constant_p(condition) && (condition))

/* Where vectors do not fill a row exactly, the last one steps back to end with the row, and makes
 * some pixels again. So the body is compiled once, and touches nothing past the row's end. */
/* NOLINTBEGIN(bugprone-macro-parentheses): x is declared here */
#define WEFT_EACH_VECTOR(row, x)                                                                   \
  for (ptrdiff_t x = 0, weft_width = (row)->width,                                                 \
                 weft_last = weft_width < WEFT_LANES ? 0 : weft_width - WEFT_LANES,                \
                 weft_stale = weft_width < WEFT_LANES ? weft_width - WEFT_LANES : 0;               \
       x < weft_width;                                                                             \
       weft_stale = x - weft_last, (void)weft_stale, x = x < weft_width ? weft_last : x)           \
    for (; __builtin_expect(x <= weft_last, 1); x += WEFT_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The lanes of the current vector that are inside the row and were in no earlier vector. */
#define WEFT_FRESH(x) weft_lanes_except(weft_stale)

#define WEFT_FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

/* A widest vector each of zeros, ones and zeros. */
static const uint64_t weft_mask_window[] __attribute__((__unused__)) = {
    WEFT_FOUR_TIMES(0, 0), WEFT_FOUR_TIMES(UINT64_MAX, UINT64_MAX), WEFT_FOUR_TIMES(0, 0)};

#endif
