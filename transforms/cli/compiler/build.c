/* The user's command runs once and whole, with each replaced source swapped for a copy of the same
 * base name. So the compiler itself names the objects, dependency files and other by-products.
 * Generated code is compiled beforehand, and is either added to the link or joined to the object
 * afterwards. */
#include "transforms/cli/compiler/build.h"

#include "transforms/cli/compiler/dependencies.h"
#include "transforms/cli/compiler/mirror.h"
#include "transforms/cli/compiler/prefixes.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/emit/toolkit.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/splice.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A replacement, as it lies in the workspace. */
struct unit {
  const struct replacement *replacement;
  struct alias alias;
  const char *source, *header, *code;
  const char *code_object;   /* NULL if there is no generated code */
  const char *device_object; /* NULL if that has no kernels */
  const char *object;        /* what -c makes of the source */
  struct stat object_before; /* zero if there was none */
};

struct job {
  const struct build *build;
  const struct arguments *arguments;
  struct arena *arena;
  struct workspace workspace;
  struct strings compile_flags, link_flags; /* of the toolkits that it needs */
  struct tools tools;                       /* of the chosen target's, if that is among them */
  struct {
    LIST(struct unit);
  } units;
};

static bool links(const struct arguments *arguments) {
  return arguments->has_link_input &&
         !(arguments->traits & (MAKES_TEXT | MAKES_NO_OBJECT | MAKES_OBJECTS));
}

static bool links_fully(const struct arguments *arguments) {
  return links(arguments) && !(arguments->traits & LINKS_PARTLY);
}

/* ---- Toolkits ---- */

static bool compiles_with(const struct build *build, const struct toolkit *toolkit) {
  EACH (replacement, build->replacements)
    if (!toolkit->compile_device_file || replacement->translation->device_code)
      return true;
  return false;
}

/* A makefile may well give --to only to its compilations, so a link looks into its objects. */
static bool needs_toolkit(const struct build *build, const struct target *target) {
  const bool is_link = links_fully(&build->arguments);
  if (target == chosen_target(build->invocation))
    return is_link || compiles_with(build, target->toolkit);
  EACH (word, build->arguments.words)
    if (is_link && *word != build->arguments.output && object_names(*word, target->toolkit->symbol))
      return true;
  return false;
}

static bool find_toolkits(struct job *job) {
  struct invocation *invocation = job->build->invocation;
  for (const struct target *const *each = targets; *each; each++) {
    const struct target *target = *each;
    struct tools tools = {0};
    if (!target->toolkit || !needs_toolkit(job->build, target))
      continue;
    if (!target->toolkit->find(&invocation->diagnostics, links_fully(job->arguments), &tools))
      return false;
    add_words(job->arena, &job->compile_flags, tools.compile_flags.items,
              tools.compile_flags.count);
    add_words(job->arena, &job->link_flags, tools.link_flags.items, tools.link_flags.count);
    if (target == chosen_target(invocation))
      job->tools = tools;
  }
  return true;
}

/* ---- Commands ---- */

static struct strings start_command(const struct build *build, struct strings flags) {
  return joined_words(build->invocation->arena, build->compiler, flags);
}

static void add_headers(const struct invocation *invocation, struct strings *command) {
  /* Naming a standard folder would change the order in which they are searched. */
  if (!equal(invocation->include_folder, "/usr/include"))
    ADD_WORDS(invocation->arena, command, "-isystem", invocation->include_folder);
}

/* -Xlinker keeps a file out of the reach of the user's -x. -pthread would also define a macro. */
static void add_libraries(const struct build *build, struct strings *command) {
  struct arena *arena = build->invocation->arena;
  ADD_WORDS(arena, command, "-Xlinker", build->invocation->library, "-Wl,--push-state,--as-needed",
            "-lpng", "-lpthread");
  if (build->arguments.traits & LINKS_STATICALLY)
    ADD_WORDS(arena, command, "-lz", "-lm");
  ADD_WORDS(arena, command, "-Wl,--pop-state");
}

static bool names_freia_user(const struct build *build) {
  struct arena scratch = {0};
  bool found = false;
  EACH (word, build->arguments.words) {
    const struct file *file =
        **word == '-' || *word == build->arguments.output ? NULL : read_file(&scratch, *word);
    found |= file && memmem(file->bytes, file->size, "freia", strlen("freia"));
    arena_free(&scratch);
  }
  return found;
}

/* Another target may have no libpng, which must not stop the link of a program that needs none. */
static bool wants_libraries(const struct build *build) {
  struct arena *arena = build->invocation->arena;
  if (!links_fully(&build->arguments))
    return false;
  if (build->replacements.count || (!getenv("WEFT_CC") && !build->arguments.for_join.count))
    return true;
  struct strings question = start_command(build, build->arguments.for_join);
  ADD_WORDS(arena, &question, "-print-file-name=libpng.so");
  return *output_of_program(arena, question) == '/' || names_freia_user(build);
}

