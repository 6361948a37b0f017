/* Weft's own options: one table, from which they are read, described and completed. */
#ifndef TRANSFORMS_CLI_USAGE_OPTIONS_H
#define TRANSFORMS_CLI_USAGE_OPTIONS_H

#include "transforms/cli/invocation.h"

/* A set of options is the union of these. */
#define WITH(option) ((option_set)1 << OPTION_##option)
typedef uint64_t option_set;
_Static_assert(OPTION_COUNT <= 64, "an option_set has a bit for each option");

#define EVERY_OPTION (~(option_set)0)
/* Those on which the generated code depends. */
#define SHAPING_OPTIONS                                                                            \
  (WITH(TASKS) | WITH(CORES) | WITH(GPUS) | WITH(GRAIN) | WITH(UNROLL) | WITH(WIDTH) |             \
   WITH(INSTRUMENT) | WITH(PROFILE) | WITH(BUILD_FOLDER) | WITH(TO) | WITH(PLATFORM) |             \
   WITH(MAPPING))
/* Those of them that only place networks. */
#define PLACING_OPTIONS (WITH(PLATFORM) | WITH(MAPPING))
/* Those of a simulation. */
#define TRIAL_OPTIONS                                                                              \
  (WITH(RUN_ON) | WITH(HEIGHT) | WITH(ITEMS) | WITH(DEADLINE) | WITH(RUNS) | WITH(SEED))

/* Lists of these end with a null name. */
struct listed_value {
  const char *name;
  int meaning;
  const char *guess;  /* what a newcomer may type for it, or NULL */
  const char *suffix; /* that a format's files may end in, besides its name; or NULL */
};

enum referent { REFERENT_NONE, REFERENT_FILE, REFERENT_FOLDER, REFERENT_PLATFORM, REFERENT_TARGET };

struct option_form {
  const char *name, *purpose;
  const char *value;                  /* what the help calls it; NULL if the option takes none */
  const char *short_name;             /* NULL if it has no second name */
  const char *guess;                  /* what a newcomer may type for it, or NULL */
  const struct listed_value *choices; /* see choices_of() */
  enum referent referent;             /* what the value names */
  int least, most;                    /* of a number */
};

extern const struct option_form option_forms[OPTION_COUNT];

bool has_option(option_set options, enum option option);
bool is_long_option(const char *word);

/* The option that a word starts, or NULL. `*attached` is its value if the word holds that too. */
const struct option_form *find_option(const char *word, option_set accepted, const char **attached);

/* The values that it takes, or NULL if there is no list of them. */
const struct listed_value *choices_of(struct arena *arena, const struct option_form *form);
/* "text|json". */
const char *list_choices(struct arena *arena, const struct listed_value *choices);

/* The name of one of these options that the user gave, or NULL. */
const char *first_given(const struct invocation *invocation, option_set options);
/* Adds the words that would give these options again. */
void repeat_options(const struct invocation *invocation, option_set options, struct strings *words);

#endif
