#include "transforms/cli/output.h"

#include "transforms/rewrite/changes.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <stdlib.h>

bool may_write(struct invocation *invocation, const char *path) {
  EACH (input, invocation->read_paths)
    if (same_file(*input, path))
      return reject(invocation, "refusing to overwrite the input %s", *input);
  return true;
}

bool save_output(struct invocation *invocation, const struct file *report) {
  const struct file *before = read_file(invocation->arena, report->path);
  if (!before && errno != ENOENT) /* a device or a pipe is written to, not replaced */
    return write_file(report, "w") || file_error(&invocation->diagnostics, "write", report->path);
  struct changes changes = {0};
  APPEND(invocation->arena, &changes, (struct change){report->path, before, report, true});
  return apply_changes(&invocation->diagnostics, changes);
}

bool deliver(struct invocation *invocation, const char *bytes, size_t size) {
  const char *path = invocation->options[OPTION_OUTPUT].value;
  flush_diagnostics(invocation);
  if (path && !same_file(path, "/dev/stdout"))
    return may_write(invocation, path) &&
           save_output(invocation, make_file(invocation->arena, path, bytes, size));
  fwrite(bytes, 1, size, stdout); /* main() reports a failure */
  return true;
}

bool deliver_printed(struct invocation *invocation,
                     bool (*print)(struct invocation *invocation, const void *subject,
                                   FILE *stream),
                     const void *subject) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&bytes, &size);
  const bool printed = memory && print(invocation, subject, memory);
  const bool kept = (memory && fclose(memory) == 0) || reject(invocation, "out of memory");
  const bool delivered = printed && kept && deliver(invocation, bytes, size);
  free(bytes);
  return delivered;
}
