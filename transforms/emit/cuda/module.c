#include "transforms/emit/cuda/module.h"

#include <string.h>

const char *print_module(struct text *device, struct text *host, const char *region,
                         const struct strings *kernels) {
  struct arena *arena = device->arena;
  struct text launchers = {.arena = arena};
  EACH (kernel, *kernels)
    text_join(&launchers, ",", "\n    weft_launch<%s>", *kernel);
  const char *list = kernels->count ? text_string(&launchers) : " NULL";
  const char *all = format(arena, "%s%s", text_string(device), list);
  const char *name = format(arena, "%s_module_%016lx", region, fingerprint(all, strlen(all)));
  text_line(device, "WEFT_MODULE(%s,%s)", name, list);
  text_line(host, "__attribute__((__weak__)) const struct weft_module *%s(void);\n", name);
  return format(arena, "%s ? %s() : NULL", name, name);
}
