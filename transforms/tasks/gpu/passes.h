/* The passes for GPUs, in the order in which ../plan.c runs them. Without GPUs they do nothing. */
#ifndef TRANSFORMS_TASKS_GPU_PASSES_H
#define TRANSFORMS_TASKS_GPU_PASSES_H

#include "transforms/tasks/gpu/plan.h"
#include "transforms/tasks/passes.h"

/* Bytes of a block's shared memory, beside what its threads leave of an inner loop. */
enum { SHARED_LIMIT = 24 << 10 };

/* judge.c */
void judge_kernels(struct task_plan *plan);
/* Where a piece must run, by its clause or for want of a kernel. */
enum placement gpu_wish(const struct piece *piece);
/* Whether a block has one of this declared memory, rather than each of its threads. */
bool is_shared_by_team(const struct piece *piece, const struct given *memory);
bool has_access_to(const struct piece *piece, const struct given *memory);

/* teams.c */
void choose_teams(struct task_plan *plan, struct piece *piece);
/* Whether the guard tests all these anyway. A kernel's speed is not worth a fallback. */
bool are_assumed(const struct trace *trace, const struct assumptions *assumptions);

/* place.c */
void place_tasks(struct task_plan *plan);

/* touches.c */
void find_touches(struct task_plan *plan);

/* kernels.c */
void make_kernels(struct task_plan *plan);

#endif
