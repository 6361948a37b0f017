/* Schedules, for people and for programs. */
#ifndef TRANSFORMS_REPORT_MAP_GANTT_H
#define TRANSFORMS_REPORT_MAP_GANTT_H

#include "analyzer/base/json.h"
#include "transforms/schedule/schedule.h"

struct chart {
  const struct solution *solution;
  const char *region, *title; /* NULL for a bare graph */
  const char *why_serial;     /* or NULL */
};

/* There is at least one. */
struct charts {
  LIST(struct chart);
};

/* The first with the most work. */
const struct chart *costliest_chart(const struct charts *charts);

const char *charts_as_text(struct arena *arena, const struct charts *charts);
json_t *chart_as_json(struct arena *arena, const struct chart *chart);
/* The costliest, which lists them all if there are several. */
json_t *charts_as_json(struct arena *arena, const struct charts *charts);
const char *charts_as_svg(struct arena *arena, const struct charts *charts);

#endif
