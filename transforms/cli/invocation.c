#include "transforms/cli/invocation.h"

#include <stdlib.h>
#include <unistd.h>

const struct target *chosen_target(const struct invocation *invocation) {
  return targets[invocation->options[OPTION_TO].choice];
}

bool reject(struct invocation *invocation, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *message = format_list(invocation->arena, pattern, arguments);
  va_end(arguments);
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
