/* Each thread follows its lane, but no task belongs to it: the pool may send fewer threads than
 * there are lanes, or none. So a thread that cannot go on takes any part that is ready. If there is
 * none, some other thread is running a part, and only then does it wait. */
#include "runtime/tasks/lanes.h"

#include "runtime/tasks/pieces.h"
#include "runtime/threads/floating_point.h"
#include "runtime/threads/pool.h"
#include "runtime/threads/wait.h"

#include <pthread.h>
#include <stdalign.h>

enum {
  WORD_BITS = 64,
  FROM_BACK = 1 << 16, /* a share counts the parts taken from its back above those from its front */
  HEAD_START = 1000,   /* nanoseconds */
  NO_TASK = -1,
};

struct progress {
  atomic_int awaited;               /* tasks that must finish first */
  atomic_int unclaimed, unfinished; /* parts */
  int share_count;
  atomic_uint *shares; /* each is one thread's run of the parts */
};

struct weft_team {
  struct { /* these change often, and so have a cache line of their own */
    alignas(WEFT_BLOCK_ALIGNMENT) atomic_int unclaimed_tasks;
    struct weft_news news; /* a task has opened, or none is left */
  };
  const struct weft_execution *execution;
  struct progress *tasks;
  _Atomic uint64_t *open; /* a bit for each task that is ready and has unclaimed parts */
  pthread_t caller;
  uint64_t modes;
  atomic_uint flags; /* floating-point exceptions that workers raised */
};

/* ---- Tasks ---- */

static uint64_t bit_of(int task) {
  return UINT64_C(1) << task % WORD_BITS;
}

static void open_task(struct weft_team *team, int task) {
  atomic_fetch_or(&team->open[task / WORD_BITS], bit_of(task));
}

static bool is_open(const struct weft_team *team, int task) {
  return atomic_load(&team->open[task / WORD_BITS]) & bit_of(task);
}

static void close_task(struct weft_team *team, int task) {
  atomic_fetch_and(&team->open[task / WORD_BITS], ~bit_of(task));
  if (atomic_fetch_sub(&team->unclaimed_tasks, 1) == 1)
    weft_announce(&team->news);
}

void weft_release_task(struct weft_team *team, int task) {
  if (atomic_fetch_sub(&team->tasks[task].awaited, 1) > 1)
    return;
  open_task(team, task);
  weft_announce(&team->news);
}

static void release_followers(struct weft_team *team, int task) {
  const struct weft_numbers followers = team->execution->graph->tasks[task].followers;
  bool has_opened = false;
  for (int index = 0; index < followers.count; index++) {
    if (atomic_fetch_sub(&team->tasks[followers.items[index]].awaited, 1) == 1) {
      open_task(team, followers.items[index]);
      has_opened = true;
    }
  }
  if (has_opened)
    weft_announce(&team->news);
}

/* ---- Parts ---- */

/* For a thread that has claimed a part, so one is left. It takes its own from the front and those
 * of others from the back, which keeps each thread's trips together. */
static int choose_part(struct progress *progress, int parts, int thread) {
  for (int turn = 0; parts > 1; turn++) {
    const int share = (thread + turn) % progress->share_count;
    const int first = parts * share / progress->share_count;
    const int end = parts * (share + 1) / progress->share_count;
    const unsigned taken = atomic_fetch_add(&progress->shares[share], turn ? FROM_BACK : 1);
    const int front = first + (int)(taken % FROM_BACK), back = end - (int)(taken / FROM_BACK);
    if (front < back)
      return turn ? back - 1 : front;
  }
  return 0;
}

static bool has_unclaimed_parts(const struct weft_team *team, int task) {
  return atomic_load(&team->tasks[task].unclaimed) > 0;
}

/* Runs one part of an open task, unless other threads were quicker. */
static void take_part(struct weft_team *team, struct weft_runner *runner, int task) {
  struct progress *const progress = &team->tasks[task];
  const int unclaimed = atomic_fetch_sub(&progress->unclaimed, 1);
  if (unclaimed < 1)
    return;
  if (unclaimed == 1)
    close_task(team, task);
  const int parts = team->execution->cuts[task].parts;
  weft_run_part(runner, task, choose_part(progress, parts, runner->thread));
  if (atomic_fetch_sub(&progress->unfinished, 1) > 1)
    return;
  weft_finish_task(runner, task);
  release_followers(team, task);
  if (team->execution->partners)
    team->execution->partners->note_finished(team->execution->partners, task);
}

/* ---- Threads ---- */

