/* Weft's commands: one table, from which they are run, described and completed. */
#ifndef TRANSFORMS_CLI_USAGE_COMMANDS_H
#define TRANSFORMS_CLI_USAGE_COMMANDS_H

#include "transforms/cli/usage/options.h"

/* What a command takes besides its options. */
enum operands {
  OPERANDS_FILES,    /* and after `--`, a compiler's arguments */
  OPERANDS_COMPILER, /* all but Weft's long options is the compiler's */
  OPERANDS_PROGRAM,  /* from `--` or the first operand on, every word is a program's */
};

struct command {
  const char *name, *usage, *purpose;
  const char *details; /* for its help, after the purpose */
  const char *example;
  int (*run)(struct invocation *invocation);
  option_set options;
  enum operands operands;
  bool makes_code; /* so only --to changes its target */
};

/* The last has a null name. */
extern const struct command commands[];

/* NULL if there is none. */
const struct command *find_command(const char *name);

/* Takes out and returns the first word that is neither an option nor its value; NULL if none. */
const char *take_first_operand(struct strings *words);

/* ---- parsing.c ---- */

/* Sorts the words into options and operands. False after an error. */
bool parse_arguments(struct invocation *invocation, const struct command *command,
                     struct strings words);

/* ---- mistakes.c. Each adds an error that says what was probably meant, and returns false. ---- */

bool reject_command(struct invocation *invocation, const char *word);
/* `command` is NULL if the user has named none. */
bool reject_option(struct invocation *invocation, const struct command *command, const char *word);
bool reject_choice(struct invocation *invocation, const struct option_form *form, const char *word);

/* ---- help.c ---- */

void describe_weft(FILE *stream);
void describe_command(struct arena *arena, const struct command *command);

/* ---- completion.c ---- */

/* For bash. `line` is what was typed up to the cursor, and `stub` the end of it that bash replaces.
 * Prints "files", "folders" or "nothing", which is what to offer if no line follows; then each word
 * that may replace the stub. */
void print_completions(struct invocation *invocation, const char *line, const char *stub);

#endif
