/* Runs the automata against each other, every way that their choices can go. */
#ifndef ANALYZER_NETWORK_CHECK_SEARCH_H
#define ANALYZER_NETWORK_CHECK_SEARCH_H

#include "analyzer/network/check.h"

struct choice_made {
  const struct action *choice, *option;
};

enum search_end { ENDS_SAFELY, ENDS_IN_DEADLOCK, ENDS_UNKNOWN, ENDS_TIRED };

struct search_result {
  enum search_end end;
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
struct search_result search_for_deadlock(struct arena *arena, const struct network *network,
                                         struct automata *automata, const int64_t *capacities,
                                         size_t trace_length, long work_limit);

#endif