static int first_open_task(const struct weft_team *team) {
  for (int start = 0; start < team->execution->graph->task_count; start += WORD_BITS) {
    for (uint64_t bits = atomic_load(&team->open[start / WORD_BITS]); bits; bits &= bits - 1) {
      const int task = start + __builtin_ctzll(bits);
      if (has_unclaimed_parts(team, task))
        return task;
    }
  }
  return NO_TASK;
}

/* `task` is the thread's next, or NO_TASK at the end of its lane. */
static bool is_pending(const struct weft_team *team, int task) {
  return task == NO_TASK ? atomic_load(&team->unclaimed_tasks) > 0
                         : has_unclaimed_parts(team, task);
}

static bool can_take(const struct weft_team *team, int task) {
  return task != NO_TASK && is_open(team, task);
}

/* What has just opened is usually next in the lane of the thread that opened it, which has its
 * inputs in cache. So that thread gets a head start. */
static void wait_for_work(struct weft_team *team, int next, unsigned edition) {
  weft_await_news(&team->news, edition);
  const long long deadline = weft_nanoseconds() + HEAD_START;
  while (is_pending(team, next) && !can_take(team, next) && weft_spin(deadline))
    continue;
}

static void work_towards(struct weft_team *team, struct weft_runner *runner, int next) {
  for (;;) {
    const unsigned edition = weft_edition(&team->news);
    if (!is_pending(team, next))
      return;
    const int task = can_take(team, next) ? next : first_open_task(team);
    if (task == NO_TASK)
      wait_for_work(team, next, edition);
    else
      take_part(team, runner, task);
  }
}

static void follow_lane(struct weft_team *team, int thread) {
  const struct weft_graph *const graph = team->execution->graph;
  struct weft_runner runner = {.execution = team->execution, .thread = thread};
  for (int index = 0; thread < graph->lane_count && index < graph->lanes[thread].count; index++)
    work_towards(team, &runner, graph->lanes[thread].items[index]);
  work_towards(team, &runner, NO_TASK);
}

static void join_team(void *argument, size_t thread) {
  struct weft_team *const team = argument;
  if (!is_pending(team, NO_TASK))
    return;
  if (pthread_equal(pthread_self(), team->caller)) {
    follow_lane(team, (int)thread);
    return;
  }
  const struct weft_floating_point own = weft_get_floating_point();
  weft_set_floating_point((struct weft_floating_point){.modes = team->modes});
  follow_lane(team, (int)thread);
  atomic_fetch_or(&team->flags, weft_get_floating_point().flags);
  weft_set_floating_point(own);
}

/* ---- The caller ---- */

static bool start_progress(struct weft_run *run, struct weft_arena *arena, struct weft_team *team,
                           int task) {
  struct progress *const progress = &team->tasks[task];
  const int parts = team->execution->cuts[task].parts;
  atomic_init(&progress->unclaimed, parts);
  atomic_init(&progress->unfinished, parts);
  if (team->execution->partners)
    progress->awaited += team->execution->partners->awaited[task];
  if (progress->awaited == 0)
    open_task(team, task);
  /* Nobody else is here yet, and a locked addition for each edge would be slow. */
  const struct weft_numbers followers = team->execution->graph->tasks[task].followers;
  for (int index = 0; index < followers.count; index++) {
    atomic_int *const awaited = &team->tasks[followers.items[index]].awaited;
    atomic_store_explicit(awaited, *awaited + 1, memory_order_relaxed);
  }
  if (parts == 1)
    return true;
  progress->share_count = (int)weft_least(parts, team->execution->thread_count);
  progress->shares = weft_allocate(run, arena, progress->share_count * sizeof *progress->shares);
  return progress->shares;
}

bool weft_run_lanes(struct weft_run *run, struct weft_arena *arena,
                    const struct weft_execution *execution) {
  const int count = execution->graph->task_count;
  struct weft_team team = {
      .execution = execution,
      .tasks = weft_allocate(run, arena, count * sizeof *team.tasks),
      .open = weft_allocate(run, arena, (count / WORD_BITS + 1) * sizeof *team.open),
      .caller = pthread_self(),
      .modes = weft_get_floating_point().modes,
      .unclaimed_tasks = count,
  };
  if (!team.tasks || !team.open)
    return false;
  for (int task = 0; task < count; task++)
    if (!start_progress(run, arena, &team, task))
      return false;
  if (execution->partners)
    execution->partners->start(execution->partners, &team);
  weft_parallel(execution->thread_count, join_team, &team);
  if (execution->partners)
    execution->partners->stop(execution->partners);
  weft_raise_exceptions(team.flags);
  return true;
}
