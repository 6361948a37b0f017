#include "analyzer/eval/machine.h"
#include "analyzer/ir/constructs.h"

struct value plain(struct node *node) {
  return (struct value){.node = node};
}

void take_step(struct evaluator *evaluator, struct place place) {
  if (!evaluator->frame->function->unit->is_library && place.file)
    evaluator->residual->place = place;
  if (++evaluator->evaluation->steps > STEP_LIMIT || evaluator->residual->node_count > NODE_LIMIT)
    refuse(evaluator, "evaluating it takes too many steps");
}

static struct value constant(struct evaluator *evaluator, const struct type *type, int64_t value) {
  return plain(integer_constant(evaluator->residual, type, value));
}

static struct value derived(struct node *node, struct value first, struct value second) {
  return (struct value){.node = node, .is_assumed = first.is_assumed || second.is_assumed};
}

/* ---- Pointers ---- */

static struct value compare_pointers(struct evaluator *evaluator, enum operator_kind kind,
                                     struct value left, struct value right) {
  struct residual *residual = evaluator->residual;
  const bool are_usable =
      left.node && right.node && !left.node->is_undefined && !right.node->is_undefined;
  if (are_usable && left.object == right.object)
    return plain(binary(residual, kind, left.node, right.node));
  const struct value sides[] = {left, right};
  for (size_t side = 0; side < COUNT(sides) && are_usable && is_equality(kind); side++) {
    const struct object *object = sides[side].object, *other = sides[!side].object;
    /* Nothing else points to what began in the run, and no variable or function is at null. */
    const bool is_new = object && (object->kind == OBJECT_LOCAL || object->kind == OBJECT_CLIENT);
    if (is_new || (object && object->kind != OBJECT_OUTSIDE && !other))
      return (struct value){.node = integer_constant(residual, int_type, kind == OPERATOR_UNEQUAL),
                            .is_assumed = object->kind == OBJECT_CLIENT};
  }
  return plain(binary(residual, kind, address_of(evaluator, left), address_of(evaluator, right)));
}

static struct value truth_of(struct evaluator *evaluator, struct value value,
                             const struct type *type) {
  if (type->kind == TYPE_POINTER)
    return compare_pointers(evaluator, OPERATOR_UNEQUAL, value, constant(evaluator, long_type, 0));
  if (!is_scalar(type))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "a value of an extended type is tested");
  return derived(truth(evaluator->residual, number(evaluator, value, type)), value, value);
}

struct value condition_of(struct evaluator *evaluator, const struct expression *expression) {
  return truth_of(evaluator, evaluate(evaluator, expression), expression->type);
}

struct value converted(struct evaluator *evaluator, struct value value, const struct type *type) {
  if (!is_scalar(type) || !value.node || value.node->is_undefined)
    return value;
  evaluator->evaluation->uses_plain_char |= type->is_plain_char;
  if (type->kind != TYPE_POINTER)
    return derived(number(evaluator, value, type), value, value);
  if (!value.object && !is_integer(value.node, 0))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "a number is used as a pointer");
  return value.object ? value : constant(evaluator, long_type, 0);
}

static struct value advance(struct evaluator *evaluator, enum operator_kind kind,
                            struct value pointer, const struct type *type, struct value count) {
  struct residual *residual = evaluator->residual;
  const int64_t size = element_size(type);
  if (size < 0 || !pointer.object || !pointer.node)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "a pointer is moved that is null, unknown or to a variable-length array");
  if (count.is_assumed)
    evaluator->client->relies(evaluator, false, (struct value){0});
  struct node *bytes = binary(residual, OPERATOR_MULTIPLY, number(evaluator, count, long_type),
                              integer_constant(residual, long_type, size));
  return (struct value){.object = pointer.object,
                        .node = binary(residual, kind, pointer.node, bytes)};
}

/* ---- Arithmetic ---- */

/* Where the original would trap or be undefined, it is left to do so itself. */
static void require_defined(struct evaluator *evaluator, enum operator_kind kind, struct node *left,
                            struct node *right) {
  struct residual *residual = evaluator->residual;
  const struct type *type = left->type;
  if (is_shift(kind))
    assume(evaluator,
           binary(residual, OPERATOR_LESS, convert(residual, unsigned_long_type, right),
                  integer_constant(residual, unsigned_long_type, 8 * type->size)),
           "a shift is out of range");
  if (!is_division(kind) || type->kind != TYPE_INTEGER)
    return;
  assume(evaluator, truth(residual, right), "a divisor is 0");
  if (!type->is_signed)
    return;
  struct node *least = integer_constant(residual, type, (int64_t)(1UL << (8 * type->size - 1)));
  struct node *is_safe = binary(residual, OPERATOR_UNEQUAL, left, least);
  struct node *by_minus_one =
      binary(residual, OPERATOR_EQUAL, right, integer_constant(residual, type, -1));
  if (!is_integer(is_safe, 1))
    assume(evaluator,
           selection(residual, by_minus_one, is_safe, integer_constant(residual, int_type, 1)),
           "a division overflows");
}

