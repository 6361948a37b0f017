#include "transforms/cli/bare_graph.h"

#include "analyzer/tasks/reader.h"
#include "transforms/cli/options.h"
#include "transforms/cli/wishes.h"
#include "transforms/rewrite/files.h"

bool load_bare_graph(struct invocation *invocation, struct bare_graph *bare) {
  const char *misplaced = first_given(
      invocation, WITH(TASKS) | WITH(GRAIN) | WITH(INSTRUMENT) | WITH(PROFILE) | WITH(UNROLL) |
                      WITH(WIDTH) | WITH(BUILD_FOLDER) | WITH(RUN_ON) | WITH(HEIGHT) | WITH(ITEMS) |
                      WITH(DEADLINE) | WITH(RUNS) | WITH(SEED) | WITH(VARY) | WITH(BUDGET));
  *bare = (struct bare_graph){.platform.cores = available_cores()};
  if (invocation->files.count != 1)
    return reject(invocation, "name one task graph in JSON, or some C files");
  const char *path = invocation->files.items[0];
  if (misplaced || invocation->compiler_arguments.count)
    return reject(invocation, "%s is for C files, and %s is not one", misplaced ? misplaced : "--",
                  path);
  bare->file = read_file(invocation->arena, path);
  if (!bare->file)
    return file_error(&invocation->diagnostics, "read", path);
  bare->graph = read_task_graph(&invocation->diagnostics, bare->file, &bare->platform);
  bare->platform = chosen_platform(invocation, bare->platform);
  return bare->graph;
}
