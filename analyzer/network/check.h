/* Whether a network can deadlock, and the smallest capacities at which it cannot. */
#ifndef ANALYZER_NETWORK_CHECK_H
#define ANALYZER_NETWORK_CHECK_H

#include "analyzer/network/automata.h"

/* A transfer that was completed, or that a process waits in. */
struct transfer {
  int process, channel;
  bool is_write, met_end;
  int64_t size;
  struct place place;
};

struct transfers {
  LIST(struct transfer);
};

enum network_verdict { NETWORK_PROVED, NETWORK_DEADLOCKS, NETWORK_UNKNOWN };

struct network_check {
  enum network_verdict verdict;
  bool has_no_cycle;          /* that is the proof */
  struct obscurity obscurity; /* why it is unknown; or what must go on for the deadlock to come */
  long trips;                 /* how often that must */

  /* Of the deadlock; if the verdict is unknown, of one that Weft cannot rule out: */
  struct transfers cycle, waiting, trace;
  long transfer_count;
  int overfilled; /* or the channel that the block writes too much to; otherwise negative */

  /* By channel: capacities that are proved, or NULL. If they are exact, one byte less of any one
   * deadlocks. */
  const int64_t *smallest;
  bool is_exact;
};

struct network_check check_network(struct arena *arena, struct network *network);
/* The same verdict, but sooner: it seeks the smallest capacities only if that depends on them. */
struct network_check check_as_given(struct arena *arena, struct network *network);

/* What a search starts with: a capacity that grows, or is not known, is as small as it can be. */
int64_t starting_capacity(const struct channel *channel);
/* The smallest capacities are proved only together, so each stated one must reach its own. False
 * for NULL. */
bool has_room_for(const struct network *network, const int64_t *smallest);

/* Automata that are as sharp as the verdict on the network's own capacities needs, and know the
 * messages of its runs; whole_automaton() gives them. The shape must be known. Close them after
 * use. */
struct automata *extract_automata(struct network *network);

/* By process: the actions that its runs may take, or more; NULL if they are too many. They last as
 * long as the automata, which is until the network is checked or extracted again. */
const struct actions **possible_actions(struct arena *arena, struct network *network);

#endif
