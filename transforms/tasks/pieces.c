/* Cuts the code at its outermost loops and between its statements. */
#include "transforms/tasks/passes.h"

static bool starts_piece(const struct piece *last, const struct step *step) {
  const struct source_of_step *earlier = last ? &last->steps.items[0]->source : NULL;
  return !last || last->loop || step->kind == STEP_LOOP ||
         step->source.statement != earlier->statement || step->source.index != earlier->index;
}

static bool find_callee(struct step *step, void *name) {
  if (calls_abroad(step, NULL))
    *(const char **)name = step->call.name;
  return calls_abroad(step, NULL);
}

static const char *name_of(struct arena *arena, struct step *step) {
  const char *name = step->source.title;
  if (!name && !any_step(step, find_callee, &name))
    name = format(arena, "%s at line %zu", step->kind == STEP_LOOP ? "loop" : "statement",
                  line_number(step->place));
  return name;
}

void cut_pieces(struct task_plan *plan) {
  const struct memory_accesses *accesses = &plan->trace->accesses;
  struct piece *last = NULL;
  size_t next_access = 0;
  plan->pieces = (struct pieces){0};
  for (size_t top = 0; top < plan->code->steps.count; top++) {
    struct step *step = plan->code->steps.items[top];
    if (starts_piece(last, step)) {
      last = NEW(plan->arena, struct piece, .name = name_of(plan->arena, step),
                 .place = step->place, .clauses = step->source.clauses,
                 .statement = step->source.index, .top = top, .loop = loop_of(plan->trace, step));
      APPEND(plan->arena, &plan->pieces, last);
    }
    APPEND(plan->arena, &last->steps, step);
    for (; next_access < accesses->count && accesses->items[next_access]->top == top; next_access++)
      APPEND(plan->arena, &last->accesses, accesses->items[next_access]);
  }
}
