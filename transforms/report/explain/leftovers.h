/* What was not rewritten, why, and what would help. */
#ifndef TRANSFORMS_REPORT_EXPLAIN_LEFTOVERS_H
#define TRANSFORMS_REPORT_EXPLAIN_LEFTOVERS_H

#include "transforms/image/choose.h"
#include "transforms/translate.h"

/* Explains and counts each image operation that is written in a function. `obstacle` is NULL, or
 * why even the chosen regions get no guard. */
void explain_leftovers(struct translation *translation, const struct program *program,
                       const struct candidates *candidates, const struct refusal *obstacle);

/* Names the functions that are given images, but whose bodies Weft has not seen. */
void explain_unseen_helpers(struct translation *translation, const struct program *program,
                            const struct unit *unit);

void explain_share(struct diagnostics *diagnostics, const struct translations *translations);

#endif
