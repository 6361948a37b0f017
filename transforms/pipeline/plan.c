#include "transforms/pipeline/plan.h"

void object_to_plan(struct pipeline_plan *plan, struct place place, const char *pattern, ...) {
  if (!plan->objection.reason)
    plan->objection =
        (struct objection){place, .reason = FORMATTED(plan->pipeline->arena, pattern)};
}

void object_to_quoting(struct pipeline_plan *plan, struct place place, const char *name) {
  object_to_plan(plan, place,
                 "a macro hands '%s' to another that makes a string of it, which would show the "
                 "stage's name for it; use the inner macro",
                 name);
}

bool has_pipeline(const struct function *function) {
  EACH (statement, function->statements)
    if ((*statement)->is_pipeline)
      return true;
  return false;
}

/* A file that is a whole program owes nothing to the others that it is named with. */
static const struct program *program_around(struct arena *arena, const struct program *program,
                                            const struct unit *unit) {
  struct program *own = NEW(arena, struct program, 0);
  EACH (other, *program)
    if (*other == unit || (*other)->is_library)
      APPEND(arena, own, *other);
  return is_wholly_seen(own) ? own : program;
}

/* Every label that a jump leads to counts once, and so does a return. */
static void find_exits(struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  for (int number = loop->loop->number; number <= loop->loop->last; number++) {
    const struct statement *jump = loop->function->statements.items[number];
    bool is_new = jump->kind == STATEMENT_RETURN ||
                  (jump->kind == STATEMENT_GOTO && !holds(loop->loop, jump->jump.target));
    EACH (known, plan->exits)
      is_new &= (*known)->kind != jump->kind ||
                (jump->kind == STATEMENT_GOTO && (*known)->jump.target != jump->jump.target);
    if (is_new)
      APPEND(plan->pipeline->arena, &plan->exits, jump);
    if (jump->kind == STATEMENT_RETURN &&
        !jump->expression != (loop->function->result->kind == TYPE_VOID))
      object_to_plan(plan, jump->place, "this 'return' does not fit its function's type");
  }
}

static struct pipeline_plan *plan_pipeline(struct pipeline *pipeline,
                                           const struct program *program) {
  static void (*const steps[])(struct pipeline_plan *) = {find_exits, plan_helpers, plan_bindings,
                                                          plan_parts, plan_network};
  struct pipeline_plan *plan = NEW(pipeline->arena, struct pipeline_plan, .pipeline = pipeline,
                                   .program = program, .objection = pipeline->objection);
  for (size_t index = 0; index < COUNT(steps) && !plan->objection.reason; index++)
    steps[index](plan);
  EACH (unit, *program)
    if (!plan->objection.reason && (*unit)->source && !(*unit)->is_library &&
        *unit != pipeline->loop.function->unit)
      APPEND(pipeline->arena, &plan->relied_on, *unit);
  return plan;
}

struct pipeline_plans plan_pipelines(struct arena *arena, const struct program *program,
                                     const struct unit *unit) {
  struct pipeline_plans plans = {0};
  struct effects *effects =
      NEW(arena, struct effects, .arena = arena, .program = program_around(arena, program, unit));
  struct provenance *provenance = trace_provenance(arena, effects->program);
  EACH (function, unit->functions)
    EACH (statement, (*function)->statements)
      if ((*statement)->is_pipeline)
        APPEND(arena, &plans,
               plan_pipeline(analyse_pipeline(arena, effects, provenance, *function, *statement),
                             effects->program));
  return plans;
}
