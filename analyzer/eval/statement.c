/* Statements and their jumps.
 *
 * At a condition known only at run time the evaluator forks: it follows the first path to the
 * nearest join, undoes it, and seeks back to the fork for the second. A statement that no jump
 * leaves is a join, and so are a loop's iteration and a function's body. Code after an early
 * `return` is thus evaluated inside the path that did not return, with all that is known there. */
#include "analyzer/eval/machine.h"
#include "analyzer/ir/constructs.h"

enum { JUMP_KINDS = JUMP_RETURN + 1 };

struct outcome outcome_of(struct evaluator *evaluator, enum jump kind,
                          const struct statement *target) {
  const int64_t code = kind + (target ? (int64_t)target->number * JUMP_KINDS : 0);
  return (struct outcome){.code = integer_constant(evaluator->residual, int_type, code)};
}

static struct outcome completed(struct evaluator *evaluator) {
  return outcome_of(evaluator, JUMP_NONE, NULL);
}

enum jump jump_of(struct outcome outcome) {
  return (enum jump)(outcome.code->integer % JUMP_KINDS);
}

const struct statement *target_of(const struct evaluator *evaluator, struct outcome outcome) {
  return evaluator->frame->function->statements.items[outcome.code->integer / JUMP_KINDS];
}

struct nodes possible_codes(struct evaluator *evaluator, struct outcome outcome) {
  if (is_constant(outcome.code)) {
    outcome.possible = NO_OPERANDS;
    APPEND(evaluator->arena, &outcome.possible, outcome.code);
  }
  return outcome.possible;
}

/* ---- Forks and joins ---- */

void fork_paths(struct evaluator *evaluator, struct node *condition, struct fork second) {
  second.branching = open_branching(evaluator, condition);
  APPEND(evaluator->arena, &evaluator->forks, second);
}

static struct outcome join_outcomes(struct evaluator *evaluator, struct branching *branching,
                                    struct outcome first, struct outcome second) {
  if (!first.code) {
    end_paths(evaluator, branching);
    return first;
  }
  struct outcome joined = {
      .code = join_paths(evaluator, branching, plain(first.code), plain(second.code)).node};
  const struct nodes codes[] = {possible_codes(evaluator, first),
                                possible_codes(evaluator, second)};
  for (size_t path = 0; path < COUNT(codes); path++)
    EACH (code, codes[path])
      APPEND_ONCE(evaluator->arena, &joined.possible, *code);
  return joined;
}

struct outcome join(struct evaluator *evaluator, task *run, const struct statement *statement) {
  const size_t open_forks = evaluator->forks.count;
  struct outcome outcome = run(evaluator, statement);
  while (evaluator->forks.count > open_forks) {
    struct fork fork = evaluator->forks.items[--evaluator->forks.count];
    start_second_path(evaluator, &fork.branching);
    evaluator->seeking = fork.statement;
    evaluator->resuming = arena_copy(evaluator->arena, &fork, sizeof fork);
    const struct outcome second = join(evaluator, run, statement);
    outcome = join_outcomes(evaluator, &fork.branching, outcome, second);
  }
  return outcome;
}

/* Takes up the possible ends of a statement one by one, from the one at `index`. */
static struct outcome leave(struct evaluator *evaluator, const struct statement *statement,
                            struct outcome outcome, size_t index) {
  if (is_constant(outcome.code) || !outcome.possible.items)
    return outcome;
  struct node *code = outcome.possible.items[index];
  if (index + 1 < outcome.possible.count)
    fork_paths(evaluator, binary(evaluator->residual, OPERATOR_EQUAL, outcome.code, code),
               (struct fork){.statement = statement,
                             .kind = RESUME_LEAVING,
                             .index = index + 1,
                             .outcome = outcome});
  return (struct outcome){.code = code};
}

/* ---- The kinds of statement ---- */

static size_t holder_of(const struct statement *const *statements, size_t count,
                        const struct statement *inner) {
  size_t index = 0;
  while (index < count && !holds(statements[index], inner))
    index++;
  return index;
}

