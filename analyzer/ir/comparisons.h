/* One comparison in terms of another. */
#ifndef ANALYZER_IR_COMPARISONS_H
#define ANALYZER_IR_COMPARISONS_H

#include "analyzer/ir/tree.h"

/* a < b for b > a. */
enum operator_kind mirrored(enum operator_kind comparison);
/* a < b for !(a >= b), which holds unless either is a NaN. */
enum operator_kind opposite(enum operator_kind comparison);

#endif
