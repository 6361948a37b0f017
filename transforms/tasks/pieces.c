/* Cuts the code at its outermost loops and between its statements. */
#include "transforms/tasks/passes.h"

static bool starts_piece(const struct piece *last, const struct step *step) {
  const struct source_of_step *earlier = last ? &last->steps.items[0]->source : NULL;
  return !last || last->loop || step->kind == STEP_LOOP ||
         step->source.statement != earlier->statement || step->source.index != earlier->index;
}

static bool find_title(struct step *step, void *title) {
  *(const char **)title =
      step->source.title || !calls_abroad(step, NULL) ? step->source.title : step->call.name;
  return *(const char **)title;
}

/* A block's comment may stand inside its loop, or before the statement that prepares for it. */
static const char *title_of(struct step *step, const struct piece *previous) {
  const char *title = NULL;
  if (!any_step(step, find_title, &title) && step->kind == STEP_LOOP && previous && !previous->loop)
    return previous->title;
  return title;
}

static struct piece *start_piece(struct task_plan *plan, size_t top, const struct piece *previous) {
  struct step *step = plan->code->steps.items[top];
  const char *title = title_of(step, previous),
             *kind = step->kind == STEP_LOOP ? "loop" : "statement";
  return NEW(plan->arena, struct piece, .title = title,
             .name = title ? title
                           : format(plan->arena, "%s at line %zu", kind, line_number(step->place)),
             .place = step->place, .clauses = step->source.clauses, .statement = step->source.index,
             .top = top, .loop = loop_of(plan->trace, step));
}

const char *lasting_name(struct arena *arena, const struct piece *piece) {
  return piece->title
             ? piece->title
             : format(arena, "%s %d", piece->loop ? "loop" : "statement", piece->number + 1);
}

void cut_pieces(struct task_plan *plan) {
  const struct memory_accesses *accesses = &plan->trace->accesses;
  struct piece *last = NULL;
  size_t next_access = 0;
  plan->pieces = (struct pieces){0};
  for (size_t top = 0; top < plan->code->steps.count; top++) {
    struct step *step = plan->code->steps.items[top];
    if (starts_piece(last, step)) {
      last = start_piece(plan, top, last);
      APPEND(plan->arena, &plan->pieces, last);
    }
    APPEND(plan->arena, &last->steps, step);
    for (; next_access < accesses->count && accesses->items[next_access]->top == top; next_access++)
      APPEND(plan->arena, &last->accesses, accesses->items[next_access]);
  }
}
