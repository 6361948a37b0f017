#include "runtime/tasks/pieces.h"

#include "runtime/tasks/cuts.h"
#include "runtime/threads/wait.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
  UNTOUCHED = INT_MIN, /* in errno, so that any value which a piece stores shows, even 0 */
  RANK_SHIFT = 32,
};

/* ---- errno ---- */

static int errno_of(const struct weft_execution *execution, uint64_t error) {
  return error ? (int)(uint32_t)error : execution->first_errno;
}

static void note_errno(struct weft_piece_state *piece, int part, int value) {
  const uint64_t rank = (uint64_t)part + 1;
  uint64_t known = atomic_load(&piece->error);
  while (known >> RANK_SHIFT <= rank &&
         !atomic_compare_exchange_weak(&piece->error, &known, rank << RANK_SHIFT | (uint32_t)value))
    continue;
}

/* A piece that comes after all earlier ones may read errno, as perror() does. It gets the true
 * value, and it then makes no difference if it stores the same. */
static int errno_before(struct weft_runner *runner, int piece) {
  for (; runner->settled < piece; runner->settled++) {
    struct weft_piece_state *const earlier = &runner->execution->pieces[runner->settled];
    if (!atomic_load(&earlier->is_done))
      return UNTOUCHED;
    if (earlier->error)
      runner->error = earlier->error;
  }
  return errno_of(runner->execution, runner->error);
}

int weft_last_errno(const struct weft_execution *execution) {
  uint64_t error = 0;
  for (int piece = execution->graph->piece_count - 1; piece >= 0 && !error; piece--)
    error = execution->pieces[piece].error;
  return errno_of(execution, error);
}

/* ---- Calls ---- */

struct call {
  int piece, errno_before;
  long long start;
};

static struct call begin_call(const struct weft_runner *runner, int piece, int first_errno) {
  const long long start = runner->execution->nanoseconds ? weft_nanoseconds() : 0;
  errno = first_errno;
  return (struct call){piece, first_errno, start};
}

static void end_call(const struct weft_runner *runner, struct call call, int part) {
  const struct weft_execution *const execution = runner->execution;
  if (errno != call.errno_before)
    note_errno(&execution->pieces[call.piece], part, errno);
  if (execution->nanoseconds)
    execution->nanoseconds[(long)runner->thread * execution->graph->piece_count + call.piece] +=
        weft_nanoseconds() - call.start;
}

static void run(const struct weft_execution *execution, int piece, int part, long first, long end) {
  const struct weft_piece_state *const state = &execution->pieces[piece];
  execution->graph->pieces[piece].run(execution->context, state->parts + part * state->stride,
                                      first, end);
}

static void merge(const struct weft_execution *execution, int piece, int parts) {
  const struct weft_piece_state *const state = &execution->pieces[piece];
  if (execution->graph->pieces[piece].merge)
    execution->graph->pieces[piece].merge(execution->context, state->parts, parts, state->stride);
}

static void mark_done(struct weft_piece_state *piece) {
  atomic_store_explicit(&piece->is_done, true, memory_order_release);
}

/* ---- Tasks ---- */

static void run_serial(struct weft_runner *runner, struct weft_numbers pieces) {
  for (int index = 0; index < pieces.count; index++) {
    const int piece = pieces.items[index];
    const struct call call = begin_call(runner, piece, errno_before(runner, piece));
    run(runner->execution, piece, 0, 0, 1);
    merge(runner->execution, piece, 1);
    end_call(runner, call, 0);
    mark_done(&runner->execution->pieces[piece]);
  }
}

static void run_strips(const struct weft_runner *runner, struct weft_numbers pieces,
                       const struct weft_cut *cut, int part) {
  long first = weft_part_start(cut, part);
  const long end = weft_part_start(cut, part + 1);
  do {
    const long strip_end = first + weft_least(cut->strip, end - first);
    for (int index = 0; index < pieces.count; index++) {
      const struct call call = begin_call(runner, pieces.items[index], UNTOUCHED);
      run(runner->execution, call.piece, part, first, strip_end);
      end_call(runner, call, part);
    }
    first = strip_end;
  } while (first < end);
}

static bool may_run(const struct weft_execution *execution, int task) {
  return !execution->partners || execution->partners->may_run(execution->partners, task);
}

void weft_run_part(struct weft_runner *runner, int task, int part) {
  const struct weft_execution *const execution = runner->execution;
  const struct weft_numbers pieces = execution->graph->tasks[task].pieces;
  if (weft_is_remote(execution, task) || !may_run(execution, task))
    return;
  for (int index = 0; index < pieces.count; index++) {
    const struct weft_piece_state *const state = &execution->pieces[pieces.items[index]];
    if (state->stride)
      memset(state->parts + part * state->stride, 0, state->stride);
  }
  if (execution->graph->tasks[task].is_split)
    run_strips(runner, pieces, &execution->cuts[task], part);
  else
    run_serial(runner, pieces);
}

void weft_finish_task(struct weft_runner *runner, int task) {
  const struct weft_execution *const execution = runner->execution;
  if (!execution->graph->tasks[task].is_split || !may_run(execution, task))
    return;
  const struct weft_numbers pieces = execution->graph->tasks[task].pieces;
  const int parts = execution->cuts[task].parts;
  for (int index = 0; index < pieces.count; index++) {
    const struct call call = begin_call(runner, pieces.items[index], UNTOUCHED);
    if (weft_is_remote(execution, task))
      execution->partners->gather(execution->partners, call.piece);
    else
      merge(execution, call.piece, parts);
    end_call(runner, call, parts);
    mark_done(&execution->pieces[call.piece]);
  }
}
