/* Where a command's report goes. */
#ifndef TRANSFORMS_CLI_OUTPUT_H
#define TRANSFORMS_CLI_OUTPUT_H

#include "transforms/cli/invocation.h"

/* False, after an error, if the path leads to a file that the command has read. */
bool may_write(struct invocation *invocation, const char *path);
/* Replaces the file whole, or not at all. */
bool save_output(struct invocation *invocation, const struct file *report);
/* To the file of -o, or to standard output. */
bool deliver(struct invocation *invocation, const char *bytes, size_t size);
/* The same for what a function prints, unless that returns false. */
bool deliver_printed(struct invocation *invocation,
                     bool (*print)(struct invocation *invocation, const void *subject,
                                   FILE *stream),
                     const void *subject);

#endif
