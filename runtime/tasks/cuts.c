/* All of it is in integers, which raise no floating-point exception. */
#include "runtime/tasks/cuts.h"

#include "runtime/threads/count.h"

#include <weft/vector/constant.h>

enum {
  SHORT_PART = 5000000, /* picoseconds; a shorter one costs more to hand over than it saves */
  LONG_PART = 200000000,
  USUAL_ROUNDS = 4, /* parts for each thread, so that a slow thread holds the others up briefly */
  MOST_ROUNDS = 16, /* of long parts */
  BYTE_PICOSECONDS = 250,  /* to zero and merge a part's memory */
  MERGE_SHARE = 32,        /* balance is worth one part in so many of a thread's time */
  PART_MEMORY = 256 << 20, /* for all parts of a task */
  STRIP_BYTES = 32 << 10,
  GRAIN = 64,       /* trips that are whole vectors and cache lines, whatever the type */
  SMALL_TRIP = 256, /* bytes */
};

/* A task's pieces together, within bounds that rule out overflow. */
struct total {
  long picoseconds, trip_bytes, part_size;
};

static long add_up_to(long limit, long sum, long term) {
  return sum + weft_clamp(term, 0, limit - sum);
}

static struct total total_of(const struct weft_task *task, const struct weft_load *loads) {
  struct total total = {0};
  for (int index = 0; index < task->pieces.count; index++) {
    const struct weft_load *const load = &loads[task->pieces.items[index]];
    const long part_size = load->part_size < PART_MEMORY ? (long)load->part_size : PART_MEMORY;
    total.picoseconds = add_up_to(__LONG_MAX__, total.picoseconds, load->picoseconds);
    total.trip_bytes = add_up_to(STRIP_BYTES, total.trip_bytes, weft_greatest(load->trip_bytes, 1));
    total.part_size = add_up_to(PART_MEMORY, total.part_size, part_size);
  }
  return total;
}

/* Parts beyond one for each thread only improve the balance, and their merging is serial. */
static long count_rounds(struct total total, long threads) {
  const long share = total.picoseconds / threads;
  const long merging = total.part_size * BYTE_PICOSECONDS * threads;
  const long wanted = weft_clamp(share / LONG_PART, USUAL_ROUNDS, MOST_ROUNDS);
  return weft_clamp(share / (SHORT_PART + merging * MERGE_SHARE), 1, wanted);
}

static int count_parts(struct total total, long trips, const struct weft_thread_count *count) {
  const long threads = count->threads;
  if (threads == 1)
    return 1;
  long parts = threads * count_rounds(total, threads);
  if (!count->requested)
    parts =
        weft_least(parts, total.picoseconds / (SHORT_PART + total.part_size * BYTE_PICOSECONDS));
  parts = weft_least(parts, PART_MEMORY / weft_greatest(total.part_size, 1));
  return (int)weft_greatest(weft_least(parts, trips), 1);
}

static long strip_of(struct total total) {
  const long trips = STRIP_BYTES / total.trip_bytes;
  return trips < GRAIN ? trips : trips / GRAIN * GRAIN;
}

static struct weft_cut cut_task(const struct weft_task *task, const struct weft_load *loads,
                                struct total total, const struct weft_thread_count *count) {
  if (!task->is_split || task->pieces.count < 1)
    return (struct weft_cut){.trips = 1, .grain = 1, .strip = 1, .parts = 1};
  const long trips = weft_greatest(loads[task->pieces.items[0]].trips, 0);
  const int parts = count_parts(total, trips, count);
  const bool are_many = trips / parts >= 4L * GRAIN;
  const bool are_small = total.trip_bytes / task->pieces.count <= SMALL_TRIP;
  return (struct weft_cut){.trips = trips,
                           .grain = are_many && are_small ? GRAIN : 1,
                           .strip = task->pieces.count > 1 ? strip_of(total) : trips,
                           .parts = parts};
}

void weft_cut_tasks(struct weft_execution *execution) {
  const struct weft_graph *const graph = execution->graph;
  const struct weft_thread_count *const count = weft_thread_count();
  long parts = 0, worthy_parts = 0;
  for (int index = 0; index < graph->task_count; index++) {
    static const struct weft_task nothing;
    const struct weft_task *const task =
        weft_is_remote(execution, index) ? &nothing : &graph->tasks[index];
    const struct total total = total_of(task, execution->loads);
    execution->cuts[index] = cut_task(task, execution->loads, total, count);
    parts += execution->cuts[index].parts;
    if (count->requested || total.picoseconds >= SHORT_PART)
      worthy_parts += execution->cuts[index].parts;
  }
  const long useful = weft_least(parts, weft_greatest(worthy_parts, graph->lane_count));
  execution->thread_count = (int)weft_clamp(useful, 1, count->threads);
}

/* In proportion, so that a thread has the same trips in tasks with different numbers of parts. */
long weft_part_start(const struct weft_cut *cut, int part) {
  if (part == 0 || part == cut->parts)
    return part ? cut->trips : 0;
  const long grains = cut->trips / cut->grain;
  return (grains / cut->parts * part + grains % cut->parts * part / cut->parts) * cut->grain;
}
