/* Turns repeated erosions or dilations into a short sequence of stencils, for cores and GPUs. */
#ifndef WEFT_RUNTIME_STENCILS_H
#define WEFT_RUNTIME_STENCILS_H

#include <weft/stage.h>

enum { NEIGHBOURS = 9 };

struct offset {
  int32_t right, down;
};

/* The pixels that one step takes the extreme of. */
struct stencil {
  int32_t count;
  struct offset offsets[NEIGHBOURS];
  bool hexagonal;
  bool clamps; /* outside the area it finds the nearest pixel, and otherwise nothing */
};

struct stencil_taker {
  struct weft_size size;
  bool can_clamp;
  void (*take)(void *context, const struct stencil *stencil, uint64_t repeats);
  void *context;
};

/* Hands over, in order, stencils that together equal `count` steps. There may be none. */
void weft_plan_stencils(const struct stencil_taker *taker, enum weft_morphology kind,
                        const int32_t neighbours[NEIGHBOURS], uint64_t count);

/* A set of neighbours has bit i for entry i of the kernel. */
unsigned weft_neighbour_set(const int32_t neighbours[NEIGHBOURS]);

static inline bool weft_dilates(enum weft_morphology kind) {
  return kind == WEFT_DILATE_8C || kind == WEFT_DILATE_6C;
}

static inline bool weft_is_hexagonal(enum weft_morphology kind) {
  return kind == WEFT_ERODE_6C || kind == WEFT_DILATE_6C;
}

#endif
