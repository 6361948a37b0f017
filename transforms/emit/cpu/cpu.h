/* The cpu target: NAME.weft.c, with a region's kernels and the function that runs its plan. */
#ifndef TRANSFORMS_EMIT_CPU_CPU_H
#define TRANSFORMS_EMIT_CPU_CPU_H

#include "transforms/image/rewriting.h"

struct region_code {
  const char *description;
  const char *kernels; /* compiled once for each instruction set and depth */
  const char *functions;
  const char *symbol; /* the same only for regions whose code is the same */
};

struct region_codes {
  LIST(struct region_code);
};

/* `fingerprints` names a function for each other file whose helpers must be the ones linked. */
struct region_code emit_region(struct arena *arena, const struct region_plan *plan,
                               const struct strings *fingerprints);
const char *emit_code_file(struct arena *arena, const char *stem, const struct region_codes *codes);

#endif
