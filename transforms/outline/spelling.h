/* How generated code spells types, numbers and operators. */
#ifndef TRANSFORMS_OUTLINE_SPELLING_H
#define TRANSFORMS_OUTLINE_SPELLING_H

#include "analyzer/ir/tree.h"

/* Of a scalar. Every pointer is a weft_address. */
const char *type_name(const struct type *type);
const char *integer_literal(struct arena *arena, const struct type *type, int64_t value);
const char *real_literal(struct arena *arena, const struct type *type, double value);
const char *operator_spelling(enum operator_kind kind);
bool may_overflow(enum operator_kind kind);
const char *bool_text(bool value);
/* "A | B", or "0". `names` has one for each bit, from the lowest. */
const char *bits_text(struct arena *arena, unsigned bits, const char *const *names, size_t count);
/* The member of a weft_result that holds this type. */
const char *result_member(const struct type *type);

#endif
