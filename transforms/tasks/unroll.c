/* A loop over a few planes would keep only so many cores busy. If the work in it can be split, it
 * is written out: the same steps run in the same order. */
#include "transforms/tasks/passes.h"

enum { UNROLL_LIMIT = 4, LEAST_MICROSECONDS = 200 };

static struct steps copy_steps(struct code *code, const struct steps *steps, struct map *copies);

static struct step *copy_step(struct code *code, const struct step *step, struct map *copies) {
  struct step *copy = new_step(code, *step);
  *map_address_slot(code->algebra.arena, copies, step) = copy;
  if (step->kind == STEP_LEAVE)
    copy->target = map_find_address(copies, step->target);
  copy->other = copy_steps(code, &step->other, copies);
  copy->body = copy_steps(code, &step->body, copies);
  return copy;
}

static struct steps copy_steps(struct code *code, const struct steps *steps, struct map *copies) {
  struct steps all = {0};
  EACH (step, *steps)
    APPEND(code->algebra.arena, &all, copy_step(code, *step, copies));
  return all;
}

static void append_copy(struct code *code, struct steps *output, const struct steps *steps) {
  const struct steps copy = copy_steps(code, steps, &(struct map){0});
  EACH (step, copy)
    APPEND(code->algebra.arena, output, *step);
}

static bool has_stack_memory(const struct task_plan *plan, const struct loop *loop) {
  for (size_t index = loop->accesses.begin; index < loop->accesses.end; index++) {
    const struct given *base = given_of(plan->trace->accesses.items[index]->at.base);
    if (base && base->kind == GIVEN_STACK)
      return true;
  }
  return false;
}

static bool is_worth_unrolling(struct task_plan *plan, const struct loop *loop) {
  if (!loop->trips || loop->trips->kind != TERM_INTEGER || loop->trips->integer > UNROLL_LIMIT ||
      loop->stops_early || has_stack_memory(plan, loop))
    return false;
  const double whole = cost_of(plan->trace, &loop->step->body).microseconds;
  double split = 0;
  EACH (step, loop->step->body) {
    const struct loop *inner = loop_of(plan->trace, *step);
    if (inner && whole >= LEAST_MICROSECONDS && !judge_loop(plan, inner).obstacle)
      split += cost_of(plan->trace, &(struct steps){.items = step, .count = 1}).microseconds;
  }
  return split > 0.9 * whole;
}

bool unroll_short_loops(struct task_plan *plan) {
  struct code *code = plan->code;
  struct steps output = {0};
  bool has_changed = false;
  EACH (step, code->steps) {
    const struct loop *loop = loop_of(plan->trace, *step);
    if (!loop || !is_worth_unrolling(plan, loop)) {
      APPEND(plan->arena, &output, *step);
      continue;
    }
    for (int64_t trip = 0; trip < loop->trips->integer; trip++) {
      append_copy(code, &output, &(*step)->other);
      append_copy(code, &output, &(*step)->body);
    }
    append_copy(code, &output, &(*step)->other);
    diagnose(&plan->remarks, SEVERITY_NOTE, (*step)->place,
             "this loop is split over the cores by way of the loops in it");
    has_changed = true;
  }
  code->steps = output;
  return has_changed;
}
