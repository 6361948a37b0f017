/* Whether the tasks are worth threads, and which core runs each. */
#include "transforms/tasks/passes.h"

enum { SHOWN_PART_LIMIT = 16 };     /* the pool gives a split loop any further cores */
static const double HANDOFF = 0.25; /* microseconds, between two threads that are awake */

/* ---- Worth ---- */

static void mark_longest_path(struct task_plan *plan) {
  const size_t count = plan->clusters.count;
  double *tails = NEW_ARRAY(plan->arena, double, count);
  int *next = NEW_ARRAY(plan->arena, int, count), start = -1;
  for (size_t index = count; index--;) {
    struct cluster *cluster = plan->clusters.items[index];
    next[index] = -1;
    EACH (follower, cluster->followers)
      next[index] =
          next[index] < 0 || tails[*follower] > tails[next[index]] ? *follower : next[index];
    tails[index] = (cluster->is_split ? 0 : cluster->microseconds) +
                   (next[index] < 0 ? 0 : tails[next[index]]);
    start = start < 0 || tails[index] >= tails[start] ? (int)index : start;
    cluster->is_off_path = !cluster->is_split;
  }
  for (; start >= 0; start = next[start])
    plan->clusters.items[start]->is_off_path = false;
}

bool is_shared_work(const struct piece *piece) {
  return piece->is_split || (piece->cluster->is_off_path &&
                             (piece->cost.microseconds >= 1 || has_step(&piece->steps, STEP_LOOP)));
}

void weigh_plan(struct task_plan *plan) {
  struct algebra *algebra = &plan->code->algebra;
  struct cost shared = {range_between(algebra, 0, 0), 0};
  double whole = 0;
  bool has_any = false;
  mark_longest_path(plan);
  EACH (each, plan->pieces) {
    const struct piece *piece = *each;
    whole += piece->cost.microseconds;
    if (piece->is_split || piece->cluster->is_off_path) {
      shared.picoseconds = RANGE(algebra, add, piece->cost.picoseconds, shared.picoseconds);
      has_any |= is_shared_work(piece);
    }
  }
  plan->shared_work = shared.picoseconds;
  const bool is_short = !has_any ? whole < plan->wishes->grain : is_small(plan, shared, 1);
  if (has_any && (!is_short || plan->wishes->instruments))
    return;
  plan->why_serial =
      is_short
          ? format(
                plan->arena,
                "it takes about %.2g microseconds, and threads pay only for %d that they can share",
                whole, plan->wishes->grain)
          : "no loop of it can be split, and each task needs the one before";
}

/* ---- The model ---- */

static const char *unique_name(struct task_plan *plan, struct map *names,
                               const struct cluster *cluster) {
  struct strings parts = {0};
  struct text name = {.arena = plan->arena};
  EACH (piece, cluster->pieces)
    add_string(plan->arena, &parts, (*piece)->name);
  for (size_t index = 0; index < parts.count && index < 3; index++)
    text_join(&name, " + ", "%s", parts.items[index]);
  if (parts.count > 3)
    text_print(&name, " + %zu more", parts.count - 3);
  const char *chosen = text_string(&name);
  for (int number = 2; map_find_name(names, chosen); number++)
    chosen = format(plan->arena, "%s (%d)", text_string(&name), number);
  *map_name_slot(plan->arena, names, chosen) = plan;
  return chosen;
}

static void show_edge(struct task_plan *plan, const struct piece_edge *edge) {
  const int from = edge->from->cluster->number, to = edge->to->cluster->number;
  EACH (shown, plan->model.edges)
    if (shown->from == from && shown->to == to) {
      add_string(plan->arena, &shown->variables, edge->variable);
      return;
    }
  struct shown_edge shown = {.from = from, .to = to};
  add_string(plan->arena, &shown.variables, edge->variable);
  if (from != to)
    APPEND(plan->arena, &plan->model.edges, shown);
}

static void show_tasks(struct task_plan *plan) {
  struct map names = {0};
  plan->model.place = plan->run.statements[0]->place;
  plan->model.why_serial = plan->why_serial;
  EACH (cluster, plan->clusters)
    APPEND(plan->arena, &plan->model.tasks,
           (struct shown_task){unique_name(plan, &names, *cluster),
                               (*cluster)->pieces.items[0]->place, (*cluster)->microseconds,
                               (*cluster)->is_split});
  EACH (edge, plan->edges)
    show_edge(plan, edge);
}

/* ---- The schedule ---- */

/* A split task is a part for each core. Returns where each task's parts begin. */
static int *add_parts(struct task_plan *plan, struct task_graph *graph, int cores) {
  const size_t count = plan->model.tasks.count;
  int *firsts = NEW_ARRAY(plan->arena, int, count + 1);
  for (size_t task = 0; task < count; task++)
    firsts[task + 1] = firsts[task] + (plan->model.tasks.items[task].is_split ? cores : 1);
  graph->task_count = firsts[count];
  graph->tasks = NEW_ARRAY(plan->arena, struct task, (size_t)graph->task_count);
  for (size_t task = 0; task < count; task++) {
    const struct shown_task *shown = &plan->model.tasks.items[task];
    const int parts = firsts[task + 1] - firsts[task];
    for (int part = 0; part < parts; part++)
      graph->tasks[firsts[task] + part] = (struct task){
          .name = parts > 1 ? format(plan->arena, "%s [%d/%d]", shown->name, part + 1, parts)
                            : shown->name,
          .on_core = shown->cost / parts,
          .on_gpu = __builtin_inf()};
  }
  return firsts;
}

static void fill_lanes(struct task_plan *plan, const int *firsts) {
  const struct solution *solution = &plan->model.solution;
  plan->lanes = NEW_ARRAY(plan->arena, struct task_numbers, (size_t)solution->platform.cores);
  for (int index = 0; index < solution->graph->task_count; index++) {
    const int part = solution->schedule.order[index], core = solution->schedule.processor[part];
    int task = 0;
    while (firsts[task + 1] <= part)
      task++;
    if (!CONTAINS(plan->lanes[core], task))
      APPEND(plan->arena, &plan->lanes[core], task);
    plan->lane_count = core < plan->lane_count ? plan->lane_count : core + 1;
  }
}

void schedule_plan(struct task_plan *plan) {
  const struct platform platform = plan->wishes->platform;
  struct task_graph *graph = NEW(plan->arena, struct task_graph, 0);
  show_tasks(plan);
  const int *firsts = add_parts(plan, graph, (int)weft_least(platform.cores, SHOWN_PART_LIMIT));
  EACH (edge, plan->model.edges)
    for (int from = firsts[edge->from]; from < firsts[edge->from + 1]; from++)
      for (int to = firsts[edge->to]; to < firsts[edge->to + 1]; to++)
        add_edge(plan->arena, graph, (struct edge){from, to, HANDOFF, HANDOFF});
  order_tasks(plan->arena, graph);
  plan->model.solution = schedule_tasks(plan->arena, graph, platform);
  fill_lanes(plan, firsts);
}
