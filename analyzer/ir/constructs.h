/* Words for the C that an analysis cannot follow. Each completes "it holds ...". */
#ifndef ANALYZER_IR_CONSTRUCTS_H
#define ANALYZER_IR_CONSTRUCTS_H

#include "analyzer/ir/tree.h"

/* Whether it is what assert() expands to, or the call in that. */
bool is_assertion(const struct expression *expression);

const char *name_expression(struct arena *arena, const struct expression *expression);
/* Of a label, a case or an opaque statement. */
const char *name_statement(const struct statement *statement);
/* What makes a function irregular. */
const char *name_irregularity(const struct function *function);
/* Of a value that is no scalar. */
const char *name_value(const struct type *type);

#endif
