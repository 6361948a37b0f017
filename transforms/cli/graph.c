/* weft graph: the models that Weft made of the files. */
#include "transforms/report/graph/graph.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/inputs/models.h"
#include "transforms/cli/output.h"
#include "transforms/report/export/network_export.h"
#include "transforms/report/graph/network_graphs.h"
#include "transforms/report/map/agents.h"

static bool export_networks(struct invocation *invocation, const struct inputs *inputs,
                            enum graph_format chosen, FILE *stream) {
  const struct networks networks = all_networks(invocation->arena, &inputs->translations);
  if (!networks.count)
    return reject(invocation, "there is no process network to export");
  struct exported_networks exported = {0};
  struct text text = {.arena = invocation->arena};
  EACH (network, networks)
    export_network(&invocation->diagnostics, *network, &exported);
  if (exported.count < networks.count)
    return false;
  if (chosen == GRAPH_BIP)
    print_bip(&text, &invocation->diagnostics, &exported);
  else if (!print_promela(&text, &invocation->diagnostics, &exported))
    return false;
  fputs(text_string(&text), stream);
  return true;
}

static bool export_agents(struct invocation *invocation, const struct inputs *inputs,
                          FILE *stream) {
  const struct region_plans plans = regions_with_agents(invocation->arena, &inputs->translations);
  if (!plans.count)
    return reject(invocation,
                  "there are no agents to export; they are made of image calls, under --to agents");
  struct text text = {.arena = invocation->arena};
  print_sigmac(&text, &plans);
  fputs(text_string(&text), stream);
  return true;
}

static bool draw(struct invocation *invocation, const void *subject, FILE *stream) {
  const struct inputs *inputs = subject;
  const struct setting *style = &invocation->options[OPTION_FORMAT];
  const struct setting *passes = &invocation->options[OPTION_PASSES];
  const enum graph_format chosen = style->given ? (enum graph_format)style->choice : GRAPH_TEXT;
  if (passes->given && (chosen == GRAPH_SIGMAC || chosen == GRAPH_BIP || chosen == GRAPH_PROMELA))
    warn_of_idle(invocation, "--passes", format(invocation->arena, "on --format %s", style->value));
  if (chosen == GRAPH_SIGMAC)
    return export_agents(invocation, inputs, stream);
  if (chosen == GRAPH_BIP || chosen == GRAPH_PROMELA)
    return export_networks(invocation, inputs, chosen, stream);
  const enum graph_moment usual =
      chosen == GRAPH_TEXT || chosen == GRAPH_JSON ? GRAPH_BOTH : GRAPH_AFTER;
  return print_graphs(stream, &inputs->translations, chosen,
                      passes->given ? (enum graph_moment)passes->choice : usual) ||
         reject(invocation, "Graphviz could not draw the graph");
}

int run_graph(struct invocation *invocation) {
  struct inputs inputs = {0};
  if (invocation->options[OPTION_FORMAT].choice == GRAPH_SIGMAC &&
      !invocation->options[OPTION_TO].given)
    imply_agents(invocation);
  if (!translate_for_models(invocation, &inputs))
    return STATUS_ERROR;
  warn_unless_networks(invocation, &inputs, PLACING_OPTIONS);
  return deliver_printed(invocation, draw, &inputs) ? STATUS_FINE : STATUS_ERROR;
}
