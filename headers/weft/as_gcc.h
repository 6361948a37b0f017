/* For Weft's parser, which is clang, while it passes for gcc: what system headers then expect. */
#ifndef WEFT_AS_GCC_H
#define WEFT_AS_GCC_H

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__

#if __GNUC__ >= 7
#define _Float32 float
#define _Float64 double
#define _Float32x double
#define _Float64x long double
#define _Float128 long double
#endif

#define __malloc__(...) __malloc__
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

#endif
