/* The things that names stand for, and what static variables hold at first. */
#include "analyzer/network/machine/machine.h"

#include <string.h>

enum { INITIALIZER_STEPS = 1 << 22 };

static const void *shared_name(struct world *world, const char *name) {
  void **slot = map_slot(world->arena, &world->names, name, strlen(name) + 1);
  return *slot ? *slot : (*slot = slot);
}

struct datum address_of_text(struct world *world, const char *text, struct place place) {
  const struct thing pattern = {"a string", place, -1, LASTING, .text = text, .is_literal = true};
  return start_of_thing(world,
                        number_of_thing(world, text ? shared_name(world, text) : NULL, 1, pattern));
}

struct datum address_of_state(struct world *world, const char *name) {
  const struct thing pattern = {name, .size = 1, .depth = LASTING};
  return start_of_thing(world, number_of_thing(world, shared_name(world, name), 2, pattern));
}

struct datum address_of_function(struct world *world, const struct function *function) {
  const struct thing pattern = {function->name, function->place, -1, LASTING, .function = function};
  return start_of_thing(world, number_of_thing(world, function, 0, pattern));
}

static bool is_scalar_variable(const struct thing *thing) {
  return thing->variable && !is_aggregate(thing->variable->type);
}

const char *name_behind(struct arena *arena, const struct thing *holder) {
  return is_scalar_variable(holder) ? holder->name : format(arena, "%s->...", holder->name);
}

/* A helper's own variable says less than its caller's, and a member less than a variable. */
void name_after_holder(struct world *world, int number, int holder_number) {
  struct thing *thing = &world->things.items[number];
  const struct thing *holder = &world->things.items[holder_number];
  const bool is_helpers = holder->variable && is_local(holder->variable) &&
                          holder->variable->function != world->network->function;
  const int score = (is_helpers ? 2 * (holder->depth + 1) : 0) + !is_scalar_variable(holder);
  if (score >= thing->namelessness || thing == holder)
    return;
  thing->name = name_behind(world->arena, holder);
  thing->namelessness = score;
}

/* The definition, if it says what the variable holds when the network's code starts. */
static const struct variable *trusted_definition(struct world *world,
                                                 const struct variable *variable) {
  struct effects *effects = world->conducts->bounder.effects;
  const struct variable *definition = variable_definition(effects->program, variable);
  if (!definition || definition->has_hidden_uses || definition->type->size < 0)
    return NULL;
  const bool is_closed = definition->storage == STORAGE_STATIC || is_wholly_seen(effects->program);
  if (is_const(definition->type) || (world->starts_fresh && (is_closed || !world->network->block)))
    return definition;
  return constant_definition(effects, definition);
}

static void set_initial_value(struct world *world, const struct variable *variable,
                              struct datum address) {
  const struct variable *definition = trusted_definition(world, variable);
  if (!definition)
    return;
  struct machine machine = {world, world->arena, THE_INITIALIZERS, .steps_left = INITIALIZER_STEPS};
  push_datum(&machine, address);
  start_routine(&machine, routine_of_initializer(world, definition));
  run_machine(&machine);
  EACH (piece, machine.memory.pieces)
    if (machine.halt == HALT_RETURNED)
      write_piece(world->arena, &world->initial, piece->extent, piece->datum);
}

struct datum address_of_variable(struct machine *machine, const struct variable *variable) {
  struct world *world = machine->world;
  const int depth = is_local(variable) ? depth_of_call(machine) : LASTING;
  const void *key =
      variable->storage == STORAGE_EXTERNAL ? shared_name(world, variable->name) : variable;
  const size_t count = world->things.count;
  const int thing =
      number_of_thing(world, key, depth,
                      (struct thing){variable->name, variable->place, variable->type->size, depth,
                                     .variable = variable});
  if ((size_t)thing == count && !is_local(variable))
    set_initial_value(world, variable, start_of_thing(world, thing));
  return start_of_thing(world, thing);
}
