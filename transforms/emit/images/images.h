/* An image region's code. */
#ifndef TRANSFORMS_EMIT_IMAGES_IMAGES_H
#define TRANSFORMS_EMIT_IMAGES_IMAGES_H

#include "transforms/emit/emitter.h"
#include "transforms/image/rewriting.h"

/* `fingerprints` names a function for each other file whose helpers must be the ones linked. */
struct region_code emit_image_region(struct arena *arena, const struct emitter *emitter,
                                     const struct region_plan *plan,
                                     const struct strings *fingerprints);

#endif
