/* Which designs are tried. In a space beyond the budget, a random sample comes first, and then
 * round after round of neighbours of the front. */
#include "analyzer/base/dice.h"
#include "analyzer/base/map.h"
#include "transforms/network/exploration/designs.h"

enum {
  SAMPLED_PART = 4, /* of the budget */
  LEAST_ROUND = 4,
  ROUND_COUNT = 10,
  PATIENCE = 20, /* the tries for a new neighbour, before it may be a step further */
};

struct scout {
  struct search *search;
  struct dice dice;
  struct map seen; /* by positions */
  struct designs round;
};

size_t designs_to_try(const struct search *search) {
  const double count = count_points(&search->space);
  return count < (double)search->budget ? (size_t)count : search->budget;
}

/* False if it was proposed before. */
static bool propose(struct scout *scout, const int *positions) {
  struct arena *arena = scout->search->arena;
  const size_t size = scout->search->space.count * sizeof *positions;
  void **slot = map_slot(arena, &scout->seen, positions, size);
  if (*slot)
    return false;
  *slot = scout;
  APPEND(arena, &scout->round,
         NEW(arena, struct design, .positions = arena_copy(arena, positions, size)));
  return true;
}

static void propose_all(struct scout *scout, int *positions) {
  const struct space *space = &scout->search->space;
  for (size_t index = 0; index < designs_to_try(scout->search); index++) {
    for (size_t axis = space->count, rest = index; axis--; rest /= space->items[axis].count)
      positions[axis] = (int)(rest % space->items[axis].count);
    propose(scout, positions);
  }
}

static void propose_any(struct scout *scout, int *positions) {
  const struct space *space = &scout->search->space;
  do
    EACH (axis, *space)
      positions[axis - space->items] = roll(&scout->dice, (int)axis->count);
  while (!propose(scout, positions));
}

/* As often to the next value as to any. */
static void take_step(struct scout *scout, int *positions) {
  const int axis = roll(&scout->dice, (int)scout->search->space.count);
  const int count = (int)scout->search->space.items[axis].count;
  const int next = positions[axis] + 2 * roll(&scout->dice, 2) - 1;
  positions[axis] =
      roll(&scout->dice, 2) && next >= 0 && next < count ? next : roll(&scout->dice, count);
}

/* Half of them are the choice's. */
static void propose_neighbour(struct scout *scout, struct designs front, int *positions) {
  const struct design *origin = roll(&scout->dice, 2)
                                    ? scout->search->choice
                                    : front.items[roll(&scout->dice, (int)front.count)];
  for (int tries = 0; !tries || !propose(scout, positions); tries++) {
    for (size_t axis = 0; axis < scout->search->space.count; axis++)
      positions[axis] = origin->positions[axis];
    for (int step = 0; step <= tries / PATIENCE; step++)
      take_step(scout, positions);
  }
}

static void propose_round(struct scout *scout, int *positions) {
  const struct search *search = scout->search;
  struct designs front = {0};
  EACH (design, search->designs)
    if ((*design)->is_on_front)
      APPEND(search->arena, &front, *design);
  const size_t size = LEAST_ROUND + search->budget / (front.count ? ROUND_COUNT : SAMPLED_PART);
  while (scout->round.count < size && search->designs.count + scout->round.count < search->budget)
    if (front.count)
      propose_neighbour(scout, front, positions);
    else
      propose_any(scout, positions);
}

void search_space(struct search *search) {
  struct scout scout = {search, .dice = {search->seed}};
  int *positions = NEW_ARRAY(search->arena, int, search->space.count);
  while (search->designs.count < designs_to_try(search) && !search->is_abandoned) {
    scout.round = (struct designs){0};
    (count_points(&search->space) > (double)search->budget ? propose_round
                                                           : propose_all)(&scout, positions);
    evaluate_designs(search, scout.round);
    mark_front(search);
  }
}
