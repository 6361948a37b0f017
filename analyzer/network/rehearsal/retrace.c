/* Where the source cannot be followed, a profile can: it has the processes and channels of its run,
 * and how often each step was taken. The order of the steps is a guess that spreads them evenly. */
#include "analyzer/network/rehearsal/troupe.h"
#include "analyzer/network/script.h"

#include <math.h>

struct network *network_of_profile(struct arena *arena, const struct network *network,
                                   const struct profiled_network *profile) {
  struct network *twin = new_scripted_network(arena, network->name, network->place);
  twin->key = network->key;
  twin->is_retraced = true;
  EACH (process, profile->processes)
    APPEND(arena, &twin->processes,
           (struct process){process->name,
                            NEW(arena, struct process_kind, process->stem,
                                .traits = process->has_thread ? WEFT_OWN_THREAD : 0),
                            .place = network->place});
  EACH (channel, profile->channels)
    APPEND(arena, &twin->channels,
           (struct channel){channel->name, network->place, channel->capacity, channel->writer,
                            channel->reader,
                            .primed = channel->writer < 0
                                          ? (int64_t)fmin(channel->bytes, (double)channel->capacity)
                                          : 0});
  return twin;
}

/* Of those with the stem, the one that has had least of its traffic. */
static int channel_for(const struct troupe *troupe, const struct role *role, struct landmark goal) {
  const bool writes = goal.kind == WEFT_AT_WRITE;
  int best = ANY_CHANNEL;
  double least = INFINITY;
  EACH (channel, *(writes ? &role->channels->outputs : &role->channels->inputs)) {
    const struct conduit *conduit = &troupe->conduits[*channel];
    const double moved = (double)(conduit->written - (writes ? 0 : conduit->bytes));
    const double share = moved / (troupe->profile->channels.items[*channel].bytes + 1e-9);
    if (goal.channel && equal(conduit->stem, goal.channel) && share < least)
      best = *channel, least = share;
  }
  return best;
}

struct cue retrace(struct troupe *troupe, int process) {
  const struct profiled_process *profiled = &troupe->profile->processes.items[process];
  struct role *role = &troupe->roles[process];
  const struct profiled_step *best = NULL;
  double least = INFINITY;
  role->taken =
      role->taken ? role->taken : NEW_ARRAY(troupe->scratch, double, profiled->steps.count + 1);
  EACH (step, profiled->steps) {
    const double taken = role->taken[step - profiled->steps.items],
                 share = (taken + 1) / step->count;
    if (taken < step->count && fits_landmark(step->from, role->last) &&
        (share < least || (best && share == least && step->count > best->count)))
      best = step, least = share;
  }
  const int channel =
      best && best->to.kind <= WEFT_AT_WRITE ? channel_for(troupe, role, best->to) : ANY_CHANNEL;
  if (channel == ANY_CHANNEL)
    return (struct cue){.kind = WEFT_AT_END};
  role->taken[best - profiled->steps.items]++;
  role->player.work = best->work > 0 ? best->work : 1;
  const bool needs_size = best->to.size == ANY_SIZE && best->to.kind == WEFT_AT_WRITE;
  return (struct cue){best->to.kind, channel,
                      .size = needs_size ? choose_size(troupe, channel) : best->to.size};
}
