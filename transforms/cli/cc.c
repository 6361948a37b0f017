/* weft cc: a drop-in compiler. This file decides what stands in for each source. */
#include "analyzer/source/parse.h"
#include "transforms/cli/compiler/build.h"
#include "transforms/cli/compiler/dol.h"
#include "transforms/cli/compiler/identity.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/inputs/wishes.h"
#include "transforms/project/glance.h"
#include "transforms/project/task_files.h"
#include "transforms/report/explain/leftovers.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Set for the programs that weft cc starts. */
static const char INSIDE[] = "WEFT_INSIDE_CC";

struct positions {
  LIST(size_t);
};

/* The compiler refuses this, but could not tell once the source was replaced by a copy. */
static bool overwrites_source(const struct arguments *arguments) {
  EACH (position, arguments->sources)
    if (arguments->output && same_file(arguments->output, arguments->words.items[*position]))
      return true;
  return false;
}

/* A committed NAME.weft.c may be stale, and its code is made afresh along with NAME.c. */
static const struct translation *empty_translation(struct arena *arena, const char *path) {
  static const char nothing[] = "typedef int weft_nothing;\n"; /* ISO C has no empty files */
  return NEW(arena, struct translation, .file = make_file(arena, path, nothing, strlen(nothing)),
             .stem = without_suffix(arena, base_name(path)));
}

/* So is that of a committed NAME.weft.cu. The compiler takes its stand-in for C only by that name.
 */
static void replace_device_files(struct build *build) {
  struct arena *arena = build->invocation->arena;
  EACH (position, build->arguments.device_files) {
    const struct file *stored = read_file(arena, build->arguments.words.items[*position]);
    if (!stored || !is_generated(stored))
      continue;
    const char *path = format(arena, "%s.c", without_suffix(arena, stored->path));
    APPEND(arena, &build->replacements,
           (struct replacement){*position, empty_translation(arena, path)});
  }
}

/* $WEFT_CC may hold flags too, as in "gcc -std=gnu99". */
static struct strings flags_of_compiler(struct arena *arena) {
  return read_arguments(arena, "", compiler_words(arena)).for_parser;
}

static struct strings parser_flags(const struct build *build, size_t position) {
  struct arena *arena = build->invocation->arena;
  const struct strings flags =
      joined_words(arena, flags_of_compiler(arena), build->arguments.for_parser);
  return in_language(arena, flags, CONTAINS(build->arguments.cpp_sources, position));
}

/* A source that cannot be read is the compiler's to report. */
static bool load_sources(struct build *build, struct inputs *inputs, struct positions *positions) {
  struct arena *arena = build->invocation->arena;
  EACH (position, build->arguments.sources) {
    const struct file *stored = read_file(arena, build->arguments.words.items[*position]);
    if (stored && is_generated(stored))
      APPEND(arena, &build->replacements,
             (struct replacement){*position, empty_translation(arena, stored->path)});
    else if (stored && add_input(build->invocation, inputs, stored, parser_flags(build, *position)))
      APPEND(arena, positions, *position);
  }
  EACH (translation, inputs->translations)
    if (!can_include(translation->stem))
      translation->stem = format(arena, "source_%" PRIx64,
                                 fingerprint(translation->stem, strlen(translation->stem)));
  return !has_errors(&build->invocation->diagnostics);
}

/* Whether the tasks of another file in the project may hold a function from these. */
static bool helps_tasks(const struct invocation *invocation, const struct inputs *inputs) {
  struct arena *arena = invocation->arena;
  const char *where = invocation->options[OPTION_BUILD_FOLDER].value;
  struct database database;
  if (!where || !read_database(&(struct diagnostics){.arena = arena}, where, &database))
    return false;
  struct project_files files = {0};
  EACH (entry, database) {
    const struct file *file = read_file(arena, entry->path);
    if (file && !is_generated(file))
      APPEND(arena, &files, (struct project_file){file, false});
  }
  mark_task_helpers(&files, &invocation->options[OPTION_TASKS].values);
  EACH (each, files)
    if (each->helps_tasks && map_find_name(&inputs->seen, real_path(arena, each->file->path)))
      return true;
  return false;
}

/* Unless the user wants an account of every file, one that shows no sign of Weft is not parsed. */
static bool is_worth_parsing(const struct invocation *invocation, const struct inputs *inputs) {
  const struct setting *options = invocation->options;
  const struct strings *wishes = &options[OPTION_TASKS].values;
  EACH (translation, inputs->translations)
    if (options[OPTION_EXPLAIN].given ||
        (has_string(&translation->flags, CPP_FLAG)
             ? asks_for_tasks(translation->file, wishes)
             : options[OPTION_REQUIRE_REGIONS].given || may_hold_wish(translation->file, wishes) ||
                   may_concern_weft(translation->file, &translation->flags)))
      return true;
  return inputs->translations.count && helps_tasks(invocation, inputs);
}

