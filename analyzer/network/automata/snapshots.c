/* The machine's state as bytes, so that it can be compared and resumed. */
#include "analyzer/network/automata/generation.h"

const struct text *freeze_machine(struct generation *now) {
  const struct machine *machine = &now->machine;
  const struct pieces_of_memory *pieces = &machine->memory.pieces;
  const struct snapshot head = {machine->process, (int64_t)machine->frames.count,
                                (int64_t)machine->stack.count, (int64_t)pieces->count};
  now->bytes.length = 0;
  text_append(&now->bytes, (const char *)&head, sizeof head);
  text_append(&now->bytes, (const char *)machine->frames.items,
              machine->frames.count * sizeof(struct call_frame));
  if (machine->stack.count)
    text_append(&now->bytes, (const char *)machine->stack.items,
                machine->stack.count * sizeof(struct datum));
  if (pieces->count)
    text_append(&now->bytes, (const char *)pieces->items, pieces->count * sizeof *pieces->items);
  return &now->bytes;
}

void reset_machine(struct machine *machine, int process) {
  machine->frames.count = machine->stack.count = machine->memory.pieces.count = 0;
  machine->process = process;
  machine->halt = HALT_NOT_YET;
}

void thaw_machine(struct machine *machine, const struct snapshot *snapshot) {
  const struct call_frame *frames = (const void *)(snapshot + 1);
  const struct datum *stack = (const void *)(frames + snapshot->frame_count);
  const struct piece_of_memory *pieces = (const void *)(stack + snapshot->stack_count);
  reset_machine(machine, (int)snapshot->process);
  for (int64_t index = 0; index < snapshot->frame_count; index++)
    APPEND(machine->arena, &machine->frames, frames[index]);
  for (int64_t index = 0; index < snapshot->stack_count; index++)
    push_datum(machine, stack[index]);
  for (int64_t index = 0; index < snapshot->piece_count; index++)
    APPEND(machine->arena, &machine->memory.pieces, pieces[index]);
  machine->at = frames[snapshot->frame_count - 1].next - 1;
}
