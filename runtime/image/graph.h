/* A stage as libweft holds it: steps, in an order in which they can run, joined by lines.
 *
 * Every load and store is described as a copy between a line and an image. The planner removes the
 * copies that nothing calls for, and the line's rows are then the image's own. */
#ifndef WEFT_RUNTIME_GRAPH_H
#define WEFT_RUNTIME_GRAPH_H

#include "runtime/regions/run.h"
#include "runtime/regions/view.h"

#include <weft/row.h>
#include <weft/stage.h>

enum { BORDER_KINDS = WEFT_HIGHEST + 1 };

/* Rows in a band's memory. Row y of a line is in slot y % count. */
struct ring {
  size_t offset; /* of column 0 of the first slot */
  size_t stride;
  int64_t count;
};

struct line {
  uint32_t depth;
  struct weft_view view; /* the image or frame that holds its rows, if one does */
  struct step *producer; /* NULL for an image or frame that is loaded */
  struct line *origin;   /* the image or frame that a loaded line copies */
  bool in_place;         /* it is an image that the stage both loads and stores */

  /* Pixels before and after each row. Readers that want another border get a copy of the line. */
  int32_t left, right;
  enum weft_border border;
  struct line *padded[BORDER_KINDS];

  /* Found by the planner. */
  struct step *last_reader; /* NULL if nothing reads it */
  int64_t above, below;     /* the rows that are needed around a band */
  int64_t least_lead;       /* of the oldest row that a reader still needs; see struct step */
  struct ring ring;         /* for an image in place, the saved rows above and below the band */
  struct line *next_spare;
};

/* Where a step reads or writes a row. */
struct port {
  struct line *line;
  int32_t down;
  enum weft_border border;
};

/* A step's measures in all bands: those of band i start `i * stride` bytes after `first`. */
struct band_measures {
  const unsigned char *first;
  size_t stride, count;
};

enum step_role { STEP_COMPUTES, STEP_LOADS, STEP_STORES, STEP_RECEIVES, STEP_SENDS };

struct step {
  struct step *previous, *next;
  enum step_role role;
  weft_kernel_function *function;
  uint32_t depth;
  const int32_t *scalars;
  const void *details;
  size_t workspace_bytes;

  int32_t measure_count;
  const enum weft_measure *measures;
  int32_t **results;
  void (*gather)(const struct step *step, struct band_measures bands); /* writes the results */

  /* Found by the planner. The step makes so many rows above and below its band, and it runs ahead
   * of the stage's stores by `below` rows: that is its lead. */
  int64_t above, below;
  size_t measures_offset;
  size_t first_measure; /* its place among all those of the stage */

  int32_t tap_count, output_count;
  struct port ports[]; /* taps, then outputs */
};

/* An image or frame that a stage loads, keeps or stores. */
struct transfer {
  struct line *line;
  struct weft_block *block; /* of scratch pixels, held until the stage has run */
  weft_frame frame;         /* to keep it in */
  struct transfer *next;
};

/* What a stage has if it is an agent; see weft/agents.h. */
struct agency {
  struct weft_subgraph *subgraph;
  int32_t number, parts;
  bool *follows; /* by number: whether it is that agent, or receives from it through any others */
};

struct weft_stage {
  struct weft_run *run;
  struct weft_stage *next;
  const struct weft_stage *leader; /* the first of those that run at once; usually itself */
  struct agency agency;
  struct weft_size size;
  struct step *first_step, *last_step;
  struct transfer *loads, *keeps, *stores;
  struct transfer **keeps_end; /* keeps are in order: the last in a frame counts */
  struct line **lines;         /* by the numbers that generated code knows */
  size_t line_count, line_capacity;
  struct plan *plan;
};

/* Once the run has failed these do nothing, accept null lines, and return NULL. */

void *weft_stage_allocate(struct weft_stage *stage, size_t count, size_t size);
struct line *weft_make_line(struct weft_stage *stage, uint32_t depth);

/* Gives the line the next number, and finds it again. */
weft_line weft_number_line(struct weft_stage *stage, struct line *line);
struct line *weft_numbered_line(const struct weft_stage *stage, weft_line number);

/* Adds a step whose outputs have this depth. The kernel's taps and the scalars are copied. */
struct step *weft_add_step(struct weft_stage *stage, const struct weft_kernel *kernel,
                           uint32_t depth, struct line *const *inputs, const int32_t *scalars);

/* Returns a new line with the same pixels. */
struct line *weft_add_copy(struct weft_stage *stage, struct line *source, enum step_role role);

void weft_remove_step(struct weft_stage *stage, const struct step *step);

static inline struct line *weft_first_output(const struct step *step) {
  return step ? step->ports[step->tap_count].line : NULL;
}

static inline bool weft_is_padded(const struct line *line) {
  return line->left > 0 || line->right > 0;
}

static inline size_t weft_pixel_bytes(uint32_t depth) {
  return depth / 8;
}

#endif
