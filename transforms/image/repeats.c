/* Finds steps that repeat, as an unrolled loop leaves them, so that they can be printed as a loop
 * again. A round repeats the one before if it has the same steps, on the same lines or on lines
 * that are one round further on. */
#include "transforms/image/plan.h"

enum { PERIOD_LIMIT = 16, LEAST_REPEATS = 3 };

static bool same_nodes(struct nodes first, struct nodes second, size_t from) {
  for (size_t index = from; index < first.count && first.count == second.count; index++)
    if (first.items[index] != second.items[index])
      return false;
  return first.count == second.count;
}

static bool same_work(const struct row_step *first, const struct row_step *second) {
  if (first->kind != second->kind || (first->kind != ROW_KERNEL && first->kind != ROW_LIBRARY) ||
      !first->line_count || depth_of(first->node) != depth_of(second->node))
    return false;
  if (first->kind == ROW_LIBRARY)
    return first->node->intrinsic == second->node->intrinsic &&
           same_nodes(first->node->operands, second->node->operands, first->inputs.count);
  return first->kernel == second->kernel && !first->measures.count &&
         same_nodes(first->scalars, second->scalars, 0);
}

/* The second round shows which inputs advance, and the later ones must agree. */
static bool repeats_first(struct row_step *steps, int period, int round, int stride) {
  for (int index = 0; index < period; index++) {
    struct row_step *first = &steps[index];
    const struct row_step *step = &steps[round * period + index];
    if (!same_work(first, step))
      return false;
    uint64_t advances = 0;
    for (size_t position = 0; position < step->inputs.count; position++) {
      const int distance = step->inputs.items[position] - first->inputs.items[position];
      if (distance && distance != round * stride)
        return false;
      advances |= (uint64_t)(distance != 0) << position;
    }
    if (round > 1 && advances != first->advances)
      return false;
    first->advances = advances;
  }
  return true;
}

/* Returns how many steps the loop that starts with the first stands for; 1 if there is none. */
static int fold_first(struct row_step *steps, int count) {
  for (int period = 1; period <= PERIOD_LIMIT && period * LEAST_REPEATS <= count; period++) {
    const int stride = steps[period].line - steps[0].line;
    int rounds = 1;
    while ((rounds + 1) * period <= count && repeats_first(steps, period, rounds, stride))
      rounds++;
    if (rounds >= LEAST_REPEATS) {
      steps->period = period;
      steps->repeats = rounds;
      steps->stride = stride;
      return period * rounds;
    }
  }
  return 1;
}

void fold_repeats(struct stage *stage) {
  const int count = (int)stage->steps.count;
  for (int index = 0; index < count;)
    index += fold_first(&stage->steps.items[index], count - index);
}
