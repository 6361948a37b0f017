#include "analyzer/eval/sequence.h"

#include "analyzer/source/written.h"

struct run run_of(const struct sequence *sequence, struct statement_range stretch) {
  return (struct run){sequence->function, sequence->statements + stretch.begin,
                      stretch.end - stretch.begin};
}

void bar_statement(struct sequence *sequence, size_t index, const char *reason,
                   const char *advice) {
  sequence->barriers[index] =
      (struct refusal){index, sequence->statements[index]->place, reason, true, advice};
}

static void split_before(struct sequence *sequence, size_t index, const char *reason) {
  sequence->splits[index] =
      (struct refusal){index, sequence->statements[index]->place, reason, false, NULL};
}

struct statement_range free_stretch(const struct sequence *sequence, size_t begin) {
  size_t end = begin + 1;
  while (end < sequence->count && !sequence->barriers[end].reason && !sequence->splits[end].reason)
    end++;
  return (struct statement_range){begin, end};
}

static bool can_end(const struct sequence *sequence, struct statement_range stretch) {
  const struct cut after = sequence->statements[stretch.end - 1]->after;
  return after.exists && after.arm == sequence->statements[stretch.begin]->before.arm;
}

/* Widens a stretch to where lines can be inserted. Failing that, narrows the limits for a new try.
 */
static bool fit_to_lines(struct sequence *sequence, struct statement_range limits,
                         struct statement_range *stretch) {
  static const char shares[] = "a guard cannot enclose it: it shares a line, a macro or a pragma";
  const struct statement_range wanted = *stretch;
  while (stretch->begin > limits.begin && !sequence->statements[stretch->begin]->before.exists)
    stretch->begin--;
  const bool can_begin = sequence->statements[stretch->begin]->before.exists;
  while (can_begin && stretch->end < limits.end && !can_end(sequence, *stretch))
    stretch->end++;
  if (can_begin && can_end(sequence, *stretch))
    return true;
  size_t end = wanted.end - 1;
  while (can_begin && end > stretch->begin &&
         !can_end(sequence, (struct statement_range){stretch->begin, end}))
    end--;
  if (can_begin && end > stretch->begin)
    split_before(sequence, end, shares);
  else
    bar_statement(sequence, wanted.begin, shares,
                  "put the statement on lines of its own, inside braces");
  return false;
}

static bool fit_to_scopes(struct sequence *sequence, struct statement_range stretch) {
  const struct run run = run_of(sequence, stretch);
  const bool precedes_declaration =
      stretch.end < sequence->count &&
      sequence->statements[stretch.end]->kind == STATEMENT_DECLARATION;
  if (run.function->unit->is_c89 && run.statements[0]->kind == STATEMENT_DECLARATION &&
      (precedes_declaration || keeps_scope(run))) {
    bar_statement(sequence, stretch.begin, "C89 allows no guard before this declaration",
                  "declare the variable first, and assign it in a statement");
    return false;
  }
  const struct statement *label = side_entrance(run);
  if (label && label->kind == STATEMENT_GOTO)
    label = label->jump.target;
  for (size_t index = 0; label && index < run.count; index++)
    if (holds(run.statements[index], label))
      bar_statement(sequence, stretch.begin + index, "a jump leads into it from elsewhere", NULL);
  return !label;
}

bool fit_guard(struct sequence *sequence, struct statement_range limits,
               struct statement_range *stretch) {
  return fit_to_lines(sequence, limits, stretch) && fit_to_scopes(sequence, *stretch);
}

bool has_sections(const struct statement *statement) {
  return statement->task && statement->task->sections.count;
}

bool holds_sections(const struct function *function, const struct statement *statement) {
  for (int number = statement->number; number <= statement->last; number++)
    if (has_sections(function->statements.items[number]))
      return true;
  return false;
}

/* A pipeline's body counts, so that its statements are searched one stage at a time. */
static bool holds_pipeline(const struct function *function, const struct statement *statement) {
  for (int number = statement->number + 1; number <= statement->last; number++)
    if (function->statements.items[number]->stage)
      return true;
  return false;
}

static void mark_loose_braces(const struct unit *unit, struct sequence *sequence) {
  static const char reason[] = "under other flags, a block may open or close here";
  for (size_t index = 0; index < sequence->count; index++) {
    const struct statement *statement = sequence->statements[index];
    const size_t begin = statement->place.offset;
    if (has_loose_brace(unit, (struct span){begin, statement->end}))
      bar_statement(sequence, index, reason, NULL);
    if (index && has_loose_brace(unit, (struct span){sequence->statements[index - 1]->end, begin}))
      split_before(sequence, index, reason);
  }
}

struct sequence open_sequence(struct arena *arena, struct run all) {
  struct sequence sequence = {all.function, all.statements, all.count,
                              NEW_ARRAY(arena, struct refusal, all.count),
                              NEW_ARRAY(arena, struct refusal, all.count)};
  mark_loose_braces(all.function->unit, &sequence);
  for (size_t index = 0; index < all.count; index++) {
    const struct statement *statement = all.statements[index];
    if (index && statement->stage)
      split_before(&sequence, index, "another stage starts here");
    if (holds_pipeline(all.function, statement))
      bar_statement(&sequence, index, "it holds a pipeline", NULL);
    else if (statement->kind == STATEMENT_CASE)
      bar_statement(&sequence, index, "a switch leads here", NULL);
    else if (statement->kind == STATEMENT_DECLARATION && statement->declaration.declares_more)
      bar_statement(&sequence, index, "it declares a type, a function or an extern variable",
                    "declare that in a statement of its own");
  }
  return sequence;
}
