/* What each process may use of channels and memory: its deeds, followed from its arguments. */
#include "analyzer/network/block/builder.h"
#include "analyzer/network/machine/prospects.h"

#include <string.h>

/* Bytes in which the process itself puts a pointer, and where that one may lead. */
struct relink {
  struct footprint place;
  const struct store *store;
  bool is_followed; /* for the deed in hand */
};

struct relinks {
  LIST(struct relink);
};

struct staker {
  struct builder *builder;
  struct machine *machine;
  int process;
  const struct data *arguments;
  struct relinks *relinks;
  const struct deed *deed;
  const struct store *store; /* if not NULL, the deed's bytes are only noted as its place */
  struct searches {
    LIST(struct object_bytes);
  } searched;
};

/* ---- Memory ---- */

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

static void claim_memory(const struct staker *staker, struct footprint footprint, bool has_low,
                         bool has_high) {
  const struct object_bytes extent = footprint.extent;
  const struct thing *thing = &staker->machine->world->things.items[extent.object];
  const struct claim claim = {staker->process,     footprint, staker->deed->usage,
                              has_low && has_high, has_low,   staker->deed->place};

  if (thing->text || thing->function || (is_beyond_state(staker) && !thing->variable) ||
      extent.from >= extent.to || equal(thing->name, "stderr") ||
      (thing->variable && (thing->variable->is_thread_local ||
                           (is_writing_claim(&claim) && is_const(thing->variable->type)))))
    return;
  note_exposure(staker, thing, &claim);
  add_claim(staker->builder, claim);
}

/* ---- Channels ---- */

