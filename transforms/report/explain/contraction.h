/* Flags under which the original's floating-point results depend on the optimiser. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_CONTRACTION_H
#define TRANSFORMS_REPORT_EXPLAIN_CONTRACTION_H

#include "analyzer/base/diagnostic.h"

/* Warns if there is such a place, and the flags let the compiler round the original in
 * another way. */
void warn_of_contraction(struct diagnostics *diagnostics, struct place product,
                         const struct strings *flags);

#endif