static void add_installation(const struct job *job, struct strings *command) {
  const struct build *build = job->build;
  if (build->arguments.preprocesses)
    add_headers(build->invocation, command);
  if (build->arguments.preprocesses) /* a DOL application's main() is among the sources */
    add_words(job->arena, command, job->compile_flags.items, job->compile_flags.count);
  if (build->has_pragmas)
    ADD_WORDS(build->invocation->arena, command, "-Wno-unknown-pragmas");
  if (links_fully(job->arguments))
    add_words(job->arena, command, job->link_flags.items, job->link_flags.count);
  if (wants_libraries(build))
    add_libraries(build, command);
}

static struct strings generated_command(const struct job *job, const struct unit *unit) {
  struct strings command = start_command(job->build, job->arguments->for_generated);
  add_headers(job->build->invocation, &command);
  add_words(job->arena, &command, job->compile_flags.items, job->compile_flags.count);
  add_renaming_flags(job->arena, &command, unit->alias, &job->arguments->words);
  ADD_WORDS(job->arena, &command, "-O2", "-ffp-contract=off", "-c", "-xc", unit->code, "-o",
            unit->code_object);
  return command;
}

static const struct unit *unit_at(const struct job *job, size_t position) {
  EACH (unit, job->units)
    if (unit->replacement->position == position)
      return unit;
  return NULL;
}

static void add_generated_objects(struct arena *arena, const struct unit *unit,
                                  struct strings *command) {
  ADD_WORDS(arena, command, "-Xlinker", unit->code_object);
  if (unit->device_object)
    ADD_WORDS(arena, command, "-Xlinker", unit->device_object);
}

static struct strings user_command(const struct job *job) {
  struct arena *arena = job->arena;
  const struct arguments *arguments = job->arguments;
  struct strings command = start_command(job->build, (struct strings){0});
  if (wants_colour(STDERR_FILENO)) /* the compiler sees only a pipe */
    ADD_WORDS(arena, &command, "-fdiagnostics-color=always");
  bool joins = false;
  for (size_t position = 0; position < arguments->words.count; position++) {
    const struct unit *unit = unit_at(job, position);
    ADD_WORDS(arena, &command, unit ? unit->source : arguments->words.items[position]);
    if (unit && unit->code_object && links(arguments))
      add_generated_objects(arena, unit, &command);
    else if (unit && unit->code_object)
      joins = true;
  }
  EACH (unit, job->units)
    add_renaming_flags(arena, &command, unit->alias, &arguments->words);
  /* Only machine code can be joined. Such an object is still welcome in a link with -flto. */
  if (joins && arguments->traits & OPTIMISES_AT_LINK)
    ADD_WORDS(arena, &command, "-fno-lto");
  add_installation(job, &command);
  return command;
}

/* ---- Before the user's command ---- */

static const char *object_name(const struct job *job, const char *source) {
  if (job->arguments->output)
    return job->arguments->output;
  return format(job->arena, "%s.o", without_suffix(job->arena, base_name(source)));
}

/* For __TIMESTAMP__. */
static void copy_times(const char *from, const char *to) {
  struct stat status;
  if (stat(from, &status) == 0)
    utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
}

static bool add_unit(struct job *job, const struct replacement *replacement) {
  struct arena *arena = job->arena;
  const struct translation *translation = replacement->translation;
  const char *path = translation->file->path, *folder = folder_of(arena, path);
  const char *header = format(arena, "%s.weft.h", translation->stem);
  const char *code = format(arena, "%s.weft.c", translation->stem);
  struct mirror_files files = {0};
  APPEND(arena, &files, splice_for_compiler(arena, translation->file, translation->insertions));
  if (translation->header)
    APPEND(arena, &files,
           make_file(arena, header, translation->header, strlen(translation->header)));
  if (translation->code)
    APPEND(arena, &files, make_file(arena, code, translation->code, strlen(translation->code)));
  const char *mirror = make_mirror(&job->workspace, folder, files);
  if (!mirror)
    return false;

  struct unit unit = {.replacement = replacement,
                      .alias = {mirror, folder},
                      .source = format(arena, "%s%s", mirror, base_name(path)),
                      .header = format(arena, "%s%s", mirror, header),
                      .code = format(arena, "%s%s", mirror, code),
                      .object = object_name(job, path)};
  if (translation->code)
    unit.code_object = format(arena, "%s/%zu.o", job->workspace.root, job->units.count);
  if (translation->device_code)
    unit.device_object = format(arena, "%s/kernels_%zu.o", job->workspace.root, job->units.count);
  copy_times(path, unit.source);
  stat(unit.object, &unit.object_before);
  APPEND(arena, &job->units, unit);
  return true;
}

