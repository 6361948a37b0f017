/* The platforms that come with Weft. */
#ifndef TRANSFORMS_CLI_INPUTS_PLATFORMS_H
#define TRANSFORMS_CLI_INPUTS_PLATFORMS_H

#include "transforms/cli/invocation.h"

/* Each is NAME.json there. */
const char *platform_folder(const struct invocation *invocation);
/* Their names, sorted. */
struct strings installed_platforms(const struct invocation *invocation);

#endif
