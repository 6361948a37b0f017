/* A prediction as JSON. */
#include "transforms/report/json.h"
#include "transforms/report/networks/placements.h"
#include "transforms/report/networks/predictions.h"

#include <math.h>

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
  json_t *bottleneck = json_pack("{ss ss ss}", "kind", bottleneck_word(prediction), "name",
                                 as_unicode(arena, bottleneck_name(arena, prediction)), "text",
                                 as_unicode(arena, describe_bottleneck(arena, prediction)));
  return json_pack("{si sf so so* so* so so so so so*}", "runs", forecast->runs, "seconds",
                   forecast->seconds.mean, "interval", interval_as_json(forecast->seconds),
                   "deadline", deadline, "energy", energy, "bottleneck", bottleneck, "cores", cores,
                   "processes", processes, "fifos", fifos_as_json(arena, prediction, has_traces),
                   "timeline", has_traces ? timeline_as_json(arena, prediction) : NULL);
}

json_t *prediction_as_json(struct arena *arena, const struct prediction *prediction,
                           bool has_traces) {
  const struct network *network = prediction->network;
  json_t *all = named_at(arena, network->name, network->place);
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
