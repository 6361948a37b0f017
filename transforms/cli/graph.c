/* weft graph: the models that Weft made of the files. */
#include "transforms/report/graph.h"
#include "transforms/cli/inputs.h"
#include "transforms/cli/output.h"

#include <stdlib.h>

static bool draw(struct invocation *invocation, const struct inputs *inputs, FILE *stream) {
  const struct setting *style = &invocation->options[OPTION_FORMAT];
  const struct setting *passes = &invocation->options[OPTION_PASSES];
  const enum graph_format chosen = style->given ? (enum graph_format)style->choice : GRAPH_TEXT;
  const enum graph_moment usual =
      chosen == GRAPH_TEXT || chosen == GRAPH_JSON ? GRAPH_BOTH : GRAPH_AFTER;
  return print_graphs(stream, &inputs->translations, chosen,
                      passes->given ? (enum graph_moment)passes->choice : usual) ||
         reject(invocation, "Graphviz could not draw the graph");
}

int run_graph(struct invocation *invocation) {
  struct inputs inputs = {0};
  if (!load_inputs(invocation, &inputs) ||
      !translate_inputs(invocation, &inputs, available_cores()))
    return STATUS_ERROR;
  char *bytes = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&bytes, &size);
  const bool drawn = memory && draw(invocation, &inputs, memory);
  const bool kept = (memory && fclose(memory) == 0) || reject(invocation, "out of memory");
  const bool delivered = drawn && kept && deliver(invocation, bytes, size);
  free(bytes);
  return delivered ? STATUS_FINE : STATUS_ERROR;
}
