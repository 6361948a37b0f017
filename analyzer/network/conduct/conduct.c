/* One walk follows each pointer back to its roots. It is repeated until the function's own memory
 * is found to hold no further pointers. */
#include "analyzer/network/conduct.h"

#include "analyzer/network/conduct/walk.h"

enum { FRAME_OVERHEAD = 64 };

static void receive_parameters(struct walk *walk) {
  EACH (each, walk->function->parameters) {
    const struct leads given = parameter_lead(walk, *each);
    if (is_aggregate((*each)->type))
      keep_pointers(walk, own_lead(walk, *each),
                    loaded_leads(walk, spanning_leads(walk, given, (*each)->type)));
    else if (may_hold_pointer((*each)->type))
      keep_pointers(walk, own_lead(walk, *each), given);
  }
}

static void measure_frame(struct walk *walk) {
  struct conduct *conduct = walk->conduct;
  int64_t size = FRAME_OVERHEAD;
  EACH (local, walk->function->locals)
    size += is_local(*local) && (*local)->type->size > 0 ? (*local)->type->size : 0;
  conduct->frame_size = size > conduct->frame_size ? size : conduct->frame_size;
  conduct->stack_size = size + walk->deepest_callee;
}

static void find_held(struct walk *walk) {
  struct conduct *conduct = walk->conduct;
  struct leads given = {0};
  EACH (lead, conduct->returned)
    if (lead->kind == ROOT_OWN)
      add_lead(walk, &given, *lead);
  EACH (store, conduct->stores)
    if (store->pointer.kind == ROOT_OWN)
      add_lead(walk, &given, store->pointer);
  for (size_t index = 0; index < given.count; index++) {
    const struct leads contents = loaded_leads(walk, one_lead(walk, given.items[index]));
    EACH (lead, contents)
      add_lead(walk, lead->kind == ROOT_OWN ? &given : &conduct->held, *lead);
  }
}

static size_t count_findings(const struct conduct *conduct) {
  return conduct->deeds.count + conduct->stores.count + conduct->returned.count +
         conduct->held.count;
}

/* A call of the function itself builds on what the walk has found. */
static void walk_until_stable(struct walk *walk) {
  size_t count;
  do {
    count = count_findings(walk->conduct);
    walk->has_grown = false;
    follow_leads_in(walk, walk->function->body);
    find_held(walk);
  } while (walk->has_grown ||
           (walk->conduct->habits & HABIT_RECURSES && count != count_findings(walk->conduct)));
}

/* The outermost walk has seen all of a cycle of calls. The others on it are walked again, if they
 * are asked for, and then build on that one. */
static void settle_cycles(const struct walk *walk) {
  struct conducts *conducts = walk->conducts;
  if (--conducts->depth) {
    if (walk->conduct->is_partial)
      APPEND(walk->arena, &conducts->partial, walk->function);
    return;
  }
  walk->conduct->is_partial = false;
  EACH (function, conducts->partial)
    *map_address_slot(walk->arena, &conducts->by_function, *function) = NULL;
  conducts->partial.count = 0;
}

const struct conduct *conduct_of(struct conducts *conducts, const struct function *function) {
  struct arena *arena = conducts->bounder.effects->arena;
  void **slot = map_address_slot(arena, &conducts->by_function, function);
  if (*slot)
    return *slot;
  *slot = NEW(arena, struct conduct, .habits = 0);
  struct walk walk = {.conducts = conducts,
                      .arena = arena,
                      .bounder = &conducts->bounder,
                      .function = function,
                      .conduct = *slot};
  APPEND(arena, &walk.conduct->relied_on, function->unit);
  if (function->is_irregular || function->has_cleanup)
    add_habits(&walk, HABIT_BLOCKS | HABIT_ACTS, function->place);
  conducts->depth++;
  receive_parameters(&walk);
  for (int stage = 0; stage < 2; stage++) {
    walk.is_finishing = stage;
    walk_until_stable(&walk);
  }
  measure_frame(&walk);
  settle_cycles(&walk);
  walk.conduct->is_finished = true;
  return walk.conduct;
}
