/* Stops the processes that are no longer needed, and resolves or reports a deadlock. The rules are
 * those of libweft's channels, which a deployment does not link; here every end has a known owner.
 * The caller holds the network's lock. */
#ifndef WEFT_MCAPI_WATCH_H
#define WEFT_MCAPI_WATCH_H

#include <weft/mcapi/turns.h>

enum { WEFT_WAITS_SHOWN = 20 };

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

static struct weft_process *weft_blocker_of(const struct weft_process *sleeper) {
  const struct weft_channel *channel = sleeper->wait.channel;
  return sleeper->wait.need == WEFT_NEEDS_PACKET ? channel->writer.process
                                                 : channel->reader.process;
}

static bool weft_would_gain_by_growth(const struct weft_wait *wait) {
  return wait->need == WEFT_NEEDS_ROOM && wait->channel->grows &&
         wait->channel->capacity < WEFT_CAPACITY_LIMIT;
}

/* If this sleeper has closed a cycle of waits, the smallest full FIFO in it that may grow does. */
static void weft_grow_in_cycle(struct weft_process *sleeper) {
  struct weft_process *process = sleeper, *chosen = NULL;
  int steps = sleeper->network->process_count;
  do {
    if (!process->is_asleep || steps-- == 0)
      return;
    if (weft_would_gain_by_growth(&process->wait) &&
        (!chosen || process->wait.channel->capacity < chosen->wait.channel->capacity))
      chosen = process;
    process = weft_blocker_of(process);
  } while (process != sleeper);
  if (!chosen)
    return;
  weft_grow_to(chosen->wait.channel, chosen->wait.channel->capacity + 1);
  weft_rouse(chosen);
}

static void weft_print_wait(const struct weft_process *process) {
  const struct weft_wait *wait = &process->wait;
  const bool writes = wait->need != WEFT_NEEDS_PACKET;
  fprintf(stderr, "weft: %s:%d: '%s' waits to %s '%s' (%s), which '%s' %s\n",
          wait->file ? wait->file : process->network->file,
          wait->file ? wait->line : process->network->line, process->plan->name,
          writes ? "write to" : "read from", wait->channel->plan->name, writes ? "full" : "empty",
          weft_blocker_of(process)->plan->name, writes ? "reads" : "writes");
}

/* A cycle is no deadlock while anything runs, since a reader that returns may yet stop it. */
static void weft_look_for_deadlock(const struct weft_network *network) {
  if (network->awake_count > 0 || network->returns == network->process_count)
    return;
  const struct weft_process *first = network->processes;
  while (first->has_returned)
    first++;
  for (int step = 0; step < network->process_count; step++) /* enough to end up in a cycle */
    first = weft_blocker_of(first);
  fprintf(stderr, "weft: %s:%d: deadlock in this network\n", network->file, network->line);
  int count = 0;
  for (const struct weft_process *process = first; !count || process != first;
       process = weft_blocker_of(process))
    if (count++ < WEFT_WAITS_SHOWN)
      weft_print_wait(process);
  if (count > WEFT_WAITS_SHOWN)
    fprintf(stderr, "weft: and %d more\n", count - WEFT_WAITS_SHOWN);
  exit(1);
}

#endif
