#include "transforms/outline/spelling.h"

#include <math.h>

const char *type_name(const struct type *type) {
  static const char *const integers[][2] = {[1] = {"uint8_t", "int8_t"},
                                            [2] = {"uint16_t", "int16_t"},
                                            [4] = {"uint32_t", "int32_t"},
                                            [8] = {"uint64_t", "int64_t"}};
  if (type->kind == TYPE_POINTER)
    return "weft_address";
  if (type->kind == TYPE_REAL)
    return type->size == 8 ? "double" : "float";
  return type->is_bool ? "bool" : integers[type->size][type->is_signed];
}

const char *integer_literal(struct arena *arena, const struct type *type, int64_t value) {
  const char *suffix = type->size == 8 ? "L" : "";
  if (!type->is_signed)
    return format(arena, "%lu%s%s", (uint64_t)value, type->size < 4 ? "" : "U", suffix);
  if (value == INT64_MIN || (type->size == 4 && value == INT32_MIN))
    return format(arena, "INT%ld_MIN", 8 * type->size);
  return format(arena, "%ld%s", value, suffix);
}

const char *real_literal(struct arena *arena, const struct type *type, double value) {
  const char *suffix = type->size == 4 ? "f" : "";
  if (isfinite(value))
    return format(arena, "%a%s", value, suffix);
  return format(arena, "%s__builtin_%s%s(%s)", signbit(value) ? "-" : "",
                isnan(value) ? "nan" : "inf", suffix, isnan(value) ? "\"\"" : "");
}

const char *operator_spelling(enum operator_kind kind) {
  static const char *const spellings[] = {
      [OPERATOR_ADD] = "+",          [OPERATOR_SUBTRACT] = "-",  [OPERATOR_MULTIPLY] = "*",
      [OPERATOR_DIVIDE] = "/",       [OPERATOR_REMAINDER] = "%", [OPERATOR_SHIFT_LEFT] = "<<",
      [OPERATOR_SHIFT_RIGHT] = ">>", [OPERATOR_AND] = "&",       [OPERATOR_OR] = "|",
      [OPERATOR_XOR] = "^",          [OPERATOR_EQUAL] = "==",    [OPERATOR_UNEQUAL] = "!=",
      [OPERATOR_LESS] = "<",         [OPERATOR_AT_LEAST] = ">=", [OPERATOR_GREATER] = ">",
      [OPERATOR_AT_MOST] = "<="};
  return spellings[kind];
}

bool may_overflow(enum operator_kind kind) {
  return kind <= OPERATOR_MULTIPLY || kind == OPERATOR_SHIFT_LEFT;
}

const char *bool_text(bool value) {
  return value ? "true" : "false";
}

const char *bits_text(struct arena *arena, unsigned bits, const char *const *names, size_t count) {
  struct text text = {.arena = arena};
  for (size_t bit = 0; bit < count; bit++)
    if (bits & 1U << bit)
      text_join(&text, " | ", "%s", names[bit]);
  return text.length ? text_string(&text) : "0";
}

const char *result_member(const struct type *type) {
  return type->kind == TYPE_POINTER ? "pointer" : type->kind == TYPE_REAL ? "real" : "integer";
}
