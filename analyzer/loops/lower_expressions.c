#include "analyzer/loops/lowering.h"

#include "analyzer/ir/constructs.h"

/* Compilers differ in the order of operands, which shows if one stores, and either is a helper. */
void check_order(struct lowering *lowering, struct traffic start, struct traffic middle) {
  const struct traffic end = lowering->traffic;
  if ((middle.helper_stores > start.helper_stores && end.accesses > middle.accesses) ||
      (end.helper_stores > middle.helper_stores && middle.accesses > start.accesses) ||
      (middle.stores > start.stores && end.helper_accesses > middle.helper_accesses) ||
      (end.stores > middle.stores && middle.helper_accesses > start.helper_accesses))
    give_up(lowering, "the order of its operands may matter");
}

const struct term *lower_scalar(struct lowering *lowering, const struct expression *expression) {
  const struct term *value = lower_value(lowering, expression);
  if (!value)
    give_up(lowering, "it holds %s", name_value(expression->type));
  return value;
}

const struct term *lower_condition(struct lowering *lowering, const struct expression *expression) {
  return term_truth(lowering->algebra, lower_scalar(lowering, expression));
}

/* ---- Arithmetic ---- */

static const struct term *advance(struct lowering *lowering, enum operator_kind kind,
                                  const struct expression *pointer, const struct term *address,
                                  const struct term *count) {
  struct algebra *algebra = lowering->algebra;
  const struct term *bytes =
      term_wide(algebra, OPERATOR_MULTIPLY, count, pointee_size(lowering, pointer));
  return term_binary(
      algebra, OPERATOR_ADD, address,
      kind == OPERATOR_ADD ? bytes : term_binary(algebra, kind, term_long(algebra, 0), bytes));
}

/* `expression` has the operands whose values these are. */
static const struct term *operate(struct lowering *lowering, const struct expression *expression,
                                  const struct term *left, const struct term *right) {
  struct algebra *algebra = lowering->algebra;
  const enum operator_kind kind = expression->operator_kind;
  const bool has_left_pointer = left->type == address_type;
  const bool has_right_pointer = right->type == address_type;
  if (is_comparison(kind))
    return term_binary(algebra, kind, left, term_convert(algebra, left->type, right));
  if (has_left_pointer && has_right_pointer)
    return term_wide(algebra, OPERATOR_DIVIDE, term_wide(algebra, kind, left, right),
                     pointee_size(lowering, operand(expression, 0)));
  if (has_left_pointer)
    return advance(lowering, kind, operand(expression, 0), left, right);
  if (has_right_pointer)
    return advance(lowering, kind, operand(expression, 1), right, left);
  const struct type *type = promoted_type(is_shift(kind) ? left->type : right->type);
  return term_binary(algebra, kind, term_convert(algebra, type, left),
                     is_shift(kind) ? right : term_convert(algebra, type, right));
}

static const struct term *lower_binary(struct lowering *lowering, const struct expression *binary) {
  const struct traffic start = lowering->traffic;
  const struct term *left = lower_scalar(lowering, operand(binary, 0));
  const struct traffic middle = lowering->traffic;
  const struct term *right = lower_scalar(lowering, operand(binary, 1));
  check_order(lowering, start, middle);
  return operate(lowering, binary, left, right);
}

static const struct term *lower_unary(struct lowering *lowering, const struct expression *unary) {
  struct algebra *algebra = lowering->algebra;
  const struct term *value = lower_scalar(lowering, operand(unary, 0));
  if (unary->kind == EXPRESSION_NOT)
    return term_not(algebra, value);
  if (unary->kind == EXPRESSION_COMPLEMENT)
    return term_binary(algebra, OPERATOR_XOR, value, term_integer(algebra, value->type, -1));
  if (value->type->kind != TYPE_REAL)
    return term_binary(algebra, OPERATOR_SUBTRACT, term_zero(algebra, value->type), value);
  return term_with(algebra, &(struct term){.kind = TERM_NEGATE, .type = value->type},
                   (const struct term *[3]){value});
}

/* ---- Choices ---- */

static void lower_choice(struct lowering *lowering, struct local *local,
                         const struct expression *choice) {
  const struct term *condition = lower_condition(lowering, operand(choice, 0));
  struct step *step = emit_step(lowering, (struct step){.kind = STEP_IF, .value = condition});
  for (size_t arm = 1; arm <= 2; arm++) {
    struct steps *outer = divert(lowering, arm == 1 ? &step->body : &step->other);
    if (local)
      lower_into(lowering, local, operand(choice, arm));
    else
      lower_value(lowering, operand(choice, arm));
    divert(lowering, outer);
  }
}

/* In `x = c ? y : x`, only one arm then assigns. */
void lower_into(struct lowering *lowering, struct local *local, const struct expression *value) {
  if (value->kind == EXPRESSION_CONDITIONAL && plain_type(value->type) == local->term->type)
    lower_choice(lowering, local, value);
  else
    emit_set(lowering, local, lower_scalar(lowering, value));
}