struct outcome execute_sequence(struct evaluator *evaluator,
                                const struct statement *const *statements, size_t count) {
  size_t index = evaluator->seeking ? holder_of(statements, count, evaluator->seeking) : 0;
  while (index < count) {
    if (statements == evaluator->run.statements && evaluator->frame == evaluator->top_frame)
      evaluator->statement = index;
    const struct outcome outcome = execute(evaluator, statements[index++]);
    if (jump_of(outcome) == JUMP_NONE)
      continue;
    if (jump_of(outcome) == JUMP_GOTO)
      index = holder_of(statements, count, target_of(evaluator, outcome));
    if (jump_of(outcome) != JUMP_GOTO || index == count)
      return outcome;
    evaluator->seeking = target_of(evaluator, outcome);
  }
  return completed(evaluator);
}

static struct outcome execute_arm(struct evaluator *evaluator, const struct statement *choice,
                                  size_t arm) {
  return arm < choice->children.count ? execute(evaluator, choice->children.items[arm])
                                      : completed(evaluator);
}

static struct outcome execute_if(struct evaluator *evaluator, const struct statement *choice,
                                 const struct fork *resumed) {
  const struct statements *arms = &choice->children;
  if (evaluator->seeking)
    return execute_arm(evaluator, choice, holder_of(arms->items, arms->count, evaluator->seeking));
  if (resumed)
    return execute_arm(evaluator, choice, 1);
  size_t error = 0;
  while (error < arms->count && !is_error_path(evaluator, choice, arms->items[error]))
    error++;
  evaluator->is_testing_for_error = error < arms->count;
  struct node *condition = decide(evaluator, condition_of(evaluator, choice->expression));
  evaluator->is_testing_for_error = false;
  if (is_constant(condition))
    return execute_arm(evaluator, choice, !condition->integer);
  if (error < arms->count && !condition->is_late) {
    guess(evaluator, error ? condition : negation(evaluator->residual, condition));
    return execute_arm(evaluator, choice, !error);
  }
  fork_paths(evaluator, condition, (struct fork){.statement = choice, .kind = RESUME_ELSE});
  return execute_arm(evaluator, choice, 0);
}

static struct node *matches(struct evaluator *evaluator, const struct statement *label,
                            struct node *value) {
  struct residual *residual = evaluator->residual;
  struct node *low = integer_constant(residual, value->type, label->match.low);
  struct node *high = integer_constant(residual, value->type, label->match.high);
  if (low == high)
    return binary(residual, OPERATOR_EQUAL, value, low);
  return truth(residual,
               binary(residual, OPERATOR_AND, binary(residual, OPERATOR_AT_LEAST, value, low),
                      binary(residual, OPERATOR_AT_MOST, value, high)));
}

/* Returns the label to start at, or NULL. Cases before `first` have been ruled out. */
static const struct statement *choose_case(struct evaluator *evaluator,
                                           const struct statement *choice, struct node *value,
                                           size_t first) {
  const struct statement *otherwise = NULL, *final = NULL;
  EACH (label, choice->cases)
    *((*label)->match.is_default ? &otherwise : &final) = *label;
  struct node *any = integer_constant(evaluator->residual, int_type, 0);
  const bool rules_out_default = otherwise && final && !is_constant(value) && !value->is_late &&
                                 is_error_path(evaluator, choice, otherwise);
  for (size_t index = 0; index < choice->cases.count && rules_out_default && !first; index++)
    if (choice->cases.items[index] != otherwise)
      any = binary(evaluator->residual, OPERATOR_OR, any,
                   matches(evaluator, choice->cases.items[index], value));
  if (rules_out_default && !first)
    guess(evaluator, truth(evaluator->residual, any));
  for (size_t index = first; index < choice->cases.count; index++) {
    const struct statement *label = choice->cases.items[index];
    if (label == otherwise)
      continue;
    struct node *condition = decide(evaluator, plain(matches(evaluator, label, value)));
    if (is_integer(condition, 0))
      continue;
    if (!is_constant(condition) && !(rules_out_default && label == final))
      fork_paths(evaluator, condition,
                 (struct fork){.statement = choice,
                               .kind = RESUME_CASES,
                               .index = index + 1,
                               .outcome.code = value});
    return label;
  }
  return otherwise;
}

