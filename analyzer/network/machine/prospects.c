#include "analyzer/network/machine/prospects.h"

#include "analyzer/ir/arithmetic.h"

enum { PROSPECT_LIMIT = 256, WORK_LIMIT = 1 << 17 };

static const struct slots ALL_SLOTS = {1, 0};

bool has_prospects(const struct machine *machine, int doubt) {
  return machine->process == THE_BLOCK && machine->prospect_work < WORK_LIMIT &&
         doubt != NO_DOUBT && !can_sharpen(machine->world, doubt);
}

/* ---- Sets ---- */

/* Two pointers into one array become a vague one, so a set stops growing. */
static bool absorbs(struct datum *known, struct datum pointer) {
  if (known->tag != pointer.tag || known->low != pointer.low || known->high != pointer.high)
    return false;
  if (known->kind != pointer.kind || known->bits != pointer.bits)
    *known = blurred(*known, PLAIN_DOUBT);
  return true;
}

void add_pointer(struct arena *arena, struct data *pointers, struct datum pointer) {
  if (!is_pointing(pointer) || pointers->count == PROSPECT_LIMIT)
    return;
  EACH (known, *pointers)
    if (absorbs(known, pointer))
      return;
  APPEND(arena, pointers, pointer);
}

static void add_prospect(struct arena *arena, struct prospects *prospects, struct prospect added) {
  EACH (known, *prospects)
    if (known->slots.period == added.slots.period && known->slots.phase == added.slots.phase &&
        absorbs(&known->pointer, added.pointer))
      return;
  if (prospects->count < PROSPECT_LIMIT)
    APPEND(arena, prospects, added);
}

static struct prospects prospects_in(const struct world *world, struct datum datum) {
  return datum.kind == DATUM_UNKNOWN ? world->doubts.items[datum.tag].prospects
                                     : (struct prospects){0};
}

/* An unknown value does not show how far it has been moved. */
void add_prospects(const struct machine *machine, struct data *pointers, struct datum datum) {
  const struct world *world = machine->world;
  const struct prospects prospects =
      is_pointing(datum) ? world->things.items[datum.tag].prospects : prospects_in(world, datum);
  EACH (prospect, prospects)
    add_pointer(machine->arena, pointers,
                datum.kind == DATUM_POINTER
                    ? part_at(prospect->pointer, datum.bits,
                              datum.bits == datum.low ? datum.high - datum.low : 0)
                    : blurred(prospect->pointer, doubt_in(datum)));
}

void add_meanings(const struct machine *machine, struct data *pointers, struct datum datum) {
  add_pointer(machine->arena, pointers, datum);
  add_prospects(machine, pointers, datum);
}

static struct datum doubt_with(struct world *world, int doubt, struct prospects prospects) {
  const int origin = origin_of_doubt(world, doubt);
  if (!prospects.count)
    return unknown_datum(origin);
  struct doubt pattern = world->doubts.items[origin];
  void **key = map_slot(world->arena, &world->prospects, prospects.items,
                        prospects.count * sizeof *prospects.items);
  pattern.kind = DOUBT_FINAL;
  pattern.origin = origin;
  pattern.prospects = prospects;
  return unknown_datum(number_of_doubt(world, *key ? *key : (*key = key), origin, pattern));
}

struct datum one_of(struct machine *machine, int doubt, const struct data *pointers) {
  struct prospects prospects = {0};
  if (!has_prospects(machine, doubt))
    return unknown_datum(doubt);
  machine->prospect_work += (long)pointers->count;
  EACH (pointer, *pointers)
    APPEND(machine->world->arena, &prospects, (struct prospect){*pointer, ALL_SLOTS});
  return doubt_with(machine->world, doubt, prospects);
}

/* ---- Slots ---- */

/* A member of an unknown element is still apart from the other members. */
struct slots slots_at(struct datum place, const struct expression *lvalue) {
  int64_t offset = 0;
  if (place.kind == DATUM_POINTER)
    return (struct slots){0, place.bits};
  if (!lvalue)
    return ALL_SLOTS;
  for (; lvalue->kind == EXPRESSION_MEMBER; lvalue = operand(lvalue, 0))
    offset += lvalue->member.offset / 8;
  const int64_t period = lvalue->type->size;
  const bool is_tiled =
      period > 0 && (place.high == NO_END || !((place.high - place.low) % period));
  return is_tiled ? (struct slots){period, place.low + offset} : ALL_SLOTS;
}

bool slots_meet(struct slots first, struct slots second) {
  const int64_t divisor = greatest_divisor(first.period, second.period);
  return divisor ? (first.phase - second.phase) % divisor == 0 : first.phase == second.phase;
}

/* ---- Loads ---- */

/* Skipped code may have stored pointers there, so that must be run. */
static void insist_on(struct machine *machine, const struct piece_of_memory *piece) {
  if (piece->extent.to - piece->extent.from >= address_type->size &&
      can_sharpen(machine->world, doubt_in(piece->datum)))
    stop_at_doubt(machine, doubt_in(piece->datum));
}

static struct slots slots_of(const struct piece_of_memory *piece) {
  const bool is_single = piece->extent.to - piece->extent.from == address_type->size;
  return is_single ? (struct slots){0, piece->extent.from} : ALL_SLOTS;
}

