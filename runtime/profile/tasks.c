#include "runtime/profile/tasks.h"

#include "runtime/profile/file.h"
#include "runtime/profile/json.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Nanoseconds, in so many runs. */
struct sums {
  atomic_ullong runs, measured, estimated;
};

struct piece_record {
  const char *name;
  struct sums cores, gpus;
};

/* The names are copies, which lie after the pieces, since their shared object may be unloaded. */
struct record {
  const char *name, *key;
  atomic_ullong runs, gpu_runs;
  atomic_ullong copying, copied_bytes;
  _Atomic(struct record *) next;
  int piece_count;
  struct piece_record pieces[];
};

static _Atomic(struct record *) records; /* in the order of first arrival */

static void print_regions(FILE *file);

/* ---- Recording ---- */

static const char *copy_name(char **place, const char *name) {
  const char *const copy = *place;
  *place = stpcpy(*place, name) + 1;
  return copy;
}

static struct record *make_record(const char *name, const struct weft_graph *graph) {
  const size_t head = sizeof(struct record) + graph->piece_count * sizeof(struct piece_record);
  size_t size = head + strlen(name) + 1 + strlen(graph->profile_key) + 1;
  for (int piece = 0; piece < graph->piece_count; piece++)
    size += strlen(graph->pieces[piece].name) + 1;
  struct record *const record = calloc(1, size);
  if (!record)
    return NULL;
  char *names = (char *)record + head;
  record->name = copy_name(&names, name);
  record->key = copy_name(&names, graph->profile_key);
  record->piece_count = graph->piece_count;
  for (int piece = 0; piece < graph->piece_count; piece++)
    record->pieces[piece].name = copy_name(&names, graph->pieces[piece].name);
  return record;
}

/* The record at `link`. If there is none, one is made, unless another thread is first. */
static struct record *record_at(_Atomic(struct record *) *link, const char *name,
                                const struct weft_graph *graph) {
  struct record *known = atomic_load(link);
  if (known)
    return known;
  weft_add_profile_part(WEFT_TASK_REGIONS, print_regions);
  struct record *const made = make_record(name, graph);
  if (atomic_compare_exchange_strong(link, &known, made))
    return made;
  free(made);
  return known;
}

static struct record *find_record(const char *name, const struct weft_graph *graph) {
  struct record *record = record_at(&records, name, graph);
  while (record && (record->piece_count != graph->piece_count || strcmp(record->name, name) != 0 ||
                    strcmp(record->key, graph->profile_key) != 0))
    record = record_at(&record->next, name, graph);
  return record;
}

static void add_without_wrapping(atomic_ullong *sum, unsigned long long term) {
  unsigned long long known = atomic_load(sum);
  while (
      !atomic_compare_exchange_weak(sum, &known, known + term < known ? ULLONG_MAX : known + term))
    continue;
}

static void add_run(struct sums *sums, unsigned long long measured, const struct weft_load *load) {
  add_without_wrapping(&sums->measured, measured);
  add_without_wrapping(&sums->estimated, weft_greatest(load->picoseconds, 0) / 1000);
  sums->runs++;
}

static void add_task(struct record *record, const struct weft_execution *execution, int task) {
  const struct weft_numbers pieces = execution->graph->tasks[task].pieces;
  for (const int *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
    long long measured = 0;
    for (long thread = 0; thread < execution->thread_count; thread++)
      measured += execution->nanoseconds[thread * record->piece_count + *piece];
    add_run(&record->pieces[*piece].cores, measured, &execution->loads[*piece]);
  }
}

/* Tasks that a failure of the GPUs had skipped would pass for very quick ones. */
void weft_add_to_profile(const char *region, const struct weft_execution *execution) {
  struct weft_partners *const partners = execution->partners;
  struct record *const record = find_record(region, execution->graph);
  if (!record || (partners && !partners->may_run(partners, 0)))
    return;
  for (int task = 0; task < execution->graph->task_count; task++)
    if (!weft_is_remote(execution, task))
      add_task(record, execution, task);
  record->runs++;
}

bool weft_is_turn_of_gpus(const char *region, const struct weft_graph *graph) {
  const struct record *const record = graph->profile_key ? find_record(region, graph) : NULL;
  return !record || 2 * record->gpu_runs <= record->runs;
}

void weft_add_gpus_to_profile(const char *region, const struct weft_graph *graph,
                              const struct weft_load *loads, const struct weft_gpu_times *times) {
  struct record *const record = find_record(region, graph);
  if (!record)
    return;
  for (int piece = 0; piece < record->piece_count; piece++)
    if (times->kernels[piece])
      add_run(&record->pieces[piece].gpus, times->kernels[piece], &loads[piece]);
  add_without_wrapping(&record->copying, times->copying);
  add_without_wrapping(&record->copied_bytes, times->copied_bytes);
  record->gpu_runs++;
}

/* ---- JSON ---- */

static void print_microseconds(FILE *file, const char *field, unsigned long long nanoseconds) {
  weft_print_field(file, field, (double)nanoseconds / 1000);
}

static void print_means(FILE *file, const struct sums *sums, const char *measured,
                        const char *estimated) {
  const unsigned long long runs = sums->runs;
  if (!runs)
    return;
  print_microseconds(file, measured, sums->measured / runs);
  print_microseconds(file, estimated, sums->estimated / runs);
}

static void print_record(FILE *file, const struct record *record) {
  const unsigned long long gpu_runs = record->gpu_runs;
  weft_print_text_field(file, "\n  {", "name", record->name);
  weft_print_text_field(file, ", ", "key", record->key);
  fprintf(file, ", \"runs\": %llu", record->runs);
  if (gpu_runs) {
    fprintf(file, ", \"copied_bytes\": %llu", record->copied_bytes / gpu_runs);
    print_microseconds(file, "copy_microseconds", record->copying / gpu_runs);
  }
  fputs(", \"tasks\": [", file);
  for (int piece = 0; piece < record->piece_count; piece++) {
    weft_print_text_field(file, piece ? ",\n    {" : "\n    {", "name", record->pieces[piece].name);
    print_means(file, &record->pieces[piece].cores, "microseconds", "estimate");
    print_means(file, &record->pieces[piece].gpus, "gpu_microseconds", "gpu_estimate");
    fputc('}', file);
  }
  fputs("]}", file);
}

static void print_regions(FILE *file) {
  fputs(", \"regions\": [", file);
  const char *separator = "";
  for (const struct record *record = records; record; record = record->next) {
    if (!record->runs)
      continue;
    fputs(separator, file);
    print_record(file, record);
    separator = ",";
  }
  fputc(']', file);
}
