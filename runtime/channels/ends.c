#include "runtime/channels/ends.h"

#include "runtime/channels/courier.h"
#include "runtime/channels/failure.h"
#include "runtime/channels/gate.h"
#include "runtime/channels/names.h"
#include "runtime/channels/ports.h"
#include "runtime/channels/stopping.h"

/* ---- Claiming ---- */

static const char *verb_of(const struct weft_end *end) {
  return weft_is_write_end(end) ? "writes to" : "reads from";
}

static _Noreturn void report_two_users(const struct weft_end *end, const struct weft_process *self,
                                       struct weft_place place) {
  const struct weft_label channel = weft_channel_label(end->channel);
  weft_complain(place, "'%s' has two %s: %s %s it here", channel.text,
                weft_is_write_end(end) ? "writers" : "readers", weft_process_label(self).text,
                verb_of(end));
  weft_die(end->first_use, "and %s %s it here", weft_process_label(end->user).text, verb_of(end));
}

static _Noreturn void report_closed(const struct weft_end *end, const struct weft_process *self,
                                    struct weft_place place) {
  const struct weft_network *const network = end->channel->network;
  const struct weft_label name = weft_process_label(self);
  const struct weft_label channel = weft_channel_label(end->channel);
  if (!end->broken_wait)
    weft_die(place, "%s %s '%s', but that end was closed, as no running process had been given it",
             name.text, verb_of(end), channel.text);
  weft_complain(network->place, "deadlock in this network");
  weft_complain(WEFT_NOWHERE, "%s", end->broken_wait);
  weft_die(place, "%s %s '%s' only after that wait was ended, when every process was blocked",
           name.text, verb_of(end), channel.text);
}

/* A block never runs beside its processes, so they may take its ends. It gets an outer end back
 * from one that has returned. */
static bool may_take_over(const struct weft_end *end, const struct weft_process *self) {
  const struct weft_process *const user = end->user;
  return !user || weft_is_ancestor(user, self) ||
         (user->has_returned && weft_parent(user) == self && user != end->owner);
}

static void borrow(struct weft_network *network, struct weft_end *end) {
  if (end->channel->network == network)
    return;
  for (int index = 0; index < network->borrowed_count; index++)
    if (network->borrowed[index] == end)
      return;
  network->borrowed =
      weft_make_room(network->borrowed, network->borrowed_count, sizeof *network->borrowed);
  network->borrowed[network->borrowed_count++] = end;
}

static void own(struct weft_end *end, struct weft_process *self) {
  borrow(self->network, end);
  struct weft_process *owner = self;
  while (owner->network != end->channel->network)
    owner = owner->network->block;
  self->has_write_ends |= weft_is_write_end(end);
  owner->has_write_ends |= weft_is_write_end(end);
  if (end->owner)
    return;
  end->owner = owner;
  end->next_owned = owner->owned;
  owner->owned = end;
  weft_tell_courier(end->channel->network, WEFT_CLAIMS, owner, end);
}

void weft_assign_end(struct weft_end *end, struct weft_process *process) {
  own(end, process);
  end->user = process;
}

void weft_claim_end(struct weft_end *end, struct weft_process *self, struct weft_place place) {
  pthread_mutex_lock(&self->scheduler->lock);
  if (!may_take_over(end, self))
    report_two_users(end, self, place);
  if (end->closed)
    report_closed(end, self, place);
  if (end->channel->network != self->building)
    own(end, self);
  end->user = self;
  end->first_use = place;
  pthread_mutex_unlock(&self->scheduler->lock);
}

void weft_return_borrowed_ends(struct weft_network *network) {
  for (int index = 0; index < network->borrowed_count; index++) {
    network->borrowed[index]->user = network->block;
    borrow(network->outer, network->borrowed[index]);
  }
}

/* ---- Closing ---- */

void weft_close_end(struct weft_end *end) {
  if (!end->owner)
    end->user = NULL; /* the block must not get past the claim */
  end->closed = true;
  if (!weft_is_write_end(end))
    weft_stop_if_unheard(weft_holder_of(weft_opposite(end)));
  weft_wake_opposite(end);
}

static void close_if_unwanted(struct weft_end *end) {
  if (!end->owner && !end->closed && weft_candidates_of(end)->live == 0)
    weft_close_end(end);
}

static void withdraw(struct weft_candidates *candidates, const struct weft_process *process) {
  candidates->live--;
  candidates->index_sum -= process->index;
}

static bool withdraw_from(struct weft_process *process, struct weft_end *end) {
  if (end->channel->network == process->network) {
    withdraw(&end->listed, process);
    close_if_unwanted(end);
  }
  return false;
}

static void stop_straying(struct weft_process *process, enum weft_direction direction) {
  struct weft_network *const network = process->network;
  withdraw(&network->strays[direction], process);
  weft_give_up_reach(process, direction);
  if (network->strays[direction].live == 0)
    for (int index = 0; index < network->channel_count; index++)
      close_if_unwanted(&network->channels[index]->ends[direction]);
}

void weft_close_ends_of(struct weft_process *process) {
  for (struct weft_end *end = process->owned; end; end = end->next_owned)
    weft_close_end(end);
  for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++) {
    weft_any_listed(process, direction, withdraw_from);
    if (weft_strays(process, direction))
      stop_straying(process, direction);
  }
}

void weft_close_unwanted_ends(struct weft_network *network) {
  for (int index = 0; index < network->channel_count; index++)
    for (enum weft_direction direction = 0; direction < WEFT_DIRECTIONS; direction++)
      close_if_unwanted(&network->channels[index]->ends[direction]);
}
