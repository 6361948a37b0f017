/* A DOL application among the compiler's arguments. */
#ifndef TRANSFORMS_CLI_COMPILER_DOL_H
#define TRANSFORMS_CLI_COMPILER_DOL_H

#include "transforms/cli/compiler/build.h"

/* Puts the generated files, as replacements, in place of an XML operand. `flags` are the parser's.
 * False after an error. */
bool expand_dol_operand(struct build *build, struct strings flags);

#endif
