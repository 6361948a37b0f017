#include "analyzer/platform/timings.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE_LIMIT = 1 << 20, BIT_LIMIT = 32 };

const double USUAL_HOST_COSTS[WEFT_HOST_COSTS] = {
    [WEFT_QUICK_CALL] = 0.003,  [WEFT_HAND_OFF] = 0.02,   [WEFT_COPY] = 0.02,
    [WEFT_FAR_HAND_OFF] = 0.03, [WEFT_FAR_COPY] = 0.1,    [WEFT_SWITCH] = 0.1,
    [WEFT_FAR_SWITCH] = 0.2,    [WEFT_THREAD_SWITCH] = 3, [WEFT_CROSSING] = 0.3,
    [WEFT_WAKE_UP] = 20,        [WEFT_START] = 3,         [WEFT_THREAD_START] = 50};

static const char *const LANDMARK_WORDS[] = {WEFT_LANDMARK_WORDS};

/* ---- Questions ---- */

const char *stem_of(struct arena *arena, const char *name) {
  return weft_cut_to_stem(format(arena, "%s", name));
}

const char *landmark_text(struct arena *arena, struct landmark landmark) {
  const char *word = LANDMARK_WORDS[landmark.kind];
  return landmark.channel ? format(arena, "%s %s %ld", word, landmark.channel, landmark.size)
                          : word;
}

bool fits_landmark(struct landmark pattern, struct landmark landmark) {
  if (pattern.kind == WEFT_ANYWHERE || landmark.kind == WEFT_ANYWHERE)
    return true;
  return pattern.kind == landmark.kind &&
         (!pattern.channel || equal(pattern.channel, landmark.channel)) &&
         (pattern.size == ANY_SIZE || landmark.size == ANY_SIZE || pattern.size == landmark.size);
}

double busy_microseconds(const struct profiled_process *process) {
  double sum = 0;
  EACH (step, process->steps)
    sum += step->microseconds > 0 ? step->count * step->microseconds : 0;
  return sum;
}

const struct profiled_process *profiled_process(const struct profiled_network *profile,
                                                const char *name) {
  if (profile)
    EACH (process, profile->processes)
      if (equal(process->name, name))
        return process;
  return NULL;
}

const struct profiled_channel *profiled_channel(const struct profiled_network *profile,
                                                const char *name) {
  if (profile)
    EACH (channel, profile->channels)
      if (equal(channel->name, name))
        return channel;
  return NULL;
}

/* ---- Reading ---- */

/* A channel's name may hold spaces, so the size is the last word, if that is a number or `*`. */
static void read_transfer(struct arena *arena, const char *words, struct landmark *landmark) {
  const char *last = strrchr(words, ' ');
  const bool is_number = last && last[1] && !last[1 + strspn(last + 1, "0123456789")];
  const bool has_size = is_number || (last && equal(last, " *"));
  landmark->size = is_number ? strtoll(last, NULL, 10) : ANY_SIZE;
  landmark->channel = weft_cut_to_stem(
      arena_string(arena, words, has_size ? (size_t)(last - words) : strlen(words)));
}

static struct landmark read_landmark(const struct sheet *step, const char *field) {
  const char *text = read_word(step, field);
  struct landmark landmark = {.size = ANY_SIZE};
  const size_t length = text ? strcspn(text, " ") : 0;
  const char *word = arena_string(step->arena, text ? text : "", length);
  while (landmark.kind < WEFT_ANYWHERE && !equal(word, LANDMARK_WORDS[landmark.kind]))
    landmark.kind++;
  if (text && (landmark.kind == WEFT_ANYWHERE || (landmark.kind > WEFT_AT_WRITE && text[length])))
    fail_sheet(step, "\"%s\" must be \"start\", \"end\", or a call such as \"read line 64\"",
               field);
  else if (text && text[length])
    read_transfer(step->arena, text + length + 1, &landmark);
  return landmark;
}

static struct histogram read_histogram(const struct sheet *sheet) {
  const json_t *bins = field_of(sheet, "histogram");
  struct histogram histogram = {0};
  bool is_sound = !bins || json_is_array(bins);
  for (size_t index = 0; is_sound && index < json_array_size(bins); index++) {
    struct bin bin;
    is_sound = !json_unpack(json_array_get(bins, index), "[FF!]", &bin.microseconds, &bin.weight) &&
               bin.microseconds >= 0 && bin.weight >= 0 && bin.microseconds + bin.weight < 1e18;
    if (is_sound && bin.weight > 0)
      APPEND(sheet->arena, &histogram, bin);
  }
  if (!is_sound)
    fail_sheet(sheet, "\"histogram\" must be a list of [microseconds, count], neither negative");
  return histogram;
}

