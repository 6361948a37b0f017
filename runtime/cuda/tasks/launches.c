/* Which tasks go to the GPUs this time, and in which launches. */
#include "runtime/cuda/tasks/job.h"

#include <weft/vector/constant.h>

enum {
  /* A GPU's trips are cut further, so that copies overlap with its kernels and with each other. */
  CHUNK_BYTES = 16 << 20,
  CHUNK_LIMIT = 8,

  /* Workers: about as many as a large GPU runs at once, and fewer where each leaves a state. */
  THREAD_LIMIT = 1 << 18,
  STATE_LIMIT = 1 << 15,
  TEAM_LIMIT = 1 << 11,
  SCRATCH_LIMIT = 256 << 20, /* bytes, of one launch */
};

static struct weft_numbers pieces_of(const struct job *job, int task) {
  return job->placement->graph->tasks[task].pieces;
}

static long trips_of(const struct job *job, int task) {
  return job->loads[pieces_of(job, task).items[0]].trips;
}

bool weft_has_harvest(const struct job *job, int piece) {
  return job->placement->pieces[piece].gather || job->placement->pieces[piece].sets_errno;
}

/* ---- Tasks ---- */

/* Returns NULL, or why the task must stay on the cores. */
static const char *survey_task(struct job *job, int task) {
  const struct weft_numbers pieces = pieces_of(job, task);
  const char *obstacle = trips_of(job, task) < 1 ? "a loop has no iterations" : NULL;
  for (int index = 0; index < pieces.count; index++) {
    const int number = pieces.items[index];
    const struct weft_placed_piece *const piece = &job->placement->pieces[number];
    struct weft_touch *const touches = job->touches[number] =
        weft_job_allocate(job, (size_t)piece->touch_count, sizeof *touches);
    if (!touches)
      return job->offload.reason;
    if (!piece->touch(job->context, 0, __LONG_MAX__, touches))
      obstacle = "iterations may overlap at these sizes";
    if (piece->pack && !obstacle)
      obstacle = job->loads[number].part_size > SCRATCH_LIMIT
                     ? "a loop has too much scratch memory"
                     : weft_judge_touches(touches, piece->touch_count);
  }
  return obstacle;
}

static bool is_worth_the_trip(const struct job *job) {
  long work = 0;
  for (int piece = 0; piece < job->placement->graph->piece_count; piece++)
    if (job->placement->pieces[piece].pack)
      work += weft_clamp(job->loads[piece].picoseconds, 0, job->placement->least_work - work);
  return work >= job->placement->least_work;
}

int weft_choose_tasks(struct job *job, const char **reason) {
  int wanted = 0;
  *reason = "there is too little work for a GPU";
  for (int task = 0; task < job->placement->graph->task_count; task++) {
    if (task == 0 && !is_worth_the_trip(job))
      return 0;
    const struct weft_placed_task placed = job->placement->tasks[task];
    const char *const obstacle = survey_task(job, task);
    job->is_remote[task] = placed.gpu_count && !obstacle;
    if (job->is_remote[task])
      wanted = (int)weft_greatest(wanted, placed.first_gpu + placed.gpu_count);
    else if (placed.gpu_count)
      *reason = obstacle;
  }
  return weft_has_failed(&job->offload) ? 0 : wanted;
}

/* ---- Launches ---- */

static long most_workers(const struct job *job, int number) {
  const struct weft_placed_piece *const piece = &job->placement->pieces[number];
  const long most = piece->has_teams ? TEAM_LIMIT : piece->state_size ? STATE_LIMIT : THREAD_LIMIT;
  const long part_size = weft_greatest((long)job->loads[number].part_size, 1);
  return piece->has_scratch ? weft_clamp(SCRATCH_LIMIT / part_size, 1, most) : most;
}

