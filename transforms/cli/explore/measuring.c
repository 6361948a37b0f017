/* --measure: builds the best few designs with `weft cc`, and runs them by turns. */
#include "transforms/cli/compiler/words.h"
#include "transforms/cli/explore/explorer.h"
#include "transforms/cli/programs/capture.h"
#include "transforms/cli/programs/workspace.h"
#include "transforms/project/progress.h"
#include "transforms/report/networks/predictions.h"
#include "transforms/rewrite/files.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { CONTENDER_LIMIT = 5, ROUNDS = 7, USUAL_TIME_LIMIT = 60 };

struct contender {
  struct design *design;
  struct strings command;
  double network_seconds[ROUNDS], program_seconds[ROUNDS];
};

struct contest {
  struct explorer *explorer;
  struct arena *arena;
  struct diagnostics *diagnostics;
  struct workspace workspace;
  struct replay input;
  bool times_networks; /* for as long as every run leaves a profile */
  size_t steps_done;
  LIST(struct contender);
};

bool can_measure(const struct explorer *explorer) {
  struct invocation *invocation = explorer->invocation;
  if (!explorer->search.board->is_this_machine)
    return reject(invocation, "--measure runs designs on this machine, which %s is not",
                  explorer->search.board->name);
  if (chosen_target(invocation)->has_ranks)
    return reject(invocation, "--measure does not start ranks; measure under --to cpu");
  return invocation->files.count ||
         reject(invocation, "--measure builds the FILE operands, so name all of the program's");
}

/* The first line that speaks of an error, or else the last. */
static const char *complaint_of_run(const struct contest *contest) {
  const struct file *file =
      read_file(contest->arena, workspace_path(&contest->workspace, printed_names[PRINTED_ERRORS]));
  const char *line = "";
  for (const char *at = file ? file->bytes : "";
       *at && !strstr(line, "error") && !strstr(line, "undefined"); at += strspn(at, "\n")) {
    line = arena_string(contest->arena, at, strcspn(at, "\n"));
    at += strlen(line);
  }
  return *line ? format(contest->arena, ": %s", line) : "";
}

static bool run_step(struct contest *contest, struct strings command, double limit,
                     struct ending *ending) {
  if (contest->explorer->search.crew.shows_progress)
    show_progress("measuring", contest->steps_done++, contest->count * (1 + ROUNDS));
  for (int stream = 0; stream < PRINTED_COUNT; stream++)
    remove(workspace_path(&contest->workspace, printed_names[stream]));
  return capture_run(contest->diagnostics, command, &contest->input,
                     workspace_path(&contest->workspace, ""), limit, ending);
}

/* ---- Building ---- */

static bool build(struct contest *contest, struct contender *contender) {
  struct arena *arena = contest->arena;
  const struct explorer *explorer = contest->explorer;
  struct design *design = contender->design;
  const char *program =
      workspace_path(&contest->workspace, format(arena, "design%td", contender - contest->items));
  const char *mapping = design->mapping ? format(arena, "%s.json", program) : NULL;
  const char *json =
      json_as_text(arena, mapping_as_json(arena, explorer->search.board, design->mapping));
  if (mapping && !write_file(make_file(arena, mapping, json, strlen(json)), "w"))
    return file_error(contest->diagnostics, "write", mapping);
  const struct strings arguments = build_arguments(explorer, design, mapping);
  struct strings command = {0};
  ADD_WORDS(arena, &command, format(arena, "%s/../bin/weft", explorer->invocation->include_folder));
  add_words(arena, &command, arguments.items, arguments.count);
  ADD_WORDS(arena, &command, "-o", program);
  if (contest->times_networks)
    ADD_WORDS(arena, &command, "--instrument");
  struct ending ending;
  if (!run_step(contest, command, 0, &ending))
    return false;
  const char *complaint = ending.status ? complaint_of_run(contest) : NULL;
  if (complaint)
    design->rejection = format(arena, "does not build%s%s", complaint,
                               strstr(complaint, "undefined")
                                   ? "; name all the files, and put flags such as -lm after --"
                                   : "");
  const char *given = explorer->invocation->options[OPTION_ARGUMENTS].value;
  const struct strings words = split_words(arena, given ? given : "");
  ADD_WORDS(arena, &contender->command, program);
  add_words(arena, &contender->command, words.items, words.count);
  return true;
}

/* ---- Running ---- */

/* Of one run of each; 0 if the profile has none. */
static double seconds_in_profile(const char *path) {
  json_t *profile = json_load_file(path, 0, NULL), *network;
  double microseconds = 0;
  size_t index;
  json_array_foreach(json_object_get(profile, "networks"), index, network) {
    microseconds += json_number_value(json_object_get(network, "microseconds"));
  }
  json_decref(profile);
  return microseconds / 1e6;
}

