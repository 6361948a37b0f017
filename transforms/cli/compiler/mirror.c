#include "transforms/cli/compiler/mirror.h"

#include "transforms/rewrite/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fills `mirror` with links to the entries of `folder`, but for the names that it already has. */
static bool link_entries(struct arena *arena, const char *folder, const char *mirror) {
  struct strings names = {0};
  if (!list_folder(arena, folder, &names))
    return errno == EACCES; /* as is common for the parent of home folders */
  EACH (name, names)
    if (symlink(format(arena, "%s%s", folder, *name), format(arena, "%s%s", mirror, *name)) != 0 &&
        errno != EEXIST)
      return false;
  return true;
}

static bool write_files(struct arena *arena, const char *mirror, struct mirror_files files) {
  EACH (file, files) {
    const char *path = format(arena, "%s%s", mirror, base_name((*file)->path));
    if (!write_file(make_file(arena, path, (*file)->bytes, (*file)->size), "wx"))
      return false;
  }
  return true;
}

const char *make_mirror(struct workspace *workspace, const char *folder,
                        struct mirror_files files) {
  struct arena *arena = workspace->diagnostics->arena;
  const char *real = format(arena, "%s/", real_path(arena, format(arena, "%s.", folder)));
  const char *mirror = format(arena, "%s/%zu/", workspace->root, workspace->aliases.count);
  /* One level for each folder from the root down. They take the workspace's own odd name, which
   * hides nothing of the user's and holds no character that a flag would misread. */
  for (const char *slash = strchr(real, '/'); slash; slash = strchr(slash + 1, '/')) {
    const bool innermost = !slash[1];
    if (mkdir(mirror, 0700) != 0 || (innermost && !write_files(arena, mirror, files)))
      break;
    const char *inner = format(arena, "%s%s", mirror, base_name(workspace->root));
    if (!link_entries(arena, arena_string(arena, real, (size_t)(slash + 1 - real)), mirror))
      break;
    if (innermost) {
      APPEND(arena, &workspace->aliases, (struct alias){mirror, folder});
      return mirror;
    }
    unlink(inner); /* the link to the workspace itself, if this level holds it */
    mirror = format(arena, "%s/", inner);
  }
  file_error(workspace->diagnostics, "write in", workspace->root);
  return NULL;
}
