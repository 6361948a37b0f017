/* Sets a run up, and takes its events in order. */
#include "analyzer/network/simulation/engine.h"

#include <weft/capacity.h>

/* A platform that states its calls has the rest of their cost in its memories and links. */
static void set_costs(const struct engine *engine, struct district *district) {
  static const enum weft_host_cost calls[] = {WEFT_QUICK_CALL, WEFT_HAND_OFF, WEFT_FAR_HAND_OFF,
                                              WEFT_SWITCH, WEFT_THREAD_SWITCH};
  const double call = engine->layout->board->call;
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    district->costs[cost] = call ? 0 : engine->workload->host_costs[cost] * district->slowness;
  for (size_t index = 0; call && index < COUNT(calls); index++)
    district->costs[calls[index]] = call;
}

static void build_platform(struct engine *engine) {
  const struct board *board = engine->layout->board;
  EACH (domain, board->domains)
    engine->core_count += domain->cores;
  struct core *core = engine->cores = NEW_ARRAY(engine->arena, struct core, engine->core_count);
  struct district *district = engine->districts =
      NEW_ARRAY(engine->arena, struct district, board->domains.count);
  EACH (domain, board->domains) {
    *district = (struct district){core, domain->cores, .slowness = 1 / speed_of(domain),
                                  .link.carrier = domain->link};
    set_costs(engine, district);
    for (int number = 0; number < domain->cores; number++)
      core++->district = district;
    district++;
  }
  engine->memories = NEW_ARRAY(engine->arena, struct carriage, board->memories.count);
  for (size_t number = 0; number < board->memories.count; number++)
    engine->memories[number].carrier = board->memories.items[number].port;
}

static int64_t first_capacity(const struct network *network, const struct channel *channel) {
  int64_t capacity = (int64_t)weft_first_capacity(network->channels.count);
  while (capacity < channel->primed)
    capacity *= 2;
  return capacity;
}

static struct actor *join_pipe(struct engine *engine, int process, int channel) {
  if (process < 0)
    return NULL;
  APPEND(engine->arena, &engine->channels_of[process], channel);
  return &engine->actors[process];
}

static void build_network(struct engine *engine) {
  const struct network *network = engine->workload->network;
  engine->actors = NEW_ARRAY(engine->arena, struct actor, network->processes.count);
  engine->channels_of = NEW_ARRAY(engine->arena, struct process_numbers, network->processes.count);
  engine->pipes = NEW_ARRAY(engine->arena, struct pipe, network->channels.count);
  engine->stopper = new_stopper(engine->arena, network, engine->workload->rehearsal.channels);
  for (int number = 0; number < (int)network->channels.count; number++) {
    const struct channel *channel = &network->channels.items[number];
    const struct fifo_layout *fifo = &engine->layout->fifos[number];
    engine->pipes[number] =
        (struct pipe){join_pipe(engine, channel->writer, number),
                      join_pipe(engine, channel->reader, number),
                      &engine->memories[fifo->memory],
                      fifo->capacity ? fifo->capacity : first_capacity(network, channel),
                      channel->primed,
                      channel->primed,
                      .peak = channel->primed,
                      .grows = !fifo->capacity};
  }
  for (size_t number = 0; number < network->processes.count; number++) {
    struct actor *actor = &engine->actors[number];
    const struct post *post = &engine->layout->posts[number];
    actor->beat = engine->workload->rehearsal.courses[number].items;
    actor->has_thread = post->has_thread;
    actor->has_effects = engine->workload->rehearsal.channels[number].has_effects;
    engine->live_with_effects += actor->has_effects;
    engine->start +=
        engine->districts[post->domain].costs[post->has_thread ? WEFT_THREAD_START : WEFT_START];
  }
}

static void prepare_traces(struct engine *engine) {
  for (int number = 0; number < engine->core_count; number++) {
    struct core_slice *slices = NEW_ARRAY(engine->arena, struct core_slice, TIME_SLICES);
    for (int slice = 0; slice < TIME_SLICES; slice++)
      slices[slice].process = NOBODY;
    engine->cores[number].slices = slices;
  }
  for (size_t number = 0; number < engine->workload->network->channels.count; number++)
    engine->pipes[number].fills = NEW_ARRAY(engine->arena, float, TIME_SLICES);
}

/* ---- Running ---- */

struct actor *awaited_actor(const struct engine *engine, const struct actor *actor) {
  const struct pipe *pipe = &engine->pipes[actor->beat->channel];
  return is_writing(engine, actor) ? pipe->reader : pipe->writer;
}

/* A course ends where its process was stopped in the rehearsal, which had more room. */
static bool stop_unneeded(struct engine *engine) {
  for (int process = 0; process < (int)engine->workload->network->processes.count; process++)
    set_standing(&engine->stopper, process, engine->actors[process].state == ACTOR_ENDED);
  const struct process_numbers unneeded = find_unneeded(&engine->stopper);
  EACH (process, unneeded)
    engine->actors[*process].state = ACTOR_ENDED;
  EACH (process, unneeded)
    end_actor(engine, &engine->actors[*process]);
  return unneeded.count;
}

/* All wait. Of the full FIFOs on a circle of waits that may grow, the smallest doubles. */
static void resolve_stall(struct engine *engine) {
  struct actor *member = engine->actors;
  while (member->state == ACTOR_ENDED || !member->has_effects)
    member++;
  for (size_t step = 0; step < engine->workload->network->processes.count; step++)
    member = awaited_actor(engine, member);
  struct pipe *smallest = NULL;
  struct actor *actor = member;
  do {
    struct pipe *pipe = &engine->pipes[actor->beat->channel];
    if (is_writing(engine, actor) && pipe->grows && pipe->capacity < WEFT_CAPACITY_LIMIT &&
        (!smallest || pipe->capacity < smallest->capacity))
      smallest = pipe;
  } while ((actor = awaited_actor(engine, actor)) != member);
  if (!smallest) {
    engine->stuck = member;
    return;
  }
  smallest->capacity *= 2;
  wake_actor(engine, smallest->writer, NULL, true);
}

static void take_event(struct engine *engine, struct timed_event event) {
  engine->now = event.time;
  switch (event.kind) {
  case EVENT_RESUME:
    resume_core(engine, event.subject);
    break;
  case EVENT_STEAL:
    steal_for(engine, event.subject);
    break;
  case EVENT_WAKE:
    if (((struct actor *)event.subject)->waits == event.amount)
      wake_actor(engine, event.subject, NULL, true);
    break;
  case EVENT_DELIVER:
    deliver_bytes(engine, event.subject, event.amount, NULL);
    break;
  case EVENT_FREE:
    free_bytes(engine, event.subject, event.amount, NULL);
  }
}

struct engine *run_engine(struct arena *arena, const struct workload *workload,
                          const struct layout *layout, uint64_t seed, double slice_length) {
  struct engine *engine =
      NEW(arena, struct engine, arena, workload, layout, {seed}, .slice_length = slice_length);
  build_platform(engine);
  build_network(engine);
  if (slice_length > 0)
    prepare_traces(engine);
  engine->now = engine->start += workload->profile ? workload->profile->block : 0;
  seat_actors(engine);
  while (engine->live_with_effects && !engine->stuck)
    if (engine->events.count)
      take_event(engine, next_event(engine));
    else if (!stop_unneeded(engine))
      resolve_stall(engine);
  for (size_t number = 0; number < workload->network->channels.count; number++)
    trace_fill(engine, &engine->pipes[number]);
  return engine;
}
