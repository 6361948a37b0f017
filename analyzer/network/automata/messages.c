/* The values that channels carry. */
#include "analyzer/network/automata/generation.h"

const struct message *message_of(struct automata *automata, struct pieces_of_memory pieces) {
  struct generation *now = &automata->now;
  const size_t size = pieces.count * sizeof *pieces.items;
  if (!size)
    return NULL;
  void **slot = map_slot(now->arena, &now->by_bytes, pieces.items, size);
  if (*slot)
    return *slot;
  pieces.items = (struct piece_of_memory *)map_key(slot);
  *slot = NEW(now->arena, struct message, (int)now->messages.count + 1, pieces);
  APPEND(now->arena, &now->messages, *slot);
  return *slot;
}

/* Adds those of the bytes that lie in a range to the machine's scratch, counting on from there. */
static void gather_bytes(struct machine *machine, const struct pieces_of_memory *pieces,
                         int64_t from, int64_t to) {
  struct pieces_of_memory *all = &machine->scratch;
  int64_t position = 0;
  machine->steps_left -= (long)pieces->count;
  EACH (each, *pieces) {
    const int64_t start = position, origin = each->extent.from - start;
    position += each->extent.to - each->extent.from;
    if (position <= from || start >= to)
      continue;
    const struct piece_of_memory piece =
        clipped(*each, (int32_t)(origin + (from > start ? from : start)),
                (int32_t)(origin + (to < position ? to : position)));
    const int32_t end = all->count ? all->items[all->count - 1].extent.to : 0;
    APPEND(machine->arena, all,
           (struct piece_of_memory){{0, end, end + piece.extent.to - piece.extent.from},
                                    .datum = piece.datum});
  }
}

static const struct message *part_of_message(struct automata *automata,
                                             const struct pieces_of_memory *pieces, int64_t from,
                                             int64_t to) {
  automata->now.machine.scratch.count = 0;
  gather_bytes(&automata->now.machine, pieces, from, to);
  return message_of(automata, automata->now.machine.scratch);
}

const struct message *primer_of(struct automata *automata, int channel) {
  return part_of_message(automata, &automata->world->primers.items[channel], 0, NO_END);
}

const struct message *join_messages(struct automata *automata, const struct message *first,
                                    const struct message *second) {
  struct machine *machine = &automata->now.machine;
  if (!first || !second)
    return first ? first : second;
  machine->scratch.count = 0;
  gather_bytes(machine, &first->pieces, 0, NO_END);
  gather_bytes(machine, &second->pieces, 0, NO_END);
  return message_of(automata, machine->scratch);
}

const struct message *split_message(struct automata *automata, const struct message **message,
                                    int64_t size) {
  const struct message *whole = *message;
  if (!whole)
    return NULL;
  *message = part_of_message(automata, &whole->pieces, size, NO_END);
  return part_of_message(automata, &whole->pieces, 0, size);
}

int number_of_message(const struct message *message) {
  return message ? message->number : 0;
}

const struct message *message_numbered(const struct automata *automata, int number) {
  return number ? automata->now.messages.items[number - 1] : NULL;
}

int byte_of_message(const struct message *message, int64_t position) {
  EACH (piece, message->pieces)
    if (position < piece->extent.to) {
      const struct datum byte = clipped(*piece, (int32_t)position, (int32_t)position + 1).datum;
      return byte.kind == DATUM_NUMBER || byte.kind == DATUM_ZEROS ? (uint8_t)byte.bits : -1;
    }
  return -1;
}

bool carries_values(const struct automata *automata, int channel) {
  const int doubt = doubt_of_channel(automata->world, channel);
  return automata->world->doubts.items[doubt].level;
}

struct messages messages_read(const struct automata *automata, int channel, int64_t size) {
  const int64_t key[] = {channel, size};
  const struct messages *messages = map_find(&automata->now.read, key, sizeof key);
  return messages ? *messages : (struct messages){0};
}

void note_message_read(struct generation *now, struct action *read, const struct message *message) {
  const int64_t key[] = {read->channel, read->size, message->number};
  void **seen = map_slot(now->arena, &now->read, key, sizeof key);
  void **list = map_slot(now->arena, &now->read, key, 2 * sizeof *key);
  *list = *list ? *list : NEW(now->arena, struct messages, 0);
  if (!*seen)
    APPEND(now->arena, (struct messages *)*list, message);
  *seen = now;
  APPEND(now->arena, &read->got, message);
}
