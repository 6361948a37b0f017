/* The sweeps of a reconstruction. A visit has no branch that depends on pixels, so scattered
 * changes cost little more each than dense ones. */
#include "runtime/image/sweep_rows.h"

#include <weft/variant.h>

#ifdef WEFT_VARIANT
#include <weft/vector/sweep_primitives.h>

#define join WEFT_LOCAL(join)
#define limit WEFT_LOCAL(limit)
#define advance WEFT_LOCAL(advance)
#define find_changes WEFT_LOCAL(find_changes)
#define first_visit_in_style WEFT_LOCAL(first_visit_in_style)
#define visit_vectors WEFT_LOCAL(visit_vectors)
#define visit_row WEFT_LOCAL(visit_row)
#define sweep_in_style WEFT_LOCAL(sweep_in_style)

/* Kernels with both horizontal neighbours get code of their own. */
#define IN_STYLE(whole, function, ...)                                                             \
  (!(whole)->own.left || !(whole)->own.right                                                       \
       ? function((struct style){(whole)->dilates, (whole)->own.left, (whole)->own.right},         \
                  __VA_ARGS__)                                                                     \
   : (whole)->dilates ? function((struct style){true, true, true}, __VA_ARGS__)                    \
                      : function((struct style){false, true, true}, __VA_ARGS__))

WEFT_INLINE weft_vector join(struct style style, weft_vector first, weft_vector second) {
  return style.dilates ? weft_sup(first, second) : weft_inf(first, second);
}

WEFT_INLINE weft_vector limit(struct style style, weft_vector value, weft_vector mask) {
  return style.dilates ? weft_inf(value, mask) : weft_sup(value, mask);
}

/* Joins the row behind, and then takes steps along the row. Those miss some neighbours, which is
 * harmless, since a vector that changes is visited again. */
WEFT_INLINE weft_vector advance(struct style style, const struct sources *sources, ptrdiff_t x,
                                weft_vector value, int steps) {
  const weft_vector nothing = style.dilates ? weft_lowest() : weft_highest();
  const weft_vector mask = weft_at(sources->mask, x);
  const weft_vector corners =
      join(style, weft_at(sources->behind[0], x), weft_at(sources->behind[2], x));
  value = join(style, value, join(style, corners, weft_at(sources->behind[1], x)));
  value = limit(style, value, mask);
  for (int step = 0; step < steps; step++) {
    const weft_vector left = style.left ? weft_shift_right(value, nothing) : value;
    const weft_vector right = style.right ? weft_shift_left(value, nothing) : value;
    value = limit(style, join(style, join(style, value, left), right), mask);
  }
  return value;
}

/* Turns a weft_likeness() for each vector into bits. Doing so within the visits would have scalar
 * instructions wait for every vector's result, and fill the processor's queues. */
WEFT_INLINE struct changes find_changes(const uint32_t *likenesses, ptrdiff_t count,
                                        uint64_t visited) {
  struct changes same = {0};
  for (ptrdiff_t index = 0; index < count; index += WEFT_VECTOR_BYTES / 4) {
    const weft_sums some = (weft_sums)weft_at(likenesses + index, 0);
    same.anywhere |= weft_top_bits((weft_sums)(some == UINT32_MAX)) << index;
    same.first_lane |= weft_top_bits(some << 31) << index;
    same.last_lane |= weft_top_bits(some) << index;
  }
  return (struct changes){visited & ~same.anywhere, visited & ~same.first_lane,
                          visited & ~same.last_lane};
}

WEFT_INLINE void first_visit_in_style(struct style style, const struct territory *territory,
                                      ptrdiff_t y) {
  uint32_t *const likenesses = territory->likenesses;
  uint64_t *const due = weft_due_vectors(territory, UPWARD, y);
  for (ptrdiff_t word = 0; word < territory->whole->word_count; word++) {
    const ptrdiff_t count = vectors_in_word(territory->whole, word);
    const struct sources sources = find_sources(
        territory, DOWNWARD, y, word * WORD_VECTORS * WEFT_VECTOR_BYTES, WEFT_BITS / 8);
    for (ptrdiff_t index = 0; index < count; index++) {
      const ptrdiff_t x = index * WEFT_LANES;
      const weft_vector value = advance(style, &sources, x, weft_at(sources.own, x), FIRST_STEPS);
      likenesses[index] = weft_likeness(value, weft_at(sources.mask, x));
      weft_put(sources.own, x, value);
    }
    due[word] = find_changes(likenesses, count, UINT64_MAX).anywhere;
  }
}

