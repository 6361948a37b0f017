/* Which parts of the objects with versions the runtime must know of, what it does with each,
 * and which invariants the guard tests. */
#include "transforms/pipeline/plan.h"

/* Those that may fail. */
static struct formulas open_conditions(struct arena *arena, const struct formulas *conditions) {
  struct formulas open = {0};
  int64_t number;
  EACH (condition, *conditions)
    if (!as_number(*condition, &number) || number < 0)
      APPEND(arena, &open, *condition);
  return open;
}

/* A line is renewed by the stage that reads it in, whether or not its bytes are kept. */
static int carrier_of(const struct pipeline_object *object, const struct object_part *part) {
  return object->resource->is_line ? __builtin_ctzl(object->writers)
         : part->is_fresh          ? NO_STAGE
                                   : part->writer;
}

/* A part that is surely fresh, and that the program does not want back, needs no row. If one turns
 * out not to be fresh, its only writer carries it; with several, the loop falls back. */
static void plan_part(struct pipeline_plan *plan, const struct pipeline_object *object,
                      const struct object_part *part) {
  struct arena *arena = plan->pipeline->arena;
  const struct formulas conditions =
      part->is_fresh ? open_conditions(arena, &part->conditions) : (struct formulas){0};
  if (conditions.count)
    APPEND(arena, &plan->freshness_tests,
           (struct freshness_test){object->resource, conditions, (int)plan->part_rows.count,
                                   part->writer});
  if (part->bytes.high <= 0 ||
      (part->is_fresh && !part->endings && !conditions.count && !object->resource->is_line))
    return;
  APPEND(arena, &plan->part_rows,
         (struct part_row){object->resource,
                           {part->bytes.low < 0 ? 0 : part->bytes.low, part->bytes.high},
                           carrier_of(object, part),
                           part->holds_pointers,
                           part->is_fresh ? part->endings : EVERY_ENDING});
}

void plan_parts(struct pipeline_plan *plan) {
  EACH (object, plan->pipeline->objects)
    if (object->has_versions)
      EACH (part, object->parts)
        plan_part(plan, object, part);
  plan->requirements =
      open_conditions(plan->pipeline->arena, &plan->pipeline->survey->requirements);
}
