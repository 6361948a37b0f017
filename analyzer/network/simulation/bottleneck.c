/* What limits a run: whatever is nearly always busy; or else the FIFOs, if larger ones would help;
 * or else the order in which the processes need each other. */
#include "analyzer/network/simulation/engine.h"

static const double SATURATED = 0.85, WORTH_SAVING = 0.05;

static void consider(struct bottleneck *worst, enum bottleneck_kind kind, size_t subject,
                     double share) {
  if (share > worst->share)
    *worst = (struct bottleneck){kind, (int)subject, share};
}

static struct bottleneck busiest_process(const struct engine *engine) {
  struct bottleneck worst = {.kind = LIMITED_BY_PROCESS};
  for (size_t number = 0; number < engine->workload->network->processes.count; number++)
    consider(&worst, LIMITED_BY_PROCESS, number,
             (engine->actors[number].busy + engine->actors[number].asleep) / engine->now);
  return worst;
}

static struct bottleneck busiest_part(const struct engine *engine) {
  const struct board *board = engine->layout->board;
  struct bottleneck worst = {0};
  for (size_t number = 0; number < board->memories.count; number++)
    consider(&worst, LIMITED_BY_MEMORY, number, engine->memories[number].busy / engine->now);
  if (worst.share >= SATURATED)
    return worst;
  for (size_t number = 0; number < board->domains.count; number++) {
    const struct district *district = &engine->districts[number];
    double busy = 0;
    for (int core = 0; core < district->core_count; core++)
      busy += district->cores[core].busy;
    consider(&worst, LIMITED_BY_CORES, number, busy / district->core_count / engine->now);
    consider(&worst, LIMITED_BY_LINK, number, district->link.busy / engine->now);
  }
  const bool is_found = worst.share >= SATURATED;
  for (int number = 0; !is_found && number < engine->core_count; number++)
    consider(&worst, LIMITED_BY_CORE, (size_t)number, engine->cores[number].busy / engine->now);
  return worst;
}

/* The one to blame both fills up and runs dry. */
static struct bottleneck tightest_fifo(const struct engine *engine, uint64_t seed) {
  const size_t count = engine->workload->network->channels.count;
  struct layout roomy = *engine->layout;
  struct bottleneck worst = {0};
  roomy.fifos = NEW_ARRAY(engine->arena, struct fifo_layout, count);
  for (size_t number = 0; number < count; number++) {
    const struct pipe *pipe = &engine->pipes[number];
    roomy.fifos[number] = (struct fifo_layout){INT64_MAX, engine->layout->fifos[number].memory};
    consider(&worst, LIMITED_BY_FIFO, number, pipe->full * (pipe->empty + engine->now / 100));
  }
  if (worst.share > 0)
    worst.share =
        1 - run_engine(engine->arena, engine->workload, &roomy, seed, 0)->now / engine->now;
  return worst;
}

struct bottleneck find_bottleneck(const struct engine *engine, uint64_t seed) {
  if (engine->start >= engine->now / 2)
    return (struct bottleneck){LIMITED_BY_START, 0,
                               engine->now > 0 ? engine->start / engine->now : 1};
  const struct bottleneck process = busiest_process(engine), part = busiest_part(engine);
  const bool are_all_busy = part.kind == LIMITED_BY_CORES && part.share >= SATURATED &&
                            engine->districts[part.subject].core_count > 1;
  const bool is_stalled =
      part.kind == LIMITED_BY_MEMORY && part.share >= SATURATED; /* that counts as busy */
  if (process.share >= SATURATED && !is_stalled && !(are_all_busy && part.share > process.share))
    return process;
  if (part.share >= SATURATED && part.kind != LIMITED_BY_CORE)
    return part;
  const struct bottleneck fifo = tightest_fifo(engine, seed);
  if (fifo.share >= WORTH_SAVING)
    return fifo;
  return part.share >= SATURATED
             ? part
             : (struct bottleneck){LIMITED_BY_WAITING, process.subject, process.share};
}
