#include "transforms/report/gantt.h"

#include "transforms/report/unicode.h"

#include <jansson.h>
#include <libxml/xmlwriter.h>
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

static const char *name_of(struct arena *arena, const struct solution *solution, int task) {
  return as_unicode(arena, solution->graph->tasks[task].name);
}

static const char *caption(struct arena *arena, const struct chart *chart) {
  return format(arena, "%s, in microseconds%s%s", chart->title,
                chart->why_serial ? "; it stays serial: " : "",
                chart->why_serial ? as_unicode(arena, chart->why_serial) : "");
}

static const char *headline(struct arena *arena, const struct solution *solution) {
  const struct platform platform = solution->platform;
  return format(arena, "%s on %s%s%s: makespan %.10g (%s); %.10g on one core",
                counted(arena, solution->graph->task_count, "task"),
                counted(arena, platform.cores, "core"), platform.gpus ? " and " : "",
                platform.gpus ? counted(arena, platform.gpus, "GPU") : "",
                solution->schedule.makespan,
                is_optimal(solution) ? "optimal"
                                     : format(arena, "none is below %.10g", solution->lower_bound),
                serial_time(solution));
}

/* The tasks of each processor that has any, in order. */
struct lanes {
  LIST(struct task_numbers);
};

static struct lanes find_lanes(struct arena *arena, const struct solution *solution) {
  const int count = processor_count(solution->platform);
  struct task_numbers *all = NEW_ARRAY(arena, struct task_numbers, count);
  for (int index = 0; index < solution->graph->task_count; index++) {
    const int task = solution->schedule.order[index];
    APPEND(arena, &all[solution->schedule.processor[task]], task);
  }
  struct lanes lanes = {0};
  for (int processor = 0; processor < count; processor++)
    if (all[processor].count)
      APPEND(arena, &lanes, all[processor]);
  return lanes;
}

static const char *host_of(struct arena *arena, const struct solution *solution, int task) {
  return processor_name(arena, solution->platform, solution->schedule.processor[task]);
}

/* Where a time lies on an axis of this length. */
static double along(const struct solution *solution, double time, double length) {
  return solution->schedule.makespan > 0 ? time / solution->schedule.makespan * length : 0;
}

/* ---- Text: a row for each task ---- */

static const char *schedule_as_text(struct arena *arena, const struct solution *solution) {
  enum { WIDTH = 40 };
  const struct schedule *schedule = &solution->schedule;
  struct text text = {.arena = arena};
  text_print(&text, "%s\n\n%-7s %10s %10s  %*s  task\n", headline(arena, solution), "on", "start",
             "finish", WIDTH + 2, "");
  const struct lanes lanes = find_lanes(arena, solution);
  EACH (lane, lanes)
    EACH (task, *lane) {
      char bar[WIDTH];
      const int first = (int)fmin(round(along(solution, schedule->start[*task], WIDTH)), WIDTH - 1);
      const int end = (int)fmax(round(along(solution, schedule->finish[*task], WIDTH)), first + 1);
      memset(bar, ' ', WIDTH);
      memset(bar + first, '#', end - first);
      text_print(&text, "%-7s %10.8g %10.8g  |%.*s|  %s\n",
                 task == lane->items ? host_of(arena, solution, *task) : "", schedule->start[*task],
                 schedule->finish[*task], WIDTH, bar, name_of(arena, solution, *task));
    }
  return text_string(&text);
}

