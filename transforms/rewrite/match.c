/* A path through the edit graph moves right to drop a symbol of `before`, down to add one of
 * `after`, and diagonally, at no cost, over equal symbols. Diagonal k holds the points with
 * x - y = k. Round d finds how far each diagonal can be reached at cost d. */
#include "transforms/rewrite/match.h"

#include "analyzer/base/map.h"

/* The rounds take memory in proportion to the square of this. */
enum { COST_LIMIT = 2048 };

struct candidates {
  LIST(struct matched_item *);
};

struct search {
  struct candidates before, after;
  ptrdiff_t *reach[COST_LIMIT]; /* reach[d][k], for k from -d to d: the furthest x */
};

/* Symbols that the other side lacks cannot match. Without them, inserted lines cost nothing. */
static struct candidates shared_symbols(struct arena *arena, struct symbols these,
                                        struct symbols others) {
  struct map present = {0};
  EACH (other, others)
    *map_address_slot(arena, &present, other->identity) = other;
  struct candidates candidates = {0};
  EACH (symbol, these)
    if (map_find_address(&present, symbol->identity))
      APPEND(arena, &candidates, symbol);
  return candidates;
}

static ptrdiff_t previous_diagonal(const struct search *search, ptrdiff_t cost,
                                   ptrdiff_t diagonal) {
  const ptrdiff_t *reach = search->reach[cost - 1];
  const bool down =
      diagonal == -cost || (diagonal != cost && reach[diagonal - 1] < reach[diagonal + 1]);
  return down ? diagonal + 1 : diagonal - 1;
}

/* The x at which the best path of this cost comes onto the diagonal. */
static ptrdiff_t entry_point(const struct search *search, ptrdiff_t cost, ptrdiff_t diagonal) {
  if (cost == 0)
    return 0;
  const ptrdiff_t previous = previous_diagonal(search, cost, diagonal);
  return search->reach[cost - 1][previous] + (previous < diagonal);
}

static void mark_path(const struct search *search, ptrdiff_t cost, ptrdiff_t diagonal) {
  for (; cost >= 0; cost--) {
    for (ptrdiff_t x = entry_point(search, cost, diagonal); x < search->reach[cost][diagonal]; x++)
      search->before.items[x]->common = search->after.items[x - diagonal]->common = true;
    if (cost > 0)
      diagonal = previous_diagonal(search, cost, diagonal);
  }
}

static void find_path(struct arena *arena, struct search *search) {
  const ptrdiff_t width = (ptrdiff_t)search->before.count, height = (ptrdiff_t)search->after.count;
  for (ptrdiff_t cost = 0; cost < COST_LIMIT; cost++) {
    search->reach[cost] = NEW_ARRAY(arena, ptrdiff_t, 2 * (size_t)cost + 1) + cost;
    for (ptrdiff_t diagonal = -cost; diagonal <= cost; diagonal += 2) {
      ptrdiff_t x = entry_point(search, cost, diagonal);
      while (x < width && x - diagonal < height &&
             search->before.items[x]->identity == search->after.items[x - diagonal]->identity)
        x++;
      search->reach[cost][diagonal] = x;
      if (x >= width && x - diagonal >= height) {
        mark_path(search, cost, diagonal);
        return;
      }
    }
  }
}

void match_symbols(struct symbols before, struct symbols after) {
  struct arena arena = {0};
  struct search search = {.before = shared_symbols(&arena, before, after),
                          .after = shared_symbols(&arena, after, before)};
  if (search.before.count && search.after.count)
    find_path(&arena, &search);
  arena_free(&arena);
}
