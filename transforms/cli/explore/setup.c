/* From the options to a search, and from a design back to options. */
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/cli/inputs/models.h"
#include "transforms/cli/inputs/placing.h"
#include "transforms/cli/usage/options.h"

#include <unistd.h>

enum { USUAL_BUDGET = 200, EVERY_COUNT_UP_TO = 8 };

static struct strings usual_axes(const struct explorer *explorer) {
  struct arena *arena = explorer->invocation->arena;
  struct text cores = {.arena = arena};
  for (int count = 1; count < explorer->cores; count += count < EVERY_COUNT_UP_TO ? 1 : count)
    text_print(&cores, "%d,", count);
  struct strings axes = {0};
  if (explorer->search.board->is_this_machine)
    APPEND(arena, &axes, format(arena, "cores=%s%d", text_string(&cores), explorer->cores));
  const struct target *target = chosen_target(explorer->invocation);
  if (!target->forms_agents || target->has_nodes) /* or else a run sizes the agents' FIFOs */
    APPEND(arena, &axes, "fifo:*=given,1x..256x*4");
  APPEND(arena, &axes, "mapping=given,auto");
  return axes;
}

static bool is_defined_by_flags(const struct invocation *invocation, const char *name) {
  const char *joined = format(invocation->arena, "-D%s=", name), *before = "";
  EACH (word, invocation->compiler_arguments) {
    if (starts_with(format(invocation->arena, "%s%s=", equal(before, "-D") ? "-D" : "", *word),
                    joined))
      return true;
    before = *word;
  }
  return false;
}

static bool complete_axis(struct explorer *explorer, struct axis *axis) {
  struct invocation *invocation = explorer->invocation;
  const struct board *board = explorer->search.board;
  if (axis->kind == AXIS_CORES && !board->is_this_machine &&
      !chosen_target(invocation)->forms_agents)
    return reject(invocation,
                  "--vary cores: %s states its own; --vary mapping=auto tries fewer of its domains",
                  board->name);
  if (axis->kind == AXIS_MACRO && is_defined_by_flags(invocation, axis->name))
    return reject(invocation, "--vary %s: the flags after -- set it too", axis->name);
  EACH (level, *axis)
    if (axis->kind == AXIS_MAPPING && level->kind == LEVEL_WORD) {
      level->mapping = load_mapping(invocation, level->text, board);
      if (!level->mapping)
        return false;
    }
  return true;
}

static bool read_space(struct explorer *explorer) {
  struct invocation *invocation = explorer->invocation;
  struct space *space = &explorer->search.space;
  const struct setting *vary = &invocation->options[OPTION_VARY];
  const struct strings axes = vary->given ? vary->values : usual_axes(explorer);
  EACH (text, axes)
    if (!add_axis(&invocation->diagnostics, space, *text, explorer->search.board) ||
        !complete_axis(explorer, &space->items[space->count - 1]))
      return false;
  return true;
}

/* The axes and every design depend on the target, so it is settled first. */
static void settle_target(struct invocation *invocation) {
  struct invocation probe = *invocation;
  probe.places_networks_itself = true;
  probe.diagnostics = (struct diagnostics){.arena = invocation->arena};
  probe.options[OPTION_MAPPING] = (struct setting){0};
  if (may_imply_agents(invocation) && translate_for_models(&probe, &(struct inputs){0}))
    invocation->options[OPTION_TO] = probe.options[OPTION_TO];
}

bool open_explorer(struct explorer *explorer, struct invocation *invocation) {
  const struct setting *options = invocation->options;
  struct prediction_wishes wishes;
  if (!read_prediction_wishes(invocation, &wishes))
    return false;
  settle_target(invocation);
  *explorer = (struct explorer){
      invocation,
      {invocation->arena, .board = wishes.host, .deadline = wishes.trial.deadline,
       .seed = wishes.trial.seed,
       .budget = (size_t)number_or(&options[OPTION_BUDGET], USUAL_BUDGET),
       .crew = {invocation->command, is_terminal(STDERR_FILENO)}, .load = load_variant,
       .loader = explorer},
      {.search = &explorer->search},
      .messages.arena = invocation->arena,
      .cores = chosen_platform(invocation, (struct platform){.cores = available_cores()}).cores};
  if (options[OPTION_MAPPING].given)
    explorer->search.given = load_mapping(invocation, options[OPTION_MAPPING].value, wishes.host);
  return !has_errors(&invocation->diagnostics) && read_space(explorer);
}

int planned_cores(const struct explorer *explorer, const struct design *design) {
  const struct level *level = level_on(&explorer->search.space, design->positions, AXIS_CORES);
  if (level)
    return (int)level->number;
  return explorer->search.board->is_this_machine ||
                 explorer->invocation->options[OPTION_CORES].given
             ? explorer->cores
             : 0;
}

struct strings build_arguments(const struct explorer *explorer, const struct design *design,
                               const char *mapping) {
  const struct invocation *invocation = explorer->invocation;
  struct arena *arena = invocation->arena;
  struct strings words = {0};
  ADD_WORDS(arena, &words, "cc");
  repeat_options(invocation, SHAPING_OPTIONS & ~(WITH(CORES) | WITH(MAPPING)), &words);
  if (planned_cores(explorer, design))
    ADD_WORDS(arena, &words, "--cores", format(arena, "%d", planned_cores(explorer, design)));
  if (mapping)
    ADD_WORDS(arena, &words, "--mapping", mapping);
  add_macro_flags(arena, &explorer->search.space, design->positions, &words);
  add_words(arena, &words, invocation->files.items, invocation->files.count);
  add_words(arena, &words, invocation->compiler_arguments.items,
            invocation->compiler_arguments.count);
  return words;
}
