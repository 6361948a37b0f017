/* The passes over a region's DAG. Each is one file, and passes.c lists them in order. */
#ifndef TRANSFORMS_IMAGE_PASSES_H
#define TRANSFORMS_IMAGE_PASSES_H

#include "analyzer/image/region.h"
#include "transforms/image/wishes.h"

/* The classic passes, after which no work is done twice or in vain. */
void simplify(struct residual *residual);
/* Then the passes that find a cheaper way to do what is left. */
void accelerate(struct residual *residual, const struct image_wishes *wishes);
/* Last, one of these. A program for both targets is forked first: this gives a new top block. */
void lower_for_cores(struct residual *residual);
void lower_for_gpus(struct residual *residual);
struct block *fork_program(const struct residual *residual);

void drop_dead(struct residual *residual);
void forward_copies(struct residual *residual);
void merge_common(struct residual *residual);
void hoist_invariants(struct residual *residual);
void settle_depths(struct residual *residual);
void apply_algebra(struct residual *residual);
void count_steps(struct residual *residual);
void sweep_loops(struct residual *residual);
void find_distances(struct residual *residual);
enum { USUAL_ROUND_STEPS = 8 };
void unroll_rounds(struct residual *residual, int steps);
void unroll_reconstructions(struct residual *residual, int steps);
void collapse_chains(struct residual *residual);
void pack_masks(struct residual *residual);
void build_ladders(struct residual *residual);
void collapse_short_chains(struct residual *residual);
void separate_windows(struct residual *residual);

/* ---- For passes ---- */

/* Returns what takes the place of a node: itself, another, or NULL if nothing uses it. Its operands
 * are already replaced, and new nodes go just before it. */
typedef struct node *rule(struct residual *residual, struct node *node, void *context);
/* Applies a rule to every node in order, with `uses` counted as they were at the start. */
void rewrite(struct residual *residual, rule *apply, void *context);

/* Whether an image is proved to be nowhere above `bound`, or if not `from_above`, below it. */
bool is_within(const struct node *image, const struct node *bound, bool from_above);
/* For a node that works on packed masks, the reach that they were packed for; otherwise -1. */
int packed_reach(const struct node *node);
/* Whether it is morphology by a kernel that surely holds its centre. */
bool keeps_centre(const struct node *node);
/* Whether a stage computes it, row by row. */
bool is_streamed(const struct node *node);
/* An operation on the same shape as `model`. */
struct node *add_like(struct residual *residual, const struct node *model, const char *name,
                      struct nodes operands);
/* Adds one iteration of a loop whose block has no blocks in it, from the carried values given. The
 * map leads from each of its nodes to the copy. */
struct map copy_iteration(struct residual *residual, const struct block *body,
                          struct nodes carried);
struct node *copy_of(const struct map *copies, struct node *node);
/* The operands of a morphology node from its neighbours on, as a mask; -1 if any is unknown. */
int neighbour_mask(const struct node *node, size_t first);

#endif
