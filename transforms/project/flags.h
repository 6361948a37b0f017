/* What a file's regions owe to its flags, and where the header that tests them goes. */
#ifndef TRANSFORMS_PROJECT_FLAGS_H
#define TRANSFORMS_PROJECT_FLAGS_H

#include "transforms/project/members.h"

/* For for_members(). */
void configure(void *subject);

/* NULL, or why a function's regions cannot be guarded: the flags of some file cannot be tested. */
const struct refusal *find_obstacle(struct member *member, const struct units *relied_on);

#endif
