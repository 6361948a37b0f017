/* The passes over a task plan, in the order in which plan.c runs them. Those that return true have
 * changed the code, which must then be traced again. */
#ifndef TRANSFORMS_TASKS_PASSES_H
#define TRANSFORMS_TASKS_PASSES_H

#include "transforms/tasks/plan.h"

enum { GUESSED_SIZE = 1000 }; /* trips that only the guard will know */

/* cells.c */
bool promote_cells(struct task_plan *plan);

/* unroll.c */
bool unroll_short_loops(struct task_plan *plan);

/* promises.c: for reads that nothing bounds, among all the accesses. */
bool is_promised_apart(struct task_plan *plan, struct memory_accesses all,
                       const struct memory_access *read);
/* The edit that would set them all apart, or NULL. */
const char *advise_restrict(struct task_plan *plan, struct memory_accesses all);

/* extents.c: false, with the refusal filled in, if the guard could not. */
bool tell_accesses_apart(struct task_plan *plan, struct refusal *refusal);
void find_extents(struct task_plan *plan);

/* pieces.c */
void cut_pieces(struct task_plan *plan);

/* costs.c */
struct cost cost_of(const struct trace *trace, const struct steps *steps);
/* With `size` for the trips that only the guard will know. */
double guessed_trips(const struct trace *trace, const struct loop *loop, double size);
double guessed_microseconds(const struct trace *trace, const struct steps *steps, double size);
void estimate_pieces(struct task_plan *plan);
void apply_profile(struct task_plan *plan);
/* NULL if no cost rests on a guess at a loop's trips. */
const char *describe_guesses(struct task_plan *plan);
/* Whether it is sure to take less than this share of the grain. */
bool is_small(const struct task_plan *plan, struct cost cost, double share);

/* parallel.c */
struct splitting judge_loop(struct task_plan *plan, const struct loop *loop);
void mark_independent_loops(struct task_plan *plan);

/* coverage.c */
/* The access, and all of `others` that are linked to it by possible overlaps; in their order. */
struct memory_accesses linked_accesses(struct task_plan *plan, struct memory_accesses others,
                                       const struct memory_access *access);
/* The bytes that the accesses surely write, if they touch no others and read none before they have
 * written it; otherwise NULL. They are those of one iteration of `loop`, unless that is NULL. */
const struct range *scratch_bytes(struct task_plan *plan, struct memory_accesses accesses,
                                  const struct loop *loop, struct assumptions *assumptions);
void move_accesses(struct task_plan *plan, struct memory_accesses accesses,
                   const struct given *memory);

/* rename.c */
bool rename_scratch(struct task_plan *plan);

/* edges.c */
void connect_pieces(struct task_plan *plan);
void order_pieces(struct task_plan *plan);
/* The name of some memory that one piece writes and the other touches, or NULL. */
const char *shared_memory(struct task_plan *plan, const struct piece *first,
                          const struct piece *second, bool only_if_first_writes);

/* repeats.c */
bool merge_repeat(struct task_plan *plan);

/* clusters.c */
void form_clusters(struct task_plan *plan);

/* parts.c */
struct parts divide_locals(struct code *code, const struct loop *loop,
                           const struct splitting *splitting);
void divide_loop(struct task_plan *plan, struct piece *piece);

/* masks.c */
bool could_vectorise_flat(const struct loop *loop);
void sink_stores(struct code *code, struct steps *steps);
bool can_be_masked(struct task_plan *plan, const struct memory_access *access);
/* Whether a load may be made in the iterations that would skip it, too. */
bool may_read_always(struct task_plan *plan, const struct memory_access *access);

/* flatten.c */
void flatten_loops(struct task_plan *plan);

/* branches.c */
void fit_branches(struct task_plan *plan);

/* lanes.c */
void weigh_plan(struct task_plan *plan);
void plan_tests_of_worth(struct task_plan *plan);
void schedule_plan(struct task_plan *plan);

/* remarks.c */
void remark_on_plan(struct diagnostics *remarks, const struct task_plan *plan);
/* Returns whether it may have kept work from the cores. */
bool remark_on_barrier(struct diagnostics *remarks, const struct statement *statement,
                       const struct refusal *why);

/* accesses.c: questions that several passes ask. */
/* Whether it is to memory of which each iteration of some loop has its own. */
bool is_on_stack(const struct memory_access *access);
/* Whether each part of the split loop makes it to a copy of its own. */
bool is_made_private(const struct splitting *splitting, struct memory_access *access);
/* By their bases and their constant bounds alone. */
bool may_overlap(const struct memory_access *first, const struct memory_access *second);
/* Takes back what was assumed since there were so many. Returns whether there was nothing. */
bool retract_assumptions(struct trace *trace, size_t count);

#endif
