/* A thread for each GPU makes that GPU's moves in order. It only starts them on their streams, so
 * uploads, kernels and downloads overlap. After a failure it still completes each, doing nothing.
 */
#include "runtime/cuda/tasks/job.h"
#include "runtime/tasks/lanes.h"
#include "runtime/threads/signals.h"

#include <stdalign.h>
#include <string.h>

enum { MARK_THREADS = 256, MARK_BLOCKS = 1024 };

/* ---- Moves ---- */

static struct weft_copy copy_of(const struct move *move) {
  char *const device =
      weft_on_device(weft_mirror_of(move->driver, move->span.start), move->span.start);
  void *const host = (void *)move->span.start; // NOLINT(performance-no-int-to-ptr)
  return weft_plain_copy(host, device, weft_length_of(move->span));
}

static char *marks_of(const struct move *move) {
  return (char *)copy_of(move).device +
         weft_marks_distance(weft_mirror_of(move->driver, move->span.start));
}

static void upload(struct weft_gpu *gpu, const struct move *move) {
  if (move->overwrites) {
    weft_gpu_follow(gpu, WEFT_UPLOADS, WEFT_KERNELS);
    weft_gpu_follow(gpu, WEFT_UPLOADS, WEFT_DOWNLOADS);
  }
  weft_upload(gpu, copy_of(move));
}

static void clear(struct weft_gpu *gpu, const struct move *move) {
  weft_gpu_fill(gpu, marks_of(move), 0, weft_length_of(move->span));
}

static void download(struct weft_gpu *gpu, const struct move *move) {
  struct weft_copy copy = copy_of(move);
  const size_t bit_bytes = move->is_marked ? (copy.row_bytes + 7) / 8 : 0;
  const long blocks = weft_least((long)(bit_bytes / MARK_THREADS) + 1, MARK_BLOCKS);
  copy.is_visible = !move->is_own;
  copy.marks = move->is_marked ? move->landing : NULL;
  if (move->is_marked)
    weft_gpu_launch(gpu, gpu->offload->module->kernels[0],
                    (struct weft_grid){(unsigned)blocks, 1, MARK_THREADS, 1},
                    &(struct weft_marks){marks_of(move), move->bits, copy.row_bytes});
  weft_gpu_follow(gpu, WEFT_DOWNLOADS, WEFT_KERNELS);
  weft_download(gpu, weft_plain_copy(move->landing, move->bits, bit_bytes));
  weft_download(gpu, copy);
}

static char *last_part(const struct weft_slice *slice) {
  return slice->parts + (size_t)(slice->workers - 1) * slice->stride;
}

/* Of a part, only the private memory comes back. */
static void reap(struct weft_gpu *gpu, const struct job *job, struct launch *launch) {
  const struct weft_placed_piece *const piece = &job->placement->pieces[launch->piece];
  const struct weft_harvest *const harvest = &job->harvests[launch->piece];
  const struct weft_slice *const slice = &launch->slice;
  weft_gpu_follow(gpu, WEFT_DOWNLOADS, WEFT_KERNELS);
  weft_download(
      gpu, weft_plain_copy(&launch->error, slice->error, piece->sets_errno * sizeof launch->error));
  weft_download(gpu, weft_plain_copy(harvest->states + launch->first_state * piece->state_size,
                                     slice->states, (size_t)slice->workers * piece->state_size));
  weft_download(gpu, weft_plain_copy(harvest->parts + launch->number * harvest->stride,
                                     last_part(slice), harvest->stride));
}

static void launch(struct weft_gpu *gpu, const struct move *move) {
  const struct job *const job = move->driver->job;
  const struct weft_placed_piece *const piece = &job->placement->pieces[move->launch->piece];
  const struct weft_slice *const slice = &move->launch->slice;
  const size_t part_size = job->harvests[move->launch->piece].stride;
  const long blocks = piece->has_teams ? slice->workers : (slice->workers - 1) / piece->threads + 1;
  alignas(max_align_t) char argument[WEFT_ARGUMENT_LIMIT];
  memcpy(argument, slice, sizeof *slice);
  memcpy(argument + sizeof *slice, move->launch->windows,
         (size_t)piece->window_count * sizeof(struct weft_window));
  piece->pack(job->context, argument);
  weft_gpu_follow(gpu, WEFT_KERNELS, WEFT_UPLOADS);
  if (move->overwrites)
    weft_gpu_follow(gpu, WEFT_KERNELS, WEFT_DOWNLOADS);
  if (piece->sets_errno)
    weft_gpu_fill(gpu, slice->error, 0, sizeof *slice->error);
  if (part_size)
    weft_gpu_fill(gpu, last_part(slice), 0, part_size);
  weft_gpu_launch(gpu, job->offload.module->kernels[piece->kernel],
                  (struct weft_grid){(unsigned)blocks, 1, (unsigned)piece->threads, 1}, argument);
  if (weft_has_harvest(job, move->launch->piece))
    reap(gpu, job, move->launch);
}

