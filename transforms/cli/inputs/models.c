#include "transforms/cli/inputs/models.h"

#include "transforms/cli/inputs/placing.h"
#include "transforms/report/graph/network_graphs.h"

#include <math.h>
#include <stdlib.h>

static bool translate_afresh(struct invocation *invocation, struct inputs *inputs) {
  *inputs = (struct inputs){.only_models = true};
  return load_inputs(invocation, inputs) && translate_inputs(invocation, inputs, available_cores());
}

bool translate_for_models(struct invocation *invocation, struct inputs *inputs) {
  const size_t said = invocation->diagnostics.count;
  if (!translate_afresh(invocation, inputs))
    return false;
  if (!may_imply_agents(invocation) || all_networks(invocation->arena, &inputs->translations).count)
    return true;
  invocation->diagnostics.count = said;
  imply_agents(invocation);
  return translate_afresh(invocation, inputs);
}

bool translate_networks(struct invocation *invocation, struct inputs *inputs,
                        struct networks *networks) {
  if (!translate_for_models(invocation, inputs))
    return false;
  *networks = all_networks(invocation->arena, &inputs->translations);
  return networks->count ||
         reject(invocation,
                "there is no network in these files; put '#pragma weft network' before a block%s",
                chosen_target(invocation)->forms_agents
                    ? ". No image calls became agents either; --explain says why"
                    : ", or give --to agents for image calls");
}

bool load_networks(struct invocation *invocation, struct networks *networks) {
  return translate_networks(invocation, &(struct inputs){0}, networks);
}

static bool read_deadline(struct invocation *invocation, double *seconds) {
  const char *word = invocation->options[OPTION_DEADLINE].value;
  char *end;
  if (!word)
    return true;
  *seconds = strtod(word, &end) / 1000;
  return (!*end && *seconds > 0 && isfinite(*seconds)) ||
         reject(invocation, "--deadline takes a number of milliseconds above 0, not '%s'", word);
}

bool read_prediction_wishes(struct invocation *invocation, struct prediction_wishes *wishes) {
  const struct setting *options = invocation->options;
  struct task_wishes tasks;
  if (!read_wishes(invocation, available_cores(), &tasks))
    return false;
  *wishes = (struct prediction_wishes){
      tasks.profile,
      {options[OPTION_WIDTH].choice, options[OPTION_HEIGHT].choice, 0},
      options[OPTION_ITEMS].choice,
      read_platform(invocation, tasks.platform.cores),
      number_or(&options[OPTION_RUN_ON], tasks.platform.cores),
      {(uint64_t)options[OPTION_SEED].choice, .runs = options[OPTION_RUNS].choice}};
  if (wishes->host && !wishes->host->is_this_machine && options[OPTION_RUN_ON].given)
    return reject(invocation, "--run-on counts cores of this machine, but %s states its own",
                  wishes->host->name);
  return wishes->host && read_deadline(invocation, &wishes->trial.deadline);
}
