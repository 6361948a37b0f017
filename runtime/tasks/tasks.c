/* Takes all the memory that the tasks need, and only then runs them. */
#include "runtime/profile/tasks.h"
#include "runtime/regions/statistics.h"
#include "runtime/tasks/cuts.h"
#include "runtime/tasks/lanes.h"
#include "runtime/tasks/pieces.h"
#include "runtime/threads/floating_point.h"

static bool allocate_state(struct weft_run *run, struct weft_arena *arena,
                           struct weft_execution *execution) {
  const struct weft_graph *const graph = execution->graph;
  execution->cuts = weft_allocate(run, arena, graph->task_count * sizeof *execution->cuts);
  execution->pieces = weft_allocate(run, arena, graph->piece_count * sizeof *execution->pieces);
  return execution->cuts && execution->pieces;
}

static bool allocate_times(struct weft_run *run, struct weft_arena *arena,
                           struct weft_execution *execution) {
  if (!execution->graph->profile_key)
    return true;
  const size_t count = (size_t)execution->thread_count * execution->graph->piece_count;
  execution->nanoseconds = weft_allocate(run, arena, count * sizeof *execution->nanoseconds);
  return execution->nanoseconds;
}

/* Gives each piece its stride and, if there is `memory`, its place there. Returns the bytes that
 * all need, or SIZE_MAX. */
static size_t lay_out_parts(const struct weft_execution *execution, char *memory) {
  size_t size = 0;
  for (int task = 0; task < execution->graph->task_count; task++) {
    const struct weft_numbers pieces = execution->graph->tasks[task].pieces;
    for (int index = 0; index < pieces.count; index++) {
      struct weft_piece_state *const piece = &execution->pieces[pieces.items[index]];
      const size_t part_size =
          weft_is_remote(execution, task) ? 0 : execution->loads[pieces.items[index]].part_size;
      piece->stride = weft_round_up(part_size, WEFT_BLOCK_ALIGNMENT);
      piece->parts = memory ? memory + size : NULL;
      size_t bytes;
      if (piece->stride < part_size ||
          __builtin_mul_overflow(piece->stride, execution->cuts[task].parts, &bytes) ||
          __builtin_add_overflow(size, bytes, &size))
        return SIZE_MAX;
    }
  }
  return size;
}

static struct weft_block *allocate_parts(struct weft_run *run,
                                         const struct weft_execution *execution) {
  struct weft_block *const block = weft_allocate_block(run, lay_out_parts(execution, NULL));
  if (!block)
    return NULL;
  lay_out_parts(execution, (char *)block->bytes);
  weft_widen_heap(&run->heap, run->scratch.bytes + block->size, 0);
  return block;
}

static bool run_alone(const struct weft_execution *execution) {
  struct weft_runner runner = {.execution = execution};
  for (int task = 0; task < execution->graph->task_count; task++) {
    weft_run_part(&runner, task, 0);
    weft_finish_task(&runner, task);
  }
  return true;
}

static bool execute(struct weft_run *run, struct weft_arena *arena,
                    struct weft_execution *execution) {
  if (!allocate_state(run, arena, execution))
    return false;
  weft_cut_tasks(execution);
  struct weft_block *const parts = allocate_parts(run, execution);
  const bool ran = parts && allocate_times(run, arena, execution) &&
                   (execution->thread_count == 1 && !execution->partners
                        ? run_alone(execution)
                        : weft_run_lanes(run, arena, execution));
  weft_release_block(parts);
  return ran;
}

bool weft_execute_tasks(struct weft_run *run, const struct weft_graph *graph,
                        const struct weft_load *loads, void *context,
                        struct weft_partners *partners) {
  if (weft_traps(weft_get_floating_point().modes))
    return weft_fall_back(run, "floating-point exceptions trap");
  struct weft_execution execution = {.graph = graph,
                                     .loads = loads,
                                     .context = context,
                                     .partners = partners,
                                     .first_errno = run->saved_errno};
  struct weft_arena arena = {0};
  const bool ran = execute(run, &arena, &execution);
  if (ran)
    run->saved_errno = weft_last_errno(&execution);
  if (ran && graph->profile_key)
    weft_add_to_profile(run->tally->name, &execution);
  weft_empty_arena(&arena);
  return ran;
}

bool weft_run_tasks(struct weft_run *run, const struct weft_graph *graph,
                    const struct weft_load *loads, void *context) {
  return weft_execute_tasks(run, graph, loads, context, NULL);
}
