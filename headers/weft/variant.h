/* Compiles the rest of a file once for each instruction set and depth:
 *
 *     #include <weft/variant.h>
 *     #ifdef WEFT_VARIANT
 *     WEFT_KERNEL(name) { ... }
 *     #include "this file"
 *     #else
 *     ... WEFT_VARIANTS(name) ...
 *     #endif
 *
 * Each inclusion moves to the next variant, and after the last WEFT_VARIANT is undefined. */
#include <weft/stage.h>
#include <weft/vector/kernel.h>

#ifndef WEFT_VARIANT
#define WEFT_VARIANT
#define WEFT_BITS 8
#ifdef __x86_64__
#include <weft/vector/sse2.h>
#else
#include <weft/vector/neon.h>
#endif

#elif WEFT_BITS == 8
#undef WEFT_BITS
#define WEFT_BITS 16

#else
#undef WEFT_BITS
#define WEFT_BITS 8
#if defined __x86_64__ && WEFT_VECTOR_BYTES == 16
#include <weft/vector/avx2.h>
#elif defined __x86_64__ && WEFT_VECTOR_BYTES == 32
#include <weft/vector/avx512.h>
#else
#undef WEFT_VARIANT
#endif
#endif

#ifdef WEFT_VARIANT
/* Each of these builds on those before it. */
#include <weft/vector/lanes.h>

#ifdef __x86_64__
#include <weft/vector/x86_primitives.h>
#else
#include <weft/vector/neon_primitives.h>
#endif

#include <weft/vector/operators.h>

#include <weft/vector/division.h>
#include <weft/vector/measures.h>
#include <weft/vector/sliding.h>
#endif
