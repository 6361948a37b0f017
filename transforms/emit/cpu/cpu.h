/* The cpu target: an image region's kernels, and the function that runs its plan. */
#ifndef TRANSFORMS_EMIT_CPU_CPU_H
#define TRANSFORMS_EMIT_CPU_CPU_H

#include "transforms/emit/code_file.h"
#include "transforms/image/rewriting.h"

/* `fingerprints` names a function for each other file whose helpers must be the ones linked. */
struct region_code emit_region(struct arena *arena, const struct region_plan *plan,
                               const struct strings *fingerprints);
#endif
