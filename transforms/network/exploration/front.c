/* The Pareto front and the choice. Times and energies that the simulation cannot tell apart count
 * as equal, so that the cheaper design wins. */
#include "transforms/network/exploration/designs.h"

#include <stdlib.h>

static const double LEAST_DIFFERENCE = 0.01;

/* ---- Comparisons ---- */

bool is_notably_less(double first, double second) {
  return first * (1 + LEAST_DIFFERENCE) < second;
}

static double blur_of(const struct design *design) {
  return design->seconds > 0 ? design->margin / design->seconds : 0;
}

/* Energy is power times time, so it is as uncertain as that. */
static bool is_less(double first, double second, const struct design *one,
                    const struct design *other) {
  return is_notably_less(first, second) &&
         first * (1 + blur_of(one)) < second * (1 - blur_of(other));
}

static bool is_faster(const struct design *one, const struct design *other) {
  return is_less(one->seconds, other->seconds, one, other);
}

static bool takes_less_energy(const struct design *one, const struct design *other) {
  return is_less(one->joules, other->joules, one, other);
}

static bool is_as_good(const struct design *one, const struct design *other) {
  return one->bytes <= other->bytes && !is_faster(other, one) && !takes_less_energy(other, one) &&
         (one->is_proved || !other->is_proved);
}

/* ---- Orders ---- */

enum { KEY_COUNT = 5 };

struct entry {
  double keys[KEY_COUNT]; /* the last is its place before */
  struct design *design;
};

enum order { BY_MEMORY, BY_TIME, BY_ENERGY };

static int compare_entries(const void *first, const void *second) {
  const struct entry *one = first, *other = second;
  for (int key = 0; key < KEY_COUNT; key++)
    if (one->keys[key] != other->keys[key])
      return one->keys[key] < other->keys[key] ? -1 : 1;
  return 0;
}

/* Those that are not rejected. */
static struct designs sorted(const struct search *search, enum order order) {
  struct entry *entries = NEW_ARRAY(search->arena, struct entry, search->designs.count + 1);
  size_t count = 0;
  EACH (each, search->designs) {
    struct design *design = *each;
    const double bytes = (double)design->bytes;
    const double firsts[] = {
        [BY_MEMORY] = bytes, [BY_TIME] = design->seconds, [BY_ENERGY] = design->joules};
    entries[count] = (struct entry){
        {firsts[order], bytes, design->joules, design->seconds, (double)count}, design};
    count += !design->rejection;
  }
  qsort(entries, count, sizeof *entries, compare_entries);
  struct designs designs = {0};
  for (size_t index = 0; index < count; index++)
    APPEND(search->arena, &designs, entries[index].design);
  return designs;
}

/* ---- The front ---- */

/* `front` is in order of memory. */
static struct design *choose(const struct search *search, struct designs front) {
  const struct design *fastest = NULL, *thriftiest = NULL;
  EACH (design, front)
    fastest = !fastest || (*design)->seconds < fastest->seconds ? *design : fastest;
  struct designs eligible = {0};
  EACH (design, front)
    if (search->deadline || !is_faster(fastest, *design)) {
      APPEND(search->arena, &eligible, *design);
      thriftiest = !thriftiest || (*design)->joules < thriftiest->joules ? *design : thriftiest;
    }
  EACH (design, eligible)
    if (!takes_less_energy(thriftiest, *design))
      return *design;
  return NULL;
}

/* Being about equal is not transitive. So a design gives way only to one that stays. */
void mark_front(struct search *search) {
  const struct designs all = sorted(search, BY_MEMORY);
  struct designs front = {0};
  EACH (design, search->designs)
    (*design)->is_on_front = false;
  EACH (design, all) {
    (*design)->is_on_front = true;
    EACH (kept, front)
      (*design)->is_on_front &= !is_as_good(*kept, *design);
    if ((*design)->is_on_front)
      APPEND(search->arena, &front, *design);
  }
  search->choice = choose(search, front);
}

struct designs rank_designs(const struct search *search) {
  const struct designs all = sorted(search, search->deadline ? BY_ENERGY : BY_TIME);
  struct designs ranked = {0};
  if (search->choice)
    APPEND(search->arena, &ranked, search->choice);
  EACH (design, all)
    if (*design != search->choice)
      APPEND(search->arena, &ranked, *design);
  return ranked;
}
