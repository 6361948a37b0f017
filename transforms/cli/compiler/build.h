/* Runs the user's compilation, with some of its sources replaced. */
#ifndef TRANSFORMS_CLI_COMPILER_BUILD_H
#define TRANSFORMS_CLI_COMPILER_BUILD_H

#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/invocation.h"
#include "transforms/translate.h"

/* What is compiled in place of one source. */
struct replacement {
  size_t position; /* among the command's words */
  const struct translation *translation;
};

struct build {
  struct invocation *invocation;
  struct strings compiler; /* the words that start it */
  struct arguments arguments;
  struct {
    LIST(struct replacement);
  } replacements;
  bool has_pragmas; /* of Weft's, which the compiler does not know */
};

/* Returns the compiler's status. Without replacements, Weft becomes the compiler. */
int run_build(const struct build *build);

#endif
