/* A stretch takes its time from the most alike steps of the profile. If its work is not what theirs
 * was, as under other -D flags, the time changes in proportion. */
#include "analyzer/network/workload.h"

#include "analyzer/network/effort.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_WORK = 1e-3;

struct profiled_processes {
  LIST(const struct profiled_process *);
};

struct profiled_steps {
  LIST(const struct profiled_step *);
};

/* What a process may take its times from. */
struct sources {
  struct profiled_processes own, kin;
  double per_work; /* for the stretches that they lack */
};

/* ---- Spreads ---- */

static int compare_bins(const void *first, const void *second) {
  const double one = ((const struct bin *)first)->microseconds;
  const double other = ((const struct bin *)second)->microseconds;
  return (one > other) - (one < other);
}

static double total_weight(struct histogram histogram) {
  double weight = 0;
  EACH (bin, histogram)
    weight += bin->weight;
  return weight;
}

static void slice(struct histogram sorted, double slices[SHAPE_SLICES]) {
  const double scale = SHAPE_SLICES / total_weight(sorted);
  double start = 0;
  EACH (bin, sorted) {
    const double end = start + bin->weight * scale;
    for (int index = (int)start; index < SHAPE_SLICES && index < end; index++)
      slices[index] += (fmin(end, index + 1) - fmax(start, index)) * bin->microseconds;
    start = end;
  }
}

const struct spread *spread_of(struct arena *arena, struct histogram histogram, double explained) {
  if (histogram.count < 2)
    return NULL;
  double slices[SHAPE_SLICES] = {0}, mean = 0, variance = 0;
  histogram.items = arena_copy(arena, histogram.items, histogram.count * sizeof *histogram.items);
  qsort(histogram.items, histogram.count, sizeof *histogram.items, compare_bins);
  slice(histogram, slices);
  for (int index = 0; index < SHAPE_SLICES; index++)
    mean += slices[index] / SHAPE_SLICES;
  for (int index = 0; mean > 0 && index < SHAPE_SLICES; index++)
    variance += pow(slices[index] / mean - 1, 2) / SHAPE_SLICES;
  if (variance <= explained)
    return NULL;
  struct spread *spread = NEW(arena, struct spread, 0);
  for (int index = 0; index < SHAPE_SLICES; index++)
    spread->slices[index] =
        (float)(1 + (slices[index] / mean - 1) * sqrt(1 - explained / variance));
  return spread;
}

/* ---- Rates ---- */

struct rate {
  double microseconds, work;
};

static void add_rate(struct rate *rate, const struct profiled_network *profile,
                     const struct profiled_process *process) {
  if (process->pixel_work > 0) {
    rate->microseconds += busy_microseconds(process);
    rate->work += process->pixel_work * profile->frame.width * profile->frame.height;
  }
  EACH (step, process->steps)
    if (step->work >= LEAST_WORK && step->microseconds >= 0) {
      rate->microseconds += step->count * step->microseconds;
      rate->work += step->count * step->work;
    }
}

static double rate_among(const struct profiled_network *profile,
                         struct profiled_processes processes, double usual) {
  struct rate rate = {0};
  if (!profile)
    return usual;
  EACH (process, processes)
    add_rate(&rate, profile, *process);
  return rate.work > 0 ? rate.microseconds / rate.work : usual;
}

/* An agent of another plan may have the name of one in this, but not its work. */
static struct sources sources_of(struct arena *arena, const struct workload *workload,
                                 const struct process *process, struct map *by_stem,
                                 double usual_rate) {
  const struct profiled_processes *kin = map_find_name(by_stem, stem_of(arena, process->name));
  struct sources sources = {.kin = kin ? *kin : sources.own};
  EACH (each, sources.kin)
    if (equal((*each)->name, process->name) &&
        (!is_of_agents(workload->network) || fabs((*each)->pixel_work / process->load - 1) < 1e-3))
      APPEND(arena, &sources.own, *each);
  if (is_of_agents(workload->network))
    sources.kin.count = 0;
  sources.per_work =
      rate_among(workload->profile, sources.own.count ? sources.own : sources.kin, usual_rate);
  return sources;
}

/* ---- Steps ---- */

enum likeness { SAME_SIZES, SAME_CALLS, SAME_GOAL, LIKENESS_COUNT };

static bool is_like(const struct profiled_step *step, const struct stretch *stretch,
                    enum likeness likeness) {
  struct landmark from = stretch->from, to = stretch->to;
  if (likeness > SAME_SIZES)
    from.size = to.size = ANY_SIZE;
  return step->microseconds >= 0 && fits_landmark(step->to, to) &&
         (likeness == SAME_GOAL || fits_landmark(step->from, from));
}

static double distance_between(const struct profiled_step *step, const struct stretch *stretch) {
  if (step->work > 0)
    return fabs(log((step->work + 1) / (stretch->work / stretch->count + 1)));
  return fabs(log((double)(step->from.size + step->to.size + 3) /
                  (double)(stretch->from.size + stretch->to.size + 3)));
}

