/* Finds the largest runs of statements that the evaluator accepts and a guard can enclose. Where it
 * refuses a statement, the run ends there, and the search goes on inside that statement. */
#include "analyzer/image/region.h"
#include "analyzer/source/parse.h"

enum { FUNCTION_STEP_LIMIT = 40000000 };

static const struct refusal UNDER_OFF = {.reason = "it is under '#pragma weft off'",
                                         .advice = "remove the pragma"};
static const struct refusal IN_TASK = {
    .reason = "it is in a task with 'in', 'out' or 'inout' clauses",
    .advice = "call the operations from a helper, which gets a region of its own"};
static const struct refusal IN_HEADER = {
    .reason = "a header gets no guard, and not every call of this function is in a region",
    .advice = "move the function to a .c file"};

struct finder {
  struct arena *arena;
  struct effects *effects;
  const struct flow *flow;
  struct findings findings;
  uint64_t steps;
};

/* The statements of one block, or a statement that stands alone. */
struct sequence {
  const struct statement *const *statements;
  size_t count;
  struct refusal *barriers; /* no run holds such a statement */
  struct refusal *splits;   /* no run holds both it and the one before */
};

struct range {
  size_t begin, end;
};

static void search_sequence(struct finder *finder, const struct statement *const *statements,
                            size_t count);

static bool reaches(struct finder *finder, const struct statement *statement, unsigned reach) {
  return statement_reach(finder->effects, statement) & reach;
}

static struct run run_of(const struct finder *finder, const struct sequence *sequence,
                         struct range range) {
  return (struct run){finder->findings.function, sequence->statements + range.begin,
                      range.end - range.begin};
}

static void bar(struct sequence *sequence, size_t index, const char *reason, const char *advice) {
  sequence->barriers[index] =
      (struct refusal){index, sequence->statements[index]->place, reason, true, advice};
}

static void split(struct sequence *sequence, size_t index, const char *reason) {
  sequence->splits[index] =
      (struct refusal){index, sequence->statements[index]->place, reason, false, NULL};
}

/* ---- Where a run should start and end ---- */

static bool declares_for_later(struct run run, const struct statement *statement) {
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if (is_named_after(run, *variable))
        return true;
  return false;
}

static bool is_used_in(struct run run, const struct variable *variable) {
  for (size_t index = 0; index < run.count; index++)
    if (mentions(run.statements[index], variable))
      return true;
  return false;
}

struct feeding {
  struct finder *finder;
  struct run run;
};

static bool sets_used_variable(const struct expression *expression, void *context) {
  const struct feeding *feeding = context;
  const bool may_set =
      expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_ADDRESS;
  const struct variable *variable = may_set ? host_variable(operand(expression, 0)) : NULL;
  return variable && !constant_definition(feeding->finder->effects, variable) &&
         is_used_in(feeding->run, variable);
}

/* Whether a statement computes something for the run, such as a kernel, that may be a constant. */
static bool feeds(struct finder *finder, const struct statement *statement, struct run run) {
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if (!constant_definition(finder->effects, *variable) && is_used_in(run, *variable))
        return true;
  return any_expression(statement, sets_used_variable, &(struct feeding){finder, run});
}

static bool returns_declared(const struct statement *statement, struct run run) {
  for (size_t index = 0; statement->kind == STATEMENT_RETURN && index < run.count; index++)
    if (run.statements[index]->kind == STATEMENT_DECLARATION)
      EACH (variable, run.statements[index]->declaration.variables)
        if (mentions(statement, *variable))
          return true;
  return false;
}

/* The part of `limits` that is worth a guard; empty if there is no operation in it. */
static struct range useful_range(struct finder *finder, const struct sequence *sequence,
                                 struct range limits) {
  struct range range = {limits.end, limits.end};
  bool has_operation = false;
  for (size_t index = limits.begin; index < limits.end; index++)
    if (reaches(finder, sequence->statements[index], REACH_OPERATION | REACH_LIFETIME)) {
      range = (struct range){range.begin < index ? range.begin : index, index + 1};
      has_operation |= reaches(finder, sequence->statements[index], REACH_OPERATION);
    }
  if (!has_operation)
    return (struct range){limits.end, limits.end};
  if (range.end < limits.end &&
      returns_declared(sequence->statements[range.end],
                       run_of(finder, sequence, (struct range){limits.begin, range.end})))
    range.end++;
  for (size_t index = range.begin; index-- > limits.begin;) {
    const struct run run = run_of(finder, sequence, range);
    if (declares_for_later(run, sequence->statements[index]))
      break;
    if (feeds(finder, sequence->statements[index], run))
      range.begin = index;
  }
  return range;
}

static bool can_end(const struct sequence *sequence, struct range range) {
  const struct cut after = sequence->statements[range.end - 1]->after;
  return after.exists && after.arm == sequence->statements[range.begin]->before.arm;
}

