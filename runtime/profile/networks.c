#include "runtime/profile/networks.h"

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

static void print_networks(FILE *file);

static char *copy_of(const char *text) {
  return text ? weft_or_die(strdup(text)) : NULL;
}

static struct weft_instruments copy_instruments(const struct weft_instruments *given) {
  struct weft_estimate *const estimates =
      weft_zeros_or_die(given->weft_estimate_count, sizeof *estimates);
  for (int index = 0; index < given->weft_estimate_count; index++) {
    estimates[index] = given->weft_estimates[index];
    estimates[index].weft_from = copy_of(estimates[index].weft_from);
    estimates[index].weft_to = copy_of(estimates[index].weft_to);
  }
  return (struct weft_instruments){copy_of(given->weft_name), copy_of(given->weft_key),
                                   given->weft_expected_calls, given->weft_estimate_count,
                                   estimates};
}

static struct weft_network_record *record_for(const struct weft_instruments *instruments) {
  struct weft_network_record **link = &records;
  while (*link && strcmp((*link)->instruments.weft_key, instruments->weft_key) != 0)
    link = &(*link)->next;
  if (!*link) {
    *link = weft_zeros_or_die(1, sizeof **link);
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
  if (!record->running) {
    record->running = network;
    record->is_built = false;
    record->runs++;
    record->frames.width += frame.width;
    record->frames.height += frame.height;
    record->frames.bits += frame.bits;
    weft_is_recording = true;
    record->began = weft_nanoseconds();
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
  network->record->has_mixed_shapes |= !member;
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

static void add_channel(struct weft_member_record *member, struct weft_channel *channel) {
  weft_settle_repeats(&channel->ends[WEFT_READING]);
  const uint64_t writes = weft_settle_repeats(&channel->ends[WEFT_WRITING]);
  if (!member)
    return;
  member->bytes += channel->ends[WEFT_WRITING].position;
  member->writes += writes;
  member->capacity = channel->capacity;
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++) {
    const struct weft_process *user = channel->ends[direction].user;
    member->holders[direction] = user && user->network == channel->network ? user->index : -1;
  }
}

static long long end_run(struct weft_network_record *record) {
  const struct weft_network *const network = record->running;
  const long long length = weft_nanoseconds() - record->began;
  weft_add_sample(&record->times, length, 1);
  record->has_mixed_shapes |=
      record->runs > 1 && (network->channel_count != record->channels.count ||
                           network->process_count != record->last_process_count);
  record->last_process_count = network->process_count;
  for (int index = 0; index < network->channel_count; index++)
    add_channel(member_at(&record->channels, index, network->channels[index]->name),
                network->channels[index]);
  record->running = NULL;
  return length;
}

void weft_record_block(struct weft_network *network) {
  struct weft_network_record *const record = network->record;
  pthread_mutex_lock(&lock);
  record->is_built = true;
  if (network->housed_count)
    record->has_block_waited = true;
  else
    record->building += (double)(weft_nanoseconds() - record->began);
  pthread_mutex_unlock(&lock);
}

long long weft_record_run(struct weft_network *network) {
  pthread_mutex_lock(&lock);
  const long long length = network->record->running == network ? end_run(network->record) : 0;
  pthread_mutex_unlock(&lock);
  return length;
}

/* ---- At exit(), which a process may call ---- */

/* A block that still runs may be adding channels. */
static void cut_runs_short(void) {
  struct weft_process *const self = weft_current;
  if (self && self->recorder && !self->awaited)
    weft_record_end(self);
  for (struct weft_network_record *record = records; record; record = record->next)
    if (record->running && record->is_built)
      end_run(record);
}

static void print_networks(FILE *file) {
  pthread_mutex_lock(&lock);
  cut_runs_short();
  weft_print_host_costs(file);
  fputs(",\n \"networks\": [", file);
  for (const struct weft_network_record *record = records; record; record = record->next) {
    weft_print_network_record(file, record);
    fputs(record->next ? "," : "", file);
  }
  fputc(']', file);
  pthread_mutex_unlock(&lock);
}
