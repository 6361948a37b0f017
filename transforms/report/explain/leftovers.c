#include "transforms/report/explain/leftovers.h"

struct account {
  struct translation *translation;
  const struct program *program;
  const struct refusal *why; /* NULL where the operations are rewritten */
  struct map seen;
};

static bool is_new(struct account *account, const void *subject) {
  void **seen = map_address_slot(account->translation->diagnostics.arena, &account->seen, subject);
  const bool was_seen = *seen;
  *seen = account;
  return !was_seen;
}

/* A call of FREIA's, or one through a pointer, which could be. */
static bool calls_operation(const struct program *program, const struct expression *expression) {
  if (!passes_image(expression))
    return false;
  const struct function *function = callee(expression);
  if (!function)
    return expression->type->kind == TYPE_INTEGER;
  const struct library_function *known = find_library_function(program, function);
  const struct function *definition = function_definition(program, function);
  return known ? known->reach & REACH_OPERATION : definition && definition->unit->is_library;
}

static void explain_refusal(struct diagnostics *diagnostics, struct place place,
                            const char *verdict, const struct refusal *why) {
  tell_fate(diagnostics, FATE_LEFT_ALONE, SEVERITY_REMARK, place, "%s: %s", verdict, why->reason);
  if (why->place.file &&
      (why->place.file != place.file || line_start(why->place) != line_start(place)))
    diagnose(diagnostics, SEVERITY_NOTE, why->place, "that is here");
  if (why->advice)
    diagnose(diagnostics, SEVERITY_NOTE, (struct place){0}, "to help, %s", why->advice);
}

static bool count_operation(const struct expression *expression, void *context) {
  struct account *account = context;
  struct translation *translation = account->translation;
  /* What is in a statement expression is met again, with the inner statement. */
  if (!calls_operation(account->program, expression) || !is_new(account, expression))
    return false;
  translation->share.operations++;
  translation->share.rewritten += !account->why;
  if (account->why) {
    const struct function *function = callee(expression);
    explain_refusal(&translation->diagnostics, expression->place,
                    format(translation->diagnostics.arena, "%s is not rewritten",
                           function ? function->name : "this call"),
                    account->why);
  }
  return false;
}

/* For each statement, why its operations are left; NULL if they are not. */
static const struct refusal **find_reasons(struct arena *arena, const struct candidates *candidates,
                                           const struct refusal *obstacle) {
  static const struct refusal unreached = {.reason = "it runs only on an error path, or never"};
  static const struct refusal in_callee = {.reason = "its callee has regions of its own"};
  const struct statements *statements = &candidates->findings.function->statements;
  const struct refusal **reasons = NEW_ARRAY(arena, const struct refusal *, statements->count);
  if (candidates->is_absorbed && !obstacle)
    return reasons;
  for (size_t number = 0; number < statements->count; number++)
    reasons[number] = obstacle ? obstacle : &unreached;
  EACH (leftover, candidates->findings.leftovers) /* the inner ones come later */
    for (int number = leftover->statement->number; number <= leftover->statement->last; number++)
      reasons[number] = &leftover->why;
  EACH (plan, candidates->plans) {
    const struct run run = (*plan)->region->run;
    const struct refusal *why =
        obstacle || CONTAINS(candidates->chosen, *plan) ? obstacle : &in_callee;
    for (int number = run.statements[0]->number; number <= run.statements[run.count - 1]->last;
         number++)
      reasons[number] = why;
  }
  return reasons;
}

static bool is_any_operation(const struct expression *expression, void *account) {
  return calls_operation(((const struct account *)account)->program, expression);
}

/* Calls of helpers, whose own operations are explained where they are written. */
static void explain_calls(struct account *account, const struct candidates *candidates) {
  struct diagnostics *diagnostics = &account->translation->diagnostics;
  EACH (plan, candidates->plans)
    if (!CONTAINS(candidates->chosen, *plan))
      tell_fate(
          diagnostics, FATE_LEFT_ALONE, SEVERITY_REMARK, (*plan)->region->run.statements[0]->place,
          "left to the regions of the functions that it calls, since fusing would gain nothing");
  bool has_images = false; /* without them, a call through a pointer is no operation */
  EACH (unit, *account->program)
    has_images |= (*unit)->uses_library && !(*unit)->is_library;
  EACH (leftover, candidates->findings.leftovers)
    if (has_images && !any_expression(leftover->statement, is_any_operation, account))
      explain_refusal(diagnostics, leftover->statement->place, "not rewritten here",
                      &leftover->why);
}

void explain_leftovers(struct translation *translation, const struct program *program,
                       const struct candidates *candidates, const struct refusal *obstacle) {
  const struct function *function = candidates->findings.function;
  if (function->place.file != function->unit->file && !function->mentions)
    return; /* a header's function that only other files use */
  struct account account = {.translation = translation, .program = program};
  if (candidates->is_absorbed && !obstacle)
    diagnose(&translation->diagnostics, SEVERITY_REMARK, function->place,
             "'%s' is rewritten as a part of its callers' regions", function->name);
  else if (!obstacle)
    explain_calls(&account, candidates);
  const struct refusal **reasons =
      find_reasons(translation->diagnostics.arena, candidates, obstacle);
  EACH (statement, function->statements) {
    account.why = reasons[(*statement)->number];
    any_own_expression(*statement, count_operation, &account);
  }
}

static bool note_unseen_helper(const struct expression *expression, void *context) {
  struct account *account = context;
  struct diagnostics *diagnostics = &account->translation->diagnostics;
  const struct function *function = passes_image(expression) ? callee(expression) : NULL;
  if (!function || function->is_from_system || function->is_replaceable ||
      function_definition(account->program, function))
    return false;
  const struct refusal why = {.reason = "its body is not in sight",
                              .advice = "name its file too, or give --build-dir"};
  if (is_new(account, function))
    explain_refusal(
        diagnostics, expression->place,
        format(diagnostics->arena, "'%s' is not fused with its callers", function->name), &why);
  return false;
}

void explain_unseen_helpers(struct translation *translation, const struct program *program,
                            const struct unit *unit) {
  any_in_unit(unit, note_unseen_helper,
              &(struct account){.translation = translation, .program = program});
}

void explain_share(struct diagnostics *diagnostics, const struct translations *translations) {
  struct share all = {0};
  bool has_more = false;
  EACH (translation, *translations) {
    has_more |= translation->has_pragmas || translation->diagnostics.count ||
                translation->task_models.count || translation->networks.count;
    all.operations += translation->share.operations;
    all.rewritten += translation->share.rewritten;
  }
  if (all.operations)
    diagnose(diagnostics, SEVERITY_REMARK, (struct place){0}, "%d of %s rewritten (%d%%)",
             all.rewritten, counted(diagnostics->arena, all.operations, "image operation"),
             100 * all.rewritten / all.operations);
  else if (!has_more)
    diagnose(diagnostics, SEVERITY_REMARK, (struct place){0},
             "nothing to rewrite: there is no '#pragma weft', and no FREIA operation");
}
