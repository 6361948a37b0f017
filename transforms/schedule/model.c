#include "transforms/schedule/model.h"

#include <math.h>

/* A linear expression, while it is being built. GLPK counts from 1. */
struct sum {
  int count;
  int *columns;
  double *factors;
};

struct builder {
  struct model model;
  struct arena *arena;
  const struct task_graph *graph;
  struct platform platform;
  double horizon;
  struct sum sum;
};

static int add_column(struct builder *builder, const char *name, int kind, double low,
                      double high) {
  glp_prob *program = builder->model.program;
  const int column = glp_add_cols(program, 1);
  glp_set_col_name(program, column, name);
  glp_set_col_kind(program, column, kind);
  glp_set_col_bnds(program, column, low < high ? GLP_DB : GLP_FX, low, high);
  return column;
}

static void add_term(struct builder *builder, int column, double factor) {
  struct sum *sum = &builder->sum;
  int index = 1;
  while (index <= sum->count && sum->columns[index] != column)
    index++;
  if (column && index > sum->count) {
    sum->count = index;
    sum->columns[index] = column;
    sum->factors[index] = 0;
  }
  if (column)
    sum->factors[index] += factor;
}

/* Adds the row that relates the sum so far to `value`, and starts another sum. */
static void end_row(struct builder *builder, int relation, double value) {
  glp_prob *program = builder->model.program;
  const int row = glp_add_rows(program, 1);
  glp_set_mat_row(program, row, builder->sum.count, builder->sum.columns, builder->sum.factors);
  glp_set_row_bnds(program, row, relation, value, value);
  builder->sum.count = 0;
}

static double scaled(const struct builder *builder, double time) {
  return time / builder->model.unit;
}

static void add_cost(struct builder *builder, int task, int processor, double factor) {
  add_term(builder, builder->model.runs_on[task][processor],
           factor * scaled(builder,
                           task_cost(&builder->graph->tasks[task], builder->platform, processor)));
}

/* The time from the end of `earlier` to the moment in `column`. */
static void add_delay(struct builder *builder, int earlier, int column) {
  add_term(builder, column, 1);
  add_term(builder, builder->model.start[earlier], -1);
  for (int processor = 0; processor < processor_count(builder->platform); processor++)
    add_cost(builder, earlier, processor, -1);
}

/* ---- Tasks ---- */

/* Processors of one kind are alike, so they may be numbered in the order of their first tasks. */
static bool may_run(const struct builder *builder, int index, int processor) {
  const struct task *task = &builder->graph->tasks[builder->graph->order[index]];
  const int among_its_kind =
      processor - (is_gpu(builder->platform, processor) ? builder->platform.cores : 0);
  return among_its_kind <= index &&
         task_cost(task, builder->platform, processor) <= builder->horizon;
}

static void break_symmetry(struct builder *builder, int index, int processor) {
  const int *order = builder->graph->order;
  if (processor == 0 || processor == builder->platform.cores ||
      !builder->model.runs_on[order[index]][processor])
    return;
  add_term(builder, builder->model.runs_on[order[index]][processor], -1);
  for (int earlier = 0; earlier < index; earlier++)
    add_term(builder, builder->model.runs_on[order[earlier]][processor - 1], 1);
  end_row(builder, GLP_LO, 0);
}

static void add_task(struct builder *builder, int index) {
  struct model *model = &builder->model;
  const struct problem *problem = model->problem;
  const int task = builder->graph->order[index], count = processor_count(builder->platform);
  model->start[task] =
      add_column(builder, format(builder->arena, "start_%d", task), GLP_CV,
                 scaled(builder, problem->head[task]),
                 scaled(builder, builder->horizon - problem->tail[task] - problem->least[task]));
  int *runs_on = model->runs_on[task] = NEW_ARRAY(builder->arena, int, count);
  for (int processor = 0; processor < count; processor++) {
    const char *name = format(builder->arena, "on_%d_%s", task,
                              processor_name(builder->arena, builder->platform, processor));
    runs_on[processor] =
        may_run(builder, index, processor) ? add_column(builder, name, GLP_BV, 0, 1) : 0;
    add_term(builder, runs_on[processor], 1);
  }
  end_row(builder, GLP_FX, 1);
  for (int processor = 0; processor < count; processor++)
    break_symmetry(builder, index, processor);
  add_delay(builder, task, model->makespan);
  end_row(builder, GLP_LO, scaled(builder, problem->tail[task]));
}

static void add_load(struct builder *builder, int processor) {
  add_term(builder, builder->model.makespan, 1);
  for (int task = 0; task < builder->graph->task_count; task++)
    add_cost(builder, task, processor, -1);
  end_row(builder, GLP_LO, 0);
}

