/* An opaque node does not say what it was, but its operands and its first word show that. */
#include "analyzer/ir/constructs.h"

#include <ctype.h>

static bool reports_failed_assertion(const struct expression *expression, void *unused) {
  (void)unused;
  const struct function *function = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  return function && function->is_from_system && starts_with(function->name, "__assert");
}

bool is_assertion(const struct expression *expression) {
  if (expression->kind != EXPRESSION_BLOCK)
    return reports_failed_assertion(expression, NULL);
  const struct statement *block = expression->block;
  return block->children.count == 1 && last_child(block)->kind == STATEMENT_IF &&
         any_expression(block, reports_failed_assertion, NULL);
}

/* Inside a macro, that is the macro's name. */
static const char *first_word(struct arena *arena, struct place place) {
  const char *start = place.file ? place.file->bytes + place.offset : "", *end = start;
  while (isalnum((unsigned char)*end) || *end == '_')
    end++;
  return phrase_string(arena, (struct phrase){start, end});
}

const char *name_value(const struct type *type) {
  if (type->kind == TYPE_OTHER)
    return "a long double, complex, vector, atomic or 128-bit value";
  return is_aggregate(type) ? "a struct, union or array that is passed whole"
                            : "a function or a void expression as a value";
}

static const char *name_by_operand(const struct expression *opaque) {
  const struct type *first = operand(opaque, 0)->type;
  if (is_argument_list(first))
    return "'va_arg'";
  if (first->kind == TYPE_OTHER)
    return name_value(first);
  if (opaque->operands.count == 1 && (first->kind == TYPE_STRUCT || first->kind == TYPE_UNION))
    return "a member of an anonymous union";
  return NULL;
}

const char *name_expression(struct arena *arena, const struct expression *expression) {
  if (expression->kind == EXPRESSION_BLOCK)
    return "a statement expression, '({ ... })'";
  if (expression->kind == EXPRESSION_TEXT)
    return "a string";
  if (expression->kind == EXPRESSION_BRACES)
    return "an initializer in braces";
  if (!is_scalar(expression->type) && expression->type->kind != TYPE_VOID)
    return name_value(expression->type);
  const char *name = expression->operands.count ? name_by_operand(expression) : NULL;
  if (name)
    return name;
  const char *word = first_word(arena, expression->place);
  const struct expression *first =
      expression->operands.count ? unconverted(operand(expression, 0)) : NULL;
  if (!*word || (first && first->kind == EXPRESSION_VARIABLE && equal(first->variable->name, word)))
    return "an operator of GNU C's, such as 'a ?: b'";
  return format(arena, "a use of '%s' that Weft does not model", word);
}

const char *name_statement(const struct statement *statement) {
  const struct place place = statement->place;
  const char *text = place.file ? place.file->bytes + place.offset : "";
  if (statement->kind != STATEMENT_OPAQUE)
    return statement->kind == STATEMENT_CASE ? "a case inside another statement" : "a label";
  if (statement->end <= statement->parent->place.offset)
    return "a parameter whose length has an effect";
  if (starts_with(text, "asm") || starts_with(text, "__asm"))
    return "an 'asm' statement";
  if (starts_with(text, "goto"))
    return "a computed 'goto'";
  if (starts_with(text, "for"))
    return "a 'for' whose parts Weft cannot tell apart";
  return "a 'for' or an 'asm' that a macro writes, or an extension of C";
}

const char *name_irregularity(const struct function *function) {
  EACH (statement, function->statements) {
    if ((*statement)->marking == MARKING_FOREIGN)
      return "another tool's pragma";
    if ((*statement)->kind == STATEMENT_OPAQUE)
      return name_statement(*statement);
  }
  return "'setjmp' or the like, a local label, or the address of a label";
}