static void claim_channel(const struct staker *staker, int channel) {
  struct candidates_of *candidates = &staker->builder->candidates.items[channel];
  if (staker->deed->usage & USAGE_SENDS)
    add_user(staker->machine->arena, &candidates->writers, staker->process);
  if (staker->deed->usage & USAGE_RECEIVES)
    add_user(staker->machine->arena, &candidates->readers, staker->process);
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

static struct comb comb_at(const struct staker *staker, struct datum pointer,
                           struct stripes stripes) {
  int64_t low, high;
  const bool is_known =
      evaluate_bound(stripes.phase.low, known_argument, staker->arguments, &low) &&
      evaluate_bound(stripes.phase.high, known_argument, staker->arguments, &high) &&
      -NO_END < low && low <= high && high < NO_END;
  return is_known ? (struct comb){stripes.period, pointer.bits + low, pointer.bits + high}
                  : (struct comb){0};
}

static void follow(struct staker *staker, struct datum datum, int loads,
                   struct byte_offsets offsets);

static void stake_deed(struct staker staker, struct deed deed);

static void add_relink(const struct staker *staker, struct footprint place) {
  EACH (known, *staker->relinks)
    if (known->store == staker->store &&
        !memcmp(&known->place.extent, &place.extent, sizeof place.extent))
      return;
  APPEND(staker->machine->arena, staker->relinks, (struct relink){place, staker->store, false});
}

/* The store may come after the deed, or never, so what follows from it is loose. */
static void follow_store(const struct staker *staker, const struct store *store, int loads) {
  struct deed deed = {store->pointer, staker->deed->usage | USAGE_IS_LOOSE, staker->deed->place};
  do
    stake_deed(*staker, deed);
  while (loads == DEEP && deed.lead.loads++ < DEEP);
}

/* Returns whether the process may replace or move a pointer there. */
static bool follow_relinks(const struct staker *staker, const struct footprint *place, int loads) {
  bool has_any = false;
  for (size_t index = 0; index < staker->relinks->count; index++) {
    struct relink *relink = &staker->relinks->items[index];
    if (!footprints_meet(&relink->place, place))
      continue;
    has_any = true;
    if (relink->is_followed)
      continue;
    relink->is_followed = true;
    follow_store(staker, relink->store, loads);
  }
  return has_any;
}

/* Slots that nothing has written are no channels; the deed only bounds which are used. */
static void follow_pointers_in(struct staker *staker, struct footprint footprint, int loads) {
  const struct object_bytes extent = footprint.extent;
  struct machine *machine = staker->machine;
  if (CONTAINS(staker->searched, extent))
    return;
  const bool is_first = !staker->searched.count && !(staker->deed->usage & USAGE_OF_CHANNEL);
  APPEND(machine->arena, &staker->searched, extent);
  const bool is_relinked =
      !(staker->deed->usage & USAGE_OF_CHANNEL) && follow_relinks(staker, &footprint, loads);
  struct pieces_of_memory pieces = {0};
  read_pieces(machine->arena, machine->world, &machine->memory, extent, &pieces);
  if (is_first && extent.to - extent.from == address_type->size && pieces.count == 1) {
    /* The onward offsets count from where the block leaves the pointer. */
    follow(staker, stand_in_for(machine, extent, pieces.items[0].datum), loads == DEEP ? DEEP : 0,
           is_relinked ? (struct byte_offsets){0} : staker->deed->lead.onward);
    return;
  }
  const struct thing thing = machine->world->things.items[extent.object];
  EACH (piece, pieces) {
    const bool is_unset = doubt_in(piece->datum) == thing.unset && !thing.is_foreign;
    if (piece->extent.to - piece->extent.from < address_type->size || is_unset ||
        !footprints_meet(&footprint, &(struct footprint){.extent = piece->extent}) ||
        (loads == DEEP && piece->datum.kind == DATUM_UNKNOWN && !thing.is_foreign &&
         origin_of_doubt(machine->world, piece->datum.tag) == piece->datum.tag))
      continue;
    if (!is_first || loads != DEEP)
      follow(staker, piece->datum, 0, (struct byte_offsets){0});
    if (loads == DEEP)
      follow(staker, piece->datum, DEEP, (struct byte_offsets){0});
  }
}

static void follow_datum(struct staker *staker, struct datum datum, int loads,
                         struct byte_offsets offsets) {
  struct builder *builder = staker->builder;
  const bool is_of_channel = staker->deed->usage & USAGE_OF_CHANNEL;
  int64_t low, high;
  if (datum.kind == DATUM_CHANNEL && !loads)
    claim_channel(staker, datum.tag);
  if (doubt_in(datum) != NO_DOUBT &&
      (is_of_channel || can_sharpen(staker->machine->world, doubt_in(datum))))
    note_obscurity(builder, &builder->network->shape, doubt_in(datum));
  if (datum.kind == DATUM_VAGUE && !is_of_channel)
    offsets = (struct byte_offsets){0};
  else if (datum.kind != DATUM_POINTER)
    return;
  /* An offset that nothing bounds may be negative too. */
  const bool has_low = evaluate_bound(offsets.bytes.low, known_argument, staker->arguments, &low);
  const bool has_high =
      evaluate_bound(offsets.bytes.high, known_argument, staker->arguments, &high);
  struct footprint footprint = {.extent = {datum.tag, has_low ? within(datum, low) : datum.low,
                                           has_high ? within(datum, high + 1) : datum.high}};
  /* A deep search meets each extent only once, so it must take all of that. */
  for (int kind = 0; loads != DEEP && kind < STRIPE_KINDS; kind++)
    footprint.combs[kind] = comb_at(staker, datum, offsets.stripes[kind]);
  if (loads)
    follow_pointers_in(staker, footprint, loads);
  else if (staker->store)
    add_relink(staker, footprint);
  else if (!is_of_channel)
    claim_memory(staker, footprint, has_low, has_high);
}

/* A run takes only one of a pointer's prospects, so what follows from each is loose. */
static void follow(struct staker *staker, struct datum datum, int loads,
                   struct byte_offsets offsets) {
  const struct deed *deed = staker->deed;
  struct data prospects = {0};
  follow_datum(staker, datum, loads, offsets);
  if (!(deed->usage & USAGE_OF_CHANNEL))
    add_prospects(staker->machine, &prospects, datum);
  staker->deed = &(struct deed){deed->lead, deed->usage | USAGE_IS_LOOSE, deed->place};
  EACH (prospect, prospects)
    follow_datum(staker, *prospect, loads, offsets);
  staker->deed = deed;
}

static void stake_deed(struct staker staker, struct deed deed) {
  struct builder *builder = staker.builder;
  const struct lead lead = deed.lead;
  const bool is_dol = !builder->network->block;
  staker.deed = &deed;
  staker.searched = (struct searches){0};
  if (lead.kind == ROOT_GLOBAL)
    follow(&staker, address_of_variable(staker.machine, lead.global), lead.loads, lead.offsets);
  else if (lead.kind == ROOT_STATE)
    follow(&staker, address_of_state(staker.machine->world, lead.state), 0,
           (struct byte_offsets){0});
  else if (lead.kind == ROOT_PARAMETER && (!is_dol || is_beyond_state(&staker)) &&
           (size_t)lead.position < staker.arguments->count)
    follow(&staker, staker.arguments->items[lead.position], lead.loads, lead.offsets);
  else if (lead.kind == ROOT_UNKNOWN && !is_dol && deed.usage & USAGE_OF_CHANNEL)
    note_obscurity(
        builder, &builder->network->shape,
        final_doubt(staker.machine->world, deed.place, "a channel that is not an argument"));
}

static void stake_own_deed(struct staker staker, struct deed deed) {
  EACH (relink, *staker.relinks)
    relink->is_followed = false;
  stake_deed(staker, deed);
}

/* A store may itself go through a pointer that another has stored. */
static void find_relinks(struct staker staker, const struct conduct *conduct) {
  size_t count;
  do {
    count = staker.relinks->count;
    EACH (store, conduct->stores) {
      staker.store = store;
      stake_own_deed(staker, (struct deed){.lead = store->place, .usage = USAGE_WRITES});
    }
  } while (count != staker.relinks->count);
}

void stake_claims(struct builder *builder, int process) {
  const struct conduct *conduct = process_of(builder, process)->kind->conduct;
  const struct staker staker = {builder, &builder->machine, process,
                                .arguments = &builder->machine.world->arguments.items[process],
                                .relinks = &(struct relinks){0}};
  find_relinks(staker, conduct);
  EACH (deed, conduct->deeds) {
    if (deed->lead.kind == ROOT_GLOBAL && deed->lead.global->is_thread_local)
      check_thread_local(builder, conduct, deed);
    stake_own_deed(staker, *deed);
  }
}

void add_user(struct arena *arena, struct process_numbers *numbers, int process) {
  if (!numbers->count || numbers->items[numbers->count - 1] != process)
    APPEND(arena, numbers, process);
}
