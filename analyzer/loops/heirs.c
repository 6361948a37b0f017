/* A pointer is followed into locals, and through the parameters of helpers, in whatever order the
 * statements run. To follow, test or step it makes no copy. Any other use of it is an escape. */
#include "analyzer/loops/heirs.h"

#include "analyzer/effects/library.h"
#include "analyzer/ir/arithmetic.h"

struct pursuit {
  struct arena *arena;
  const struct program *program;
  const struct function *home;
  const struct variable *quarry; /* the heir whose uses are being followed */
  struct heirs heirs;
};

/* Where the value of an expression goes. */
struct destination {
  enum { TO_NOWHERE, TO_LOCAL, TO_ELSEWHERE, TO_ANYWHERE } kind;
  const struct variable *local;
  bool is_number; /* on its way there, it is subtracted from a pointer or cast */
};

static const struct destination NOWHERE = {.kind = TO_NOWHERE}, ANYWHERE = {.kind = TO_ANYWHERE};
/* An escape that is trusted not to measure the pointer. */
static const struct destination ELSEWHERE = {.kind = TO_ELSEWHERE};

static void follow(struct pursuit *pursuit, const struct expression *expression,
                   struct destination destination);

static struct destination into(const struct variable *variable) {
  const bool is_plain = variable && is_local(variable) && variable->type->kind == TYPE_POINTER &&
                        !variable->has_hidden_uses;
  return is_plain ? (struct destination){TO_LOCAL, .local = variable} : ANYWHERE;
}

static struct destination through(const struct expression *operation, struct destination next) {
  next.is_number |= operation->type->kind == TYPE_INTEGER && !operation->type->is_bool;
  return next;
}

static void arrive(struct pursuit *pursuit, const struct expression *use,
                   struct destination destination) {
  pursuit->heirs.is_measured |= destination.is_number || destination.kind == TO_ANYWHERE;
  if (destination.kind == TO_LOCAL)
    APPEND_ONCE(pursuit->arena, &pursuit->heirs.variables, destination.local);
  else if (destination.kind != TO_NOWHERE && !pursuit->heirs.escape)
    pursuit->heirs.escape = use;
}

static void follow_operands(struct pursuit *pursuit, const struct expression *expression,
                            struct destination destination) {
  EACH (each, expression->operands)
    follow(pursuit, *each, destination);
}

static void follow_address(struct pursuit *pursuit, const struct expression *lvalue,
                           struct destination destination) {
  while (lvalue->kind == EXPRESSION_MEMBER)
    lvalue = operand(lvalue, 0);
  if (lvalue->kind == EXPRESSION_DEREFERENCE)
    follow_operands(pursuit, lvalue, destination);
  else
    follow(pursuit, lvalue, ANYWHERE);
}

static void follow_assignment(struct pursuit *pursuit, const struct expression *assignment,
                              struct destination destination) {
  const struct expression *target = operand(assignment, 0), *value = operand(assignment, 1);
  const struct variable *variable = target->kind == EXPRESSION_VARIABLE ? target->variable : NULL;
  const bool replaces = variable == pursuit->heirs.variables.items[0] && !assignment->operator_kind;
  follow(pursuit, target, replaces ? ELSEWHERE : destination);
  follow(pursuit, value, into(variable));
}

/* The library keeps no pointer, but may store one as strtod() does. */
static void follow_library_call(struct pursuit *pursuit, const struct expression *call) {
  struct destination destination = NOWHERE;
  EACH (argument, call->operands) {
    const struct type *pointee = (*argument)->type->element;
    destination = pointee && pointee->kind == TYPE_POINTER ? ANYWHERE : destination;
  }
  EACH (argument, call->operands)
    follow(pursuit, *argument, (*argument)->type->kind == TYPE_POINTER ? destination : ANYWHERE);
}

/* A helper in another file could change without this file being rewritten. */
static bool can_see_into(const struct pursuit *pursuit, const struct function *helper) {
  return helper && helper != pursuit->home && helper->unit == pursuit->home->unit &&
         !helper->is_irregular;
}

