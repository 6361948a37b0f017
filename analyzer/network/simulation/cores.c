/* Who runs where. A fiber is woken onto its home's queue, and an idle core steals what would
 * otherwise wait. A thread takes any idle core, or else its waker's, and shares cores in slices of
 * time. runtime/channels has the originals of these rules and constants. */
#include "analyzer/network/simulation/engine.h"

#include <math.h>

enum {
  BRIEF_SPIN = 4,
  FULL_SPIN = 100,
  NAP = 250,
  SHORT_SLEEP = 500,
  BATCH_WAIT = 1000,
  TIME_SLICE = 3000
};

enum { LONGEST_SLICES = 16 }; /* a very long beat has longer slices, so that it takes few events */

static void enqueue(struct line_of_actors *line, struct actor *actor) {
  actor->next = NULL;
  *(line->length++ ? &line->last->next : &line->first) = actor;
  line->last = actor;
}

static void put_first(struct line_of_actors *line, struct actor *actor) {
  actor->next = line->first;
  line->first = actor;
  line->last = line->length++ ? line->last : actor;
}

static struct actor *dequeue(struct line_of_actors *line) {
  struct actor *actor = line->first;
  line->first = actor->next;
  line->length--;
  return actor;
}

static void charge_switch(struct engine *engine, struct actor *actor, double cost) {
  actor->left += cost;
  engine->switching += cost;
}

/* ---- Idle cores ---- */

static bool is_asleep(const struct engine *engine, const struct core *core) {
  return !engine->layout->is_pinned && engine->now - core->idle_since > FULL_SPIN;
}

static void rouse(struct engine *engine, struct core *core, bool was_spinning) {
  core->is_idle = false;
  core->district->idle_count--;
  const double delay = core->district->costs[was_spinning ? WEFT_CROSSING : WEFT_WAKE_UP];
  schedule_event(engine, (struct timed_event){engine->now + delay, EVENT_RESUME, .subject = core});
}

static void watch_queues(struct engine *engine, struct core *core, double delay) {
  if (core->is_watching || engine->layout->is_pinned || !core->district->queued_fibers)
    return;
  core->is_watching = true;
  schedule_event(engine, (struct timed_event){engine->now + delay, EVENT_STEAL, .subject = core});
}

static struct core *idle_core(const struct district *district, struct core *favourite) {
  for (int index = 0; !favourite->is_idle && district->idle_count && index < district->core_count;
       index++)
    if (district->cores[index].is_idle && !district->cores[index].is_watching)
      return &district->cores[index];
  for (int index = 0; !favourite->is_idle && district->idle_count && index < district->core_count;
       index++)
    if (district->cores[index].is_idle)
      return &district->cores[index];
  return favourite->is_idle ? favourite : NULL;
}

static void call_thief(struct engine *engine, struct core *victim) {
  struct core *thief = engine->layout->is_pinned ? NULL : idle_core(victim->district, victim);
  if (thief)
    watch_queues(engine, thief,
                 BRIEF_SPIN +
                     (is_asleep(engine, thief) ? thief->district->costs[WEFT_WAKE_UP] : 0));
}

static bool is_worth_robbing(const struct engine *engine, const struct core *core) {
  return core->fibers.length > 1 ||
         (core->fibers.length && core->actor && engine->now - core->turn_start >= BRIEF_SPIN);
}

void steal_for(struct engine *engine, struct core *core) {
  const struct district *district = core->district;
  core->is_watching = false;
  for (int step = 1; core->is_idle && step < district->core_count; step++) {
    struct core *victim = &district->cores[(core - district->cores + step) % district->core_count];
    if (!is_worth_robbing(engine, victim))
      continue;
    enqueue(&core->fibers, dequeue(&victim->fibers));
    rouse(engine, core, true);
    if (victim->fibers.length)
      call_thief(engine, victim);
  }
  if (core->is_idle)
    watch_queues(engine, core, is_asleep(engine, core) ? NAP : BRIEF_SPIN);
}

/* ---- Waking ---- */

