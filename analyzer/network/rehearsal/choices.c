/* Decides what depends on data. From a fork, copies of the machine go every way to the next
 * landmark, and the way is taken that has had least of its share. */
#include "analyzer/network/rehearsal/troupe.h"

#include <math.h>

enum { WAY_LIMIT = 64, GUESSED_SIZE = 64 };

struct way {
  struct player player;
  struct cue cue;
  bool leaves; /* the loop around the fork, or the process */
};

struct ways {
  LIST(struct way);
};

/* What is kept of a fork of one process. */
struct fork {
  size_t frame;       /* of the loop around it, */
  int top, bottom;    /* which lies between these instructions; both 0 without one */
  bool has_other_end; /* the loop's own test is not this */
  bool was_left;
  long trips, visits;
};

/* ---- Shares ---- */

static const struct profiled_process *own_or_kin(const struct troupe *troupe, int process) {
  const char *name = troupe->network->processes.items[process].name;
  const struct profiled_process *own = profiled_process(troupe->profile, name);
  if (own || !troupe->profile)
    return own;
  const char *stem = stem_of(troupe->scratch, name);
  EACH (kin, troupe->profile->processes)
    if (equal(kin->stem, stem))
      return kin;
  return NULL;
}

static double profiled_count(const struct troupe *troupe, int process, struct landmark from,
                             struct landmark to) {
  const struct profiled_process *profiled = own_or_kin(troupe, process);
  double count = 0;
  from.size = to.size = ANY_SIZE;
  if (profiled)
    EACH (step, profiled->steps)
      count += fits_landmark(step->from, from) && fits_landmark(step->to, to) ? step->count : 0;
  return count;
}

struct quota *quota_of(struct troupe *troupe, int process, struct landmark to) {
  const struct landmark from = troupe->roles[process].last;
  const intptr_t key[] = {process, from.kind, (intptr_t)from.channel, to.kind,
                          (intptr_t)to.channel};
  void **slot = map_slot(troupe->scratch, &troupe->quotas, key, sizeof key);
  if (!*slot)
    *slot =
        NEW(troupe->scratch, struct quota, .profiled = profiled_count(troupe, process, from, to));
  return *slot;
}

static const struct profiled_channel *traffic_of(const struct troupe *troupe, int channel) {
  const struct profiled_channel *profiled =
      profiled_channel(troupe->profile, troupe->network->channels.items[channel].name);
  return profiled && profiled->writes > 0 ? profiled : NULL;
}

int choose_channel(const struct troupe *troupe, int process) {
  int best = ANY_CHANNEL;
  double least = INFINITY;
  EACH (channel, troupe->roles[process].channels->outputs) {
    const struct profiled_channel *traffic = traffic_of(troupe, *channel);
    const double share =
        (double)(troupe->conduits[*channel].writes + 1) / (traffic ? traffic->writes : 1);
    if (share < least)
      best = *channel, least = share;
  }
  return best;
}

int64_t choose_size(const struct troupe *troupe, int channel) {
  const struct profiled_channel *traffic = traffic_of(troupe, channel);
  return traffic ? llround(fmin(traffic->bytes / traffic->writes, NO_END - 1)) : GUESSED_SIZE;
}

/* ---- Loops ---- */

/* A loop ends with a jump back, and its test jumps past that. */
static bool find_loop(const struct instruction *at, bool is_fork, struct fork *fork) {
  const struct instruction *jump = at;
  while (jump->opcode != OPCODE_FINISH &&
         (jump->opcode != OPCODE_JUMP || jump->target > at->position))
    jump++;
  if (jump->opcode == OPCODE_FINISH)
    return false;
  fork->top = jump->target;
  fork->bottom = jump->position;
  for (const struct instruction *test = at - at->position + fork->top; test < jump; test++)
    fork->has_other_end |= test->opcode == OPCODE_BRANCH && test->target == fork->bottom + 1 &&
                           test != at && test[-1].opcode != OPCODE_CONSTANT &&
                           (is_fork || test[-1].opcode != OPCODE_CALL);
  return true;
}

static struct fork *fork_at(struct troupe *troupe, const struct machine *machine) {
  const intptr_t key[] = {machine->process, (intptr_t)machine->at, (intptr_t)running_in(machine, 0),
                          (intptr_t)machine->frames.count};
  void **slot = map_slot(troupe->scratch, &troupe->forks, key, sizeof key);
  if (*slot)
    return *slot;
  struct fork *fork = *slot = NEW(troupe->scratch, struct fork, .frame = machine->frames.count - 1);
  while (!find_loop(running_in(machine, fork->frame), fork->frame + 1 == machine->frames.count,
                    fork) &&
         fork->frame)
    fork->frame--;
  return fork;
}

