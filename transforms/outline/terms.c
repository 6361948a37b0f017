#include "transforms/outline/outline.h"

#include "transforms/outline/spelling.h"

#include <ctype.h>

struct outline start_outline(struct arena *arena, const struct code *code) {
  return (struct outline){.text = {.arena = arena, .depth = 1},
                          .code = code,
                          .has_local = NEW_ARRAY(arena, bool, code->locals.count),
                          .has_given = NEW_ARRAY(arena, bool, code->givens.count),
                          .wraps = code->algebra.wraps_signed};
}

/* ---- Names ---- */

const char *numbered_name(struct arena *arena, const char *name, const char *kind, int number) {
  char *identifier = format(arena, "%s_%s%d", name, kind, number);
  for (char *letter = identifier; *letter; letter++)
    *letter = isascii(*letter) && isalnum(*letter) ? *letter : (char)'_';
  return identifier;
}

const char *local_name(struct outline *outline, const struct local *local) {
  outline->has_local[local->number] = true;
  return numbered_name(outline->text.arena, local->name, "v", local->number);
}

const char *given_name(struct outline *outline, const struct given *given) {
  outline->has_given[given->number] = true;
  return numbered_name(outline->text.arena, given->name, "g", given->number);
}

/* ---- Terms ---- */

static const char *operand_text(struct outline *outline, const struct term *term) {
  while (term->kind == TERM_WITHIN || term->kind == TERM_DECLARED)
    term = term->operands[0];
  const char *text = term_text(outline, term);
  const bool is_tight = term->kind <= TERM_CONVERT && *text != '-';
  return is_tight ? text : format(outline->text.arena, "(%s)", text);
}

static const char *conversion_text(struct outline *outline, const struct term *term) {
  const bool has_address = term->type == address_type || term->operands[0]->type == address_type;
  return format(outline->text.arena, "(%s)%s%s", type_name(term->type),
                has_address ? "(uintptr_t)" : "", operand_text(outline, term->operands[0]));
}

static const char *binary_text(struct outline *outline, const struct term *term) {
  struct arena *arena = outline->text.arena;
  const enum operator_kind kind = term->operator_kind;
  const char *type = type_name(term->type), *spelling = operator_spelling(kind);
  const char *left = operand_text(outline, term->operands[0]);
  const char *right = operand_text(outline, term->operands[1]);
  const bool is_total = is_known(term) && term->type->kind == TYPE_INTEGER;
  const bool is_by_number =
      term->operands[1]->kind == TERM_INTEGER && term->operands[1]->integer > 0;
  if (term->type == address_type)
    return format(arena, "(char *)%s + %s", left, right);
  if (is_total && !is_by_number && (kind == OPERATOR_DIVIDE || kind == OPERATOR_REMAINDER))
    return format(arena, "(%s)weft_%s_%s(%s, %s)", type,
                  term->type->is_signed ? "signed" : "unsigned",
                  kind == OPERATOR_DIVIDE ? "quotient" : "remainder", left, right);
  if ((is_total || outline->kernel) && !is_by_number &&
      (kind == OPERATOR_SHIFT_LEFT || kind == OPERATOR_SHIFT_RIGHT))
    right = format(arena, "(%s & %ld)", right, 8 * term->type->size - 1);
  if ((is_total || outline->wraps) && term->type->kind == TYPE_INTEGER && term->type->is_signed &&
      may_overflow(kind))
    return format(arena, "(%s)((u%s)%s %s %s)", type, type, left, spelling, right);
  return format(arena, "%s %s %s", left, spelling, right);
}

static const char *triple_text(struct outline *outline, const struct term *term) {
  const char *first = operand_text(outline, term->operands[0]);
  const char *second = operand_text(outline, term->operands[1]);
  const char *third = operand_text(outline, term->operands[2]);
  return term->kind == TERM_SELECT
             ? format(outline->text.arena, "%s ? %s : %s", first, second, third)
             : format(outline->text.arena, "(char *)%s + ((char *)%s - (char *)%s)", third, first,
                      second);
}

static const char *blend_text(struct outline *outline, const struct term *term) {
  const char *condition = term_text(outline, term->operands[0]);
  const char *first = term_text(outline, term->operands[1]);
  return format(outline->text.arena, "WEFT_BLEND(%s, uint%ld_t, %s, %s, %s)", type_name(term->type),
                8 * term->type->size, condition, first, term_text(outline, term->operands[2]));
}

static const char *kept_in_branch(struct outline *outline, const struct term *term,
                                  const char *text) {
  return term->is_pinned ? format(outline->text.arena, "WEFT_ONLY_HERE(%s)", text) : text;
}

const char *term_text(struct outline *outline, const struct term *term) {
  struct arena *arena = outline->text.arena;
  const char *own = outline->kernel ? outline->kernel->term_text(outline, term) : NULL;
  if (own)
    return own;
  switch (term->kind) {
  case TERM_INTEGER:
    return format(arena, "%s%s", term->type == address_type ? "(weft_address)" : "",
                  integer_literal(arena, term->type, term->integer));
  case TERM_REAL:
    return real_literal(arena, term->type, term->real);
  case TERM_LOCAL:
    return local_name(outline, term->local);
  case TERM_GIVEN:
    return given_name(outline, term->given);
  case TERM_CONVERT:
  case TERM_INDUCTION:
    return kept_in_branch(outline, term, conversion_text(outline, term));
  case TERM_NEGATE:
    return format(arena, "-%s", operand_text(outline, term->operands[0]));
  case TERM_BINARY:
    return kept_in_branch(outline, term, binary_text(outline, term));
  case TERM_SELECT:
  case TERM_MOVED:
    return triple_text(outline, term);
  case TERM_HAS_MASKS:
    return "has_masks";
  case TERM_BLEND:
    return blend_text(outline, term);
  case TERM_WITHIN:
  case TERM_DECLARED:
    return term_text(outline, term->operands[0]);
  default:
    internal_error("a term of the trace is to be printed");
  }
}

const char *memory_text(struct outline *outline, const struct type *type,
                        const struct term *address) {
  return format(outline->text.arena, "WEFT_AT(%s, %s)", type_name(type),
                term_text(outline, address));
}