static const struct term *lower_logic(struct lowering *lowering, const struct expression *logic) {
  struct algebra *algebra = lowering->algebra;
  const bool is_and = logic->kind == EXPRESSION_AND;
  const struct term *left = lower_condition(lowering, operand(logic, 0));
  struct steps steps = {0};
  struct steps *outer = divert(lowering, &steps);
  const struct term *right = lower_condition(lowering, operand(logic, 1));
  const struct term *decided = term_integer(algebra, int_type, !is_and);
  struct local *result = steps.count ? temporary(lowering, right) : NULL;
  divert(lowering, outer);
  if (!result)
    return term_select(algebra, left, is_and ? right : decided, is_and ? decided : right);
  emit_set(lowering, result, decided);
  struct step *step = emit_step(lowering, (struct step){.kind = STEP_IF, .value = left});
  *(is_and ? &step->body : &step->other) = steps;
  return result->term;
}

/* ---- Assignments ---- */

static const struct term *lower_assignment(struct lowering *lowering,
                                           const struct expression *assignment) {
  const struct expression *source = operand(assignment, 1);
  const struct traffic start = lowering->traffic;
  const struct home home = lower_place(lowering, operand(assignment, 0));
  const struct term *old = assignment->operator_kind ? fetch(lowering, home) : NULL;
  const struct traffic middle = lowering->traffic;
  if (home.local && !old) {
    lower_into(lowering, home.local, source);
    return fetch(lowering, home);
  }
  if (!is_scalar(home.type)) {
    const struct home value = lower_place(lowering, source);
    check_order(lowering, start, middle);
    copy_object(lowering, home, value);
    return NULL;
  }
  const struct term *value = lower_scalar(lowering, source);
  check_order(lowering, start, middle);
  if (old && assignment->is_postfix && home.local)
    old = temporary(lowering, old)->term;
  value = term_convert(lowering->algebra, home.type,
                       old ? operate(lowering, assignment, old, value) : value);
  put(lowering, home, value);
  return assignment->is_postfix ? old : home.local ? home.local->term : value;
}

/* ---- Values ---- */

static const struct term *lower_read(struct lowering *lowering, const struct expression *lvalue) {
  const struct variable *variable = lvalue->kind == EXPRESSION_VARIABLE ? lvalue->variable : NULL;
  if (variable && variable->type->kind == TYPE_INTEGER && variable->initializer &&
      constant_definition(lowering->request.effects, variable) == variable &&
      unconverted(variable->initializer)->kind == EXPRESSION_INTEGER)
    return lower_scalar(lowering, variable->initializer);
  const struct home home = lower_place(lowering, lvalue);
  return is_aggregate(home.type) || home.type->kind == TYPE_VOID ? NULL : fetch(lowering, home);
}

static const struct term *lower_conversion(struct lowering *lowering,
                                           const struct expression *conversion) {
  const struct term *value = lower_value(lowering, operand(conversion, 0));
  lowering->code->uses_plain_char |= conversion->type->is_plain_char;
  if (conversion->type->kind == TYPE_OTHER)
    give_up(lowering, "it holds %s", name_value(conversion->type));
  const struct type *to = conversion->type->element, *from = operand(conversion, 0)->type->element;
  /* A pointer to a member may be made one to its struct again. */
  if (value && value->type == address_type && value->kind != TERM_INTEGER && to &&
      to->kind == TYPE_STRUCT && from && (from->kind != TYPE_STRUCT || from->size != to->size))
    return term_like(lowering->algebra,
                     (struct term){.kind = TERM_WITHIN, .type = address_type, .operands = {value}});
  return value && is_scalar(conversion->type)
             ? term_convert(lowering->algebra, conversion->type, value)
             : NULL;
}

const struct term *lower_value(struct lowering *lowering, const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
    return term_integer(lowering->algebra, expression->type, expression->integer);
  case EXPRESSION_REAL:
    return term_real(lowering->algebra, expression->type, expression->real);
  case EXPRESSION_ADDRESS:
    return lower_address(lowering, expression);
  case EXPRESSION_CONVERT:
    return lower_conversion(lowering, expression);
  case EXPRESSION_NEGATE:
  case EXPRESSION_COMPLEMENT:
  case EXPRESSION_NOT:
    return lower_unary(lowering, expression);
  case EXPRESSION_BINARY:
    return lower_binary(lowering, expression);
  case EXPRESSION_ASSIGN:
    return lower_assignment(lowering, expression);
  case EXPRESSION_AND:
  case EXPRESSION_OR:
    return lower_logic(lowering, expression);
  case EXPRESSION_CONDITIONAL: {
    struct local *result =
        is_scalar(expression->type) ? add_local(lowering->code, "t", expression->type) : NULL;
    lower_choice(lowering, result, expression);
    return result ? result->term : NULL;
  }
  case EXPRESSION_COMMA:
    lower_value(lowering, operand(expression, 0));
    return lower_value(lowering, operand(expression, 1));
  default:
    return lower_read(lowering, expression);
  }
}