static WEFT_TARGET void WEFT_LOCAL(first_visit)(const struct territory *territory, ptrdiff_t y) {
  IN_STYLE(territory->whole, first_visit_in_style, territory, y);
}

/* Each vector is stored only when the next has been loaded: a load that straddles a recent store
 * would have to wait for it. */
WEFT_INLINE void visit_vectors(struct style style, struct sources sources, uint64_t due,
                               uint32_t *likenesses) {
  ptrdiff_t held_x = __builtin_ctzll(due) * WEFT_LANES;
  weft_vector held = weft_at(sources.own, held_x);
  for (; due; due &= due - 1) {
    const ptrdiff_t index = (unsigned)__builtin_ctzll(due);
    const ptrdiff_t x = index * WEFT_LANES;
    const weft_vector old = weft_at(sources.own, x);
    const weft_vector beside =
        join(style, weft_at(sources.own, x - style.left), weft_at(sources.own, x + style.right));
    const weft_vector value = advance(style, &sources, x, join(style, old, beside), STEPS);
    weft_put(sources.own, held_x, held);
    likenesses[index] = weft_likeness(value, old);
    held = value;
    held_x = x;
  }
  weft_put(sources.own, held_x, held);
}

/* Returns whether the row changed. */
WEFT_INLINE bool visit_row(struct style style, const struct territory *territory,
                           enum direction direction, ptrdiff_t y) {
  const ptrdiff_t word_count = territory->whole->word_count;
  const struct due_words due = {weft_due_vectors(territory, direction, y),
                                weft_due_vectors(territory, !direction, y),
                                direction == DOWNWARD ? word_count : -word_count};
  bool changed = false;
  for (ptrdiff_t word = 0; word < word_count; word++) {
    const ptrdiff_t count = vectors_in_word(territory->whole, word);
    const uint64_t vectors = due.now[word] & UINT64_MAX >> (WORD_VECTORS - count);
    if (!vectors)
      continue;
    due.now[word] = 0;
    const ptrdiff_t offset = word * WORD_VECTORS * WEFT_VECTOR_BYTES;
    visit_vectors(style, find_sources(territory, direction, y, offset, WEFT_BITS / 8), vectors,
                  territory->likenesses);
    const struct changes changes = find_changes(territory->likenesses, count, vectors);
    note_changes(due, word, word_count, changes);
    changed |= changes.anywhere != 0;
  }
  return changed;
}

WEFT_INLINE struct rows sweep_in_style(struct style style, const struct territory *territory,
                                       enum direction direction, struct rows rows) {
  const struct rows all = territory->rows;
  struct rows touched = {all.end, all.first};
  bool changed = false;
  for (ptrdiff_t y = weft_first_row_of_sweep(rows, direction);
       changed ? y >= all.first && y < all.end : y >= rows.first && y < rows.end;
       y += direction == DOWNWARD ? 1 : -1) {
    changed = visit_row(style, territory, direction, y);
    if (changed)
      touched = rows_with(touched, y, all);
  }
  return touched;
}

static WEFT_TARGET struct rows WEFT_LOCAL(sweep)(const struct territory *territory,
                                                 enum direction direction, struct rows rows) {
  return IN_STYLE(territory->whole, sweep_in_style, territory, direction, rows);
}

#include "runtime/image/sweep.c"
#else

first_visit_function *const weft_first_visit_variants[] = WEFT_VARIANTS(first_visit);
sweep_function *const weft_sweep_variants[] = WEFT_VARIANTS(sweep);

#endif
