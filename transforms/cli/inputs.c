#include "transforms/cli/inputs.h"

#include "transforms/cli/compiler/arguments.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"
#include "transforms/rewrite/strip.h"

bool add_input(struct invocation *invocation, struct inputs *inputs, const struct file *stored,
               struct strings flags) {
  struct arena *arena = invocation->arena;
  const struct file *file = strip_insertions(&invocation->diagnostics, stored);
  if (!file)
    return false;
  const char *stem = without_suffix(arena, base_name(file->path));
  APPEND(arena, &inputs->stored, stored);
  APPEND(
      arena, &inputs->translations,
      (struct translation){.file = file, .flags = flags, .stem = stem, .diagnostics.arena = arena});
  return true;
}

bool load_inputs(struct invocation *invocation, struct inputs *inputs) {
  struct arena *arena = invocation->arena;
  if (!invocation->files.count)
    return reject(invocation, "no input files");
  const struct strings flags = read_arguments(arena, invocation->compiler_arguments).for_parser;
  struct map seen = {0};
  EACH (path, invocation->files) {
    void **earlier = map_name_slot(arena, &seen, real_path(arena, *path));
    if (*earlier)
      continue;
    *earlier = path;
    const struct file *stored = read_file(arena, *path);
    if (!stored)
      file_error(&invocation->diagnostics, "read", *path);
    else if (!is_generated(stored))
      add_input(invocation, inputs, stored, flags);
  }
  return !has_errors(&invocation->diagnostics);
}

bool translate_inputs(struct invocation *invocation, struct inputs *inputs) {
  translate(invocation->arena, &inputs->translations, invocation->include_folder);
  EACH (translation, inputs->translations)
    EACH (diagnostic, translation->diagnostics)
      APPEND(invocation->arena, &invocation->diagnostics, *diagnostic);
  return !has_errors(&invocation->diagnostics);
}

bool plan_inputs(struct invocation *invocation, const struct inputs *inputs, const char *folder,
                 struct changes *changes) {
  if (folder && !ends_with(folder, "/"))
    folder = format(invocation->arena, "%s/", folder);
  struct rewrite_plan plan = {.diagnostics = &invocation->diagnostics, .folder = folder};
  for (size_t index = 0; index < inputs->translations.count; index++)
    plan_rewrite(&plan, inputs->stored.items[index], &inputs->translations.items[index]);
  *changes = plan.changes;
  return !has_errors(&invocation->diagnostics);
}
