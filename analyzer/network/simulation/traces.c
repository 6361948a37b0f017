/* What cores and FIFOs do over time, summed in slices so that a trace's size is fixed. */
#include "analyzer/network/simulation/engine.h"

#include <math.h>

static int slice_at(const struct engine *engine, double time) {
  return (int)fmin(time / engine->slice_length, TIME_SLICES);
}

/* The share of a slice that lies between two times. */
static float overlap(const struct engine *engine, int slice, double start, double end) {
  return (float)fmax(
      fmin(end / engine->slice_length, slice + 1) - fmax(start / engine->slice_length, slice), 0);
}

/* Boyer and Moore's vote finds the process that has most of a slice, if one has over half. */
void trace_work(const struct engine *engine, struct core *core, double length) {
  const int process = (int)(core->actor - engine->actors);
  const double end = engine->now + length;
  for (int index = slice_at(engine, engine->now);
       index < TIME_SLICES && index <= slice_at(engine, end); index++) {
    struct core_slice *slice = &core->slices[index];
    const float share = overlap(engine, index, engine->now, end);
    slice->load += share;
    slice->lead += slice->process == process ? share : -share;
    if (slice->lead < 0)
      *slice = (struct core_slice){process, slice->load, -slice->lead};
  }
}

void trace_fill(const struct engine *engine, struct pipe *pipe) {
  const double start = pipe->changed_at, end = engine->now;
  pipe->area += (double)pipe->occupied * (end - start);
  pipe->changed_at = end;
  if (!pipe->fills || !pipe->occupied)
    return;
  for (int index = slice_at(engine, start); index < TIME_SLICES && index <= slice_at(engine, end);
       index++)
    pipe->fills[index] += (float)pipe->occupied * overlap(engine, index, start, end);
}
