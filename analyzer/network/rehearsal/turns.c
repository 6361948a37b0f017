/* The processes take turns. A writer is held back once a few of its writes wait, so that a run that
 * is cut short has taken all of them about equally far. */
#include "analyzer/network/rehearsal/troupe.h"
#include "analyzer/network/stopping.h"

#include <math.h>

enum { TIDY_STEPS = 1 << 18 };
/* A run whose length is not known is followed so many times as far. */
enum { BEAT_LIMIT = 1 << 18, STEP_LIMIT = 40 << 20, PATIENCE = 8 };

struct director {
  struct troupe troupe;
  struct stopper stopper;
  struct process_numbers ready;
  int live_with_effects, marks;
  long tidied_at, patience;
  struct process_numbers round; /* those whose turn it is */
  struct pieces_of_memory bytes;
  bool is_over;
};

/* What a stretch's number stands for in the map. */
struct known_stretch {
  int number;
  struct quota *quota;
};

static const struct channel *channel_at(const struct director *director, int number) {
  return &director->troupe.network->channels.items[number];
}

static bool has_ended(const struct director *director, int process) {
  return process < 0 || director->troupe.roles[process].state == ROLE_ENDED;
}

static bool has_effects(const struct director *director, int process) {
  return director->troupe.result.channels[process].has_effects;
}

static void make_ready(struct director *director, int process) {
  if (has_ended(director, process) || director->troupe.roles[process].state == ROLE_READY)
    return;
  director->troupe.roles[process].state = ROLE_READY;
  APPEND(director->troupe.scratch, &director->ready, process);
}

/* ---- Beats ---- */

static void add_beat(struct troupe *troupe, int process, struct cue cue) {
  struct role *role = &troupe->roles[process];
  struct rehearsal *result = &troupe->result;
  const struct landmark from = role->last, to = landmark_of(troupe, cue);
  const int64_t key[] = {process << 6 | from.kind << 3 | to.kind, (intptr_t)from.channel, from.size,
                         (intptr_t)to.channel, to.size};
  void **slot = map_slot(troupe->scratch, &troupe->stretches, key, sizeof key);
  if (!*slot) {
    *slot = NEW(troupe->scratch, struct known_stretch, (int)result->stretches.count,
                quota_of(troupe, process, to));
    APPEND(troupe->arena, &result->stretches, (struct stretch){process, from, .to = to});
  }
  const struct known_stretch *known = *slot;
  struct stretch *stretch = &result->stretches.items[known->number];
  const double work = fmin(role->player.work, 1e18);
  stretch->count++;
  stretch->work += work;
  stretch->squared_work += work * work;
  known->quota->taken++;
  APPEND(troupe->arena, &result->courses[process],
         (struct beat){known->number, cue.channel, (float)work});
  result->beat_count++;
  role->last = to;
}

static void end_role(struct director *director, int process) {
  struct role *role = &director->troupe.roles[process];
  add_beat(&director->troupe, process, (struct cue){.kind = WEFT_AT_END});
  role->state = ROLE_ENDED;
  EACH (channel, role->channels->inputs)
    make_ready(director, channel_at(director, *channel)->writer);
  EACH (channel, role->channels->outputs)
    make_ready(director, channel_at(director, *channel)->reader);
  director->live_with_effects -= has_effects(director, process);
  director->is_over |= !director->live_with_effects;
}

static void stop_role(struct director *director, int process) {
  director->troupe.roles[process].player.work = 0;
  if (!has_ended(director, process))
    end_role(director, process);
}

/* False if there is none. */
static bool stop_unneeded(struct director *director) {
  for (int process = 0; process < (int)director->troupe.network->processes.count; process++)
    set_standing(&director->stopper, process, has_ended(director, process));
  const struct process_numbers unneeded = find_unneeded(&director->stopper);
  EACH (process, unneeded)
    stop_role(director, *process);
  return unneeded.count;
}

/* ---- Transfers. Each is false if the process must wait. ---- */

static bool try_write(struct director *director, int process) {
  struct troupe *troupe = &director->troupe;
  struct role *role = &troupe->roles[process];
  struct machine *machine = &role->player.machine;
  struct conduit *conduit = &troupe->conduits[role->cue.channel];
  const int reader = channel_at(director, role->cue.channel)->reader;
  const bool is_dropped = has_ended(director, reader);
  const bool is_awaited = !is_dropped && troupe->roles[reader].state == ROLE_READS &&
                          troupe->roles[reader].cue.channel == role->cue.channel;
  if (!is_dropped && !is_awaited && conduit->backlog >= conduit->allowance)
    return false;
  add_beat(troupe, process, role->cue);
  conduit->writes++;
  if (!is_dropped) {
    const bool has_values = machine->frames.count && role->cue.size;
    const struct pieces_of_memory pieces =
        has_values ? load_bytes(machine, troupe->props, arguments_of_call(machine).items[1],
                                role->cue.size)
                   : (struct pieces_of_memory){0};
    send_parcels(troupe, role->cue.channel, has_values ? &pieces : NULL, role->cue.size);
    if (troupe->roles[reader].state == ROLE_READS)
      make_ready(director, reader);
  }
  finish_cue(troupe, process, NULL);
  conduit->written += is_dropped ? role->cue.size : 0;
  if (is_dropped && !conduit->has_dropped)
    stop_unneeded(director);
  conduit->has_dropped = is_dropped;
  return true;
}