/* Waker and woken share the cost of the cache lines that cross. */
static void queue_fiber(struct engine *engine, struct actor *actor, struct actor *waker) {
  struct core *home = actor->home;
  if (waker && waker->core != home && !engine->layout->is_pinned) {
    charge_switch(engine, waker, home->district->costs[WEFT_FAR_SWITCH] / 2);
    charge_switch(engine, actor, home->district->costs[WEFT_FAR_SWITCH] / 2);
  }
  enqueue(&home->fibers, actor);
  home->district->queued_fibers++;
  if (home->is_idle)
    rouse(engine, home, !is_asleep(engine, home));
  else
    call_thief(engine, home);
}

static bool is_spinning(const struct engine *engine, const struct actor *thread) {
  return thread->core->is_idle && thread->core->context == thread &&
         !is_asleep(engine, thread->core) && thread->state == ACTOR_WAITS;
}

static void queue_thread(struct engine *engine, struct actor *thread, const struct actor *waker,
                         bool was_spinning) {
  struct district *district = thread->core->district;
  struct core *core = idle_core(district, thread->core);
  if (core) {
    core->claimant = thread;
    rouse(engine, core, was_spinning);
    return;
  }
  put_first(&district->threads, thread);
  (waker && waker->core->district == district ? waker : thread)->core->must_yield = true;
}

static bool put_off(struct engine *engine, struct actor *thread, struct actor *waker) {
  if (!thread->is_overdue && waker->owed_count == OWED_LIMIT)
    return false;
  if (!thread->is_overdue) {
    waker->owed[waker->owed_count++] = thread;
    schedule_event(engine, (struct timed_event){fmax(engine->now, thread->since + BATCH_WAIT),
                                                EVENT_WAKE, thread, thread->waits});
  }
  return thread->is_overdue = true;
}

void wake_actor(struct engine *engine, struct actor *actor, struct actor *waker, bool is_urgent) {
  const bool was_spinning = actor->has_thread && is_spinning(engine, actor);
  if (!was_spinning && actor->awaits_batch && !is_urgent && put_off(engine, actor, waker))
    return;
  const double waited = engine->now - actor->since;
  if (actor->state == ACTOR_WAITS) {
    struct pipe *pipe = &engine->pipes[actor->beat->channel];
    *(is_writing(engine, actor) ? &pipe->full : &pipe->empty) += waited;
  }
  if (actor->has_thread && !was_spinning && actor->state == ACTOR_WAITS)
    actor->awaits_batch = waited < SHORT_SLEEP;
  actor->state = ACTOR_AWAKE;
  actor->is_overdue = false;
  actor->waits++;
  if (actor->has_thread)
    queue_thread(engine, actor, waker, was_spinning);
  else
    queue_fiber(engine, actor, waker);
}

/* ---- Turns ---- */

static void leave_core(struct engine *engine, struct core *core) {
  struct actor *actor = core->actor;
  core->actor = NULL;
  actor->since = engine->now;
  while (actor->owed_count) {
    struct actor *sleeper = actor->owed[--actor->owed_count];
    if (sleeper->is_overdue)
      wake_actor(engine, sleeper, actor, true);
  }
}

static void preempt(struct engine *engine, struct core *core) {
  struct actor *actor = core->actor;
  struct district *district = core->district;
  core->actor = NULL;
  core->prefers_fibers = actor->has_thread && !core->must_yield;
  if (actor->has_thread) {
    enqueue(&district->threads, actor);
  } else {
    put_first(&core->fibers, actor);
    district->queued_fibers++;
    call_thief(engine, core);
  }
}

static bool must_share(const struct engine *engine, const struct core *core) {
  const bool has_rival =
      core->district->threads.length || (core->actor->has_thread && core->fibers.length);
  return has_rival && (core->must_yield || engine->now >= core->slice_end);
}

