/* From the operands and the project's database to files. */
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/strip.h"

#include <errno.h>

static bool is_new(struct arena *arena, struct inputs *inputs, const char *path) {
  void **earlier = map_name_slot(arena, &inputs->seen, real_path(arena, path));
  const bool was_seen = *earlier;
  *earlier = inputs;
  return !was_seen;
}

static bool add_file(struct diagnostics *diagnostics, struct inputs *inputs,
                     const struct file *stored, struct strings flags, bool is_named) {
  struct arena *arena = diagnostics->arena;
  const struct file *file = strip_insertions(diagnostics, stored);
  if (!file)
    return false;
  APPEND(arena, &inputs->stored, stored);
  APPEND(arena, &inputs->translations,
         (struct translation){.file = file,
                              .flags = flags,
                              .stem = without_suffix(arena, base_name(file->path)),
                              .is_named = is_named,
                              .diagnostics.arena = arena});
  return true;
}

bool add_input(struct invocation *invocation, struct inputs *inputs, const struct file *stored,
               struct strings flags) {
  is_new(invocation->arena, inputs, stored->path);
  return add_file(&invocation->diagnostics, inputs, stored, flags, true);
}

void add_project(struct invocation *invocation, struct inputs *inputs,
                 const struct database *database, struct strings more_flags) {
  struct arena *arena = invocation->arena;
  struct diagnostics ignored = {.arena = arena};
  struct diagnostics *diagnostics = inputs->is_whole_project ? &invocation->diagnostics : &ignored;
  EACH (entry, *database) {
    if (!is_new(arena, inputs, entry->path))
      continue;
    const struct file *stored = read_file(arena, entry->path);
    if (stored && !is_generated(stored))
      add_file(diagnostics, inputs, stored, joined_words(arena, entry->flags, more_flags), false);
    else if (!stored && errno != ENOENT)
      file_error(diagnostics, "read", entry->path);
    else if (!stored && !ends_with(entry->path, ".weft.c")) /* the build may make it */
      diagnose(diagnostics, SEVERITY_WARNING, (struct place){0}, "%s is in %s, but does not exist",
               entry->path, database->path);
  }
}

static const struct entry *entry_for(const struct database *database, const char *path) {
  EACH (entry, *database)
    if (same_file(entry->path, path))
      return entry;
  return NULL;
}

static void load_named(struct invocation *invocation, struct inputs *inputs,
                       const struct database *database, const char *path,
                       const struct arguments *arguments) {
  const struct file *stored = read_input(invocation, path);
  if (!stored || is_generated(stored))
    return;
  if (ends_with(path, ".json")) {
    reject(invocation,
           "%s is not C; a task graph is for weft map or weft report, and a compilation database "
           "for -p",
           path);
    return;
  }
  const struct entry *entry = entry_for(database, path);
  if (entry || !database->path)
    add_input(invocation, inputs, stored,
              entry ? joined_words(invocation->arena, entry->flags, arguments->for_parser)
                    : in_language(invocation->arena, arguments->for_parser,
                                  is_cpp_source(path, arguments->language)));
  else
    reject(invocation, "%s is not among the C files of %s", path, database->path);
}

bool load_inputs(struct invocation *invocation, struct inputs *inputs) {
  struct arena *arena = invocation->arena;
  const char *where = invocation->options[OPTION_BUILD_FOLDER].value;
  struct database database = {0};
  if (where && !read_database(&invocation->diagnostics, where, &database))
    return false;
  if (where)
    APPEND(arena, &invocation->read_paths, database.path);
  inputs->is_whole_project = !invocation->files.count;
  if (inputs->is_whole_project && !database.count)
    return where ? reject(invocation, "%s lists no C files", database.path)
                 : reject(invocation, "no input files; name some%s, or a project with -p",
                          invocation->compiler_arguments.count ? " before --" : "");
  const struct arguments arguments = read_arguments(arena, "", invocation->compiler_arguments);
  EACH (path, invocation->files)
    if (is_new(arena, inputs, *path))
      load_named(invocation, inputs, &database, *path, &arguments);
  if (inputs->is_whole_project || !invocation->options[OPTION_UNDO].given)
    add_project(invocation, inputs, &database, arguments.for_parser);
  return !has_errors(&invocation->diagnostics);
}