/* Returns the database's path, or NULL. A build may compile a few things before it writes one. */
static const char *load_helpers(struct invocation *invocation, struct inputs *inputs) {
  struct diagnostics diagnostics = {.arena = invocation->arena};
  struct database database;
  if (read_database(&diagnostics, invocation->options[OPTION_BUILD_FOLDER].value, &database)) {
    add_project(invocation, inputs, &database, flags_of_compiler(invocation->arena));
    return database.path;
  }
  diagnose(&invocation->diagnostics, SEVERITY_WARNING, (struct place){0},
           "%s; helpers in other files are not seen", diagnostics.items[0].message);
  return NULL;
}

static void translate_sources(struct invocation *invocation, struct inputs *inputs) {
  struct request request;
  if (!make_request(invocation, available_cores(), &request))
    return;
  const size_t named_count = inputs->translations.count;
  request.is_out_of_sight = true;
  request.is_apart = invocation->options[OPTION_BUILD_FOLDER].given;
  const char *database = request.is_apart ? load_helpers(invocation, inputs) : NULL;
  translate(invocation->arena, &inputs->translations, &request);
  struct strings consulted = {0};
  if (database)
    APPEND(invocation->arena, &consulted, database);
  if (request.tasks.profile)
    APPEND(invocation->arena, &consulted, request.tasks.profile->path);
  while (inputs->translations.count > named_count) {
    const struct translation *other = &inputs->translations.items[--inputs->translations.count];
    if (other->is_tried)
      APPEND(invocation->arena, &consulted, other->file->path);
    add_words(invocation->arena, &consulted, other->dependencies.items, other->dependencies.count);
  }
  EACH (translation, inputs->translations) {
    /* Whether a file is wrong is for the compiler to say. */
    report_leniently(invocation, translation, "goes to the compiler without being rewritten");
    EACH (path, consulted)
      add_string(invocation->arena, &translation->dependencies, *path);
  }
  explain_share(&invocation->diagnostics, &inputs->translations);
}

static void report_unparsed(struct invocation *invocation, const char *reason) {
  const bool is_required = invocation->options[OPTION_REQUIRE_REGIONS].given;
  diagnose(&invocation->diagnostics, is_required ? SEVERITY_ERROR : SEVERITY_REMARK,
           (struct place){0}, "%s", reason);
}

/* Of a command that links. */
static bool sees_whole_program(const struct arguments *arguments) {
  return !arguments->has_other_operand && !arguments->has_standard_input &&
         !(arguments->traits & LINKS_PARTLY);
}

static bool choose_replacements(struct build *build) {
  struct invocation *invocation = build->invocation;
  struct inputs inputs = {0};
  struct positions positions = {0};
  if (!load_sources(build, &inputs, &positions))
    return false;
  replace_device_files(build);
  const bool makes_objects = !(build->arguments.traits & MAKES_NO_OBJECT);
  if (build->arguments.has_standard_input && makes_objects)
    report_unparsed(invocation, "standard input is not rewritten; put the source in a file");
  if (positions.count > build->arguments.cpp_sources.count &&
      has_string(&build->arguments.words, "-S"))
    report_unparsed(invocation,
                    "nothing is rewritten under -S, which has no place for generated code");
  if (makes_objects && is_worth_parsing(invocation, &inputs))
    translate_sources(invocation, &inputs);
  if (makes_objects && !(build->arguments.traits & MAKES_OBJECTS) && positions.count)
    report_unmet_wishes(invocation, &inputs.translations,
                        sees_whole_program(&build->arguments) ? SEVERITY_WARNING : SEVERITY_REMARK);
  for (size_t index = 0; index < positions.count; index++) {
    const struct translation *translation = &inputs.translations.items[index];
    build->has_pragmas |= translation->has_pragmas;
    /* A file that a profile keeps serial depends on it too. */
    const bool is_profiled =
        invocation->options[OPTION_PROFILE].given && translation->task_models.count;
    if (translation->insertions.count || translation->file->hidden_lines.count || is_profiled)
      APPEND(invocation->arena, &build->replacements,
             (struct replacement){positions.items[index], translation});
  }
  return !has_errors(&invocation->diagnostics);
}

int run_cc(struct invocation *invocation) {
  struct build build = {.invocation = invocation,
                        .compiler = compiler_words(invocation->arena),
                        .arguments =
                            read_arguments(invocation->arena, "", invocation->compiler_arguments)};
  if (getenv(INSIDE)) {
    reject(invocation, "weft cc is running itself; set WEFT_CC to a real compiler");
    return STATUS_ERROR;
  }
  const bool compiles =
      !(build.arguments.traits & MAKES_TEXT) && !overwrites_source(&build.arguments);
  if (compiles && !expand_dol_operand(&build, parser_flags(&build, build.arguments.words.count)))
    return STATUS_ERROR;
  if (compiles && !choose_replacements(&build))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  setenv(INSIDE, "1", true);
  return run_build(&build);
}
