/* A network's record as JSON. Counts are the means of one run. */
#include "runtime/channels/failure.h"
#include "runtime/profile/file.h"
#include "runtime/profile/record.h"
#include "runtime/threads/count.h"

#include <stdlib.h>
#include <string.h>

/* It starts an object. `ranks` has the numbers of the earlier members among their namesakes. */
static void print_name(FILE *file, const struct weft_member_records *members, int index,
                       int *ranks) {
  const struct weft_member_record *const member = &members->items[index];
  int earlier = index - 1, later = index + 1;
  while (earlier >= 0 && strcmp(members->items[earlier].name, member->name) != 0)
    earlier--;
  while (earlier < 0 && later < members->count &&
         strcmp(members->items[later].name, member->name) != 0)
    later++;
  ranks[index] = earlier < 0 ? 0 : ranks[earlier] + 1;
  const bool is_alone = member->is_exact || (earlier < 0 && later == members->count);
  char *const name = is_alone ? weft_format_or_die("%s", member->name)
                              : weft_format_or_die("%s_%d", member->name, ranks[index]);
  fputs(index ? ",\n    {\"name\": " : "\n    {\"name\": ", file);
  weft_print_string(file, name);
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
  fputs("\n      {\"from\": ", file);
  weft_print_string(file, from);
  fputs(", \"to\": ", file);
  weft_print_string(file, to);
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

static void print_members(FILE *file, const struct weft_network_record *record) {
  const struct weft_instruments *const instruments = &record->instruments;
  const double runs = (double)record->runs;
  int *const ranks =
      weft_zeros_or_die(record->processes.count + record->channels.count, sizeof *ranks);
  struct estimates estimates = {.end = instruments->weft_estimates};
  fputs(",\n   \"processes\": [", file);
  for (int index = 0; index < record->processes.count; index++) {
    for (estimates.first = estimates.end;
         estimates.end < instruments->weft_estimates + instruments->weft_estimate_count &&
         estimates.end->weft_process == index;)
      estimates.end++;
    print_name(file, &record->processes, index, ranks);
    fputs(record->processes.items[index].has_thread ? ", \"has_thread\": true" : "", file);
    print_process(file, record->processes.items[index].recorder, estimates, runs);
  }
  fputs("],\n   \"channels\": [", file);
  for (int index = 0; index < record->channels.count; index++) {
    const struct weft_member_record *const channel = &record->channels.items[index];
    print_name(file, &record->channels, index, ranks);
    for (enum weft_direction direction = WEFT_DIRECTIONS; direction--;)
      if (channel->holders[direction] >= 0)
        fprintf(file, ", \"%s\": %d", direction == WEFT_WRITING ? "writer" : "reader",
                channel->holders[direction]);
    weft_print_field(file, "bytes", (double)channel->bytes / runs);
    weft_print_field(file, "writes", (double)channel->writes / runs);
    fprintf(file, ", \"capacity\": %llu}", channel->capacity);
  }
  fputc(']', file);
  free(ranks);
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
  fputs("\n  {\"name\": ", file);
  weft_print_string(file, record->instruments.weft_name);
  fputs(", \"key\": ", file);
  weft_print_string(file, record->instruments.weft_key);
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
  print_members(file, record);
  fputc('}', file);
}
