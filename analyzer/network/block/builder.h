/* What the files that make a network from its block share. */
#ifndef ANALYZER_NETWORK_BLOCK_BUILDER_H
#define ANALYZER_NETWORK_BLOCK_BUILDER_H

#include "analyzer/network/machine/machine.h"

/* Memory that a process uses. */
struct claim {
  int process;
  struct extent extent;
  unsigned usage;
  bool is_bounded; /* otherwise the extent goes to the end of the array, for want of a bound */
  bool has_start;  /* otherwise it may begin anywhere in the extent */
  struct place place;
};

/* The processes that may use an end of a channel. */
struct candidates_of {
  struct process_numbers writers, readers;
  bool block_reads;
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
  } candidates;      /* by channel */
  bool prefers_else; /* at a choice that is not known */
  int guesses;       /* how many such choices it has made; two may contradict each other */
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

/* clashes.c */
void add_claim(struct builder *builder, struct claim claim);
void watch_block(struct machine *machine, struct extent extent, unsigned usage, int doubt);
struct exposure *exposure_of(const struct builder *builder, const struct claim *claim);

/* thread_locals.c. `use` is one of the conduct's deeds. */
void check_thread_local(struct builder *builder, const struct conduct *conduct,
                        const struct deed *use);

/* ends.c */
void settle_ends(const struct builder *builder, struct diagnostics *diagnostics);

#endif
