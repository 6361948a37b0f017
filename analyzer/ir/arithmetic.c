#include "analyzer/ir/arithmetic.h"
#include "analyzer/ir/comparisons.h"

bool is_comparison(enum operator_kind kind) {
  return kind >= OPERATOR_EQUAL;
}

bool is_equality(enum operator_kind kind) {
  return kind == OPERATOR_EQUAL || kind == OPERATOR_UNEQUAL;
}

bool is_division(enum operator_kind kind) {
  return kind == OPERATOR_DIVIDE || kind == OPERATOR_REMAINDER;
}

bool is_shift(enum operator_kind kind) {
  return kind == OPERATOR_SHIFT_LEFT || kind == OPERATOR_SHIFT_RIGHT;
}

enum operator_kind mirrored(enum operator_kind comparison) {
  static const enum operator_kind mirrors[] = {
      [OPERATOR_EQUAL] = OPERATOR_EQUAL,  [OPERATOR_UNEQUAL] = OPERATOR_UNEQUAL,
      [OPERATOR_LESS] = OPERATOR_GREATER, [OPERATOR_AT_LEAST] = OPERATOR_AT_MOST,
      [OPERATOR_GREATER] = OPERATOR_LESS, [OPERATOR_AT_MOST] = OPERATOR_AT_LEAST};
  return mirrors[comparison];
}

enum operator_kind opposite(enum operator_kind comparison) {
  return OPERATOR_EQUAL + ((comparison - OPERATOR_EQUAL) ^ 1);
}

int64_t converted_integer(int64_t value, const struct type *type) {
  const int64_t spare = 64 - 8 * type->size;
  const uint64_t high = (uint64_t)value << spare;
  if (type->is_bool)
    return value != 0;
  return type->is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

int64_t folded_integers(enum operator_kind kind, int64_t left, int64_t right, bool is_signed) {
  const uint64_t a = (uint64_t)left, b = (uint64_t)right;
  const bool is_less = is_signed ? left < right : a < b;
  switch (kind) {
  case OPERATOR_ADD:
    return (int64_t)(a + b);
  case OPERATOR_SUBTRACT:
    return (int64_t)(a - b);
  case OPERATOR_MULTIPLY:
    return (int64_t)(a * b);
  case OPERATOR_DIVIDE:
    return is_signed ? left / right : (int64_t)(a / b);
  case OPERATOR_REMAINDER:
    return is_signed ? left % right : (int64_t)(a % b);
  case OPERATOR_SHIFT_LEFT:
    return (int64_t)(a << (b & 63));
  case OPERATOR_SHIFT_RIGHT:
    return is_signed ? left >> (b & 63) : (int64_t)(a >> (b & 63));
  case OPERATOR_AND:
    return left & right;
  case OPERATOR_OR:
    return left | right;
  case OPERATOR_XOR:
    return left ^ right;
  case OPERATOR_EQUAL:
    return left == right;
  case OPERATOR_UNEQUAL:
    return left != right;
  case OPERATOR_LESS:
    return is_less;
  case OPERATOR_AT_LEAST:
    return !is_less;
  case OPERATOR_GREATER:
    return !is_less && left != right;
  default:
    return is_less || left == right;
  }
}

bool is_exact_real(int64_t value, const struct type *type) {
  return type->kind == TYPE_INTEGER && value >= (type->is_signed ? -(1 << 24) : 0) &&
         value <= 1 << 24;
}

int64_t identity_of(enum operator_kind kind) {
  return kind == OPERATOR_AND ? -1 : kind == OPERATOR_MULTIPLY || kind == OPERATOR_DIVIDE;
}

bool is_right_identity(enum operator_kind kind, int64_t value) {
  return kind != OPERATOR_REMAINDER && !is_comparison(kind) && value == identity_of(kind);
}

bool is_left_identity(enum operator_kind kind, int64_t value) {
  const bool commutes = kind == OPERATOR_ADD || kind == OPERATOR_MULTIPLY || kind >= OPERATOR_AND;
  return commutes && is_right_identity(kind, value);
}

int64_t greatest_divisor(int64_t first, int64_t second) {
  return second ? greatest_divisor(second, first % second) : first < 0 ? -first : first;
}
