/* What each process may use of channels and memory, and where that clashes with another or with the
 * block. A clash is an error unless it rests on a guess. */
#include "analyzer/network/block/builder.h"

/* Of one thing. */
struct owners {
  struct claims all, writing;
  int object; /* among the network's */
  enum severity reported;
};

struct staker {
  struct builder *builder;
  struct machine *machine;
  int process;
  const struct data *arguments;
  const struct deed *deed;
  struct {
    LIST(struct extent);
  } searched;
};

static const struct process *process_of(const struct builder *builder, int number) {
  return &builder->network->processes.items[number];
}

static bool overlap(struct extent first, struct extent second) {
  return first.from < second.to && second.from < first.to;
}

/* ---- Clashes ---- */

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
  const struct thing *thing = &builder->machine.world->things.items[first->extent.object];
  const bool is_single = thing->variable ? !is_aggregate(thing->variable->type) : thing->size == 1;
  return (first->is_bounded && second->is_bounded) || is_single ||
         (first->has_start && second->has_start && first->extent.from == second->extent.from);
}

static bool is_news(struct owners *owners, enum severity severity) {
  const bool is_graver = severity > owners->reported;
  owners->reported = is_graver ? severity : owners->reported;
  return is_graver;
}

static struct exposure *exposure_of(const struct builder *builder, const struct claim *claim) {
  struct world *world = builder->machine.world;
  const struct function *function = process_of(builder, claim->process)->kind->function;
  void **slot = map_address_slot(world->arena, &world->exposures, function);
  return *slot ? *slot : (*slot = NEW(world->arena, struct exposure, .clash = {0}));
}

static void report_clash(struct builder *builder, struct owners *owners,
                         const struct claim *earlier, const struct claim *later) {
  const struct thing *thing = &builder->machine.world->things.items[later->extent.object];
  const bool is_indexed = !thing->variable || is_aggregate(thing->variable->type);
  const bool is_error = is_certain(builder, earlier, later) &&
                        !(is_indexed && thing->size != 1 &&
                          are_told_apart(builder, earlier->process, later->process) &&
                          !(earlier->is_bounded && later->is_bounded &&
                            earlier->extent.to - earlier->extent.from <= 8));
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
  diagnose(&builder->diagnostics, severity, process_of(builder, earlier->process)->place,
           "this is the other process, which uses it at line %zu", line_number(earlier->place));
  builder->diagnostics.items[builder->diagnostics.count - 1].severity = SEVERITY_NOTE;
}

static const char *trespass_of(unsigned usage) {
  if (usage & USAGE_ENDS_LIFE)
    return "ends the life of";
  return usage & USAGE_WRITES ? "changes" : usage & USAGE_PRINTS ? "prints on" : "reads";
}

void watch_block(struct machine *machine, struct extent extent, unsigned usage, int doubt) {
  struct builder *builder = (struct builder *)machine;
  struct owners *owners = map_find(&builder->owners, &extent.object, sizeof extent.object);
  if (!owners)
    return;
  const struct claim own = {THE_BLOCK, extent, usage & ~USAGE_IS_LOOSE, !(usage & USAGE_IS_LOOSE),
                            true,      {0}};
  const struct claims *claims =
      usage & ~(USAGE_READS | USAGE_IS_LOOSE) ? &owners->all : &owners->writing;
  EACH (claim, *claims) {
    const bool is_error =
        is_certain(builder, claim, &own) || (usage & USAGE_ENDS_LIFE && builder->guesses < 2);
    if (!overlap(claim->extent, extent))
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
               claim->usage & (USAGE_WRITES | USAGE_PRINTS) ? "writes" : "reads");
  }
}

/* ---- Memory ---- */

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

/* Where the pointers in a DOL process's state lead. Only variables are claimed there. */
static bool is_beyond_state(const struct staker *staker) {
  const struct deed *deed = staker->deed;
  return !staker->builder->network->block && deed->lead.kind == ROOT_PARAMETER &&
         deed->lead.loads == DEEP && !(deed->usage & USAGE_OF_CHANNEL);
}

/* No other pointer leads into a stream, or into the library's state. */
static bool is_private_to_library(const struct staker *staker) {
  const struct lead lead = staker->deed->lead;
  const struct function *function = process_of(staker->builder, staker->process)->kind->function;
  const struct type *type = lead.kind == ROOT_GLOBAL ? lead.global->type : void_type;
  if (lead.kind == ROOT_PARAMETER && function)
    type = function->parameters.items[lead.position]->type;
  return lead.kind == ROOT_STATE || staker->deed->usage & USAGE_PRINTS ||
         (type->element && type->element->tag && equal(type->element->tag, "_IO_FILE"));
}

static void note_exposure(const struct staker *staker, const struct thing *thing,
                          const struct claim *claim) {
  if (is_private_to_library(staker) || (thing->variable && is_const(thing->variable->type)))
    return;
  struct exposure *exposure = exposure_of(staker->builder, claim);
  const bool writes = claim->usage & USAGE_WRITES;
  *(writes ? &exposure->write : &exposure->read) = claim->place;
  if (thing->is_foreign)
    *(writes ? &exposure->foreign_write : &exposure->foreign_read) = claim->place;
}

