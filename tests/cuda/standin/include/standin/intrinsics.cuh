/* CUDA's integer intrinsics. Those on real numbers are in reals.cuh. */
#ifndef STANDIN_INTRINSICS_CUH
#define STANDIN_INTRINSICS_CUH

#include <stdint.h>

template <class Value> Value __ldg(const Value *address) {
  return *address;
}

/* ---- min and max, whose overloads mix signs but not widths ---- */

#define STANDIN_EXTREMES(Result, First, Second)                                                    \
  inline Result min(First a, Second b) {                                                           \
    return (Result)a < (Result)b ? (Result)a : (Result)b;                                          \
  }                                                                                                \
  inline Result max(First a, Second b) {                                                           \
    return (Result)a > (Result)b ? (Result)a : (Result)b;                                          \
  }
#define STANDIN_BOTH_SIGNS(Signed)                                                                 \
  STANDIN_EXTREMES(Signed, Signed, Signed)                                                         \
  STANDIN_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed)                              \
  STANDIN_EXTREMES(unsigned Signed, unsigned Signed, Signed)                                       \
  STANDIN_EXTREMES(unsigned Signed, Signed, unsigned Signed)

STANDIN_BOTH_SIGNS(int)
STANDIN_BOTH_SIGNS(long)
STANDIN_BOTH_SIGNS(long long)

/* ---- Bits ---- */

inline int __popc(unsigned word) {
  return __builtin_popcount(word);
}

inline int __popcll(unsigned long long word) {
  return __builtin_popcountll(word);
}

inline int __clz(int word) {
  return word ? __builtin_clz(word) : 32;
}

inline int __clzll(long long word) {
  return word ? __builtin_clzll(word) : 64;
}

inline int __ffs(int word) {
  return __builtin_ffs(word);
}

inline int __ffsll(long long word) {
  return __builtin_ffsll(word);
}

inline unsigned __brev(unsigned word) {
  word = (word & 0x55555555) << 1 | (word >> 1 & 0x55555555);
  word = (word & 0x33333333) << 2 | (word >> 2 & 0x33333333);
  return __builtin_bswap32((word & 0x0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f));
}

namespace standin {

inline uint64_t join(unsigned low, unsigned high) {
  return (uint64_t)high << 32 | low;
}

} // namespace standin

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const auto pick = [=](int place) {
    return (unsigned)(standin::join(low, high) >> 8 * (selector >> 4 * place & 7) & 0xff);
  };
  return pick(0) | pick(1) << 8 | pick(2) << 16 | pick(3) << 24;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return standin::join(low, high) << min(shift, 32) >> 32;
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return standin::join(low, high) >> min(shift, 32);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

/* ---- Products ---- */

inline int __mulhi(int a, int b) {
  return (int)((int64_t)a * b >> 32);
}

inline unsigned __umulhi(unsigned a, unsigned b) {
  return (uint64_t)a * b >> 32;
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}

/* ---- Bytes and halfwords of a word ---- */

namespace standin {

template <class Part> int part(unsigned word, unsigned shift) {
  return (Part)(word >> shift); // NOLINT(bugprone-signed-char-misuse): it is a number
}

template <class Part> int saturate(int value) {
  constexpr int values = 1 << 8 * sizeof(Part), least = (Part)-1 < 0 ? -values / 2 : 0;
  return min(max(value, least), least + values - 1);
}

template <class Part, class Operation>
unsigned each_part(unsigned a, unsigned b, Operation operation) {
  constexpr unsigned bits = 8 * sizeof(Part);
  unsigned result = 0;
  for (unsigned shift = 0; shift < 32; shift += bits)
    result |= (operation(part<Part>(a, shift), part<Part>(b, shift)) & ((1U << bits) - 1)) << shift;
  return result;
}

template <class Part, class Operation>
unsigned sum_parts(unsigned a, unsigned b, Operation operation) {
  unsigned sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8 * sizeof(Part))
    sum += operation(part<Part>(a, shift), part<Part>(b, shift));
  return sum;
}

} // namespace standin

/* Each is a template only so that g++ compiles just those that a file uses. */
#define STANDIN_SIMD(name, Type, combine, result)                                                  \
  template <class Part = Type> unsigned name(unsigned first, unsigned second) {                    \
    return standin::combine<Part>(first, second, [](int a, int b) -> int { return result; });      \
  }
