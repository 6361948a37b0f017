/* Where what a process may use clashes with another, or with the block. A clash is an error unless
 * it rests on a guess. */
#include "analyzer/network/block/builder.h"

struct claims {
  LIST(struct claim);
};

/* Of one thing. */
struct owners {
  struct claims all, writing;
  int object; /* among the network's */
  enum severity reported;
};

/* Instances that are told different numbers may well use different elements. */
static bool are_told_apart(const struct builder *builder, int first, int second) {
  const struct world *world = builder->machine.world;
  const struct data a = world->arguments.items[first], b = world->arguments.items[second];
  bool differ = process_of(builder, first)->indices.count;
  for (size_t index = 0; index < a.count && index < b.count; index++)
    differ |= !is_pointing(a.items[index]) && a.items[index].kind != DATUM_CHANNEL &&
              (a.items[index].kind != DATUM_NUMBER || a.items[index].bits != b.items[index].bits);
  return differ && process_of(builder, first)->kind == process_of(builder, second)->kind;
}

static bool is_certain(const struct builder *builder, const struct claim *first,
                       const struct claim *second) {
  if ((first->usage | second->usage) & (USAGE_IS_LOOSE | USAGE_PRINTS) || builder->guesses > 1)
    return false;
  const struct thing *thing = &builder->machine.world->things.items[first->footprint.extent.object];
  const bool is_single = thing->variable ? !is_aggregate(thing->variable->type) : thing->size == 1;
  return (first->is_bounded && second->is_bounded) || is_single ||
         (first->has_start && second->has_start &&
          first->footprint.extent.from == second->footprint.extent.from);
}

static bool is_news(struct owners *owners, enum severity severity) {
  const bool is_graver = severity > owners->reported;
  owners->reported = is_graver ? severity : owners->reported;
  return is_graver;
}

struct exposure *exposure_of(const struct builder *builder, const struct claim *claim) {
  struct world *world = builder->machine.world;
  const struct function *function = process_of(builder, claim->process)->kind->function;
  void **slot = map_address_slot(world->arena, &world->exposures, function);
  return *slot ? *slot : (*slot = NEW(world->arena, struct exposure, .clash = {0}));
}

static void report_clash(struct builder *builder, struct owners *owners,
                         const struct claim *earlier, const struct claim *later) {
  const struct thing *thing = &builder->machine.world->things.items[later->footprint.extent.object];
  const bool is_indexed = !thing->variable || is_aggregate(thing->variable->type);
  const bool is_error = is_certain(builder, earlier, later) &&
                        !(is_indexed && thing->size != 1 &&
                          are_told_apart(builder, earlier->process, later->process) &&
                          !(earlier->is_bounded && later->is_bounded &&
                            earlier->footprint.extent.to - earlier->footprint.extent.from <= 8));
  const enum severity severity = is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
  const char *first = process_of(builder, earlier->process)->kind->name;
  const char *second = process_of(builder, later->process)->kind->name;
  const char *both = equal(first, second)
                         ? format(builder->machine.arena, "two instances of '%s'", first)
                         : format(builder->machine.arena, "'%s' and '%s'", first, second);
  exposure_of(builder, earlier)->clash = earlier->place;
  exposure_of(builder, later)->clash = later->place;
  if (!is_news(owners, severity))
    return;
  if (earlier->usage & later->usage & USAGE_PRINTS)
    diagnose(&builder->diagnostics, severity, later->place,
             "%s share %s: each call stays whole, but they come in no fixed order", both,
             thing->name);
  else
    diagnose(&builder->diagnostics, severity, later->place,
             "%s %sshare '%s', which %s; pass it through a channel, or give each its own", both,
             is_error ? "" : "may ", thing->name,
             earlier->usage & later->usage & USAGE_WRITES ? "both write" : "one of them writes");
  diagnose(&builder->diagnostics, SEVERITY_NOTE, process_of(builder, earlier->process)->place,
           "this is the other process, which uses it at line %zu", line_number(earlier->place));
}

static const char *trespass_of(unsigned usage) {
  if (usage & USAGE_ENDS_LIFE)
    return "ends the life of";
  return usage & USAGE_WRITES ? "changes" : usage & USAGE_PRINTS ? "prints on" : "reads";
}

void watch_block(struct machine *machine, struct object_bytes extent, unsigned usage, int doubt) {
  struct builder *builder = (struct builder *)machine;
  struct owners *owners = map_find(&builder->owners, &extent.object, sizeof extent.object);
  if (!owners)
    return;
  const struct claim own = {
      THE_BLOCK, {.extent = extent}, usage & ~USAGE_IS_LOOSE, !(usage & USAGE_IS_LOOSE), true, {0}};
  const struct claims *claims =
      usage & ~(USAGE_READS | USAGE_IS_LOOSE) ? &owners->all : &owners->writing;
  EACH (claim, *claims) {
    const bool is_error =
        is_certain(builder, claim, &own) || (usage & USAGE_ENDS_LIFE && builder->guesses < 2);
    if (!footprints_meet(&claim->footprint, &own.footprint))
      continue;
    if (can_sharpen(machine->world, doubt))
      stop_at_doubt(machine, doubt);
    else if (is_news(owners, is_error ? SEVERITY_ERROR : SEVERITY_WARNING))
      diagnose(&builder->diagnostics, owners->reported,
               machine->at->place.file ? machine->at->place
                                       : process_of(builder, claim->process)->place,
               "this %s '%s', which the process '%s' %s%s; the processes run when the block ends",
               trespass_of(usage), machine->world->things.items[extent.object].name,
               process_of(builder, claim->process)->kind->name, is_error ? "" : "perhaps ",
               is_writing_claim(claim) ? "writes" : "reads");
  }
}

static struct owners *owners_of(struct builder *builder, int number) {
  struct arena *arena = builder->machine.arena;
  struct network *network = builder->network;
  const struct thing *thing = &builder->machine.world->things.items[number];
  void **slot = map_slot(arena, &builder->owners, &number, sizeof number);
  if (*slot)
    return *slot;
  const struct variable *variable = thing->variable;
  network->lends_locals |= variable && variable->storage == STORAGE_AUTOMATIC &&
                           variable->function == network->function &&
                           holds(network->block, variable->declaration);
  *slot =
      NEW(arena, struct owners, .object = thing->place.file ? (int)network->objects.count : NOBODY);
  if (thing->place.file)
    APPEND(arena, &network->objects,
           (struct shared_object){thing->name, thing->place, thing->size, {0}, variable});
  return *slot;
}

void add_claim(struct builder *builder, struct claim claim) {
  struct arena *arena = builder->machine.arena;
  struct owners *owners = owners_of(builder, claim.footprint.extent.object);
  const bool writes = is_writing_claim(&claim);
  const struct claims *others = writes ? &owners->all : &owners->writing;
  const bool is_settled =
      owners->reported >= (claim.usage & USAGE_PRINTS ? SEVERITY_WARNING : SEVERITY_ERROR);
  for (size_t index = 0; index < others->count && !is_settled; index++)
    if (others->items[index].process != claim.process &&
        footprints_meet(&others->items[index].footprint, &claim.footprint))
      report_clash(builder, owners, &others->items[index], &claim);
  APPEND(arena, &owners->all, claim);
  if (writes)
    APPEND(arena, &owners->writing, claim);
  builder->machine.follows_all |= writes;
  if (owners->object != NOBODY)
    add_user(arena, &builder->network->objects.items[owners->object].users, claim.process);
}
