/* The passes, in order. */
#include "transforms/tasks/gpu/passes.h"

#include <weft/region.h>

enum { ROUND_LIMIT = 12 };

/* A change to the code may rest on what the last trace assumed. */
static bool trace_again(struct task_plan *plan) {
  const struct assumptions earlier =
      plan->trace ? plan->trace->assumptions : (struct assumptions){0};
  plan->trace = plan->prover->trace = trace_code(plan->code);
  if (!plan->trace)
    return false;
  EACH (assumption, earlier)
    add_assumption(&plan->code->algebra, &plan->trace->assumptions, *assumption, false);
  return true;
}

/* A cell may be a bound or a pointer, so each round can show more of them. */
static bool simplify(struct task_plan *plan) {
  for (int round = 0; trace_again(plan); round++)
    if (round == ROUND_LIMIT || !(promote_cells(plan) || unroll_short_loops(plan)))
      return true;
  return false;
}

static bool refuse_at(struct refusal *refusal, const struct step *step, const char *reason) {
  *refusal = (struct refusal){step->source.index, step->place, reason, false, NULL};
  return false;
}

static bool find_pieces(struct task_plan *plan, struct refusal *refusal) {
  if (!tell_accesses_apart(plan, refusal))
    return false;
  cut_pieces(plan);
  estimate_pieces(plan);
  EACH (each, plan->pieces) {
    struct piece *piece = *each;
    if (!piece->loop)
      continue;
    piece->splitting = judge_loop(plan, piece->loop);
    piece->is_split = !piece->splitting.obstacle;
    if (piece->splitting.is_late && piece->statement && !is_small(plan, piece->cost, 1))
      return refuse_at(refusal, piece->loop->step, "its sizes are computed just before");
  }
  return true;
}

static bool start_again(struct task_plan *plan, struct refusal *refusal) {
  return trace_again(plan) && find_pieces(plan, refusal);
}

static bool count_results(const struct task_plan *plan, struct refusal *refusal) {
  int count = 0;
  EACH (local, plan->code->locals)
    count += (*local)->result != NULL;
  *refusal = (struct refusal){.statement = plan->run.count / 2,
                              .place = plan->run.statements[0]->place,
                              .reason = "it sets more variables than a guard can hand back"};
  return count < WEFT_RESULT_LIMIT;
}

static bool run_passes(struct task_plan *plan, struct refusal *refusal) {
  if (!count_results(plan, refusal))
    return false;
  refusal->reason = "it never ends, or its loops are nested too deep";
  if (!simplify(plan) || !find_pieces(plan, refusal))
    return false;
  if (rename_scratch(plan) && !start_again(plan, refusal))
    return false;
  for (connect_pieces(plan); merge_repeat(plan); connect_pieces(plan))
    if (!start_again(plan, refusal))
      return false;
  apply_profile(plan);
  order_pieces(plan);
  judge_kernels(plan);
  form_clusters(plan);
  weigh_plan(plan);
  return true;
}

struct task_plan *plan_tasks(struct arena *arena, struct lowering_request request,
                             const struct task_wishes *wishes, struct refusal *refusal) {
  struct code *code = lower_run(arena, request, refusal);
  if (!code)
    return NULL;
  struct task_plan *plan =
      NEW(arena, struct task_plan, .arena = arena, .wishes = wishes,
          .program = request.effects->program, .run = request.run, .remarks.arena = arena,
          .code = code, .prover = NEW(arena, struct prover, 0));
  const bool is_planned = run_passes(plan, refusal);
  close_prover(plan->prover);
  return is_planned ? plan : NULL;
}

bool is_task_region(const struct task_plan *plan) {
  return !plan->why_serial;
}

struct task_model finish_tasks(struct task_plan *plan, const char *name) {
  plan->model.name = name;
  place_tasks(plan);
  schedule_plan(plan);
  if (plan->why_serial)
    return plan->model;
  plan_tests_of_worth(plan);
  mark_independent_loops(plan);
  find_touches(plan);
  close_prover(plan->prover);
  find_extents(plan);
  EACH (piece, plan->pieces)
    if ((*piece)->is_split)
      divide_loop(plan, *piece);
  make_kernels(plan); /* of the loops as they are before they are fitted to vectors */
  flatten_loops(plan);
  fit_branches(plan);
  return plan->model;
}
