#include "transforms/cli/inputs/bare_graph.h"

#include "analyzer/tasks/reader.h"
#include "transforms/cli/inputs/wishes.h"
#include "transforms/cli/usage/options.h"

bool load_bare_graph(struct invocation *invocation, struct bare_graph *bare) {
  const option_set for_processors = WITH(CORES) | WITH(GPUS) | WITH(TO);
  const char *misplaced =
      first_given(invocation, (SHAPING_OPTIONS & ~(for_processors | PLACING_OPTIONS)) |
                                  TRIAL_OPTIONS | WITH(VARY) | WITH(BUDGET));
  *bare = (struct bare_graph){.platform.cores = available_cores()};
  if (invocation->files.count != 1)
    return reject(invocation, "name one task graph in JSON, or some C files");
  const char *path = invocation->files.items[0];
  if (misplaced || invocation->compiler_arguments.count)
    return reject(invocation, "%s is for C files, and %s is not one", misplaced ? misplaced : "--",
                  path);
  const char *idle = first_given(invocation, PLACING_OPTIONS);
  if (idle)
    warn_of_idle(invocation, idle, "on a task graph, which takes --cores and --gpus");
  bare->file = read_input(invocation, path);
  if (!bare->file)
    return false;
  bare->graph = read_task_graph(&invocation->diagnostics, bare->file, &bare->platform);
  bare->platform = chosen_platform(invocation, bare->platform);
  return bare->graph;
}
