/* The parts of `weft explore` that know the command line. Each is false after an error. */
#ifndef TRANSFORMS_CLI_EXPLORE_EXPLORER_H
#define TRANSFORMS_CLI_EXPLORE_EXPLORER_H

#include "transforms/cli/inputs/inputs.h"
#include "transforms/report/networks/explorations.h"

struct explorer {
  struct invocation *invocation;
  struct search search;
  struct findings_of_search findings;
  int cores;                   /* to plan for, unless they are varied */
  struct diagnostics messages; /* of a translation */
  bool has_loaded, has_agents;
};

/* ../explore.c, for `weft report` too. Returns what `weft explore --format json` prints, which the
 * caller releases; NULL after an error. It prints and writes nothing but a progress bar. */
json_t *explore_for_json(struct invocation *invocation);

/* setup.c */
bool open_explorer(struct explorer *explorer, struct invocation *invocation);
/* The arguments after `weft` that build a design. `mapping` is the path of its own, or NULL. */
struct strings build_arguments(const struct explorer *explorer, const struct design *design,
                               const char *mapping);
/* For --cores; 0 if the platform decides. */
int planned_cores(const struct explorer *explorer, const struct design *design);

/* loading.c; it is the search's `load`. */
const char *load_variant(struct search *search, struct arena *arena, const struct design *design,
                         struct variant *variant);

/* names.c. Whether the program has the macros and FIFOs that are varied. */
bool check_varied_names(struct explorer *explorer, struct strings sources,
                        const struct networks *networks);

/* measuring.c */
bool can_measure(const struct explorer *explorer);
/* Runs the best few, and chooses again among them. */
bool measure_best(struct explorer *explorer);

#endif