static struct actor *take_next(struct core *core) {
  struct district *district = core->district;
  struct actor *claimant = core->claimant;
  core->claimant = NULL;
  if (claimant)
    return claimant;
  const bool keeps_worker =
      core->context == core && !core->must_yield && core->turn_start < core->slice_end;
  if (district->threads.length && !(core->fibers.length && (core->prefers_fibers || keeps_worker)))
    return dequeue(&district->threads);
  district->queued_fibers -= core->fibers.length > 0;
  return core->fibers.length ? dequeue(&core->fibers) : NULL;
}

/* A wake-up's cost includes the switch, so only a core that was at work pays for that. */
static void dispatch(struct engine *engine, struct core *core, bool was_at_work) {
  core->turn_start = engine->now;
  struct actor *actor = core->actor = take_next(core);
  core->must_yield = core->prefers_fibers = false;
  if (!actor) {
    core->is_idle = true;
    core->idle_since = engine->now;
    core->district->idle_count++;
    watch_queues(engine, core, BRIEF_SPIN);
    return;
  }
  const void *context = actor->has_thread ? (const void *)actor : core;
  if (context != core->context)
    core->slice_end = engine->now + TIME_SLICE;
  if (context != core->context && was_at_work)
    charge_switch(engine, actor, core->district->costs[WEFT_THREAD_SWITCH]);
  if (!actor->has_thread)
    charge_switch(engine, actor,
                  core->district->costs[WEFT_SWITCH] +
                      (actor->core != core ? core->district->costs[WEFT_FAR_SWITCH] : 0));
  core->context = context;
  actor->core = core;
}

static void compute(struct engine *engine, struct core *core) {
  struct actor *actor = core->actor;
  if (engine->now >= core->slice_end)
    core->slice_end = engine->now + fmax(TIME_SLICE, actor->left / LONGEST_SLICES);
  const double length = core->district->has_threads && core->slice_end > engine->now
                            ? fmin(actor->left, core->slice_end - engine->now)
                            : actor->left;
  if (core->slices)
    trace_work(engine, core, length);
  actor->left -= length;
  actor->busy += length;
  core->busy += length;
  schedule_event(engine, (struct timed_event){engine->now + length, EVENT_RESUME, .subject = core});
}

void resume_core(struct engine *engine, struct core *core) {
  if (!core->actor)
    dispatch(engine, core, false);
  while (core->actor) {
    if (must_share(engine, core)) {
      preempt(engine, core);
    } else if (core->actor->left > 0) {
      core->must_yield = false;
      compute(engine, core);
      return;
    } else if (perform(engine, core->actor)) {
      continue;
    } else {
      leave_core(engine, core);
    }
    dispatch(engine, core, true);
  }
}

/* ---- The start ---- */

/* libweft deals its fibers out in runs, so that neighbours share a core. */
void seat_actors(struct engine *engine) {
  const struct network *network = engine->workload->network;
  const size_t domains = engine->layout->board->domains.count;
  long *counts = NEW_ARRAY(engine->arena, long, domains),
       *ranks = NEW_ARRAY(engine->arena, long, domains);
  for (size_t number = 0; number < network->processes.count; number++)
    counts[engine->layout->posts[number].domain] += !engine->actors[number].has_thread;
  for (size_t number = 0; number < network->processes.count; number++) {
    const struct post *post = &engine->layout->posts[number];
    struct district *district = &engine->districts[post->domain];
    struct actor *actor = &engine->actors[number];
    const long count = counts[post->domain];
    const long workers = count < district->core_count ? count : district->core_count;
    const long share =
        actor->has_thread ? district->core_count - 1 : ranks[post->domain]++ * workers / count;
    actor->core = actor->home =
        &district->cores[post->core == UNASSIGNED ? share : post->core % district->core_count];
    district->has_threads |= actor->has_thread;
    begin_beat(engine, actor);
    if (actor->has_thread)
      enqueue(&district->threads, actor);
    else
      enqueue(&actor->home->fibers, actor), district->queued_fibers++;
  }
  for (struct core *core = engine->cores; core < engine->cores + engine->core_count; core++) {
    core->prefers_fibers = true;
    schedule_event(engine, (struct timed_event){engine->now, EVENT_RESUME, .subject = core});
  }
}
