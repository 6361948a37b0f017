#include "transforms/image/passes.h"

typedef void pass(struct residual *residual);

static pass *const SIMPLIFYING[] = {
    forward_copies,   /* exposes equal inputs */
    hoist_invariants, /* exposes work that a loop shares with what comes before it */
    merge_common,
};

static pass *const ACCELERATING[] = {
    count_steps,     /* after merge_common, which decides where chains branch */
    collapse_chains, /* wants the counts */
    build_ladders,   /* wants the windows */
    merge_common,    /* windows over one image share their first rungs */
};

static void run_passes(struct residual *residual, pass *const *passes, size_t count) {
  for (size_t index = 0; index < count; index++) {
    passes[index](residual);
    drop_dead(residual); /* the next pass counts uses */
  }
}

void simplify(struct residual *residual) {
  drop_dead(residual);
  run_passes(residual, SIMPLIFYING, COUNT(SIMPLIFYING));
}

void accelerate(struct residual *residual) {
  run_passes(residual, ACCELERATING, COUNT(ACCELERATING));
}
