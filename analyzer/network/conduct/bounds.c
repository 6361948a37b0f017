/* These bound indices, so arithmetic is taken not to wrap. */
#include "analyzer/network/conduct/bounds.h"

#include "analyzer/ir/arithmetic.h"

enum { DEPTH_LIMIT = 8 };
static const int64_t MOST_STEPS = INT64_C(1) << 32;
static const struct interval UNBOUNDED;

static const struct bound *shared_bound(struct bounder *bounder, struct bound bound) {
  struct arena *arena = bounder->effects->arena;
  void **slot = map_slot(arena, &bounder->bounds, &bound, sizeof bound);
  return *slot ? *slot : (*slot = arena_copy(arena, &bound, sizeof bound));
}

struct interval exact_interval(struct bounder *bounder, int64_t number) {
  const struct bound *bound = shared_bound(bounder, (struct bound){.number = number});
  return (struct interval){bound, bound};
}

static int64_t fold(enum operator_kind operation, int64_t left, int64_t right) {
  if (is_comparison(operation))
    return folded_integers(operation, left, right, true) ? left : right;
  return folded_integers(operation, left, right, true);
}

static const struct bound *operate(struct bounder *bounder, enum operator_kind operation,
                                   const struct bound *left, const struct bound *right) {
  if (!left || !right)
    return NULL;
  if (left->kind == BOUND_NUMBER && right->kind == BOUND_NUMBER)
    return exact_interval(bounder, fold(operation, left->number, right->number)).low;
  if (is_comparison(operation)
          ? left == right
          : right->kind == BOUND_NUMBER && is_right_identity(operation, right->number))
    return left;
  if (left->kind == BOUND_NUMBER && is_left_identity(operation, left->number))
    return right;
  return shared_bound(bounder, (struct bound){BOUND_OPERATION, operation, 0, left, right});
}

static struct interval hull(struct bounder *bounder, struct interval left, struct interval right) {
  return (struct interval){operate(bounder, OPERATOR_LESS, left.low, right.low),
                           operate(bounder, OPERATOR_GREATER, left.high, right.high)};
}

static struct interval scaled(struct bounder *bounder, struct interval interval,
                              const struct bound *factor) {
  const struct bound *low = operate(bounder, OPERATOR_MULTIPLY, interval.low, factor);
  const struct bound *high = operate(bounder, OPERATOR_MULTIPLY, interval.high, factor);
  if (factor && factor->kind == BOUND_NUMBER && factor->number >= 0)
    return (struct interval){low, high};
  return hull(bounder, (struct interval){low, low}, (struct interval){high, high});
}

struct interval combine_intervals(struct bounder *bounder, enum operator_kind operation,
                                  struct interval left, struct interval right) {
  switch (operation) {
  case OPERATOR_ADD:
    return (struct interval){operate(bounder, operation, left.low, right.low),
                             operate(bounder, operation, left.high, right.high)};
  case OPERATOR_SUBTRACT:
    return (struct interval){operate(bounder, operation, left.low, right.high),
                             operate(bounder, operation, left.high, right.low)};
  case OPERATOR_MULTIPLY:
    if (left.low && left.low == left.high)
      return scaled(bounder, right, left.low);
    return hull(bounder, scaled(bounder, left, right.low), scaled(bounder, left, right.high));
  default:
    return hull(bounder, left, right);
  }
}

/* ---- Variables ---- */

struct question {
  struct bounder *bounder;
  const struct statement *statement;
  int depth;
};

static struct interval ask(struct question question, const struct expression *expression);

static bool is_addressed(struct effects *effects, const struct variable *variable) {
  return map_find_address(&summarize(effects, variable->function)->addressed, variable);
}

bool is_settled(struct effects *effects, const struct variable *variable) {
  return is_local(variable) && !variable->is_assigned && !is_addressed(effects, variable);
}

