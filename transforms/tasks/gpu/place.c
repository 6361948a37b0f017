/* Decides between the cores and the GPUs, with the copies counted.
 *
 * The scheduler sees all cores as one processor, and all GPUs as another. What a task takes from
 * before the region or leaves for after it is a part of its cost on the GPUs. What passes between
 * two tasks is on their edge, and costs nothing while both are on one side. */
#include "transforms/tasks/gpu/passes.h"

#include <math.h>
#include <weft/cuda/module.h>

/* Of no GPU in particular; a profile takes their place. */
static const double LINK_RATE = 15e3, STAGING_RATE = 5e3; /* bytes a microsecond */
static const double LAUNCH = 10, COPY = 10;               /* microseconds */
static const double CORES_A_GPU = 200, THREADS_A_CORE = 50;

/* Sizes that only the guard knows are taken to be large, and it keeps small calls on the cores. */
static const double LARGE_NEST = 1 << 22;
enum { LEAST_GRAINS = 25 };

/* An array, or a part of one, that a task reads or writes. */
struct datum {
  const struct memory_access *access;
  double bytes;
  bool is_written;
};

struct weighed_task {
  struct {
    LIST(struct datum);
  } data;
  double on_cores, on_gpu;
  enum placement wish;
};

struct placer {
  struct task_plan *plan;
  struct weighed_task *tasks;
  int count;
  double bytes_a_microsecond;
  struct edges edges;
};

/* ---- Pieces ---- */

static int open_depth(const struct trace *trace, const struct piece *piece) {
  int most = 0;
  EACH (access, piece->accesses) {
    int depth = 0;
    for (const struct loop *loop = (*access)->loop; loop; loop = loop->parent)
      depth += guessed_trips(trace, loop, 1) != guessed_trips(trace, loop, GUESSED_SIZE);
    most = (int)weft_greatest(most, depth);
  }
  return most;
}

/* The trips to assume for each loop that is open: a profile's estimate shows what they were. */
static double assumed_size(const struct trace *trace, const struct piece *piece) {
  const double root = 1.0 / (double)weft_greatest(open_depth(trace, piece), 1);
  if (!piece->timing)
    return pow(LARGE_NEST, root);
  const struct mean mean =
      piece->timing->on_cores.is_known ? piece->timing->on_cores : piece->timing->on_gpus;
  const double usual = guessed_microseconds(trace, &piece->steps, GUESSED_SIZE);
  return usual > 0 ? GUESSED_SIZE * pow(mean.estimated / usual, root) : GUESSED_SIZE;
}

static double time_on_core(const struct trace *trace, const struct piece *piece, double size) {
  const bool is_settled = piece->cost.picoseconds->kind == RANGE_FIXED ||
                          (piece->timing && piece->timing->on_cores.is_known);
  return is_settled ? piece->cost.microseconds : guessed_microseconds(trace, &piece->steps, size);
}

static double time_on_gpu(const struct trace *trace, const struct piece *piece, double size) {
  if (piece->timing && piece->timing->on_gpus.is_known)
    return piece->timing->on_gpus.measured;
  const double threads = guessed_trips(trace, piece->loop, size) *
                         (piece->gpu->team_loops.count ? piece->gpu->threads : 1);
  return LAUNCH +
         time_on_core(trace, piece, size) / fmin(CORES_A_GPU, fmax(threads, 1) / THREADS_A_CORE);
}

static double bytes_of(struct task_plan *plan, const struct memory_access *access, double size) {
  const struct weft_range sure = access->at.bytes->sure;
  double bytes = (double)access->at.size;
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    if (access->at.offset->traits & TRAIT_DATA ||
        term_mentions(&plan->code->algebra, access->at.offset, loop->counter))
      bytes *= guessed_trips(plan->trace, loop, size);
  return fmax(0, fmin(bytes, (double)sure.high - (double)sure.low + 1));
}

/* What a task reads after writing it, or reads again, needs no further copy. */
static void add_datum(struct arena *arena, struct weighed_task *task, struct datum datum) {
  EACH (known, task->data)
    if (may_overlap(known->access, datum.access) && (known->is_written || !datum.is_written)) {
      known->bytes =
          known->is_written == datum.is_written ? fmax(known->bytes, datum.bytes) : known->bytes;
      return;
    }
  APPEND(arena, &task->data, datum);
}