void add_held(struct machine *machine, struct data *pointers, struct datum place,
              struct slots slots) {
  struct arena scratch = {0};
  struct pieces_of_memory pieces = {0};
  if (machine->prospect_work < WORK_LIMIT)
    read_pieces(&scratch, machine->world, &machine->memory, extent_at(place, address_type->size),
                &pieces);
  machine->prospect_work += (long)pieces.count;
  EACH (piece, pieces) {
    if (!slots_meet(slots, slots_of(piece)))
      continue;
    add_pointer(machine->arena, pointers, piece->datum);
    if (is_pointing(piece->datum))
      add_prospects(machine, pointers, piece->datum);
    const struct prospects prospects = prospects_in(machine->world, piece->datum);
    EACH (prospect, prospects)
      if (slots_meet(slots, prospect->slots))
        add_pointer(machine->arena, pointers, prospect->pointer);
    insist_on(machine, piece);
  }
  arena_free(&scratch);
}

struct datum loaded_prospects(struct machine *machine, struct datum place,
                              const struct expression *lvalue, struct datum datum) {
  struct data places = {0}, pointers = {0};
  if (datum.kind != DATUM_UNKNOWN || !has_prospects(machine, datum.tag))
    return datum;
  add_meanings(machine, &places, place);
  EACH (each, places)
    add_held(machine, &pointers, *each, slots_at(*each, lvalue));
  return one_of(machine, datum.tag, &pointers);
}

/* ---- Stores ---- */

static void copy_slot(struct machine *machine, struct datum to, struct slots slots,
                      const struct data *pointers) {
  const struct object_bytes extent = extent_at(to, address_type->size);
  struct pieces_of_memory pieces = {0};
  struct deposits deposits = {0};
  read_pieces(machine->arena, machine->world, &machine->memory, extent, &pieces);
  const struct datum datum = pieces.count ? pieces.items[0].datum : known_number(0);
  if (datum.kind != DATUM_UNKNOWN || !has_prospects(machine, datum.tag))
    return;
  add_deposits(machine, &deposits, to, slots, pointers);
  if (to.kind == DATUM_POINTER && pieces.count == 1)
    write_piece(machine->arena, &machine->memory, extent, one_of(machine, datum.tag, pointers));
  else if (deposits.count)
    write_perhaps(machine, extent, datum.tag, &deposits);
}

static struct slots slots_within(struct datum place, const struct type *type, int64_t offset) {
  return place.kind == DATUM_POINTER ? (struct slots){0, place.bits + offset}
                                     : (struct slots){type->size, place.low + offset};
}

void copy_prospects(struct machine *machine, struct datum to, struct datum from,
                    const struct type *type) {
  struct data places = {0};
  if (machine->process != THE_BLOCK || !is_pointing(to) || !may_hold_pointer(type) ||
      type->size > COPIED_BYTES_LIMIT)
    return;
  add_meanings(machine, &places, from);
  for (int64_t offset = 0; offset + address_type->size <= type->size;
       offset += address_type->size) {
    struct data pointers = {0};
    EACH (place, places)
      add_held(machine, &pointers, part_at(*place, offset, 0), slots_within(*place, type, offset));
    copy_slot(machine, part_at(to, offset, 0), slots_within(to, type, offset), &pointers);
  }
}

void add_deposits(struct machine *machine, struct deposits *deposits, struct datum place,
                  struct slots slots, const struct data *pointers) {
  EACH (pointer, *pointers) {
    const struct deposit deposit = {extent_at(place, address_type->size),
                                    .prospect = {*pointer, slots}};
    if (deposits->count < PROSPECT_LIMIT)
      APPEND_ONCE(machine->arena, deposits, deposit);
  }
}

bool extents_meet(struct object_bytes first, struct object_bytes second) {
  return first.object == second.object && first.from < second.to && second.from < first.to;
}

static struct prospects prospects_after(struct machine *machine,
                                        const struct piece_of_memory *piece,
                                        const struct deposits *deposits) {
  struct arena *arena = machine->world->arena;
  const struct prospects earlier = prospects_in(machine->world, piece->datum);
  struct prospects prospects = {0};
  struct data kept = {0};
  if (is_pointing(piece->datum))
    add_meanings(machine, &kept, piece->datum);
  EACH (pointer, kept)
    add_prospect(arena, &prospects, (struct prospect){*pointer, ALL_SLOTS});
  EACH (prospect, earlier)
    add_prospect(arena, &prospects, *prospect);
  EACH (deposit, *deposits)
    if (extents_meet(deposit->extent, piece->extent) &&
        slots_meet(deposit->prospect.slots, slots_of(piece))) {
      add_prospect(arena, &prospects, deposit->prospect);
      insist_on(machine, piece);
    }
  return prospects;
}

void write_perhaps(struct machine *machine, struct object_bytes extent, int doubt,
                   const struct deposits *deposits) {
  struct arena scratch = {0};
  struct pieces_of_memory pieces = {0};
  if (has_prospects(machine, doubt))
    read_pieces(&scratch, machine->world, &machine->memory, extent, &pieces);
  write_piece(machine->arena, &machine->memory, extent,
              unknown_datum(origin_of_doubt(machine->world, doubt)));
  machine->prospect_work += (long)pieces.count;
  EACH (piece, pieces) {
    if (machine->prospect_work >= WORK_LIMIT)
      break;
    const struct prospects prospects = prospects_after(machine, piece, deposits);
    machine->prospect_work += (long)prospects.count;
    if (prospects.count)
      write_piece(machine->arena, &machine->memory, piece->extent,
                  doubt_with(machine->world, doubt, prospects));
  }
  arena_free(&scratch);
}
