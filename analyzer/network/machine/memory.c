/* Memory holds only what has been written, in pieces; a whole array of unknown data is one. */
#include "analyzer/network/machine/world.h"

#include <string.h>

struct object_bytes extent_at(struct datum pointer, int64_t size) {
  const bool fits = pointer.kind == DATUM_POINTER && pointer.bits >= 0 && pointer.bits < NO_END;
  if (!fits || size < 0)
    return (struct object_bytes){pointer.tag, pointer.low, pointer.high};
  return (struct object_bytes){pointer.tag, (int32_t)pointer.bits,
                               size < NO_END - pointer.bits ? (int32_t)(pointer.bits + size)
                                                            : NO_END};
}

/* The first piece that ends after this byte. */
static size_t find_piece(const struct pieces_of_memory *pieces, int32_t object, int32_t byte) {
  size_t low = 0, high = pieces->count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    const struct object_bytes *extent = &pieces->items[middle].extent;
    if (extent->object < object || (extent->object == object && extent->to <= byte))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool overlaps(const struct pieces_of_memory *pieces, size_t index,
                     struct object_bytes extent) {
  return index < pieces->count && pieces->items[index].extent.object == extent.object &&
         pieces->items[index].extent.from < extent.to;
}

struct piece_of_memory clipped(struct piece_of_memory piece, int32_t from, int32_t to) {
  from = from > piece.extent.from ? from : piece.extent.from;
  to = to < piece.extent.to ? to : piece.extent.to;
  if (from == piece.extent.from && to == piece.extent.to)
    return piece;
  if (piece.datum.kind == DATUM_NUMBER)
    piece.datum.bits >>= 8 * (from - piece.extent.from);
  else if (piece.datum.kind != DATUM_ZEROS)
    piece.datum = unknown_datum(some_doubt_in(piece.datum));
  piece.extent.from = from;
  piece.extent.to = to;
  return piece;
}

static void read_unset(struct arena *arena, const struct thing *thing, struct object_bytes extent,
                       struct pieces_of_memory *pieces) {
  const int32_t length = thing->text ? (int32_t)strlen(thing->text) + 1 : 0;
  for (; thing->text && extent.from < extent.to && extent.from < length; extent.from++)
    APPEND(arena, pieces,
           (struct piece_of_memory){{extent.object, extent.from, extent.from + 1},
                                    .datum = known_number(thing->text[extent.from])});
  if (extent.from < extent.to)
    APPEND(arena, pieces, (struct piece_of_memory){extent, .datum = unknown_datum(thing->unset)});
}

void read_pieces(struct arena *arena, const struct world *world, const struct memory *memory,
                 struct object_bytes extent, struct pieces_of_memory *pieces) {
  if (!memory) {
    read_unset(arena, &world->things.items[extent.object], extent, pieces);
    return;
  }
  for (size_t index = find_piece(&memory->pieces, extent.object, extent.from);
       extent.from < extent.to && overlaps(&memory->pieces, index, extent); index++) {
    const struct piece_of_memory piece =
        clipped(memory->pieces.items[index], extent.from, extent.to);
    if (extent.from < piece.extent.from)
      read_pieces(arena, world, memory->under,
                  (struct object_bytes){extent.object, extent.from, piece.extent.from}, pieces);
    APPEND(arena, pieces, piece);
    extent.from = piece.extent.to;
  }
  if (extent.from < extent.to)
    read_pieces(arena, world, memory->under, extent, pieces);
}

static bool continues(const struct piece_of_memory *first, const struct piece_of_memory *second) {
  return first->datum.kind == DATUM_UNKNOWN && first->extent.object == second->extent.object &&
         first->extent.to == second->extent.from &&
         !memcmp(&first->datum, &second->datum, sizeof first->datum);
}

/* Unknown neighbours with one doubt become one piece, so that equal states have equal bytes. */
void write_piece(struct arena *arena, struct memory *memory, struct object_bytes extent,
                 struct datum datum) {
  struct pieces_of_memory *pieces = &memory->pieces;
  if (extent.from >= extent.to)
    return;
  const struct object_bytes around = {extent.object, extent.from - 1,
                                      extent.to + (extent.to < NO_END)};
  const size_t first = find_piece(pieces, extent.object, around.from);
  size_t end = first, count = 0;
  while (overlaps(pieces, end, around))
    end++;
  struct piece_of_memory made[3], piece = {extent, .datum = datum};
  if (first < end && pieces->items[first].extent.from < extent.from)
    made[count++] = clipped(pieces->items[first], 0, extent.from);
  if (count && continues(&made[0], &piece))
    piece.extent.from = made[--count].extent.from;
  made[count++] = piece;
  if (first < end && pieces->items[end - 1].extent.to > extent.to) {
    made[count] = clipped(pieces->items[end - 1], extent.to, NO_END);
    if (continues(&made[count - 1], &made[count]))
      made[count - 1].extent.to = made[count].extent.to;
    else
      count++;
  }
  const size_t tail = pieces->count - end;
  while (pieces->count < first + count + tail)
    APPEND(arena, pieces, piece);
  memmove(&pieces->items[first + count], &pieces->items[end], tail * sizeof piece);
  memcpy(&pieces->items[first], made, count * sizeof piece);
  pieces->count = first + count + tail;
}

struct datum joined_pieces(struct world *world, const struct pieces_of_memory *pieces) {
  uint64_t bits = 0;
  int shift = 0, doubt = NO_DOUBT;
  if (pieces->count == 1 && pieces->items[0].datum.kind != DATUM_ZEROS)
    return pieces->items[0].datum;
  EACH (piece, *pieces) {
    const int width = 8 * (piece->extent.to - piece->extent.from);
    const struct datum datum = piece->datum;
    if (datum.kind == DATUM_NUMBER)
      bits |= ((uint64_t)datum.bits & UINT64_MAX >> (64 - width)) << shift;
    else if (datum.kind != DATUM_ZEROS && (doubt == NO_DOUBT || can_sharpen(world, doubt)))
      doubt = some_doubt_in(datum);
    shift += width;
  }
  return doubt == NO_DOUBT ? known_number((int64_t)bits) : unknown_datum(doubt);
}

void forget_things(const struct world *world, struct memory *memory, int depth) {
  size_t kept = 0;
  EACH (piece, memory->pieces)
    if (world->things.items[piece->extent.object].depth != depth)
      memory->pieces.items[kept++] = *piece;
  memory->pieces.count = kept;
}

void forget_thing(struct memory *memory, int thing) {
  struct pieces_of_memory *pieces = &memory->pieces;
  const size_t first = find_piece(pieces, thing, -1), end = find_piece(pieces, thing + 1, -1);
  if (first < end)
    memmove(&pieces->items[first], &pieces->items[end],
            (pieces->count - end) * sizeof *pieces->items);
  pieces->count -= end - first;
}
