#include "transforms/report/explain/contraction.h"

static bool may_contract(const struct strings *flags) {
#ifdef __aarch64__
  bool has_instruction = true;
#else
  bool has_instruction = false;
#endif
  EACH (flag, *flags)
    has_instruction |= starts_with(*flag, "-march=") || starts_with(*flag, "-mfma") ||
                       starts_with(*flag, "-mavx512");
  return has_string(flags, "-ffast-math") || has_string(flags, "-Ofast") ||
         (has_instruction && !has_string(flags, "-ffp-contract=off"));
}

void warn_of_contraction(struct diagnostics *diagnostics, struct place product,
                         const struct strings *flags) {
  if (product.file && may_contract(flags))
    diagnose(diagnostics, SEVERITY_WARNING, product,
             "these flags let the compiler round this otherwise than Weft does; use "
             "-ffp-contract=off, and no -ffast-math, for equal results");
}
