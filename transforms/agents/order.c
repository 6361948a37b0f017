/* Lines a stage's steps up so that few lines are alive between any two: one branch is finished
 * before the next begins, and a step that feeds no other comes as soon as it can. */
#include "transforms/agents/passes.h"

struct sorter {
  struct arena *arena;
  struct chain chain;
  struct indices *readers; /* by line */
  bool *is_placed;         /* by step */
};

bool is_source(const struct row_step *step) {
  return !step->inputs.count && !step->measures.count;
}

static bool is_leaf(const struct sorter *sorter, const struct row_step *step) {
  for (int line = step->line; line < step->line + step->line_count; line++)
    if (sorter->readers[line].count)
      return false;
  return true;
}

static bool is_ready(const struct sorter *sorter, const struct row_step *step) {
  EACH (line, step->inputs)
    if (!is_source(sorter->chain.makers[*line]) && sorter->chain.made_at[*line] < 0)
      return false;
  return true;
}

static void place_step(struct sorter *sorter, const struct row_step *step) {
  struct chain *chain = &sorter->chain;
  const struct row_step *all = chain->stage->steps.items;
  if (is_source(step) || sorter->is_placed[step - all])
    return;
  sorter->is_placed[step - all] = true;
  EACH (line, step->inputs)
    place_step(sorter, chain->makers[*line]);
  const int position = (int)chain->steps.count;
  APPEND(sorter->arena, &chain->steps, step);
  EACH (line, step->inputs)
    chain->last_use[*line] = position;
  for (int line = step->line; line < step->line + step->line_count; line++)
    chain->made_at[line] = position;
  for (int line = step->line; line < step->line + step->line_count; line++)
    EACH (reader, sorter->readers[line])
      if (is_leaf(sorter, &all[*reader]) && is_ready(sorter, &all[*reader]))
        place_step(sorter, &all[*reader]);
}

struct chain order_steps(struct arena *arena, const struct stage *stage) {
  const size_t lines = (size_t)stage->line_count;
  struct sorter sorter = {arena,
                          {stage, .weights = NEW_ARRAY(arena, struct weight, stage->steps.count),
                           .makers = NEW_ARRAY(arena, const struct row_step *, lines),
                           .made_at = NEW_ARRAY(arena, int, lines),
                           .last_use = NEW_ARRAY(arena, int, lines)},
                          NEW_ARRAY(arena, struct indices, lines),
                          NEW_ARRAY(arena, bool, stage->steps.count)};
  EACH (step, stage->steps) {
    sorter.chain.weights[step - stage->steps.items] = weight_of(step);
    for (int line = step->line; line < step->line + step->line_count; line++) {
      sorter.chain.makers[line] = step;
      sorter.chain.made_at[line] = sorter.chain.last_use[line] = -1;
    }
    EACH (line, step->inputs)
      APPEND(arena, &sorter.readers[*line], (int)(step - stage->steps.items));
  }
  EACH (step, stage->steps)
    if (is_leaf(&sorter, step))
      place_step(&sorter, step);
  return sorter.chain;
}
