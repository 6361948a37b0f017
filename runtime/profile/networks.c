#include "runtime/profile/networks.h"

#include "runtime/channels/calls.h"
#include "runtime/channels/failure.h"
#include "runtime/profile/file.h"
#include "runtime/profile/host.h"
#include "runtime/profile/record.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/wait.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct weft_network_record *records;

static void print_networks(FILE *file) {
  pthread_mutex_lock(&lock);
  weft_print_host_costs(file);
  fputs(",\n \"networks\": [", file);
  for (const struct weft_network_record *record = records; record; record = record->next) {
    weft_print_network_record(file, record);
    fputs(record->next ? "," : "", file);
  }
  fputc(']', file);
  pthread_mutex_unlock(&lock);
}

static char *copy_of(const char *text) {
  return text ? weft_or_die(strdup(text)) : NULL;
}

static struct weft_instruments copy_instruments(const struct weft_instruments *given) {
  struct weft_estimate *const estimates =
      weft_or_die(calloc(given->weft_estimate_count + 1U, sizeof *estimates));
  for (int index = 0; index < given->weft_estimate_count; index++) {
    estimates[index] = given->weft_estimates[index];
    estimates[index].weft_from = copy_of(estimates[index].weft_from);
    estimates[index].weft_to = copy_of(estimates[index].weft_to);
  }
  return (struct weft_instruments){copy_of(given->weft_name), copy_of(given->weft_key),
                                   given->weft_estimate_count, estimates};
}

static struct weft_network_record *record_for(const struct weft_instruments *instruments) {
  struct weft_network_record **link = &records;
  while (*link && strcmp((*link)->instruments.weft_key, instruments->weft_key) != 0)
    link = &(*link)->next;
  if (!*link) {
    *link = weft_or_die(calloc(1, sizeof **link));
    (*link)->instruments = copy_instruments(instruments);
  }
  return *link;
}

struct weft_network *weft_profile_network(struct weft_network *network,
                                          const struct weft_instruments *instruments) {
  const struct weft_frame_size frame = weft_agents_frame;
  weft_agents_frame = (struct weft_frame_size){0};
  if (!network || network->tally->switched_off || network->scheduler->by_turns)
    return network;
  const int saved_errno = weft_get_errno();
  pthread_mutex_lock(&lock);
  struct weft_network_record *const record = record_for(instruments);
  if (!record->is_taken) {
    record->is_taken = true;
    record->runs++;
    record->frames.width += frame.width;
    record->frames.height += frame.height;
    record->frames.bits += frame.bits;
    weft_recording_clock = record->began = weft_nanoseconds();
    network->record = record;
  }
  pthread_mutex_unlock(&lock);
  weft_add_profile_part(WEFT_NETWORKS, print_networks);
  weft_set_errno(saved_errno);
  return network;
}

/* NULL if an earlier run had another in that place. */
static struct weft_member_record *member_at(struct weft_member_records *members, int index,
                                            const char *name) {
  if (index == members->count) {
    members->items = weft_make_room(members->items, members->count, sizeof *members->items);
    members->items[members->count++] =
        (struct weft_member_record){.name = weft_or_die(strdup(name))};
  }
  struct weft_member_record *const member = &members->items[index];
  return member->is_exact || !strcmp(member->name, name) ? member : NULL;
}

void weft_give_recorder(struct weft_network *network, struct weft_process *process) {
  pthread_mutex_lock(&lock);
  struct weft_member_record *const member =
      member_at(&network->record->processes, process->index, process->kind->weft_name);
  if (member && !member->recorder) {
    member->recorder = weft_make_recorder();
    member->has_thread = process->has_thread;
  }
  process->recorder = member ? member->recorder : NULL;
  pthread_mutex_unlock(&lock);
}

void weft_record_name(const struct weft_process *process) {
  pthread_mutex_lock(&lock);
  struct weft_member_record *const member =
      &process->network->record->processes.items[process->index];
  free(member->name);
  member->name = copy_of(process->exact_name);
  member->is_exact = true;
  pthread_mutex_unlock(&lock);
}

long long weft_record_run(struct weft_network *network) {
  struct weft_network_record *const record = network->record;
  const long long length = weft_nanoseconds() - record->began;
  pthread_mutex_lock(&lock);
  weft_add_sample(&record->times, length, 1);
  for (int index = 0; index < network->channel_count; index++) {
    struct weft_channel *const channel = network->channels[index];
    weft_settle_repeats(&channel->ends[WEFT_READING]);
    weft_settle_repeats(&channel->ends[WEFT_WRITING]);
    struct weft_member_record *const member = member_at(&record->channels, index, channel->name);
    if (!member)
      continue;
    member->bytes += channel->ends[WEFT_WRITING].moved;
    member->writes += channel->ends[WEFT_WRITING].repeats.calls;
    member->capacity = channel->capacity;
    for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++) {
      const struct weft_process *const owner = channel->ends[direction].owner;
      member->holders[direction] = owner && owner->network == network ? owner->index : -1;
    }
  }
  record->is_taken = false;
  pthread_mutex_unlock(&lock);
  return length;
}
