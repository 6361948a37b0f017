/* Loading libclang takes as long as compiling a small file. So bin/weft has this file in place of
 * the parts that need large libraries, and hands the whole command to libexec/weft-translate then.
 */
#include "transforms/cli/inputs/placing.h"
#include "transforms/emit/emitter.h"
#include "transforms/rewrite/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void hand_over(struct arena *arena, char **command) {
  const char *programs = folder_of(arena, real_path(arena, "/proc/self/exe"));
  const char *translator = format(arena, "%s../libexec/weft-translate", programs);
  execv(translator, command);
  fprintf(stderr, "weft: error: cannot run %s: %s\n", translator, strerror(errno));
  exit(2);
}

void translate(struct arena *arena, struct translations *translations,
               const struct request *request) {
  (void)translations;
  hand_over(arena, request->crew.command);
}

/* Nothing is printed without a translation. */
#define EMPTY_EMITTER(name) const struct emitter name##_emitter = {0};
EACH_TARGET(EMPTY_EMITTER)

/* The translation that follows reads them. */
bool read_placement_wishes(struct invocation *invocation, int cores,
                           struct placement_wishes *wishes) {
  (void)invocation, (void)cores, (void)wishes;
  return true;
}

int run_map(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}

int run_check(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}

int run_simulate(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}

int run_explore(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}

int run_graph(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}

int run_report(struct invocation *invocation) {
  hand_over(invocation->arena, invocation->command);
}
