/* Which processes are no longer needed, and whether some wait for each other. The caller holds the
 * network's lock. */
#ifndef WEFT_MCAPI_WATCH_H
#define WEFT_MCAPI_WATCH_H

#include <weft/mcapi/model.h>

/* A FIFO that takes nothing for so many ticks is full, though it was promised more buffers. */
enum { WEFT_PATIENT_TICKS = 50, WEFT_WAITS_SHOWN = 20 };

/* ---- Stopping ---- */

static void weft_note_need(struct weft_process *process, struct weft_process **pending) {
  if (weft_is_gone(process) || process->is_needed)
    return;
  process->is_needed = true;
  process->next_needed = *pending;
  *pending = process;
}

/* Those with effects are needed, and so is whatever feeds one that is. */
static void weft_mark_needed(struct weft_network *network) {
  struct weft_process *pending = NULL;
  for (int index = 0; index < network->process_count; index++) {
    network->processes[index].is_needed = false;
    if (network->processes[index].has_effects)
      weft_note_need(&network->processes[index], &pending);
  }
  while (pending) {
    const struct weft_channel *input = pending->inputs;
    for (pending = pending->next_needed; input; input = input->reader.next)
      weft_note_need(input->writer.process, &pending);
  }
}

/* The others are stopped once one of them has lost a reader. */
static void weft_stop_unneeded(struct weft_network *network) {
  bool is_cut_off = false;
  weft_mark_needed(network);
  for (int index = 0; index < network->channel_count; index++) {
    const struct weft_process *writer = network->channels[index].writer.process;
    is_cut_off |= !weft_is_gone(writer) && !writer->is_needed &&
                  weft_is_gone(network->channels[index].reader.process);
  }
  for (int index = 0; is_cut_off && index < network->process_count; index++)
    if (!network->processes[index].is_needed)
      network->processes[index].is_stopped = true;
}

/* ---- Deadlock ---- */

static struct weft_process *weft_blocker_of(const struct weft_process *process) {
  if (process->seen_steps % 2 == 0 || weft_is_gone(process))
    return NULL;
  const struct weft_channel *channel = process->wait.channel;
  const bool writes = process->wait.writes;
  const long queued = weft_packets_queued(channel);
  const long full = process->still_ticks > WEFT_PATIENT_TICKS ? 1 : (long)channel->buffer_count;
  struct weft_process *other = writes ? channel->reader.process : channel->writer.process;
  return (writes ? queued >= full : queued == 0) && !weft_is_gone(other) ? other : NULL;
}

/* A blocker counts only if the process was in one and the same transfer before and after all the
 * counters were read. Returns whether every process has one, or has returned. */
static bool weft_find_blockers(struct weft_network *network) {
  bool is_all_still = true;
  for (int index = 0; index < network->process_count; index++)
    network->processes[index].blocker = weft_blocker_of(&network->processes[index]);
  for (int index = 0; index < network->process_count; index++) {
    struct weft_process *process = &network->processes[index];
    const unsigned long steps = process->wait.steps;
    process->still_ticks = steps == process->seen_steps ? process->still_ticks + 1 : 0;
    process->seen_steps = steps;
    process->mark = 0;
    if (!process->still_ticks)
      process->blocker = NULL;
    is_all_still &= process->blocker || process->has_returned;
  }
  return is_all_still;
}

static _Noreturn void weft_report_cycle(const struct weft_process *first) {
  fprintf(stderr, "weft: %s:%d: deadlock in this network\n", first->network->file,
          first->network->line);
  const struct weft_process *process = first;
  int count = 0;
  do {
    const struct weft_wait *wait = &process->wait;
    const bool writes = wait->writes;
    if (count++ < WEFT_WAITS_SHOWN)
      fprintf(stderr, "weft: %s:%d: '%s' waits to %s '%s' (%s), which '%s' %s\n", wait->file,
              wait->line, process->plan->name, writes ? "write to" : "read from",
              wait->channel->plan->name, writes ? "full" : "empty", process->blocker->plan->name,
              writes ? "reads" : "writes");
    process = process->blocker;
  } while (process != first);
  if (count > WEFT_WAITS_SHOWN)
    fprintf(stderr, "weft: and %d more\n", count - WEFT_WAITS_SHOWN);
  weft_abandon_program();
}

/* While anything runs, a cycle that holds up no process with effects may yet be stopped. */
static void weft_look_for_deadlock(struct weft_network *network) {
  const bool is_all_still = weft_find_blockers(network);
  for (int start = 0; start < network->process_count; start++) {
    struct weft_process *process = &network->processes[start];
    if (!is_all_still && !process->has_effects)
      continue;
    for (; process && !process->mark; process = process->blocker)
      process->mark = start + 1;
    if (process && process->mark == start + 1)
      weft_report_cycle(process);
  }
}

#endif