/* A pointer that it returns may be any of its arguments. */
static void follow_call(struct pursuit *pursuit, const struct expression *call,
                        struct destination destination) {
  if (call->type->kind == TYPE_POINTER)
    follow_operands(pursuit, call, destination);
  const struct library_function *known = find_library_function(pursuit->program, callee(call));
  if (known && !known->reach && !(known->uses & USE_ESCAPES)) {
    follow_library_call(pursuit, call);
    return;
  }
  const struct function *helper = called_definition(pursuit->program, call);
  const size_t count = can_see_into(pursuit, helper) ? helper->parameters.count : 0;
  for (size_t index = 0; index < call->operands.count; index++)
    follow(pursuit, operand(call, index),
           index && index <= count ? into(helper->parameters.items[index - 1]) : ELSEWHERE);
}

static void follow(struct pursuit *pursuit, const struct expression *expression,
                   struct destination destination) {
  if (!expression)
    return;
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    arrive(pursuit, expression, expression->variable == pursuit->quarry ? destination : NOWHERE);
    break;
  case EXPRESSION_ADDRESS:
    follow_address(pursuit, operand(expression, 0), destination);
    break;
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_NOT:
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    follow_operands(pursuit, expression, NOWHERE);
    break;
  case EXPRESSION_BINARY:
    follow_operands(pursuit, expression,
                    is_comparison(expression->operator_kind) ? NOWHERE
                                                             : through(expression, destination));
    break;
  case EXPRESSION_CONVERT:
    follow_operands(pursuit, expression, through(expression, destination));
    break;
  case EXPRESSION_CONDITIONAL:
  case EXPRESSION_COMMA:
    follow_operands(pursuit, expression, destination);
    break;
  case EXPRESSION_ASSIGN:
    follow_assignment(pursuit, expression, destination);
    break;
  case EXPRESSION_CALL:
    follow_call(pursuit, expression, destination);
    break;
  case EXPRESSION_BLOCK: /* its statements are among the function's */
    follow(pursuit, block_value(expression->block), destination);
    break;
  default:
    follow_operands(pursuit, expression, ANYWHERE);
  }
}

static void follow_statement(struct pursuit *pursuit, const struct statement *statement) {
  follow(pursuit, statement->expression, NOWHERE);
  if (statement->kind == STATEMENT_LOOP)
    follow(pursuit, statement->loop.step, NOWHERE);
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      follow(pursuit, (*variable)->initializer, into(*variable));
}

/* The number of the last statement that may have run when the run starts. */
static int last_before(struct run run) {
  EACH (statement, run.function->statements)
    if ((*statement)->kind == STATEMENT_LABEL)
      return run.function->body->last;
  int last = run.statements[0]->number - 1;
  for (const struct statement *outer = run.statements[0]->parent; outer; outer = outer->parent)
    last = outer->kind == STATEMENT_LOOP ? outer->last : last;
  return last;
}

/* Through the function's statements up to the last, and all of the helpers'. */
static struct heirs pursue(struct pursuit pursuit, const struct variable *parameter, int last) {
  APPEND(pursuit.arena, &pursuit.heirs.variables, parameter);
  for (size_t index = 0; index < pursuit.heirs.variables.count; index++) {
    pursuit.quarry = pursuit.heirs.variables.items[index];
    EACH (statement, pursuit.quarry->function->statements)
      if (pursuit.quarry->function != pursuit.home || (*statement)->number <= last)
        follow_statement(&pursuit, *statement);
  }
  return pursuit.heirs;
}

struct heirs find_heirs(struct arena *arena, const struct program *program, struct run run,
                        const struct variable *parameter) {
  const struct pursuit start = {.arena = arena, .program = program, .home = run.function};
  struct heirs heirs = pursue(start, parameter, last_before(run));
  heirs.is_measured |= pursue(start, parameter, run.statements[run.count - 1]->last).is_measured;
  return heirs;
}