/* Widens a range to where lines can be inserted. Failing that, narrows the limits for a new try. */
static bool fit_to_lines(struct sequence *sequence, struct range limits, struct range *range) {
  static const char shares[] = "a guard cannot enclose it: it shares a line, a macro or a pragma";
  const struct range wanted = *range;
  while (range->begin > limits.begin && !sequence->statements[range->begin]->before.exists)
    range->begin--;
  const bool can_begin = sequence->statements[range->begin]->before.exists;
  while (can_begin && range->end < limits.end && !can_end(sequence, *range))
    range->end++;
  if (can_begin && can_end(sequence, *range))
    return true;
  size_t end = wanted.end - 1;
  while (can_begin && end > range->begin && !can_end(sequence, (struct range){range->begin, end}))
    end--;
  if (can_begin && end > range->begin)
    split(sequence, end, shares);
  else
    bar(sequence, wanted.begin, shares, "put the statement on lines of its own, inside braces");
  return false;
}

static bool lies_in(struct run run, const struct statement *statement) {
  return run.statements[0]->number <= statement->number &&
         statement->number <= run.statements[run.count - 1]->last;
}

/* A label in the run that a goto or a switch outside it leads to, past the guard; or NULL. */
static const struct statement *side_entrance(struct run run) {
  EACH (each, run.function->statements) {
    const struct statement *source = *each;
    if (source->kind == STATEMENT_GOTO && !lies_in(run, source) &&
        lies_in(run, source->jump.target))
      return source->jump.target;
    if (source->kind == STATEMENT_SWITCH && !lies_in(run, source))
      EACH (label, source->cases)
        if (lies_in(run, *label))
          return *label;
  }
  return NULL;
}

/* Text that other flags would compile may declare something for later, too. */
static bool keeps_scope(struct run run) {
  const struct statement *last = run.statements[run.count - 1];
  for (size_t index = 0; index < run.count; index++)
    if (declares_for_later(run, run.statements[index]))
      return true;
  const struct unit *unit = run.function->unit;
  return has_skipped_text(unit, (struct span){run.statements[0]->place.offset, last->end}) &&
         has_skipped_text(unit, (struct span){last->end, last->parent->end}) &&
         last->parent->kind == STATEMENT_BLOCK && !last->parent->is_unwritten &&
         !(unit->is_c89 && run.statements[0]->kind == STATEMENT_DECLARATION);
}

static bool fit_to_scopes(struct finder *finder, struct sequence *sequence, struct range range) {
  const struct run run = run_of(finder, sequence, range);
  const bool precedes_declaration =
      range.end < sequence->count && sequence->statements[range.end]->kind == STATEMENT_DECLARATION;
  if (run.function->unit->is_c89 && run.statements[0]->kind == STATEMENT_DECLARATION &&
      (precedes_declaration || keeps_scope(run))) {
    bar(sequence, range.begin, "C89 allows no guard before this declaration",
        "declare the variable first, and assign it in a statement");
    return false;
  }
  const struct statement *label = side_entrance(run);
  for (size_t index = 0; label && index < run.count; index++)
    if (holds(run.statements[index], label))
      bar(sequence, range.begin + index, "a jump leads into it from elsewhere", NULL);
  return !label;
}

/* ---- The search ---- */

static void rely_on(struct finder *finder, const struct units *units) {
  EACH (unit, *units)
    if (!CONTAINS(finder->findings.relied_on, *unit))
      APPEND(finder->arena, &finder->findings.relied_on, *unit);
}

/* A statement that is refused part of the way in may still start a run of its own. */
static void apply_refusals(struct finder *finder, struct sequence *sequence, struct range range,
                           const struct evaluation *evaluation) {
  EACH (each, evaluation->refusals) {
    struct refusal refusal = *each;
    refusal.statement += range.begin;
    refusal.reason = format(finder->arena, "%s", each->reason);
    (each->statement && !each->is_final ? sequence->splits
                                        : sequence->barriers)[refusal.statement] = refusal;
  }
}

static bool try_range(struct finder *finder, struct sequence *sequence, struct range range) {
  if (finder->steps > FUNCTION_STEP_LIMIT) {
    bar(sequence, range.begin, "the function takes too many steps to evaluate",
        "split the function");
    return false;
  }
  const struct run run = run_of(finder, sequence, range);
  struct arena *arena = child_arena(finder->arena);
  struct region *region = evaluate_region(arena, finder->effects, finder->flow, run);
  finder->steps += region->evaluation.steps;
  apply_refusals(finder, sequence, range, &region->evaluation);
  const bool is_accepted = !region->evaluation.refusals.count;
  if (is_accepted && region->operation_count) {
    if (range.end < sequence->count)
      region->end = sequence->splits[range.end];
    region->keeps_scope = keeps_scope(run);
    rely_on(finder, &region->evaluation.inlined_units);
    APPEND(finder->arena, &finder->findings.regions, region);
  } else {
    arena_free(arena);
  }
  return is_accepted;
}

static void leave_over(struct finder *finder, const struct statement *statement,
                       struct refusal why) {
  APPEND(finder->arena, &finder->findings.leftovers, (struct leftover){statement, why});
}

