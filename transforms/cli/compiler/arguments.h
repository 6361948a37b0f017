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
  } sources, cpp_sources, /* which words name C or C++ files, and which of those C++ */
      device_files;       /* and which a NAME.weft.cu */
  const char *language;   /* the value of the last -x, or "none" */
  unsigned traits;        /* of all its flags together */
  bool preprocesses, has_link_input, has_standard_input;
  bool has_other_operand;               /* than those above, such as an object or an archive */
  const char *output, *dependency_file; /* NULL unless named */
  struct strings for_parser, for_generated, for_device_file, for_join;
};

/* The paths in `for_parser` are as seen from here. */
struct arguments read_arguments(struct arena *arena, const char *folder, struct strings words);

/* `language` is as in the arguments. */
bool is_cpp_source(const char *path, const char *language);
/* The flags for the parser, with one more for a C++ file. */
struct strings in_language(struct arena *arena, struct strings flags, bool is_cpp);

/* Whether the word is a flag whose value follows it. */
bool takes_next_word(const char *word);

#endif
