/* Schedules in SVG: a row for each processor. */
#include "transforms/report/map/charts.h"

#include <libxml/xmlwriter.h>
#include <math.h>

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
  const char *name = scheduled_name(canvas->arena, solution, task);
  const double x = MARGIN + along_axis(solution, schedule->start[task], AXIS);
  const double width = fmax(1, MARGIN + along_axis(solution, schedule->finish[task], AXIS) - x);
  const char *colour =
      is_gpu(solution->platform, schedule->processor[task]) ? "#b9e0a5" : "#b3d4f5";
  open_element(canvas, "rect",
               (const char *[]){"x", number(canvas, x), "y", number(canvas, y), "width",
                                number(canvas, width), "height", number(canvas, BAR), "fill",
                                colour, "stroke", "#345", NULL});
  xmlTextWriterWriteFormatElement(canvas->writer, BAD_CAST "title", "%s: %s to %s", name,
                                  chart_time(canvas->arena, schedule->start[task]),
                                  chart_time(canvas->arena, schedule->finish[task]));
  xmlTextWriterEndElement(canvas->writer);
  if (xmlUTF8Strlen(BAD_CAST name) * LETTER <= width)
    draw_label(canvas, x + width / 2, y + BASELINE, "middle", name);
}

static double chart_height(struct arena *arena, const struct chart *chart) {
  return TOP +
         ROW * (double)(lanes_of_chart(arena, chart->solution).count + 1 + (chart->title != NULL));
}

static void draw_chart(const struct canvas *canvas, const struct chart *chart, double y) {
  struct arena *arena = canvas->arena;
  const struct solution *solution = chart->solution;
  if (chart->title) {
    draw_label(canvas, MARGIN, y + BAR, "start", chart_caption(arena, chart));
    y += ROW;
  }
  draw_label(canvas, MARGIN, y + BASELINE, "start", chart_headline(arena, solution));
  y += TOP;
  const struct chart_lanes lanes = lanes_of_chart(arena, solution);
  EACH (lane, lanes) {
    draw_label(canvas, MARGIN - LETTER, y + BASELINE, "end",
               scheduled_host(arena, solution, lane->items[0]));
    EACH (task, *lane)
      draw_task(canvas, solution, *task, y);
    y += ROW;
  }
  for (int tick = 0; tick <= TICKS; tick++)
    draw_label(canvas, MARGIN + (double)AXIS * tick / TICKS, y + BASELINE, "middle",
               chart_time(arena, solution->schedule.makespan * tick / TICKS));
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