/* An operation in a head is left with the whole statement, though the obstacle is in the body. */
static struct refusal for_head(const struct statement *statement, struct refusal why) {
  EACH (child, statement->children)
    if (why.place.file == (*child)->place.file && (*child)->place.offset <= why.place.offset &&
        why.place.offset < (*child)->end)
      why.advice = "call the operation in a statement of its own, outside the parentheses";
  return why;
}

static bool has_sections(const struct statement *statement) {
  return statement->task && statement->task->sections.count;
}

static bool holds_sections(const struct function *function, const struct statement *statement) {
  for (int number = statement->number; number <= statement->last; number++)
    if (has_sections(function->statements.items[number]))
      return true;
  return false;
}

static void search_inside(struct finder *finder, const struct refusal *refusal,
                          const struct statement *statement) {
  const bool is_closed = statement->marking == MARKING_OFF || has_sections(statement);
  if (is_closed ? reaches(finder, statement, REACH_OPERATION)
                : own_reach(finder->effects, statement) & REACH_OPERATION)
    leave_over(finder, statement, is_closed ? *refusal : for_head(statement, *refusal));
  if (is_closed || !reaches(finder, statement, REACH_OPERATION))
    return;
  const struct statements *children = &statement->children;
  if (statement->kind == STATEMENT_BLOCK)
    search_sequence(finder, children->items, children->count);
  else
    for (size_t index = 0; index < children->count; index++)
      if (statement->kind != STATEMENT_LOOP || index + 1 == children->count)
        search_sequence(finder, &children->items[index], 1);
      else if (reaches(finder, children->items[index], REACH_OPERATION))
        leave_over(finder, children->items[index], for_head(statement, *refusal));
}

static void mark_fixed_barriers(const struct function *function, struct sequence *sequence) {
  for (size_t index = 0; index < sequence->count; index++) {
    const struct statement *statement = sequence->statements[index];
    if (statement->marking == MARKING_OFF)
      bar(sequence, index, UNDER_OFF.reason, UNDER_OFF.advice);
    else if (has_sections(statement))
      bar(sequence, index, IN_TASK.reason, IN_TASK.advice);
    else if (holds_sections(function, statement))
      bar(sequence, index, "it holds a task with 'in', 'out' or 'inout' clauses", NULL);
    else if (statement->kind == STATEMENT_CASE)
      bar(sequence, index, "a switch leads here", NULL);
    else if (statement->kind == STATEMENT_DECLARATION && statement->declaration.declares_more)
      bar(sequence, index, "it declares a type, a function or an extern variable",
          "declare that in a statement of its own");
  }
}

static void mark_loose_braces(const struct unit *unit, struct sequence *sequence) {
  static const char reason[] = "under other flags, a block may open or close here";
  for (size_t index = 0; index < sequence->count; index++) {
    const struct statement *statement = sequence->statements[index];
    const size_t begin = statement->place.offset;
    if (has_loose_brace(unit, (struct span){begin, statement->end}))
      bar(sequence, index, reason, NULL);
    if (index && has_loose_brace(unit, (struct span){sequence->statements[index - 1]->end, begin}))
      split(sequence, index, reason);
  }
}

static void search_sequence(struct finder *finder, const struct statement *const *statements,
                            size_t count) {
  struct sequence sequence = {statements, count, NEW_ARRAY(finder->arena, struct refusal, count),
                              NEW_ARRAY(finder->arena, struct refusal, count)};
  mark_loose_braces(finder->findings.function->unit, &sequence);
  mark_fixed_barriers(finder->findings.function, &sequence);
  for (size_t begin = 0; begin < count;) {
    if (sequence.barriers[begin].reason) {
      search_inside(finder, &sequence.barriers[begin], statements[begin]);
      begin++;
      continue;
    }
    struct range limits = {begin, begin + 1};
    while (limits.end < count && !sequence.barriers[limits.end].reason &&
           !sequence.splits[limits.end].reason)
      limits.end++;
    struct range range = useful_range(finder, &sequence, limits);
    if (range.begin == range.end ||
        (fit_to_lines(&sequence, limits, &range) && fit_to_scopes(finder, &sequence, range) &&
         try_range(finder, &sequence, range)))
      begin = limits.end;
  }
}

struct findings find_regions(struct arena *arena, struct effects *effects,
                             const struct function *function) {
  const struct flow flow = build_flow(effects, function);
  struct finder finder = {
      .arena = arena, .effects = effects, .flow = &flow, .findings.function = function};
  if (function->is_off || function->place.file != function->unit->file) {
    struct refusal why = function->is_off ? UNDER_OFF : IN_HEADER;
    why.place = function->place;
    leave_over(&finder, function->body, why);
    return finder.findings;
  }
  search_sequence(&finder, function->body->children.items, function->body->children.count);
  drop_dead_stores(&flow, &finder.findings);
  rely_on(&finder, &flow.summary->relied_on);
  return finder.findings;
}
