/* weft check: whether each network is free of deadlock, and fits its platform. */
#include "transforms/cli/inputs.h"
#include "transforms/cli/output.h"
#include "transforms/report/network_graphs.h"
#include "transforms/report/placements.h"
#include "transforms/report/verdicts.h"

#include <stdlib.h>

static bool load_networks(struct invocation *invocation, struct networks *networks) {
  struct inputs inputs = {0};
  if (!load_inputs(invocation, &inputs) ||
      !translate_inputs(invocation, &inputs, available_cores()))
    return false;
  *networks = all_networks(invocation->arena, &inputs.translations);
  return networks->count ||
         reject(invocation,
                "there is no network in these files; put '#pragma weft network' before a block");
}

static enum network_verdict worse_of(enum network_verdict first, enum network_verdict second) {
  return first == NETWORK_DEADLOCKS || second == NETWORK_PROVED ? first : second;
}

int run_check(struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  struct networks networks = {0};
  if (!invocation->options[OPTION_PLATFORM].given)
    invocation->options[OPTION_PLATFORM].value = "host";
  if (!load_networks(invocation, &networks))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  enum network_verdict worst = NETWORK_PROVED;
  struct text text = {.arena = arena};
  bool fits = true;
  json_t *verdicts = json_array();
  EACH (network, networks) {
    const struct network_check check = check_network(arena, *network);
    worst = worse_of(worst, check.verdict);
    print_verdict(&text, *network, &check);
    json_t *verdict = verdict_as_json(arena, *network, &check);
    if ((*network)->placement) {
      fits &= !(*network)->placement->misfits.count;
      print_placement(&text, *network);
      json_object_set_new(verdict, "placement", placement_as_json(arena, *network));
    }
    json_array_append_new(verdicts, verdict);
  }
  json_t *all = json_pack("{si ss sb so}", "version", 1, "verdict", verdict_word(worst), "fits",
                          fits, "networks", verdicts);
  char *json = json_dumps(all, JSON_INDENT(2));
  if (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON) {
    text.length = 0;
    text_print(&text, "%s\n", json);
  }
  free(json);
  json_decref(all);
  if (!deliver(invocation, text.bytes, text.length))
    return STATUS_ERROR;
  return worst == NETWORK_DEADLOCKS || !fits ? STATUS_FINDING : STATUS_FINE;
}
