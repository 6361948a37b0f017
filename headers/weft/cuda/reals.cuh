/* C's arithmetic on reals, with the host's bits. A GPU rounds as the host does if it is kept from
 * contracting, but it makes NaNs of its own, and saturates where x86 does not. */
#ifndef WEFT_CUDA_REALS_CUH
#define WEFT_CUDA_REALS_CUH

#include <weft/cuda/module.cuh>

namespace weft_c {

/* ---- Bits ---- */

template <typename Real> struct format;
template <> struct format<float> {
  using bits = uint32_t;
  enum : bits { sign = 1U << 31, infinity = 0xffU << 23, quiet = 1U << 22 };
};
template <> struct format<double> {
  using bits = uint64_t;
  enum : bits { sign = 1UL << 63, infinity = 0x7ffUL << 52, quiet = 1UL << 51 };
};

WEFT_DEVICE uint32_t bits_of(float value) {
  return __float_as_uint(value);
}

WEFT_DEVICE uint64_t bits_of(double value) {
  return (uint64_t)__double_as_longlong(value);
}

WEFT_DEVICE float real_of(uint32_t bits) {
  return __uint_as_float(bits);
}

WEFT_DEVICE double real_of(uint64_t bits) {
  return __longlong_as_double((long long)bits);
}

template <typename Real> WEFT_DEVICE Real negate(Real value) {
  return real_of(bits_of(value) ^ format<Real>::sign);
}

template <typename Real> WEFT_DEVICE Real fabs(Real value) {
  return real_of(bits_of(value) & ~format<Real>::sign);
}

template <typename Real> WEFT_DEVICE Real copysign(Real value, Real model) {
  return real_of(bits_of(fabs(value)) | (bits_of(model) & format<Real>::sign));
}

/* ---- Classes ---- */

template <typename Real> WEFT_DEVICE int isnan(Real value) {
  return value != value;
}

template <typename Real> WEFT_DEVICE int signbit(Real value) {
  return (bits_of(value) & format<Real>::sign) != 0;
}

template <typename Real> WEFT_DEVICE int isinf(Real value) {
  return bits_of(fabs(value)) == format<Real>::infinity;
}

template <typename Real> WEFT_DEVICE int isinf_sign(Real value) {
  return signbit(value) ? -isinf(value) : isinf(value);
}

template <typename Real> WEFT_DEVICE int isfinite(Real value) {
  return bits_of(fabs(value)) < format<Real>::infinity;
}

template <typename Real> WEFT_DEVICE int isnormal(Real value) {
  return isfinite(value) && bits_of(value) & format<Real>::infinity;
}

#define WEFT_COMPARISON(name, test)                                                                \
  WEFT_DEVICE int name(double first, double second) {                                              \
    return test;                                                                                   \
  }
WEFT_COMPARISON(isgreater, first > second)
WEFT_COMPARISON(isless, first < second)
WEFT_COMPARISON(isgreaterequal, first >= second)
WEFT_COMPARISON(islessequal, first <= second)
WEFT_COMPARISON(isunordered, isnan(first) || isnan(second))
#undef WEFT_COMPARISON

WEFT_DEVICE double inf() {
  return real_of((uint64_t)format<double>::infinity);
}

WEFT_DEVICE double huge_val() {
  return inf();
}

/* ---- Arithmetic ---- */

/* The host passes on an operand that is a NaN, made quiet. Otherwise it makes one of its own. */
template <typename Real> WEFT_DEVICE Real as_on_host(Real result, Real first, Real second) {
#ifdef __x86_64__
  constexpr typename format<Real>::bits own = format<Real>::infinity | format<Real>::sign;
#else
  constexpr typename format<Real>::bits own = format<Real>::infinity;
#endif
  if (!isnan(result))
    return result;
  const auto bits = isnan(first) ? bits_of(first) : isnan(second) ? bits_of(second) : own;
  return real_of(bits | format<Real>::quiet);
}

/* The intrinsics are never contracted or approximated, whatever nvcc's flags. */
#define WEFT_ARITHMETIC(name, of_floats, of_doubles)                                               \
  template <typename Real> WEFT_DEVICE Real name(Real first, Real second) {                        \
    if constexpr (sizeof(Real) == sizeof(float))                                                   \
      return as_on_host(of_floats(first, second), first, second);                                  \
    else                                                                                           \
      return as_on_host(of_doubles(first, second), first, second);                                 \
  }
WEFT_ARITHMETIC(add, __fadd_rn, __dadd_rn)
WEFT_ARITHMETIC(subtract, __fsub_rn, __dsub_rn)
WEFT_ARITHMETIC(multiply, __fmul_rn, __dmul_rn)
WEFT_ARITHMETIC(divide, __fdiv_rn, __ddiv_rn)
#undef WEFT_ARITHMETIC

template <typename Real> WEFT_DEVICE Real sqrt(Real value, int *error) {
  if (value < 0)
    *error = 1;
  if constexpr (sizeof(Real) == sizeof(float))
    return as_on_host(__fsqrt_rn(value), value, value);
  else
    return as_on_host(__dsqrt_rn(value), value, value);
}

#define WEFT_ROUNDING(name)                                                                        \
  WEFT_DEVICE float name(float value) {                                                            \
    return as_on_host(::name##f(value), value, value);                                             \
  }                                                                                                \
  WEFT_DEVICE double name(double value) {                                                          \
    return as_on_host(::name(value), value, value);                                                \
  }
WEFT_ROUNDING(floor)
WEFT_ROUNDING(ceil)
WEFT_ROUNDING(trunc)
WEFT_ROUNDING(round)
WEFT_ROUNDING(rint)
WEFT_ROUNDING(nearbyint)
#undef WEFT_ROUNDING

template <typename Real> WEFT_DEVICE bool is_signalling(Real value) {
  return isnan(value) && !(bits_of(value) & format<Real>::quiet);
}

/* Only a quiet NaN counts as missing. */
template <typename Real> WEFT_DEVICE Real extreme(Real first, Real second, bool first_wins) {
  if (is_signalling(first) || is_signalling(second))
    return add(first, second);
  return first_wins || isnan(second) ? first : second;
}

template <typename Real> WEFT_DEVICE Real fmin(Real first, Real second) {
  return extreme(first, second, first < second);
}

template <typename Real> WEFT_DEVICE Real fmax(Real first, Real second) {
  return extreme(first, second, first > second);
}

/* ---- Conversions ---- */

/* A NaN keeps its sign and the top of its payload. */
template <typename To, typename From> WEFT_DEVICE To convert_real(From value) {
  constexpr int spare = 52 - 23;
  if (!isnan(value))
    return (To)value;
  const uint64_t bits = bits_of(value);
  const auto payload =
      (typename format<To>::bits)(sizeof(To) > sizeof(From) ? bits << spare : bits >> spare);
  return real_of(signbit(value) * format<To>::sign | format<To>::infinity | format<To>::quiet |
                 (payload & (format<To>::quiet - 1)));
}

/* C leaves a value out of range undefined, but programs lean on what x86 does: it converts to a
 * signed word or long, with the least of those for a failure, and keeps the low bits. */
template <typename To, typename From> WEFT_DEVICE To convert_whole(From value) {
#ifdef __x86_64__
  constexpr bool is_signed = (To)-1 < (To)1;
  if constexpr (sizeof(To) < sizeof(int32_t) + is_signed)
    return (To)(fabs(value) < (From)0x1p31 ? (int32_t)value : INT32_MIN);
  else if constexpr (sizeof(To) == sizeof(int64_t) && !is_signed)
    return value >= (From)0x1p63 ? (To)convert_whole<int64_t>(value - (From)0x1p63) ^ 1UL << 63
                                 : (To)convert_whole<int64_t>(value);
  else
    return (To)(fabs(value) < (From)0x1p63 ? (int64_t)value : INT64_MIN);
#else
  if constexpr (sizeof(To) >= sizeof(int32_t))
    return (To)value;
  else
    return (To)-1 < (To)1 ? (To)(int32_t)value : (To)(uint32_t)value;
#endif
}

template <typename To, typename From> WEFT_DEVICE To convert(From value) {
  if constexpr ((To)0.5 > (To)0)
    return convert_real<To>(value);
  else
    return convert_whole<To>(value);
}

template <typename Real> WEFT_DEVICE int64_t lround(Real value) {
  return convert<int64_t>(round(value));
}

template <typename Real> WEFT_DEVICE int64_t lrint(Real value) {
  return convert<int64_t>(rint(value));
}

} // namespace weft_c

#endif
