/* Which of the file's other regions keep their guards in the text that is copied for the stages.
 * One that loses its guard runs there as it was written. */
#include "transforms/pipeline/plan.h"

static bool calls_by_macro(const struct expression *expression, void *context) {
  const struct pipeline_plan *plan = context;
  if (expression->kind != EXPRESSION_FUNCTION)
    return false;
  EACH (call, plan->ordered)
    if (equal(call->name, expression->function->name))
      return true;
  return copy_of_helper(plan, expression->function->name) != NULL;
}

static bool has_vouched_task(const struct program *program) {
  EACH (unit, *program)
    EACH (function, (*unit)->functions)
      EACH (statement, (*function)->statements)
        if ((*statement)->task && (*statement)->task->sections.count)
          return true;
  return false;
}

/* A task with sections may call a function itself, and so miss its copy or its wait. */
static bool may_bypass_macros(const struct pipeline_plan *plan, struct run run) {
  for (size_t index = 0; index < run.count; index++)
    if (any_expression(run.statements[index], calls_by_macro, (void *)plan))
      return has_vouched_task(plan->pipeline->afterwards->provenance->program);
  return false;
}

static bool is_bounded_by_label(struct run run) {
  return run.statements[0]->kind == STATEMENT_LABEL ||
         run.statements[run.count - 1]->kind == STATEMENT_LABEL;
}

/* Whether it holds both moved statements and others. */
static bool is_torn(const struct staged_loop *loop, struct run run) {
  if (!loop->motion.count || run.function != loop->function)
    return false;
  const struct statements *body = &last_child(loop->loop)->children;
  const struct statement *moved = body->items[body->count - loop->motion.count];
  return lies_in(run, moved) && run.statements[0] != moved;
}

bool keeps_guard(const struct pipeline_plan *plan, struct run run) {
  return !may_bypass_macros(plan, run) && !is_bounded_by_label(run) &&
         !is_torn(&plan->pipeline->loop, run);
}
