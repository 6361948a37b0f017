#include "runtime/channels/members.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/plain.h"
#include "runtime/channels/ports.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/table.h"
#include "runtime/profile/networks.h"
#include "runtime/regions/statistics.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <weft/network.h>

/* ---- Channels ---- */

static size_t deployed_capacity(const struct weft_network *network, size_t capacity) {
  const struct weft_deployment *const deployment = network->deployment;
  const int index = network->channel_count;
  if (!deployment || !deployment->weft_capacities || index >= deployment->weft_channel_count ||
      !deployment->weft_capacities[index])
    return capacity;
  return deployment->weft_capacities[index];
}

static struct weft_channel *add_channel(struct weft_network *network, const char *name,
                                        size_t capacity) {
  struct weft_channel *const channel = weft_take_slot(&weft_channel_table);
  channel->name = weft_or_die(strdup(name));
  channel->index = network->channel_count;
  channel->capacity = deployed_capacity(network, capacity);
  channel->grows = channel->capacity == 0;
  channel->link = NULL;
  channel->first_segment = NULL;
  channel->ends[WEFT_READING].channel = channel->ends[WEFT_WRITING].channel = channel;
  channel->network = network;
  pthread_mutex_lock(&network->scheduler->lock);
  network->channels =
      weft_make_room(network->channels, network->channel_count, sizeof *network->channels);
  network->channels[network->channel_count++] = channel;
  pthread_mutex_unlock(&network->scheduler->lock);
  return channel;
}

weft_channel *weft_open(const char *name, size_t capacity) {
  const int saved_errno = weft_get_errno();
  if (!name)
    name = "channel";
  struct weft_channel *const channel = weft_is_building()
                                           ? add_channel(weft_current->building, name, capacity)
                                           : weft_open_plain(weft_current, name);
  weft_set_errno(saved_errno);
  return channel;
}

static void free_channel(struct weft_channel *channel) {
  channel->network = NULL;
  weft_free_ring(channel);
  free(channel->name);
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
    free(channel->ends[direction].broken_wait);
  memset(channel->ends, 0, sizeof channel->ends);
  weft_put_slot_away(&weft_channel_table, channel);
}

/* ---- Processes ---- */

/* A type's alignment divides its size. */
static void *copy_arguments(const void *arguments, size_t size) {
  if (size == 0)
    return NULL;
  const size_t alignment = size & -size;
  void *const copy =
      alignment > alignof(max_align_t) ? aligned_alloc(alignment, size) : malloc(size);
  return memcpy(weft_or_die(copy), arguments, size);
}

static struct weft_process *take_process(struct weft_scheduler *scheduler) {
  struct weft_process *process = scheduler->spare_processes;
  if (process)
    scheduler->spare_processes = process->next;
  else
    process = weft_or_die(aligned_alloc(WEFT_LINE_PAIR, sizeof *process));
  const size_t kept = offsetof(struct weft_process, next);
  memset((char *)process + kept, 0, sizeof *process - kept);
  process->state = WEFT_NOTIFIED;
  process->awaits_batch = false;
  return process;
}

static struct weft_placed_process deployed_placement(const struct weft_network *network) {
  const struct weft_deployment *const deployment = network->deployment;
  if (!deployment || !deployment->weft_processes ||
      network->process_count >= deployment->weft_process_count)
    return (struct weft_placed_process){.weft_core = -1};
  return deployment->weft_processes[network->process_count];
}

/* What an inner process prints, its parent prints as far as the parent's neighbours can tell. */
static void count_printer(struct weft_process *process) {
  for (; process->network && !process->prints; process = process->network->block) {
    process->prints = true;
    if (++process->network->printer_count == 2)
      weft_count_shared_output(process->network->tally);
  }
}

