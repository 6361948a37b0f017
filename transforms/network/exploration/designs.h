/* The search of a space for the designs that no other beats in time, memory and energy. */
#ifndef TRANSFORMS_NETWORK_EXPLORATION_DESIGNS_H
#define TRANSFORMS_NETWORK_EXPLORATION_DESIGNS_H

#include "transforms/network/exploration/space.h"
#include "transforms/network/placement.h"
#include "transforms/network/prediction.h"
#include "transforms/project/workers.h"

/* A point of the space. Its figures are sums over the program's networks, of one run of each. */
struct design {
  const int *positions;          /* by axis */
  const char *rejection;         /* if there is one, nothing below counts */
  bool is_untried;               /* Weft could not even model it */
  int cores;                     /* of this machine, that its run has */
  const struct mapping *mapping; /* or NULL */
  double seconds, margin;        /* the latter is half of the confidence interval */
  int64_t bytes;
  double joules; /* 0 if the platform has no power figures */
  bool is_proved, is_on_front;
  struct strings caveats;  /* why the figures are only estimates */
  double measured_seconds; /* 0 unless it was run */
};

struct designs {
  LIST(struct design *);
};

/* The program, translated for some -D flags and number of cores. */
struct variant {
  struct networks networks; /* not yet placed */
  bool has_nodes;
  struct prediction_wishes wishes;
};

struct search {
  struct arena *arena;
  struct space space;
  const struct board *board;
  const struct mapping *given; /* that of --mapping, or NULL */
  double deadline;             /* in seconds, or 0 */
  uint64_t seed;
  size_t budget; /* the most designs to try */
  struct crew crew;

  /* Translates the program as a design needs it, into `arena`. Returns why it cannot, in
   * the search's arena, or NULL. */
  const char *(*load)(struct search *search, struct arena *arena, const struct design *design,
                      struct variant *variant);
  void *loader;
  bool is_abandoned; /* the loader sets this after an error */

  struct designs designs; /* all that were tried */
  struct design *choice;  /* NULL if all are rejected */
};

/* search.c. Tries the whole space if the budget allows, and marks the front and the choice. */
void search_space(struct search *search);
size_t designs_to_try(const struct search *search);

/* batches.c. Gives each its figures or its rejection, and adds it to the search's. */
void evaluate_designs(struct search *search, struct designs designs);

/* evaluation.c. All of them have this variant. What they keep is put in `lasting`. */
struct evaluator *open_evaluator(struct arena *arena, const struct search *search,
                                 const struct variant *variant);
void evaluate_design(struct evaluator *evaluator, struct arena *lasting, struct design *design);

/* seating.c. Cores for the processes that the network's mapping leaves free, in at most so many
 * domains besides those for I/O. */
const struct placed_process *seat_processes(struct arena *arena, const struct network *network,
                                            const struct workload *workload,
                                            const struct prediction_wishes *wishes, int domains);

/* front.c */
void mark_front(struct search *search);
/* Those that are not rejected: the choice, and then the others from the best on. */
struct designs rank_designs(const struct search *search);
/* Whether one measured time is less than another by enough to count. */
bool is_notably_less(double first, double second);

#endif
