/* The FILE operands of a command: read, translated, and planned for. */
#ifndef TRANSFORMS_CLI_INPUTS_H
#define TRANSFORMS_CLI_INPUTS_H

#include "transforms/cli/invocation.h"
#include "transforms/rewrite/changes.h"
#include "transforms/translate.h"

struct inputs {
  struct translations translations;
  struct {
    LIST(const struct file *);
  } stored; /* for each translation, its file as it is on disk */
};

/* Each of these is false if it met an error, which is then among the invocation's diagnostics. */

/* Leaves out generated files, and a file that was named before. */
bool load_inputs(struct invocation *invocation, struct inputs *inputs);
bool translate_inputs(struct invocation *invocation, struct inputs *inputs);
/* The changes that put the results into `folder`, or in place if that is NULL. */
bool plan_inputs(struct invocation *invocation, const struct inputs *inputs, const char *folder,
                 struct changes *changes);

/* Adds one source, less any lines of an earlier rewrite. */
bool add_input(struct invocation *invocation, struct inputs *inputs, const struct file *stored,
               struct strings flags);

#endif
