#include "analyzer/effects/library.h"

#include "analyzer/effects/functions.h"

#include <string.h>

static bool is_defined(const struct program *program, const char *name) {
  EACH (unit, *program) {
    const struct function *function = map_find_name(&(*unit)->definitions, name);
    if (function && !function->is_static)
      return true;
  }
  return false;
}

const char *standard_name(const struct program *program, const struct function *function) {
  static const char prefix[] = "__builtin_";
  if (!function || function->body || !function->is_from_system ||
      is_only_built_in(function->name) || is_defined(program, function->name))
    return NULL;
  return function->name + (starts_with(function->name, prefix) ? strlen(prefix) : 0);
}

const struct math_function *find_math_function(const char *name) {
  const struct function_row *row = find_function_row(name);
  return row && row->math.name ? &row->math : NULL;
}

const struct library_function *find_library_function(const struct program *program,
                                                     const struct function *function) {
  const struct function_row *row = find_function_row(standard_name(program, function));
  return row && (row->summary.uses || row->summary.reach || row->summary.is_arithmetic)
             ? &row->summary
             : NULL;
}

bool is_image(const struct type *type) {
  return type->kind == TYPE_STRUCT && equal(type->tag, "freia_data2d");
}

bool is_image_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER && is_image(type->element);
}

bool passes_image(const struct expression *expression) {
  for (size_t index = 1; expression->kind == EXPRESSION_CALL && index < expression->operands.count;
       index++)
    if (is_image_pointer(operand(expression, index)->type))
      return true;
  return false;
}
