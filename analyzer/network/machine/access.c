/* Loads and stores, through pointers that may be only partly known. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/machine/prospects.h"

static void watch(struct machine *machine, struct datum pointer, int64_t size, unsigned usage) {
  if (machine->watch && is_pointing(pointer))
    machine->watch(machine, extent_at(pointer, size),
                   usage | (pointer.kind == DATUM_VAGUE ? USAGE_IS_LOOSE : 0), NO_DOUBT);
}

void note_reading(struct machine *machine, struct datum pointer, int64_t size) {
  watch(machine, pointer, size, USAGE_READS);
}

static int doubt_behind(struct machine *machine, struct datum pointer) {
  return doubt_in_or(machine, pointer, "what this pointer leads to");
}

static void write_bytes(struct machine *machine, struct datum pointer, int64_t size,
                        struct datum datum, const struct deposits *deposits) {
  if (!is_pointing(pointer) && can_sharpen(machine->world, doubt_in(pointer)))
    stop_at_doubt(machine, doubt_in(pointer));
  else
    forget_aliases(machine, pointer);
  if (!is_pointing(pointer))
    return;
  watch(machine, pointer, size, USAGE_WRITES);
  if (pointer.kind == DATUM_VAGUE && datum.kind != DATUM_UNKNOWN)
    datum = unknown_datum(doubt_in(pointer));
  if (pointer.kind == DATUM_VAGUE)
    write_perhaps(machine, extent_at(pointer, size), datum.tag, deposits);
  else
    write_piece(machine->arena, &machine->memory, extent_at(pointer, size),
                storable(machine, pointer, datum));
}

void fill_bytes(struct machine *machine, struct datum pointer, int64_t size, struct datum datum) {
  write_bytes(machine, pointer, size, datum, &(struct deposits){0});
}

static const struct pieces_of_memory *pieces_at(struct machine *machine, struct datum pointer,
                                                int64_t size) {
  machine->scratch.count = 0;
  note_reading(machine, pointer, size);
  if (pointer.kind == DATUM_POINTER && pointer.bits >= 0 && size < NO_END - pointer.bits)
    read_pieces(machine->arena, machine->world, &machine->memory, extent_at(pointer, size),
                &machine->scratch);
  else
    APPEND(machine->arena, &machine->scratch,
           (struct piece_of_memory){{0, 0, size < NO_END ? (int32_t)size : NO_END},
                                    .datum = unknown_datum(doubt_behind(machine, pointer))});
  return &machine->scratch;
}

struct datum load_lvalue(struct machine *machine, struct datum pointer, const struct type *type,
                         const struct expression *lvalue) {
  if (is_aggregate(type) || type->kind == TYPE_FUNCTION || type->kind == TYPE_VOID)
    return pointer;
  if (!is_scalar(type) || type->is_volatile)
    return unknown_datum(doubt_here(machine, "a volatile, atomic or extended value"));
  const struct datum datum = joined_pieces(machine->world, pieces_at(machine, pointer, type->size));
  if (is_data_pointer(type) && !is_channel(type))
    return pointer.kind == DATUM_POINTER
               ? stand_in_for(machine, extent_at(pointer, type->size), datum)
               : loaded_prospects(machine, pointer, lvalue, datum);
  if (datum.kind != DATUM_NUMBER)
    return datum;
  const struct type *bits = type->is_bool ? &(struct type){.size = 1} : type;
  return known_number(converted_integer(datum.bits, bits));
}

struct datum load_datum(struct machine *machine, struct datum pointer, const struct type *type) {
  return load_lvalue(machine, pointer, type, NULL);
}

static struct pieces_of_memory counted_from_zero(struct arena *arena,
                                                 const struct pieces_of_memory *pieces) {
  struct pieces_of_memory copy = {0};
  EACH (piece, *pieces) {
    const int32_t start = pieces->items[0].extent.from;
    APPEND(arena, &copy,
           (struct piece_of_memory){{0, piece->extent.from - start, piece->extent.to - start},
                                    .datum = piece->datum});
  }
  return copy;
}

struct pieces_of_memory load_bytes(struct machine *machine, struct arena *arena,
                                   struct datum pointer, int64_t size) {
  struct pieces_of_memory pieces = counted_from_zero(arena, pieces_at(machine, pointer, size));
  EACH (piece, pieces)
    if (is_pointing(piece->datum) || piece->datum.kind == DATUM_CHANNEL) {
      const int doubt = doubt_here(machine, "a pointer that is sent");
      machine->world->doubts.items[doubt].is_sent = true;
      piece->datum = unknown_datum(doubt);
    }
  return pieces;
}

void store_bytes(struct machine *machine, struct datum pointer, int64_t size,
                 const struct pieces_of_memory *pieces) {
  if (pointer.kind != DATUM_POINTER) {
    fill_bytes(machine, pointer, size, unknown_datum(doubt_behind(machine, pointer)));
    return;
  }
  EACH (piece, *pieces)
    fill_bytes(machine, part_at(pointer, piece->extent.from, 0),
               piece->extent.to - piece->extent.from, piece->datum);
}

void copy_bytes(struct machine *machine, struct datum to, struct datum from, struct datum size) {
  if (size.kind != DATUM_NUMBER || size.bits < 0) {
    note_reading(machine, from, -1);
    fill_bytes(machine, to, -1, unknown_datum(doubt_behind(machine, size)));
    return;
  }
  const struct pieces_of_memory pieces =
      counted_from_zero(machine->arena, pieces_at(machine, from, size.bits));
  store_bytes(machine, to, size.bits, &pieces);
}

void store_lvalue(struct machine *machine, struct datum pointer, const struct type *type,
                  const struct expression *lvalue, struct datum datum) {
  if (machine->process == THE_BLOCK && type->kind == TYPE_POINTER && is_pointing(pointer) &&
      is_pointing(datum))
    name_after_holder(machine->world, datum.tag, pointer.tag);
  if (is_aggregate(type)) {
    copy_bytes(machine, pointer, datum, known_number(type->size));
    copy_prospects(machine, pointer, datum, type);
    return;
  }
  struct deposits deposits = {0};
  if (machine->process == THE_BLOCK && pointer.kind == DATUM_VAGUE && type->kind == TYPE_POINTER) {
    struct data pointers = {0};
    add_meanings(machine, &pointers, datum);
    add_deposits(machine, &deposits, pointer, slots_at(pointer, lvalue), &pointers);
  }
  write_bytes(machine, pointer, type->size,
              is_scalar(type) ? datum : unknown_datum(doubt_behind(machine, datum)), &deposits);
}

void store_datum(struct machine *machine, struct datum pointer, const struct type *type,
                 struct datum datum) {
  store_lvalue(machine, pointer, type, NULL, datum);
}
