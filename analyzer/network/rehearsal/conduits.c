/* Channels without a bound, which carry as much of their bytes as is known. */
#include "analyzer/network/rehearsal/troupe.h"

#include <string.h>

enum { PARCEL_LIMIT = 64, FIRST_ALLOWANCE = 16 };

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
        pieces ? final_doubt(troupe->network->world, place, "data from a channel") : PLAIN_DOUBT;
    APPEND(troupe->scratch, &conduit->parcels,
           (struct parcel){size, unknown_datum(doubt), .is_last = true});
  } else {
    EACH (piece, *pieces)
      APPEND(troupe->scratch, &conduit->parcels,
             (struct parcel){piece->extent.to - piece->extent.from, piece->datum,
                             .is_last = piece == &pieces->items[pieces->count - 1]});
  }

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

void open_conduits(struct troupe *troupe) {
  const struct network *network = troupe->network;
  struct map stems = {0};
  troupe->conduits = NEW_ARRAY(troupe->scratch, struct conduit, network->channels.count);
  for (int number = 0; number < (int)network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    const char *stem = stem_of(troupe->arena, channel->name);
    void **known = map_name_slot(troupe->scratch, &stems, stem);
    *known = *known ? *known : (void *)stem;
    troupe->conduits[number] = (struct conduit){*known, .allowance = FIRST_ALLOWANCE};
    if (channel->primed)
      send_parcels(troupe, number,
                   network->is_retraced ? NULL : &network->world->primers.items[number],
                   channel->primed);
  }
}