static void (*const MAKERS[])(struct weft_gpu *gpu, const struct move *move) = {
    [MOVE_UPLOAD] = upload,
    [MOVE_CLEAR] = clear,
    [MOVE_LAUNCH] = launch,
    [MOVE_DOWNLOAD] = download,
};

/* For a profile each move runs alone. */
static void time_move(struct driver *driver, const struct move *move) {
  const long long start = weft_nanoseconds();
  MAKERS[move->kind](driver->gpu, move);
  weft_land(driver->gpu);
  for (int stream = 0; stream < WEFT_STREAM_COUNT; stream++)
    weft_gpu_finish(driver->gpu, stream);
  const long long time = weft_nanoseconds() - start;
  if (move->kind == MOVE_LAUNCH) {
    driver->job->times.kernels[move->launch->piece] += time;
    return;
  }
  driver->job->times.copying += time;
  driver->job->times.copied_bytes += move->kind == MOVE_CLEAR ? 0 : weft_length_of(move->span);
}

/* ---- Waiting ---- */

void weft_complete_move(struct job *job, struct move *move) {
  if (atomic_exchange(&move->is_done, true))
    return;
  weft_announce(&job->news);
  for (const struct moves *each = move->tasks; each; each = each->next)
    weft_release_task(job->team, each->move->task);
}

/* Completes the moves before `next` whose downloads have landed. */
static void complete_landed(struct driver *driver, const struct move *next) {
  struct job *const job = driver->job;
  for (; driver->first != next &&
         (weft_has_failed(&job->offload) || weft_has_landed(driver->gpu, driver->first->ticket));
       driver->first = driver->first->next)
    weft_complete_move(job, driver->first);
}

/* Others may be waiting for this GPU's downloads, so those land before it sleeps. */
static void await(struct driver *driver, const atomic_bool *flag, const struct move *next) {
  for (;;) {
    const unsigned edition = weft_edition(&driver->job->news);
    if (*flag)
      return;
    const bool has_landed = weft_land_one(driver->gpu);
    complete_landed(driver, next);
    if (!has_landed && !*flag)
      weft_await_news(&driver->job->news, edition);
  }
}

static void make_move(struct driver *driver, struct move *move) {
  struct job *const job = driver->job;
  const size_t ticket = weft_download_ticket(driver->gpu);
  if (weft_has_failed(&job->offload))
    return;
  if (job->times.kernels)
    time_move(driver, move);
  else
    MAKERS[move->kind](driver->gpu, move);
  move->ticket = weft_download_ticket(driver->gpu);
  if (move->ticket == ticket)
    weft_complete_move(job, move);
}

static void *drive(void *argument) {
  struct driver *const driver = argument;
  struct move *move = driver->first;
  await(driver, &driver->job->may_start, move);
  weft_use_gpu(driver->gpu);
  for (; move; move = move->next) {
    for (const struct moves *need = move->needs; need; need = need->next)
      await(driver, &need->move->is_done, move);
    make_move(driver, move);
    complete_landed(driver, move->next);
  }
  for (complete_landed(driver, NULL); driver->first; complete_landed(driver, NULL))
    weft_land_one(driver->gpu);
  return NULL;
}

/* ---- Threads. None moves until all are there. ---- */

void weft_start_drivers(struct job *job) {
  for (; job->started_count < job->offload.count; job->started_count++) {
    struct driver *const driver = &job->drivers[job->started_count];
    if (weft_create_quiet_thread(&driver->thread, NULL, drive, driver) != 0)
      break;
  }
  for (int number = job->started_count; number < job->offload.count; number++) {
    weft_decline(&job->offload, "cannot start a thread for a GPU");
    complete_landed(&job->drivers[number], NULL);
  }
  job->may_start = true;
  weft_announce(&job->news);
}

void weft_stop_drivers(struct job *job) {
  for (int number = 0; number < job->started_count; number++)
    pthread_join(job->drivers[number].thread, NULL);
}
