/* weft graph: the models that Weft made of the files. */
#include "transforms/report/graph.h"
#include "transforms/cli/inputs.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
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

static bool save(struct invocation *invocation, const struct file *drawing) {
  const struct file *before = read_file(invocation->arena, drawing->path);
  if (!before && errno != ENOENT) /* a device or a pipe is written to, not replaced */
    return write_file(drawing, "w") || file_error(&invocation->diagnostics, "write", drawing->path);
  struct changes changes = {0};
  APPEND(invocation->arena, &changes, (struct change){drawing->path, before, drawing, true});
  return apply_changes(&invocation->diagnostics, changes);
}

static bool draw_to_file(struct invocation *invocation, const struct inputs *inputs,
                         const char *path) {
  EACH (input, invocation->files)
    if (same_file(*input, path))
      return reject(invocation, "refusing to overwrite the input %s", *input);
  char *bytes = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&bytes, &size);
  if (!memory)
    return file_error(&invocation->diagnostics, "write", path);
  const bool drawn = draw(invocation, inputs, memory);
  const bool kept = fclose(memory) == 0 || file_error(&invocation->diagnostics, "write", path);
  const bool saved =
      drawn && kept && save(invocation, make_file(invocation->arena, path, bytes, size));
  free(bytes);
  return saved;
}

int run_graph(struct invocation *invocation) {
  struct inputs inputs = {0};
  if (!load_inputs(invocation, &inputs) || !translate_inputs(invocation, &inputs))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  const char *path = invocation->options[OPTION_OUTPUT].value;
  const bool drawn = path && !same_file(path, "/dev/stdout")
                         ? draw_to_file(invocation, &inputs, path)
                         : draw(invocation, &inputs, stdout);
  return drawn ? STATUS_FINE : STATUS_ERROR;
}
