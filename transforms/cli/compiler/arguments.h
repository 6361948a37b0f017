/* What a compiler's command line asks for. */
#ifndef TRANSFORMS_CLI_COMPILER_ARGUMENTS_H
#define TRANSFORMS_CLI_COMPILER_ARGUMENTS_H

#include "analyzer/base/arena.h"
#include "transforms/cli/compiler/flags.h"

struct arguments {
  const char *folder;   /* where the command runs: empty for here, or with a final slash */
  struct strings words; /* with response files expanded */
  struct {
    LIST(size_t);
  } sources;       /* which words name C files */
  unsigned traits; /* of all its flags together */
  bool preprocesses, has_link_input, has_standard_input;
  const char *output, *dependency_file; /* NULL unless named */
  struct strings for_parser, for_generated, for_join;
};

/* The paths in `for_parser` are as seen from here. */
struct arguments read_arguments(struct arena *arena, const char *folder, struct strings words);

/* Whether the word is a flag whose value follows it. */
bool takes_next_word(const char *word);

#endif
