/* Mends the rule that a compiler wrote for make while it read from the workspace. */
#ifndef TRANSFORMS_CLI_COMPILER_DEPENDENCIES_H
#define TRANSFORMS_CLI_COMPILER_DEPENDENCIES_H

#include "transforms/cli/programs/workspace.h"

struct rule_repair {
  struct alias alias;
  const char *header;   /* the generated one, which only ever existed in the workspace */
  struct strings extra; /* what the rewrite read, of which the compiler may not know */
};

/* Does nothing unless the file exists and names the alias. False after an error. */
bool repair_rule(struct diagnostics *diagnostics, const char *path,
                 const struct rule_repair *repair);

#endif
