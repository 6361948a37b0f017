/* weft simulate: the predicted time of each network, and what limits it. */
#include "transforms/cli/inputs/models.h"
#include "transforms/cli/output.h"
#include "transforms/network/placement.h"
#include "transforms/report/networks/predictions.h"

struct predictions {
  LIST(struct prediction);
  double seconds;          /* of one run of each */
  double deadline, chance; /* that one run of each meets it in all; the former is 0 if unknown */
  bool has_deadlock, has_misfit;
};

/* As in weft explore, each network has its share of the deadline. So this is a lower bound. */
static double chance_in_all(struct arena *arena, const struct predictions *all) {
  if (all->count == 1)
    return all->items[0].forecast.chance.mean;
  double chance = 1;
  EACH (prediction, *all) {
    struct trial trial = prediction->trial;
    trial.deadline = all->deadline * prediction->forecast.seconds.mean / all->seconds;
    chance *= chance_in_time(arena, &prediction->workload, &prediction->layout, trial);
  }
  return chance;
}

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
  if (wishes->trial.deadline && !all.has_deadlock) {
    all.deadline = wishes->trial.deadline;
    all.chance = chance_in_all(invocation->arena, &all);
  }
  return all;
}

static void print_as_text(struct text *text, const struct predictions *all) {
  EACH (prediction, *all)
    print_prediction(text, prediction);
  if (all->count > 1 && !all->has_deadlock)
    text_print(text, "one run of each: %s\n", quantity_text(text->arena, all->seconds, "s"));
  if (all->count > 1 && all->deadline)
    text_print(text, "  in all, they meet the deadline with probability %.3f or more\n",
               all->chance);
}

static void print_as_json(struct text *text, const struct predictions *all) {
  json_t *networks = json_array();
  EACH (prediction, *all)
    json_array_append_new(networks, prediction_as_json(text->arena, prediction, false));
  json_t *deadline =
      all->deadline ? json_pack("{sf sf}", "seconds", all->deadline, "probability", all->chance)
                    : NULL;
  json_t *root = json_pack("{si so so* so}", "version", 1, "seconds",
                           all->has_deadlock ? json_null() : json_real(all->seconds), "deadline",
                           deadline, "networks", networks);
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
