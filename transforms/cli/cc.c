/* weft cc: a drop-in compiler. This file decides what stands in for each source. */
#include "transforms/cli/compiler/build.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs.h"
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

static bool find_compiler(struct build *build) {
  struct arena *arena = build->invocation->arena;
  const char *chosen = getenv("WEFT_CC");
  build->compiler = split_words(arena, chosen ? chosen : "");
  if (!build->compiler.count)
    ADD_WORDS(arena, &build->compiler, "cc");
  if (getenv(INSIDE))
    return reject(build->invocation, "weft cc is running itself; set WEFT_CC to a real compiler");
  setenv(INSIDE, "1", true);
  return true;
}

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

/* A source that cannot be read is the compiler's to report. */
static bool load_sources(struct build *build, struct inputs *inputs, struct positions *positions) {
  struct arena *arena = build->invocation->arena;
  EACH (position, build->arguments.sources) {
    const struct file *stored = read_file(arena, build->arguments.words.items[*position]);
    if (stored && is_generated(stored))
      APPEND(arena, &build->replacements,
             (struct replacement){*position, empty_translation(arena, stored->path)});
    else if (stored && add_input(build->invocation, inputs, stored, build->arguments.for_parser))
      APPEND(arena, positions, *position);
  }
  EACH (translation, inputs->translations)
    if (!can_include(translation->stem))
      translation->stem = format(arena, "source_%" PRIx64,
                                 fingerprint(translation->stem, strlen(translation->stem)));
  return !has_errors(&build->invocation->diagnostics);
}

/* Whether a file is wrong is for the compiler to say. */
static void report_leniently(struct invocation *invocation, const struct translation *translation) {
  EACH (diagnostic, translation->diagnostics) {
    struct diagnostic softened = *diagnostic;
    if (softened.severity == SEVERITY_ERROR)
      softened.severity = SEVERITY_WARNING;
    APPEND(invocation->arena, &invocation->diagnostics, softened);
  }
  if (has_errors(&translation->diagnostics))
    diagnose(&invocation->diagnostics, SEVERITY_WARNING, (struct place){0},
             "%s goes to the compiler without being rewritten", translation->file->path);
}

static bool choose_replacements(struct build *build) {
  struct invocation *invocation = build->invocation;
  struct inputs inputs = {0};
  struct positions positions = {0};
  if (!load_sources(build, &inputs, &positions))
    return false;
  if (positions.count && !(build->arguments.traits & MAKES_NO_OBJECT))
    translate(invocation->arena, &inputs.translations, invocation->include_folder);
  for (size_t index = 0; index < positions.count; index++) {
    const struct translation *translation = &inputs.translations.items[index];
    report_leniently(invocation, translation);
    if (translation->insertions.count || translation->file->hidden_lines.count)
      APPEND(invocation->arena, &build->replacements,
             (struct replacement){positions.items[index], translation});
  }
  return true;
}

int run_cc(struct invocation *invocation) {
  struct build build = {.invocation = invocation,
                        .arguments =
                            read_arguments(invocation->arena, invocation->compiler_arguments)};
  if (!find_compiler(&build))
    return STATUS_ERROR;
  const bool compiles =
      !(build.arguments.traits & MAKES_TEXT) && !overwrites_source(&build.arguments);
  if (compiles && !choose_replacements(&build))
    return STATUS_ERROR;
  flush_diagnostics(invocation);
  return run_build(&build);
}
