/* What a process does on its core: it computes, and then moves what bytes it can. */
#include "analyzer/base/numbers.h"
#include "analyzer/network/simulation/engine.h"

#include <math.h>

enum { COPY_UNIT = 1024 };
static const double LONGEST_BEAT =
    1e12; /* 11 days; far beyond, a slice of time would be lost in rounding */

static const struct landmark *goal_of(const struct engine *engine, const struct actor *actor) {
  return &engine->workload->rehearsal.stretches.items[actor->beat->stretch].to;
}

bool is_writing(const struct engine *engine, const struct actor *actor) {
  return goal_of(engine, actor)->kind == WEFT_AT_WRITE;
}

static bool has_ended(const struct actor *actor) {
  return !actor || actor->state == ACTOR_ENDED;
}

void begin_beat(struct engine *engine, struct actor *actor) {
  const struct delay *delay = &engine->workload->delays[actor->beat->stretch];
  const double luck = delay->spread ? delay->spread->slices[roll(&engine->dice, SHAPE_SLICES)] : 1;
  actor->left += fmin((delay->fixed + delay->per_work * actor->beat->work) * luck *
                          actor->core->district->slowness,
                      LONGEST_BEAT);
  actor->blocked = delay->blocked > 0 && roll_chance(&engine->dice) <= delay->blocking_chance
                       ? delay->blocked
                       : 0;
  actor->remaining = goal_of(engine, actor)->size;
}

/* ---- FIFOs ---- */

static void wake_at(struct engine *engine, struct pipe *pipe, struct actor *sleeper,
                    struct actor *waker, bool is_urgent) {
  if (sleeper && sleeper->state == ACTOR_WAITS && &engine->pipes[sleeper->beat->channel] == pipe)
    wake_actor(engine, sleeper, waker, is_urgent);
}

void deliver_bytes(struct engine *engine, struct pipe *pipe, int64_t bytes, struct actor *waker) {
  pipe->under_way -= bytes;
  pipe->stored += bytes;
  wake_at(engine, pipe, pipe->reader, waker, !waker || pipe->occupied == pipe->capacity);
}

void free_bytes(struct engine *engine, struct pipe *pipe, int64_t bytes, struct actor *waker) {
  trace_fill(engine, pipe);
  pipe->occupied -= bytes;
  wake_at(engine, pipe, pipe->writer, waker, !waker || !pipe->stored);
}

/* Returns how long after `start` the bytes are through. */
static double carry(struct carriage *carriage, double start, int64_t bytes) {
  if (!carriage->carrier.bandwidth)
    return carriage->carrier.latency;
  const double length = (double)bytes / carriage->carrier.bandwidth;
  carriage->free_at = fmax(carriage->free_at, start) + length;
  carriage->busy += length;
  return carriage->free_at - start + carriage->carrier.latency;
}

/* The process waits for the memory, but not for the link. Returns when the other end learns. */
static double pay_for(struct engine *engine, struct actor *actor, struct pipe *pipe,
                      int64_t bytes) {
  const struct actor *other = actor == pipe->writer ? pipe->reader : pipe->writer;
  struct district *district = actor->core->district;
  const bool is_far = other && other->core != actor->core;
  const double stall = carry(pipe->memory, engine->now, bytes);
  const bool writes = is_writing(engine, actor);
  const bool is_quick = bytes <= pipe->runs[writes];
  pipe->runs[writes] = is_quick ? pipe->runs[writes] - bytes
                       : writes ? pipe->capacity - pipe->occupied
                                : pipe->stored;
  actor->left += stall +
                 district->costs[is_quick ? WEFT_QUICK_CALL
                                 : is_far ? WEFT_FAR_HAND_OFF
                                          : WEFT_HAND_OFF] +
                 district->costs[is_far ? WEFT_FAR_COPY : WEFT_COPY] * (double)bytes / COPY_UNIT;
  if (!is_far || other->core->district == district)
    return stall;
  return stall + carry(&district->link, engine->now + stall, writes ? bytes : 0);
}

/* Each returns the bytes that it has moved. */
static int64_t write_some(struct engine *engine, struct actor *actor, struct pipe *pipe) {
  const int64_t bytes = lesser(actor->remaining, pipe->capacity - pipe->occupied);
  if (has_ended(pipe->reader))
    return actor->remaining;
  if (bytes <= 0 || (engine->layout->board->has_atomic_packets &&
                     bytes < lesser(actor->remaining, pipe->capacity)))
    return 0;
  trace_fill(engine, pipe);
  pipe->occupied += bytes;
  pipe->under_way += bytes;
  pipe->bytes += (double)bytes;
  pipe->peak = greater(pipe->peak, pipe->occupied);
  const double delay = pay_for(engine, actor, pipe, bytes);
  if (delay > 0)
    schedule_event(engine, (struct timed_event){engine->now + delay, EVENT_DELIVER, pipe, bytes});
  else
    deliver_bytes(engine, pipe, bytes, actor);
  return bytes;
}

static int64_t read_some(struct engine *engine, struct actor *actor, struct pipe *pipe) {
  const int64_t bytes = lesser(actor->remaining, pipe->stored);
  if (!bytes)
    return has_ended(pipe->writer) && !pipe->under_way ? actor->remaining : 0;
  pipe->stored -= bytes;
  const double delay = pay_for(engine, actor, pipe, bytes);
  if (delay > 0)
    schedule_event(engine, (struct timed_event){engine->now + delay, EVENT_FREE, pipe, bytes});
  else
    free_bytes(engine, pipe, bytes, actor);
  return bytes;
}

/* ---- Beats ---- */

void end_actor(struct engine *engine, struct actor *actor) {
  actor->state = ACTOR_ENDED;
  engine->live_with_effects -= actor->has_effects;
  const struct process_numbers *channels = &engine->channels_of[actor - engine->actors];
  EACH (channel, *channels) {
    struct pipe *pipe = &engine->pipes[*channel];
    wake_at(engine, pipe, pipe->writer == actor ? pipe->reader : pipe->writer, actor, true);
  }
}

bool perform(struct engine *engine, struct actor *actor) {
  if (actor->blocked > 0) {
    actor->state = ACTOR_IS_BLOCKED;
    actor->asleep += actor->blocked;
    schedule_event(engine, (struct timed_event){engine->now + actor->blocked, EVENT_WAKE, actor,
                                                actor->waits});
    actor->blocked = 0;
    return false;
  }
  const enum weft_landmark_kind kind = goal_of(engine, actor)->kind;
  if (kind == WEFT_AT_END) {
    end_actor(engine, actor);
    return false;
  }
  struct pipe *pipe = &engine->pipes[actor->beat->channel];
  const int64_t moved = (kind == WEFT_AT_WRITE ? write_some : read_some)(engine, actor, pipe);
  actor->remaining -= moved;
  if (!actor->remaining) {
    actor->beat++;
    begin_beat(engine, actor);
  } else if (!moved) {
    actor->state = ACTOR_WAITS;
  }
  return actor->state == ACTOR_AWAKE;
}
