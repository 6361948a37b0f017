#include "transforms/cli/inputs/wishes.h"

#include "analyzer/base/suggestion.h"
#include "transforms/network/placement.h"
#include "transforms/project/glance.h"
#include "transforms/project/task_files.h"

#include <string.h>

enum { USUAL_LINE_WIDTH = 1920 };

struct platform chosen_platform(const struct invocation *invocation, struct platform usual) {
  if (!usual.gpus && chosen_target(invocation)->most_gpus)
    usual.gpus = 1;
  return (struct platform){number_or(&invocation->options[OPTION_CORES], usual.cores),
                           number_or(&invocation->options[OPTION_GPUS], usual.gpus)};
}

/* A forgotten value would take the next word, a flag or a file, for a function. */
bool check_wishes(struct invocation *invocation) {
  EACH (wish, invocation->options[OPTION_TASKS].values)
    if (!*wished_function(*wish) || **wish == ':' || strpbrk(wished_function(*wish), "-./,() \t"))
      return reject(invocation, "--tasks takes one [FILE:]FUNCTION, not '%s'; it may be repeated",
                    *wish);
  return true;
}

static const struct target *first_with_gpus(void) {
  const struct target *const *target = targets;
  while (!(*target)->most_gpus)
    target++;
  return *target;
}

bool check_gpus(struct invocation *invocation, bool only_plans) {
  const struct target *target = chosen_target(invocation);
  const int gpus = chosen_platform(invocation, (struct platform){0}).gpus;
  if (!target->most_gpus)
    return !gpus || only_plans ||
           reject(invocation, "--gpus %d needs --to %s", gpus, first_with_gpus()->name);
  return (gpus >= 1 && gpus <= target->most_gpus) ||
         reject(invocation, "under --to %s, --gpus takes a number from 1 to %d, not '%d'",
                target->name, target->most_gpus, gpus);
}

const struct target *target_for(const struct invocation *invocation, struct platform platform) {
  const struct target *target = chosen_target(invocation);
  return platform.gpus && target == targets[0] ? first_with_gpus() : target;
}

bool read_wishes(struct invocation *invocation, int usual_cores, struct task_wishes *wishes) {
  const struct setting *options = invocation->options;
  *wishes = (struct task_wishes){
      .functions = options[OPTION_TASKS].values,
      .platform = chosen_platform(invocation, (struct platform){.cores = usual_cores}),
      .grain = number_or(&options[OPTION_GRAIN], USUAL_GRAIN),
      .instruments = options[OPTION_INSTRUMENT].given,
      .wants_advice = options[OPTION_EXPLAIN].given};
  const char *path = options[OPTION_PROFILE].value;
  if (!path)
    return true;
  const struct file *file = read_input(invocation, path);
  if (!file)
    return false;
  wishes->profile = read_profile(&invocation->diagnostics, file);
  return wishes->profile;
}

void imply_agents(struct invocation *invocation) {
  int index = 0;
  while (!targets[index]->forms_agents)
    index++;
  struct setting *setting = &invocation->options[OPTION_TO];
  *setting = (struct setting){true, targets[index]->name, .choice = index};
  APPEND(invocation->arena, &setting->values, setting->value);
}

void imply_host(struct invocation *invocation) {
  if (!invocation->options[OPTION_PLATFORM].given)
    invocation->options[OPTION_PLATFORM].value = "host";
}

bool may_imply_agents(const struct invocation *invocation) {
  return invocation->options[OPTION_PLATFORM].given && !invocation->options[OPTION_TO].given;
}

/* Those of the domains that are not kept for I/O; if all are, of those. */
static int computing_cores(const struct board *board) {
  int cores[2] = {0};
  EACH (domain, board->domains)
    cores[domain->does_io] += domain->cores;
  return cores[0] ? cores[0] : cores[1];
}

/* A platform's cores count only if they are not this machine's, and nothing else is asked. */
static int cores_for_agents(const struct invocation *invocation, const struct request *request) {
  const struct board *board = request->placement ? request->placement->board : NULL;
  if (!board || board->is_this_machine || invocation->options[OPTION_CORES].given)
    return request->tasks.platform.cores;
  return computing_cores(board);
}

struct image_wishes image_wishes_of(const struct invocation *invocation,
                                    const struct request *request) {
  return (struct image_wishes){
      .gpu_count = request->tasks.platform.gpus,
      .agent_cores =
          chosen_target(invocation)->forms_agents ? cores_for_agents(invocation, request) : 0,
      .line_width = number_or(&invocation->options[OPTION_WIDTH], USUAL_LINE_WIDTH),
      .round_steps = number_or(&invocation->options[OPTION_UNROLL], 0)};
}

static const char *why_unmet(struct arena *arena, const struct translations *translations,
                             const char *wish) {
  const char *name = wished_function(wish);
  struct strings names = {0};
  bool has_file = false;
  EACH (translation, *translations) {
    const char *path = translation->file->path;
    if (has_string(&translation->functions, name))
      return format(arena, "--tasks %s: '%s' is in %s", wish, name, path);
    if (!wish_covers(wish, path))
      continue;
    has_file = true;
    const struct strings functions = translation->functions.count
                                         ? translation->functions
                                         : apparent_functions(arena, translation->file);
    EACH (function, functions)
      if (!equal(*function, name))
        APPEND(arena, &names, *function);
  }
  if (!has_file && name != wish)
    return format(arena, "--tasks %s: that file is not among the inputs", wish);
  return format(arena, "--tasks %s: no input defines '%s'%s", wish, name,
                hint_among(arena, name, &names));
}

/* A file that did not parse has its own message. */
static bool may_meet(const struct translation *translation, const char *wish) {
  const struct strings wishes = {.items = &wish, .count = 1};
  EACH (wrapper, translation->wrappers)
    if (may_meet(wrapper->rewrite, wish))
      return true;
  return has_errors(&translation->diagnostics)
             ? may_hold_wish(translation->file, &wishes)
             : has_string(&translation->functions, wished_function(wish)) &&
                   wish_covers(wish, translation->file->path);
}

static bool may_be_met(const struct translations *translations, const char *wish) {
  EACH (translation, *translations)
    if (may_meet(translation, wish))
      return true;
  return false;
}

void report_unmet_wishes(struct invocation *invocation, const struct translations *translations,
                         enum severity severity) {
  EACH (wish, invocation->options[OPTION_TASKS].values)
    if (!may_be_met(translations, *wish))
      diagnose(&invocation->diagnostics, severity, (struct place){0}, "%s",
               why_unmet(invocation->arena, translations, *wish));
}

bool find_wished_functions(struct invocation *invocation, const struct translations *translations) {
  EACH (wish, invocation->options[OPTION_TASKS].values)
    if (!may_be_met(translations, *wish))
      return reject(invocation, "%s", why_unmet(invocation->arena, translations, *wish));
  return true;
}
