/* What was rewritten, in words. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_IMAGES_H
#define TRANSFORMS_REPORT_EXPLAIN_IMAGES_H

#include "transforms/image/choose.h"

/* What a region computes and what it assumes, as sentences with `separator` between them. */
const char *describe_region(struct arena *arena, const struct region_plan *plan,
                            const char *separator);

void explain_region(struct diagnostics *diagnostics, const struct region_plan *plan);
struct place first_real_product(const struct region_plan *plan);

#endif
