/* The one part of `weft verify` that knows images: it reads recordings as frames. */
#ifndef TRANSFORMS_CLI_VERIFY_FRAMES_H
#define TRANSFORMS_CLI_VERIFY_FRAMES_H

#include "transforms/cli/verify/difference.h"
#include "transforms/cli/verify/journal.h"

#include <sys/types.h>

/* Describes how two recordings differ, given the offset at which they part. One of them may be
 * NULL, for a channel on which nothing was sent. */
void add_frame_difference(struct differences *differences, const struct recording *original,
                          const struct recording *rewritten, off_t offset);

/* "3 frames". */
const char *describe_recordings(struct arena *arena, struct recordings recordings);

#endif
