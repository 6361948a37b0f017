/* What the user asked for, and the commands that do it. */
#ifndef TRANSFORMS_CLI_INVOCATION_H
#define TRANSFORMS_CLI_INVOCATION_H

#include "analyzer/base/diagnostic.h"
#include "transforms/emit/target.h"

enum exit_status { STATUS_FINE, STATUS_FINDING, STATUS_ERROR };

enum option {
  OPTION_FOLDER,
  OPTION_IN_PLACE,
  OPTION_CHECK,
  OPTION_UNDO,
  OPTION_GENERATED,
  OPTION_FORMAT,
  OPTION_PASSES,
  OPTION_CHART_FORMAT,
  OPTION_PAGE_FORMAT,
  OPTION_MODEL,
  OPTION_OUTPUT,
  OPTION_CHOICE,
  OPTION_COMPARED,
  OPTION_REPORT_FORMAT,
  OPTION_TASKS,
  OPTION_CORES,
  OPTION_GPUS,
  OPTION_GRAIN,
  OPTION_UNROLL,
  OPTION_WIDTH,
  OPTION_INSTRUMENT,
  OPTION_PROFILE,
  OPTION_BUILD_FOLDER,
  OPTION_TO,
  OPTION_PLATFORM,
  OPTION_MAPPING,
  OPTION_RUN_ON,
  OPTION_HEIGHT,
  OPTION_ITEMS,
  OPTION_DEADLINE,
  OPTION_RUNS,
  OPTION_SEED,
  OPTION_VARY,
  OPTION_BUDGET,
  OPTION_MEASURE,
  OPTION_ARGUMENTS,
  OPTION_TIME_LIMIT,
  OPTION_EXPLAIN,
  OPTION_REQUIRE_REGIONS,
  OPTION_HELP,
  OPTION_VERSION,
  OPTION_COUNT
};

enum report_format { REPORT_TEXT, REPORT_JSON, REPORT_SVG, REPORT_HTML };

struct setting {
  bool given;
  const char *value;     /* if the option takes one */
  int choice;            /* what the value means, if it is a number or one of a list */
  struct strings values; /* of each time that it was given */
};

struct invocation {
  struct arena *arena;
  char **command; /* as Weft was started */
  struct setting options[OPTION_COUNT];
  struct strings files;
  struct strings compiler_arguments;
  struct strings program; /* to run, with its arguments */
  const char *include_folder, *library;
  struct strings read_paths; /* of the files that it has read, which no output may replace */
  bool places_networks_itself;
  struct diagnostics diagnostics; /* not yet printed */
};

/* That of --to, or the usual one. */
const struct target *chosen_target(const struct invocation *invocation);

/* The number that an option was given, or else the usual one. */
int number_or(const struct setting *setting, int usual);

/* Reads a file that the user has named. NULL after an error. */
const struct file *read_input(struct invocation *invocation, const char *path);

/* Adds an error that has no place in a source, and returns false. */
PRINTF_LIKE(2) bool reject(struct invocation *invocation, const char *pattern, ...);

/* Warns that the user gave an option which changes nothing, and says when that is. */
void warn_of_idle(struct invocation *invocation, const char *option, const char *when);

/* Passes on a message. Under --require-regions, what Weft could not honour is an error. */
void report(struct invocation *invocation, struct diagnostic diagnostic);

/* Prints the diagnostics on stderr and forgets them. Remarks and their notes need --explain. */
void flush_diagnostics(struct invocation *invocation);

/* One that understands escape sequences. */
bool is_terminal(int descriptor);
/* Whether this descriptor is such a terminal, and the user has not declined colour. */
bool wants_colour(int descriptor);

/* Each returns the exit status. */
int run_cc(struct invocation *invocation);
int run_check(struct invocation *invocation);
int run_diff(struct invocation *invocation);
int run_explore(struct invocation *invocation);
int run_graph(struct invocation *invocation);
int run_map(struct invocation *invocation);
int run_report(struct invocation *invocation);
int run_rewrite(struct invocation *invocation);
int run_simulate(struct invocation *invocation);
int run_verify(struct invocation *invocation);

#endif
