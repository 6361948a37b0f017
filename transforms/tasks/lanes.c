/* Whether the tasks are worth threads, and which core runs each. */
#include "transforms/tasks/gpu/passes.h"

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
  if (has_any && (!is_short || plan->wishes->instruments || plan->insists_on_gpu))
    return;
  plan->why_serial =
      is_short
          ? format(
                plan->arena,
                "it takes about %.2g microseconds, and threads pay only for %d that they can share",
                whole, plan->wishes->grain)
          : "no loop of it can be split, and each task needs the one before";
}

/* A fixed amount of work was weighed already, and a profile or on(gpu) needs every call. */
void plan_tests_of_worth(struct task_plan *plan) {
  if (!plan->wishes->instruments && !plan->insists_on_gpu && plan->shared_work->kind != RANGE_FIXED)
    plan->least_work = (int64_t)plan->wishes->grain * PICOSECONDS;
  EACH (cluster, plan->clusters)
    plan->has_sure_work |= !(*cluster)->tests.count && is_shared_work((*cluster)->pieces.items[0]);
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
  plan->model.guesses = describe_guesses(plan);
  plan->model.why_serial = plan->why_serial;
  EACH (cluster, plan->clusters)
    APPEND(plan->arena, &plan->model.tasks,
           (struct shown_task){unique_name(plan, &names, *cluster),
                               (*cluster)->pieces.items[0]->place, (*cluster)->microseconds,
                               (*cluster)->is_split, (*cluster)->gpus.count});
  EACH (edge, plan->edges)
    show_edge(plan, edge);
}

/* ---- The schedule ---- */

struct scheduler {
  struct task_plan *plan;
  struct platform platform;
  struct task_graph *graph;
  int *firsts; /* where each task's parts begin */
};

static int gpus_of(const struct scheduler *scheduler, int task) {
  return scheduler->platform.gpus ? scheduler->plan->clusters.items[task]->gpus.count : 0;
}

static int parts_of(const struct scheduler *scheduler, int task) {
  const int cores = (int)weft_least(scheduler->platform.cores, SHOWN_PART_LIMIT);
  if (gpus_of(scheduler, task))
    return gpus_of(scheduler, task);
  return scheduler->plan->clusters.items[task]->is_split ? cores : 1;
}

/* A split task is a part for each core, or for each of its GPUs. */
static void add_parts(struct scheduler *scheduler) {
  struct task_plan *plan = scheduler->plan;
  struct task_graph *graph = scheduler->graph;
  const int count = (int)plan->clusters.count;
  int *firsts = scheduler->firsts = NEW_ARRAY(plan->arena, int, plan->clusters.count + 1);
  for (int task = 0; task < count; task++)
    firsts[task + 1] = firsts[task] + parts_of(scheduler, task);
  graph->task_count = firsts[count];
  graph->tasks = NEW_ARRAY(plan->arena, struct task, (size_t)graph->task_count);
  for (int task = 0; task < count; task++) {
    const struct cluster *cluster = plan->clusters.items[task];
    const char *name = plan->model.tasks.items[task].name;
    const int parts = parts_of(scheduler, task);
    const bool is_on_gpu = gpus_of(scheduler, task);
    for (int part = 0; part < parts; part++)
      graph->tasks[firsts[task] + part] = (struct task){
          .name = parts > 1 ? format(plan->arena, "%s [%d/%d]", name, part + 1, parts) : name,
          .on_core = cluster->microseconds / parts,
          .on_gpu = is_on_gpu ? cluster->gpus.microseconds / parts : __builtin_inf()};
  }
}

/* A part takes its data from the parts of the other task that cover the same share. */
static void link_parts(const struct scheduler *scheduler, int from, int to, double copy) {
  const int sources = parts_of(scheduler, from), sinks = parts_of(scheduler, to);
  const double share = copy / (double)weft_greatest(sources, sinks);
  for (int source = 0; source < sources; source++)
    for (int sink = 0; sink < sinks; sink++) {
      const bool meet =
          source * sinks < (sink + 1) * sources && sink * sources < (source + 1) * sinks;
      add_edge(scheduler->plan->arena, scheduler->graph,
               (struct edge){scheduler->firsts[from] + source, scheduler->firsts[to] + sink,
                             HANDOFF, HANDOFF + (meet ? share : 0)});
    }
}

static struct lanes fill_lanes(const struct scheduler *scheduler, const struct schedule *schedule) {
  struct task_plan *plan = scheduler->plan;
  const int cores = scheduler->platform.cores;
  struct lanes lanes = {NEW_ARRAY(plan->arena, struct task_numbers, (size_t)cores), 1};
  for (int index = 0; index < scheduler->graph->task_count; index++) {
    const int part = schedule->order[index], processor = schedule->processor[part];
    int task = 0;
    while (scheduler->firsts[task + 1] <= part)
      task++;
    if (processor >= cores && gpus_of(scheduler, task) == 1)
      plan->clusters.items[task]->gpus.first = processor - cores;
    if (processor >= cores || CONTAINS(lanes.items[processor], task))
      continue;
    APPEND(plan->arena, &lanes.items[processor], task);
    lanes.count = (int)weft_greatest(lanes.count, processor + 1);
  }
  return lanes;
}

/* The sides are settled, so the scheduler gets a copy in which no core would take a kernel. */
static const struct task_graph *with_sides_fixed(const struct scheduler *scheduler) {
  struct arena *arena = scheduler->plan->arena;
  struct task_graph *graph = NEW(arena, struct task_graph, 0);
  *graph = *scheduler->graph;
  graph->tasks = NEW_ARRAY(arena, struct task, (size_t)graph->task_count);
  for (int part = 0; part < graph->task_count; part++) {
    graph->tasks[part] = scheduler->graph->tasks[part];
    if (graph->tasks[part].on_gpu < __builtin_inf())
      graph->tasks[part].on_core = scheduler->plan->offload->never;
  }
  return graph;
}

static struct lanes schedule_on(struct task_plan *plan, struct platform platform) {
  struct scheduler scheduler = {plan, platform, NEW(plan->arena, struct task_graph, 0), NULL};
  add_parts(&scheduler);
  if (platform.gpus)
    EACH (edge, plan->offload->edges)
      link_parts(&scheduler, edge->from, edge->to, edge->copy);
  else
    EACH (edge, plan->model.edges)
      link_parts(&scheduler, edge->from, edge->to, 0);
  order_tasks(plan->arena, scheduler.graph);
  plan->model.solution = schedule_tasks(plan->arena, with_sides_fixed(&scheduler), platform);
  plan->model.solution.graph = scheduler.graph;
  return fill_lanes(&scheduler, &plan->model.solution.schedule);
}

/* The cores need a schedule of their own, for when there is no GPU. */
void schedule_plan(struct task_plan *plan) {
  show_tasks(plan);
  plan->lanes = schedule_on(plan, (struct platform){.cores = plan->wishes->platform.cores});
  plan->model.solution.platform = plan->wishes->platform;
  if (plan->offload)
    plan->offload->lanes = schedule_on(plan, plan->wishes->platform);
}