#define STANDIN_UNSIGNED(name, combine, result)                                                    \
  STANDIN_SIMD(name##4, uint8_t, combine, result)                                                  \
  STANDIN_SIMD(name##2, uint16_t, combine, result)
#define STANDIN_SIGNED(name, combine, result)                                                      \
  STANDIN_SIMD(name##4, int8_t, combine, result)                                                   \
  STANDIN_SIMD(name##2, int16_t, combine, result)
#define STANDIN_EITHER(name, combine, result)                                                      \
  STANDIN_UNSIGNED(name##u, combine, result)                                                       \
  STANDIN_SIGNED(name##s, combine, result)
#define STANDIN_COMPARISON(signs, name, test)                                                      \
  signs(__vcmp##name, each_part, -(test)) signs(__vset##name, each_part, test)

STANDIN_UNSIGNED(__vadd, each_part, a + b)
STANDIN_UNSIGNED(__vsub, each_part, a - b)
STANDIN_UNSIGNED(__vaddus, each_part, standin::saturate<Part>(a + b))
STANDIN_UNSIGNED(__vsubus, each_part, standin::saturate<Part>(a - b))
STANDIN_SIGNED(__vaddss, each_part, standin::saturate<Part>(a + b))
STANDIN_SIGNED(__vsubss, each_part, standin::saturate<Part>(a - b))
STANDIN_UNSIGNED(__vhaddu, each_part, (a + b) / 2)
STANDIN_EITHER(__vavg, each_part, (a + b + (a + b >= 0)) >> 1)
STANDIN_EITHER(__vmin, each_part, min(a, b))
STANDIN_EITHER(__vmax, each_part, max(a, b))
STANDIN_EITHER(__vabsdiff, each_part, max(a - b, b - a))
STANDIN_EITHER(__vsad, sum_parts, max(a - b, b - a))
STANDIN_COMPARISON(STANDIN_UNSIGNED, eq, a == b)
STANDIN_COMPARISON(STANDIN_UNSIGNED, ne, a != b)
STANDIN_COMPARISON(STANDIN_EITHER, lt, a < b)
STANDIN_COMPARISON(STANDIN_EITHER, le, a <= b)
STANDIN_COMPARISON(STANDIN_EITHER, gt, a > b)
STANDIN_COMPARISON(STANDIN_EITHER, ge, a >= b)

#define STANDIN_SIGN_CHANGES(parts)                                                                \
  template <int zero = 0> unsigned __vneg##parts(unsigned word) {                                  \
    return __vsub##parts(zero, word);                                                              \
  }                                                                                                \
  template <int zero = 0> unsigned __vnegss##parts(unsigned word) {                                \
    return __vsubss##parts(zero, word);                                                            \
  }                                                                                                \
  template <int zero = 0> unsigned __vabs##parts(unsigned word) {                                  \
    return __vabsdiffs##parts(zero, word);                                                         \
  }                                                                                                \
  template <int zero = 0> unsigned __vabsss##parts(unsigned word) {                                \
    return __vmaxs##parts(word, __vnegss##parts<zero>(word));                                      \
  }

STANDIN_SIGN_CHANGES(4)
STANDIN_SIGN_CHANGES(2)

inline unsigned __dp4a(unsigned first, unsigned second, unsigned sum) {
  return sum + standin::sum_parts<uint8_t>(first, second, [](int a, int b) { return a * b; });
}

inline int __dp4a(int first, int second, int sum) {
  return (int)(sum + standin::sum_parts<int8_t>(first, second, [](int a, int b) { return a * b; }));
}

/* The two halfwords, times the lower or the higher two bytes. */
#define STANDIN_DOT_PRODUCT(name, shift, Word, Half, Byte)                                         \
  inline Word name(Word halves, Word bytes, Word sum) {                                            \
    using standin::part;                                                                           \
    return (Word)((unsigned)sum + part<Half>(halves, 0) * part<Byte>(bytes, shift) +               \
                  part<Half>(halves, 16) * part<Byte>(bytes, shift + 8));                          \
  }

STANDIN_DOT_PRODUCT(__dp2a_lo, 0, unsigned, uint16_t, uint8_t)
STANDIN_DOT_PRODUCT(__dp2a_hi, 16, unsigned, uint16_t, uint8_t)
STANDIN_DOT_PRODUCT(__dp2a_lo, 0, int, int16_t, int8_t)
STANDIN_DOT_PRODUCT(__dp2a_hi, 16, int, int16_t, int8_t)

#endif
