/* Many runs, and what they say together. */
#include "analyzer/base/numbers.h"
#include "analyzer/network/simulation/engine.h"
#include "analyzer/network/simulation/statistics.h"

#include <math.h>

/* In beats, of all the runs. 738 runs put a probability within 0.05 with 95% confidence, by the
 * bound of Chernoff and Hoeffding. */
enum { USUAL_BUDGET = 1 << 19, DEADLINE_BUDGET = 1 << 25 };
enum { FEWEST_RUNS = 4, MOST_RUNS = 100, DEADLINE_RUNS = 738 };
static const double MICROSECONDS = 1e6;

static int count_runs(const struct workload *workload, struct trial trial) {
  const long beats = workload->rehearsal.beat_count + 1;
  const long runs = (trial.deadline ? DEADLINE_BUDGET : USUAL_BUDGET) / beats;
  const long most = trial.deadline ? DEADLINE_RUNS : MOST_RUNS;
  return trial.runs ? trial.runs : (int)greater(lesser(runs, most), FEWEST_RUNS);
}

static uint64_t seed_of_run(uint64_t seed, int run) {
  const uint64_t words[] = {seed, (uint64_t)run};
  return fingerprint((const char *)words, sizeof words);
}

/* ---- Whole runs ---- */

/* Real runs differ by more than their beats' chances do, since a machine has moods. So each
 * simulated run stands for a spread like that of the profile's runs. */
static struct reckoning reckon_deadline(struct arena *arena, const struct workload *workload,
                                        struct run_times times, double deadline) {
  const double mean = mean_time(times),
               explained = mean > 0 ? variance_of_times(times) / (mean * mean) : 0;
  const struct spread *moods =
      workload->profile ? spread_of(arena, workload->profile->runs, explained) : NULL;
  double met = 0;
  EACH (time, times)
    for (int slice = 0; slice < SHAPE_SLICES; slice++)
      met += *time * (moods ? moods->slices[slice] : 1) <= deadline;
  return reckon_share(met / SHAPE_SLICES / (double)times.count, (double)times.count);
}

/* The microseconds that a longer run would not repeat: of its start, and of the steps that are
 * taken once. */
static double time_spent_once(const struct workload *workload, const struct layout *layout,
                              uint64_t seed, double whole) {
  struct arena scratch = {0};
  struct workload steady = *workload;
  const size_t count = workload->rehearsal.stretches.count;
  steady.delays = arena_copy(&scratch, workload->delays, count * sizeof *workload->delays);
  for (size_t index = 0; index < count; index++)
    if (workload->rehearsal.stretches.items[index].count == 1)
      steady.delays[index] = (struct delay){0};
  const struct engine *engine = run_engine(&scratch, &steady, layout, seed, 0);
  const double once = fmax(whole - engine->now, 0) + engine->start;
  arena_free(&scratch);
  return once;
}

/* What was cut short goes on alike. Its chances add up as the square root. */
static void extrapolate(struct run_times times, double once, double scale) {
  const double mean = mean_time(times);
  EACH (time, times)
    *time = (once + fmax(mean - once, 0) * scale + (*time - mean) * sqrt(scale)) / MICROSECONDS;
}

/* ---- One run ---- */

static void note_deadlock(struct arena *arena, const struct engine *engine,
                          struct forecast *forecast) {
  const struct actor *actor = engine->stuck;
  do
    APPEND(arena, &forecast->deadlock,
           (struct stuck_process){(int)(actor - engine->actors), actor->beat->channel,
                                  is_writing(engine, actor)});
  while ((actor = awaited_actor(engine, actor)) != engine->stuck);
}

static void note_overfilling(struct arena *arena, const struct network *network,
                             const struct layout *layout, struct forecast *forecast) {
  for (int number = 0; number < (int)network->channels.count && !forecast->deadlock.count; number++)
    if (is_overfilled(&network->channels.items[number], layout->fifos[number].capacity))
      APPEND(arena, &forecast->deadlock, (struct stuck_process){THE_BLOCK, number, true});
}

