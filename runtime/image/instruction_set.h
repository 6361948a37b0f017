/* The choice among a kernel's variants. */
#ifndef WEFT_RUNTIME_INSTRUCTION_SET_H
#define WEFT_RUNTIME_INSTRUCTION_SET_H

#include <weft/stage.h>

/* All are of the best instruction set that the processor has and WEFT_ISA allows. */
size_t weft_vector_bytes(void);
size_t weft_variant_index(uint32_t depth);
weft_kernel_function *weft_choose_variant(weft_kernel_function *const *variants, uint32_t depth);

#endif
