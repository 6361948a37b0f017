/* Which compiler does the real work. */
#ifndef TRANSFORMS_CLI_COMPILER_IDENTITY_H
#define TRANSFORMS_CLI_COMPILER_IDENTITY_H

#include "analyzer/base/arena.h"

/* The words that start it: $WEFT_CC, or cc. */
struct strings compiler_words(struct arena *arena);

/* The flags under which the parser has its macros, if it is gcc; otherwise none. */
struct strings pass_for_compiler(struct arena *arena);

#endif
