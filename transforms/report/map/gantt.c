#include "transforms/report/map/gantt.h"

#include "transforms/report/json.h"
#include "transforms/report/map/charts.h"

#include <math.h>
#include <string.h>

static bool is_optimal(const struct solution *solution) {
  return solution->lower_bound >= solution->schedule.makespan;
}

static double serial_time(const struct solution *solution) {
  double serial = 0;
  for (int task = 0; task < solution->graph->task_count; task++)
    serial += solution->graph->tasks[task].on_core;
  return serial;
}

const struct chart *costliest_chart(const struct charts *charts) {
  const struct chart *costliest = charts->items;
  EACH (chart, *charts)
    if (serial_time(chart->solution) > serial_time(costliest->solution))
      costliest = chart;
  return costliest;
}

const char *scheduled_name(struct arena *arena, const struct solution *solution, int task) {
  return as_unicode(arena, solution->graph->tasks[task].name);
}

const char *chart_time(struct arena *arena, double time) {
  return format(arena, time >= 1e3 && time < 1e10 ? "%.0f" : "%.4g", time);
}

const char *chart_caption(struct arena *arena, const struct chart *chart) {
  return format(arena, "%s, in microseconds%s%s", chart->title,
                chart->why_serial ? "; it stays serial: " : "",
                chart->why_serial ? as_unicode(arena, chart->why_serial) : "");
}

const char *chart_headline(struct arena *arena, const struct solution *solution) {
  const struct platform platform = solution->platform;
  return format(arena, "%s on %s%s%s: makespan %s (%s); %s on one core",
                counted(arena, solution->graph->task_count, "task"),
                counted(arena, platform.cores, "core"), platform.gpus ? " and " : "",
                platform.gpus ? counted(arena, platform.gpus, "GPU") : "",
                chart_time(arena, solution->schedule.makespan),
                is_optimal(solution)
                    ? "optimal"
                    : format(arena, "none is below %s", chart_time(arena, solution->lower_bound)),
                chart_time(arena, serial_time(solution)));
}

struct chart_lanes lanes_of_chart(struct arena *arena, const struct solution *solution) {
  const int count = processor_count(solution->platform);
  struct task_numbers *all = NEW_ARRAY(arena, struct task_numbers, count);
  for (int index = 0; index < solution->graph->task_count; index++) {
    const int task = solution->schedule.order[index];
    APPEND(arena, &all[solution->schedule.processor[task]], task);
  }
  struct chart_lanes lanes = {0};
  for (int processor = 0; processor < count; processor++)
    if (all[processor].count)
      APPEND(arena, &lanes, all[processor]);
  return lanes;
}

const char *scheduled_host(struct arena *arena, const struct solution *solution, int task) {
  return processor_name(arena, solution->platform, solution->schedule.processor[task]);
}

double along_axis(const struct solution *solution, double time, double length) {
  return solution->schedule.makespan > 0 ? time / solution->schedule.makespan * length : 0;
}

/* ---- Text: a row for each task ---- */

static const char *schedule_as_text(struct arena *arena, const struct solution *solution) {
  enum { WIDTH = 40 };
  const struct schedule *schedule = &solution->schedule;
  struct text text = {.arena = arena};
  text_print(&text, "%s\n\n%-7s %10s %10s  %*s  task\n", chart_headline(arena, solution), "on",
             "start", "finish", WIDTH + 2, "");
  const struct chart_lanes lanes = lanes_of_chart(arena, solution);
  EACH (lane, lanes)
    EACH (task, *lane) {
      char bar[WIDTH];
      const int first =
          (int)fmin(round(along_axis(solution, schedule->start[*task], WIDTH)), WIDTH - 1);
      const int end =
          (int)fmax(round(along_axis(solution, schedule->finish[*task], WIDTH)), first + 1);
      memset(bar, ' ', WIDTH);
      memset(bar + first, '#', end - first);
      text_print(&text, "%-7s %10s %10s  |%.*s|  %s\n",
                 task == lane->items ? scheduled_host(arena, solution, *task) : "",
                 chart_time(arena, schedule->start[*task]),
                 chart_time(arena, schedule->finish[*task]), WIDTH, bar,
                 scheduled_name(arena, solution, *task));
    }
  return text_string(&text);
}

const char *charts_as_text(struct arena *arena, const struct charts *charts) {
  struct text text = {.arena = arena};
  EACH (chart, *charts) {
    if (chart->title)
      text_join(&text, "\n", "%s\n", chart_caption(arena, chart));
    text_print(&text, "%s", schedule_as_text(arena, chart->solution));
  }
  return text_string(&text);
}

/* ---- JSON ---- */

static json_t *json_time(double time) {
  return time == floor(time) && time < 0x1p53 ? json_integer((json_int_t)time) : json_real(time);
}

json_t *chart_as_json(struct arena *arena, const struct chart *chart) {
  const struct solution *solution = chart->solution;
  const struct schedule *schedule = &solution->schedule;
  json_t *tasks = json_array();
  for (int task = 0; task < solution->graph->task_count; task++)
    json_array_append_new(tasks,
                          json_pack("{ss ss so so}", "name", scheduled_name(arena, solution, task),
                                    "on", scheduled_host(arena, solution, task), "start",
                                    json_time(schedule->start[task]), "finish",
                                    json_time(schedule->finish[task])));
  json_t *root =
      json_pack("{si si si so so sb so}", "version", 1, "cores", solution->platform.cores, "gpus",
                solution->platform.gpus, "makespan", json_time(schedule->makespan), "lower_bound",
                json_time(solution->lower_bound), "optimal", is_optimal(solution), "tasks", tasks);
  if (chart->region)
    json_object_set_new(root, "region", text_as_json(arena, chart->region));
  if (chart->why_serial)
    json_object_set_new(root, "why_serial", text_as_json(arena, chart->why_serial));
  return root;
}

json_t *charts_as_json(struct arena *arena, const struct charts *charts) {
  json_t *root = chart_as_json(arena, costliest_chart(charts));
  if (charts->count > 1) {
    json_t *regions = json_array();
    EACH (chart, *charts)
      json_array_append_new(regions, chart_as_json(arena, chart));
    json_object_set_new(root, "regions", regions);
  }
  return root;
}
