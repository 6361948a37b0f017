/* weft rewrite: writes the rewrite, checks it or undoes it. */
#include "analyzer/base/json.h"
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/inputs/inputs.h"
#include "transforms/cli/usage/options.h"
#include "transforms/emit/emitter.h"
#include "transforms/report/shell.h"
#include "transforms/report/unicode.h"

static bool has_one_mode(struct invocation *invocation) {
  static const enum option modes[] = {OPTION_FOLDER, OPTION_IN_PLACE, OPTION_CHECK, OPTION_UNDO};
  int given = 0;
  for (size_t index = 0; index < COUNT(modes); index++)
    given += invocation->options[modes[index]].given;
  if (invocation->options[OPTION_REPORT_FORMAT].given && !invocation->options[OPTION_CHECK].given)
    return reject(invocation, "--format needs --check");
  return given == 1 || reject(invocation, "choose one of -o DIR (write copies), -i (rewrite in "
                                          "place), --check and --undo");
}

/* This command again, in another mode. */
static const char *in_mode(const struct invocation *invocation, const char *mode) {
  struct arena *arena = invocation->arena;
  const struct strings *flags = &invocation->compiler_arguments;
  struct strings words = {0};
  ADD_WORDS(arena, &words, "weft", "rewrite", mode);
  repeat_options(invocation, SHAPING_OPTIONS, &words);
  add_words(arena, &words, invocation->files.items, invocation->files.count);
  if (flags->count)
    ADD_WORDS(arena, &words, "--");
  add_words(arena, &words, flags->items, flags->count);
  return command_text(arena, words);
}

/* ---- --check ---- */

static const char *state_of(const struct change *change) {
  return !change->before ? "missing" : change->after ? "stale" : "no longer needed";
}

static void warn_of_stale(struct invocation *invocation, struct changes changes) {
  EACH (change, changes)
    diagnose(&invocation->diagnostics, SEVERITY_WARNING, (struct place){0}, "%s is %s",
             change->path, state_of(change));
  if (changes.count)
    diagnose(&invocation->diagnostics, SEVERITY_NOTE, (struct place){0},
             "`%s` brings the rewrite up to date; if it was made with other options, give those to "
             "--check",
             in_mode(invocation, "-i"));
}

static void print_stale_as_json(struct arena *arena, struct changes changes) {
  json_t *files = json_array();
  EACH (change, changes)
    json_array_append_new(files, json_pack("{ss ss}", "file", as_unicode(arena, change->path),
                                           "state", state_of(change)));
  fputs(json_as_text(arena, json_pack("{si sb so}", "version", 1, "is_up_to_date", !changes.count,
                                      "files", files)),
        stdout);
}

static int report_stale(struct invocation *invocation, struct changes changes) {
  if (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON)
    print_stale_as_json(invocation->arena, changes);
  else
    warn_of_stale(invocation, changes);
  return changes.count ? STATUS_FINDING : STATUS_FINE;
}

/* ---- -i ---- */

/* A plain build fails to link without the new code, and cannot tell when that code is stale. These
 * notes stand alone, so they are printed without --explain. */
static void advise_on_build(struct invocation *invocation, struct changes changes) {
  struct text names = {.arena = invocation->arena};
  EACH (change, changes)
    if (!change->before && change->generated && !ends_with(change->path, ".h"))
      text_join(&names, ", ", "%s", change->path);
  if (!names.length)
    return;
  const char *const notes[] = {
      format(invocation->arena, "add %s and libweft to your build", text_string(&names)),
      format(invocation->arena,
             "have it run `%s` before compiling, or an edited region will run its old code",
             in_mode(invocation, "--check"))};
  flush_diagnostics(invocation);
  for (size_t index = 0; index < COUNT(notes); index++)
    print_diagnostic(stderr, &(struct diagnostic){SEVERITY_NOTE, .message = notes[index]});
}

/* ---- The command ---- */

/* A whole project has a build of its own. */
static bool complete_folder(struct invocation *invocation, const struct inputs *inputs,
                            struct changes *changes) {
  const struct emitter *emitter = chosen_target(invocation)->emitter;
  const struct output_folder folder = {invocation->options[OPTION_FOLDER].value,
                                       &inputs->translations, invocation->include_folder,
                                       invocation->library};
  if (emitter->complete_folder && folder.path && !inputs->is_whole_project &&
      inputs->translations.count)
    emitter->complete_folder(&invocation->diagnostics, &folder, changes);
  return !has_errors(&invocation->diagnostics);
}

int run_rewrite(struct invocation *invocation) {
  const struct setting *options = invocation->options;
  struct inputs inputs = {0};
  if (!has_one_mode(invocation) || !load_inputs(invocation, &inputs))
    return STATUS_ERROR;
  /* Undoing is a rewrite that inserts nothing, so it also serves a file that does not parse. */
  if (!options[OPTION_UNDO].given && !translate_inputs(invocation, &inputs, PORTABLE_CORES))
    return STATUS_ERROR;
  if (!options[OPTION_UNDO].given)
    warn_unless_networks(invocation, &inputs, PLACING_OPTIONS);
  struct changes changes;
  if (!plan_inputs(invocation, &inputs, options[OPTION_FOLDER].value, &changes) ||
      !complete_folder(invocation, &inputs, &changes))
    return STATUS_ERROR;
  if (options[OPTION_CHECK].given)
    return report_stale(invocation, changes);
  if (!apply_changes(&invocation->diagnostics, changes))
    return STATUS_ERROR;
  if (options[OPTION_IN_PLACE].given)
    advise_on_build(invocation, changes);
  return STATUS_FINE;
}
