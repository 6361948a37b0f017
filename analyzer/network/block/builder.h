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

struct claims {
  LIST(struct claim);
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
  struct {
    LIST(struct candidates_of);
  } candidates;      /* by channel */
  bool prefers_else; /* at a choice that is not known */
  int guesses;       /* how many such choices it has made; two may contradict each other */
};

/* block.c. Runs it again, with what has been sharpened since; the network stays as it is. */
void rerun_block(struct world *world);

/* claims.c */
/* Of the latest process: what it may use of channels and memory. */
void stake_claims(struct builder *builder, int process);
void watch_block(struct machine *machine, struct extent extent, unsigned usage, int doubt);

/* ends.c */
void settle_ends(const struct builder *builder, struct diagnostics *diagnostics);

void note_obscurity(struct builder *builder, struct obscurity *obscurity, int doubt);

#endif
