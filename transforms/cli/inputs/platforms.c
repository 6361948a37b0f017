#include "transforms/cli/inputs/platforms.h"

#include "transforms/rewrite/files.h"

const char *platform_folder(const struct invocation *invocation) {
  return format(invocation->arena, "%s/../share/weft/platforms", invocation->include_folder);
}

struct strings installed_platforms(const struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  struct strings files = {0}, names = {0};
  list_folder(arena, platform_folder(invocation), &files);
  EACH (file, files)
    if (ends_with(*file, ".json"))
      APPEND(arena, &names, without_suffix(arena, *file));
  return names;
}
