#include "analyzer/effects/system.h"

#include "analyzer/effects/functions.h"

enum { TYPE_DEPTH_LIMIT = 4 };

const struct system_function *find_system_function(const struct program *program,
                                                   const struct function *function) {
  static const struct system_function builtin = {.name = "", .arguments = "*"};
  static const struct system_function unlisted = {.name = "", .arguments = "*", .habits = ANY};
  static const struct system_function unseen = {
      .name = "", .arguments = "c", .habits = ANY | HABIT_KEEPS};
  const char *name = standard_name(program, function);
  if (!name)
    return &unseen;
  const struct function_row *row = find_function_row(name);
  return row ? &row->system : name == function->name ? &unlisted : &builtin;
}

unsigned usage_of_argument(const struct system_function *function, size_t index,
                           const struct type *type) {
  const bool is_writable = type->kind == TYPE_POINTER && !is_const(type->element);
  const unsigned of_memory = USAGE_READS | (is_writable ? USAGE_WRITES : 0);
  if (!may_hold_pointer(type))
    return 0;
  switch (letter_at(function->arguments, index)) {
  case '-':
  case 'l':
    return 0;
  case 'r':
  case 'R':
  case 's':
  case 'b':
    return USAGE_READS;
  case 'p':
    return USAGE_PRINTS;
  case 'i':
    return USAGE_RECEIVES;
  case 'o':
    return USAGE_SENDS;
  case 'c':
    return leads_to_channel(type) ? USAGE_OF_CHANNEL : of_memory | USAGE_IS_LOOSE;
  default:
    return of_memory;
  }
}

bool is_channel(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->kind == TYPE_STRUCT &&
         equal(type->element->tag, "weft_channel");
}

static bool leads_within(const struct type *type, int depth) {
  if (is_channel(type) || depth == TYPE_DEPTH_LIMIT)
    return is_channel(type);
  EACH (field, type->fields)
    if (leads_within(field->type, depth))
      return true;
  return type->element && leads_within(type->element, depth + (type->kind == TYPE_POINTER));
}

bool leads_to_channel(const struct type *type) {
  return leads_within(type, 0);
}
