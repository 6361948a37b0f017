/* From a block, or from DOL's lists, to a finished network. */
#include "analyzer/network/block/builder.h"

struct namesakes {
  int count, named;
};

/* The second turn numbers what the first has counted. */
static void number_name(struct arena *arena, struct map *names, const char **name, int turn) {
  void **slot = map_name_slot(arena, names, *name);
  struct namesakes *namesakes = *slot ? *slot : (*slot = NEW(arena, struct namesakes, 0));
  namesakes->count += !turn;
  if (turn && namesakes->count > 1)
    *name = format(arena, "%s_%d", *name, namesakes->named++);
}

static void number_names(struct arena *arena, const struct network *network) {
  struct map processes = {0}, channels = {0};
  for (int turn = 0; turn < 2; turn++) {
    EACH (process, network->processes)
      number_name(arena, &processes, &process->name, turn);
    EACH (channel, network->channels)
      number_name(arena, &channels, &channel->name, turn);
  }
}

static bool is_said(const struct diagnostics *diagnostics, const struct diagnostic *diagnostic) {
  EACH (each, *diagnostics)
    if (each->place.file == diagnostic->place.file &&
        each->place.offset == diagnostic->place.offset && each->severity >= diagnostic->severity)
      return true;
  return false;
}

/* Faults may lie in the arms that the first run did not take. Only its messages are kept. */
static void try_other_arms(struct world *world, struct diagnostics *diagnostics) {
  const struct diagnostics earlier = *diagnostics, found = run_builder(world, true).diagnostics;
  bool is_new = false;
  EACH (diagnostic, found) {
    is_new = diagnostic->severity == SEVERITY_NOTE ? is_new : !is_said(&earlier, diagnostic);
    if (is_new)
      APPEND(diagnostics->arena, diagnostics, *diagnostic);
  }
  rerun_block(world);
}

static struct builder start_network(struct conducts *conducts, struct diagnostics *diagnostics,
                                    struct network *network, bool starts_fresh) {
  network->world = new_world(conducts, network);
  network->world->starts_fresh = starts_fresh;
  struct builder builder = run_builder(network->world, false);
  if (builder.guesses && network->block)
    try_other_arms(network->world, &builder.diagnostics);
  *network = *builder.network;
  builder.network = network;
  EACH (diagnostic, builder.diagnostics)
    APPEND(diagnostics->arena, diagnostics, *diagnostic);
  return builder;
}

static bool runs_first(const struct program *program, const struct function *function) {
  EACH (unit, *program)
    EACH (other, (*unit)->functions)
      if ((*other)->is_constructor)
        return false;
  return equal(function->name, "main") && !function->mentions;
}

struct network *read_network(struct conducts *conducts, struct diagnostics *diagnostics,
                             const struct function *function, const struct statement *block) {
  struct arena *arena = conducts->bounder.effects->arena;
  struct network *network = NEW(arena, struct network, function->name, block->place,
                                .function = function, .block = block);
  const struct builder builder = start_network(conducts, diagnostics, network,
                                               runs_first(analysed_program(conducts), function));
  number_names(arena, network);
  if (!network->shape.subject)
    settle_ends(&builder, diagnostics);
  return network;
}

void complete_dol_network(struct conducts *conducts, struct diagnostics *diagnostics,
                          struct network *network) {
  start_network(conducts, diagnostics, network, true);
}
