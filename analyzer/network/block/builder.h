/* What the files that make a network from its block share. */
#ifndef ANALYZER_NETWORK_BLOCK_BUILDER_H
#define ANALYZER_NETWORK_BLOCK_BUILDER_H

#include "analyzer/network/machine/machine.h"

/* Stripes, in numbers that count from the start of a thing. */
struct comb {
  int64_t period, low, high;
};

/* The bytes of the extent that lie in every comb that has a period. */
struct footprint {
  struct object_bytes extent;
  struct comb combs[STRIPE_KINDS];
};

/* Memory that a process uses. */
struct claim {
  int process;
  struct footprint footprint;
  unsigned usage;
  bool is_bounded; /* otherwise the extent goes to the end of the array, for want of a bound */
  bool has_start;  /* otherwise it may begin anywhere in the extent */
  struct place place;
};

/* The processes that may use an end of a channel. */
struct candidates_of {
  struct process_numbers writers, readers;
  bool block_reads;
  /* Calls of helpers that may wait at it before it has a process at its other end: */
  const struct expression *early_read, *early_write;
};

/* One run of the block. */
struct builder {
  struct machine machine; /* first, so that it leads here */
  struct network *network;
  struct diagnostics diagnostics;
  struct map kinds, forks, owners;
  struct map checked; /* the calls and variables whose faults have been reported */
  struct {
    LIST(struct candidates_of);
  } candidates;                             /* by channel */
  struct map building_calls;                /* of helpers that open channels or start processes */
  const struct expression *open_ended_call; /* of another helper, with a loop of unknown length */
  bool prefers_else;                        /* at a choice that is not known */
  int guesses; /* how many such choices it has made; two may contradict each other */
};

static inline const struct process *process_of(const struct builder *builder, int number) {
  return &builder->network->processes.items[number];
}

static inline bool is_writing_claim(const struct claim *claim) {
  return claim->usage & (USAGE_WRITES | USAGE_PRINTS);
}

/* run.c */
/* It fills in a copy of the world's network, which is returned in the builder. */
struct builder run_builder(struct world *world, bool prefers_else);
void note_obscurity(struct builder *builder, struct obscurity *obscurity, int doubt);

/* claims.c */
/* Of the latest process: what it may use of channels and memory. */
void stake_claims(struct builder *builder, int process);
/* Unless it is the last one there. */
void add_user(struct arena *arena, struct process_numbers *numbers, int process);

/* footprints.c */
bool footprints_meet(const struct footprint *first, const struct footprint *second);

/* clashes.c */
void add_claim(struct builder *builder, struct claim claim);
void watch_block(struct machine *machine, struct object_bytes extent, unsigned usage, int doubt);
struct exposure *exposure_of(const struct builder *builder, const struct claim *claim);

/* thread_locals.c. `use` is one of the conduct's deeds. */
void check_thread_local(struct builder *builder, const struct conduct *conduct,
                        const struct deed *use);

/* unmarked.c. It is told what the block does, and reports at the end. */
void note_building(struct builder *builder);
void note_open_loop(struct builder *builder);
void note_block_read(struct builder *builder, int channel);
void note_block_write(struct builder *builder, int channel);
void report_unmarked(struct builder *builder);

/* ends.c */
void settle_ends(const struct builder *builder, struct diagnostics *diagnostics);

#endif
