#include "transforms/cli/inputs.h"

#include "analyzer/source/parse.h"
#include "transforms/cli/compiler/arguments.h"
#include "transforms/cli/compiler/identity.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/deployment.h"
#include "transforms/cli/options.h"
#include "transforms/report/leftovers.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"
#include "transforms/rewrite/strip.h"

#include <errno.h>
#include <unistd.h>

/* ---- Loading ---- */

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

static struct strings joined(struct arena *arena, struct strings first, struct strings second) {
  struct strings both = {0};
  add_words(arena, &both, first.items, first.count);
  add_words(arena, &both, second.items, second.count);
  return both;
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
      add_file(diagnostics, inputs, stored, joined(arena, entry->flags, more_flags), false);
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
  const struct file *stored = read_file(invocation->arena, path);
  if (!stored) {
    file_error(&invocation->diagnostics, "read", path);
    return;
  }
  if (is_generated(stored))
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
              entry ? joined(invocation->arena, entry->flags, arguments->for_parser)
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

/* ---- Translating ---- */

bool make_request(struct invocation *invocation, int usual_cores, struct request *request) {
  *request = (struct request){.include_folder = invocation->include_folder,
                              .disguise = pass_for_compiler,
                              .crew.command = invocation->command};
  if (!read_wishes(invocation, usual_cores, &request->tasks))
    return false;
  request->target = target_for(invocation, request->tasks.platform);
  struct placement_wishes *wishes = NEW(invocation->arena, struct placement_wishes, 0);
  if (!read_placement_wishes(invocation, request->tasks.platform.cores, wishes))
    return false;
  request->placement = wishes->board ? wishes : NULL;
  request->images = image_wishes_of(invocation, request);
  const char *idle = first_given(invocation, WITH(WIDTH) | WITH(HEIGHT));
  if (idle && !chosen_target(invocation)->forms_agents)
    warn_of_idle(invocation, idle, "without --to agents");
  return true;
}

void report_leniently(struct invocation *invocation, const struct translation *translation,
                      const char *fate) {
  EACH (diagnostic, translation->diagnostics) {
    struct diagnostic softened = *diagnostic;
    if (softened.severity == SEVERITY_ERROR && !translation->has_faulty_network)
      softened.severity = SEVERITY_UNMET;
    report(invocation, softened);
  }
  if (has_errors(&translation->diagnostics) && !translation->has_faulty_network)
    report(invocation, (struct diagnostic){
                           .severity = SEVERITY_UNMET,
                           .message = format(invocation->arena, "%s %s", translation->file->path,
                                             invocation->options[OPTION_REQUIRE_REGIONS].given
                                                 ? "cannot be rewritten"
                                                 : fate)});
}

static void keep(struct arena *arena, struct map *kept, struct translation *translation) {
  void **slot = map_address_slot(arena, kept, translation);
  if (*slot)
    return;
  *slot = translation;
  EACH (other, translation->relied_on)
    keep(arena, kept, *other);
}

static void drop_unwanted(struct arena *arena, struct inputs *inputs) {
  struct map kept = {0};
  EACH (translation, inputs->translations)
    if (translation->is_named || inputs->is_whole_project)
      keep(arena, &kept, translation);
  struct inputs wanted = {.is_whole_project = inputs->is_whole_project};
  for (size_t index = 0; index < inputs->translations.count; index++)
    if (map_find_address(&kept, &inputs->translations.items[index])) {
      APPEND(arena, &wanted.translations, inputs->translations.items[index]);
      APPEND(arena, &wanted.stored, inputs->stored.items[index]);
    }
  *inputs = wanted;
}

bool translate_inputs(struct invocation *invocation, struct inputs *inputs, int usual_cores) {
  struct request request;
  if (!make_request(invocation, usual_cores, &request))
    return false;
  request.crew.shows_progress =
      invocation->options[OPTION_BUILD_FOLDER].given && is_terminal(STDERR_FILENO);
  translate(invocation->arena, &inputs->translations, &request);
  find_wished_functions(invocation, &inputs->translations);
  drop_unwanted(invocation->arena, inputs);
  /* One odd file must not hold up a whole project, unless it would lose its rewrite. */
  EACH (translation, inputs->translations)
    if (!translation->is_named && !translation->file->hidden_lines.count)
      report_leniently(invocation, translation, "is left as it is");
    else
      EACH (diagnostic, translation->diagnostics)
        report(invocation, *diagnostic);
  if (has_errors(&invocation->diagnostics))
    return false;
  explain_share(&invocation->diagnostics, &inputs->translations);
  return true;
}

/* ---- Planning ---- */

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
