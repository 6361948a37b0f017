/* Marks the code that the machine may skip. */
#include "analyzer/network/machine/compile/compiler.h"

struct calls {
  struct conducts *conducts;
  unsigned habits;
  bool has_any;
};

static bool add_call(const struct expression *expression, void *context) {
  struct calls *calls = context;
  calls->has_any |= expression->kind == EXPRESSION_CALL;
  if (expression->kind == EXPRESSION_CALL)
    calls->habits |= habits_of_call(calls->conducts, expression);
  return false;
}

/* The block's routine is of the runs that reach the network, and get through it. */
static bool breaks_out(const struct compiler *compiler, const struct statement *outer,
                       const struct statement *inner) {
  const struct statement *block = compiler->block;
  if (inner->kind == STATEMENT_CASE)
    for (const struct statement *around = inner; around->kind != STATEMENT_SWITCH;
         around = around->parent)
      if (around == outer)
        return true;
  if (inner->kind == STATEMENT_GOTO && !holds(outer, inner->jump.target))
    return !block || (holds(block, inner) && holds(block, inner->jump.target));
  return inner->kind == STATEMENT_LABEL || (inner->kind == STATEMENT_RETURN && !block);
}

void begin_passage(struct compiler *compiler, struct quiet_code pattern, struct place place,
                   enum doubt_kind kind) {
  const void *key = pattern.statement ? (const void *)pattern.statement : pattern.expression;
  pattern.doubt = number_of_doubt(
      compiler->world, key, 0,
      (struct doubt){.kind = kind, .place = place, .subject = "what this computes"});
  pattern.is_nested = compiler->nesting > 0;
  pattern.outer = compiler->passage;
  struct quiet_code *passage = arena_copy(compiler->arena, &pattern, sizeof pattern);
  compiler->passage = passage;
  emit_instruction(compiler, (struct instruction){.opcode = OPCODE_SKIP, .place = place},
                   &passage->end);
}

static bool open_quiet(struct compiler *compiler, struct quiet_code pattern, struct place place,
                       struct calls calls) {
  pattern.is_light &= !calls.has_any;
  pattern.may_exit = calls.habits & HABIT_EXITS;
  if (!(calls.habits & HABIT_TALKS))
    begin_passage(compiler, pattern, place, DOUBT_SKIPPED);
  return !(calls.habits & HABIT_TALKS);
}

bool open_step(struct compiler *compiler, const struct expression *step) {
  struct calls calls = {compiler->world->conducts, 0, false};
  any_subexpression(step, add_call, &calls);
  return open_quiet(compiler, (struct quiet_code){.expression = step, .is_light = true},
                    step->place, calls);
}

bool open_passage(struct compiler *compiler, const struct statement *statement) {
  struct quiet_code pattern = {.statement = statement, .is_light = true};
  struct calls calls = {compiler->world->conducts, 0, false};
  for (int number = statement->number; number <= statement->last; number++) {
    const struct statement *inner = compiler->function->statements.items[number];
    pattern.is_light &= inner->kind != STATEMENT_LOOP;
    if (breaks_out(compiler, statement, inner))
      return false;
  }
  any_expression(statement, add_call, &calls);
  return open_quiet(compiler, pattern, statement->place, calls);
}

void close_passage(struct compiler *compiler) {
  place_label(compiler, &((struct quiet_code *)compiler->passage)->end);
  compiler->passage = compiler->passage->outer;
}
