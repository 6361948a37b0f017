/* The hooks that freia_initialize() and freia_shutdown() run. */
#include "runtime/freia/failure.h"

#include <freiaCommonInit.h>

enum { HOOK_LIMIT = 256 };

static struct hook {
  freia_init_func_t start;
  freia_shutdown_func_t stop;
} hooks[HOOK_LIMIT];
static int hook_count;

int freia_register_init_shutdown(const char *name, freia_init_func_t start,
                                 freia_shutdown_func_t stop) {
  if (hook_count == HOOK_LIMIT)
    return FAIL(FREIA_POOL_EXHAUSTED, __func__, "no room for %s after %d hooks",
                name ? name : "another", HOOK_LIMIT);
  hooks[hook_count++] = (struct hook){start, stop};
  return FREIA_OK;
}

void freia_initialize(int argc, char **argv) {
  for (int i = 0; i < hook_count; i++)
    if (hooks[i].start)
      hooks[i].start(argc, argv);
}

void freia_shutdown(void) {
  for (int i = hook_count - 1; i >= 0; i--)
    if (hooks[i].stop)
      hooks[i].stop();
}
