/* Moves the processes on, as far as they get without a choice. */
#include "analyzer/network/check/searcher.h"

#include <string.h>

enum { TURN_LENGTH = 256 };

static void end_process(struct searcher *searcher, int process) {
  searcher->processes[process] = (struct progress){STOPPED, 0};
  EACH (channel, searcher->channels[process].inputs)
    searcher->fifos[*channel] = (struct fifo){0};
}

/* A write's bytes join the queue at once; the count says how many of them are in the FIFO. */
void begin_action(struct searcher *searcher, int process, const struct action *action) {
  searcher->processes[process] = (struct progress){action->number, (int32_t)action->size};
  searcher->has_exited |= action->kind == ACTION_EXIT;
  searcher->result.cuts_short |= searcher->has_exited;
  if (action->kind == ACTION_END)
    end_process(searcher, process);
  if (action->kind == ACTION_UNKNOWN && !is_over(searcher)) {
    searcher->result.end = action->doubts.items[0].doubt < 0 ? ENDS_TIRED : ENDS_UNKNOWN;
    searcher->result.unknown = action;
  }
  if (!action->message ||
      has_ended(searcher, searcher->network->channels.items[action->channel].reader))
    return;
  int32_t *queue = &searcher->fifos[action->channel].message;
  *queue = number_of_message(join_messages(
      searcher->automata, message_numbered(searcher->automata, *queue), action->message));
}

static void record(struct searcher *searcher, const struct action *action, bool met_end) {
  struct transfers *trace = &searcher->result.trace;
  const size_t length = searcher->trace_length;
  searcher->result.transfer_count++;
  if (length && trace->count == 2 * length) {
    memmove(trace->items, trace->items + length, length * sizeof *trace->items);
    trace->count = length;
  }
  if (length)
    APPEND(searcher->arena, trace, transfer_of(action, met_end));
}

static struct action *complete_read(struct searcher *searcher, struct action *read) {
  int32_t *number = &searcher->fifos[read->channel].message;
  if (!searcher->carries[read->channel])
    return action_after(searcher->automata, read, NULL);
  const struct message *queue = message_numbered(searcher->automata, *number);
  const struct message *message = split_message(searcher->automata, &queue, read->size);
  *number = number_of_message(queue);
  return action_after(searcher->automata, read, message);
}

/* While both ends are at work on a channel, any number of bytes can pass through it. */
static bool hand_over(struct searcher *searcher, const struct action *write, int reader) {
  const struct action *read = action_of(searcher, reader);
  int32_t *unsent = &searcher->processes[write->process].remaining;
  int32_t *wanted = &searcher->processes[reader].remaining;
  const int32_t lacking = *wanted - searcher->fifos[write->channel].fill;
  const int32_t count = lacking < *unsent ? lacking : *unsent;
  if (read->kind != ACTION_READ || read->channel != write->channel || count <= 0)
    return false;
  *unsent -= count;
  *wanted -= count;
  return true;
}

/* Moves what bytes it can. False if nothing changes. */
static bool step(struct searcher *searcher, int process) {
  struct action *action = has_ended(searcher, process) ? NULL : action_of(searcher, process);
  if (!action || action->kind > ACTION_WRITE)
    return false;
  const struct channel *channel = &searcher->network->channels.items[action->channel];
  const bool writes = action->kind == ACTION_WRITE;
  const bool is_alone = has_ended(searcher, writes ? channel->reader : channel->writer);
  int32_t *remaining = &searcher->processes[process].remaining;
  struct fifo *fifo = &searcher->fifos[action->channel];
  const bool has_passed = writes && !is_alone && hand_over(searcher, action, channel->reader);
  const int64_t room = writes ? searcher->capacities[action->channel] - fifo->fill : fifo->fill;
  const int32_t moved = writes && is_alone ? 0 : room < *remaining ? (int32_t)room : *remaining;
  fifo->fill += writes ? moved : -moved;
  *remaining -= moved;
  if (*remaining && !is_alone)
    return moved || has_passed;
  const bool met_end = *remaining && !writes;
  record(searcher, action, met_end);
  if (met_end)
    fifo->message = 0;
  begin_action(searcher, process,
               met_end  ? action_at_end(searcher->automata, action)
               : writes ? action_after(searcher->automata, action, NULL)
                        : complete_read(searcher, action));
  return true;
}

static bool give_turns(struct searcher *searcher) {
  bool has_moved = false;
  for (int process = 0; process < searcher->process_count; process++) {
    int count = 0;
    while (count < TURN_LENGTH && !is_over(searcher) && step(searcher, process))
      count++;
    has_moved |= count;
    searcher->result.work += count + 1;
  }
  if (searcher->result.work > searcher->work_limit && !is_over(searcher))
    searcher->result.end = ENDS_TIRED;
  return has_moved;
}

/* Until nothing moves, or what moves goes round in a circle; Brent's method finds that. */
static void run_turns(struct searcher *searcher) {
  for (long turn = 1; !is_over(searcher) && give_turns(searcher); turn++) {
    if (turn > 4 && !memcmp(searcher->landmark, searcher->chooser, searcher->size))
      return;
    if (turn >= 4 && !(turn & (turn - 1)))
      memcpy(searcher->landmark, searcher->chooser, searcher->size);
  }
}

static bool stop_unneeded(struct searcher *searcher) {
  for (int process = 0; process < searcher->process_count; process++)
    set_standing(&searcher->stopper, process, has_ended(searcher, process));
  const struct process_numbers unneeded = find_unneeded(&searcher->stopper);
  EACH (process, unneeded)
    end_process(searcher, *process);
  searcher->result.cuts_short |= unneeded.count > 0;
  return unneeded.count;
}

void run_until_choices(struct searcher *searcher) {
  do
    run_turns(searcher);
  while (!is_over(searcher) && stop_unneeded(searcher));
}
