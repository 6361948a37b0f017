/* Weft's own options: one table, which both reads and describes them. */
#ifndef TRANSFORMS_CLI_OPTIONS_H
#define TRANSFORMS_CLI_OPTIONS_H

#include "transforms/cli/invocation.h"

/* A set of options is the union of these. */
#define WITH(option) ((option_set)1 << OPTION_##option)
typedef uint64_t option_set;
_Static_assert(OPTION_COUNT <= 64, "an option_set has a bit for each option");

/* The index of the first word that is neither an option nor its value; `words.count` if none. */
size_t first_operand(struct strings words);

/* What a command takes besides its options. */
enum operands {
  OPERANDS_FILES,    /* and after `--`, a compiler's arguments */
  OPERANDS_COMPILER, /* all but Weft's long options is the compiler's */
  OPERANDS_PROGRAM,  /* from `--` or the first operand on, every word is a program's */
};

/* Sorts the words into options and operands. */
bool parse_arguments(struct invocation *invocation, struct strings words, option_set accepted,
                     enum operands operands);

/* The name of one of these options that the user gave, or NULL. */
const char *first_given(const struct invocation *invocation, option_set options);

void describe_options(struct arena *arena, option_set accepted, enum operands operands);

#endif
