/* Scalar code, one operation a line. */
#include "transforms/emit/images/printer.h"

int number_of(struct printer *printer, struct numbering *numbering, const void *key, size_t index) {
  const uintptr_t pair[] = {(uintptr_t)key, index};
  int **slot = (int **)map_slot(printer->arena, &numbering->numbers, pair, sizeof pair);
  if (!*slot)
    *slot = NEW(printer->arena, int, ++numbering->count);
  return **slot;
}

static const char *literal(struct arena *arena, const struct node *constant) {
  const struct type *type = constant->type;
  if (type->kind == TYPE_POINTER || constant->is_undefined)
    return type->kind == TYPE_POINTER ? "NULL" : "0";
  return type->kind == TYPE_REAL ? real_literal(arena, type, constant->real)
                                 : integer_literal(arena, type, constant->integer);
}

const char *value_name(struct printer *printer, const void *owner, size_t index) {
  return format(printer->arena, "s%d", number_of(printer, &printer->scalars, owner, index));
}

const char *argument_name(struct arena *arena, const struct node *argument) {
  return format(arena, "%s_%s", argument->argument.is_address ? "address_of" : "the",
                argument->argument.variable->name);
}

const char *scalar(struct printer *printer, const struct node *node) {
  switch (node->kind) {
  case NODE_CONSTANT:
    return literal(printer->arena, node);
  case NODE_ARGUMENT:
    return argument_name(printer->arena, node);
  case NODE_CARRIED:
    return value_name(printer, node->home, node->index);
  case NODE_RESULT:
    if (has_form(input(node, 0), FORM_LOCATE))
      return format(printer->arena, "%s[%zu]", value_name(printer, input(node, 0), 0), node->index);
    return value_name(printer, input(node, 0), node->index);
  default:
    return value_name(printer, node, 0);
  }
}

/* Signed arithmetic is done unsigned, so that it wraps as the original does in practice. */
static const char *binary_text(struct printer *printer, const struct node *node) {
  struct arena *arena = printer->arena;
  const enum operator_kind kind = node->operator_kind;
  const struct type *type = input(node, 0)->type;
  const char *left = scalar(printer, input(node, 0)), *right = scalar(printer, input(node, 1));
  const char *spelling = operator_spelling(kind);
  if (type->kind == TYPE_REAL && kind == OPERATOR_XOR)
    return format(arena, "-(%s)", left);
  if (type->kind == TYPE_POINTER && !is_integer(input(node, 1), 0))
    return format(arena, "%s((uintptr_t)%s %s (uintptr_t)%s)",
                  is_comparison(kind) ? "" : "(weft_address)", left, spelling, right);
  const bool is_shift = kind == OPERATOR_SHIFT_LEFT || kind == OPERATOR_SHIFT_RIGHT;
  if (is_shift && !is_constant(input(node, 1))) /* it may run before its check */
    right = format(arena, "(%s & %ld)", right, 8 * type->size - 1);
  if (type->is_signed && may_overflow(kind))
    return format(arena, "(%s)((u%s)%s %s %s)", type_name(type), type_name(type), left, spelling,
                  right);
  return format(arena, "%s %s %s", left, spelling, right);
}

static const char *memory_text(struct printer *printer, const struct node *access) {
  return format(printer->arena, "WEFT_AT(%s, (char *)%s + %ld)", type_name(access->field.type),
                scalar(printer, input(access, 0)), access->field.offset / 8);
}

static const char *read_text(struct printer *printer, const struct node *read) {
  const struct field field = read->field;
  if (fills_whole_bytes(field))
    return memory_text(printer, read);
  const char *bits = format(printer->arena, "weft_read_bits(%s, %ld, %ld)",
                            scalar(printer, input(read, 0)), field.offset, field.width);
  if (field.type->is_signed)
    bits = format(printer->arena, "((int64_t)(%s << %ld) >> %ld)", bits, 64 - field.width,
                  64 - field.width);
  return format(printer->arena, "(%s)%s", type_name(read->type), bits);
}

static const char *scalar_text(struct printer *printer, const struct node *node) {
  switch (node->kind) {
  case NODE_READ:
    return read_text(printer, node);
  case NODE_CONVERT:
    return format(printer->arena, "(%s)%s", type_name(node->type), scalar(printer, input(node, 0)));
  case NODE_BINARY:
    return binary_text(printer, node);
  default:
    return format(printer->arena, "%s ? %s : %s", scalar(printer, input(node, 0)),
                  scalar(printer, input(node, 1)), scalar(printer, input(node, 2)));
  }
}

void print_scalar(struct printer *printer, const struct node *node) {
  const char *value = scalar_text(printer, node);
  /* No compiler contracts or reorders arithmetic across a volatile. */
  text_line(&printer->text, "const %s%s %s = %s;%s",
            node->type->kind == TYPE_REAL ? "volatile " : "", type_name(node->type),
            scalar(printer, node), value,
            node->kind == NODE_READ ? format(printer->arena, " /* %s */", node->field.name) : "");
}

void print_write(struct printer *printer, const struct node *write) {
  const struct field field = write->field;
  const char *value = scalar(printer, input(write, 1));
  const char *assignment =
      !fills_whole_bytes(field)
          ? format(printer->arena, "weft_write_bits(%s, %ld, %ld, (uint64_t)%s)",
                   scalar(printer, input(write, 0)), field.offset, field.width, value)
          : format(printer->arena, "%s = %s", memory_text(printer, write), value);
  const char *condition = is_integer(input(write, 2), 1) ? ""
                                                         : format(printer->arena, "if (%s) ",
                                                                  scalar(printer, input(write, 2)));
  text_line(&printer->text, "%s%s; /* %s */", condition, assignment, field.name);
}

void print_attempt(struct printer *printer, const char *pattern, ...) {
  text_line(&printer->text, "if (!%s) return false;", FORMATTED(printer->arena, pattern));
}