/* Each chunk must still fill the GPU. */
static long count_chunks(const struct job *job, int task, long gpus) {
  const struct weft_numbers pieces = pieces_of(job, task);
  long chunks = 1, most = CHUNK_LIMIT;
  for (int index = 0; index < pieces.count; index++) {
    const int number = pieces.items[index];
    const struct weft_placed_piece *const piece = &job->placement->pieces[number];
    const long enough = (piece->has_teams ? TEAM_LIMIT : THREAD_LIMIT) / 4;
    most = weft_least(most, trips_of(job, task) / gpus / enough);
    for (int touch = 0; touch < piece->touch_count; touch++)
      chunks = weft_greatest(
          chunks,
          (long)(weft_length_of(weft_span_of(&job->touches[number][touch])) / CHUNK_BYTES) / gpus);
  }
  return weft_clamp(most, 1, chunks);
}

static long slice_start(long trips, long slice, long slices) {
  return trips / slices * slice + trips % slices * slice / slices;
}

static struct weft_touch *touches_of(struct job *job, int number, long first, long end) {
  const struct weft_placed_piece *const piece = &job->placement->pieces[number];
  struct weft_touch *const touches =
      weft_job_allocate(job, (size_t)piece->touch_count, sizeof *touches);
  if (touches)
    piece->touch(job->context, first, end, touches);
  return touches;
}

/* Slices that write into each other's bounds would only take turns, and copy back and forth. */
static bool has_interleaved_writes(struct job *job, int task, long slices) {
  const struct weft_numbers pieces = pieces_of(job, task);
  const long middle = slice_start(trips_of(job, task), 1, slices);
  for (int index = 0; index < pieces.count; index++) {
    const int number = pieces.items[index];
    const struct weft_touch *const early = touches_of(job, number, 0, middle);
    const struct weft_touch *const late = touches_of(job, number, middle, trips_of(job, task));
    for (int each = 0; early && late && each < job->placement->pieces[number].touch_count; each++)
      if (early[each].window != WEFT_NO_WINDOW && early[each].traits & WEFT_WRITES &&
          weft_length_of(weft_common_span(weft_span_of(&early[each]), weft_span_of(&late[each]))))
        return true;
  }
  return false;
}

static struct launch *make_launch(struct job *job, int number, long first, long end) {
  const size_t window_count = (size_t)job->placement->pieces[number].window_count;
  struct launch *const launch = weft_job_allocate(job, 1, sizeof *launch);
  if (!launch)
    return NULL;
  *launch = (struct launch){
      .piece = number,
      .touches = touches_of(job, number, first, end),
      .marks = weft_job_allocate(job, window_count, sizeof *launch->marks),
      .slice = {first, end, weft_least(end - first, most_workers(job, number))},
      .windows = weft_job_allocate(job, window_count, sizeof *launch->windows),
  };
  return weft_has_failed(&job->offload) ? NULL : launch;
}

/* The pieces of a task take turns over its slices, as they do over strips on a core. Each GPU has
 * the same share of every task, and so finds what it made before. Returns the end of the list. */
static struct launch **cut_task(struct job *job, int task, struct launch **link) {
  const struct weft_placed_task placed = job->placement->tasks[task];
  const struct weft_numbers pieces = pieces_of(job, task);
  const long trips = trips_of(job, task);
  const long gpus = weft_least(weft_least(placed.gpu_count, job->offload.count), trips);
  const long chunks = count_chunks(job, task, gpus), wanted = gpus * chunks;
  const long slices = wanted > 1 && has_interleaved_writes(job, task, wanted) ? 1 : wanted;
  for (long slice = 0; slice < slices; slice++)
    for (int index = 0; index < pieces.count; index++) {
      *link = make_launch(job, pieces.items[index], slice_start(trips, slice, slices),
                          slice_start(trips, slice + 1, slices));
      if (!*link)
        return NULL;
      (*link)->task = task;
      (*link)->driver = &job->drivers[(placed.first_gpu + slice / chunks) % job->offload.count];
      link = &(*link)->next;
    }
  return link;
}

bool weft_cut_launches(struct job *job) {
  struct launch **link = &job->launches;
  for (int task = 0; link && task < job->placement->graph->task_count; task++)
    link = job->is_remote[task] ? cut_task(job, task, link) : link;
  return link;
}
