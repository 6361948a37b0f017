/* From a network to a forecast. */
#include "transforms/network/prediction.h"

#include "analyzer/network/check.h"
#include "transforms/network/prediction/assumptions.h"

static bool has_failed(const struct prediction *prediction) {
  return prediction->workload.rehearsal.failure.subject;
}

static void retrace_profile(struct arena *arena, struct prediction *prediction,
                            const struct prediction_wishes *wishes) {
  const struct network *network = prediction->network;
  const struct obscurity failure = prediction->workload.rehearsal.failure;
  const struct place place =
      failure.place.file == network->place.file ? failure.place : network->place;
  struct network *twin = network_of_profile(arena, network, prediction->workload.profile);
  if (twin->processes.count == network->processes.count &&
      twin->channels.count == network->channels.count)
    twin->placement = network->placement;
  prediction->network = twin;
  prediction->retraced_for = failure;
  prediction->workload = workload_of(arena, twin, wishes);
  APPEND(arena, &prediction->caveats,
         format(arena,
                "it replays the profiled run, whatever the -D flags and without any inner network, "
                "since %s depends on %s",
                file_and_line(arena, place), failure.subject));
}

static struct prediction prepare_run(struct arena *arena, struct network *network,
                                     const struct prediction_wishes *wishes) {
  struct prediction prediction = {network, workload_of(arena, network, wishes),
                                  .trial = wishes->trial};
  const struct profiled_network *profile = prediction.workload.profile;
  if (has_failed(&prediction) && profile && profile->key && !profile->has_mixed_shapes)
    retrace_profile(arena, &prediction, wishes);
  if (!has_failed(&prediction))
    prediction.layout = layout_of(arena, prediction.network, &prediction.workload, wishes);
  return prediction;
}

struct prediction outline_prediction(struct arena *arena, struct network *network,
                                     const struct prediction_wishes *wishes) {
  struct prediction prediction = prepare_run(arena, network, wishes);
  if (!has_failed(&prediction))
    add_caveats(arena, &prediction, wishes);
  return prediction;
}

static bool deadlocks_later(struct arena *arena, struct network *network,
                            const struct prediction *prediction) {
  return !prediction->workload.rehearsal.is_whole && prediction->network->block &&
         !prediction->forecast.deadlock.count &&
         check_as_given(arena, network).verdict == NETWORK_DEADLOCKS;
}

struct prediction predict(struct arena *arena, struct network *network,
                          const struct prediction_wishes *wishes) {
  struct prediction prediction = prepare_run(arena, network, wishes);
  if (has_failed(&prediction))
    return prediction;
  prediction.forecast = simulate(arena, &prediction.workload, &prediction.layout, wishes->trial);
  if (prediction.forecast.deadlock.count) /* a guessed order may be to blame */
    prediction.workload.rehearsal.failure = prediction.retraced_for;
  if (deadlocks_later(arena, network, &prediction))
    APPEND(arena, &prediction.caveats,
           "it deadlocks after the part that was simulated; see `weft check`");
  add_caveats(arena, &prediction, wishes);
  add_notes(arena, &prediction, wishes);
  return prediction;
}
