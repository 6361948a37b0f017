/* Runs a task graph with its kernels, or else on the cores alone. */
#include "runtime/cuda/tasks/job.h"
#include "runtime/threads/floating_point.h"

#include <errno.h>

void *weft_job_allocate(struct job *job, size_t count, size_t size) {
  void *const memory =
      weft_arena_allocate(&job->arena, &job->offload.run->heap, count ? count * size : 1);
  if (!memory)
    weft_decline(&job->offload, WEFT_NO_MEMORY);
  return memory;
}

/* ---- What the cores' threads call ---- */

static struct job *job_of(struct weft_partners *partners) {
  return (struct job *)partners;
}

static void start(struct weft_partners *partners, struct weft_team *team) {
  job_of(partners)->team = team;
  weft_start_drivers(job_of(partners));
}

static void stop(struct weft_partners *partners) {
  weft_stop_drivers(job_of(partners));
}

static bool may_run(struct weft_partners *partners, int task) {
  struct job *const job = job_of(partners);
  const struct weft_numbers pieces = job->placement->graph->tasks[task].pieces;
  for (int index = 0; index < pieces.count; index++) {
    const int piece = pieces.items[index];
    if (job->is_remote[task] ? job->harvests[piece].stride
                             : job->placement->pieces[piece].has_effects)
      return weft_commit(&job->offload);
  }
  return !weft_has_failed(&job->offload);
}

static void gather(struct weft_partners *partners, int piece) {
  const struct job *const job = job_of(partners);
  if (job->placement->pieces[piece].gather)
    job->placement->pieces[piece].gather(job->context, &job->harvests[piece]);
  for (const struct launch *launch = job->launches; launch; launch = launch->next)
    if (launch->piece == piece && launch->error)
      errno = EDOM;
}

static void note_finished(struct weft_partners *partners, int task) {
  weft_complete_move(job_of(partners), &job_of(partners)->tasks[task]);
}

/* ---- The steps ---- */

static bool start_job(struct job *job) {
  const struct weft_graph *const graph = job->placement->graph;
  const size_t tasks = (size_t)graph->task_count, pieces = (size_t)graph->piece_count;
  job->is_remote = weft_job_allocate(job, tasks, sizeof *job->is_remote);
  job->awaited = weft_job_allocate(job, tasks, sizeof *job->awaited);
  job->tasks = weft_job_allocate(job, tasks, sizeof *job->tasks);
  job->touches = weft_job_allocate(job, pieces, sizeof *job->touches);
  job->harvests = weft_job_allocate(job, pieces, sizeof *job->harvests);
  if (graph->profile_key)
    job->times.kernels = weft_job_allocate(job, pieces, sizeof *job->times.kernels);
  job->partners = (struct weft_partners){job->is_remote, job->awaited, start,        stop,
                                         may_run,        gather,       note_finished};
  return !weft_has_failed(&job->offload);
}

static bool take_gpus(struct job *job, const struct weft_module *module) {
  struct weft_run *const run = job->offload.run;
  if (!weft_has_usual_modes())
    return weft_decline(&job->offload, "the rounding mode or the floating-point traps are set");
  if (!weft_is_turn_of_gpus(run->tally->name, job->placement->graph))
    return weft_decline(&job->offload, "every second run is timed on the cores");
  const char *reason;
  const int wanted = weft_choose_tasks(job, &reason);
  if (!wanted)
    return weft_decline(&job->offload, "%s", reason);
  if (!weft_begin_offload(&job->offload, run, module, wanted))
    return false;
  for (int number = 0; number < job->offload.count; number++)
    job->drivers[number] =
        (struct driver){.job = job, .gpu = job->offload.gpus[number], .number = number};
  return true;
}

static bool run_mixed(struct job *job) {
  struct weft_graph graph = *job->placement->graph;
  graph.lanes = job->placement->lanes;
  graph.lane_count = job->placement->lane_count;
  return weft_execute_tasks(job->offload.run, &graph, job->loads, job->context, &job->partners);
}

/* The program's flags are put back, since CUDA may compute with reals too. */
bool weft_offload_tasks(struct weft_run *run, const struct weft_placement *placement,
                        const struct weft_module *module, const struct weft_load *loads,
                        void *context) {
  const struct weft_floating_point before = weft_get_floating_point();
  const int first_errno = run->saved_errno;
  struct job job = {.offload = {.run = run, .callers_device = -1},
                    .placement = placement,
                    .loads = loads,
                    .context = context};
  const bool is_planned = start_job(&job) && take_gpus(&job, module) && weft_cut_launches(&job) &&
                          weft_plan_moves(&job) && weft_take_memory(&job);
  weft_set_floating_point(before);
  const bool ran = is_planned && run_mixed(&job);
  const struct weft_floating_point after = weft_get_floating_point();
  const bool stands = weft_end_offload(&job.offload, ran);
  weft_set_floating_point(stands ? after : before);
  if (stands && ran && placement->graph->profile_key)
    weft_add_gpus_to_profile(run->tally->name, placement->graph, loads, &job.times);
  weft_release_block(job.block);
  weft_empty_arena(&job.arena);
  if (stands)
    return ran;
  run->saved_errno = first_errno;
  return weft_run_tasks(run, placement->graph, loads, context);
}