static bool names(const struct expression *expression, const struct variable *variable) {
  expression = unconverted(expression);
  return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

static bool sets(const struct expression *expression, void *variable) {
  return expression->kind == EXPRESSION_ASSIGN && names(operand(expression, 0), variable);
}

/* What a `for` starts its counter at, or NULL. */
static const struct expression *first_value(const struct statement *loop,
                                            const struct variable *counter) {
  const struct statement *start = loop->children.count == 2 ? loop->children.items[0] : NULL;
  if (start && start == counter->declaration)
    return counter->initializer;
  const struct expression *setting = start ? start->expression : NULL;
  return setting && sets(setting, (void *)counter) && !setting->operator_kind ? operand(setting, 1)
                                                                              : NULL;
}

/* The least that steps of this size can add up to. */
static const struct bound *deepest_descent(struct bounder *bounder, struct interval step) {
  return operate(bounder, OPERATOR_MULTIPLY, hull(bounder, step, exact_interval(bounder, 0)).low,
                 exact_interval(bounder, MOST_STEPS).low);
}

struct settings {
  const struct variable *variable;
  const struct expression *last;
  int count;
};

static bool note_setting(const struct expression *expression, void *context) {
  struct settings *settings = context;
  if (sets(expression, (void *)settings->variable))
    *settings = (struct settings){settings->variable, expression, settings->count + 1};
  return false;
}

/* The one assignment to the counter in a loop's step, which may do other things too; or NULL. */
static const struct expression *step_of(const struct statement *loop,
                                        const struct variable *counter) {
  struct settings settings = {.variable = counter};
  if (loop->loop.step)
    any_subexpression(loop->loop.step, note_setting, &settings);
  return settings.count == 1 ? settings.last : NULL;
}

/* In the body of `for (i = a; i < b; i += c)`, which leaves i alone. */
static bool bound_counter(struct question question, const struct statement *loop,
                          const struct variable *counter, struct interval *interval) {
  const struct expression *test = loop->expression, *step = step_of(loop, counter);
  const struct expression *first = first_value(loop, counter);
  if (!first || !test || !step || test->kind != EXPRESSION_BINARY ||
      (test->operator_kind != OPERATOR_LESS && test->operator_kind != OPERATOR_AT_MOST) ||
      !names(operand(test, 0), counter) || step->operator_kind != OPERATOR_ADD ||
      any_expression(last_child(loop), sets, (void *)counter))
    return false;
  question.statement = loop;
  const struct interval last =
      combine_intervals(question.bounder, OPERATOR_SUBTRACT, ask(question, operand(test, 1)),
                        exact_interval(question.bounder, test->operator_kind == OPERATOR_LESS));
  *interval = (struct interval){ask(question, first).low, last.high};
  if (question.bounder->heeds_signs)
    interval->low = operate(question.bounder, OPERATOR_ADD, interval->low,
                            deepest_descent(question.bounder, ask(question, operand(step, 1))));
  return true;
}

struct values_of {
  struct question question;
  const struct variable *variable;
  struct interval all;
  bool has_any;
};

static void add_value(struct values_of *values, struct interval interval) {
  values->all = values->has_any ? hull(values->question.bounder, values->all, interval) : interval;
  values->has_any = true;
}

static bool add_assigned(const struct expression *expression, void *context) {
  struct values_of *values = context;
  if (sets(expression, (void *)values->variable))
    add_value(values, expression->operator_kind ? UNBOUNDED
                                                : ask(values->question, operand(expression, 1)));
  return false;
}

static struct interval bound_by_values(struct question question, const struct variable *variable) {
  struct values_of values = {question, variable, UNBOUNDED, false};
  values.question.statement = variable->declaration;
  if (variable->initializer)
    add_value(&values, ask(values.question, variable->initializer));
  EACH (statement, variable->function->statements) {
    values.question.statement = *statement;
    any_own_expression(*statement, add_assigned, &values);
  }
  return values.all;
}

static struct interval bound_parameter(struct bounder *bounder, const struct variable *parameter) {
  struct bound bound = {.kind = BOUND_PARAMETER};
  while (parameter->function->parameters.items[bound.number] != parameter)
    bound.number++;
  const struct bound *shared = parameter->is_assigned ? NULL : shared_bound(bounder, bound);
  return (struct interval){shared, shared};
}

static struct interval bound_variable(struct question question, const struct variable *variable) {
  struct effects *effects = question.bounder->effects;
  if (++question.depth > DEPTH_LIMIT)
    return UNBOUNDED;
  if (!is_local(variable)) {
    const struct variable *constant = constant_definition(effects, variable);
    return constant ? ask(question, constant->initializer) : UNBOUNDED;
  }
  if (is_addressed(effects, variable))
    return UNBOUNDED;
  if (variable->storage == STORAGE_PARAMETER)
    return bound_parameter(question.bounder, variable);
  struct interval interval;
  for (const struct statement *inner = question.statement; inner && inner->parent;
       inner = inner->parent)
    if (inner->parent->kind == STATEMENT_LOOP && inner == last_child(inner->parent) &&
        bound_counter(question, inner->parent, variable, &interval))
      return interval;
  question.depth += variable->is_assigned ? DEPTH_LIMIT / 2 : 0; /* it may feed itself */
  return bound_by_values(question, variable);
}

/* ---- Expressions ---- */

static bool is_never_negative(struct interval interval) {
  return interval.low && interval.low->kind == BOUND_NUMBER && interval.low->number >= 0;
}

static struct interval bound_remainder(struct question question, const struct expression *binary,
                                       struct interval divisor) {
  struct bounder *bounder = question.bounder;
  const struct interval zero = exact_interval(bounder, 0);
  const bool heeds_signs = bounder->heeds_signs && binary->type->is_signed;
  if (heeds_signs)
    divisor = hull(bounder, divisor, combine_intervals(bounder, OPERATOR_SUBTRACT, zero, divisor));
  const struct bound *high =
      operate(bounder, OPERATOR_SUBTRACT, divisor.high, exact_interval(bounder, 1).low);
  if (heeds_signs && !is_never_negative(ask(question, operand(binary, 0))))
    return (struct interval){operate(bounder, OPERATOR_SUBTRACT, zero.low, high), high};
  return (struct interval){zero.low, high};
}

static struct interval bound_binary(struct question question, const struct expression *binary) {
  struct bounder *bounder = question.bounder;
  const struct interval zero = exact_interval(bounder, 0), one = exact_interval(bounder, 1);
  const struct interval right = ask(question, operand(binary, 1));
  switch (binary->operator_kind) {
  case OPERATOR_ADD:
  case OPERATOR_SUBTRACT:
  case OPERATOR_MULTIPLY:
    return combine_intervals(bounder, binary->operator_kind, ask(question, operand(binary, 0)),
                             right);
  case OPERATOR_REMAINDER:
    return bound_remainder(question, binary, right);
  case OPERATOR_AND:
    return right.high && right.high->kind == BOUND_NUMBER && right.high->number >= 0
               ? (struct interval){zero.low, right.high}
               : UNBOUNDED;
  default:
    return is_comparison(binary->operator_kind) ? hull(bounder, zero, one) : UNBOUNDED;
  }
}

static struct interval ask(struct question question, const struct expression *expression) {
  if (expression->type->kind != TYPE_INTEGER)
    return UNBOUNDED;
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
    return exact_interval(question.bounder, expression->integer);
  case EXPRESSION_VARIABLE:
    return bound_variable(question, expression->variable);
  case EXPRESSION_CONVERT:
    return expression->type->size >= int_type->size ||
                   expression->type == operand(expression, 0)->type
               ? ask(question, operand(expression, 0))
               : UNBOUNDED;
  case EXPRESSION_BINARY:
    return bound_binary(question, expression);
  case EXPRESSION_CONDITIONAL:
    return hull(question.bounder, ask(question, operand(expression, 1)),
                ask(question, operand(expression, expression->operands.count - 1)));
  default:
    return UNBOUNDED;
  }
}

