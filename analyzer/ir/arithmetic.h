/* C's integer arithmetic, on constants. */
#ifndef ANALYZER_IR_ARITHMETIC_H
#define ANALYZER_IR_ARITHMETIC_H

#include "analyzer/ir/tree.h"

bool is_comparison(enum operator_kind kind);
bool is_equality(enum operator_kind kind); /* == or != */
bool is_division(enum operator_kind kind); /* / or % */
bool is_shift(enum operator_kind kind);

int64_t converted_integer(int64_t value, const struct type *type);
/* In 64 bits. A division must not trap. */
int64_t folded_integers(enum operator_kind kind, int64_t left, int64_t right, bool is_signed);
/* Whether it becomes a real exactly, whatever the rounding mode. */
bool is_exact_real(int64_t value, const struct type *type);

/* Whether x OP value is x, and whether value OP x is. */
bool is_right_identity(enum operator_kind kind, int64_t value);
bool is_left_identity(enum operator_kind kind, int64_t value);
int64_t identity_of(enum operator_kind kind);
int64_t greatest_divisor(int64_t first, int64_t second);

#endif
