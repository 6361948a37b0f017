/* weft verify: does a built program do the same with its regions as without?
 *
 * The original code runs first, and after a difference also last. So what a program owes to the
 * clock or to its earlier runs shows between those two, and the files that remain can be trusted.
 */
#include "transforms/cli/invocation.h"
#include "transforms/cli/verify/compare.h"
#include "transforms/cli/verify/frames.h"
#include "transforms/cli/verify/verdict.h"
#include "transforms/rewrite/files.h"

#include <string.h>
#include <unistd.h>

/* Runs the original code again, and marks the differences that it shows too. */
static void mark_unsteady(struct trials *trials, struct differences *differences) {
  struct trial_outcome again;
  if (!run_trial(trials, ALL_REGIONS_OFF, &again))
    return;
  const struct differences own = compare_outcomes(trials->diagnostics, &trials->reference, &again);
  EACH (difference, *differences)
    difference->is_unsteady |= has_like(&own, difference);
}

static enum result investigate(struct trials *trials, struct verdict *verdict) {
  struct differences *differences = &verdict->differences;
  mark_unsteady(trials, differences);
  if (!has_steady(differences))
    return RESULT_UNSTEADY;
  const int earlier_runs = trials->count;
  const struct culprits culprits = find_culprits(trials, verdict->regions, differences);
  if (trials->count > earlier_runs)
    mark_unsteady(trials, differences);
  if (!has_steady(differences))
    return RESULT_UNSTEADY;
  verdict->culprits = culprits;
  return RESULT_MISMATCH;
}

static const char *describe_compared(struct arena *arena, const struct trial_outcome *outcome) {
  struct text text = {.arena = arena};
  text_print(&text, "status, stdout, stderr");
  if (outcome->journal.recordings.count)
    text_print(&text, ", %s", describe_recordings(arena, outcome->journal.recordings));
  int files = 0;
  EACH (entry, outcome->outputs)
    files += S_ISREG((*entry)->status.st_mode);
  if (files)
    text_print(&text, ", %s", counted(arena, files, "file"));
  return text_string(&text);
}

static struct strings find_warnings(const struct trials *trials,
                                    const struct trial_outcome *rewritten) {
  struct arena *arena = trials->diagnostics->arena;
  const struct trial_outcome *original = &trials->reference;
  struct strings warnings = {0};
  if (original->ending.status != 0) {
    const char *complaint = line_around(arena, original->printed[PRINTED_ERRORS], 0);
    const bool quotes = complaint && *complaint;
    APPEND(arena, &warnings,
           format(arena, "the original ends with %s%s%s",
                  describe_status(arena, original->ending.status),
                  quotes ? "; its stderr begins " : "", quotes ? c_literal(arena, complaint) : ""));
    if (trials->input.kind == INPUT_TERMINAL)
      APPEND(arena, &warnings, "stdin is a terminal, so the program was given an empty input");
  }
  EACH (region, rewritten->journal.regions)
    if (region->shares_stdout)
      APPEND(arena, &warnings,
             format(arena,
                    "stdout is shared by processes of the network at %s:%d, so the order of its "
                    "lines is not fixed, and is not compared",
                    region->file, region->line));
  EACH (path, trials->watched.paths)
    if (!find_entry(&original->outputs, *path) && !find_entry(&rewritten->outputs, *path))
      APPEND(arena, &warnings, format(arena, "neither run wrote %s", *path));
    else if (leads_out_of_sight(arena, &rewritten->outputs, *path))
      APPEND(arena, &warnings,
             format(arena, "the program made the link %s; to compare its target, add --output %s",
                    *path, short_path(arena, *path)));
  return warnings;
}

/* The verdict means nothing if the trials have failed. */
static struct verdict judge(struct trials *trials) {
  struct trial_outcome rewritten;
  if (!run_trial(trials, NO_REGION_OFF, &rewritten))
    return (struct verdict){0};
  struct verdict verdict = {
      .original = trials->reference.ending,
      .rewritten = rewritten.ending,
      .regions = rewritten.journal.regions,
      .differences = compare_outcomes(trials->diagnostics, &trials->reference, &rewritten),
      .compared = describe_compared(trials->diagnostics->arena, &rewritten),
      .warnings = find_warnings(trials, &rewritten)};
  /* Without a region to reach, the program has just run twice as it is. */
  if (verdict.differences.count && verdict.regions.count)
    verdict.result = investigate(trials, &verdict);
  else
    verdict.result = count_regions_run(verdict.regions) ? RESULT_SAME : RESULT_NO_REGION_RAN;
  return verdict;
}

static bool is_source(const char *path) {
  static const char *const suffixes[] = {".c", ".cc", ".cpp", ".cxx", ".h", ".xml"};
  const char *suffix = strrchr(path, '.');
  return suffix && IS_AMONG(suffix, suffixes) && access(path, X_OK) != 0;
}

static bool names_program(struct invocation *invocation) {
  if (!invocation->program.count)
    return reject(invocation, "no program to run: weft verify -- PROGRAM [ARGS]");
  const char *name = invocation->program.items[0];
  return !is_source(name) ||
         reject(invocation, "%s is a source; build it with `weft cc`, and verify that program",
                name);
}

int run_verify(struct invocation *invocation) {
  if (!names_program(invocation))
    return STATUS_ERROR;
  struct trials trials;
  if (!open_trials(&trials, &invocation->diagnostics, invocation->program,
                   invocation->options[OPTION_COMPARED].values))
    return STATUS_ERROR;
  const struct verdict verdict = judge(&trials);
  close_trials(&trials);
  if (trials.failed)
    return STATUS_ERROR;
  if (invocation->options[OPTION_REPORT_FORMAT].choice == REPORT_JSON)
    print_verdict_json(invocation->arena, &verdict);
  else
    print_verdict_text(invocation->arena, &verdict);
  return verdict.result == RESULT_SAME ? STATUS_FINE : STATUS_FINDING;
}
