/* The scalar part of a sweep: where a row's neighbours are, and what its changes make due. */
#ifndef WEFT_RUNTIME_SWEEP_ROWS_H
#define WEFT_RUNTIME_SWEEP_ROWS_H

#include "runtime/image/sweep.h"

/* Steps along the row in each visit. More would cost more than the visits that they save. */
enum { FIRST_STEPS = 1, STEPS = 2 };

/* What a kernel is compiled for. */
struct style {
  bool dilates;
  bool left, right; /* whether those pixels are neighbours */
};

/* The start of all that the visits to a word read. The pixel itself stands in for what is no
 * neighbour. */
struct sources {
  unsigned char *own;
  const unsigned char *mask, *behind[3];
};

/* The vectors of a word that changed. */
struct changes {
  uint64_t anywhere, first_lane, last_lane;
};

static inline struct sources find_sources(const struct territory *territory,
                                          enum direction direction, ptrdiff_t y, ptrdiff_t offset,
                                          ptrdiff_t pixel) {
  const struct reconstruction *const whole = territory->whole;
  const struct trio trio = whole->behind[direction][y & 1];
  const ptrdiff_t edge = weft_first_row_of_sweep(territory->rows, direction);
  const ptrdiff_t ahead = direction == DOWNWARD ? whole->marker.stride : -whole->marker.stride;
  unsigned char *const own = weft_view_row(&whole->marker, y) + offset;
  const unsigned char *const behind =
      y == edge ? territory->outside[direction] + offset : own - ahead;
  return (struct sources){own,
                          weft_view_row(&whole->mask, y) + offset,
                          {trio.left ? behind - pixel : own, trio.middle ? behind : own,
                           trio.right ? behind + pixel : own}};
}

static inline ptrdiff_t vectors_in_word(const struct reconstruction *whole, ptrdiff_t word) {
  const ptrdiff_t rest = whole->vector_count - word * WORD_VECTORS;
  return rest < WORD_VECTORS ? rest : WORD_VECTORS;
}

/* A word's bits in this sweep's direction and in the next one's. */
struct due_words {
  uint64_t *now, *next;
  ptrdiff_t ahead; /* from them to those of the row that this sweep comes to next */
};

/* The row itself is left to the next sweep. */
static inline void make_due_around(struct due_words due, ptrdiff_t word, uint64_t vectors) {
  due.now[word + due.ahead] |= vectors;
  due.next[word] |= vectors;
  due.next[word - due.ahead] |= vectors;
}

static inline void note_changes(struct due_words due, ptrdiff_t word, ptrdiff_t word_count,
                                struct changes changes) {
  make_due_around(due, word, changes.anywhere | changes.first_lane >> 1 | changes.last_lane << 1);
  if (word > 0)
    make_due_around(due, word - 1, changes.first_lane << (WORD_VECTORS - 1));
  if (word + 1 < word_count)
    make_due_around(due, word + 1, changes.last_lane >> (WORD_VECTORS - 1));
}

/* The rows with those next to y, within `all`. */
static inline struct rows rows_with(struct rows rows, ptrdiff_t y, struct rows all) {
  const ptrdiff_t first = y - (y > all.first);
  const ptrdiff_t end = y + 1 + (y + 1 < all.end);
  return (struct rows){first < rows.first ? first : rows.first, end > rows.end ? end : rows.end};
}

#endif