static void add_details(struct arena *arena, const struct engine *engine, double scale,
                        struct forecast *forecast) {
  const struct network *network = engine->workload->network;
  const double length = engine->now > 0 ? engine->now : 1;
  forecast->shown_seconds = engine->now / MICROSECONDS;
  for (const struct core *core = engine->cores; core < engine->cores + engine->core_count; core++)
    APPEND(arena, &forecast->cores,
           (struct core_forecast){(int)(core->district - engine->districts),
                                  (int)(core - core->district->cores), fmin(core->busy / length, 1),
                                  core->slices});
  forecast->process_loads = NEW_ARRAY(arena, double, network->processes.count);
  double work = 0;
  for (size_t number = 0; number < network->processes.count; number++) {
    forecast->process_loads[number] = fmin(engine->actors[number].busy / length, 1);
    work += engine->actors[number].busy;
  }
  forecast->switching = work > 0 ? fmin(engine->switching / work, 1) : 0;
  forecast->fifos = NEW_ARRAY(arena, struct fifo_forecast, network->channels.count);
  for (size_t number = 0; number < network->channels.count; number++) {
    const struct pipe *pipe = &engine->pipes[number];
    forecast->fifos[number] = (struct fifo_forecast){
        pipe->capacity,      pipe->peak,           pipe->bytes * scale, pipe->area / length,
        pipe->full / length, pipe->empty / length, pipe->fills};
  }
}

static void add_energy(const struct workload *workload, const struct layout *layout,
                       struct forecast *forecast) {
  const struct board *board = layout->board;
  bool is_used[DOMAIN_LIMIT] = {0};
  for (size_t number = 0; number < workload->network->processes.count; number++)
    is_used[layout->posts[number].domain] = true;
  double chip = board->watts, used = board->watts;
  EACH (domain, board->domains) {
    const double watts = domain->watts + domain->cores * domain->core_watts;
    chip += watts;
    used += is_used[domain - board->domains.items] ? watts : 0;
  }
  forecast->chip_joules = chip * forecast->seconds.mean;
  forecast->used_joules = used * forecast->seconds.mean;
}

/* In microseconds, until one deadlocks. */
static struct run_times time_runs(struct arena *arena, const struct workload *workload,
                                  const struct layout *layout, uint64_t seed,
                                  struct forecast *forecast) {
  struct run_times times = {0};
  for (int run = 0; run < forecast->runs && !forecast->deadlock.count; run++) {
    struct arena scratch = {0};
    const struct engine *engine = run_engine(&scratch, workload, layout, seed_of_run(seed, run), 0);
    APPEND(arena, &times, engine->now);
    for (size_t number = 0; !run && number < workload->network->channels.count; number++)
      forecast->fifo_bytes += engine->pipes[number].capacity;
    if (engine->stuck)
      note_deadlock(arena, engine, forecast);
    arena_free(&scratch);
  }
  return times;
}

struct forecast simulate(struct arena *arena, const struct workload *workload,
                         const struct layout *layout, struct trial trial) {
  struct forecast forecast = {.runs = count_runs(workload, trial)};
  note_overfilling(arena, workload->network, layout, &forecast);
  const struct run_times times = time_runs(arena, workload, layout, trial.seed, &forecast);
  if (!times.count || forecast.deadlock.count)
    return forecast;
  const double scale = workload->rehearsal.scale ? workload->rehearsal.scale : 1;
  const uint64_t first_seed = seed_of_run(trial.seed, 0);
  if (!trial.is_brief) {
    const struct engine *engine =
        run_engine(arena, workload, layout, first_seed, fmax(times.items[0], 1e-9) / TIME_SLICES);
    add_details(arena, engine, scale, &forecast);
    forecast.bottleneck = find_bottleneck(engine, first_seed);
  }
  const double once =
      scale != 1 ? time_spent_once(workload, layout, first_seed, mean_time(times)) : 0;
  extrapolate(times, once, scale);
  forecast.seconds = reckon_mean(times);
  if (trial.deadline)
    forecast.chance = reckon_deadline(arena, workload, times, trial.deadline);
  add_energy(workload, layout, &forecast);
  return forecast;
}

double chance_in_time(struct arena *arena, const struct workload *workload,
                      const struct layout *layout, struct trial trial) {
  trial.is_brief = true;
  return trial.deadline > 0 ? simulate(arena, workload, layout, trial).chance.mean : 1;
}