/* Of other sizes, only those that are about as near as the nearest. */
static struct profiled_steps like_steps(struct arena *arena, struct profiled_processes processes,
                                        const struct stretch *stretch, enum likeness likeness) {
  static const double TOLERANCE = 0.05;
  struct profiled_steps steps = {0}, near = {0};
  double least = INFINITY;
  EACH (process, processes)
    EACH (step, (*process)->steps) {
      if (!is_like(step, stretch, likeness) || (!step->count && likeness != SAME_SIZES))
        continue;
      if (!step->count) {
        APPEND(arena, &near, step);
        return near;
      }
      APPEND(arena, &steps, step);
      least = fmin(least, distance_between(step, stretch));
    }
  EACH (step, steps)
    if (likeness != SAME_CALLS || distance_between(*step, stretch) <= least + TOLERANCE)
      APPEND(arena, &near, *step);
  return near;
}

/* Where the work varies from beat to beat, so does the time, and that much of the measured spread
 * is not chance. */
static struct delay delay_from(struct arena *arena, struct profiled_steps steps,
                               const struct stretch *stretch, double timing) {
  struct histogram histogram = {0};
  double count = 0, microseconds = 0, blocked = 0, sleeps = 0, work = 0;
  bool has_work = stretch->work > 0;
  EACH (each, steps) {
    const struct profiled_step *step = *each;
    const double weight = step->count ? step->count : 1, bin_weight = total_weight(step->histogram);
    count += weight;
    microseconds += weight * step->microseconds;
    blocked += weight * step->blocked;
    sleeps += step->blocked > 0 ? weight / step->blocks_every : 0;
    work += weight * step->work;
    has_work &= step->work >= LEAST_WORK;
    EACH (bin, step->histogram)
      APPEND(arena, &histogram, (struct bin){bin->microseconds, weight * bin->weight / bin_weight});
  }
  microseconds = fmax(microseconds - count * timing, 0);
  if (!has_work)
    return (struct delay){microseconds / count, 0, sleeps > 0 ? blocked / sleeps : 0,
                          sleeps / count, spread_of(arena, histogram, 0)};
  const double explained = stretch->squared_work * stretch->count / pow(stretch->work, 2) - 1;
  return (struct delay){0, microseconds / work, sleeps > 0 ? blocked / sleeps : 0, sleeps / count,
                        spread_of(arena, histogram, fmax(explained, 0))};
}

static struct profiled_steps most_alike(struct arena *arena, const struct sources *sources,
                                        const struct stretch *stretch) {
  struct profiled_steps steps = {0};
  for (int tier = 0; tier < 2 * LIKENESS_COUNT && !steps.count; tier++)
    steps = like_steps(arena, tier % 2 ? sources->kin : sources->own, stretch, tier / 2);
  return steps;
}

static struct sources *find_sources(struct arena *arena, const struct workload *workload) {
  const struct network *network = workload->network;
  struct sources *sources = NEW_ARRAY(arena, struct sources, network->processes.count);
  struct profiled_processes all = {0};
  struct map by_stem = {0};
  if (workload->profile)
    EACH (process, workload->profile->processes) {
      void **kin = map_name_slot(arena, &by_stem, process->stem);
      *kin = *kin ? *kin : NEW(arena, struct profiled_processes, 0);
      APPEND(arena, (struct profiled_processes *)*kin, process);
      APPEND(arena, &all, process);
    }
  const double rate = rate_among(workload->profile, all, MICROSECONDS_OF_WORK);
  EACH (process, network->processes)
    sources[process - network->processes.items] =
        sources_of(arena, workload, process, &by_stem, rate);
  return sources;
}

/* Agents do the same with every pixel, so their times go by that alone. */
void time_workload(struct arena *arena, struct workload *workload) {
  const struct rehearsal *rehearsal = &workload->rehearsal;
  const struct sources *sources = find_sources(arena, workload);
  const bool has_agents = is_of_agents(workload->network);
  double total = 0, guessed = 0;
  workload->loads = NEW_ARRAY(arena, double, workload->network->processes.count);
  workload->delays = NEW_ARRAY(arena, struct delay, rehearsal->stretches.count);
  EACH (stretch, rehearsal->stretches) {
    const struct sources *own = &sources[stretch->process];
    const struct profiled_steps steps =
        has_agents ? (struct profiled_steps){0} : most_alike(arena, own, stretch);
    struct delay *delay = &workload->delays[stretch - rehearsal->stretches.items];
    *delay = steps.count ? delay_from(arena, steps, stretch, workload->host_costs[WEFT_TIMING])
                         : (struct delay){.per_work = own->per_work};
    const double time = delay->fixed * stretch->count + delay->per_work * stretch->work;
    total += time;
    workload->loads[stretch->process] += time;
    guessed += steps.count || (has_agents && own->own.count) ? 0 : time;
  }
  workload->guessed_share = total > 0 ? guessed / total : !workload->profile;
}
