/* A network's record as JSON. Counts are the means of one run. */
#include "runtime/channels/failure.h"
#include "runtime/profile/json.h"
#include "runtime/profile/record.h"
#include "runtime/threads/count.h"

#include <stdlib.h>
#include <string.h>

/* The nearest member in that direction that has the same name, or -1. */
static int namesake_of(const struct weft_member_records *members, int index, int direction) {
  for (int other = index + direction; other >= 0 && other < members->count; other += direction)
    if (strcmp(members->items[other].name, members->items[index].name) == 0)
      return other;
  return -1;
}

/* `numbers` has those of the earlier members among their namesakes. */
static void start_member(FILE *file, const struct weft_member_records *members, int index,
                         int *numbers) {
  const struct weft_member_record *const member = &members->items[index];
  const int earlier = namesake_of(members, index, -1);
  numbers[index] = earlier < 0 ? 0 : numbers[earlier] + 1;
  const bool is_alone = member->is_exact || (earlier < 0 && namesake_of(members, index, 1) < 0);
  char *const name = is_alone ? weft_format_or_die("%s", member->name)
                              : weft_format_or_die("%s_%d", member->name, numbers[index]);
  weft_print_text_field(file, index ? ",\n    {" : "\n    {", "name", name);
  free(name);
}

static char *landmark_text(const struct weft_landmark *landmark) {
  static const char *const words[] = {WEFT_LANDMARK_WORDS};
  if (!landmark->stem)
    return weft_format_or_die("%s", words[landmark->kind]);
  return landmark->size == WEFT_ANY_SIZE
             ? weft_format_or_die("%s %s *", words[landmark->kind], landmark->stem)
             : weft_format_or_die("%s %s %zu", words[landmark->kind], landmark->stem,
                                  landmark->size);
}

/* Those of one process. */
struct estimates {
  const struct weft_estimate *first, *end;
};

static void print_step(FILE *file, const struct weft_landmark *origin, const struct weft_step *step,
                       struct estimates estimates, double runs) {
  char *const from = landmark_text(origin), *const to = landmark_text(step->to);
  weft_print_text_field(file, "\n      {", "from", from);
  weft_print_text_field(file, ", ", "to", to);
  const double count = (double)step->count / runs;
  weft_print_field(file, "count", count > 0.001 ? count : 0.001);
  for (const struct weft_estimate *each = estimates.first; each < estimates.end; each++)
    if (each->weft_from && !strcmp(each->weft_from, from) && !strcmp(each->weft_to, to))
      weft_print_field(file, "work", each->weft_work);
  if (step->blocked > 0) {
    weft_print_field(file, "blocked", step->blocked / step->times.weight / 1000);
    weft_print_field(file, "blocks_every", step->times.weight / step->sleeps);
  }
  weft_print_histogram(file, &step->times);
  fputc('}', file);
  free(from);
  free(to);
}

static void print_process(FILE *file, struct weft_recorder *recorder, struct estimates estimates,
                          double runs) {
  const char *separator = "";
  if (estimates.first < estimates.end && !estimates.first->weft_from)
    weft_print_field(file, "pixel_work", estimates.first->weft_work);
  fputs(", \"steps\": [", file);
  pthread_mutex_lock(&recorder->lock);
  for (const struct weft_landmark *from = recorder->landmarks; from; from = from->next)
    for (const struct weft_step *step = from->steps; step; step = step->next) {
      fputs(separator, file);
      print_step(file, from, step, estimates, runs);
      separator = ",";
    }
  pthread_mutex_unlock(&recorder->lock);
  fputs("]}", file);
}

static void print_processes(FILE *file, const struct weft_network_record *record) {
  const struct weft_member_records *const processes = &record->processes;
  const struct weft_instruments *const instruments = &record->instruments;
  const struct weft_estimate *const beyond =
      instruments->weft_estimates + instruments->weft_estimate_count;
  struct estimates estimates = {.end = instruments->weft_estimates};
  int *const numbers = weft_zeros_or_die(processes->count, sizeof *numbers);
  fputs(",\n   \"processes\": [", file);
  for (int index = 0; index < processes->count; index++) {
    estimates.first = estimates.end;
    while (estimates.end < beyond && estimates.end->weft_process == index)
      estimates.end++;
    start_member(file, processes, index, numbers);
    fputs(processes->items[index].has_thread ? ", \"has_thread\": true" : "", file);
    print_process(file, processes->items[index].recorder, estimates, (double)record->runs);
  }
  fputc(']', file);
  free(numbers);
}

static void print_channel(FILE *file, const struct weft_member_record *channel, double runs) {
  if (channel->holders[WEFT_WRITING] >= 0)
    fprintf(file, ", \"writer\": %d", channel->holders[WEFT_WRITING]);
  if (channel->holders[WEFT_READING] >= 0)
    fprintf(file, ", \"reader\": %d", channel->holders[WEFT_READING]);
  weft_print_field(file, "bytes", (double)channel->bytes / runs);
  weft_print_field(file, "writes", (double)channel->writes / runs);
  fprintf(file, ", \"capacity\": %llu}", channel->capacity);
}

static void print_channels(FILE *file, const struct weft_network_record *record) {
  int *const numbers = weft_zeros_or_die(record->channels.count, sizeof *numbers);
  fputs(",\n   \"channels\": [", file);
  for (int index = 0; index < record->channels.count; index++) {
    start_member(file, &record->channels, index, numbers);
    print_channel(file, &record->channels.items[index], (double)record->runs);
  }
  fputc(']', file);
  free(numbers);
}

static void print_copies(FILE *file, const struct weft_network_record *record) {
  enum { FEWEST_BYTES = 64 << 10 };
  for (int is_far = 0; is_far < 2; is_far++) {
    struct weft_copies all = {0};
    for (int index = 0; index < record->processes.count; index++) {
      struct weft_recorder *const recorder = record->processes.items[index].recorder;
      pthread_mutex_lock(&recorder->lock);
      all.nanoseconds += recorder->copies[is_far].nanoseconds;
      all.bytes += recorder->copies[is_far].bytes;
      pthread_mutex_unlock(&recorder->lock);
    }
    if (all.bytes >= FEWEST_BYTES)
      weft_print_field(file, is_far ? "far_copy" : "copy",
                       all.nanoseconds / 1000 / (all.bytes / 1024));
  }
}

void weft_print_network_record(FILE *file, const struct weft_network_record *record) {
  const struct weft_frame_size frames = record->frames;
  const double runs = (double)record->runs;
  weft_print_text_field(file, "\n  {", "name", record->instruments.weft_name);
  weft_print_text_field(file, ", ", "key", record->instruments.weft_key);
  fprintf(file, ", \"runs\": %llu, \"cores\": %d", record->runs, weft_thread_count()->threads);
  weft_print_histogram(file, &record->times);
  weft_print_field(file, "block", record->building / runs / 1000);
  if (record->instruments.weft_expected_calls > 0)
    weft_print_field(file, "expected_calls", record->instruments.weft_expected_calls);
  fputs(record->has_block_waited ? ", \"has_block_waited\": true" : "", file);
  fputs(record->has_mixed_shapes ? ", \"has_mixed_shapes\": true" : "", file);
  print_copies(file, record);
  if (frames.width >= runs && frames.height >= runs)
    fprintf(file, ", \"frame\": {\"width\": %.0f, \"height\": %.0f, \"bits\": %.0f}",
            frames.width / runs, frames.height / runs, frames.bits / runs);
  print_processes(file, record);
  print_channels(file, record);
  fputc('}', file);
}