/* ---- Edges ---- */

/* The edge is paid for if the task `here` is on the processor and the task `there` is not. */
static void add_crossing(struct builder *builder, const struct edge *edge, int processor, int here,
                         int there) {
  int *const *runs_on = builder->model.runs_on;
  const bool is_copy = is_gpu(builder->platform, processor);
  const double cost = scaled(builder, is_copy ? edge->copy : edge->handoff);
  if (!runs_on[here][processor] || cost == 0)
    return;
  add_delay(builder, edge->from, builder->model.start[edge->to]);
  add_term(builder, runs_on[here][processor], -cost);
  add_term(builder, runs_on[there][processor], cost);
  for (int gpu = builder->platform.cores; !is_copy && gpu < processor_count(builder->platform);
       gpu++)
    add_term(builder, runs_on[there][gpu], cost); /* then it is a copy instead */
  end_row(builder, GLP_LO, 0);
}

static void add_dependence(struct builder *builder, const struct edge *edge) {
  add_delay(builder, edge->from, builder->model.start[edge->to]);
  end_row(builder, GLP_LO, 0);
  for (int processor = 0; processor < processor_count(builder->platform); processor++) {
    add_crossing(builder, edge, processor, edge->from, edge->to);
    add_crossing(builder, edge, processor, edge->to, edge->from);
  }
}

/* ---- Tasks that no path orders ---- */

/* Returns a column that, at 1, has `earlier` end before `later` starts. */
static int add_turn(struct builder *builder, int earlier, int later) {
  const struct problem *problem = builder->model.problem;
  const double overlap =
      scaled(builder, fmax(0, builder->horizon - problem->tail[earlier] - problem->head[later]));
  const int column =
      add_column(builder, format(builder->arena, "before_%d_%d", earlier, later), GLP_BV, 0, 1);
  add_delay(builder, earlier, builder->model.start[later]);
  add_term(builder, column, -overlap);
  end_row(builder, GLP_LO, -overlap);
  return column;
}

static void add_pair(struct builder *builder, int first, int second) {
  int *const *runs_on = builder->model.runs_on;
  const int forwards = add_turn(builder, first, second),
            backwards = add_turn(builder, second, first);
  for (int processor = 0; processor < processor_count(builder->platform); processor++) {
    if (!runs_on[first][processor] || !runs_on[second][processor])
      continue;
    add_term(builder, forwards, 1);
    add_term(builder, backwards, 1);
    add_term(builder, runs_on[first][processor], -1);
    add_term(builder, runs_on[second][processor], -1);
    end_row(builder, GLP_LO, -1);
  }
}

static void add_pairs(struct builder *builder, int index) {
  const struct task_graph *graph = builder->graph;
  bool *follows = NEW_ARRAY(builder->arena, bool, graph->task_count);
  follows[graph->order[index]] = true;
  for (int later = index + 1; later < graph->task_count; later++) {
    const int task = graph->order[later];
    EACH (edge, graph->tasks[task].inputs)
      follows[task] |= follows[edge->from];
    if (!follows[task])
      add_pair(builder, graph->order[index], task);
  }
}

struct model build_model(const struct problem *problem, double horizon, double unit) {
  const struct task_graph *graph = problem->graph;
  struct arena *arena = problem->arena;
  const int longest_row = graph->task_count + 2 * processor_count(problem->platform) + 4;
  struct builder builder = {
      .model = {.problem = problem,
                .program = glp_create_prob(),
                .unit = unit,
                .start = NEW_ARRAY(arena, int, graph->task_count),
                .runs_on = NEW_ARRAY(arena, int *, graph->task_count)},
      .arena = arena,
      .graph = graph,
      .platform = problem->platform,
      .horizon = horizon,
      .sum = {0, NEW_ARRAY(arena, int, longest_row), NEW_ARRAY(arena, double, longest_row)}};
  builder.model.makespan =
      add_column(&builder, "makespan", problem->is_integral && unit == 1 ? GLP_IV : GLP_CV,
                 fmin(problem->lower_bound, horizon) / unit, horizon / unit);
  glp_set_obj_coef(builder.model.program, builder.model.makespan, 1);
  for (int index = 0; index < graph->task_count; index++)
    add_task(&builder, index);
  for (int processor = 0; processor < processor_count(problem->platform); processor++)
    add_load(&builder, processor);
  for (int index = 0; index < graph->task_count; index++) {
    EACH (edge, graph->tasks[graph->order[index]].inputs)
      add_dependence(&builder, edge);
    add_pairs(&builder, index);
  }
  return builder.model;
}
