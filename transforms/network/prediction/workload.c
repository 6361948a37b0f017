/* Which run of a network is rehearsed: its images, its items and its profile. */
#include "transforms/agents/subgraph.h"
#include "transforms/network/prediction/assumptions.h"
#include "transforms/network/profiling.h"
#include "transforms/pipeline/plan.h"

#include <math.h>

enum { USUAL_HEIGHT = 1080, USUAL_BITS = 16 };

static int first_of(int wished, int profiled, int usual) {
  return wished ? wished : profiled ? profiled : usual;
}

struct frame_size frame_for(const struct network *network, const struct profiled_network *profile,
                            struct frame_size wished) {
  const struct frame_size profiled = profile ? profile->frame : (struct frame_size){0};
  return (struct frame_size){first_of(wished.width, profiled.width, network->line_width),
                             first_of(wished.height, profiled.height, USUAL_HEIGHT),
                             first_of(wished.bits, profiled.bits, USUAL_BITS)};
}

/* The first stage passes each iteration on, and one more that ends the loop. 0 if unknown. */
static long iterations_for(struct arena *arena, const struct network *network,
                           const struct profiled_network *profile, long items) {
  const struct pipeline_plan *plan = network->pipeline;
  const double trips = trips_of_pipeline(arena, plan);
  double passed = 0;
  EACH (link, plan->links) {
    const struct profiled_channel *channel =
        profiled_channel(profile, network->channels.items[link - plan->links.items].name);
    passed += channel && link->kind == WEFT_PASSES_SLOT && !link->writer ? channel->writes : 0;
  }
  return trips >= 0 ? (long)trips + 1 : items ? items + 1 : lround(passed);
}

struct workload workload_of(struct arena *arena, struct network *network,
                            const struct prediction_wishes *wishes) {
  const struct profiled_network *profile = find_profiled(wishes->profile, network);
  long items = wishes->items;
  if (network->workload && profile && !items)
    return *network->workload;
  if (network->subgraph) {
    network = model_frame(arena, network->subgraph, frame_for(network, profile, wishes->frame));
  } else if (network->pipeline) {
    items = iterations_for(arena, network, profile, items);
    network = model_iterations(network->pipeline, items ? items : USUAL_ITEMS);
  }
  struct workload workload = {network, rehearse(arena, network, profile, items), profile,
                              .host_costs = profile ? profile->costs : USUAL_HOST_COSTS};
  if (!workload.rehearsal.failure.subject)
    time_workload(arena, &workload);
  return workload;
}
