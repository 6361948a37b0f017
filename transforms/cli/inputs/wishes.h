/* The options about task graphs and image regions, and the processors to plan for. */
#ifndef TRANSFORMS_CLI_INPUTS_WISHES_H
#define TRANSFORMS_CLI_INPUTS_WISHES_H

#include "transforms/cli/invocation.h"
#include "transforms/translate.h"

/* What a rewrite that may be committed plans for, so that it is the same on every machine. */
enum { PORTABLE_CORES = 4 };

/* The chosen one; but a command that only plans may give GPUs to the usual one, which has none. */
const struct target *target_for(const struct invocation *invocation, struct platform platform);
/* As if the user had given --to agents. */
void imply_agents(struct invocation *invocation);
/* Has networks placed on this machine, unless there is a --platform. */
void imply_host(struct invocation *invocation);
/* Whether there is a --platform, and no --to that says what is to run on it. */
bool may_imply_agents(const struct invocation *invocation);

/* `usual`, but for what --cores and --gpus say. */
struct platform chosen_platform(const struct invocation *invocation, struct platform usual);

/* The request has its other wishes already. */
struct image_wishes image_wishes_of(const struct invocation *invocation,
                                    const struct request *request);

/* For a command that may see only a part of a project. */
void report_unmet_wishes(struct invocation *invocation, const struct translations *translations,
                         enum severity severity);

/* Each of these is false after an error. */

/* Whether each --tasks has the form [FILE:]FUNCTION. */
bool check_wishes(struct invocation *invocation);
/* Whether --gpus suits the target. A command that only plans may have GPUs under any. */
bool check_gpus(struct invocation *invocation, bool only_plans);
bool read_wishes(struct invocation *invocation, int usual_cores, struct task_wishes *wishes);
/* Whether the translated files define every function that --tasks names. */
bool find_wished_functions(struct invocation *invocation, const struct translations *translations);

#endif