static double mean_of(struct histogram histogram) {
  double sum = 0, weight = 0;
  EACH (bin, histogram)
    sum += bin->microseconds * bin->weight, weight += bin->weight;
  return weight > 0 ? sum / weight : -1;
}

static struct profiled_process read_process(const struct sheet *sheet) {
  const struct strings *fields =
      WORDS("from", "to", "count", "microseconds", "blocked", "blocks_every", "work", "histogram");
  struct profiled_process process = {read_name(sheet), .has_thread = read_flag(sheet, "has_thread"),
                                     .pixel_work = read_real(sheet, "pixel_work", 0, 0)};
  process.stem = stem_of(sheet->arena, process.name);
  for (struct sheet step; list_item(sheet, "steps", process.steps.count, fields, &step);) {
    const struct histogram histogram = read_histogram(&step);
    APPEND(sheet->arena, &process.steps,
           (struct profiled_step){
               read_landmark(&step, "from"), read_landmark(&step, "to"),
               read_real(&step, "count", 0, 0),
               read_real(&step, "microseconds", 0,
                         histogram.count || !field_of(&step, "blocked") ? mean_of(histogram) : 0),
               read_real(&step, "blocked", 0, 0), read_real(&step, "blocks_every", 1, 1),
               read_real(&step, "work", 0, 0), histogram});
  }
  return process;
}

static struct frame_size read_frame(const struct sheet *network) {
  const struct sheet sheet = inner_sheet(network, "frame", WORDS("width", "height", "bits"));
  return (struct frame_size){(int)read_whole(&sheet, "width", 1, SIDE_LIMIT, 0),
                             (int)read_whole(&sheet, "height", 1, SIDE_LIMIT, 0),
                             (int)read_whole(&sheet, "bits", 1, BIT_LIMIT, 0)};
}

static int read_holder(const struct sheet *channel, const char *field,
                       const struct profiled_network *network) {
  return (int)read_whole(channel, field, 0, (int64_t)network->processes.count - 1, -1);
}

static struct profiled_network read_network_timings(const struct sheet *sheet, const double *host) {
  struct profiled_network network = {read_name(sheet),
                                     read_word(sheet, "key"),
                                     read_histogram(sheet),
                                     read_real(sheet, "microseconds", 0, 0),
                                     (int)read_whole(sheet, "cores", 1, SIDE_LIMIT, 0),
                                     read_real(sheet, "block", 0, 0),
                                     read_real(sheet, "expected_calls", 0, 0),
                                     read_flag(sheet, "has_block_waited"),
                                     read_flag(sheet, "has_mixed_shapes"),
                                     .frame = read_frame(sheet)};
  memcpy(network.costs, host, sizeof network.costs);
  network.costs[WEFT_COPY] = read_real(sheet, "copy", 0, host[WEFT_COPY]);
  network.costs[WEFT_FAR_COPY] = read_real(sheet, "far_copy", 0, host[WEFT_FAR_COPY]);
  struct sheet item;
  while (list_item(sheet, "processes", network.processes.count,
                   WORDS("name", "steps", "has_thread", "pixel_work"), &item))
    APPEND(sheet->arena, &network.processes, read_process(&item));
  while (list_item(sheet, "channels", network.channels.count,
                   WORDS("name", "bytes", "writes", "capacity", "writer", "reader"), &item))
    APPEND(
        sheet->arena, &network.channels,
        (struct profiled_channel){
            json_is_string(field_of(&item, "name")) && !json_string_length(field_of(&item, "name"))
                ? ""
                : read_name(&item),
            read_real(&item, "bytes", 0, 0), read_real(&item, "writes", 0, 0),
            read_whole(&item, "capacity", 0, INT64_C(1) << 50, 0),
            read_holder(&item, "writer", &network), read_holder(&item, "reader", &network)});
  return network;
}

struct timings read_timings(const struct sheet *profile) {
  const struct strings *costs = WORDS(WEFT_HOST_COST_WORDS);
  const struct strings *fields = WORDS(
      "name", "key", "runs", "cores", "microseconds", "histogram", "block", "expected_calls",
      "has_block_waited", "has_mixed_shapes", "copy", "far_copy", "frame", "processes", "channels");
  const struct sheet host = inner_sheet(profile, "host", costs);
  struct timings timings = {0};
  double measured[WEFT_HOST_COSTS];
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    measured[cost] = read_real(&host, costs->items[cost], 0, USUAL_HOST_COSTS[cost]);
  for (struct sheet item; list_item(profile, "networks", timings.count, fields, &item);)
    APPEND(profile->arena, &timings, read_network_timings(&item, measured));
  return timings;
}