struct interval interval_of(struct bounder *bounder, const struct expression *expression,
                            const struct statement *statement) {
  return ask((struct question){bounder, statement, 0}, expression);
}

/* ---- Arguments ---- */

static struct interval with_arguments(struct bounder *bounder, const struct bound *bound,
                                      const struct intervals *arguments) {
  if (!bound || bound->kind == BOUND_NUMBER)
    return (struct interval){bound, bound};
  if (bound->kind == BOUND_PARAMETER)
    return (size_t)bound->number < arguments->count ? arguments->items[bound->number] : UNBOUNDED;
  const struct interval left = with_arguments(bounder, bound->left, arguments);
  const struct interval right = with_arguments(bounder, bound->right, arguments);
  if (!is_comparison(bound->operation))
    return combine_intervals(bounder, bound->operation, left, right);
  return (struct interval){operate(bounder, bound->operation, left.low, right.low),
                           operate(bounder, bound->operation, left.high, right.high)};
}

struct interval substitute_arguments(struct bounder *bounder, struct interval interval,
                                     const struct intervals *arguments) {
  return (struct interval){with_arguments(bounder, interval.low, arguments).low,
                           with_arguments(bounder, interval.high, arguments).high};
}

bool evaluate_bound(const struct bound *bound,
                    bool (*argument)(const void *context, int position, int64_t *value),
                    const void *context, int64_t *value) {
  int64_t left, right;
  if (!bound || bound->kind == BOUND_PARAMETER)
    return bound && argument(context, (int)bound->number, value);
  *value = bound->number;
  if (bound->kind == BOUND_NUMBER)
    return true;
  if (!evaluate_bound(bound->left, argument, context, &left) ||
      !evaluate_bound(bound->right, argument, context, &right))
    return false;
  *value = fold(bound->operation, left, right);
  return true;
}
