/* What the files of the search for deadlock share. */
#ifndef ANALYZER_NETWORK_CHECK_SEARCHER_H
#define ANALYZER_NETWORK_CHECK_SEARCHER_H

#include "analyzer/network/check/search.h"
#include "analyzer/network/stopping.h"

enum { STOPPED = -1 }; /* in place of an action's number */

struct progress {
  int32_t action, remaining;
};

struct fifo {
  int32_t fill, message;
};

struct searcher {
  struct arena *arena, scratch;
  const struct network *network;
  struct automata *automata;
  const int64_t *capacities;
  long work_limit;
  int process_count;
  bool *carries;
  const struct process_channels *channels;
  struct stopper stopper;

  /* The state, in one block: */
  int32_t *chooser;
  struct progress *processes;
  struct fifo *fifos;
  size_t size;

  void *landmark; /* an earlier state */
  int *marks;
  struct map visited;
  size_t memory, trace_length;
  int suspect; /* a member of a circle of waits that may yet be stopped, or NOBODY */
  bool has_exited;
  struct search_result result;
};

static inline struct action *action_of(const struct searcher *searcher, int process) {
  return action_numbered(searcher->automata, searcher->processes[process].action);
}

static inline bool has_ended(const struct searcher *searcher, int process) {
  return process < 0 || searcher->processes[process].action == STOPPED;
}

static inline bool is_over(const struct searcher *searcher) {
  return searcher->has_exited || searcher->result.end != ENDS_SAFELY;
}

static inline struct transfer transfer_of(const struct action *action, bool met_end) {
  return (struct transfer){action->process, action->channel, action->kind == ACTION_WRITE,
                           met_end,         action->size,    action->place};
}

/* steps.c */
void begin_action(struct searcher *searcher, int process, const struct action *action);
void run_until_choices(struct searcher *searcher);

/* circles.c */
void find_deadlock(struct searcher *searcher, bool has_choices);
void accuse_suspect(struct searcher *searcher);

#endif
