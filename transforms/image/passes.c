#include "transforms/image/passes.h"

typedef void pass(struct residual *residual);

static pass *const SIMPLIFYING[] = {
    forward_copies,   /* exposes equal inputs */
    hoist_invariants, /* exposes work that a loop shares with what comes before it */
    merge_common,
};

static pass *const ACCELERATING[] = {
    settle_depths, /* gives the others literals */
    apply_algebra, /* cancels the `not`s that would break a chain */
    merge_common,  /* which may have made operations equal */
    count_steps,   /* after merge_common, which decides where chains branch */
    sweep_loops,   /* after count_steps, which leaves one step for a run-time connexity */
};

static pass *const FOR_CORES[] = {
    collapse_chains, /* wants the counts */
    pack_masks,      /* wants the windows */
    build_ladders,   /* last, as it leaves no windows */
    merge_common,    /* windows over one image share their first rungs */
};

static pass *const FOR_GPUS[] = {
    collapse_short_chains, /* the others would not fit a tile */
    separate_windows,      /* so that a kernel may end between a column and a row */
    merge_common,
};

static void run_passes(struct residual *residual, pass *const *passes, size_t count) {
  for (size_t index = 0; index < count; index++) {
    drop_dead(residual); /* a pass counts uses */
    passes[index](residual);
  }
  drop_dead(residual);
}

void simplify(struct residual *residual) {
  run_passes(residual, SIMPLIFYING, COUNT(SIMPLIFYING));
}

/* Sweeps and distance transforms need whole images, which agents never have. */
void accelerate(struct residual *residual, const struct image_wishes *wishes) {
  run_passes(residual, ACCELERATING, COUNT(ACCELERATING));
  if (!wishes->agent_cores)
    run_passes(residual, (pass *[]){find_distances}, 1);
  unroll_rounds(residual, wishes->round_steps); /* the loops that are left */
  if (wishes->agent_cores)
    unroll_reconstructions(residual, wishes->round_steps);
}

void lower_for_cores(struct residual *residual) {
  run_passes(residual, FOR_CORES, COUNT(FOR_CORES));
}

void lower_for_gpus(struct residual *residual) {
  run_passes(residual, FOR_GPUS, COUNT(FOR_GPUS));
}
