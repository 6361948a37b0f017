#include "runtime/channels/ports.h"

#include "runtime/base/spans.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/table.h"

_Static_assert(WEFT_READ_END == 1 << WEFT_READING && WEFT_WRITE_END == 1 << WEFT_WRITING,
               "a direction is the number of its bit");

/* ---- Giving ---- */

static void add_candidate(struct weft_candidates *candidates, const struct weft_process *process) {
  candidates->total++;
  candidates->live++;
  candidates->index_sum += process->index;
}

void weft_add_strays(struct weft_process *process) {
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
    if (weft_strays(process, direction))
      add_candidate(&process->network->strays[direction], process);
  process->has_write_ends = weft_strays(process, WEFT_WRITING);
}

static bool extend_range(struct weft_port_range *range, const struct weft_channel *channel) {
  if (range->network != channel->network)
    return false;
  if (range->count == 1)
    range->stride = channel->index - range->first;
  if (channel->index != weft_index_at(range, range->count))
    return false;
  range->count++;
  return true;
}

static void add_port(struct weft_ports *ports, const struct weft_channel *channel) {
  if (ports->count > 0 && extend_range(&ports->ranges[ports->count - 1], channel))
    return;
  ports->ranges = weft_make_room(ports->ranges, ports->count, sizeof *ports->ranges);
  ports->ranges[ports->count++] = (struct weft_port_range){channel->network, channel->index, 0, 1};
}

/* For an outer channel, the candidate that counts is the process's ancestor. */
static void list_port(struct weft_process *process, struct weft_channel *channel,
                      enum weft_direction direction) {
  struct weft_end *const end = &channel->ends[direction];
  if (channel->network == process->network) {
    if (end->last_listed == process)
      return;
    end->last_listed = process;
    add_candidate(&end->listed, process);
  }
  process->has_write_ends |= direction == WEFT_WRITING;
  add_port(&process->ports[direction], channel);
}

static void extend_reach(struct weft_process *process, struct weft_channel *channel,
                         enum weft_direction direction) {
  if (channel->network != process->network)
    return;
  process->network->bounded_strays[direction] += process->reach[direction].count == 0;
  channel->ends[direction].reached_by++;
  add_port(&process->reach[direction], channel);
}

void weft_give_up_reach(struct weft_process *process, enum weft_direction direction) {
  struct weft_network *const network = process->network;
  const struct weft_ports *const reach = &process->reach[direction];
  network->bounded_strays[direction] -= reach->count > 0;
  for (const struct weft_port_range *range = reach->ranges; range < reach->ranges + reach->count;
       range++)
    for (int step = 0; step < range->count; step++)
      network->channels[weft_index_at(range, step)]->ends[direction].reached_by--;
}

/* The slot may lie beyond the array. */
__attribute__((noinline,
               no_sanitize("address", "thread", "undefined"))) static struct weft_channel *
peek(struct weft_channel *const volatile *slot) {
  return *slot;
}

void weft_give_ports(struct weft_process *process, struct weft_channel *const *ports, long count,
                     unsigned ends) {
  const int saved_errno = weft_get_errno();
  pthread_mutex_lock(&process->scheduler->lock);
  for (long index = 0; ports && index < count; index++) {
    const uintptr_t slot = (uintptr_t)&ports[index];
    if ((index == 0 || slot % WEFT_SMALLEST_PAGE == 0) &&
        !weft_is_readable((struct weft_span){slot, slot + 1}))
      break;
    struct weft_channel *const channel = peek(&ports[index]);
    if (!weft_is_slot(&weft_channel_table, channel, sizeof *channel) ||
        !weft_is_within(process->network, channel->network))
      continue;
    for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
      if (ends & 1U << direction)
        (ends & WEFT_AS_STRAY ? extend_reach : list_port)(process, channel, direction);
  }
  pthread_mutex_unlock(&process->scheduler->lock);
  weft_set_errno(saved_errno);
}

/* ---- Asking ---- */

