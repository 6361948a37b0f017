/* Names a file's regions, has each printed, and says what became of it. */
#ifndef TRANSFORMS_PROJECT_PRINTING_H
#define TRANSFORMS_PROJECT_PRINTING_H

#include "transforms/project/members.h"

/* For for_members(). */
void emit_file(void *subject);

#endif
