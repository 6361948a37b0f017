/* What the files of a rehearsal share. */
#ifndef ANALYZER_NETWORK_REHEARSAL_TROUPE_H
#define ANALYZER_NETWORK_REHEARSAL_TROUPE_H

#include "analyzer/network/machine/machine.h"
#include "analyzer/network/rehearsal.h"

enum { ANY_CHANNEL = -1 };

/* What a process does next. A read may leave its channel and its size to what there is. */
struct cue {
  enum weft_landmark_kind kind; /* WEFT_ANYWHERE: it cannot go on */
  int channel;
  int64_t size;
  bool exits;
};

/* What runs a process. It is copied to look ahead. */
struct player {
  struct machine machine; /* first, so that it leads here */
  struct troupe *troupe;
  double work; /* since the last landmark */
  int move;    /* in its script */
  long trips;
};

struct role {
  struct player player;
  struct cue cue;
  struct landmark last;
  enum { ROLE_READY, ROLE_READS, ROLE_IS_HELD, ROLE_ENDED } state;
  const struct process_channels *channels;
  double expected_calls; /* negative if they are not known */
  double *taken;         /* by the profile's steps, if it is retraced */
  int mark;
};

/* A piece of a write. */
struct parcel {
  int64_t size;
  struct datum datum;
  bool is_last;
};

struct conduit {
  const char *stem; /* equal ones are one object */
  struct {
    LIST(struct parcel);
  } parcels;
  size_t first;
  int64_t bytes, written;          /* that wait, and in all */
  long backlog, allowance, writes; /* in writes */
  bool has_dropped;
};

/* How often a process goes from one landmark to another, whatever their sizes. */
struct quota {
  double profiled, taken;
};

struct troupe {
  struct arena *arena;   /* of the result */
  struct arena *scratch; /* of this attempt */
  struct arena *props;   /* of the machines, which litter it */
  struct network *network;
  const struct profiled_network *profile;
  long items;
  struct role *roles;
  struct conduit *conduits;
  struct map stretches, quotas, forks, grounds;
  struct map *heavy_doubts; /* those of code that is too long to follow; they outlast attempts */
  long steps;
  double progress; /* of a loop that ends on data, from 0 to 1 */
  bool must_restart;
  struct rehearsal result;
};

/* players.c */
void start_player(struct troupe *troupe, int process);
struct cue next_cue(struct troupe *troupe, int process);
/* `bytes` is what a read has got; NULL if its stream has ended. */
void finish_cue(struct troupe *troupe, int process, const struct pieces_of_memory *bytes);
/* Runs on to a transfer, an end or a fork; at a fork the cue is WEFT_AT_START. */
struct cue run_player(struct player *player);
struct player copy_player(struct arena *arena, const struct player *player);
struct landmark landmark_of(const struct troupe *troupe, struct cue cue);

/* choices.c */
/* Takes a player from a fork to the transfer or end that it is to reach. */
struct cue choose_way(struct player *player);
struct quota *quota_of(struct troupe *troupe, int process, struct landmark to);
/* For a write whose channel, or size, depends on data. */
int choose_channel(const struct troupe *troupe, int process);
int64_t choose_size(const struct troupe *troupe, int channel);

/* retrace.c */
struct cue retrace(struct troupe *troupe, int process);

/* conduits.c */
/* With what the block has written. */
void open_conduits(struct troupe *troupe);
void send_parcels(struct troupe *troupe, int channel, const struct pieces_of_memory *pieces,
                  int64_t size);
/* What is left of the oldest write. */
int64_t next_write_size(const struct conduit *conduit);
void take_parcels(struct arena *arena, struct conduit *conduit, int64_t size,
                  struct pieces_of_memory *pieces);

#endif
