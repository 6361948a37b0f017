/* A file in the form that Weft prints, for tests of how the headers compile. */
#include <weft/variant.h>
#ifdef WEFT_VARIANT

WEFT_KERNEL(kernel_1) {
  const weft_pixel *const row_0 = weft_tap(row, 0);
  weft_pixel *const output_0 = weft_output(row, 0);
  const weft_constant scalar_0 = weft_prepare(30);
  const ptrdiff_t mirror = weft_mirror(row);
  WEFT_EACH_VECTOR (row, x) {
    const weft_vector v1 = weft_inf(weft_at(row_0, x - 1), weft_at(row_0, x + mirror));
    weft_put(output_0, x, weft_log2(weft_sup_const(v1, scalar_0)));
  }
}

#include "lone_kernel.c"
#else

weft_kernel_function *const kernel_1_variants[] = WEFT_VARIANTS(kernel_1);

#endif
