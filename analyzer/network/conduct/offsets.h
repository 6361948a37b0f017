/* Which bytes an access may touch. Bounds alone cannot tell `w[i].in` from `w[i].done`, since each
 * spans the array; so the strides of its indices are kept too. */
#ifndef ANALYZER_NETWORK_CONDUCT_OFFSETS_H
#define ANALYZER_NETWORK_CONDUCT_OFFSETS_H

#include "analyzer/base/numbers.h"
#include "analyzer/network/conduct/bounds.h"

/* Each offset is a multiple of the period, plus one of the phase. A period of 0 says nothing. */
struct stripes {
  int64_t period;
  struct interval phase;
};

/* For `w[i].jobs[j].result`, the first tells `jobs` from its neighbours, and the second `result`.
 */
enum stripe_kind { STRIPES_WIDEST, STRIPES_FINEST, STRIPE_KINDS };

/* Every member holds by itself. All zeros stand for any offset. */
struct byte_offsets {
  struct interval bytes;
  struct stripes stripes[STRIPE_KINDS];
};

/* Of the elements at these indices; `stride` is in bytes, and not 0. */
struct byte_offsets indexed_offsets(struct bounder *bounder, struct interval index, int64_t stride);
struct byte_offsets added_offsets(struct bounder *bounder, struct byte_offsets left,
                                  struct byte_offsets right);
/* A callee's as its caller sees them. */
struct byte_offsets offsets_in_caller(struct bounder *bounder, struct byte_offsets offsets,
                                      const struct intervals *arguments);

#endif
