/* AArch64. */
#include <arm_neon.h>

#define WEFT_SET neon
#define WEFT_TARGET
#define WEFT_VECTOR_BYTES 16
