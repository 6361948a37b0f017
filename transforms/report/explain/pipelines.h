/* What --explain says of pipelines. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_PIPELINES_H
#define TRANSFORMS_REPORT_EXPLAIN_PIPELINES_H

#include "transforms/pipeline/plan.h"

void explain_pipeline(struct diagnostics *diagnostics, const struct pipeline_plan *plan);
struct place first_product_in_stages(const struct pipeline_plan *plan);
void explain_objection(struct diagnostics *diagnostics, struct objection objection);

#endif
