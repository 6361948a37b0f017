/* What the pieces of a task region are written with. It sets the compiler's options for the rest of
 * the file: vectorise, never contract, and do not warn of what the user's code was warned of. */
#ifndef WEFT_PIECES_H
#define WEFT_PIECES_H

#if !defined __OPTIMIZE__ && !defined __clang_analyzer__
#pragma message("weft: warning: these tasks are very slow unless compiled with -O2")
#endif

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Weverything"
#define WEFT_INDEPENDENT
#else
/* Threaded jumps would put arithmetic back into branches, where it is not vectorised. */
#pragma GCC optimize("O3", "fp-contract=off", "no-thread-jumps")
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wfloat-equal"
#pragma GCC diagnostic ignored "-Wint-in-bool-context"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wrestrict"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-variable"
/* Before a loop in which no iteration touches what another writes. */
#define WEFT_INDEPENDENT _Pragma("GCC ivdep")
#endif

#include <weft/quotients.h>
#include <weft/tasks.h>

#define WEFT_LITTLE_WORK "there is too little work"
#define WEFT_RANGE(low, high) ((struct weft_range){low, high})

/* ---- Functions ---- */

#define WEFT_BODY static inline __attribute__((__always_inline__))
#define WEFT_APART static __attribute__((__noinline__))

/* NAME_variants holds NAME_body(), compiled for each weft_instruction_set(). */
// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own
#define WEFT_PIECE_VARIANT(name, set, parameters, ...)                                             \
  WEFT_APART void name##_##set parameters {                                                        \
    name##_body(__VA_ARGS__);                                                                      \
  }
#ifdef __x86_64__
#define WEFT_PIECE_VARIANTS(name, parameters, ...)                                                 \
  WEFT_PIECE_VARIANT(name, sse2, parameters, false, __VA_ARGS__)                                   \
  __attribute__((__target__("avx2"))) WEFT_PIECE_VARIANT(name, avx2, parameters, true,             \
                                                         __VA_ARGS__)                              \
      __attribute__((__target__("avx512f,avx512bw,avx512dq,avx512vl"))) WEFT_PIECE_VARIANT(        \
          name, avx512, parameters, true, __VA_ARGS__) static void(*const name##_variants[])       \
          parameters = {name##_sse2, name##_avx2, name##_avx512};
#else
#define WEFT_PIECE_VARIANTS(name, parameters, ...)                                                 \
  WEFT_PIECE_VARIANT(name, neon, parameters, false, __VA_ARGS__)                                   \
  static void(*const name##_variants[]) parameters = {name##_neon};
#endif

/* ---- Scalars ---- */

#define WEFT_DIFFER(type, first, second)                                                           \
  __builtin_memcmp(&(type){first}, &(type){second}, sizeof(type))

/* One of two values, by a condition that is 1 or 0. It makes no branch, as `?:` might. */
#define WEFT_BLEND(type, bits, condition, first, second)                                           \
  WEFT_AS(type, bits,                                                                              \
          (WEFT_AS(bits, type, first) & -(bits)(condition)) |                                      \
              (WEFT_AS(bits, type, second) & ((bits)(condition) - 1)))
#define WEFT_AS(to, from, value)                                                                   \
  ((union {                                                                                        \
     from given;                                                                                   \
     to taken;                                                                                     \
   }){(from)(value)}                                                                               \
       .taken)

/* The same value, which the compiler no longer knows. */
#define WEFT_HIDDEN(value)                                                                         \
  __extension__({                                                                                  \
    __auto_type weft_value = (value);                                                              \
    __asm__("" : "+r"(weft_value));                                                                \
    weft_value;                                                                                    \
  })

/* The compiler may not compute this ahead of the branch that it is in. */
#define WEFT_ONLY_HERE(value)                                                                      \
  __extension__({                                                                                  \
    __asm__ volatile("");                                                                          \
    (value);                                                                                       \
  })

/* ---- Memory of which each part of a loop has its own ---- */

struct weft_private {
  struct weft_range bytes; /* from the base of the program's memory */
  size_t start;            /* in the part */
};

/* Its base is aligned for any scalar. Too large a part is refused when the tasks are run. */
static inline struct weft_private weft_add_private(struct weft_load *load,
                                                   struct weft_range bytes) {
  const size_t limit = (size_t)1 << 46, length = (size_t)bytes.high - (size_t)bytes.low;
  const size_t start = (load->part_size + 63) / 64 * 64 + (size_t)bytes.low % 8;
  load->part_size = start + (weft_is_empty(bytes) ? 0 : length < limit ? length + 1 : limit);
  return (struct weft_private){bytes, start};
}

static inline void *weft_private_base(void *part, struct weft_private memory) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the base may lie outside the part
  return (void *)((uintptr_t)part + memory.start - (uintptr_t)memory.bytes.low);
}

static inline void weft_keep_private(void *base, const char *part, struct weft_private memory) {
  if (!weft_is_empty(memory.bytes))
    __builtin_memcpy((char *)base + memory.bytes.low, part + memory.start,
                     (size_t)(memory.bytes.high - memory.bytes.low + 1));
}

/* A bin that the part did not count in may not exist. */
#define WEFT_ADD_BINS(type, base, part, memory)                                                    \
  for (long weft_size = sizeof(type), weft_at = ((memory).bytes.low + weft_size - 1) & -weft_size; \
       weft_at + weft_size - 1 <= (memory).bytes.high; weft_at += weft_size) {                     \
    const type weft_count = WEFT_AT(type, (char *)weft_private_base(part, memory) + weft_at);      \
    if (weft_count)                                                                                \
      WEFT_AT(type, (char *)(base) + weft_at) += weft_count;                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

#endif
