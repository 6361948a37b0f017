/* An image region's code: its version for the cores, and that for GPUs if it has one. */
#ifndef TRANSFORMS_EMIT_IMAGES_IMAGES_H
#define TRANSFORMS_EMIT_IMAGES_IMAGES_H

#include "transforms/emit/code_file.h"
#include "transforms/image/rewriting.h"

/* `fingerprints` names a function for each other file whose helpers must be the ones linked. */
struct region_code emit_region(struct arena *arena, const struct region_plan *plan,
                               const struct strings *fingerprints);
#endif
