/* The files of a command: read, translated, and planned for. */
#ifndef TRANSFORMS_CLI_INPUTS_INPUTS_H
#define TRANSFORMS_CLI_INPUTS_INPUTS_H

#include "analyzer/base/map.h"
#include "transforms/cli/compiler/database.h"
#include "transforms/cli/inputs/wishes.h"
#include "transforms/cli/usage/options.h"
#include "transforms/rewrite/changes.h"
#include "transforms/translate.h"

struct inputs {
  struct translations translations; /* the named ones first */
  struct {
    LIST(const struct file *);
  } stored;        /* for each translation, its file as it is on disk */
  struct map seen; /* by real path */
  bool is_whole_project;
  bool only_models; /* the command builds nothing from them */
};

/* Each of these is false if it met an error, which is then among the invocation's diagnostics. */

/* The FILE operands, and with -p the rest of the project. Leaves out generated files, and a file
 * that was named before. */
bool load_inputs(struct invocation *invocation, struct inputs *inputs);
/* Keeps the files that were asked for, and those that their regions rely on. */
bool translate_inputs(struct invocation *invocation, struct inputs *inputs, int usual_cores);
/* The changes that put the results into `folder`, or in place if that is NULL. */
bool plan_inputs(struct invocation *invocation, const struct inputs *inputs, const char *folder,
                 struct changes *changes);

/* Warns of each of these options that was given, unless the translated files have a network. Not
 * for `weft cc`, which gets the same options for every file of a build. */
void warn_unless_networks(struct invocation *invocation, const struct inputs *inputs,
                          option_set options);

/* Adds one named source, less any lines of an earlier rewrite. */
bool add_input(struct invocation *invocation, struct inputs *inputs, const struct file *stored,
               struct strings flags);
/* Adds the project's other sources. One that cannot be used is an error only if all are wanted. */
void add_project(struct invocation *invocation, struct inputs *inputs,
                 const struct database *database, struct strings more_flags);

bool make_request(struct invocation *invocation, int usual_cores, struct request *request);
/* Passes on a file's messages. If it could not be parsed they are warnings, ending with its `fate`.
 */
void report_leniently(struct invocation *invocation, const struct translation *translation,
                      const char *fate);

#endif
