/* Channels without a bound, which carry as much of their bytes as is known. */
#include "analyzer/network/rehearsal/troupe.h"

#include <string.h>

enum { PARCEL_LIMIT = 64 };

static void drop_taken(struct conduit *conduit) {
  if (conduit->first <= conduit->parcels.count / 2)
    return;
  conduit->parcels.count -= conduit->first;
  memmove(conduit->parcels.items, conduit->parcels.items + conduit->first,
          conduit->parcels.count * sizeof *conduit->parcels.items);
  conduit->first = 0;
}

/* A write of many values is hardly one that steers its reader. */
void send_parcels(struct troupe *troupe, int channel, const struct pieces_of_memory *pieces,
                  int64_t size) {
  struct conduit *conduit = &troupe->conduits[channel];
  if (!size)
    return;
  drop_taken(conduit);
  if (!pieces || !pieces->count || pieces->count > PARCEL_LIMIT) {
    const struct place place = troupe->network->channels.items[channel].place;
    const int doubt =
        pieces ? final_doubt(troupe->network->world, place, "data from a channel") : 0;
    APPEND(troupe->scratch, &conduit->parcels,
           (struct parcel){size, .datum = unknown_datum(doubt)});
  } else {
    EACH (piece, *pieces)
      APPEND(troupe->scratch, &conduit->parcels,
             (struct parcel){piece->extent.to - piece->extent.from, .datum = piece->datum});
  }
  conduit->parcels.items[conduit->parcels.count - 1].is_last = true;
  conduit->bytes += size;
  conduit->written += size;
  conduit->backlog++;
}

int64_t next_write_size(const struct conduit *conduit) {
  int64_t size = 0;
  for (size_t index = conduit->first; index < conduit->parcels.count; index++) {
    size += conduit->parcels.items[index].size;
    if (conduit->parcels.items[index].is_last)
      break;
  }
  return size;
}

void take_parcels(struct arena *arena, struct conduit *conduit, int64_t size,
                  struct pieces_of_memory *pieces) {
  conduit->bytes -= size;
  for (int32_t done = 0; done < size;) {
    struct parcel *parcel = &conduit->parcels.items[conduit->first];
    const struct piece_of_memory whole = {{0, 0, (int32_t)parcel->size}, .datum = parcel->datum};
    const int32_t part = (int32_t)(parcel->size < size - done ? parcel->size : size - done);
    APPEND(
        arena, pieces,
        (struct piece_of_memory){{0, done, done + part}, .datum = clipped(whole, 0, part).datum});
    done += part;
    parcel->size -= part;
    if (parcel->size) {
      parcel->datum = clipped(whole, part, NO_END).datum;
    } else {
      conduit->backlog -= parcel->is_last;
      conduit->first++;
    }
  }
}
