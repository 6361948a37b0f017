/* CUDA's intrinsics on real numbers, and the names of libm. */
#ifndef STANDIN_REALS_CUH
#define STANDIN_REALS_CUH

/* C's headers, without the C++ library's slow wrappers around them. */
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <math.h>
#include <stdlib.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <string.h>

#define STANDIN_BIT_CAST(name, To, From)                                                           \
  inline To name(From value) {                                                                     \
    return __builtin_bit_cast(To, value);                                                          \
  }

STANDIN_BIT_CAST(__float_as_int, int, float)
STANDIN_BIT_CAST(__float_as_uint, unsigned, float)
STANDIN_BIT_CAST(__int_as_float, float, int)
STANDIN_BIT_CAST(__uint_as_float, float, unsigned)
STANDIN_BIT_CAST(__double_as_longlong, long long, double)
STANDIN_BIT_CAST(__longlong_as_double, double, long long)

namespace standin {

/* A GPU does not hand on the sign and payload of a NaN as the host does. */
inline float canonical(float value) {
  return __builtin_isnan(value) ? __uint_as_float(0x7fffffff) : value;
}

inline double canonical(double value) {
  return __builtin_isnan(value) ? __longlong_as_double((long long)0xfff8000000000000) : value;
}

template <class Real> struct OnlyFloat;
template <> struct OnlyFloat<float> {
  using Type = float;
};

} // namespace standin

#define STANDIN_OPERATION(name, Real, result, ...)                                                 \
  inline Real name(__VA_ARGS__) {                                                                  \
    return standin::canonical((Real)(result));                                                     \
  }
#define STANDIN_ARITHMETIC(prefix, Real, suffix)                                                   \
  STANDIN_OPERATION(prefix##add_rn, Real, a + b, Real a, Real b)                                   \
  STANDIN_OPERATION(prefix##sub_rn, Real, a - b, Real a, Real b)                                   \
  STANDIN_OPERATION(prefix##mul_rn, Real, (a * b), Real a, Real b)                                 \
  STANDIN_OPERATION(prefix##div_rn, Real, a / b, Real a, Real b)                                   \
  STANDIN_OPERATION(prefix##rcp_rn, Real, 1 / a, Real a)                                           \
  STANDIN_OPERATION(prefix##sqrt_rn, Real, __builtin_sqrt##suffix(a), Real a)                      \
  STANDIN_OPERATION(__fma##suffix##_rn, Real, fma##suffix(a, b, c), Real a, Real b, Real c)        \
  STANDIN_OPERATION(min, Real, fmin##suffix(a, b), Real a, Real b)                                 \
  STANDIN_OPERATION(max, Real, fmax##suffix(a, b), Real a, Real b)

STANDIN_ARITHMETIC(__f, float, f)
STANDIN_ARITHMETIC(__d, double, )
STANDIN_OPERATION(__double2float_rn, float, a, double a)

/* As in C++, sqrt(float) is a float. Templates give way to <cmath>, if a file includes that too. */
#define STANDIN_UNARY(name)                                                                        \
  template <class Real> typename standin::OnlyFloat<Real>::Type name(Real a) {                     \
    return name##f(a);                                                                             \
  }
#define STANDIN_BINARY(name)                                                                       \
  template <class Real> typename standin::OnlyFloat<Real>::Type name(Real a, Real b) {             \
    return name##f(a, b);                                                                          \
  }

// clang-format off
STANDIN_UNARY(sqrt) STANDIN_UNARY(cbrt) STANDIN_UNARY(fabs) STANDIN_UNARY(floor) STANDIN_UNARY(ceil)
STANDIN_UNARY(trunc) STANDIN_UNARY(round) STANDIN_UNARY(rint) STANDIN_UNARY(nearbyint)
STANDIN_UNARY(exp) STANDIN_UNARY(exp2) STANDIN_UNARY(expm1) STANDIN_UNARY(erf)
STANDIN_UNARY(log) STANDIN_UNARY(log2) STANDIN_UNARY(log10) STANDIN_UNARY(log1p)
STANDIN_UNARY(sin) STANDIN_UNARY(cos) STANDIN_UNARY(tan)
STANDIN_UNARY(asin) STANDIN_UNARY(acos) STANDIN_UNARY(atan)
STANDIN_UNARY(sinh) STANDIN_UNARY(cosh) STANDIN_UNARY(tanh)
STANDIN_BINARY(pow) STANDIN_BINARY(atan2) STANDIN_BINARY(hypot) STANDIN_BINARY(fmod)
STANDIN_BINARY(fmin) STANDIN_BINARY(fmax) STANDIN_BINARY(copysign)
// clang-format on

#endif
