/* Runs the automata against each other, every way that their choices can go. */
#ifndef ANALYZER_NETWORK_CHECK_SEARCH_H
#define ANALYZER_NETWORK_CHECK_SEARCH_H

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

struct choice_made {
  const struct action *choice, *option;
};

enum exploration_end { ENDS_SAFELY, ENDS_IN_DEADLOCK, ENDS_UNKNOWN, ENDS_TIRED };

struct exploration {
  enum exploration_end end;
  long work;
  bool cuts_short; /* in some run a process is stopped, or the program exits */
  /* Of the run that ended badly: */
  struct {
    LIST(struct choice_made);
  } choices;
  const struct action *unknown;
  struct transfers cycle;   /* each waits for the next */
  struct transfers waiting; /* all others that wait */
  struct transfers trace;   /* its last transfers, if they were asked for */
  long transfer_count;
  bool may_dissolve; /* the cycle is stopped if other processes finish */
};

/* The result holds actions, so it lasts only until the automata are renewed. */
struct exploration explore_network(struct arena *arena, const struct network *network,
                                   struct automata *automata, const int64_t *capacities,
                                   size_t trace_length, long work_limit);

/* Whether all options of a choice but one finish the process, as at the end of its input. */
bool is_choice_to_go_on(const struct action *choice);
bool is_final_action(const struct action *action);

#endif
