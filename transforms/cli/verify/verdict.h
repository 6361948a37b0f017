/* What `weft verify` found, and its two printed forms. */
#ifndef TRANSFORMS_CLI_VERIFY_VERDICT_H
#define TRANSFORMS_CLI_VERIFY_VERDICT_H

#include "transforms/cli/verify/blame.h"

enum result { RESULT_SAME, RESULT_MISMATCH, RESULT_UNSTEADY, RESULT_NO_REGION_RAN };

struct verdict {
  enum result result;
  struct ending original, rewritten;
  struct reached_regions regions; /* with all of them on */
  struct differences differences;
  struct culprits culprits;
  const char *compared;    /* in words */
  struct strings warnings; /* of what makes the comparison worth less than it seems */
};

void print_verdict_text(struct arena *arena, const struct verdict *verdict);
void print_verdict_json(struct arena *arena, const struct verdict *verdict);

#endif
