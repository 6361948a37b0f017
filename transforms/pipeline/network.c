/* A pipeline as a process network, with the scripts that runtime/pipelines/stages.c follows. */
#include "transforms/pipeline/plan.h"

#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/effort.h"
#include "analyzer/network/script.h"

enum {
  LIGHT_SLOT_COUNT = 256,
  SLOT_BUDGET = 1 << 20, /* bytes, of the slots beyond those that every process can hold */
  GUESSED_SIZE = 1 << 16,
  GUESSED_FRAME = 1 << 20,
};

static int first_process(const struct pipeline_plan *plan, int stage) {
  int count = 0;
  for (int earlier = 0; earlier < stage; earlier++)
    count += plan->pipeline->loop.stages.items[earlier].replicas;
  return count;
}

static int replicas_of(const struct pipeline_plan *plan, int stage) {
  return plan->pipeline->loop.stages.items[stage].replicas;
}

static int process_for(const struct pipeline_plan *plan, int stage, int iteration) {
  return first_process(plan, stage) + iteration % replicas_of(plan, stage);
}

static int last_stage(const struct pipeline_plan *plan) {
  return (int)plan->pipeline->loop.stages.count - 1;
}

/* One for each process and one that the last keeps; more let a stage run ahead in batches. */
static int count_slots(const struct pipeline_plan *plan) {
  int64_t size = 1;
  EACH (object, plan->pipeline->objects)
    if (object->has_versions)
      size += object->traits & WEFT_IS_WHOLE ? object->size
              : object->resource->is_pixels  ? GUESSED_FRAME
                                             : GUESSED_SIZE;
  const int64_t spare = SLOT_BUDGET / size;
  return first_process(plan, last_stage(plan) + 1) + 2 +
         (int)(spare < LIGHT_SLOT_COUNT ? spare : LIGHT_SLOT_COUNT);
}

static void add_processes(struct pipeline_plan *plan) {
  struct arena *arena = plan->pipeline->arena;
  EACH (stage, plan->pipeline->loop.stages) {
    const struct process_kind *kind =
        NEW(arena, struct process_kind, .name = stage->name, .traits = WEFT_OWN_THREAD);
    const double cost =
        stage->clauses && stage->clauses->microseconds > 0 ? stage->clauses->microseconds : 0;
    for (int replica = 0; replica < stage->replicas; replica++)
      APPEND(arena, &plan->network->processes,
             (struct process){stage->replicas > 1 ? format(arena, "%s_%d", stage->name, replica)
                                                  : stage->name,
                              kind, stage->place, .load = cost / stage->replicas});
  }
}

/* ---- Channels ---- */

static int channel_of(const struct pipeline_plan *plan, struct pipeline_link link) {
  EACH (known, plan->links)
    if (known->kind == link.kind && known->writer == link.writer && known->reader == link.reader)
      return (int)(known - plan->links.items);
  return -1;
}

/* The tokens of one kind, from a stage in one iteration to a stage `lag` iterations later. */
struct route {
  enum weft_link_kind kind;
  int from, to, lag;
};

struct routes {
  LIST(struct route);
};

static struct routes find_routes(const struct pipeline_plan *plan) {
  const struct pipeline *pipeline = plan->pipeline;
  const int last = last_stage(plan);
  struct routes routes = {0};
  unsigned long ordered = 0;
  EACH (spot, pipeline->ordered)
    ordered |= 1UL << spot->passage->stage;
  if (pipeline->waiter != NO_STAGE)
    APPEND(pipeline->arena, &routes,
           (struct route){WEFT_GRANTS_CREDIT, pipeline->last_exit->spot.passage->stage,
                          pipeline->waiter, 1});
  for (int stage = 0; stage < last; stage++)
    APPEND(pipeline->arena, &routes, (struct route){WEFT_PASSES_SLOT, stage, stage + 1, 0});
  APPEND(pipeline->arena, &routes, (struct route){WEFT_FREES_SLOT, last, 0, 0});
  for (int stage = 0; stage < last; stage++)
    if (ordered >> stage & 1)
      APPEND(pipeline->arena, &routes, (struct route){WEFT_CLEARS_WAY, last, stage, 1});
  return routes;
}

static struct pipeline_link link_for(const struct pipeline_plan *plan, struct route route,
                                     int iteration) {
  return (struct pipeline_link){route.kind, process_for(plan, route.from, iteration),
                                process_for(plan, route.to, iteration + route.lag)};
}

static void add_channels(struct pipeline_plan *plan, struct route route) {
  static const char *const words[] = {[WEFT_PASSES_SLOT] = "to",
                                      [WEFT_FREES_SLOT] = "frees",
                                      [WEFT_GRANTS_CREDIT] = "credits",
                                      [WEFT_CLEARS_WAY] = "clears"};
  struct arena *arena = plan->pipeline->arena;
  const struct process *processes = plan->network->processes.items;
  for (int iteration = 0; channel_of(plan, link_for(plan, route, iteration)) < 0; iteration++) {
    const struct pipeline_link link = link_for(plan, route, iteration);
    APPEND(arena, &plan->links, link);
    APPEND(arena, &plan->network->channels,
           (struct channel){format(arena, "%s_%s_%s", processes[link.writer].name, words[link.kind],
                                   processes[link.reader].name),
                            processes[link.reader].place, plan->slot_count, .writer = link.writer,
                            .reader = link.reader});
  }
}

/* ---- Scripts ---- */

struct playwright {
  const struct pipeline_plan *plan;
  struct routes routes;
  int stage;
  struct script *script;
  double work; /* of the stage, in one iteration */
};

