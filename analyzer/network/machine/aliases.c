/* Pointers that the machine does not know. It takes them not to overwrite other pointers. */
#include "analyzer/network/machine/prospects.h"

#include <limits.h>

enum { PIECES_PER_STEP = 16 };

static bool is_stream(const struct variable *variable) {
  return variable && variable->is_from_system && starts_with(variable->name, "std");
}

static struct datum new_stand_in(struct machine *machine, int doubt, struct thing pattern) {
  struct world *world = machine->world;
  pattern.size = -1;
  pattern.depth = LASTING;
  pattern.is_foreign = true;
  pattern.prospects = world->doubts.items[doubt].prospects;
  pattern.unset = origin_of_doubt(world, doubt);
  const int thing = number_of_thing(world, machine->at, ++machine->allocations, pattern);
  world->things.items[thing] = pattern; /* an earlier run may have numbered another alike */
  return start_of_thing(world, thing);
}

struct datum stand_in_for(struct machine *machine, struct object_bytes slot, struct datum datum) {
  struct world *world = machine->world;
  if (datum.kind != DATUM_UNKNOWN || machine->process != THE_BLOCK ||
      can_sharpen(world, datum.tag) || slot.from < 0 || slot.to - slot.from != address_type->size)
    return datum;
  const struct thing holder = world->things.items[slot.object];
  if (is_stream(holder.variable))
    return address_of_state(world, holder.name);
  const struct datum place = part_at(start_of_thing(world, slot.object), slot.from, 0);
  const struct datum pointer = new_stand_in(
      machine, loaded_prospects(machine, place, NULL, datum).tag,
      (struct thing){name_behind(world->arena, &holder),
                     .aliases = holder.aliases == ALIASES_OUTER ? ALIASES_OUTER : ALIASES_EXPOSED});
  write_piece(machine->arena, &machine->memory, slot, pointer);
  return pointer;
}

struct datum stand_in_for_choice(struct machine *machine, struct datum datum) {
  if (origin_of_doubt(machine->world, datum.tag) == datum.tag)
    return datum;
  return new_stand_in(
      machine, datum.tag,
      (struct thing){"the chosen memory", .aliases = ALIASES_EXPOSED, .namelessness = INT_MAX});
}

static bool is_within_reach(const struct world *world, const struct thing *thing,
                            enum reach_of_alias reach) {
  struct effects *effects = world->conducts->bounder.effects;
  const struct variable *variable = thing->variable;
  if (!variable)
    return reach == ALIASES_EXPOSED || thing->is_foreign;
  if (!is_local(variable))
    return !is_const(variable->type) && !constant_definition(effects, variable);
  return reach == ALIASES_EXPOSED && variable->function &&
         map_find_address(&summarize(effects, variable->function)->addressed, variable);
}

static bool is_numeric(struct datum datum) {
  return datum.kind == DATUM_NUMBER || datum.kind == DATUM_LARGE || datum.kind == DATUM_ZEROS;
}

void forget_numbers(struct machine *machine, enum reach_of_alias reach, int doubt) {
  struct world *world = machine->world;
  struct pieces_of_memory seen = {0};
  struct arena scratch = {0};
  world->starts_fresh = false; /* for the globals that have not been met yet */
  for (const struct memory *memory = &machine->memory; memory; memory = memory->under) {
    machine->steps_left -= (long)memory->pieces.count / PIECES_PER_STEP;
    EACH (piece, memory->pieces)
      if (is_numeric(piece->datum) &&
          is_within_reach(world, &world->things.items[piece->extent.object], reach))
        read_pieces(&scratch, world, &machine->memory, piece->extent, &seen);
  }
  EACH (piece, seen)
    if (is_numeric(piece->datum))
      write_piece(machine->arena, &machine->memory, piece->extent, unknown_datum(doubt));
  arena_free(&scratch);
}

struct datum storable(const struct machine *machine, struct datum pointer, struct datum datum) {
  const struct thing *thing = &machine->world->things.items[pointer.tag];
  return thing->aliases && machine->process < 0 && is_numeric(datum) ? unknown_datum(thing->unset)
                                                                     : datum;
}

/* What a process is given is taken to be apart, as it is when its claims are compared. */
void forget_aliases(struct machine *machine, struct datum pointer) {
  const struct world *world = machine->world;
  if (pointer.kind == DATUM_UNKNOWN && !world->doubts.items[pointer.tag].is_sent)
    forget_numbers(machine, ALIASES_EXPOSED, pointer.tag);
  if (!is_pointing(pointer) || machine->process >= 0)
    return;
  const struct thing *thing = &world->things.items[pointer.tag];
  if (thing->aliases)
    forget_numbers(machine, thing->aliases, thing->unset);
}
