/* What was rewritten, in words. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_H
#define TRANSFORMS_REPORT_EXPLAIN_H

#include "transforms/image/choose.h"

/* What a region computes and what it assumes, as sentences with `separator` between them. */
const char *describe_region(struct arena *arena, const struct region_plan *plan,
                            const char *separator);

void explain_region(struct diagnostics *diagnostics, const struct region_plan *plan);
/* Warns if the flags let the compiler round the region's original arithmetic in another way. */
void warn_of_contraction(struct diagnostics *diagnostics, const struct region_plan *plan,
                         const struct strings *flags);

#endif
