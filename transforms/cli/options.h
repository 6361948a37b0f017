/* Weft's own options: one table, which both reads and describes them. */
#ifndef TRANSFORMS_CLI_OPTIONS_H
#define TRANSFORMS_CLI_OPTIONS_H

#include "transforms/cli/invocation.h"

/* A set of options is the union of these. */
#define WITH(option) (1u << OPTION_##option)

/* The index of the first word that is neither an option nor its value; `words.count` if none. */
size_t first_operand(struct strings words);

/* Sorts the words into options, files and, after `--`, the compiler's arguments. With `as_compiler`
 * all but Weft's long options are the compiler's. */
bool parse_arguments(struct invocation *invocation, struct strings words, unsigned accepted,
                     bool as_compiler);

void describe_options(struct arena *arena, unsigned accepted, bool as_compiler);

#endif