static struct value operate(struct evaluator *evaluator, enum operator_kind kind, struct value left,
                            const struct type *left_type, struct value right,
                            const struct type *right_type) {
  const bool left_points = left_type->kind == TYPE_POINTER;
  const bool right_points = right_type->kind == TYPE_POINTER;
  if (!is_scalar(left_type) || !is_scalar(right_type) ||
      (left_points && right_points && !is_comparison(kind)))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "Weft does not follow arithmetic on these types");
  if ((left_points || right_points) && is_comparison(kind))
    return compare_pointers(evaluator, kind, converted(evaluator, left, address_type),
                            converted(evaluator, right, address_type));
  if (left_points || right_points)
    return left_points ? advance(evaluator, kind, left, left_type, right)
                       : advance(evaluator, kind, right, right_type, left);
  struct node *first =
      number(evaluator, left, is_shift(kind) ? promoted_type(left_type) : right_type);
  struct node *second = number(evaluator, right, right_type);
  require_defined(evaluator, kind, first, second);
  return derived(binary(evaluator->residual, kind, first, second), left, right);
}

static struct value evaluate_binary(struct evaluator *evaluator, const struct expression *sum) {
  struct window window = open_window(evaluator);
  const struct value left = evaluate(evaluator, operand(sum, 0));
  widen_window(evaluator, &window);
  const struct value right = evaluate(evaluator, operand(sum, 1));
  close_window(evaluator, &window);
  return operate(evaluator, sum->operator_kind, left, operand(sum, 0)->type, right,
                 operand(sum, 1)->type);
}

static struct value evaluate_unary(struct evaluator *evaluator, const struct expression *unary) {
  struct residual *residual = evaluator->residual;
  const struct type *type = unary->type;
  if (!is_scalar(type))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "Weft does not follow arithmetic on this type");
  const struct value value = evaluate(evaluator, operand(unary, 0));
  struct node *node = number(evaluator, value, type);
  if (type->kind == TYPE_REAL)
    node = binary(residual, OPERATOR_XOR, node, real_constant(residual, type, -0.0));
  else if (unary->kind == EXPRESSION_NEGATE)
    node = binary(residual, OPERATOR_SUBTRACT, integer_constant(residual, type, 0), node);
  else
    node = binary(residual, OPERATOR_XOR, node, integer_constant(residual, type, -1));
  return derived(node, value, value);
}

static struct value evaluate_conversion(struct evaluator *evaluator,
                                        const struct expression *conversion) {
  const struct expression *source = operand(conversion, 0);
  const struct type *type = conversion->type;
  struct value value = evaluate(evaluator, source);
  if (type->kind == TYPE_VOID)
    return (struct value){0};
  if (type->kind == TYPE_OTHER || type->kind == TYPE_UNION || source->type->kind == TYPE_OTHER)
    refuse_advising(evaluator, ADVICE_TO_SEPARATE,
                    "Weft does not follow a conversion between these types");
  if (type->is_bool && source->type->kind == TYPE_POINTER)
    value = truth_of(evaluator, value, source->type);
  return converted(evaluator, value, type);
}

/* ---- Lvalues ---- */

static struct value moved(struct evaluator *evaluator, struct location location) {
  if (!location.field.offset)
    return location.pointer;
  return advance(evaluator, OPERATOR_ADD, location.pointer, address_type,
                 constant(evaluator, long_type, location.field.offset / 8));
}

static struct location locate(struct evaluator *evaluator, const struct expression *lvalue,
                              bool is_write) {
  struct location location = {.field = whole(lvalue->type)};
  if (lvalue->kind == EXPRESSION_VARIABLE || lvalue->kind == EXPRESSION_LITERAL) {
    struct object *object = object_of(evaluator, lvalue->variable);
    if (lvalue->kind == EXPRESSION_LITERAL && object->kind == OBJECT_LOCAL)
      initialize(evaluator, object, lvalue->variable->initializer);
    location.pointer = pointer_to(evaluator, object);
  } else if (lvalue->kind == EXPRESSION_FUNCTION) {
    location.pointer = pointer_to(evaluator, function_object(evaluator, lvalue->function));
  } else if (lvalue->kind == EXPRESSION_DEREFERENCE) {
    location.pointer = evaluate(evaluator, operand(lvalue, 0));
  } else if (lvalue->kind == EXPRESSION_MEMBER) {
    const char *reason = evaluator->client->forbids(lvalue, is_write);
    if (reason || operand(lvalue, 0)->type->kind == TYPE_UNION)
      refuse_advising(evaluator, ADVICE_TO_SEPARATE, "%s",
                      reason ? reason : "a member of a union is accessed");
    location = locate(evaluator, operand(lvalue, 0), is_write);
    location.field =
        (struct field){lvalue->member.name, lvalue->type,
                       location.field.offset + lvalue->member.offset, lvalue->member.width};
  } else {
    location.pointer = evaluate(evaluator, lvalue); /* a struct's value */
  }
  return location;
}