const char *charts_as_text(struct arena *arena, const struct charts *charts) {
  struct text text = {.arena = arena};
  EACH (chart, *charts) {
    if (chart->title)
      text_join(&text, "\n", "%s\n", caption(arena, chart));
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
    json_array_append_new(tasks, json_pack("{ss ss so so}", "name", name_of(arena, solution, task),
                                           "on", host_of(arena, solution, task), "start",
                                           json_time(schedule->start[task]), "finish",
                                           json_time(schedule->finish[task])));
  json_t *root =
      json_pack("{si si si so so sb so}", "version", 1, "cores", solution->platform.cores, "gpus",
                solution->platform.gpus, "makespan", json_time(schedule->makespan), "lower_bound",
                json_time(solution->lower_bound), "optimal", is_optimal(solution), "tasks", tasks);
  if (chart->region)
    json_object_set_new(root, "region", json_string(as_unicode(arena, chart->region)));
  if (chart->why_serial)
    json_object_set_new(root, "why_serial", json_string(as_unicode(arena, chart->why_serial)));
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

/* ---- SVG: a row for each processor ---- */

enum {
  MARGIN = 60,
  AXIS = 900,
  TOP = 36,
  ROW = 30,
  BAR = 24,
  BASELINE = 17,
  LETTER = 8,
  TICKS = 5
};

struct canvas {
  struct arena *arena;
  xmlTextWriterPtr writer;
};

/* `attributes` has names and values in turn, and then NULL. */
static void open_element(const struct canvas *canvas, const char *name,
                         const char *const *attributes) {
  xmlTextWriterStartElement(canvas->writer, BAD_CAST name);
  for (; *attributes; attributes += 2)
    xmlTextWriterWriteAttribute(canvas->writer, BAD_CAST attributes[0], BAD_CAST attributes[1]);
}

static const char *number(const struct canvas *canvas, double value) {
  return format(canvas->arena, "%.1f", value);
}

static void draw_label(const struct canvas *canvas, double x, double y, const char *anchor,
                       const char *label) {
  open_element(canvas, "text",
               (const char *[]){"x", number(canvas, x), "y", number(canvas, y), "text-anchor",
                                anchor, "pointer-events", "none", NULL});
  xmlTextWriterWriteString(canvas->writer, BAD_CAST label);
  xmlTextWriterEndElement(canvas->writer);
}

static void draw_task(const struct canvas *canvas, const struct solution *solution, int task,
                      double y) {
  const struct schedule *schedule = &solution->schedule;
  const char *name = name_of(canvas->arena, solution, task);
  const double x = MARGIN + along(solution, schedule->start[task], AXIS);
  const double width = fmax(1, MARGIN + along(solution, schedule->finish[task], AXIS) - x);
  const char *colour =
      is_gpu(solution->platform, schedule->processor[task]) ? "#b9e0a5" : "#b3d4f5";
  open_element(canvas, "rect",
               (const char *[]){"x", number(canvas, x), "y", number(canvas, y), "width",
                                number(canvas, width), "height", number(canvas, BAR), "fill",
                                colour, "stroke", "#345", NULL});
  xmlTextWriterWriteFormatElement(canvas->writer, BAD_CAST "title", "%s: %.10g to %.10g", name,
                                  schedule->start[task], schedule->finish[task]);
  xmlTextWriterEndElement(canvas->writer);
  if (xmlUTF8Strlen(BAD_CAST name) * LETTER <= width)
    draw_label(canvas, x + width / 2, y + BASELINE, "middle", name);
}

static double chart_height(struct arena *arena, const struct chart *chart) {
  return TOP +
         ROW * (double)(find_lanes(arena, chart->solution).count + 1 + (chart->title != NULL));
}

static void draw_chart(const struct canvas *canvas, const struct chart *chart, double y) {
  struct arena *arena = canvas->arena;
  const struct solution *solution = chart->solution;
  if (chart->title) {
    draw_label(canvas, MARGIN, y + BAR, "start", caption(arena, chart));
    y += ROW;
  }
  draw_label(canvas, MARGIN, y + BASELINE, "start", headline(arena, solution));
  y += TOP;
  const struct lanes lanes = find_lanes(arena, solution);
  EACH (lane, lanes) {
    draw_label(canvas, MARGIN - LETTER, y + BASELINE, "end",
               host_of(arena, solution, lane->items[0]));
    EACH (task, *lane)
      draw_task(canvas, solution, *task, y);
    y += ROW;
  }
  for (int tick = 0; tick <= TICKS; tick++)
    draw_label(canvas, MARGIN + (double)AXIS * tick / TICKS, y + BASELINE, "middle",
               format(arena, "%.4g", solution->schedule.makespan * tick / TICKS));
}

const char *charts_as_svg(struct arena *arena, const struct charts *charts) {
  xmlBufferPtr buffer = xmlBufferCreate();
  const struct canvas canvas = {arena, xmlNewTextWriterMemory(buffer, 0)};
  double height = 0, y = 0;
  EACH (chart, *charts)
    height += chart_height(arena, chart);
  xmlTextWriterSetIndent(canvas.writer, 1);
  open_element(&canvas, "svg",
               (const char *[]){"xmlns", "http://www.w3.org/2000/svg", "width",
                                number(&canvas, AXIS + 2 * MARGIN), "height",
                                number(&canvas, height), "font-family", "sans-serif", "font-size",
                                "13", "style", "background: white", NULL});
  EACH (chart, *charts) {
    draw_chart(&canvas, chart, y);
    y += chart_height(arena, chart);
  }
  xmlTextWriterEndDocument(canvas.writer);
  xmlFreeTextWriter(canvas.writer);
  const char *text = format(arena, "%s", (const char *)xmlBufferContent(buffer));
  xmlBufferFree(buffer);
  return text;
}
