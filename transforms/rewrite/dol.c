#include "transforms/rewrite/dol.h"

#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"

#include <string.h>

bool is_dol_path(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && !strcasecmp(suffix, ".xml");
}

/* Absolute, with a final slash. The folder and its parents need not exist yet. */
static const char *real_folder(struct arena *arena, const char *folder) {
  const char *real = real_path(arena, *folder == '/' ? "/" : ".");
  char *rest = format(arena, "%s", folder);
  for (const char *name; (name = strsep(&rest, "/"));) {
    const char *next = format(arena, "%s/%s", equal(real, "/") ? "" : real, name);
    if (equal(name, ".."))
      real = real_path(arena, folder_of(arena, real));
    else if (*name && !equal(name, "."))
      real = real_path(arena, next);
    if (strlen(real) > 1 && ends_with(real, "/"))
      real = arena_string(arena, real, strlen(real) - 1);
  }
  return ends_with(real, "/") ? real : format(arena, "%s/", real);
}

/* Relative, so that a project can be moved with its generated files. */
static const char *way_between(struct arena *arena, const char *from, const char *to) {
  from = real_folder(arena, from), to = real_folder(arena, to);
  size_t shared = 0;
  for (size_t index = 0; from[index] && from[index] == to[index]; index++)
    shared = from[index] == '/' ? index + 1 : shared;
  struct text way = {.arena = arena};
  for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
    text_print(&way, "../");
  text_print(&way, "%s", to + shared);
  return text_string(&way);
}

static void add_file(struct arena *arena, struct dol_files *files, const char *folder,
                     const char *name, const char *text) {
  APPEND(arena, files, make_file(arena, format(arena, "%s%s", folder, name), text, strlen(text)));
}

struct dol_files make_dol_files(struct diagnostics *diagnostics,
                                const struct translation *translation, const char *folder) {
  struct arena *arena = diagnostics->arena;
  const char *way = way_between(arena, folder, folder_of(arena, translation->file->path));
  struct dol_files files = {0};
  if (!can_include(way))
    diagnose(diagnostics, SEVERITY_ERROR, (struct place){0},
             "the folder %s cannot be written in an #include; rename it", c_literal(arena, way));
  if (!can_include(way) || !translation->code)
    return files;
  add_file(arena, &files, folder, format(arena, "%s.weft.c", translation->stem), translation->code);
  EACH (wrapper, translation->wrappers)
    add_file(arena, &files, folder, wrapper->name,
             format(arena, "%s\n#include \"%s\"\n\n%s", WRAPPER_BANNER,
                    path_from(arena, way, wrapper->source), wrapper->code));
  return files;
}