static void add_move(const struct playwright *playwright, struct move move) {
  move.next = (int)playwright->script->count + 1;
  move.other = SCRIPT_END;
  move.size = 1;
  move.place = playwright->plan->pipeline->loop.stages.items[playwright->stage].place;
  APPEND(playwright->plan->pipeline->arena, playwright->script, move);
}

static void add_iteration(const struct playwright *playwright, int iteration) {
  const struct pipeline_plan *plan = playwright->plan;
  double work = playwright->work;
  for (const struct route *route = playwright->routes.items + playwright->routes.count;
       route-- > playwright->routes.items;)
    if (route->to == playwright->stage && iteration >= route->lag)
      add_move(playwright,
               (struct move){MOVE_READ, .channel = channel_of(
                                            plan, link_for(plan, *route, iteration - route->lag))});
  EACH (route, playwright->routes)
    if (route->from == playwright->stage) {
      add_move(playwright,
               (struct move){MOVE_WRITE,
                             .channel = channel_of(plan, link_for(plan, *route, iteration)),
                             .work = work});
      work = 0;
    }
  if (!playwright->stage)
    add_move(playwright, (struct move){MOVE_CHOOSE, .subject = "whether the loop goes on"});
}

static int common_multiple(int first, int second) {
  return first / (int)greatest_divisor(first, second) * second;
}

/* After its first iteration, a process repeats itself once all its peers have had their turns. */
static struct script *write_script(struct playwright playwright, int replica) {
  const struct pipeline_plan *plan = playwright.plan;
  const int stride = replicas_of(plan, playwright.stage);
  int period = stride;
  playwright.script = NEW(plan->pipeline->arena, struct script, 0);
  EACH (route, playwright.routes) {
    if (route->from == playwright.stage || route->to == playwright.stage)
      period = common_multiple(common_multiple(period, replicas_of(plan, route->from)),
                               replicas_of(plan, route->to));
    for (int count = 1; route->kind == WEFT_FREES_SLOT && route->from == playwright.stage &&
                        count < plan->slot_count;
         count++)
      add_move(&playwright,
               (struct move){MOVE_WRITE, .channel = channel_of(plan, link_for(plan, *route, 0))});
  }
  add_iteration(&playwright, replica);
  const int again = (int)playwright.script->count;
  for (int iteration = replica + stride; iteration <= replica + period; iteration += stride)
    add_iteration(&playwright, iteration);
  playwright.script->items[playwright.script->count - 1].next = again;
  return playwright.script;
}

/* Whether the first stage waits for an exit after which there is neither a call nor a loop. */
static bool is_serial(const struct pipeline *pipeline) {
  const struct staged_loop *loop = &pipeline->loop;
  const struct statements *body = &last_child(loop->loop)->children;
  const struct passage *exit = pipeline->waiter ? NULL : pipeline->last_exit->spot.passage;
  if (!exit || exit->role != PASSAGE_BODY)
    return false;
  for (int number = exit->statement->last + 1;
       number <= body->items[body->count - loop->motion.count - 1]->last; number++) {
    const struct statement *statement = loop->function->statements.items[number];
    if (statement->kind == STATEMENT_LOOP || any_own_expression(statement, is_any_call, NULL))
      return false;
  }
  return true;
}

void plan_network(struct pipeline_plan *plan) {
  const struct routes routes = find_routes(plan);
  plan->is_serial = is_serial(plan->pipeline);
  plan->slot_count = plan->is_serial ? 2 : count_slots(plan);
  plan->network = new_scripted_network(plan->pipeline->arena, "", plan->pipeline->loop.loop->place);
  add_processes(plan);
  EACH (route, routes)
    add_channels(plan, *route);
  plan->network->pipeline = plan;
  /* A stage may wait for its way to be cleared in any iteration, so for a proof it does in all. */
  struct process *process = plan->network->processes.items;
  for (int stage = 0; stage <= last_stage(plan); stage++)
    for (int replica = 0; replica < replicas_of(plan, stage); replica++)
      process++->script = write_script((struct playwright){plan, routes, .stage = stage}, replica);
}

/* ---- For a simulation ---- */

double trips_of_pipeline(struct arena *arena, const struct pipeline_plan *plan) {
  return trips_of_loop(arena, plan->program, plan->pipeline->loop.loop);
}

static double work_of_stage(const struct pipeline_plan *plan, const struct loop_stage *stage) {
  if (stage->clauses && stage->clauses->microseconds > 0)
    return stage->clauses->microseconds / MICROSECONDS_OF_WORK;
  double work = 1;
  EACH (passage, stage->passages)
    if (passage->role != PASSAGE_START)
      work += work_of_code(plan->pipeline->arena, plan->program, passage->statement,
                           passage->expression);
  return work;
}

/* Few calls wait for their way to be cleared, so here none does. */
struct network *model_iterations(const struct pipeline_plan *plan, long iterations) {
  struct arena *arena = plan->pipeline->arena;
  struct network *twin = arena_copy(arena, plan->network, sizeof *twin);
  struct process *process = twin->processes.items =
      arena_copy(arena, twin->processes.items, twin->processes.count * sizeof *process);
  struct routes routes = find_routes(plan);
  while (routes.items[routes.count - 1].kind == WEFT_CLEARS_WAY)
    routes.count--;
  struct script *alone = NEW(arena, struct script, 0), *idle = NEW(arena, struct script, 0);
  for (int stage = 0; stage <= last_stage(plan); stage++) {
    const double work = work_of_stage(plan, &plan->pipeline->loop.stages.items[stage]);
    alone->last_work += work * (double)iterations;
    for (int replica = 0; replica < replicas_of(plan, stage); replica++)
      process++->script =
          !plan->is_serial
              ? write_script((struct playwright){plan, routes, stage, .work = work}, replica)
          : stage ? idle
                  : alone;
  }
  return twin;
}
