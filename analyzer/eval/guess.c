/* Paths that handle errors. The evaluator guesses that they are not taken, and the guess is a check
 * like any other: a wrong one costs a fallback, never a result. So these rules need only be good
 * guesses themselves. */
#include "analyzer/eval/machine.h"

bool never_returns(const struct expression *expression) {
  expression = expression ? unconverted(expression) : NULL;
  return expression && expression->kind == EXPRESSION_CALL && callee(expression) &&
         callee(expression)->never_returns;
}

static bool is_pointer(const struct expression *expression, void *context) {
  (void)context;
  return expression->type->kind == TYPE_POINTER;
}

/* The jump or the call of exit() that a statement ends with, or NULL. */
static const struct statement *final_exit(const struct statement *statement) {
  while (statement && (statement->kind == STATEMENT_BLOCK ||
                       (statement->kind == STATEMENT_LOOP && !statement->loop.tests_first)))
    statement = last_child(statement);
  const bool exits =
      statement &&
      (statement->kind == STATEMENT_RETURN ||
       (statement->kind == STATEMENT_GOTO && statement->jump.kind == JUMP_GOTO) ||
       (statement->kind == STATEMENT_EXPRESSION && never_returns(statement->expression)));
  return exits ? statement : NULL;
}

/* The statements that an arm runs: for a label, those after it, up to the first that exits. */
static struct run arm_run(const struct statement *const *arm) {
  if ((*arm)->kind != STATEMENT_CASE)
    return (struct run){.statements = arm, .count = 1};
  const struct statements *siblings = &(*arm)->parent->children;
  struct run run = {.statements = siblings->items, .count = 1};
  while (*run.statements != *arm)
    run.statements++;
  while (run.statements + run.count < siblings->items + siblings->count &&
         !final_exit(run.statements[run.count - 1]) &&
         run.statements[run.count - 1]->kind != STATEMENT_GOTO)
    run.count++;
  return run;
}

static bool reaches_work(struct evaluator *evaluator, const struct statement *statement) {
  return statement_reach(evaluator->effects, statement) & evaluator->client->reach;
}

static bool work_follows(struct evaluator *evaluator, const struct statement *choice) {
  const struct statements *all = &evaluator->frame->function->statements;
  for (size_t index = (size_t)choice->number + 1; index < all->count; index++)
    if (reaches_work(evaluator, all->items[index]))
      return true;
  return false;
}

static bool reports_success(const struct statement *exit) {
  const struct expression *value = exit->expression ? unconverted(exit->expression) : NULL;
  return exit->kind == STATEMENT_RETURN &&
         (!value || (value->kind == EXPRESSION_INTEGER && value->integer == 0));
}

static bool looks_like_error(struct evaluator *evaluator, const struct statement *choice,
                             const struct statement *arm) {
  const struct run run = arm_run(&arm);
  const struct statement *exit = final_exit(run.statements[run.count - 1]);
  bool has_call = false;
  for (size_t index = 0; exit && index < run.count; index++) {
    if (reaches_work(evaluator, run.statements[index]))
      return false;
    has_call |= any_expression(run.statements[index], is_any_call, NULL);
  }
  if (!exit || has_call)
    return exit;
  return (!reports_success(exit) || any_subexpression(choice->expression, is_pointer, NULL)) &&
         work_follows(evaluator, choice);
}

bool is_error_path(struct evaluator *evaluator, const struct statement *choice,
                   const struct statement *arm) {
  return REMEMBERED(evaluator->arena, &evaluator->error_paths, arm,
                    looks_like_error(evaluator, choice, arm));
}

void guess(struct evaluator *evaluator, struct node *condition) {
  const bool is_null_test =
      condition->kind == NODE_BINARY && condition->operator_kind == OPERATOR_UNEQUAL &&
      input(condition, 0)->type == address_type && is_integer(input(condition, 1), 0);
  struct object *tested =
      is_null_test ? map_find_address(&evaluator->objects, input(condition, 0)) : NULL;
  evaluator->client->relies(evaluator, true,
                            tested ? pointer_to(evaluator, tested) : (struct value){0});
  assume(evaluator, condition,
         format(evaluator->arena, "%s() takes an error path", evaluator->frame->function->name));
}

static bool has_jump_from(struct evaluator *evaluator, const struct statement *outer,
                          const struct statement *statement) {
  if (statement->kind == STATEMENT_RETURN)
    return true;
  if (statement->kind == STATEMENT_GOTO)
    return !holds(outer, statement->jump.target);
  EACH (child, statement->children) {
    const bool is_guessed_away = statement != outer && statement->kind == STATEMENT_IF &&
                                 is_error_path(evaluator, statement, *child);
    if (!is_guessed_away && has_jump_from(evaluator, outer, *child))
      return true;
  }
  return false;
}

bool is_early_exit(const struct statement *statement) {
  EACH (arm, statement->children) {
    const struct statement *last = *arm;
    while (last && last->kind == STATEMENT_BLOCK)
      last = last_child(last);
    if (last && (last->kind == STATEMENT_RETURN || last->kind == STATEMENT_GOTO))
      return statement->kind == STATEMENT_IF;
  }
  return false;
}

bool jumps_out(struct evaluator *evaluator, const struct statement *statement) {
  return REMEMBERED(evaluator->arena, &evaluator->joins, statement,
                    has_jump_from(evaluator, statement, statement));
}
