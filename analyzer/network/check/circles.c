/* Circles of processes that wait for each other. */
#include "analyzer/network/check/searcher.h"

#include <string.h>

static bool has_effects(const struct searcher *searcher, int process) {
  return searcher->channels[process].has_effects;
}

/* The process that this one cannot go on without, or NOBODY. */
static int awaited_by(const struct searcher *searcher, int process) {
  const struct action *action = has_ended(searcher, process) ? NULL : action_of(searcher, process);
  if (!action || action->kind > ACTION_WRITE || !searcher->processes[process].remaining)
    return NOBODY;
  const struct channel *channel = &searcher->network->channels.items[action->channel];
  const bool writes = action->kind == ACTION_WRITE;
  const int other = writes ? channel->reader : channel->writer;
  const int64_t stuck_at = writes ? searcher->capacities[action->channel] : 0;
  return searcher->fifos[action->channel].fill == stuck_at && !has_ended(searcher, other) ? other
                                                                                          : NOBODY;
}

static void note_deadlock(struct searcher *searcher, int member) {
  struct search_result *result = &searcher->result;
  result->end = ENDS_IN_DEADLOCK;
  memset(searcher->marks, 0, (size_t)searcher->process_count * sizeof *searcher->marks);
  for (; !searcher->marks[member]++; member = awaited_by(searcher, member))
    APPEND(searcher->arena, &result->cycle, transfer_of(action_of(searcher, member), false));
  for (int process = 0; process < searcher->process_count; process++)
    if (!searcher->marks[process] && awaited_by(searcher, process) != NOBODY)
      APPEND(searcher->arena, &result->waiting, transfer_of(action_of(searcher, process), false));
}

static bool circle_has_effects(const struct searcher *searcher, int member) {
  int process = member;
  while (!has_effects(searcher, process) && awaited_by(searcher, process) != member)
    process = awaited_by(searcher, process);
  return has_effects(searcher, process);
}

static bool awaits_output(const struct searcher *searcher, int process, int writer) {
  while (process != writer && action_of(searcher, process)->kind == ACTION_READ)
    process = awaited_by(searcher, process);
  return process == writer;
}

/* While choices remain, a circle without effects may yet be stopped, unless a process with effects
 * waits for its output. If one waits only for it to read, the circle is a suspect. */
void find_deadlock(struct searcher *searcher, bool has_choices) {
  memset(searcher->marks, 0, (size_t)searcher->process_count * sizeof *searcher->marks);
  for (int start = 0; start < searcher->process_count; start++) {
    int process = has_choices && !has_effects(searcher, start) ? NOBODY : start;
    for (; process != NOBODY && !searcher->marks[process]; process = awaited_by(searcher, process))
      searcher->marks[process] = start + 1;
    if (process == NOBODY || searcher->marks[process] != start + 1)
      continue;
    if (!has_choices || circle_has_effects(searcher, process) ||
        awaits_output(searcher, start, process)) {
      note_deadlock(searcher, process);
      return;
    }
    searcher->suspect = process;
  }
}

/* The others may go on for ever, and then it is never stopped. */
void accuse_suspect(struct searcher *searcher) {
  note_deadlock(searcher, searcher->suspect);
  searcher->result.may_dissolve = true;
}