static struct weighed_task weigh_task(struct task_plan *plan, const struct cluster *cluster) {
  struct weighed_task task = {.wish = cluster->is_split ? gpu_wish(cluster->pieces.items[0])
                                                        : PLACED_ON_CPU};
  EACH (each, cluster->pieces) {
    const struct piece *piece = *each;
    const double size = assumed_size(plan->trace, piece);
    task.on_cores += time_on_core(plan->trace, piece, size) /
                     (cluster->is_split ? plan->wishes->platform.cores : 1);
    task.on_gpu += task.wish == PLACED_ON_CPU ? INFINITY : time_on_gpu(plan->trace, piece, size);
    EACH (access, piece->accesses) {
      if (!is_on_stack(*access))
        add_datum(plan->arena, &task,
                  (struct datum){*access, bytes_of(plan, *access, size), (*access)->is_written});
    }
  }
  return task;
}

/* ---- Copies ---- */

/* To one GPU. The cores pass every byte through pinned memory, and all GPUs share them. */
static double copy_rate(const struct task_plan *plan) {
  const struct profiled_region *profile = plan->profile;
  const struct platform platform = plan->wishes->platform;
  if (profile && profile->copied_bytes > 0 && profile->copy_microseconds > 0)
    return profile->copied_bytes / profile->copy_microseconds;
  return fmin(LINK_RATE, STAGING_RATE * platform.cores / platform.gpus);
}

static double copy_time(const struct placer *placer, double bytes) {
  return bytes > 0 ? COPY + bytes / placer->bytes_a_microsecond : 0;
}

/* The most that a task has read, or written, of a datum. */
static double bytes_in(const struct weighed_task *task, const struct datum *datum, bool written) {
  double bytes = 0;
  EACH (other, task->data)
    if (other->is_written == written && may_overlap(other->access, datum->access))
      bytes = fmax(bytes, fmin(other->bytes, datum->bytes));
  return bytes;
}

static void add_copy(struct placer *placer, int from, int to, double time) {
  EACH (edge, placer->edges)
    if (edge->from == from && edge->to == to) {
      edge->copy += time;
      return;
    }
  APPEND(placer->plan->arena, &placer->edges, (struct edge){from, to, 0, time});
}

/* Those that read an input share the cost of its one upload. */
static void count_read(struct placer *placer, int reader, const struct datum *datum) {
  double lacking = datum->bytes;
  int readers = 0;
  for (int writer = reader; writer-- && lacking > 0;) {
    const double bytes = fmin(lacking, bytes_in(&placer->tasks[writer], datum, true));
    if (bytes > 0)
      add_copy(placer, writer, reader, copy_time(placer, bytes));
    lacking -= bytes;
  }
  for (const struct weighed_task *task = placer->tasks; task < placer->tasks + placer->count;
       task++)
    readers += task->wish != PLACED_ON_CPU && bytes_in(task, datum, false) >= datum->bytes / 2;
  placer->tasks[reader].on_gpu += copy_time(placer, lacking) / fmax(readers, 1);
}

static void count_write(struct placer *placer, int writer, const struct datum *datum) {
  const struct term *base = datum->access->at.base;
  double lasting = base && is_own_memory(given_of(base)) ? 0 : datum->bytes;
  for (int later = writer + 1; later < placer->count; later++)
    lasting -= bytes_in(&placer->tasks[later], datum, true);
  placer->tasks[writer].on_gpu += copy_time(placer, lasting);
}

static void weigh_tasks(struct placer *placer) {
  struct task_plan *plan = placer->plan;
  EACH (cluster, plan->clusters) {
    placer->tasks[(*cluster)->number] = weigh_task(plan, *cluster);
    EACH (follower, (*cluster)->followers)
      add_copy(placer, (*cluster)->number, *follower, 0);
  }
  for (int task = 0; task < placer->count; task++)
    EACH (datum, placer->tasks[task].data)
      (datum->is_written ? count_write : count_read)(placer, task, datum);
}

/* ---- The choice ---- */

