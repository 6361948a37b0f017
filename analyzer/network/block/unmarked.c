/* Finds helpers of the block that were meant to be processes. The block waits for a helper, so one
 * that waits for a process that is started later waits for ever. */
#include "analyzer/network/block/builder.h"

static const struct expression *call_made_by(const struct call_frame *frame) {
  return frame->next[-1].expression;
}

void note_building(struct builder *builder) {
  const struct machine *machine = &builder->machine;
  for (size_t depth = 0; depth + 1 < machine->frames.count; depth++)
    *map_address_slot(machine->arena, &builder->building_calls,
                      call_made_by(&machine->frames.items[depth])) = builder;
}

/* The outermost one under way that has opened no channel and started no process; or NULL. */
static const struct expression *suspect_call(const struct builder *builder) {
  const struct machine *machine = &builder->machine;
  for (size_t depth = 0; builder->network->block && depth + 1 < machine->frames.count; depth++) {
    const struct expression *call = call_made_by(&machine->frames.items[depth]);
    if (!map_find_address(&builder->building_calls, call))
      return callee(call) ? call : NULL;
  }
  return NULL;
}

void note_open_loop(struct builder *builder) {
  builder->open_ended_call = suspect_call(builder);
}

void note_block_read(struct builder *builder, int channel) {
  struct candidates_of *candidates = &builder->candidates.items[channel];
  if (!candidates->writers.count && !candidates->early_read)
    candidates->early_read = suspect_call(builder);
}

/* A helper may well write a channel's first bytes, as long as they fit. */
void note_block_write(struct builder *builder, int channel) {
  const struct channel *filled = &builder->network->channels.items[channel];
  struct candidates_of *candidates = &builder->candidates.items[channel];
  const struct expression *call = suspect_call(builder);
  if (!candidates->readers.count && !candidates->early_write && filled->capacity > 0 &&
      (filled->primed > filled->capacity || call == builder->open_ended_call))
    candidates->early_write = call;
}

static void report_call(struct builder *builder, const struct expression *call,
                        const struct process_numbers *awaited) {
  if (!call || !awaited->count)
    return;
  void **is_said = map_address_slot(builder->machine.arena, &builder->checked, call);
  if (!*is_said)
    diagnose(&builder->diagnostics, SEVERITY_WARNING, call->place,
             "'%s' runs as a part of the block, and may wait for ever for '%s', which starts "
             "later; if it is a process, put '#pragma weft process' before it",
             callee(call)->name, process_of(builder, awaited->items[0])->kind->name);
  *is_said = builder;
}

void report_unmarked(struct builder *builder) {
  EACH (candidates, builder->candidates) {
    report_call(builder, candidates->early_read, &candidates->writers);
    report_call(builder, candidates->early_write, &candidates->readers);
  }
}