static struct outcome execute_switch(struct evaluator *evaluator, const struct statement *choice,
                                     const struct fork *resumed) {
  if (resumed) {
    evaluator->seeking = choose_case(evaluator, choice, resumed->outcome.code, resumed->index);
  } else if (!evaluator->seeking) {
    const struct value value = evaluate(evaluator, choice->expression);
    if (value.is_assumed)
      evaluator->client->relies(evaluator, false, (struct value){0});
    evaluator->seeking =
        choose_case(evaluator, choice, number(evaluator, value, choice->expression->type), 0);
  }
  if (!evaluator->seeking)
    return completed(evaluator);
  const struct outcome outcome = execute(evaluator, last_child(choice));
  return outcome.code == outcome_of(evaluator, JUMP_BREAK, choice).code ? completed(evaluator)
                                                                        : outcome;
}

static void declare(struct evaluator *evaluator, const struct statement *declaration) {
  if (declaration->expression)
    refuse_advising(evaluator, "give it a constant length",
                    "an array of variable length is declared");
  EACH (variable, declaration->declaration.variables)
    if (is_local(*variable))
      initialize(evaluator, object_of(evaluator, *variable), (*variable)->initializer);
}

static struct outcome execute_return(struct evaluator *evaluator,
                                     const struct statement *statement) {
  struct object *result = evaluator->frame->result;
  const struct value value =
      statement->expression ? evaluate(evaluator, statement->expression) : (struct value){0};
  if (statement->expression && result->type->kind != TYPE_VOID)
    store(evaluator, pointer_to(evaluator, result), whole(result->type), value);
  return outcome_of(evaluator, JUMP_RETURN, NULL);
}

static const struct fork *arrive(struct evaluator *evaluator, const struct statement *statement) {
  if (evaluator->seeking != statement)
    return NULL;
  const struct fork *resumed = evaluator->resuming;
  evaluator->seeking = NULL;
  evaluator->resuming = NULL;
  return resumed;
}

static struct outcome execute_bare(struct evaluator *evaluator, const struct statement *statement) {
  const struct fork *resumed = arrive(evaluator, statement);
  switch (statement->kind) {
  case STATEMENT_BLOCK:
    return execute_sequence(evaluator, statement->children.items, statement->children.count);
  case STATEMENT_IF:
    return execute_if(evaluator, statement, resumed);
  case STATEMENT_SWITCH:
    return execute_switch(evaluator, statement, resumed);
  case STATEMENT_LOOP:
    return resumed ? completed(evaluator) : execute_loop(evaluator, statement);
  case STATEMENT_GOTO:
    return outcome_of(evaluator, statement->jump.kind, statement->jump.target);
  case STATEMENT_RETURN:
    return execute_return(evaluator, statement);
  case STATEMENT_DECLARATION:
    declare(evaluator, statement);
    return completed(evaluator);
  case STATEMENT_OPAQUE:
    refuse(evaluator, "it holds %s", name_statement(statement));
  default:
    if (statement->expression)
      evaluate(evaluator, statement->expression);
    return completed(evaluator);
  }
}

/* If a jump leaves the statement, each of its paths that goes on repeats the code after it. That
 * keeps what the path knows, but would double the code at every such statement. */
static bool is_join(struct evaluator *evaluator, const struct statement *statement) {
  const bool may_fork = statement->kind == STATEMENT_IF || statement->kind == STATEMENT_SWITCH ||
                        statement->kind == STATEMENT_LOOP;
  const bool is_deep = evaluator->residual->current->depth >= FORK_DEPTH_LIMIT;
  return may_fork && (!jumps_out(evaluator, statement) ||
                      (is_deep && !evaluator->seeking && !is_early_exit(statement)));
}

struct outcome execute(struct evaluator *evaluator, const struct statement *statement) {
  take_step(evaluator, statement->place);
  if (statement->marking == MARKING_OFF)
    refuse_advising(evaluator, "remove the pragma", "it is under '#pragma weft off'");
  if (statement->marking == MARKING_FOREIGN)
    refuse_advising(evaluator, "put braces around the statement, on lines of their own",
                    "it is under a pragma of another tool");
  if (evaluator->seeking == statement && evaluator->resuming &&
      evaluator->resuming->kind == RESUME_LEAVING) {
    const struct fork *resumed = arrive(evaluator, statement);
    return leave(evaluator, statement, resumed->outcome, resumed->index);
  }
  return leave(evaluator, statement,
               is_join(evaluator, statement) ? join(evaluator, execute_bare, statement)
                                             : execute_bare(evaluator, statement),
               0);
}
