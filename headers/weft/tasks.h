/* What a generated task region asks of libweft.
 *
 * A region is made of pieces: a loop that is split, or code that runs as it is. A task is one or
 * more pieces. The region tests its assumptions, and then weft_run_tasks() does all the work. */
#ifndef WEFT_TASKS_H
#define WEFT_TASKS_H

#include <weft/ranges.h>
#include <weft/region.h>

/* ---- The plan, which is static ---- */

struct weft_piece {
  const char *name;
  /* Runs the iterations from `first` up to `end`. A loop is cut into parts, each with memory of its
   * own that starts as zero; one part's iterations may come in several calls, in order. There is
   * always a part, though it may have no iterations. */
  void (*run)(void *context, void *part, long first, long end);
  /* Once all have run: combines the parts, which lie in order, `stride` bytes apart. May be NULL.
   */
  void (*merge)(void *context, char *parts, size_t count, size_t stride);
};

struct weft_numbers {
  const int *items;
  int count;
};

struct weft_task {
  /* Those of a split task have equal trips, and take turns over strips that fit the cache. */
  struct weft_numbers pieces;
  struct weft_numbers followers; /* the tasks that need this one; all come later in the list */
  bool is_split;
};

struct weft_graph {
  const struct weft_piece *pieces; /* in the order of the source */
  const struct weft_task *tasks;
  /* For each core that was planned, its tasks in order. A split task may be in several lanes. */
  const struct weft_numbers *lanes;
  int piece_count, task_count, lane_count;
  const char *profile_key; /* NULL unless the pieces are to be timed */
};

/* ---- One run ---- */

/* What a piece amounts to this time. */
struct weft_load {
  long trips;       /* 1 unless it is split */
  long picoseconds; /* an estimate, of all trips together */
  long trip_bytes;  /* an estimate of the memory that one trip touches */
  size_t part_size; /* the memory of each part, which is aligned to 64 bytes */
};

/* Bytes that the region may touch. Those of one group were compared when it was rewritten. */
struct weft_extent {
  const char *name;
  int group;
  bool is_written;
  const void *base;
  struct weft_range offsets; /* of bytes from `base`; they may be none, or all */
};

/* No written extent overlaps one of another group. */
bool weft_claim_extents(struct weft_run *run, const struct weft_extent *extents, size_t count);

/* Rows that the pointers in a table lead to. */
struct weft_table {
  struct weft_extent rows; /* the base is the table's, and the offsets are from each row's start */
  struct weft_range entries; /* the bytes of the table that hold the pointers */
};

/* The same, where each row is a group of its own too. */
bool weft_claim_rows(struct weft_run *run, const struct weft_extent *extents, size_t count,
                     const struct weft_table *tables, size_t table_count);

/* Memory until the run ends, aligned to 64 bytes and with any contents; NULL if there is none. */
void *weft_scratch(struct weft_run *run, size_t size);

/* False, before any piece has run, if memory is short or floating-point exceptions trap. Otherwise
 * errno and the exception flags are left, after weft_leave(), as the pieces would leave them in
 * order on the calling thread, whose rounding mode they all have. */
bool weft_run_tasks(struct weft_run *run, const struct weft_graph *graph,
                    const struct weft_load *loads, void *context);

/* From 0 for the baseline: the best that the processor has and WEFT_ISA allows. */
size_t weft_instruction_set(void);

#endif
