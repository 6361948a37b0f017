#include "transforms/report/explain/pipelines.h"

enum { LARGEST_FREE_COPY = 4096 };

void explain_objection(struct diagnostics *diagnostics, struct objection objection) {
  diagnose(diagnostics, SEVERITY_UNMET, objection.place, "this pipeline stays serial: %s",
           objection.reason);
  if (objection.other.file)
    diagnose(diagnostics, SEVERITY_NOTE, objection.other, "%s", objection.note);
}

static bool changes(const struct pipeline_object *object) {
  return object->has_versions && object->writers;
}

/* What a stage takes from earlier ones. */
static const char *inputs_of(struct arena *arena, const struct pipeline *pipeline, int stage) {
  struct strings names = {0};
  struct text list = {.arena = arena};
  EACH (object, pipeline->objects)
    if ((changes(object) || object->is_sliced) && object->writers & ((1UL << stage) - 1) &&
        object->users >> stage & 1)
      add_string(arena, &names, object->resource->name);
  EACH (name, names)
    text_join(&list, ", ", "%s", *name);
  return list.length ? text_string(&list) : "nothing but its turn";
}

static void explain_copies(struct diagnostics *diagnostics, const struct pipeline *pipeline) {
  EACH (object, pipeline->objects)
    EACH (part, object->parts)
      if (object->has_versions && !part->is_fresh &&
          part->bytes.high - part->bytes.low > LARGEST_FREE_COPY) {
        const struct loop_stage *stage = &pipeline->loop.stages.items[part->writer];
        diagnose(diagnostics, SEVERITY_NOTE, stage->place,
                 "'%s' copies '%s' for each iteration, since its old contents may be needed",
                 stage->name, object->resource->name);
        break;
      }
}

static void explain_waits(struct diagnostics *diagnostics, const struct pipeline *pipeline) {
  const struct loop_stage *stages = pipeline->loop.stages.items;
  struct map said = {0};
  if (pipeline->waiter != NO_STAGE)
    diagnose(diagnostics, SEVERITY_NOTE, place_in_loop(pipeline->last_exit->spot),
             "this exit costs overlap: '%s' waits until the previous iteration has passed it, "
             "since line %zu could not be taken back",
             stages[pipeline->waiter].name, line_number(pipeline->risk));
  EACH (spot, pipeline->ordered) {
    void **slot = map_address_slot(diagnostics->arena, &said, spot->passage);
    if (!*slot && (size_t)spot->passage->stage + 1 < pipeline->loop.stages.count)
      diagnose(diagnostics, SEVERITY_NOTE, place_in_loop(*spot),
               "if this comes to call %s(), it first waits for the earlier iterations",
               spot->callee->name);
    *slot = diagnostics;
  }
}

void explain_pipeline(struct diagnostics *diagnostics, const struct pipeline_plan *plan) {
  struct arena *arena = diagnostics->arena;
  const struct pipeline *pipeline = plan->pipeline;
  const struct staged_loop *loop = &pipeline->loop;
  const struct statements *body = &last_child(loop->loop)->children;
  const char *threads = plan->is_serial
                            ? "that take turns on one thread"
                            : format(arena, "on %zu threads, with up to %d iterations under way",
                                     plan->network->processes.count, plan->slot_count - 1);
  tell_fate(diagnostics, FATE_REWRITTEN, SEVERITY_REMARK, loop->loop->place,
            "rewritten as %s: a pipeline of %zu stages %s", plan->name, loop->stages.count,
            threads);
  for (int stage = 1; stage < (int)loop->stages.count; stage++)
    if (loop->stages.items[stage].passages.count)
      diagnose(diagnostics, SEVERITY_NOTE, loop->stages.items[stage].place, "'%s' is passed %s",
               loop->stages.items[stage].name, inputs_of(arena, pipeline, stage));
  if (loop->motion.count)
    diagnose(diagnostics, SEVERITY_NOTE, body->items[body->count - loop->motion.count]->place,
             "the rest of the body runs in '%s', at the start of the next iteration",
             loop->stages.items[loop->motion.stage].name);
  explain_copies(diagnostics, pipeline);
  explain_waits(diagnostics, pipeline);
}

static bool note_real_product(const struct expression *expression, void *place) {
  const bool is_product =
      (expression->kind == EXPRESSION_BINARY || expression->kind == EXPRESSION_ASSIGN) &&
      expression->operator_kind == OPERATOR_MULTIPLY && expression->type->kind == TYPE_REAL;
  if (is_product)
    *(struct place *)place = expression->place;
  return is_product;
}

struct place first_product_in_stages(const struct pipeline_plan *plan) {
  struct place place = {0};
  any_expression(plan->pipeline->loop.loop, note_real_product, &place);
  return place;
}
