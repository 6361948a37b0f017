#include "runtime/mpi/replica.h"

#include "runtime/channels/failure.h"
#include "runtime/channels/network.h"
#include "runtime/channels/ring.h"
#include "runtime/mpi/modules.h"
#include "runtime/mpi/post.h"
#include "runtime/regions/statistics.h"

#include <locale.h>
#include <stdlib.h>
#include <weft/network.h>

static void put_place(struct weft_message *message, struct weft_place place) {
  weft_put_text(message, place.file);
  weft_put_number(message, place.line);
}

static struct weft_place take_place(struct weft_message *message) {
  const char *const file = weft_take_text(message);
  return (struct weft_place){file, (int)weft_take_number(message)};
}

/* ---- Channels, with what the block has left in them ---- */

static void put_channel(struct weft_message *message, const struct weft_channel *channel,
                        bool with_bytes) {
  weft_put_text(message, channel->name);
  weft_put_number(message, (int64_t)channel->capacity);
  weft_put_number(message, channel->grows);
  const char *bytes;
  uint64_t position = channel->ends[WEFT_READING].moved;
  for (size_t size; with_bytes && (size = weft_peek_ring(channel, position, &bytes)) > 0;
       position += size) {
    weft_put_number(message, (int64_t)size);
    weft_put_bytes(message, bytes, size);
  }
  weft_put_number(message, 0);
}

static void take_channel(struct weft_message *message) {
  const char *const name = weft_take_text(message);
  struct weft_channel *const channel = weft_open(name, (size_t)weft_take_number(message));
  channel->grows = weft_take_number(message);
  for (size_t size; (size = (size_t)weft_take_number(message)) > 0;)
    weft_fill_ring(channel, weft_take_bytes(message, size), size);
}

/* ---- Processes ---- */

static void put_ports(struct weft_message *message, const struct weft_ports *ports) {
  weft_put_number(message, ports->count);
  weft_put_bytes(message, ports->ranges, (size_t)ports->count * sizeof *ports->ranges);
}

static void take_ports(struct weft_message *message, struct weft_process *process,
                       enum weft_direction direction) {
  for (int64_t left = weft_take_number(message); left > 0; left--) {
    struct weft_port_range range;
    weft_take_into(message, &range, sizeof range);
    for (int step = 0; step < range.count; step++)
      weft_give_ports(process, &process->network->channels[weft_index_at(&range, step)], 1,
                      1U << direction);
  }
}

static void put_process(struct weft_message *message, const struct weft_process *process,
                        bool is_guest) {
  struct weft_process_kind kind = *process->kind;
  kind.weft_argument_size = is_guest ? kind.weft_argument_size : 0;
  kind.weft_traits &= ~(unsigned)WEFT_PRINTS; /* rank 0 keeps count of those */
  weft_put_bytes(message, &kind, sizeof kind);
  weft_put_text(message, kind.weft_name);
  if (is_guest)
    weft_put_address(message, (uintptr_t)kind.weft_run);
  put_place(message, process->place);
  weft_put_bytes(message, process->arguments, kind.weft_argument_size);
  weft_put_text(message, process->exact_name);
  weft_put_bytes(message, &process->placement, sizeof process->placement);
  weft_put_bytes(message, &process->floating_point, sizeof process->floating_point);
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
    put_ports(message, &process->ports[direction]);
}

static void take_process(struct weft_message *message, struct weft_process_kind *kind,
                         bool is_guest) {
  weft_take_into(message, kind, sizeof *kind);
  kind->weft_name = weft_take_text(message);
  kind->weft_run = is_guest ? (void (*)(void *))weft_take_address(message) : NULL;
  const struct weft_place place = take_place(message);
  struct weft_process *const process = weft_add_process(
      kind, weft_take_bytes(message, kind->weft_argument_size), place.file, place.line);
  const char *const name = weft_take_text(message);
  if (name)
    weft_name_process(process, name);
  weft_take_into(message, &process->placement, sizeof process->placement);
  weft_take_into(message, &process->floating_point, sizeof process->floating_point);
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
    take_ports(message, process, direction);
}

/* ---- The network ---- */

void weft_put_network(struct weft_message *message, const struct weft_network *network,
                      const struct weft_layout *layout, int rank) {
  put_place(message, network->place);
  weft_put_text(message, setlocale(LC_ALL, NULL));
  weft_put_number(message, network->process_count);
  weft_put_number(message, network->channel_count);
  weft_put_number(message, layout->rank_count);
  weft_put_bytes(message, layout->processes,
                 (size_t)network->process_count * sizeof *layout->processes);
  weft_put_bytes(message, layout->ends, (size_t)network->channel_count * sizeof *layout->ends);
  for (int index = 0; index < network->channel_count; index++)
    put_channel(message, network->channels[index],
                layout->ends[index][WEFT_READING] == rank ||
                    layout->ends[index][WEFT_WRITING] == rank);
  for (int index = 0; index < network->process_count; index++)
    put_process(message, network->processes[index], layout->processes[index] == rank);
}

/* isalpha(), strtod() and their like depend on it. */
static void take_locale(struct weft_message *message, struct weft_place place) {
  const char *const name = weft_take_text(message);
  if (!setlocale(LC_ALL, name))
    weft_die(place, "rank %d lacks the locale %s", weft_own_rank(), name);
}

struct weft_replica weft_take_network(struct weft_message *message) {
  static struct weft_tally uncounted;
  const struct weft_place place = take_place(message);
  take_locale(message, place);
  const int process_count = (int)weft_take_number(message);
  const int channel_count = (int)weft_take_number(message);
  struct weft_layout layout = weft_make_layout(process_count, channel_count);
  layout.rank_count = (int)weft_take_number(message);
  weft_take_into(message, layout.processes, (size_t)process_count * sizeof *layout.processes);
  weft_take_into(message, layout.ends, (size_t)channel_count * sizeof *layout.ends);
  const struct weft_replica replica = {weft_open_network(&uncounted, place, NULL), layout,
                                       weft_zeros_or_die(process_count, sizeof *replica.kinds)};
  for (int index = 0; index < channel_count; index++)
    take_channel(message);
  for (int index = 0; index < process_count; index++)
    take_process(message, &replica.kinds[index], layout.processes[index] == weft_own_rank());
  return replica;
}

void weft_free_replica(struct weft_replica replica) {
  weft_free_layout(replica.layout);
  free(replica.kinds);
}
