/* A schedule, for people and for programs. */
#ifndef TRANSFORMS_REPORT_GANTT_H
#define TRANSFORMS_REPORT_GANTT_H

#include "transforms/schedule/schedule.h"

const char *schedule_as_text(struct arena *arena, const struct solution *solution);
const char *schedule_as_json(struct arena *arena, const struct solution *solution);
const char *schedule_as_svg(struct arena *arena, const struct solution *solution);

#endif
