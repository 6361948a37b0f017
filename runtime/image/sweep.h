/* A reconstruction, as the kernels that sweep it see it.
 *
 * A sweep goes down or up, and *visits* vectors: each takes what it can from the row behind it and
 * from its own row. A vector is *due* in a direction if such a visit might change it. */
#ifndef WEFT_RUNTIME_SWEEP_H
#define WEFT_RUNTIME_SWEEP_H

#include "runtime/regions/view.h"

enum direction { DOWNWARD, UPWARD, DIRECTIONS };
enum { WORD_VECTORS = 64 }; /* that one word has a bit for */

/* Which of the three nearest pixels of a row are neighbours. */
struct trio {
  bool left, middle, right;
};

struct reconstruction {
  /* Both have whole vectors in each row. Beyond the area those hold the value that never spreads,
   * and so do the marker's pixels next to them. */
  struct weft_view marker, mask;
  bool dilates;
  struct trio own, behind[DIRECTIONS][2]; /* on even rows and odd ones */
  ptrdiff_t vector_count, word_count;     /* of a row */
};

struct rows {
  ptrdiff_t first, end;
};

static inline ptrdiff_t weft_first_row_of_sweep(struct rows rows, enum direction direction) {
  return direction == DOWNWARD ? rows.first : rows.end - 1;
}

/* The rows that one thread may touch. */
struct territory {
  const struct reconstruction *whole;
  struct rows rows;
  const unsigned char *outside[DIRECTIONS]; /* stands for the row behind the first of a sweep */
  uint64_t *due[DIRECTIONS];                /* from the first row; a spare row is on each side */
  uint32_t *likenesses; /* scratch: a weft_likeness() for each vector of a word */
};

/* Bits beyond the row's vectors mean nothing. */
static inline uint64_t *weft_due_vectors(const struct territory *territory,
                                         enum direction direction, ptrdiff_t y) {
  return territory->due[direction] + (y - territory->rows.first) * territory->whole->word_count;
}

/* Visits all of a row on the first way down, and makes due upward what has not reached the mask.
 * That is cheaper than noting changes, and the visit upward finishes the work along the row. */
typedef void first_visit_function(const struct territory *territory, ptrdiff_t y);

/* Visits the vectors that are due in these rows, and in those beyond for as long as changes go on.
 * Returns the rows that may have become due in the other direction. */
typedef struct rows sweep_function(const struct territory *territory, enum direction direction,
                                   struct rows rows);

extern first_visit_function *const weft_first_visit_variants[];
extern sweep_function *const weft_sweep_variants[];

#endif