const struct weft_candidates *weft_candidates_of(const struct weft_end *end) {
  const struct weft_network *const network = end->channel->network;
  return end->listed.total > 0 ? &end->listed : &network->strays[weft_is_write_end(end)];
}

struct weft_process *weft_holder_of(const struct weft_end *end) {
  if (end->closed)
    return NULL;
  if (end->owner) {
    struct weft_process *const user = end->user;
    return user->has_returned ? weft_parent(user) : user;
  }
  const struct weft_network *const network = end->channel->network;
  const struct weft_candidates *const candidates = weft_candidates_of(end);
  return candidates->live == 1 ? network->processes[candidates->index_sum] : NULL;
}

static bool has_lost_holder(const struct weft_end *end) {
  const struct weft_network *const network = end->channel->network;
  const struct weft_deployment *const plan = network->deployment;
  if (!plan || !plan->weft_holders || plan->weft_process_count != network->process_count ||
      plan->weft_channel_count != network->channel_count)
    return false;
  const int holder = plan->weft_holders[2 * end->channel->index + weft_is_write_end(end)];
  return holder < 0 || network->processes[holder]->has_returned;
}

static bool is_out_of_reach(const struct weft_end *end) {
  const struct weft_network *const network = end->channel->network;
  const enum weft_direction direction = weft_is_write_end(end);
  return end->listed.total == 0 && end->reached_by == 0 &&
         network->bounded_strays[direction] == network->strays[direction].live;
}

bool weft_is_abandoned(const struct weft_end *end) {
  return end->channel->network->is_complete && (has_lost_holder(end) || is_out_of_reach(end));
}

bool weft_is_ancestor(const struct weft_process *ancestor, const struct weft_process *process) {
  do
    process = weft_parent(process);
  while (process && process != ancestor);
  return process;
}

static bool could_use(const struct weft_process *process, const struct weft_end *end) {
  const struct weft_process *const user = end->user;
  return !end->closed && (!user || user == process || weft_is_ancestor(user, process) ||
                          weft_is_ancestor(process, user));
}

static bool any_in_ranges(struct weft_process *process, enum weft_direction direction,
                          weft_end_test *test, bool only_usable) {
  const struct weft_ports *const ports = &process->ports[direction];
  for (int number = 0; number < ports->count; number++) {
    const struct weft_port_range range = ports->ranges[number];
    for (int step = 0; step < range.count; step++) {
      struct weft_end *const end =
          &range.network->channels[weft_index_at(&range, step)]->ends[direction];
      if ((!only_usable || could_use(process, end)) && test(process, end))
        return true;
    }
  }
  return false;
}

bool weft_any_listed(struct weft_process *process, enum weft_direction direction,
                     weft_end_test *test) {
  return any_in_ranges(process, direction, test, false);
}

static bool any_in_use(struct weft_process *process, enum weft_direction direction,
                       weft_end_test *test) {
  for (struct weft_end *end = process->owned; end; end = end->next_owned)
    if (weft_is_write_end(end) == direction && test(process, end))
      return true;
  const struct weft_network *const network = process->network;
  for (int index = 0; index < network->borrowed_count; index++) {
    struct weft_end *const end = network->borrowed[index];
    if (end->user == process && weft_is_write_end(end) == direction && test(process, end))
      return true;
  }
  return false;
}

static bool any_stray(struct weft_process *process, enum weft_direction direction,
                      weft_end_test *test) {
  for (const struct weft_network *network = process->network; network; network = network->outer)
    for (int index = 0; index < network->channel_count; index++) {
      struct weft_end *const end = &network->channels[index]->ends[direction];
      if ((network != process->network || end->listed.total == 0) && could_use(process, end) &&
          test(process, end))
        return true;
    }
  return false;
}

bool weft_any_usable(struct weft_process *process, enum weft_direction direction,
                     weft_end_test *test) {
  return any_in_use(process, direction, test) || any_in_ranges(process, direction, test, true) ||
         (weft_strays(process, direction) && any_stray(process, direction, test));
}
