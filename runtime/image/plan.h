/* Decides how a stage runs: which copies remain, each step's lead, the bands and their memory. */
#ifndef WEFT_RUNTIME_PLAN_H
#define WEFT_RUNTIME_PLAN_H

#include "runtime/image/graph.h"

enum { PADDING_UNIT = 16 }; /* padding is written in whole pieces of so many bytes */

struct plan {
  /* Each thread's rows are cut into one or more waves of ever shorter bands. Others take those that
   * are left, so a thread that starts late or runs slowly holds them up only briefly. */
  size_t band_count, thread_count;
  int64_t batch; /* the rows that a step makes before the next one has its turn */
  size_t step_count, port_count, padded_count, measure_count;
  bool prefetches; /* its images are too large to be waiting in a cache */
  bool saves_rows; /* bands must save rows of an image in place before any of them starts */

  size_t memory_offset; /* of its bands, after those of the stages that run at the same time */

  /* Each band has this much memory, which these offsets and those of rings and steps are in. */
  size_t band_bytes;
  size_t tasks_offset, cursors_offset, paddings_offset, workspace_offset;

  /* Column 0 of what lies above and below the area, by depth and border, if some tap reads it. */
  unsigned char *border_rows[2][BORDER_KINDS];
};

/* Sets stage->plan, or fails the run. The stage's images in place must be marked. */
bool weft_plan(struct weft_stage *stage);

#endif
