/* What --explain says of each loop, and of code that stays serial. */
#include "transforms/tasks/gpu/passes.h"

/* A task's statements are several pieces, of which only the loops could be kernels. */
static void remark_on_placement(struct diagnostics *remarks, const struct task_plan *plan,
                                const struct piece *piece) {
  if (!piece->clauses || piece->clauses->placement != PLACED_ON_GPU)
    return;
  bool has_loop = false;
  EACH (other, plan->pieces)
    has_loop |= (*other)->clauses == piece->clauses && (*other)->loop;
  if (!piece->gpu)
    diagnose(remarks, SEVERITY_UNMET, piece->clauses->place,
             "this target has no GPU, so the task runs on a core");
  else if (piece->gpu->obstacle && (piece->loop || !has_loop))
    diagnose(remarks, SEVERITY_UNMET, piece->loop ? piece->place : piece->clauses->place,
             "this runs on the cores in spite of on(gpu): %s",
             piece->splitting.obstacle ? piece->splitting.obstacle : piece->gpu->obstacle);
}

void remark_on_plan(struct diagnostics *remarks, const struct task_plan *plan) {
  if (plan->why_serial)
    tell_fate(remarks, FATE_LEFT_ALONE, SEVERITY_REMARK, plan->run.statements[0]->place,
              "this code stays serial: %s", plan->why_serial);
  else
    EACH (remark, plan->remarks)
      APPEND(remarks->arena, remarks, *remark);
  EACH (each, plan->pieces) {
    const struct piece *piece = *each;
    const char *obstacle = piece->splitting.obstacle ? piece->splitting.obstacle : plan->why_serial;
    remark_on_placement(remarks, plan, piece);
    if (!piece->loop || (obstacle && !piece->loop->step->scope.is_written))
      continue;
    if (obstacle)
      tell_fate(remarks, FATE_LEFT_ALONE, SEVERITY_NOTE, piece->place, "this loop stays serial: %s",
                obstacle);
    else
      tell_fate(remarks, FATE_REWRITTEN, SEVERITY_NOTE, piece->place,
                "this %s is split over the cores",
                piece->loop->step->scope.is_written ? "loop" : "copy");
  }
}

static bool calls_own_code(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_CALL &&
         !(callee(expression) && callee(expression)->is_from_system);
}

/* Where a guard has no room, that is worth saying only of a statement that may hold real work. */
static bool deserves_remark(const struct statement *statement) {
  if (statement->kind != STATEMENT_EXPRESSION)
    return statement->kind == STATEMENT_LOOP;
  return (statement->before.exists && statement->after.exists) || statement->task ||
         any_expression(statement, calls_own_code, NULL);
}

bool remark_on_barrier(struct diagnostics *remarks, const struct statement *statement,
                       const struct refusal *why) {
  const bool is_loop = statement->kind == STATEMENT_LOOP;
  if (!*why->reason || !deserves_remark(statement))
    return false;
  tell_fate(remarks, FATE_LEFT_ALONE, SEVERITY_NOTE, statement->place, "this %s: %s%s%s",
            is_loop ? "loop stays serial" : "statement keeps its place in the order", why->reason,
            why->advice ? "; to help, " : "", why->advice ? why->advice : "");
  if (why->place.file &&
      (why->place.file != statement->place.file || why->place.offset != statement->place.offset))
    diagnose(remarks, SEVERITY_NOTE, why->place, "that is here");
  return statement->marking != MARKING_OFF;
}
