/* Asks GLPK for a schedule that is shorter than the one in hand. If there is none, that is
 * a proof. */
#include "transforms/schedule/model.h"

#include <math.h>
#include <setjmp.h>

enum {
  TASK_LIMIT = 30,       /* beyond which the search finds and proves next to nothing */
  WORK_LIMIT = 20000000, /* simplex iterations and nodes, times rows */
  NODE_WORK = 10,
  EXACT_LIMIT = 20000, /* for a makespan whose last unit GLPK's tolerances can tell */
  SCALED_HORIZON = 1000,
};

/* Of the makespan: where costs are not small whole numbers, a smaller gain is not looked for. */
static const double RESOLUTION = 1e-5;

struct progress {
  const struct model *model;
  long nodes;
  double bound;
};

static long work_done(const struct progress *progress) {
  glp_prob *program = progress->model->program;
  return (glp_get_it_cnt(program) + NODE_WORK * progress->nodes) * glp_get_num_rows(program);
}

/* Processors are settled before turns, which then mostly follow. */
static void branch_on_processors(glp_tree *tree, const struct model *model) {
  const struct problem *problem = model->problem;
  int best = 0;
  double best_weight = 0;
  for (int task = 0; task < problem->graph->task_count; task++)
    for (int processor = 0; processor < processor_count(problem->platform); processor++) {
      const int column = model->runs_on[task][processor];
      if (!column || !glp_ios_can_branch(tree, column))
        continue;
      const double value = glp_get_col_prim(model->program, column);
      const double weight = fmin(value, 1 - value) * (1 + problem->least[task] / model->unit);
      if (weight > best_weight) {
        best = column;
        best_weight = weight;
      }
    }
  if (best)
    glp_ios_branch_upon(tree, best, GLP_UP_BRNCH);
}

static void steer(glp_tree *tree, void *context) {
  struct progress *progress = context;
  if (glp_ios_reason(tree) == GLP_IBRANCH)
    branch_on_processors(tree, progress->model);
  if (glp_ios_reason(tree) != GLP_ISELECT)
    return;
  progress->nodes++;
  progress->bound = fmax(progress->bound, glp_ios_node_bound(tree, glp_ios_best_node(tree)));
  if (work_done(progress) > WORK_LIMIT)
    glp_ios_terminate(tree);
}

/* Returns a bound for the model's makespan, which is infinite if it has no solution. */
static double solve(const struct model *model) {
  glp_prob *program = model->program;
  glp_smcp relaxed;
  glp_init_smcp(&relaxed);
  relaxed.meth = GLP_DUALP;
  relaxed.it_lim = WORK_LIMIT / glp_get_num_rows(program);
  if (glp_simplex(program, &relaxed) != 0)
    return 0;
  if (glp_get_status(program) != GLP_OPT)
    return glp_get_status(program) == GLP_NOFEAS ? INFINITY : 0;

  struct progress progress = {.model = model, .bound = glp_get_obj_val(program)};
  glp_iocp search;
  glp_init_iocp(&search);
  search.cb_func = steer;
  search.cb_info = &progress;
  search.br_tech = GLP_BR_MFV;
  search.tol_int = 1e-7;
  glp_intopt(program, &search);
  const int status = glp_mip_status(program);
  if (status == GLP_NOFEAS)
    return INFINITY;
  return status == GLP_OPT ? glp_mip_obj_val(program) : progress.bound;
}

/* The model's times are right only within GLPK's tolerances, so only their order is taken. */
static struct schedule read_solution(const struct model *model) {
  const struct problem *problem = model->problem;
  struct schedule schedule = new_schedule(problem);
  for (int task = 0; task < problem->graph->task_count; task++) {
    for (int processor = 0; processor < processor_count(problem->platform); processor++) {
      const int column = model->runs_on[task][processor];
      if (column && glp_mip_col_val(model->program, column) > 0.5)
        schedule.processor[task] = processor;
    }
    schedule.start[task] = glp_mip_col_val(model->program, model->start[task]) * model->unit;
    schedule.finish[task] =
        schedule.start[task] +
        task_cost(&problem->graph->tasks[task], problem->platform, schedule.processor[task]);
  }
  order_by_times(problem, &schedule);
  return schedule;
}

static void improve(struct problem *problem, struct schedule *schedule) {
  const bool is_exact = problem->is_integral && schedule->makespan <= EXACT_LIMIT;
  const double step = is_exact ? 1 : schedule->makespan * RESOLUTION;
  const struct model model = build_model(problem, schedule->makespan - step,
                                         is_exact ? 1 : schedule->makespan / SCALED_HORIZON);
  const double bound = solve(&model) * model.unit;
  const int status = glp_mip_status(model.program);
  if (status == GLP_OPT || status == GLP_FEAS) {
    const struct schedule found = read_solution(&model);
    *schedule = found.makespan < schedule->makespan ? found : *schedule;
  }
  const double safe_bound = is_exact ? ceil(bound - 0.01) : bound - step / 2;
  const bool is_closed = safe_bound > schedule->makespan - step;
  problem->lower_bound = is_closed ? schedule->makespan : fmax(problem->lower_bound, safe_bound);
}

static void escape(void *point) {
  longjmp(*(jmp_buf *)point, 1);
}

static int keep_silent(void *context, const char *text) {
  (void)context;
  (void)text;
  return 1;
}

/* Costs that span many powers of ten can trip GLPK's assertions. The schedule in hand
 * then stands. */
void solve_program(struct problem *problem, struct schedule *schedule) {
  if (problem->graph->task_count > TASK_LIMIT || is_proved(problem, schedule))
    return;
  jmp_buf point;
  glp_term_hook(keep_silent, NULL);
  glp_error_hook(escape, &point);
  if (!setjmp(point))
    improve(problem, schedule);
  glp_free_env();
}

bool write_model(struct arena *arena, const struct solution *solution, const char *path) {
  const struct problem problem = make_problem(arena, solution->graph, solution->platform);
  glp_term_out(GLP_OFF);
  const double horizon = solution->schedule.makespan * (problem.is_integral ? 1 : 1 + RESOLUTION);
  const struct model model = build_model(&problem, horizon, 1);
  const bool is_written = glp_write_lp(model.program, NULL, path) == 0;
  glp_delete_prob(model.program);
  glp_free_env();
  return is_written;
}
