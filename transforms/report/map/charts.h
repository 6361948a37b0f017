/* What the forms of a chart share. */
#ifndef TRANSFORMS_REPORT_MAP_CHARTS_H
#define TRANSFORMS_REPORT_MAP_CHARTS_H

#include "transforms/report/map/gantt.h"

/* The tasks of each processor that has any, in order. */
struct chart_lanes {
  LIST(struct task_numbers);
};

struct chart_lanes lanes_of_chart(struct arena *arena, const struct solution *solution);
/* Where a time lies on an axis of this length. */
double along_axis(const struct solution *solution, double time, double length);

/* For people: four digits, or the whole units if those have more. */
const char *chart_time(struct arena *arena, double time);
const char *chart_caption(struct arena *arena, const struct chart *chart);
const char *chart_headline(struct arena *arena, const struct solution *solution);
const char *scheduled_name(struct arena *arena, const struct solution *solution, int task);
const char *scheduled_host(struct arena *arena, const struct solution *solution, int task);

#endif
