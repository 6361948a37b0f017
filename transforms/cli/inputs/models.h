/* What the commands that check or simulate networks share. Each is false after an error. */
#ifndef TRANSFORMS_CLI_INPUTS_MODELS_H
#define TRANSFORMS_CLI_INPUTS_MODELS_H

#include "transforms/cli/inputs/inputs.h"
#include "transforms/network/prediction.h"

/* Translates the FILE operands for a command that makes no code. If they have no network to put on
 * a --platform, their image calls become agents. */
bool translate_for_models(struct invocation *invocation, struct inputs *inputs);
/* The same, but it is an error if they have no network. */
bool load_networks(struct invocation *invocation, struct networks *networks);
/* The same, for a caller that wants the files too. */
bool translate_networks(struct invocation *invocation, struct inputs *inputs,
                        struct networks *networks);

/* From --use-profile, --cores, --run-on, --width, --height, --items, --deadline, --runs and --seed.
 */
bool read_prediction_wishes(struct invocation *invocation, struct prediction_wishes *wishes);

#endif
