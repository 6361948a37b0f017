#include "runtime/channels/deadlock.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/names.h"
#include "runtime/channels/ports.h"
#include "runtime/channels/survey.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_LIMIT = 20 };

static struct weft_label describe_state(const struct weft_end *end) {
  const struct weft_channel *const channel = end->channel;
  struct weft_label state = {"empty"};
  if (weft_is_write_end(end) && channel->grows && channel->capacity >= WEFT_CAPACITY_LIMIT)
    snprintf(state.text, sizeof state.text, "full, and grown to the limit of %d MiB",
             WEFT_CAPACITY_LIMIT >> 20);
  else if (weft_is_write_end(end))
    snprintf(state.text, sizeof state.text, "full, capacity %zu", (size_t)channel->capacity);
  return state;
}

static struct weft_label describe_holder(const struct weft_end *end) {
  const struct weft_process *holder = weft_holder_of(end);
  if (!holder)
    holder = end->user;
  if (holder)
    return weft_process_label(holder);
  return weft_candidates_of(end)->live > 0 ? (struct weft_label){"no process yet"}
                                           : (struct weft_label){"no process"};
}

char *weft_describe_wait(const struct weft_process *process) {
  const struct weft_end *const end = process->survey.end;
  const bool writes = weft_is_write_end(end);
  return weft_format_or_die(
      "%s:%d: %s waits to %s %zu byte%s %s '%s' (%s), which %s %s", process->awaited_at.file,
      process->awaited_at.line, weft_process_label(process).text, writes ? "write" : "read",
      process->awaited_size, process->awaited_size == 1 ? "" : "s", writes ? "to" : "from",
      weft_channel_label(end->channel).text, describe_state(end).text,
      describe_holder(weft_opposite(end)).text, writes ? "reads" : "writes");
}

/* The cycles come first, each in the order of its waits. Returns how many processes there are. */
static int choose_shown(struct weft_process *waiting, struct weft_process *shown[SHOWN_LIMIT]) {
  weft_link_waiting(waiting);
  weft_drop_bystanders(waiting);
  int count = 0;
  for (struct weft_process *first = waiting; first; first = first->survey.next)
    for (struct weft_process *process = first; process && !process->survey.is_done_with;
         process = process->survey.blocker) {
      process->survey.is_done_with = true;
      if (count++ < SHOWN_LIMIT)
        shown[count - 1] = process;
    }
  for (struct weft_process *process = waiting; process; process = process->survey.next)
    if (process->survey.waiters == 0 && count++ < SHOWN_LIMIT)
      shown[count - 1] = process;
  return count;
}

/* The innermost one that holds all that the first process's cycle waits at. */
static const struct weft_network *network_to_blame(const struct weft_process *first, int count) {
  const struct weft_network *network = first->survey.end->channel->network;
  for (const struct weft_process *process = first; process && count-- > 0;
       process = process->survey.blocker)
    if (weft_is_within(network, process->survey.end->channel->network))
      network = process->survey.end->channel->network;
  return network;
}

/* As when the block does the work of a process, before it has started the next. */
static bool is_block_alone(const struct weft_process *process) {
  const struct weft_end *const other = weft_opposite(process->survey.end);
  return !process->network && !process->exact_name &&
         (other->user ? other->user == process : weft_candidates_of(other)->live == 0);
}

/* The survey is made afresh, since the search for a channel to grow has used up the last. */
void weft_report_deadlock(struct weft_scheduler *scheduler) {
  struct weft_process *shown[SHOWN_LIMIT];
  const int count = choose_shown(weft_list_waiting(scheduler, true), shown);
  const struct weft_network *const network =
      count > 0 ? network_to_blame(shown[0], count) : scheduler->networks;
  weft_complain(network->place, "deadlock in this network");
  bool lacks_process = false;
  for (int index = 0; index < count && index < SHOWN_LIMIT; index++) {
    char *const text = weft_describe_wait(shown[index]);
    weft_complain(WEFT_NOWHERE, "%s", text);
    free(text);
    lacks_process |= is_block_alone(shown[index]);
  }
  if (count > SHOWN_LIMIT)
    weft_complain(WEFT_NOWHERE, "and %d more", count - SHOWN_LIMIT);
  if (lacks_process)
    weft_complain(WEFT_NOWHERE, "a function that the block calls may lack '#pragma weft process'");
  weft_exit_failing();
}