static double unpayable_cost(const struct placer *placer) {
  double all = 1;
  for (int task = 0; task < placer->count; task++)
    all += placer->tasks[task].on_cores * placer->plan->wishes->platform.cores +
           (placer->tasks[task].wish == PLACED_ON_CPU ? 0 : placer->tasks[task].on_gpu);
  EACH (edge, placer->edges)
    all += edge->copy + 1;
  return 2 * all;
}

static int gpus_for(const struct placer *placer, int task) {
  const struct task_wishes *wishes = placer->plan->wishes;
  const bool is_large = placer->tasks[task].on_gpu >= LEAST_GRAINS * wishes->grain;
  return is_large ? (int)weft_least(wishes->platform.gpus, WEFT_GPU_LIMIT) : 1;
}

/* With no grain all work is shared, whatever it costs; and a profile needs every kernel's time. */
static struct schedule choose_sides(const struct placer *placer, double never) {
  struct arena *arena = placer->plan->arena;
  const struct task_wishes *wishes = placer->plan->wishes;
  struct task_graph *graph = NEW(arena, struct task_graph, .task_count = placer->count,
                                 .tasks = NEW_ARRAY(arena, struct task, (size_t)placer->count));
  for (int task = 0; task < placer->count; task++) {
    const struct weighed_task *weighed = &placer->tasks[task];
    const bool must = weighed->wish == PLACED_ON_GPU ||
                      (weighed->wish == PLACED_ANYWHERE && (!wishes->grain || wishes->instruments));
    graph->tasks[task] = (struct task){.on_core = must ? never : weighed->on_cores,
                                       .on_gpu = weighed->on_gpu / gpus_for(placer, task)};
  }
  EACH (edge, placer->edges) {
    const int links = (int)weft_least(gpus_for(placer, edge->from), gpus_for(placer, edge->to));
    add_edge(arena, graph, (struct edge){edge->from, edge->to, 0, edge->copy / links});
  }
  order_tasks(arena, graph);
  return schedule_tasks(arena, graph, (struct platform){1, 1}).schedule;
}

/* In microseconds of a core. With less work for its kernels, a run stays on the cores. */
static int64_t least_work(const struct task_plan *plan) {
  const bool is_forced = plan->insists_on_gpu || plan->wishes->instruments;
  return is_forced ? 0 : (int64_t)plan->wishes->grain * LEAST_GRAINS;
}

static bool repays_the_trip(const struct placer *placer, const struct schedule *sides) {
  double work = 0;
  for (int task = 0; task < placer->count; task++)
    work += sides->processor[task] ? placer->tasks[task].on_cores : 0;
  return work * placer->plan->wishes->platform.cores >= (double)least_work(placer->plan);
}

static struct offload *start_offload(const struct placer *placer, double never) {
  struct task_plan *plan = placer->plan;
  return NEW(
      plan->arena, struct offload, .edges = placer->edges, .never = never,
      .first =
          add_given(plan->code, long_type, (struct given){.kind = GIVEN_TRIP, .name = "first"}),
      .end = add_given(plan->code, long_type, (struct given){.kind = GIVEN_TRIP, .name = "end"}),
      .least_work = least_work(plan) * PICOSECONDS);
}

void place_tasks(struct task_plan *plan) {
  if (!plan->wishes->platform.gpus || plan->why_serial)
    return;
  struct placer placer = {.plan = plan,
                          .tasks =
                              NEW_ARRAY(plan->arena, struct weighed_task, plan->clusters.count),
                          .count = (int)plan->clusters.count,
                          .bytes_a_microsecond = copy_rate(plan)};
  weigh_tasks(&placer);
  const double never = unpayable_cost(&placer);
  const struct schedule sides = choose_sides(&placer, never);
  if (!repays_the_trip(&placer, &sides))
    return;
  EACH (each, plan->clusters) {
    struct cluster *cluster = *each;
    if (!sides.processor[cluster->number])
      continue;
    cluster->gpus.count = gpus_for(&placer, cluster->number);
    cluster->gpus.microseconds = placer.tasks[cluster->number].on_gpu;
    plan->offload = plan->offload ? plan->offload : start_offload(&placer, never);
  }
}
