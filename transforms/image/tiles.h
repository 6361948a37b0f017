/* The GPU's side of a plan: each stage as launches, most of them of fused kernels over tiles. */
#ifndef TRANSFORMS_IMAGE_TILES_H
#define TRANSFORMS_IMAGE_TILES_H

#include "transforms/image/plan.h"

#include <weft/cuda/images.h>

/* What a thread does with its vector. Operands are earlier statements, by position. */
struct tile_statement {
  enum { TILE_LOAD, TILE_OPERATION, TILE_EXTREME, TILE_MEDIAN, TILE_MEASURE, TILE_STORE } kind;
  const struct image_operator *operation;
  struct indices operands;
  struct {
    LIST(struct constant_plan);
  } constants;
  int slot;               /* which input, output or total */
  struct offsets offsets; /* of an extreme */
  bool is_hexagonal;
  bool has_border; /* an extreme's operand counts as neutral outside the image */
};

/* Launches that compute the same share a kernel. */
struct tile_kernel {
  int number;
  struct weft_tile_kernel interface; /* but for its place */
  struct {
    LIST(struct tile_statement);
  } statements;
};

struct tile_kernels {
  LIST(struct tile_kernel *);
  struct map by_contents;
};

struct launch {
  const struct tile_kernel *kernel; /* NULL for a store, or an operation that libweft plans */
  struct node *node;                /* that one; for a kernel, one member */
  struct nodes inputs, outputs, scalars, measures;
  struct nodes drops; /* the images that nothing needs afterwards */
};

/* tiles.c: gives each stage its launches. New kernels are added to the list. */
void plan_tiles(const struct residual *residual, const struct block_plan *plan,
                struct tile_kernels *kernels);
/* A bit for each weft_library_kernel that these nodes call for. */
unsigned library_kernels_of(struct nodes nodes);

/* tile_kernels.c: `launch` has its outputs already. */
void make_tile_launch(struct arena *arena, struct tile_kernels *kernels, struct nodes members,
                      struct weft_reach reach, struct launch *launch);
/* How far from a pixel the node itself reads. */
struct weft_reach reach_of_node(const struct node *node);

#endif