static bool has_left(const struct fork *fork, const struct machine *machine, struct cue cue) {
  if (cue.kind == WEFT_AT_END || !fork->bottom)
    return cue.kind == WEFT_AT_END;
  const int position =
      machine->frames.count > fork->frame ? running_in(machine, fork->frame)->position : -1;
  return position < fork->top || position > fork->bottom;
}

/* ---- Looking ahead ---- */

struct lookout {
  const struct fork *fork;
  struct ways ways;
  struct {
    LIST(const struct instruction *);
  } seen;
  struct player *again; /* a way that has come back to the fork without a word */
};

static void look_both_ways(struct lookout *lookout, const struct player *player);

static void look_along(struct lookout *lookout, struct player player, bool holds) {
  struct arena *arena = player.machine.arena;
  take_branch(&player.machine, holds);
  const struct cue cue = run_player(&player);
  if (cue.kind == WEFT_AT_START && !CONTAINS(lookout->seen, player.machine.at))
    look_both_ways(lookout, &player);
  else if (cue.kind == WEFT_AT_START && player.machine.at == lookout->seen.items[0])
    lookout->again = arena_copy(arena, &player, sizeof player);
  else if (cue.kind != WEFT_AT_START && cue.kind != WEFT_ANYWHERE)
    APPEND(arena, &lookout->ways,
           (struct way){player, cue, has_left(lookout->fork, &player.machine, cue)});
}

static void look_both_ways(struct lookout *lookout, const struct player *player) {
  APPEND(player->machine.arena, &lookout->seen, player->machine.at);
  if (lookout->seen.count > WAY_LIMIT || player->troupe->must_restart)
    return;
  look_along(lookout, copy_player(player->machine.arena, player), true);
  look_along(lookout, *player, false);
}

/* ---- Choosing ---- */

static struct quota *quota_for(const struct way *way) {
  struct troupe *troupe = way->player.troupe;
  return quota_of(troupe, way->player.machine.process, landmark_of(troupe, way->cue));
}

/* A way that the profile saw once comes last, when the others have had their counts. */
static const struct way *least_served(const struct ways *ways, bool may_stay, bool may_leave) {
  const struct way *best = NULL;
  double least = INFINITY;
  EACH (way, *ways) {
    const struct quota *quota = quota_for(way);
    const double share = (quota->taken + 1) / quota->profiled;
    if ((way->leaves ? may_leave : may_stay) &&
        (share < least || (best && share == least && best->leaves && !way->leaves)))
      best = way, least = share;
  }
  return best;
}

static const struct way *next_in_turn(const struct ways *ways, bool leaves, long turn) {
  long count = 0;
  EACH (way, *ways)
    count += way->leaves == leaves;
  turn = count ? turn % count : 0;
  EACH (way, *ways)
    if (way->leaves == leaves && !turn--)
      return way;
  return NULL;
}

static const struct way *pick_by_items(struct troupe *troupe, struct fork *fork,
                                       const struct ways *ways) {
  const long items = troupe->items ? troupe->items : USUAL_ITEMS;
  const bool ends_loop = fork->bottom && !fork->has_other_end && next_in_turn(ways, true, 0);
  const bool leaves = !next_in_turn(ways, false, 0) || (ends_loop && fork->trips >= items);
  troupe->result.ends_on_data |= ends_loop;
  if (ends_loop && !fork->was_left)
    troupe->progress = (double)fork->trips / (double)items;
  const struct way *way = least_served(ways, !leaves, leaves);
  return way ? way : next_in_turn(ways, leaves, fork->visits);
}

static const struct way *pick(struct troupe *troupe, struct fork *fork, const struct ways *ways) {
  const struct way *way = troupe->items ? NULL : least_served(ways, true, true);
  if (way && !way->leaves && !fork->has_other_end && next_in_turn(ways, true, 0))
    troupe->progress = quota_for(way)->taken / quota_for(way)->profiled;
  return way ? way : pick_by_items(troupe, fork, ways);
}

/* As when a loop of known length writes only some of its items. */
static bool is_better_silent(const struct fork *fork, const struct way *way) {
  const struct quota *quota = way ? quota_for(way) : NULL;
  return fork->has_other_end &&
         (!way || way->leaves ? !way || quota->profiled == 0
                              : quota->profiled > 0 && quota->taken >= quota->profiled);
}

struct cue choose_way(struct player *player) {
  struct troupe *troupe = player->troupe;
  for (;;) {
    struct fork *fork = fork_at(troupe, &player->machine);
    struct lookout lookout = {.fork = fork};
    look_both_ways(&lookout, player);
    const struct way *way = pick(troupe, fork, &lookout.ways);
    if (lookout.again && is_better_silent(fork, way) && !troupe->must_restart) {
      *player = *lookout.again;
      continue;
    }
    if (!way)
      return (struct cue){.kind = WEFT_ANYWHERE};
    fork->visits++;
    fork->trips = way->leaves ? 0 : fork->trips + 1;
    fork->was_left |= way->leaves;
    *player = way->player;
    return way->cue;
  }
}
