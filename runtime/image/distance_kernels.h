/* What a distance transform does to one row. */
#ifndef WEFT_RUNTIME_IMAGE_DISTANCE_KERNELS_H
#define WEFT_RUNTIME_IMAGE_DISTANCE_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Rows of the result and of `spare` have whole vectors. Beyond the area they are all far. */
struct distance_kernels {
  /* Distances along the row to a pixel below `least`, through two rows with margins as long. */
  void (*start)(void *row, const void *source, ptrdiff_t width, int32_t least, void *spare[2]);
  /* Both answer with a flag: a pixel changed; a pixel is saturated. */
  bool (*follow)(void *row, const void *behind, ptrdiff_t width, bool has_diagonals);
  bool (*is_saturated)(const void *row, ptrdiff_t width);
  /* Adds each distance but the first step, which the total has counted. */
  void (*extend)(void *total, const void *row, ptrdiff_t width);
};

extern const struct distance_kernels *const weft_distance_variants[];

#endif
