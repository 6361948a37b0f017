#include "runtime/regions/statistics.h"

#include "runtime/regions/journal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/region.h>

static struct weft_count library_operations;
static _Atomic(struct weft_tally *) tallies; /* in the order of first arrival */

static void append(struct weft_tally *tally) {
  _Atomic(struct weft_tally *) *link = &tallies;
  for (struct weft_tally *found = NULL; !atomic_compare_exchange_strong(link, &found, tally);
       found = NULL)
    link = &found->next;
}

/* The tally has its own copy of the names, since their shared object may be unloaded. */
static struct weft_tally *make_tally(const struct weft_region *region, const char *file, int line) {
  const char *const name = region->name;
  const size_t name_size = strlen(name) + 1, file_size = strlen(file) + 1;
  struct weft_tally *const tally = calloc(1, sizeof *tally + name_size + file_size);
  if (!tally)
    return NULL;
  char *const names = (char *)(tally + 1);
  tally->region = region;
  tally->name = memcpy(names, name, name_size);
  tally->file = memcpy(names + name_size, file, file_size);
  tally->line = line;
  weft_make_key(tally->key, name, file, line);
  tally->switched_off = weft_is_switched_off(tally->key, name, file, line);
  return tally;
}

/* The tally at `link`. If there is none, one is made for this place, unless another thread is
 * first. */
static struct weft_tally *tally_at(struct weft_tally **link, const struct weft_region *region,
                                   const char *file, int line) {
  struct weft_tally *known = __atomic_load_n(link, __ATOMIC_ACQUIRE);
  if (known)
    return known;
  struct weft_tally *const made = make_tally(region, file, line);
  if (!made)
    return NULL;
  if (!__atomic_compare_exchange_n(link, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    free(made);
    return known;
  }
  append(made);
  return made;
}

struct weft_tally *weft_tally(struct weft_region *region, const char *file, int line) {
  struct weft_tally *tally = tally_at(&region->tally, region, file, line);
  while (tally && (tally->line != line || strcmp(tally->file, file) != 0))
    tally = tally_at(&tally->twin, region, file, line);
  return tally;
}

static bool printing, counting;
static pthread_once_t decided = PTHREAD_ONCE_INIT;

static void decide_counting(void) {
  printing = weft_are_statistics_on();
  counting = printing || weft_wants_journal();
}

/* True the first time, if anyone wants the counts. */
static bool add(struct weft_count *count, unsigned long long amount) {
  pthread_once(&decided, decide_counting);
  return counting && atomic_fetch_add_explicit(&count->value, amount, memory_order_relaxed) == 0;
}

void weft_give_reason(struct weft_count *count, const char *reason) {
  char *none = NULL, *const copy = reason ? strdup(reason) : NULL;
  if (!atomic_compare_exchange_strong(&count->reason, &none, copy))
    free(copy);
}

void weft_count_run(struct weft_tally *tally) {
  if (add(&tally->counts[WEFT_RUNS], 1))
    weft_journal_region(tally, NULL);
}

void weft_count_fallback(struct weft_tally *tally, const char *reason) {
  if (!add(&tally->counts[WEFT_FALLBACKS], 1))
    return;
  weft_give_reason(&tally->counts[WEFT_FALLBACKS], reason);
  weft_journal_region(tally, reason);
}

void weft_take_back_run(struct weft_tally *tally, const char *reason) {
  add(&tally->counts[WEFT_RUNS], -1ULL);
  weft_count_fallback(tally, reason);
}

void weft_count_shared_output(struct weft_tally *tally) {
  if (add(&tally->counts[WEFT_SHARED_OUTPUTS], 1))
    weft_journal_shared_output(tally);
}

void weft_count_offload(struct weft_tally *tally, struct weft_gpu_counts counts) {
  add(&tally->counts[WEFT_OFFLOADS], 1);
  add(&tally->counts[WEFT_GPU_KERNELS], counts.kernels);
  add(&tally->counts[WEFT_GPU_BYTES_IN], counts.bytes_in);
  add(&tally->counts[WEFT_GPU_BYTES_OUT], counts.bytes_out);
}

void weft_count_refusal(struct weft_tally *tally, const char *reason) {
  if (add(&tally->counts[WEFT_REFUSALS], 1))
    weft_give_reason(&tally->counts[WEFT_REFUSALS], reason);
}

void weft_count_library_operation(void) {
  add(&library_operations, 1);
}

struct weft_tally *weft_first_tally(void) {
  return tallies;
}

struct weft_count *weft_library_operations(void) {
  return &library_operations;
}

static void end_line(const char *reason) {
  if (reason)
    fprintf(stderr, " (%s)", reason);
  fputc('\n', stderr);
}

static void print_tally(const struct weft_tally *tally) {
  const struct weft_count *const counts = tally->counts;
  fprintf(stderr, "weft: %s:%d: %s: ran %llu, fell back %llu", tally->file, tally->line,
          tally->name, counts[WEFT_RUNS].value, counts[WEFT_FALLBACKS].value);
  end_line(counts[WEFT_FALLBACKS].reason);
  if (!counts[WEFT_OFFLOADS].value && !counts[WEFT_REFUSALS].value)
    return;
  fprintf(stderr,
          "weft: %s:%d: %s: on GPUs %llu, with %llu kernels, %llu bytes in and %llu out; on cores "
          "%llu",
          tally->file, tally->line, tally->name, counts[WEFT_OFFLOADS].value,
          counts[WEFT_GPU_KERNELS].value, counts[WEFT_GPU_BYTES_IN].value,
          counts[WEFT_GPU_BYTES_OUT].value, counts[WEFT_REFUSALS].value);
  end_line(counts[WEFT_REFUSALS].reason);
}

/* A destructor runs after the program's own exit handlers, which may reach regions too. */
__attribute__((destructor)) static void print_statistics(void) {
  pthread_once(&decided, decide_counting);
  if (!printing)
    return;
  for (const struct weft_tally *tally = tallies; tally; tally = tally->next)
    print_tally(tally);
  fprintf(stderr, "weft: library: %llu operations\n", library_operations.value);
}
