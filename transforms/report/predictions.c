#include "transforms/report/predictions.h"

#include "transforms/network/placement.h"
#include "transforms/report/json_place.h"
#include "transforms/report/placements.h"
#include "transforms/report/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 12, CORES_IN_A_LINE = 16 };

/* ---- Words ---- */

const char *quantity_text(struct arena *arena, double amount, const char *unit) {
  static const char *const prefixes[] = {"", "m", "u", "n"};
  size_t prefix = 0;
  for (; amount > 0 && amount < 0.9995 && prefix + 1 < COUNT(prefixes); prefix++)
    amount *= 1000;
  return format(arena, "%.*f %s%s", amount < 9.995 ? 2 : amount < 99.95, amount, prefixes[prefix],
                unit);
}

static const char *core_name(struct arena *arena, const struct prediction *prediction, int index) {
  const struct core_forecast *core = &prediction->forecast.cores.items[index];
  const struct board *board = prediction->layout.board;
  return board->domains.count > 1
             ? format(arena, "%s.%d", board->domain_names.items[core->domain], core->number)
             : format(arena, "cpu%d", core->number);
}

static const char *bottleneck_name(struct arena *arena, const struct prediction *prediction) {
  const struct bottleneck *bottleneck = &prediction->forecast.bottleneck;
  const struct board *board = prediction->layout.board;
  switch (bottleneck->kind) {
  case LIMITED_BY_CORES:
  case LIMITED_BY_LINK:
    return board->domain_names.items[bottleneck->subject];
  case LIMITED_BY_CORE:
    return core_name(arena, prediction, bottleneck->subject);
  case LIMITED_BY_MEMORY:
    return board->memory_names.items[bottleneck->subject];
  case LIMITED_BY_FIFO:
    return prediction->network->channels.items[bottleneck->subject].name;
  case LIMITED_BY_START:
    return prediction->network->name;
  default:
    return prediction->network->processes.items[bottleneck->subject].name;
  }
}

static const struct {
  const char *word, *before, *between, *after; /* around the name, and the share */
} BOTTLENECKS[] = {
    [LIMITED_BY_CORES] = {"cores", "the cores of ", ", which are busy ", " of the time"},
    [LIMITED_BY_CORE] = {"core", "the core ", ", which its processes keep busy ", " of the time"},
    [LIMITED_BY_PROCESS] = {"process", "the process ", ", which is busy ", " of the time"},
    [LIMITED_BY_MEMORY] = {"memory", "the memory ", ", which is busy ", " of the time"},
    [LIMITED_BY_LINK] = {"link", "the link of ", ", which is busy ", " of the time"},
    [LIMITED_BY_FIFO] = {"fifo", "the FIFO ", "; larger FIFOs would save ", ""},
    [LIMITED_BY_WAITING] = {"waiting", "the processes' waits for each other; even ",
                            " is busy only ", " of the time"},
    [LIMITED_BY_START] = {"start", "starting the processes of ", ", which takes ", " of the time"}};

const char *describe_bottleneck(struct arena *arena, const struct prediction *prediction) {
  const struct bottleneck *bottleneck = &prediction->forecast.bottleneck;
  return format(arena, "%s%s%s%.0f%%%s", BOTTLENECKS[bottleneck->kind].before,
                bottleneck_name(arena, prediction), BOTTLENECKS[bottleneck->kind].between,
                100 * fmin(bottleneck->share, 1), BOTTLENECKS[bottleneck->kind].after);
}

const char *describe_deadlock(struct arena *arena, const struct network *network,
                              const struct forecast *forecast) {
  struct text text = {.arena = arena};
  EACH (stuck, forecast->deadlock)
    text_join(&text, "; ", "%s waits to %s '%s'", network->processes.items[stuck->process].name,
              stuck->writes ? "write to the full" : "read from the empty",
              network->channels.items[stuck->channel].name);
  return text_string(&text);
}

/* ---- Text ---- */

struct ranked {
  size_t index;
  double score;
};

static int compare_ranked(const void *first, const void *second) {
  const struct ranked *one = first, *other = second;
  if (one->score != other->score)
    return one->score < other->score ? 1 : -1;
  return (one->index > other->index) - (one->index < other->index);
}

static void print_cores(struct text *text, const struct prediction *prediction) {
  const struct board *board = prediction->layout.board;
  const struct core_forecast *core = prediction->forecast.cores.items;
  text_print(text, "  load of each core, in %%:\n");
  EACH (domain, board->domains) {
    double load = 0;
    for (int number = 0; number < domain->cores; number++)
      load += core[number].load;
    text_print(text, "    %-12s%s", board->domain_names.items[domain - board->domains.items],
               load > 0 ? "" : " idle");
    for (int number = 0; load > 0 && number < domain->cores; number++)
      text_print(text, "%s %3.0f",
                 number && number % CORES_IN_A_LINE == 0 ? "\n                " : "",
                 100 * core[number].load);
    text_print(text, "\n");
    core += domain->cores;
  }
}

static void print_rest(struct text *text, size_t count) {
  if (count > ROWS_SHOWN)
    text_print(text, "    and %zu more, which --format json lists\n", count - ROWS_SHOWN);
}

