#include "transforms/cli/invocation.h"

#include "transforms/rewrite/files.h"

#include <stdlib.h>
#include <unistd.h>

const struct target *chosen_target(const struct invocation *invocation) {
  return targets[invocation->options[OPTION_TO].choice];
}

int number_or(const struct setting *setting, int usual) {
  return setting->given ? setting->choice : usual;
}

const struct file *read_input(struct invocation *invocation, const char *path) {
  const struct file *file = read_file(invocation->arena, path);
  if (file)
    APPEND(invocation->arena, &invocation->read_paths, path);
  else
    file_error(&invocation->diagnostics, "read", path);
  return file;
}

bool reject(struct invocation *invocation, const char *pattern, ...) {
  const char *message = FORMATTED(invocation->arena, pattern);
  diagnose(&invocation->diagnostics, SEVERITY_ERROR, (struct place){0}, "%s", message);
  return false;
}

void warn_of_idle(struct invocation *invocation, const char *option, const char *when) {
  diagnose(&invocation->diagnostics, SEVERITY_WARNING, (struct place){0}, "%s has no effect %s",
           option, when);
}

void report(struct invocation *invocation, struct diagnostic diagnostic) {
  if (diagnostic.severity == SEVERITY_UNMET && invocation->options[OPTION_REQUIRE_REGIONS].given)
    diagnostic.severity = SEVERITY_ERROR;
  APPEND(invocation->arena, &invocation->diagnostics, diagnostic);
}

void flush_diagnostics(struct invocation *invocation) {
  bool serious = false; /* a note goes with the message before it */
  EACH (diagnostic, invocation->diagnostics) {
    if (diagnostic->severity != SEVERITY_NOTE)
      serious = diagnostic->severity >= SEVERITY_WARNING;
    if (serious || invocation->options[OPTION_EXPLAIN].given)
      print_diagnostic(stderr, diagnostic);
  }
  invocation->diagnostics.count = 0;
}

bool is_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return isatty(descriptor) && !(terminal && equal(terminal, "dumb"));
}

bool wants_colour(int descriptor) {
  const char *declined = getenv("NO_COLOR");
  return is_terminal(descriptor) && !(declined && *declined);
}
