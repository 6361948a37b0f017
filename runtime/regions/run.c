#include "runtime/regions/run.h"

#include "runtime/regions/statistics.h"

#include <errno.h>
#include <freia.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPARE_RUNS = 8 };

/* Finished runs, with their heaps. Exchanging them takes no lock that fork() could leave held.
 * They form a stack that grows downwards, so that nested regions each get their own heap again. */
static _Atomic(struct weft_run *) spare_runs[SPARE_RUNS];

static struct weft_run *take_run(void) {
  for (int index = 0; index < SPARE_RUNS; index++) {
    struct weft_run *const run =
        spare_runs[index] ? atomic_exchange(&spare_runs[index], NULL) : NULL;
    if (run)
      return run;
  }
  return calloc(1, sizeof(struct weft_run) + WEFT_REASON_SIZE);
}

static void put_run_away(struct weft_run *run) {
  weft_recycle_heap(&run->heap);
  for (int index = SPARE_RUNS - 1; index >= 0; index--) {
    struct weft_run *none = NULL;
    if (!spare_runs[index] && atomic_compare_exchange_strong(&spare_runs[index], &none, run))
      return;
  }
  weft_free_heap(&run->heap);
  free(run);
}

/* Or each dlclose() of a library that holds libweft would lose their heaps. */
__attribute__((destructor)) static void free_spare_runs(void) {
  for (int index = 0; index < SPARE_RUNS; index++) {
    struct weft_run *const run = atomic_exchange(&spare_runs[index], NULL);
    if (run)
      weft_free_heap(&run->heap);
    free(run);
  }
}

static struct weft_run *start_run(struct weft_tally *tally, const char *obstacle, int saved_errno) {
  if (tally->switched_off)
    obstacle = WEFT_SWITCHED_OFF;
  struct weft_run *const run = obstacle ? NULL : take_run();
  if (!run) {
    weft_count_fallback(tally, obstacle ? obstacle : WEFT_NO_MEMORY);
    return NULL;
  }
  *run = (struct weft_run){.heap = run->heap, .tally = tally, .saved_errno = saved_errno};
  *run->reason = '\0';
  return run;
}

struct weft_run *weft_enter(struct weft_region *region, const char *file, int line,
                            const char *obstacle) {
  const int saved_errno = errno;
  struct weft_tally *const tally = weft_tally(region, file, line);
  struct weft_run *const run = tally ? start_run(tally, obstacle, saved_errno) : NULL;
  errno = saved_errno;
  return run;
}

struct weft_creation {
  freia_data2d *image;
  struct weft_creation *next;
};

void *weft_create(struct weft_run *run, uint32_t bpp, uint32_t width, uint32_t height) {
  struct weft_creation *const creation = weft_allocate(run, &run->lasting, sizeof *creation);
  if (!creation)
    return NULL;
  *creation = (struct weft_creation){freia_common_create_data(bpp, width, height), run->creations};
  run->creations = creation;
  return creation->image ? creation->image : weft_fail(run, WEFT_NO_MEMORY);
}

static void destroy_creations(struct weft_run *run) {
  for (; run->creations; run->creations = run->creations->next)
    freia_common_destruct_data(run->creations->image);
}

void weft_restart(struct weft_run *run) {
  destroy_creations(run);
  run->claims = NULL;
  run->failed = false;
  *run->reason = '\0';
}

bool weft_leave(struct weft_run *run, bool ran) {
  const int saved_errno = run->saved_errno;
  if (!ran)
    destroy_creations(run);
  if (ran)
    weft_count_run(run->tally);
  else
    weft_count_fallback(run->tally, *run->reason ? run->reason : "an assumption did not hold");
  put_run_away(run);
  errno = saved_errno;
  return ran;
}

/* The first reason is the cause; later ones are its consequences. */
bool weft_give_up(struct weft_run *run, const char *format, ...) {
  if (*run->reason)
    return false;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(run->reason, WEFT_REASON_SIZE, format, arguments);
  va_end(arguments);
  return false;
}

bool weft_fall_back(struct weft_run *run, const char *reason) {
  if (*run->reason)
    return false;
  const size_t length = strnlen(reason, WEFT_REASON_SIZE - 1);
  memcpy(run->reason, reason, length);
  run->reason[length] = '\0';
  return false;
}

void *weft_fail(struct weft_run *run, const char *reason) {
  weft_fall_back(run, reason);
  run->failed = true;
  return NULL;
}

void *weft_allocate(struct weft_run *run, struct weft_arena *arena, size_t size) {
  void *const object = weft_arena_allocate(arena, &run->heap, size);
  return object ? object : weft_fail(run, WEFT_NO_MEMORY);
}

struct weft_block *weft_allocate_block(struct weft_run *run, size_t size) {
  struct weft_block *const block = weft_take_block(&run->heap, size);
  return block ? block : weft_fail(run, WEFT_NO_MEMORY);
}