static struct value fetch(struct evaluator *evaluator, struct location location) {
  const enum type_kind kind = location.field.type->kind;
  if (kind == TYPE_STRUCT || kind == TYPE_ARRAY || kind == TYPE_FUNCTION)
    return moved(evaluator, location);
  return load(evaluator, location.pointer, location.field);
}

static struct value evaluate_assignment(struct evaluator *evaluator,
                                        const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0), *source = operand(assignment, 1);
  struct window window = open_window(evaluator);
  struct value value = evaluate(evaluator, source), old = {0};
  widen_window(evaluator, &window);
  const struct location location = locate(evaluator, target, true);
  if (assignment->operator_kind)
    old = fetch(evaluator, location);
  close_window(evaluator, &window);
  if (assignment->operator_kind)
    value = operate(evaluator, assignment->operator_kind, old, target->type, value, source->type);
  store(evaluator, location.pointer, location.field, value);
  return assignment->is_postfix ? old : fetch(evaluator, location);
}

/* ---- Choices ---- */

/* An arm of `?:`, or for && and ||, their right operand (arm 0) and their constant (arm 1). */
static struct value evaluate_arm(struct evaluator *evaluator, const struct expression *choice,
                                 bool is_first) {
  if (choice->kind == EXPRESSION_CONDITIONAL)
    return evaluate(evaluator, operand(choice, is_first ? 1 : 2));
  if (is_first == (choice->kind == EXPRESSION_AND))
    return condition_of(evaluator, operand(choice, 1));
  return constant(evaluator, int_type, is_first);
}

static struct value evaluate_choice(struct evaluator *evaluator, const struct expression *choice) {
  struct node *condition = decide(evaluator, condition_of(evaluator, operand(choice, 0)));
  if (is_constant(condition))
    return evaluate_arm(evaluator, choice, condition->integer);
  if (choice->kind == EXPRESSION_CONDITIONAL && never_returns(operand(choice, 2))) { /* assert */
    guess(evaluator, condition);
    return evaluate_arm(evaluator, choice, true);
  }
  struct branching branching = open_branching(evaluator, condition);
  const struct value first = evaluate_arm(evaluator, choice, true);
  start_second_path(evaluator, &branching);
  return join_paths(evaluator, &branching, first, evaluate_arm(evaluator, choice, false));
}

static struct outcome execute_before_value(struct evaluator *evaluator,
                                           const struct statement *block) {
  return execute_sequence(evaluator, block->children.items,
                          block->children.count - (block_value(block) != NULL));
}

static struct value evaluate_block(struct evaluator *evaluator, const struct statement *block) {
  if (!is_integer(join(evaluator, execute_before_value, block).code, JUMP_NONE))
    refuse_advising(evaluator, "write the macro as do { ... } while (0)",
                    "a statement expression is left by a jump");
  return block_value(block) ? evaluate(evaluator, block_value(block)) : (struct value){0};
}

struct value evaluate(struct evaluator *evaluator, const struct expression *expression) {
  take_step(evaluator, expression->place);
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
    return constant(evaluator, expression->type, expression->integer);
  case EXPRESSION_REAL:
    return plain(real_constant(evaluator->residual, expression->type, expression->real));
  case EXPRESSION_VARIABLE:
  case EXPRESSION_FUNCTION:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_LITERAL:
    return fetch(evaluator, locate(evaluator, expression, false));
  case EXPRESSION_ADDRESS:
    if (literal_text(expression))
      return (struct value){0}; /* it may be passed around, but not looked at */
    return moved(evaluator, locate(evaluator, operand(expression, 0), true));
  case EXPRESSION_CONVERT:
    return evaluate_conversion(evaluator, expression);
  case EXPRESSION_NEGATE:
  case EXPRESSION_COMPLEMENT:
    return evaluate_unary(evaluator, expression);
  case EXPRESSION_NOT: {
    const struct value value = condition_of(evaluator, operand(expression, 0));
    return derived(negation(evaluator->residual, value.node), value, value);
  }
  case EXPRESSION_BINARY:
    return evaluate_binary(evaluator, expression);
  case EXPRESSION_ASSIGN:
    return evaluate_assignment(evaluator, expression);
  case EXPRESSION_AND:
  case EXPRESSION_OR:
  case EXPRESSION_CONDITIONAL:
    return evaluate_choice(evaluator, expression);
  case EXPRESSION_COMMA:
    evaluate(evaluator, operand(expression, 0));
    return evaluate(evaluator, operand(expression, 1));
  case EXPRESSION_CALL:
    return evaluate_call(evaluator, expression);
  case EXPRESSION_BLOCK:
    return evaluate_block(evaluator, expression->block);
  default:
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "it holds %s",
                    name_expression(evaluator->arena, expression));
  }
}
