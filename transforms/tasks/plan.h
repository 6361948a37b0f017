/* A run of statements on its way to a task graph. */
#ifndef TRANSFORMS_TASKS_PLAN_H
#define TRANSFORMS_TASKS_PLAN_H

#include "analyzer/loops/dependence.h"
#include "analyzer/loops/lower.h"
#include "transforms/tasks/find.h"

enum { PICOSECONDS = 1000000 }; /* in a microsecond */

/* A scalar in memory that the region keeps in a local. */
struct memory_cell {
  struct local *local;
  const struct given *given; /* NULL in the region's own memory */
  struct memory_access access;
  struct terms trips; /* it may be read only if these loops run */
  bool is_surely_written;
};

/* One value of a local on its way between pieces. Giving each its own place renames the local. */
struct slot {
  struct piece *producer;
  const struct local *local;
  int number;
};

/* The value is known, or it is in a slot, or nothing needs it. */
struct port {
  struct local *local;
  const struct term *value;
  const struct slot *slot;
};

struct ports {
  LIST(struct port);
};

/* Memory of which each part of a split loop has its own copy. */
struct private_memory {
  const char *name;
  const struct term *base;
  const struct range *bytes;
  const struct type *counted; /* the type of a histogram's bins; NULL for scratch */
  struct memory_accesses accesses;
  const struct given *given;
};

/* How a loop can be split, or why not. */
struct splitting {
  const char *obstacle;
  bool is_late; /* a region that began at the loop would know more */
  struct separations tests;
  struct assumptions assumptions;
  struct {
    LIST(struct private_memory);
  } privates;
};

struct cost {
  const struct range *picoseconds; /* the guard takes its upper end */
  double microseconds;             /* with a guess at whatever is not constant */
};

/* The code around a split loop's body. */
struct parts {
  struct local *first;
  struct steps start;  /* before a part's first iteration */
  struct steps resume; /* before iteration `first` */
  struct {
    LIST(struct kept { struct local *local, *partial; });
  } kept;              /* what a part leaves, and its name when that is merged */
  struct steps merge;  /* for each part in turn */
  struct steps finish; /* after the last */
  struct locals flags; /* those of the kept that were added, and only ever gain bits */
};

/* Steps that stay together: one outermost loop, or a statement's others. */
struct piece {
  const char *title; /* from a clause, a comment or a callee; or NULL */
  const char *name;  /* for reports */
  struct place place;
  const struct clauses *clauses;
  size_t statement; /* in the run */
  size_t top;       /* of its first step */
  struct steps steps;
  struct memory_accesses accesses;
  const struct loop *loop;
  struct splitting splitting;
  bool is_split;
  struct parts parts;
  struct cost cost;
  const struct timing *timing; /* from a profile, or NULL */
  const struct range *trip_bytes;
  struct ports inputs, outputs;
  bool may_restrict; /* all that it touches is reached from the givens */
  bool gathers;      /* data decides where, which the widest vectors only slow down */
  int number;
  struct cluster *cluster;
  struct gpu_piece *gpu; /* NULL unless the platform has GPUs */
};

struct pieces {
  LIST(struct piece *);
};

struct piece_edge {
  const struct piece *from, *to;
  const char *variable;
};

/* A task: pieces that run on one thread, or loops that are split together. */
struct cluster {
  struct pieces pieces;
  struct separations tests; /* unless they pass, it runs on one thread */
  bool is_split;
  bool is_off_path; /* the longest chain of serial tasks does not hold it */
  double microseconds;
  struct {
    int first, count; /* of the GPUs that run it; none, if the cores do */
    double microseconds;
  } gpus;
  int number;
  struct task_numbers followers;
};

/* For the guard's test of overlap. With `entries`, the base is a table, and the bytes are those of
 * each row that it points to. */
struct extent {
  const char *name;
  const struct term *base, *array;
  const struct range *bytes, *entries;
  bool is_written;
};

/* For each core, its tasks in order. */
struct lanes {
  struct task_numbers *items;
  int count;
};

struct task_plan {
  struct arena *arena;
  const struct task_wishes *wishes;
  const struct program *program;
  struct run run;
  struct code *code;
  struct trace *trace;
  struct prover *prover;
  struct {
    LIST(struct memory_cell);
  } cells;
  struct map heirs; /* by parameter */
  struct pieces pieces;
  struct ports results; /* the locals that are needed afterwards */
  int slot_count;
  struct {
    LIST(struct piece_edge);
  } edges;
  bool *precedes; /* [a * pieces.count + b]: a chain of edges leads from a to b */
  struct {
    LIST(struct cluster *);
  } clusters; /* each after those that it needs */
  struct diagnostics remarks;
  const struct range *shared_work;       /* in picoseconds */
  const char *key;                       /* for profiles */
  const struct profiled_region *profile; /* NULL unless its costs are measured */
  bool insists_on_gpu;                   /* some task that says on(gpu) can run there */
  const char *why_serial;                /* NULL if it is worth a region */

  /* Once it is finished: */
  struct {
    LIST(struct extent);
  } extents;
  struct task_model model;
  struct lanes lanes;
  int64_t least_work; /* picoseconds of shared work below which a call falls back; 0: not tested */
  bool has_sure_work; /* some that is shared whatever the clusters' tests find */
  struct offload *offload; /* NULL unless some task runs on a GPU */
};

/* For generated code. It has no line number, which the guards themselves would change. */
const char *lasting_name(struct arena *arena, const struct piece *piece);
/* Whether its parts keep any values; and whether anything of theirs is needed afterwards. */
bool has_part_state(const struct piece *piece);
bool needs_merge(const struct piece *piece);
/* Whether it gives other cores something to do. */
bool is_shared_work(const struct piece *piece);

/* NULL, with the refusal filled in, if the run must be cut at a statement. */
struct task_plan *plan_tasks(struct arena *arena, struct lowering_request request,
                             const struct task_wishes *wishes, struct refusal *refusal);
#endif
