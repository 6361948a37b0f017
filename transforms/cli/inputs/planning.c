/* From the translated files to the changes that would rewrite them. */
#include "analyzer/source/parse.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"

/* A project's real C++ is not copied, and may share a name with a C file. */
static bool is_bystander(const struct translation *translation) {
  return has_string(&translation->flags, CPP_FLAG) && !translation->is_named &&
         !translation->insertions.count && !translation->file->hidden_lines.count;
}

/* A forgotten option must not silently take a project off its GPUs. */
static void warn_of_lost_kernels(struct invocation *invocation, const struct changes *changes) {
  if (invocation->options[OPTION_TO].given || invocation->options[OPTION_UNDO].given)
    return;
  EACH (change, *changes)
    if (change->generated && !change->after && ends_with(change->path, ".weft.cu"))
      diagnose(
          &invocation->diagnostics, SEVERITY_WARNING, (struct place){0},
          "this rewrite has no %s; give --to cuda to keep the kernels, or --to cpu to drop them",
          change->path);
}

bool plan_inputs(struct invocation *invocation, const struct inputs *inputs, const char *folder,
                 struct changes *changes) {
  struct arena *arena = invocation->arena;
  if (folder && !ends_with(folder, "/"))
    folder = format(arena, "%s/", folder);
  struct rewrite_plan plan = {.diagnostics = &invocation->diagnostics, .folder = folder};
  for (size_t index = 0; index < inputs->translations.count; index++) {
    const struct file *stored = inputs->stored.items[index];
    /* A project's files may share their base names, so they keep their folders. */
    if (folder && inputs->is_whole_project)
      plan.folder =
          format(arena, "%s%s", folder, folder_of(arena, stored->path + (*stored->path == '/')));
    if (!is_bystander(&inputs->translations.items[index]))
      plan_rewrite(&plan, stored, &inputs->translations.items[index]);
  }
  *changes = plan.changes;
  warn_of_lost_kernels(invocation, changes);
  return !has_errors(&invocation->diagnostics);
}
