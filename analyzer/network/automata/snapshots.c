/* The machine's state as bytes, so that it can be compared and resumed. Most of its 32-bit words
 * are small, so each takes only as many bytes as it needs, at seven bits a byte. */
#include "analyzer/network/automata/generation.h"

#include <string.h>

enum { MORE = 0x80, DIGIT_BITS = 7, LONGEST_WORD = 5 };

/* The frames, the stack and the memory follow. */
struct head {
  int32_t process, frame_count, stack_count, piece_count;
};

static unsigned char *pack(unsigned char *to, const void *from, size_t size) {
  for (uint32_t word; size; size -= sizeof word, from = (const char *)from + sizeof word) {
    memcpy(&word, from, sizeof word);
    for (; word >= MORE; word >>= DIGIT_BITS)
      *to++ = (unsigned char)(word | MORE);
    *to++ = (unsigned char)word;
  }
  return to;
}

static const unsigned char *unpack(const unsigned char *from, void *to, size_t size) {
  for (uint32_t word; size; size -= sizeof word, to = (char *)to + sizeof word) {
    word = *from & ~MORE;
    for (int shift = DIGIT_BITS; *from++ & MORE; shift += DIGIT_BITS)
      word |= (uint32_t)(*from & ~MORE) << shift;
    memcpy(to, &word, sizeof word);
  }
  return from;
}

#define BYTES_OF(list) ((list).count * sizeof *(list).items)

struct frozen freeze_machine(struct generation *now) {
  const struct machine *machine = &now->machine;
  const struct pieces_of_memory *pieces = &machine->memory.pieces;
  const struct head head = {machine->process, (int32_t)machine->frames.count,
                            (int32_t)machine->stack.count, (int32_t)pieces->count};
  const size_t size =
      sizeof head + BYTES_OF(machine->frames) + BYTES_OF(machine->stack) + BYTES_OF(*pieces);
  const size_t most = size / sizeof(uint32_t) * LONGEST_WORD;
  if (most > now->freezer_size)
    now->freezer = arena_allocate(now->arena, now->freezer_size = 2 * most);
  unsigned char *end = pack(now->freezer, &head, sizeof head);
  end = pack(end, machine->frames.items, BYTES_OF(machine->frames));
  end = pack(end, machine->stack.items, BYTES_OF(machine->stack));
  end = pack(end, pieces->items, BYTES_OF(*pieces));
  return (struct frozen){now->freezer, (size_t)(end - now->freezer)};
}

void reset_machine(struct machine *machine, int process) {
  machine->frames.count = machine->stack.count = machine->memory.pieces.count = 0;
  machine->process = process;
  machine->halt = HALT_NOT_YET;
}

/* The lists never shrink, so they still have room for what they have once held. */
void thaw_machine(struct machine *machine, const unsigned char *snapshot) {
  struct pieces_of_memory *pieces = &machine->memory.pieces;
  struct head head;
  snapshot = unpack(snapshot, &head, sizeof head);
  reset_machine(machine, head.process);
  machine->frames.count = (size_t)head.frame_count;
  machine->stack.count = (size_t)head.stack_count;
  pieces->count = (size_t)head.piece_count;
  snapshot = unpack(snapshot, machine->frames.items, BYTES_OF(machine->frames));
  snapshot = unpack(snapshot, machine->stack.items, BYTES_OF(machine->stack));
  unpack(snapshot, pieces->items, BYTES_OF(*pieces));
  machine->at = machine->frames.items[head.frame_count - 1].next - 1;
}