/* The fullest; or else one that may yet be written. */
static int channel_to_read(const struct director *director, const struct role *role) {
  int best = role->cue.channel;
  long most = -1;
  for (size_t index = 0; role->cue.channel == ANY_CHANNEL && index < role->channels->inputs.count;
       index++) {
    const int channel = role->channels->inputs.items[index];
    const long score = 2 * director->troupe.conduits[channel].backlog +
                       !has_ended(director, channel_at(director, channel)->writer);
    if (score > most)
      best = channel, most = score;
  }
  return best;
}

static struct cue settled_read(const struct director *director, const struct role *role) {
  struct cue cue = role->cue;
  cue.channel = channel_to_read(director, role);
  if (cue.size == ANY_SIZE) {
    const int64_t size = next_write_size(&director->troupe.conduits[cue.channel]);
    cue.size = size ? size : 1;
  }
  return cue;
}

static bool try_read(struct director *director, int process) {
  struct troupe *troupe = &director->troupe;
  struct role *role = &troupe->roles[process];
  const struct cue cue = settled_read(director, role);
  struct conduit *conduit = &troupe->conduits[cue.channel];
  const int writer = channel_at(director, cue.channel)->writer;
  const bool is_whole = conduit->bytes >= cue.size;
  if (!has_ended(director, writer) && troupe->roles[writer].state == ROLE_IS_HELD &&
      troupe->roles[writer].cue.channel == cue.channel &&
      (!is_whole || 2 * conduit->backlog <= conduit->allowance))
    make_ready(director, writer);
  if (!is_whole && !has_ended(director, writer))
    return false;
  add_beat(troupe, process, role->cue = cue);
  director->bytes.count = 0;
  take_parcels(troupe->scratch, conduit, is_whole ? cue.size : conduit->bytes, &director->bytes);
  if (!is_whole && troupe->network->processes.items[process].kind->traits & WEFT_ENDS_WHEN_STARVED)
    stop_role(director, process);
  else
    finish_cue(troupe, process, is_whole ? &director->bytes : NULL);
  return true;
}

/* ---- Turns ---- */

static bool is_tired(const struct director *director) {
  return director->troupe.result.beat_count >= BEAT_LIMIT * director->patience ||
         director->troupe.steps >= STEP_LIMIT * director->patience;
}

static bool must_stop(const struct director *director) {
  const struct troupe *troupe = &director->troupe;
  return director->is_over || troupe->must_restart || troupe->result.failure.subject ||
         is_tired(director);
}

static void tidy(struct director *director) {
  struct troupe *troupe = &director->troupe;
  struct arena *littered = troupe->props;
  if (troupe->steps - director->tidied_at < TIDY_STEPS)
    return;
  troupe->props = child_arena(troupe->scratch);
  for (size_t process = 0; process < troupe->network->processes.count; process++)
    troupe->roles[process].player = copy_player(troupe->props, &troupe->roles[process].player);
  arena_free(littered);
  director->tidied_at = troupe->steps;
}

static void give_turn(struct director *director, int process) {
  struct role *role = &director->troupe.roles[process];
  while (!must_stop(director) && role->state == ROLE_READY) {
    tidy(director);
    if (role->cue.kind == WEFT_AT_START)
      role->cue = next_cue(&director->troupe, process);
    const bool writes = role->cue.kind == WEFT_AT_WRITE;
    director->is_over |= role->cue.exits;
    if (role->cue.kind == WEFT_AT_END)
      end_role(director, process);
    else if (role->cue.kind == WEFT_ANYWHERE)
      return;
    else if ((writes ? try_write : try_read)(director, process))
      role->cue.kind = WEFT_AT_START;
    else
      role->state = writes ? ROLE_IS_HELD : ROLE_READS;
  }
}

static int awaited_by(const struct director *director, int process) {
  const struct role *role = &director->troupe.roles[process];
  return role->state == ROLE_IS_HELD
             ? channel_at(director, role->cue.channel)->reader
             : channel_at(director, channel_to_read(director, role))->writer;
}

/* All wait. On a circle of waits, a writer that is held gets more room; with none it is a deadlock,
 * which a simulation is to meet. */
