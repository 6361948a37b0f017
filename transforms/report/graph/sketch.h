/* A region's image DAG at one moment, without the scalar code, for showing. */
#ifndef TRANSFORMS_REPORT_GRAPH_SKETCH_H
#define TRANSFORMS_REPORT_GRAPH_SKETCH_H

#include "transforms/image/plan.h"

struct vertex {
  const char *kind;                 /* an operator, load, store, loop or branch */
  const char *image;                /* the one that the source writes, reads or measures */
  const char *parameters;           /* ? for what is known only at run time */
  struct indices inputs;            /* other vertices, by position */
  struct indices measures;          /* those that its parameters or its condition come from */
  const struct node *node, *result; /* the second if it is what a loop gives; or NULL */
  struct place place;
  int stage; /* from 1; 0 if it is in none */
  bool repeats, is_operation;
};

struct sketch {
  LIST(struct vertex);
  int operation_count, stage_count;
};

struct sketch sketch_region(const struct residual *residual);

#endif
