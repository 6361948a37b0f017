#include "transforms/project/task_files.h"

#include "transforms/project/glance.h"
#include "transforms/rewrite/files.h"

#include <string.h>

const char *wished_function(const char *wish) {
  return strrchr(wish, ':') ? strrchr(wish, ':') + 1 : wish;
}

bool wish_covers(const char *wish, const char *path) {
  if (wished_function(wish) == wish)
    return true;
  struct arena scratch = {0};
  const char *file = arena_string(&scratch, wish, (size_t)(wished_function(wish) - 1 - wish));
  const bool covers = equal(file, path) || same_file(file, path) ||
                      ends_with(real_path(&scratch, path), format(&scratch, "/%s", file));
  arena_free(&scratch);
  return covers;
}

/* Those that may be in this file. Most files lack the very bytes, which is soon seen. */
static struct map wished_names(struct arena *arena, const struct file *file,
                               const struct strings *wishes) {
  struct map names = {0};
  EACH (wish, *wishes) {
    const char *name = wished_function(*wish);
    if (memmem(file->bytes, file->size, name, strlen(name)) && wish_covers(*wish, file->path))
      *map_name_slot(arena, &names, name) = arena;
  }
  return names;
}

static bool defines_one_of(const struct strings *functions, const struct map *names) {
  EACH (name, *functions)
    if (map_find_name(names, *name))
      return true;
  return false;
}

bool may_hold_wish(const struct file *file, const struct strings *wishes) {
  struct arena scratch = {0};
  const struct map names = wished_names(&scratch, file, wishes);
  const bool found = names.entries && may_define(file, &names);
  arena_free(&scratch);
  return found;
}

bool asks_for_tasks(const struct file *file, const struct strings *wishes) {
  struct arena scratch = {0};
  const struct map names = wished_names(&scratch, file, wishes);
  const struct strings functions =
      names.entries ? apparent_functions(&scratch, file) : (struct strings){0};
  const bool found = defines_one_of(&functions, &names) || has_task_pragma(file);
  arena_free(&scratch);
  return found;
}

void mark_task_helpers(struct project_files *files, const struct strings *wishes) {
  struct arena scratch = {0};
  struct map mentioned = {0};
  EACH (each, *files)
    if (asks_for_tasks(each->file, wishes))
      add_callees(&scratch, each->file, &mentioned);
  struct strings *functions = NEW_ARRAY(&scratch, struct strings, files->count);
  for (size_t index = 0; index < files->count && mentioned.entries; index++)
    functions[index] = apparent_functions(&scratch, files->items[index].file);
  for (bool grew = true; grew;) {
    grew = false;
    EACH (each, *files)
      if (!each->helps_tasks && defines_one_of(&functions[each - files->items], &mentioned)) {
        add_callees(&scratch, each->file, &mentioned);
        each->helps_tasks = grew = true;
      }
  }
  arena_free(&scratch);
}
