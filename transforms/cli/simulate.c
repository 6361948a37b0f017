/* weft simulate: the predicted time of each network, and what limits it. */
#include "transforms/cli/output.h"
#include "transforms/cli/simulation.h"
#include "transforms/network/placement.h"
#include "transforms/report/predictions.h"

struct predictions {
  LIST(struct prediction);
  double seconds; /* of one run of each */
  bool has_deadlock, has_misfit;
};

static struct predictions predict_all(struct invocation *invocation, struct networks networks,
                                      const struct prediction_wishes *wishes) {
  struct predictions all = {0};
  EACH (network, networks) {
    const struct prediction prediction = predict(invocation->arena, *network, wishes);
    const struct obscurity failure = prediction.workload.rehearsal.failure;
    if (failure.subject) {
      diagnose(&invocation->diagnostics, SEVERITY_ERROR, failure.place,
               "%s cannot be simulated: %s", (*network)->name,
               describe_obscurity(invocation->arena, failure));
      if (!prediction.workload.profile)
        diagnose(&invocation->diagnostics, SEVERITY_NOTE, (struct place){0},
                 "with --use-profile, Weft replays the run that was profiled");
      continue;
    }
    APPEND(invocation->arena, &all, prediction);
    all.seconds += prediction.forecast.seconds.mean;
    all.has_deadlock |= prediction.forecast.deadlock.count > 0;
    all.has_misfit |= (*network)->placement && (*network)->placement->misfits.count;
  }
  return all;
}

static void print_as_text(struct text *text, const struct predictions *all) {
  EACH (prediction, *all)
    print_prediction(text, prediction);
  if (all->count > 1 && !all->has_deadlock)
    text_print(text, "one run of each: %s\n", quantity_text(text->arena, all->seconds, "s"));
}

static void print_as_json(struct text *text, const struct predictions *all) {
  json_t *networks = json_array();
  EACH (prediction, *all)
    json_array_append_new(networks, prediction_as_json(text->arena, prediction, false));
  json_t *root =
      json_pack("{si so so}", "version", 1, "seconds",
                all->has_deadlock ? json_null() : json_real(all->seconds), "networks", networks);
  text_print(text, "%s", json_as_text(text->arena, root));
}

int run_simulate(struct invocation *invocation) {
  struct prediction_wishes wishes;
  struct networks networks = {0};
  if (!read_prediction_wishes(invocation, &wishes) || !load_networks(invocation, &networks))
    return STATUS_ERROR;
  const struct predictions all = predict_all(invocation, networks, &wishes);
  const bool has_failed = has_errors(&invocation->diagnostics);
  flush_diagnostics(invocation);
  struct text text = {.arena = invocation->arena};
  (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON ? print_as_json
                                                                   : print_as_text)(&text, &all);
  if ((all.count && !deliver(invocation, text.bytes, text.length)) || has_failed)
    return STATUS_ERROR;
  return all.has_deadlock || all.has_misfit ? STATUS_FINDING : STATUS_FINE;
}