static void print_processes(struct text *text, const struct prediction *prediction) {
  const size_t count = prediction->network->processes.count;
  struct ranked *order = NEW_ARRAY(text->arena, struct ranked, count + 1);
  for (size_t index = 0; index < count; index++)
    order[index] = (struct ranked){index, prediction->forecast.process_loads[index]};
  qsort(order, count, sizeof *order, compare_ranked);
  text_print(text, "  %-28s %6s\n", "process", "busy");
  for (const struct ranked *each = order; each < order + count && each < order + ROWS_SHOWN; each++)
    text_print(text, "    %-26s %5.0f%%\n", prediction->network->processes.items[each->index].name,
               100 * each->score);
  print_rest(text, count);
}

static void print_fifos(struct text *text, const struct prediction *prediction) {
  const size_t count = prediction->network->channels.count;
  const struct fifo_forecast *fifos = prediction->forecast.fifos;
  struct ranked *order = NEW_ARRAY(text->arena, struct ranked, count + 1);
  for (size_t index = 0; index < count; index++)
    order[index] = (struct ranked){index, fifos[index].full};
  qsort(order, count, sizeof *order, compare_ranked);
  if (count)
    text_print(text, "  %-28s %9s %10s %10s %13s %13s\n", "FIFO, in bytes", "capacity", "mean fill",
               "peak fill", "writer waits", "reader waits");
  for (const struct ranked *each = order; each < order + count && each < order + ROWS_SHOWN;
       each++) {
    const struct fifo_forecast *fifo = &fifos[each->index];
    text_print(text, "    %-26s %9ld %10.0f %10ld %12.0f%% %12.0f%%\n",
               prediction->network->channels.items[each->index].name, fifo->capacity,
               fifo->mean_fill, fifo->peak_fill, 100 * fifo->full, 100 * fifo->empty);
  }
  print_rest(text, count);
}

static void print_figures(struct text *text, const struct prediction *prediction) {
  struct arena *arena = text->arena;
  const struct forecast *forecast = &prediction->forecast;
  text_print(text, "%s%s\n  95%% confidence: %s to %s, from %d runs\n",
             quantity_text(arena, forecast->seconds.mean, "s"),
             prediction->caveats.count ? " (an estimate)" : "",
             quantity_text(arena, forecast->seconds.low, "s"),
             quantity_text(arena, forecast->seconds.high, "s"), forecast->runs);
  if (prediction->trial.deadline)
    text_print(text,
               "  a deadline of %s is met with probability %.3f (95%% confidence: %.3f to %.3f)\n",
               quantity_text(arena, prediction->trial.deadline, "s"), forecast->chance.mean,
               forecast->chance.low, forecast->chance.high);
  text_print(text, "  bottleneck: %s\n", describe_bottleneck(arena, prediction));
  if (forecast->chip_joules > 0 && prediction->layout.board->domains.count > 1)
    text_print(text, "  energy, an estimate: %s for the whole chip, %s for the clusters in use\n",
               quantity_text(arena, forecast->chip_joules, "J"),
               quantity_text(arena, forecast->used_joules, "J"));
  else if (forecast->chip_joules > 0)
    text_print(text, "  energy, an estimate: %s\n",
               quantity_text(arena, forecast->chip_joules, "J"));
}

void print_prediction(struct text *text, const struct prediction *prediction) {
  const struct network *network = prediction->network;
  const struct board *board = prediction->layout.board;
  if (network->place.file)
    text_print(text, "%s:%zu: ", network->place.file->path, line_number(network->place));
  text_print(text, "%s on %s: ", network->name,
             board->is_this_machine ? counted(text->arena, board->domains.items[0].cores, "core")
                                    : board->name);
  if (prediction->forecast.deadlock.count)
    text_print(text,
               "deadlock\n  %s\n  `weft check` gives the capacities that cure it, if any do\n",
               describe_deadlock(text->arena, network, &prediction->forecast));
  else
    print_figures(text, prediction);
  for (size_t index = 0; !prediction->forecast.deadlock.count && index < prediction->caveats.count;
       index++)
    text_print(text, "  estimate: %s\n", prediction->caveats.items[index]);
  EACH (note, prediction->notes)
    text_print(text, "  note: %s\n", *note);
  if (network->placement)
    print_placement(text, network);
  if (prediction->forecast.deadlock.count)
    return;
  print_cores(text, prediction);
  print_processes(text, prediction);
  print_fifos(text, prediction);
}

/* ---- JSON ---- */

static json_t *interval_as_json(struct reckoning reckoning) {
  return json_pack("[ff]", reckoning.low, reckoning.high);
}

/* A span is a run of slices that one process has most of; one that is not full ends it. */
static json_t *spans_as_json(const struct core_slice *slices, double length) {
  static const float FULL = 0.98F;
  json_t *spans = json_array();
  for (int first = 0, last; first < TIME_SLICES; first = last + 1) {
    for (last = first; last + 1 < TIME_SLICES && slices[last].load >= FULL &&
                       slices[last + 1].process == slices[first].process;)
      last++;
    if (slices[first].process != NOBODY)
      json_array_append_new(spans, json_pack("{si sf sf}", "process", slices[first].process,
                                             "start", first * length, "end",
                                             (last + fmin(slices[last].load, 1)) * length));
  }
  return spans;
}

