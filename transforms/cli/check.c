/* weft check: whether each network is free of deadlock, and fits its platform. */
#include "analyzer/network/dol/ports.h"
#include "transforms/cli/inputs/models.h"
#include "transforms/cli/output.h"
#include "transforms/report/networks/placements.h"
#include "transforms/report/networks/verdicts.h"

static enum network_verdict worse_of(enum network_verdict first, enum network_verdict second) {
  return first == NETWORK_DEADLOCKS || second == NETWORK_PROVED ? first : second;
}

struct outcome {
  struct networks networks;
  struct network_check *checks; /* one for each */
  enum network_verdict worst;
  bool fits;
};

static struct outcome check_all(struct arena *arena, struct networks networks) {
  struct outcome outcome = {networks, NEW_ARRAY(arena, struct network_check, networks.count),
                            NETWORK_PROVED, true};
  for (size_t index = 0; index < networks.count; index++) {
    struct network *network = networks.items[index];
    outcome.checks[index] = check_network(arena, network);
    outcome.worst = worse_of(outcome.worst, outcome.checks[index].verdict);
    outcome.fits &= !network->placement || !network->placement->misfits.count;
  }
  return outcome;
}

static void print_as_text(struct text *text, const struct outcome *outcome) {
  for (size_t index = 0; index < outcome->networks.count; index++) {
    const struct network *network = outcome->networks.items[index];
    print_verdict(text, network, &outcome->checks[index]);
    if (network->placement)
      print_placement(text, network);
  }
}

static void print_as_json(struct text *text, const struct outcome *outcome) {
  json_t *verdicts = json_array();
  for (size_t index = 0; index < outcome->networks.count; index++) {
    const struct network *network = outcome->networks.items[index];
    json_t *verdict = verdict_as_json(text->arena, network, &outcome->checks[index]);
    if (network->placement)
      json_object_set_new(verdict, "placement", placement_as_json(text->arena, network));
    json_array_append_new(verdicts, verdict);
  }
  json_t *all = json_pack("{si ss sb so}", "version", 1, "verdict", verdict_word(outcome->worst),
                          "fits", outcome->fits, "networks", verdicts);
  text_print(text, "%s", json_as_text(text->arena, all));
}

int run_check(struct invocation *invocation) {
  struct networks networks = {0};
  imply_host(invocation);
  if (!load_networks(invocation, &networks))
    return STATUS_ERROR;
  EACH (network, networks)
    check_dol_ports(&invocation->diagnostics, *network);
  if (has_errors(&invocation->diagnostics))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  const struct outcome outcome = check_all(invocation->arena, networks);
  struct text text = {.arena = invocation->arena};
  if (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON)
    print_as_json(&text, &outcome);
  else
    print_as_text(&text, &outcome);
  if (!deliver(invocation, text.bytes, text.length))
    return STATUS_ERROR;
  return outcome.worst == NETWORK_DEADLOCKS || !outcome.fits ? STATUS_FINDING : STATUS_FINE;
}