static void claim_memory(const struct staker *staker, struct extent extent, bool has_low,
                         bool has_high) {
  struct builder *builder = staker->builder;
  struct arena *arena = staker->machine->arena;
  const struct thing *thing = &staker->machine->world->things.items[extent.object];
  const struct claim claim = {staker->process,     extent,  staker->deed->usage,
                              has_low && has_high, has_low, staker->deed->place};
  const bool writes = claim.usage & (USAGE_WRITES | USAGE_PRINTS);
  if (thing->text || thing->function || (is_beyond_state(staker) && !thing->variable) ||
      extent.from >= extent.to || equal(thing->name, "stderr") ||
      (thing->variable &&
       (thing->variable->is_thread_local || (writes && is_const(thing->variable->type)))))
    return;
  note_exposure(staker, thing, &claim);
  struct owners *owners = owners_of(builder, extent.object);
  const struct claims *others = writes ? &owners->all : &owners->writing;
  const bool is_settled =
      owners->reported >= (claim.usage & USAGE_PRINTS ? SEVERITY_WARNING : SEVERITY_ERROR);
  for (size_t index = 0; index < others->count && !is_settled; index++)
    if (others->items[index].process != claim.process &&
        overlap(others->items[index].extent, extent))
      report_clash(builder, owners, &others->items[index], &claim);
  APPEND(arena, &owners->all, claim);
  if (writes)
    APPEND(arena, &owners->writing, claim);
  staker->machine->follows_all |= writes;
  struct process_numbers *users =
      owners->object == NOBODY ? NULL : &builder->network->objects.items[owners->object].users;
  if (users && (!users->count || users->items[users->count - 1] != claim.process))
    APPEND(arena, users, claim.process);
}

/* ---- Channels ---- */

static void add_candidate(struct arena *arena, struct process_numbers *numbers, int process) {
  if (!numbers->count || numbers->items[numbers->count - 1] != process)
    APPEND(arena, numbers, process);
}

static void claim_channel(const struct staker *staker, int channel) {
  struct candidates_of *candidates = &staker->builder->candidates.items[channel];
  if (staker->deed->usage & USAGE_SENDS)
    add_candidate(staker->machine->arena, &candidates->writers, staker->process);
  if (staker->deed->usage & USAGE_RECEIVES)
    add_candidate(staker->machine->arena, &candidates->readers, staker->process);
}

/* ---- Deeds ---- */

static bool known_argument(const void *context, int position, int64_t *value) {
  const struct data *arguments = context;
  const bool is_known =
      (size_t)position < arguments->count && arguments->items[position].kind == DATUM_NUMBER;
  *value = is_known ? arguments->items[position].bits : 0;
  return is_known;
}

static int32_t within(struct datum pointer, int64_t offset) {
  const int64_t byte = pointer.bits + (offset > NO_END    ? NO_END
                                       : offset < -NO_END ? -NO_END
                                                          : offset);
  return byte < pointer.low ? pointer.low : byte > pointer.high ? pointer.high : (int32_t)byte;
}

static void follow(struct staker *staker, struct datum datum, int loads, struct interval bytes);

/* They count from where the block leaves the pointer, so are no use if the process moves that. */
static struct interval onward_bytes(const struct staker *staker) {
  const struct lead lead = staker->deed->lead;
  EACH (deed, process_of(staker->builder, staker->process)->kind->conduct->deeds)
    if (deed->usage & USAGE_WRITES && !deed->lead.loads && deed->lead.kind == lead.kind &&
        deed->lead.position == lead.position && deed->lead.bytes.low == lead.bytes.low)
      return (struct interval){0};
  return lead.onward;
}

/* Slots that nothing has written are no channels; the deed only bounds which are used. */
static void follow_pointers_in(struct staker *staker, struct extent extent, int loads) {
  struct machine *machine = staker->machine;
  if (CONTAINS(staker->searched, extent))
    return;
  const bool is_first = !staker->searched.count && !(staker->deed->usage & USAGE_OF_CHANNEL);
  APPEND(machine->arena, &staker->searched, extent);
  struct pieces_of_memory pieces = {0};
  read_pieces(machine->arena, machine->world, &machine->memory, extent, &pieces);
  if (is_first && extent.to - extent.from == address_type->size && pieces.count == 1) {
    follow(staker, stand_in_for(machine, extent, pieces.items[0].datum), loads == DEEP ? DEEP : 0,
           onward_bytes(staker));
    return;
  }
  const struct thing thing = machine->world->things.items[extent.object];
  EACH (piece, pieces) {
    const bool is_unset = doubt_in(piece->datum) == thing.unset && !thing.is_foreign;
    if (piece->extent.to - piece->extent.from < address_type->size || is_unset ||
        (loads == DEEP && piece->datum.kind == DATUM_UNKNOWN && !thing.is_foreign))
      continue;
    if (!is_first || loads != DEEP)
      follow(staker, piece->datum, 0, (struct interval){0});
    if (loads == DEEP)
      follow(staker, piece->datum, DEEP, (struct interval){0});
  }
}

