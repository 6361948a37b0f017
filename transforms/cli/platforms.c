#include "transforms/cli/platforms.h"

#include "transforms/rewrite/files.h"

#include <dirent.h>

const char *platform_folder(const struct invocation *invocation) {
  return format(invocation->arena, "%s/../share/weft/platforms", invocation->include_folder);
}

struct strings installed_platforms(const struct invocation *invocation) {
  struct arena *arena = invocation->arena;
  struct strings names = {0};
  DIR *folder = opendir(platform_folder(invocation));
  if (!folder)
    return names;
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
    if (ends_with(entry->d_name, ".json"))
      APPEND(arena, &names, without_suffix(arena, format(arena, "%s", entry->d_name)));
  closedir(folder);
  sort_strings(&names);
  return names;
}