static void enrol(struct weft_network *network, struct weft_process *process) {
  struct weft_scheduler *const scheduler = network->scheduler;
  process->network = network;
  process->scheduler = scheduler;
  process->index = network->process_count;
  process->placement = deployed_placement(network);
  process->has_thread = (process->traits & WEFT_OWN_THREAD) && !scheduler->by_turns;
  network->runs_to_its_end = process->traits & WEFT_RUNS_TO_ITS_END;
  process->is_stopping = network->block->is_stopping && !network->runs_to_its_end;
  network->processes =
      weft_make_room(network->processes, network->process_count, sizeof *network->processes);
  network->processes[network->process_count++] = process;
  network->live_count++;
  network->live_with_effects += !(process->traits & WEFT_NO_EFFECTS);
  scheduler->process_count++;
  scheduler->fiber_count += !process->has_thread;
  weft_add_strays(process);
  if (process->traits & WEFT_PRINTS)
    count_printer(process);
}

struct weft_process *weft_add_process(const struct weft_process_kind *kind, const void *arguments,
                                      const char *file, int line) {
  const struct weft_place place = {file, line};
  if (!weft_is_building())
    weft_die(place, "%s is added as a process outside the block of a network", kind->weft_name);
  const int saved_errno = weft_get_errno();
  struct weft_network *const network = weft_current->building;
  pthread_mutex_lock(&network->scheduler->lock);
  struct weft_process *const process = take_process(network->scheduler);
  process->kind = kind;
  process->traits = kind->weft_traits;
  process->place = place;
  process->arguments = copy_arguments(arguments, kind->weft_argument_size);
  process->floating_point = weft_get_floating_point();
  enrol(network, process);
  pthread_mutex_unlock(&network->scheduler->lock);
  if (network->record)
    weft_give_recorder(network, process);
  weft_admit(process);
  weft_set_errno(saved_errno);
  return process;
}

void weft_name_process(struct weft_process *process, const char *name) {
  if (!process)
    process = weft_current;
  free(process->exact_name);
  process->exact_name = weft_or_die(strdup(name));
  if (process->recorder)
    weft_record_name(process);
}

bool weft_give_stack(struct weft_process *process) {
  return process->fiber.stack.bottom ||
         weft_take_stack(&process->fiber.stack, process->placement.weft_stack_size,
                         process->kind->weft_frame_size);
}

static const char *take_equipment(const struct weft_network *network) {
  for (int index = 0; index < network->channel_count; index++)
    if (!weft_make_ring(network->channels[index]))
      return "there is not enough memory for a FIFO";
  for (int index = 0; index < network->process_count; index++)
    if (!weft_give_stack(network->processes[index]))
      return "a stack cannot be mapped";
  return NULL;
}

const char *weft_equip_members(struct weft_network *network) {
  const char *const lack = take_equipment(network);
  if (!lack)
    return NULL;
  pthread_mutex_lock(&network->scheduler->lock);
  for (int index = 0; index < network->process_count; index++) {
    const struct weft_process *const process = network->processes[index];
    network->scheduler->fiber_count -= !process->has_thread;
    if (process->fiber.stack.bottom)
      weft_put_stack_away(process->fiber.stack);
  }
  pthread_mutex_unlock(&network->scheduler->lock);
  weft_unmap_spare_stacks(); /* the original statements may need their addresses */
  return lack;
}

/* They stay notified, so waking one does nothing. */
void weft_set_aside_absent(struct weft_network *network) {
  network->held.first = NULL;
  for (int index = 0; index < network->process_count; index++) {
    struct weft_process *const process = network->processes[index];
    if (!process->is_elsewhere) {
      weft_enqueue(&network->held, process);
      continue;
    }
    network->scheduler->fiber_count -= !process->has_thread;
    process->has_thread = false;
  }
}

static void put_process_away(struct weft_process *process) {
  free(process->arguments);
  free(process->exact_name);
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++) {
    free(process->ports[direction].ranges);
    free(process->reach[direction].ranges);
  }
  process->next = process->scheduler->spare_processes;
  process->scheduler->spare_processes = process;
  process->scheduler->process_count--;
}

/* Last first, so that the next network takes them in the same order. */
void weft_free_members(struct weft_network *network) {
  for (int index = network->process_count - 1; index >= 0; index--)
    put_process_away(network->processes[index]);
  for (int index = network->channel_count - 1; index >= 0; index--)
    free_channel(network->channels[index]);
  free(network->processes);
  free(network->channels);
}