static void follow(struct staker *staker, struct datum datum, int loads, struct interval bytes) {
  struct builder *builder = staker->builder;
  const bool is_of_channel = staker->deed->usage & USAGE_OF_CHANNEL;
  int64_t low = 0, high = NO_END;
  if (datum.kind == DATUM_CHANNEL && !loads)
    claim_channel(staker, datum.tag);
  if (doubt_in(datum) != NO_DOUBT &&
      (is_of_channel || can_sharpen(staker->machine->world, doubt_in(datum))))
    note_obscurity(builder, &builder->network->shape, doubt_in(datum));
  if (datum.kind != DATUM_POINTER)
    return;
  const bool has_low = evaluate_bound(bytes.low, known_argument, staker->arguments, &low);
  const bool has_high = evaluate_bound(bytes.high, known_argument, staker->arguments, &high);
  const struct extent extent = {datum.tag, within(datum, has_low ? low : 0),
                                has_high ? within(datum, high + 1) : datum.high};
  if (loads)
    follow_pointers_in(staker, is_of_channel && !has_low ? extent_at(datum, -1) : extent, loads);
  else if (!is_of_channel)
    claim_memory(staker, extent, has_low, has_high);
}

struct outsider {
  struct conducts *conducts;
  const struct variable *variable;
  struct functions searched;
};

/* Whether the variable is named there, or in a callee that is no process. */
static bool uses_outside(const struct expression *expression, void *context) {
  struct outsider *outsider = context;
  if (expression->kind != EXPRESSION_CALL)
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == outsider->variable;
  const struct functions callees = callees_of(outsider->conducts, expression);
  EACH (each, callees) {
    if (!*each || !(*each)->body || (*each)->is_process || CONTAINS(outsider->searched, *each))
      continue;
    APPEND(outsider->conducts->bounder.effects->arena, &outsider->searched, *each);
    if (any_expression((*each)->body, uses_outside, outsider))
      return true;
  }
  return false;
}

static bool is_used_outside(const struct staker *staker, const struct variable *variable) {
  struct outsider outsider = {staker->machine->world->conducts, variable, {0}};
  const struct function *function = staker->builder->network->function;
  if (!function || constant_definition(outsider.conducts->bounder.effects, variable))
    return false;
  const struct function *entry = map_find_name(&function->unit->definitions, "main");
  return any_expression(function->body, uses_outside, &outsider) ||
         (entry && any_expression(entry->body, uses_outside, &outsider));
}

/* Such a variable has its initial value on the process's thread, whatever the block's has. */
static void check_thread_local(const struct staker *staker, const struct variable *variable) {
  const struct conduct *conduct = process_of(staker->builder, staker->process)->kind->conduct;
  void **slot = map_address_slot(staker->machine->arena, &staker->builder->forks, variable);
  if (*slot)
    return;
  *slot = slot;
  bool writes = false;
  EACH (deed, conduct->deeds)
    writes |= deed->lead.kind == ROOT_GLOBAL && deed->lead.global == variable &&
              deed->usage & USAGE_WRITES;
  if (variable->is_assigned && !writes)
    diagnose(&staker->builder->diagnostics, SEVERITY_ERROR, staker->deed->place,
             "each process has its own '%s', so it would miss what other code assigns; pass the "
             "value as an argument",
             variable->name);
  else if (is_used_outside(staker, variable))
    diagnose(
        &staker->builder->diagnostics, SEVERITY_WARNING, staker->deed->place,
        "each process has its own '%s', apart from the one that the code around the network uses",
        variable->name);
}

static void stake_deed(struct staker *staker) {
  struct builder *builder = staker->builder;
  const struct lead lead = staker->deed->lead;
  const bool is_dol = !builder->network->block;
  staker->searched.count = 0;
  if (lead.kind == ROOT_GLOBAL && lead.global->is_thread_local)
    check_thread_local(staker, lead.global);
  if (lead.kind == ROOT_GLOBAL)
    follow(staker, address_of_variable(staker->machine, lead.global), lead.loads, lead.bytes);
  else if (lead.kind == ROOT_STATE)
    follow(staker, address_of_state(staker->machine->world, lead.state), 0, (struct interval){0});
  else if (lead.kind == ROOT_PARAMETER && (!is_dol || is_beyond_state(staker)) &&
           (size_t)lead.position < staker->arguments->count)
    follow(staker, staker->arguments->items[lead.position], lead.loads, lead.bytes);
  else if (lead.kind == ROOT_UNKNOWN && !is_dol && staker->deed->usage & USAGE_OF_CHANNEL)
    note_obscurity(builder, &builder->network->shape,
                   final_doubt(staker->machine->world, staker->deed->place,
                               "a channel that is not an argument"));
}

void stake_claims(struct builder *builder, int process) {
  struct staker staker = {builder, &builder->machine, process,
                          .arguments = &builder->machine.world->arguments.items[process]};
  EACH (deed, process_of(builder, process)->kind->conduct->deeds) {
    staker.deed = deed;
    stake_deed(&staker);
  }
}
