/* Scalar nodes. Integer arithmetic is folded and shared. Floating-point arithmetic is neither: its
 * result depends on the rounding mode of the running program, and it may trap. */
#include "analyzer/ir/residual.h"

#include "analyzer/ir/comparisons.h"

#include <string.h>

bool is_constant(const struct node *node) {
  return node->kind == NODE_CONSTANT && !node->is_undefined;
}

bool is_integer(const struct node *node, int64_t value) {
  return is_constant(node) && node->type->kind != TYPE_REAL && node->integer == value;
}

/* The one node with this kind, type, detail and operands. */
static struct node *shared_node(struct residual *residual, enum node_kind kind,
                                const struct type *type, int64_t detail, struct nodes operands) {
  int64_t key[6] = {kind, (int64_t)type, detail};
  for (size_t index = 0; index < operands.count; index++)
    key[3 + index] = operands.items[index]->id;
  void **slot =
      map_slot(residual->arena, kind == NODE_CONSTANT ? &residual->constants : &residual->shared,
               key, sizeof key);
  if (!*slot) {
    *slot = new_node(residual, kind, type, operands);
    if (kind != NODE_CONSTANT)
      place_node(residual, earliest_block(residual, operands), *slot);
  }
  return *slot;
}

struct node *integer_constant(struct residual *residual, const struct type *type, int64_t value) {
  value = converted_integer(value, type);
  struct node *node = shared_node(residual, NODE_CONSTANT, plain_type(type), value, NO_OPERANDS);
  node->integer = value;
  return node;
}

struct node *real_constant(struct residual *residual, const struct type *type, double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  struct node *node = shared_node(residual, NODE_CONSTANT, plain_type(type), bits, NO_OPERANDS);
  node->real = value;
  return node;
}

struct node *undefined(struct residual *residual, const struct type *type) {
  struct node *node = new_node(residual, NODE_CONSTANT, plain_type(type), NO_OPERANDS);
  node->is_undefined = true;
  return node;
}

struct node *argument(struct residual *residual, const struct variable *variable, bool is_address) {
  const struct type *type = is_address ? address_type : plain_type(variable->type);
  struct node *node =
      shared_node(residual, NODE_ARGUMENT, type, (int64_t)variable + is_address, NO_OPERANDS);
  node->argument.variable = variable;
  node->argument.is_address = is_address;
  return node;
}

static bool is_truth_value(const struct node *node) {
  return node->type->is_bool || is_integer(node, 0) || is_integer(node, 1) ||
         (node->kind == NODE_BINARY && is_comparison(node->operator_kind));
}

struct node *convert(struct residual *residual, const struct type *type, struct node *value) {
  type = plain_type(type);
  if (type == value->type)
    return value;
  if (type->is_bool)
    value = truth(residual, value);
  if (type->kind == TYPE_REAL && is_constant(value) && is_exact_real(value->integer, value->type))
    return real_constant(residual, type, (double)value->integer);
  if (type->kind == TYPE_REAL || value->type->kind == TYPE_REAL)
    return add_node(residual, NODE_CONVERT, type, OPERANDS(value));
  if (is_constant(value))
    return integer_constant(residual, type, value->integer);
  if (value->kind == NODE_CONVERT && !value->is_pinned && input(value, 0)->type == type &&
      (is_truth_value(input(value, 0)) ||
       (type->size <= value->type->size && !value->type->is_bool)))
    return input(value, 0);
  return shared_node(residual, NODE_CONVERT, type, 0, OPERANDS(value));
}

/* x + 0, 1 * x and the like; NULL if there is no such rule. */
static struct node *identity(enum operator_kind kind, struct node *left, struct node *right) {
  if (is_constant(right) && is_right_identity(kind, right->integer))
    return left;
  if (is_constant(left) && is_left_identity(kind, left->integer) && left->type == right->type)
    return right;
  return NULL;
}

struct node *binary(struct residual *residual, enum operator_kind kind, struct node *left,
                    struct node *right) {
  const struct type *type = is_comparison(kind) ? int_type : left->type;
  const bool is_real = left->type->kind == TYPE_REAL;
  if (!is_real && is_constant(left) && is_constant(right))
    return integer_constant(
        residual, type,
        folded_integers(kind, left->integer, right->integer, left->type->is_signed));
  if (!is_real && left == right && is_comparison(kind))
    return integer_constant(residual, type, folded_integers(kind, 0, 0, false));
  const bool is_unsigned = left->type->kind == TYPE_INTEGER && !left->type->is_signed;
  if (is_unsigned && (kind == OPERATOR_LESS || kind == OPERATOR_AT_LEAST
                          ? is_integer(right, 0)
                          : kind > OPERATOR_AT_LEAST && is_integer(left, 0)))
    return integer_constant(residual, type, folded_integers(kind, 0, 0, false));
  if (!is_real && identity(kind, left, right))
    return identity(kind, left, right);
  const bool may_trap = is_division(kind) && (!is_constant(right) || right->integer <= 0);
  struct node *node = is_real || may_trap
                          ? add_node(residual, NODE_BINARY, type, OPERANDS(left, right))
                          : shared_node(residual, NODE_BINARY, type, kind, OPERANDS(left, right));
  node->operator_kind = kind;
  return node;
}

struct node *truth(struct residual *residual, struct node *value) {
  if (value->kind == NODE_CONVERT && !value->is_pinned && is_truth_value(input(value, 0)))
    value = input(value, 0);
  if (value->type == int_type && is_truth_value(value))
    return value;
  return binary(residual, OPERATOR_UNEQUAL, value,
                value->type->kind == TYPE_REAL ? real_constant(residual, value->type, 0)
                                               : integer_constant(residual, value->type, 0));
}

struct node *negation(struct residual *residual, struct node *value) {
  value = truth(residual, value);
  if (value->kind != NODE_BINARY || value->is_pinned)
    return binary(residual, OPERATOR_EQUAL, value, integer_constant(residual, int_type, 0));
  if (value->operator_kind == OPERATOR_EQUAL && is_integer(input(value, 1), 0))
    return truth(residual, input(value, 0));
  return binary(residual, opposite(value->operator_kind), input(value, 0), input(value, 1));
}

struct node *selection(struct residual *residual, struct node *condition, struct node *if_true,
                       struct node *if_false) {
  if (is_constant(condition))
    return condition->integer ? if_true : if_false;
  if (if_true == if_false || if_false->is_undefined)
    return if_true;
  if (if_true->is_undefined)
    return if_false;
  if (is_integer(if_true, 1) && is_integer(if_false, 0))
    return convert(residual, if_true->type, condition);
  if (is_integer(if_true, 0) && is_integer(if_false, 1))
    return convert(residual, if_true->type, negation(residual, condition));
  return shared_node(residual, NODE_SELECT, if_true->type, 0,
                     OPERANDS(condition, if_true, if_false));
}

struct node *truncation(struct residual *residual, struct node *value, int64_t width) {
  const struct type *type = value->type;
  if (width == 8 * type->size || type->is_bool)
    return value;
  struct node *spare = integer_constant(residual, int_type, 64 - width);
  struct node *wide = convert(residual, type->is_signed ? long_type : unsigned_long_type, value);
  wide = binary(residual, OPERATOR_SHIFT_LEFT, wide, spare);
  return convert(residual, type, binary(residual, OPERATOR_SHIFT_RIGHT, wide, spare));
}
