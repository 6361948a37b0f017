/* Whether two accesses to one thing may touch the same byte. */
#include "analyzer/base/numbers.h"
#include "analyzer/network/block/builder.h"

static bool has_multiple(int64_t period, int64_t least, int64_t most) {
  return most - (most % period + period) % period >= least;
}

static bool comb_reaches(struct comb comb, int64_t low, int64_t high) {
  return !comb.period || has_multiple(comb.period, low - comb.high, high - comb.low);
}

/* They share a byte if a multiple of the periods' divisor lies among the phases' differences. */
static bool combs_meet(struct comb first, struct comb second) {
  return !first.period || !second.period ||
         has_multiple((int64_t)common_divisor(first.period, second.period), first.low - second.high,
                      first.high - second.low);
}

bool footprints_meet(const struct footprint *first, const struct footprint *second) {
  const int64_t low = greater(first->extent.from, second->extent.from);
  const int64_t high = lesser(first->extent.to, second->extent.to) - 1;
  bool meet = low <= high;
  for (int one = 0; meet && one < STRIPE_KINDS; one++) {
    meet =
        comb_reaches(first->combs[one], low, high) && comb_reaches(second->combs[one], low, high);
    for (int other = 0; meet && other < STRIPE_KINDS; other++)
      meet = combs_meet(first->combs[one], second->combs[other]);
  }
  return meet;
}
