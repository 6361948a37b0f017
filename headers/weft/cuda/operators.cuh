/* FREIA's pointwise operators for device code, from the same text as those of the cores. The
 * operands' types choose the depth. */
#ifndef WEFT_CUDA_OPERATORS_CUH
#define WEFT_CUDA_OPERATORS_CUH

#include <weft/cuda/primitives.cuh>

#define WEFT_SCALAR_INLINE WEFT_INLINE
#define WEFT_LEADING_ZEROS(word) __clz((int)(word))
#include <weft/vector/constant.h>

/* All threads take a branch on a constant alike, so a short cut pays at run time too. */
#define WEFT_KNOWN(condition) (condition)

/* Here each depth has a namespace, so a name needs no suffix. */
#define WEFT_LOCAL(name) name

template <int bits> struct weft_operand : weft_constant {};
typedef weft_simd<16> weft_words;
typedef weft_signed_words weft_signed_vector;

namespace weft_8 {
#define WEFT_BITS 8
#include <weft/cuda/depth.cuh>
#undef WEFT_BITS
} // namespace weft_8

namespace weft_16 {
#define WEFT_BITS 16
#include <weft/cuda/depth.cuh>
#undef WEFT_BITS
} // namespace weft_16

using namespace weft_8;
using namespace weft_16;

#endif
