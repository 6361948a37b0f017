/* What a file gains for a pipeline: a guard, its stages in NAME.weft.h, and its network's start in
 * NAME.weft.c. */
#ifndef TRANSFORMS_EMIT_PIPELINES_PIPELINES_H
#define TRANSFORMS_EMIT_PIPELINES_PIPELINES_H

#include "transforms/emit/emitter.h"
#include "transforms/pipeline/plan.h"

/* entry.c. The plan has its name. */
struct region_code emit_pipeline_entry(struct arena *arena, const struct emitter *emitter,
                                       const struct pipeline_plan *plan,
                                       const struct strings *fingerprints);
/* The code that is compiled at the plan's home. `guards` are all the file's. */
void print_pipeline(struct text *text, const struct pipeline_plan *plan,
                    const struct guards *guards);

/* stages.c. Defines NAME_stage_0() and the others, with these guards in their text. */
void print_stages(struct text *text, const struct pipeline_plan *plan, const struct guards *guards);

/* tables.c. Statements that fill in `weft_objects` and `weft_parts`, and may set `weft_fault`. */
void print_objects(struct text *text, const struct pipeline_plan *plan);
/* The number of an object in that table, which leaves out those that the guard cannot find. */
int table_row(const struct pipeline *pipeline, int object);

#endif