static int compile_generated(struct job *job, const struct unit *unit) {
  const int status = run_program(&job->workspace, generated_command(job, unit));
  if (status != STATUS_FINE || !unit->device_object)
    return status;
  const struct translation *translation = unit->replacement->translation;
  const char *path = format(job->arena, "%s%s.weft.cu", unit->alias.original, translation->stem);
  const char *code = translation->device_code;
  const struct invocation *invocation = job->build->invocation;
  const struct device_file file = {make_file(job->arena, path, code, strlen(code)),
                                   unit->device_object, invocation->include_folder,
                                   job->arguments->for_device_file};
  return chosen_target(invocation)
      ->toolkit->compile_device_file(&job->workspace, &job->tools, &file);
}

static int prepare_units(struct job *job) {
  EACH (replacement, job->build->replacements)
    if (!add_unit(job, replacement))
      return STATUS_ERROR;
  int status = STATUS_FINE;
  EACH (unit, job->units)
    if (unit->code_object && status == STATUS_FINE)
      status = compile_generated(job, unit);
  return status;
}

/* ---- After it. One source may fail and another not, so this is done whatever the status. ---- */

/* Where compilers put a source's dependencies. Which they chose shows from the contents. */
static struct strings dependency_files(const struct job *job, const struct unit *unit) {
  struct arena *arena = job->arena;
  const char *output = job->arguments->output;
  const char *stem = without_suffix(arena, base_name(unit->source));
  struct strings paths = {0};
  if (job->arguments->dependency_file)
    ADD_WORDS(arena, &paths, job->arguments->dependency_file);
  else if (output)
    ADD_WORDS(arena, &paths, format(arena, "%s.d", without_suffix(arena, output)));
  else
    ADD_WORDS(arena, &paths, format(arena, "%s.d", stem), format(arena, "a-%s.d", stem));
  return paths;
}

static int repair_dependencies(const struct job *job, const struct unit *unit) {
  const struct rule_repair repair = {unit->alias, unit->header,
                                     unit->replacement->translation->dependencies};
  const struct strings paths = dependency_files(job, unit);
  EACH (path, paths)
    if (!repair_rule(job->workspace.diagnostics, *path, &repair))
      return STATUS_ERROR;
  return STATUS_FINE;
}

static bool has_new_object(const struct unit *unit) {
  const struct stat *before = &unit->object_before;
  struct stat now;
  return stat(unit->object, &now) == 0 && S_ISREG(now.st_mode) &&
         (now.st_ino != before->st_ino || now.st_ctim.tv_sec != before->st_ctim.tv_sec ||
          now.st_ctim.tv_nsec != before->st_ctim.tv_nsec);
}

static int join_objects(const struct job *job, const struct unit *unit) {
  struct arena *arena = job->arena;
  const struct file *object = read_file(arena, unit->object);
  const char *half = format(arena, "%s.user.o", unit->code_object);
  if (!object || !write_file(make_file(arena, half, object->bytes, object->size), "wx")) {
    file_error(job->workspace.diagnostics, "copy", unit->object);
    return STATUS_ERROR;
  }
  struct strings command = start_command(job->build, job->arguments->for_join);
  ADD_WORDS(arena, &command, "-r", "-nostdlib", "-Wl,--build-id=none", half, "-o", unit->object);
  add_generated_objects(arena, unit, &command);
  return run_program(&job->workspace, command);
}

static int complete_object(const struct job *job, const struct unit *unit) {
  if (!unit->code_object || links(job->arguments) || !has_new_object(unit))
    return STATUS_FINE;
  const int status = join_objects(job, unit);
  if (status != STATUS_FINE)
    unlink(unit->object); /* or make would take half an object for a whole one */
  return status;
}

static int first_failure(int first, int second) {
  return first != STATUS_FINE ? first : second;
}

static int compile_units(const struct job *job) {
  int status = run_program(&job->workspace, user_command(job));
  EACH (unit, job->units) {
    status = first_failure(status, repair_dependencies(job, unit));
    status = first_failure(status, complete_object(job, unit));
  }
  return status;
}

int run_build(const struct build *build) {
  struct invocation *invocation = build->invocation;
  struct job job = {.build = build, .arguments = &build->arguments, .arena = invocation->arena};
  if (!find_toolkits(&job))
    return STATUS_ERROR;
  if (!build->replacements.count) {
    struct strings command = start_command(build, invocation->compiler_arguments);
    add_installation(&job, &command);
    return become_program(&invocation->diagnostics, command);
  }
  struct text purpose = {.arena = job.arena};
  text_print(&purpose, "%s", real_path(job.arena, "."));
  EACH (word, build->arguments.words)
    text_print(&purpose, " %s", *word);
  if (!open_workspace(&job.workspace, &invocation->diagnostics, text_string(&purpose)))
    return STATUS_ERROR;
  int status = prepare_units(&job);
  if (status == STATUS_FINE)
    status = compile_units(&job);
  close_workspace(&job.workspace);
  return status;
}
