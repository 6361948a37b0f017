/* Short loops are written out, so the same steps run in the same order. A loop over a few planes
 * would keep only so many cores busy. One over the taps of a filter hides which entries of its
 * tables it reads, and keeps the loop around it from being vectorised. */
#include "transforms/tasks/passes.h"

enum {
  PLANE_LIMIT = 4,
  LEAST_MICROSECONDS = 200, /* for a plane */
  TAP_LIMIT = 32,
  TAP_STEP_LIMIT = 600, /* of all taps together */
};

static void append_copy(struct code *code, struct steps *output, const struct steps *steps) {
  const struct steps copy = copy_steps(code, steps, &(struct map){0});
  EACH (step, copy)
    APPEND(code->algebra.arena, output, *step);
}

static bool has_stack_memory(const struct task_plan *plan, const struct loop *loop) {
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  EACH (access, accesses)
    if (is_on_stack(*access))
      return true;
  return false;
}

static bool is_short(const struct loop *loop, int64_t limit) {
  return loop->trips && loop->trips->kind == TERM_INTEGER && loop->trips->integer <= limit &&
         !loop->stops_early;
}

static bool runs_over_planes(struct task_plan *plan, const struct loop *loop) {
  if (!is_short(loop, PLANE_LIMIT) || has_stack_memory(plan, loop))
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

static bool count_tap_step(struct step *step, void *count) {
  ++*(int64_t *)count;
  return step->kind == STEP_STORE || step->kind == STEP_TOUCH || step->kind == STEP_DECLARE ||
         step->kind == STEP_LOOP || calls_abroad(step, NULL);
}

static bool runs_over_taps(struct task_plan *plan, const struct loop *loop) {
  int64_t count = 0;
  if (!loop->parent || !is_short(loop, TAP_LIMIT) ||
      any_step_in(&loop->step->body, count_tap_step, &count) ||
      any_step_in(&loop->step->other, count_tap_step, &count) ||
      count * loop->trips->integer > TAP_STEP_LIMIT)
    return false;
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_BEST)
      return false; /* the loops around it know a best only by its one contest */
  while (loop->parent)
    loop = loop->parent;
  struct step *outermost = loop->step;
  return !is_small(plan, cost_of(plan->trace, &(struct steps){.items = &outermost, .count = 1}), 1);
}

static void find_short_loops(struct task_plan *plan, const struct steps *steps,
                             struct map *chosen) {
  EACH (step, *steps) {
    const struct loop *loop = loop_of(plan->trace, *step);
    const bool has_planes = loop && steps == &plan->code->steps && runs_over_planes(plan, loop);
    if (has_planes)
      tell_fate(&plan->remarks, FATE_REWRITTEN, SEVERITY_NOTE, (*step)->place,
                "this loop is split over the cores by way of the loops in it");
    if (has_planes || (loop && runs_over_taps(plan, loop))) {
      *map_address_slot(plan->arena, chosen, *step) = (void *)loop;
    } else {
      find_short_loops(plan, &(*step)->body, chosen);
      find_short_loops(plan, &(*step)->other, chosen);
    }
  }
}

static bool write_out(struct code *code, struct steps *steps, const struct map *chosen) {
  struct steps output = {0};
  bool has_changed = false;
  EACH (step, *steps) {
    const struct loop *loop = map_find_address(chosen, *step);
    if (!loop) {
      has_changed |= write_out(code, &(*step)->body, chosen);
      has_changed |= write_out(code, &(*step)->other, chosen);
      APPEND(code->algebra.arena, &output, *step);
      continue;
    }
    for (int64_t trip = 0; trip < loop->trips->integer; trip++) {
      append_copy(code, &output, &(*step)->other);
      append_copy(code, &output, &(*step)->body);
    }
    append_copy(code, &output, &(*step)->other);
    has_changed = true;
  }
  *steps = output;
  return has_changed;
}

bool unroll_short_loops(struct task_plan *plan) {
  struct map chosen = {0};
  find_short_loops(plan, &plan->code->steps, &chosen);
  return write_out(plan->code, &plan->code->steps, &chosen);
}
