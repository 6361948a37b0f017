/* A region's plan: its nodes in the order of execution, with the pixel work grouped into stages of
 * row operations. An emitter prints it and decides nothing. */
#ifndef TRANSFORMS_IMAGE_PLAN_H
#define TRANSFORMS_IMAGE_PLAN_H

#include "analyzer/image/region.h"

#include <weft/stage.h>

struct indices {
  LIST(int);
};

struct offset {
  int64_t x, y;
};

struct offsets {
  LIST(struct offset);
};

/* What a kernel computes for one vector of pixels. Operands are earlier values, by position. */
struct value_plan {
  enum {
    VALUE_READ,
    VALUE_OPERATION,
    VALUE_EXTREME,
    VALUE_HISTORY, /* the last vectors of its operand */
    VALUE_BACK,    /* the vector `shift` pixels back in a history, and the lag too if it lags */
  } kind;
  const struct image_operator *operation; /* for an extreme or a history, which extreme */
  struct indices operands;
  struct indices constants; /* of an operation */
  int tap, shift;           /* of a read */
  bool is_mirrored;         /* the shift changes sign on odd rows */
  bool lags;                /* it is for the pixels that the loop has left behind */
  bool has_border;          /* a history's operand counts as neutral outside the row */
};

struct constant_plan {
  int scalar; /* which of the step's; negative for the literal */
  int32_t literal;
  bool is_divisor;
};

struct measure_plan {
  enum weft_measure kind;
  int value;
};

/* One fused loop over a row. Steps that compute the same share a kernel. */
struct kernel {
  int number, input_count, scalar_count;
  int packed_reach; /* -1 unless its lines are packed masks */
  bool slides;
  bool is_pipelined; /* it lags a vector more, so that its halves need not wait for each other */
  int lag;           /* the pixels that its slides look ahead */
  struct {
    LIST(struct weft_tap);
  } taps;
  struct {
    LIST(struct constant_plan);
  } constants;
  struct {
    LIST(struct value_plan);
  } values;
  struct indices outputs;
  struct {
    LIST(struct measure_plan);
  } measures;
};

struct kernels {
  LIST(struct kernel *);
  struct map by_contents;
};

/* A line that one agent passes to another. */
struct stream {
  int number, sender, receiver;
  const char *name;
  int packed_reach; /* -1 unless it carries a packed mask */
};

struct row_step {
  enum { ROW_LOAD, ROW_KERNEL, ROW_LIBRARY, ROW_KEEP, ROW_STORE, ROW_SEND, ROW_RECEIVE } kind;
  struct node *node; /* what is loaded, computed or kept, or the store; for a kernel, one member */
  struct indices inputs; /* lines */
  int line, line_count;  /* those that it makes */
  const struct kernel *kernel;
  struct nodes scalars, measures;
  const struct stream *stream; /* that an agent sends or receives */
  /* This step and the `period - 1` after it stand for `repeats` rounds. In each, an input that
   * `advances` and the lines that are made move on by `stride`. */
  int period, repeats, stride;
  uint64_t advances;
};

struct stage {
  int number;
  const struct shape_class *size;
  struct nodes members; /* its operations and stores, in order */
  struct nodes kept;    /* the members that later work needs as whole images */
  int line_count;
  struct {
    LIST(struct row_step);
  } steps; /* for the cores */
  struct {
    LIST(struct launch);
  } launches;                      /* for GPUs; see tiles.h */
  const struct subgraph *subgraph; /* for agents */
};

struct item {
  enum { ITEM_NODE, ITEM_PASS, ITEM_DROP } kind;
  struct node *node;
  bool consumes;                /* nothing after it needs its first operand */
  struct block_plan *blocks[2]; /* of a branch or a loop */
  struct {
    LIST(struct stage);
  } stages;                  /* of a pass, which runs them together */
  const struct block *block; /* of a pass */
  struct nodes frame_stores; /* of a pass: stores of images that are whole already */
};

struct block_plan {
  LIST(struct item);
};

struct plan {
  struct block_plan *top;
  int *stage_numbers; /* by node id, from 1; 0 for a node in no stage */
  int stage_count;
};

/* Splits each block into stages where a measure, a branch or a loop must finish before a later
 * operation can start. The stages have their members, and no steps yet. */
struct plan split_stages(struct residual *residual);
/* Gives each stage its steps. New kernels are added to the list. */
void fuse_kernels(struct arena *arena, const struct block_plan *plan, struct kernels *kernels);
/* Gives one stage its steps anew, with at most so many operations in a kernel. */
enum { MOST_KERNEL_MEMBERS = 48 };
void fuse_stage(struct arena *arena, struct stage *stage, struct kernels *kernels,
                int member_limit);

/* kernels.c */
struct row_step make_kernel_step(struct arena *arena, struct kernels *kernels, struct nodes members,
                                 struct nodes outputs, struct nodes *inputs);
/* Where a node is in a list, to which it is added if it is new. */
int position_in(struct arena *arena, struct nodes *nodes, struct node *node);
/* A scalar that is no literal is added to `scalars`. */
struct constant_plan plan_constant(struct arena *arena, struct nodes *scalars, struct node *scalar,
                                   bool is_divisor);
/* repeats.c */
void fold_repeats(struct stage *stage);

#endif
