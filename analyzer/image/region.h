/* Regions: runs of statements whose image operations the evaluator has unfolded into a DAG. */
#ifndef ANALYZER_IMAGE_REGION_H
#define ANALYZER_IMAGE_REGION_H

#include "analyzer/eval/evaluate.h"
#include "analyzer/image/operators.h"

/* Images that must agree in their size, or in their depth, because operations join them. */
struct shape_class {
  struct shape_class *parent;
};

/* One of the program's images, or one that the region creates. It is the subject of the nodes that
 * write, load, store or claim it. */
struct image {
  const struct object *object;
  const char *name;
  struct node *pointer;  /* NULL for one that the region creates */
  struct nodes creation; /* its arguments */
  size_t creator;        /* the statement of the run */
  struct shape_class *size, *depth;
  uint32_t first_write, last_read; /* as in struct weft_image_use */
  struct nodes claims;
  struct cell *pixels, *is_alive, *is_claimed;
};

struct images {
  LIST(struct image *);
};

/* What the statements do to images, in order, if every check passes. */
struct access {
  enum { ACCESS_OPERATION, ACCESS_RELIES, ACCESS_GUESSES, ACCESS_READS_MEMORY } kind;
  struct images sources, checked;
  struct image *target;
  bool is_conditional;
  bool may_fail; /* even with good images: a pointer may be null, or a kernel's side even */
};

struct holder {
  const struct variable *variable;
  const struct image *image; /* NULL if it holds null, or an image that is gone */
};

/* A store at an exit, with what decides whether it is needed. */
struct pending_store {
  struct node *node;
  const struct point *next;
  struct holders {
    LIST(struct holder);
  } holders;
};

struct region {
  struct run run;
  struct evaluation evaluation;
  struct images images;
  struct {
    LIST(struct access);
  } accesses;
  struct {
    LIST(struct pending_store);
  } stores;
  uint32_t operation_count;
  size_t first_operator, last_operator; /* the statements of the run that operate */
  struct refusal end;                   /* why it stops where it does, if it was stopped */
};

/* A statement with image operations that no region holds. */
struct leftover {
  const struct statement *statement;
  struct refusal why;
};

struct findings {
  const struct function *function;
  struct {
    LIST(struct region *);
  } regions;
  struct {
    LIST(struct leftover);
  } leftovers;
  struct units relied_on; /* other files whose helpers must be the ones linked */
};

/* The largest regions of a function, less the stores that nothing needs. */
struct findings find_regions(struct arena *arena, struct effects *effects,
                             const struct function *function);

/* intrinsics.c; the evaluation's refusals say whether it succeeded. */
struct region *evaluate_region(struct arena *arena, struct effects *effects,
                               const struct flow *flow, struct run run);
/* images.c */
struct node *add_intrinsic(struct residual *residual, const struct image_operator *kind,
                           struct image *subject, const struct type *type, struct nodes operands);
bool same_shape(const struct image *first, const struct image *second);
/* Whether a claim has found one of the program's images valid on every path to a node. */
bool is_claimed_before(const struct image *image, const struct block *block,
                       const struct node *node);
const struct shape_class *size_of(const struct node *node);
const struct shape_class *depth_of(const struct node *node);
/* stores.c */
void drop_dead_stores(const struct flow *flow, const struct findings *findings);

#endif