static bool resolve_stall(struct director *director) {
  struct troupe *troupe = &director->troupe;
  const int mark = ++director->marks;
  int process = 0;
  while (has_ended(director, process) || !has_effects(director, process))
    process++;
  for (; troupe->roles[process].mark != mark; process = awaited_by(director, process))
    troupe->roles[process].mark = mark;
  const int member = process;
  do {
    const struct role *role = &troupe->roles[process];
    if (role->state == ROLE_IS_HELD) {
      struct conduit *conduit = &troupe->conduits[role->cue.channel];
      conduit->allowance *= conduit->backlog >= conduit->allowance ? 2 : 1;
      make_ready(director, process);
      return true;
    }
  } while ((process = awaited_by(director, process)) != member);
  if (stop_unneeded(director))
    return true;
  for (process = 0; process < (int)troupe->network->processes.count; process++) {
    const struct role *role = &troupe->roles[process];
    if (!has_ended(director, process))
      add_beat(troupe, process,
               role->state == ROLE_READS ? settled_read(director, role) : role->cue);
  }
  return false;
}

/* It can be called again, with more patience. */
static void take_turns(struct director *director) {
  while (!must_stop(director) && (director->ready.count || resolve_stall(director))) {
    const struct process_numbers spare = {director->round.items, 0, director->round.capacity};
    director->round = director->ready;
    director->ready = spare;
    EACH (process, director->round) {
      give_turn(director, *process);
      if (must_stop(director) && director->troupe.roles[*process].state == ROLE_READY)
        APPEND(director->troupe.scratch, &director->ready, *process);
    }
  }
}

/* ---- The whole ---- */

static void cast_roles(struct director *director) {
  struct troupe *troupe = &director->troupe;
  const struct network *network = troupe->network;
  const int count = (int)network->processes.count;
  troupe->roles = NEW_ARRAY(troupe->scratch, struct role, count);
  for (int process = 0; process < count; process++) {
    struct role *role = &troupe->roles[process];
    role->channels = &troupe->result.channels[process];
    start_player(troupe, process);
    role->cue.kind = role->last.kind = WEFT_AT_START;
    director->live_with_effects += has_effects(director, process);
    APPEND(troupe->scratch, &director->ready, process);
  }
  if (director->live_with_effects)
    return;
  for (int process = 0; process < count; process++) /* none is stopped */
    troupe->result.channels[process].has_effects = true;
  director->live_with_effects = count;
  director->is_over = !count;
}

static void set_stage(struct director *director) {
  struct troupe *troupe = &director->troupe;
  const struct network *network = troupe->network;
  troupe->props = child_arena(troupe->scratch);
  troupe->result.courses = NEW_ARRAY(troupe->arena, struct course, network->processes.count);
  troupe->result.channels = channels_by_process(troupe->arena, network);
  director->stopper = new_stopper(troupe->scratch, network, troupe->result.channels);
  open_conduits(troupe);
  cast_roles(director);
}

static double calls_in_profile(const struct profiled_network *profile) {
  double calls = 0;
  if (profile)
    EACH (process, profile->processes)
      EACH (step, process->steps)
        calls += step->count;
  return calls;
}

/* By a loop over the input; or by the bounded loop that is nearest its end, as far as that was
 * right for the profiled run. */
static double scale_of(const struct troupe *troupe) {
  const size_t fewest = troupe->result.beat_count / (100 * troupe->network->processes.count);
  double scale = INFINITY;
  for (size_t process = 0; process < troupe->network->processes.count; process++) {
    const struct role *role = &troupe->roles[process];
    const size_t done = troupe->result.courses[process].count;
    if (role->state != ROLE_ENDED && role->expected_calls > (double)done && done > fewest)
      scale = fmin(scale, role->expected_calls / (double)done);
  }
  if (troupe->profile && troupe->profile->expected_calls > 0)
    scale *= calls_in_profile(troupe->profile) / troupe->profile->expected_calls;
  scale = troupe->progress > 0 ? fmin(scale, 1 / troupe->progress) : scale;
  if (isfinite(scale))
    return scale;
  const double calls = calls_in_profile(troupe->profile);
  return calls > (double)PATIENCE * BEAT_LIMIT ? calls / (double)troupe->result.beat_count : 0;
}

static void attempt(struct director *director) {
  struct troupe *troupe = &director->troupe;
  set_stage(director);
  take_turns(director);
  if (is_tired(director) && !scale_of(troupe)) {
    director->patience = PATIENCE;
    take_turns(director);
  }
  troupe->result.is_whole = !is_tired(director);
  troupe->result.scale = troupe->result.is_whole ? 1 : scale_of(troupe);
  for (int process = 0; process < (int)troupe->network->processes.count; process++)
    stop_role(director, process);
}

struct rehearsal rehearse(struct arena *arena, struct network *network,
                          const struct profiled_network *profile, long items) {
  if (first_obscurity(network).subject)
    return (struct rehearsal){.failure = first_obscurity(network)};
  struct map heavy_doubts = {0};
  for (;;) {
    struct director director = {.troupe = {arena, child_arena(arena), .network = network,
                                           .profile = profile, .items = items,
                                           .heavy_doubts = &heavy_doubts},
                                .patience = 1};
    attempt(&director);
    arena_free(director.troupe.scratch);
    if (!director.troupe.must_restart)
      return director.troupe.result;
    rerun_block(network->world);
  }
}
