/* Commands that Weft suggests to the user. */
#ifndef TRANSFORMS_REPORT_SHELL_H
#define TRANSFORMS_REPORT_SHELL_H

#include "analyzer/base/text.h"

/* As one would type it into a shell. */
const char *command_text(struct arena *arena, struct strings words);

#endif
