/* Finds the largest runs of statements that the evaluator accepts and a guard can enclose. Where it
 * refuses a statement, the run ends there, and the search goes on inside that statement. */
#include "analyzer/eval/sequence.h"
#include "analyzer/image/region.h"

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

static void search_sequence(struct finder *finder, const struct statement *const *statements,
                            size_t count);

static bool reaches(struct finder *finder, const struct statement *statement, unsigned reach) {
  return statement_reach(finder->effects, statement) & reach;
}

/* ---- Where a run should start and end ---- */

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
static struct statement_range useful_stretch(struct finder *finder, const struct sequence *sequence,
                                             struct statement_range limits) {
  struct statement_range stretch = {limits.end, limits.end};
  bool has_operation = false;
  for (size_t index = limits.begin; index < limits.end; index++)
    if (reaches(finder, sequence->statements[index], REACH_OPERATION | REACH_LIFETIME)) {
      stretch = (struct statement_range){stretch.begin < index ? stretch.begin : index, index + 1};
      has_operation |= reaches(finder, sequence->statements[index], REACH_OPERATION);
    }
  if (!has_operation)
    return (struct statement_range){limits.end, limits.end};
  if (stretch.end < limits.end &&
      returns_declared(sequence->statements[stretch.end],
                       run_of(sequence, (struct statement_range){limits.begin, stretch.end})))
    stretch.end++;
  for (size_t index = stretch.begin; index-- > limits.begin;) {
    const struct run run = run_of(sequence, stretch);
    if (declares_for_later(run, sequence->statements[index]))
      break;
    if (feeds(finder, sequence->statements[index], run))
      stretch.begin = index;
  }
  return stretch;
}

/* ---- The search ---- */

static void rely_on(struct finder *finder, const struct units *units) {
  EACH (unit, *units)
    APPEND_ONCE(finder->arena, &finder->findings.relied_on, *unit);
}

/* A statement that is refused part of the way in may still start a run of its own. */
static void apply_refusals(struct finder *finder, struct sequence *sequence,
                           struct statement_range stretch, const struct evaluation *evaluation) {
  EACH (each, evaluation->refusals) {
    struct refusal refusal = *each;
    refusal.statement += stretch.begin;
    refusal.reason = format(finder->arena, "%s", each->reason);
    (each->statement && !each->is_final ? sequence->splits
                                        : sequence->barriers)[refusal.statement] = refusal;
  }
}

static bool try_stretch(struct finder *finder, struct sequence *sequence,
                        struct statement_range stretch) {
  if (finder->steps > FUNCTION_STEP_LIMIT) {
    bar_statement(sequence, stretch.begin, "the function takes too many steps to evaluate",
                  "split the function");
    return false;
  }
  const struct run run = run_of(sequence, stretch);
  struct arena *arena = child_arena(finder->arena);
  struct region *region = evaluate_region(arena, finder->effects, finder->flow, run);
  finder->steps += region->evaluation.steps;
  apply_refusals(finder, sequence, stretch, &region->evaluation);
  const bool is_accepted = !region->evaluation.refusals.count;
  if (is_accepted && region->operation_count) {
    if (stretch.end < sequence->count)
      region->end = sequence->splits[stretch.end];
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

static void mark_closed_statements(struct sequence *sequence) {
  for (size_t index = 0; index < sequence->count; index++) {
    const struct statement *statement = sequence->statements[index];
    if (statement->marking == MARKING_OFF)
      bar_statement(sequence, index, UNDER_OFF.reason, UNDER_OFF.advice);
    else if (has_sections(statement))
      bar_statement(sequence, index, IN_TASK.reason, IN_TASK.advice);
    else if (holds_sections(sequence->function, statement))
      bar_statement(sequence, index, "it holds a task with 'in', 'out' or 'inout' clauses", NULL);
  }
}

static void search_sequence(struct finder *finder, const struct statement *const *statements,
                            size_t count) {
  struct sequence sequence =
      open_sequence(finder->arena, (struct run){finder->findings.function, statements, count});
  mark_closed_statements(&sequence);
  for (size_t begin = 0; begin < count;) {
    if (sequence.barriers[begin].reason) {
      search_inside(finder, &sequence.barriers[begin], statements[begin]);
      begin++;
      continue;
    }
    const struct statement_range limits = free_stretch(&sequence, begin);
    struct statement_range stretch = useful_stretch(finder, &sequence, limits);
    if (stretch.begin == stretch.end ||
        (fit_guard(&sequence, limits, &stretch) && try_stretch(finder, &sequence, stretch)))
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
