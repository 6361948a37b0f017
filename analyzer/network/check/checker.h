/* What the files of the check share. */
#ifndef ANALYZER_NETWORK_CHECK_CHECKER_H
#define ANALYZER_NETWORK_CHECK_CHECKER_H

#include "analyzer/network/check/search.h"
#include "analyzer/network/machine/world.h"

enum { RUN_WORK = 40 << 20 }; /* the most that one search may do */

struct checker {
  struct arena *arena, scratch;
  struct network *network;
  struct automata *automata;
  long work;
  long horizon;           /* if not 0, a search that has done so much work passes for a proof */
  long deepest_failure;   /* the most work that it has taken to find a deadlock */
  struct sharpness first; /* as it began */
  bool is_exact;
};

/* sharpening.c */
struct checker open_checker(struct arena *arena, struct network *network);
bool is_checker_tired(const struct checker *checker);
/* Searches, and sharpens doubts, until that no longer helps. The result lasts until the
 * next call. */
struct search_result decide_deadlock(struct checker *checker, const int64_t *capacities,
                                     size_t trace_length);

/* capacities.c */
/* The network's own, or else the least that could do. */
int64_t *first_capacities(struct arena *arena, const struct network *network, bool as_given);
/* With the network's own capacities, of which those of 0 grow. */
struct search_result run_as_given(struct checker *checker, size_t trace_length);
/* The same, but all grow if that cures a deadlock that every run comes to. */
struct search_result run_to_the_end(struct checker *checker);
/* Whether it is safe if the channels that grow start with the room that libweft gives them. */
bool is_safe_with_usual_room(struct checker *checker);
bool rests_only_on_going_on(const struct search_result *run);
/* NULL if none are proved. It sets `is_exact`. */
const int64_t *smallest_capacities(struct checker *checker);

#endif