/* The program inherits the first so many of Weft's cores. */
static bool run_on_cores(struct contest *contest, const struct contender *contender, int limit,
                         struct ending *ending) {
  cpu_set_t all, some;
  CPU_ZERO(&all);
  CPU_ZERO(&some);
  sched_getaffinity(0, sizeof all, &all);
  for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&some) < contender->design->cores; core++)
    if (CPU_ISSET(core, &all))
      CPU_SET(core, &some);
  sched_setaffinity(0, sizeof some, &some);
  const bool has_run = run_step(contest, contender->command, limit, ending);
  sched_setaffinity(0, sizeof all, &all);
  return has_run;
}

static bool run_round(struct contest *contest, struct contender *contender, int round) {
  const int limit =
      number_or(&contest->explorer->invocation->options[OPTION_TIME_LIMIT], USUAL_TIME_LIMIT);
  const char *profile = workspace_path(&contest->workspace, "profile.json");
  remove(profile);
  setenv("WEFT_PROFILE", profile, true);
  struct ending ending;
  if (!run_on_cores(contest, contender, limit, &ending))
    return false;
  if (ending.is_late)
    contender->design->rejection =
        format(contest->arena, "runs past the --time-limit of %d s", limit);
  else if (ending.status)
    contender->design->rejection =
        format(contest->arena, "fails with %s%s", describe_status(contest->arena, ending.status),
               complaint_of_run(contest));
  contender->program_seconds[round] = ending.seconds;
  contender->network_seconds[round] = seconds_in_profile(profile);
  contest->times_networks &= contender->design->rejection || contender->network_seconds[round] > 0;
  return true;
}

static bool hold_contest(struct contest *contest) {
  const char *spool = workspace_path(&contest->workspace, "stdin");
  if (!open_replay(&contest->input, spool))
    return file_error(contest->diagnostics, "write", spool);
  unsetenv("WEFT_OFF");
  unsetenv("WEFT_THREADS");
  EACH (contender, *contest)
    if (!build(contest, contender))
      return false;
  for (int round = 0; round < ROUNDS; round++)
    EACH (contender, *contest)
      if (!contender->design->rejection && !run_round(contest, contender, round))
        return false;
  return true;
}

/* ---- Choosing ---- */

static int compare_seconds(const void *first, const void *second) {
  const double one = *(const double *)first, other = *(const double *)second;
  return (one > other) - (one < other);
}

static void take_median(const struct contest *contest, struct contender *contender) {
  const double deadline = contest->explorer->search.deadline;
  struct design *design = contender->design;
  double *times = contest->times_networks ? contender->network_seconds : contender->program_seconds;
  qsort(times, ROUNDS, sizeof *times, compare_seconds);
  design->measured_seconds = times[ROUNDS / 2];
  if (deadline && design->measured_seconds > deadline)
    design->rejection = format(contest->arena, "misses the deadline when it is run: it takes %s",
                               quantity_text(contest->arena, design->measured_seconds, "s"));
}

/* The contenders are in the simulation's order, which decides between equals. */
static void choose_by_measure(struct contest *contest) {
  struct search *search = &contest->explorer->search;
  struct designs finishers = {0};
  double least = 0;
  EACH (contender, *contest) {
    struct design *design = contender->design;
    if (!design->rejection)
      take_median(contest, contender);
    if (design->rejection)
      continue;
    least = !finishers.count || design->measured_seconds < least ? design->measured_seconds : least;
    APPEND(contest->arena, &finishers, design);
  }
  mark_front(search);
  search->choice = NULL;
  EACH (design, finishers)
    if (!search->choice &&
        (search->deadline || !is_notably_less(least, (*design)->measured_seconds)))
      search->choice = *design;
  if (!search->choice)
    APPEND(contest->arena, &contest->explorer->findings.notes,
           "every point that was built has been rejected, so none is chosen");
  contest->explorer->findings.measured = contest->times_networks ? "network" : "program";
}

static void pick_contenders(struct contest *contest) {
  const struct designs ranked = rank_designs(&contest->explorer->search);
  bool skips = false;
  EACH (design, ranked)
    if (contest->count < CONTENDER_LIMIT && (*design)->cores > available_cores())
      skips = true;
    else if (contest->count < CONTENDER_LIMIT)
      APPEND(contest->arena, contest, (struct contender){.design = *design});
  if (skips)
    APPEND(contest->arena, &contest->explorer->findings.notes,
           "points with more cores than this machine has were not run");
}

bool measure_best(struct explorer *explorer) {
  struct invocation *invocation = explorer->invocation;
  struct contest contest = {explorer, invocation->arena, &invocation->diagnostics,
                            .input = examine_input(),
                            .times_networks = chosen_target(invocation)->can_profile_networks};
  pick_contenders(&contest);
  if (!contest.count)
    return reject(invocation, "--measure: every point needs more than this machine's %s",
                  counted(contest.arena, available_cores(), "core"));
  if (!open_workspace(&contest.workspace, contest.diagnostics, "explore"))
    return false;
  const bool is_held = hold_contest(&contest);
  if (explorer->search.crew.shows_progress)
    erase_progress();
  close_replay(&contest.input);
  close_workspace(&contest.workspace);
  if (is_held)
    choose_by_measure(&contest);
  return is_held;
}