static json_t *timeline_as_json(struct arena *arena, const struct prediction *prediction) {
  const struct forecast *forecast = &prediction->forecast;
  json_t *lanes = json_array();
  for (int index = 0; index < (int)forecast->cores.count; index++)
    json_array_append_new(lanes,
                          json_pack("{ss so}", "name",
                                    as_unicode(arena, core_name(arena, prediction, index)), "spans",
                                    spans_as_json(forecast->cores.items[index].slices,
                                                  forecast->shown_seconds / TIME_SLICES)));
  return json_pack("{sf so}", "seconds", forecast->shown_seconds, "lanes", lanes);
}

static json_t *fills_as_json(const float *fills) {
  enum { MERGED = 4 };
  json_t *list = json_array();
  for (int first = 0; first < TIME_SLICES; first += MERGED) {
    double sum = 0;
    for (int slice = first; slice < first + MERGED; slice++)
      sum += fills[slice];
    json_array_append_new(list, json_real(round(10 * sum / MERGED) / 10));
  }
  return list;
}

static json_t *fifos_as_json(struct arena *arena, const struct prediction *prediction,
                             bool has_traces) {
  json_t *list = json_array();
  EACH (channel, prediction->network->channels) {
    const struct fifo_forecast *fifo =
        &prediction->forecast.fifos[channel - prediction->network->channels.items];
    json_array_append_new(
        list, json_pack("{ss sI sf sf sI sf sf so*}", "name", as_unicode(arena, channel->name),
                        "capacity", (json_int_t)fifo->capacity, "bytes", fifo->bytes, "mean_fill",
                        fifo->mean_fill, "peak_fill", (json_int_t)fifo->peak_fill, "writer_waits",
                        fifo->full, "reader_waits", fifo->empty, "fill",
                        has_traces ? fills_as_json(fifo->fills) : NULL));
  }
  return list;
}

static json_t *figures_as_json(struct arena *arena, const struct prediction *prediction,
                               bool has_traces) {
  const struct forecast *forecast = &prediction->forecast;
  json_t *cores = json_array(), *processes = json_array();
  for (int index = 0; index < (int)forecast->cores.count; index++)
    json_array_append_new(cores, json_pack("{ss sf}", "name",
                                           as_unicode(arena, core_name(arena, prediction, index)),
                                           "load", forecast->cores.items[index].load));
  EACH (process, prediction->network->processes)
    json_array_append_new(
        processes,
        json_pack("{ss sf}", "name", as_unicode(arena, process->name), "busy",
                  forecast->process_loads[process - prediction->network->processes.items]));
  json_t *deadline =
      !prediction->trial.deadline
          ? NULL
          : json_pack("{sf sf so}", "seconds", prediction->trial.deadline, "probability",
                      forecast->chance.mean, "interval", interval_as_json(forecast->chance));
  json_t *energy = forecast->chip_joules > 0
                       ? json_pack("{sf sf}", "chip_joules", forecast->chip_joules, "used_joules",
                                   forecast->used_joules)
                       : NULL;
  json_t *bottleneck = json_pack("{ss ss ss}", "kind", BOTTLENECKS[forecast->bottleneck.kind].word,
                                 "name", as_unicode(arena, bottleneck_name(arena, prediction)),
                                 "text", as_unicode(arena, describe_bottleneck(arena, prediction)));
  return json_pack("{si sf so so* so* so so so so so*}", "runs", forecast->runs, "seconds",
                   forecast->seconds.mean, "interval", interval_as_json(forecast->seconds),
                   "deadline", deadline, "energy", energy, "bottleneck", bottleneck, "cores", cores,
                   "processes", processes, "fifos", fifos_as_json(arena, prediction, has_traces),
                   "timeline", has_traces ? timeline_as_json(arena, prediction) : NULL);
}

json_t *prediction_as_json(struct arena *arena, const struct prediction *prediction,
                           bool has_traces) {
  const struct network *network = prediction->network;
  json_t *all = with_place(arena, json_pack("{ss}", "name", as_unicode(arena, network->name)),
                           network->place);
  json_object_update_new(all,
                         json_pack("{ss ss sb so so so*}", "platform",
                                   as_unicode(arena, prediction->layout.board->name), "basis",
                                   prediction->workload.profile ? "profile" : "source",
                                   "is_estimate", prediction->caveats.count > 0, "caveats",
                                   texts_as_json(arena, prediction->caveats), "notes",
                                   texts_as_json(arena, prediction->notes), "placement",
                                   network->placement ? placement_as_json(arena, network) : NULL));
  json_object_update_new(
      all,
      prediction->forecast.deadlock.count
          ? json_pack("{sn ss}", "seconds", "deadlock",
                      as_unicode(arena, describe_deadlock(arena, network, &prediction->forecast)))
          : figures_as_json(arena, prediction, has_traces));
  return all;
}
