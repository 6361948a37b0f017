#include "transforms/network/profiling.h"

#include "transforms/agents/subgraph.h"
#include "transforms/network/placement.h"
#include "transforms/network/prediction.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char NONE[] = "0000000000000000";
enum { DIGITS = 16, SOURCE_PART = 2 * (DIGITS + 1) }; /* of a fingerprint, and of a key */

/* ---- Keys ---- */

static uint64_t hash_of_file(struct arena *arena, const struct file *file) {
  struct text code = {.arena = arena};
  const struct lines lines = file ? scan_lines(arena, file) : (struct lines){0};
  EACH (line, lines)
    for (const char *at = line->code; *at; at++)
      if (!isspace((unsigned char)*at))
        text_append(&code, at, 1);
  return fingerprint(text_string(&code), code.length);
}

struct survey {
  struct arena *arena;
  const struct program *program;
  struct map seen;
  struct units units;
};

static void survey_function(struct survey *survey, const struct function *function);

static bool survey_expression(const struct expression *expression, void *context) {
  struct survey *survey = context;
  if (expression->kind == EXPRESSION_FUNCTION)
    survey_function(survey, function_definition(survey->program, expression->function));
  return false;
}

static void survey_function(struct survey *survey, const struct function *function) {
  if (!function || !function->body || function->unit->is_library)
    return;
  void **seen = map_address_slot(survey->arena, &survey->seen, function);
  if (*seen)
    return;
  *seen = survey;
  if (!CONTAINS(survey->units, function->unit))
    APPEND(survey->arena, &survey->units, function->unit);
  any_expression(function->body, survey_expression, survey);
}

static bool add_function_name(const struct expression *expression, void *shape) {
  if (expression->kind == EXPRESSION_FUNCTION && !expression->function->is_from_system)
    text_print(shape, " %s", expression->function->name);
  return false;
}

/* Its statements and its callees show what its macros chose. Sums take any order. */
static uint64_t hash_of_unit(struct arena *arena, const struct unit *unit) {
  uint64_t hash = hash_of_file(arena, unit->file);
  struct text shape = {.arena = arena};
  EACH (path, unit->dependencies)
    hash += ends_with(*path, ".weft.h") ? 0 : hash_of_file(arena, read_file(arena, *path));
  EACH (function, unit->functions)
    if (!(*function)->is_from_system)
      EACH (statement, (*function)->statements) {
        text_print(&shape, "%x", (*statement)->kind);
        any_own_expression(*statement, add_function_name, &shape);
      }
  return hash + fingerprint(text_string(&shape), shape.length);
}

struct source_key key_of_source(struct arena *arena, const struct program *program,
                                const struct unit *unit) {
  struct survey survey = {arena, .program = program};
  struct source_key key = {0};
  if (!unit) {
    EACH (each, *program)
      key.own += hash_of_unit(arena, *each);
    return key;
  }
  EACH (function, unit->functions)
    survey_function(&survey, *function);
  EACH (each, survey.units)
    *(*each == unit ? &key.own : &key.others) += hash_of_unit(arena, *each);
  return key;
}

/* A key is OWN-OTHERS-NUMBER. Files that are compiled apart do not see the others. */
static bool has_same_source(const char *first, const char *second) {
  if (strlen(first) < SOURCE_PART || strncmp(first, second, DIGITS + 1) != 0)
    return false;
  first += DIGITS + 1, second += DIGITS + 1;
  return starts_with(first, NONE) || starts_with(second, NONE) || !strncmp(first, second, DIGITS);
}

const struct profiled_network *find_profiled(const struct profile *profile,
                                             const struct network *network) {
  if (!profile || !network->key)
    return NULL;
  EACH (each, profile->networks)
    if (each->key ? has_same_source(each->key, network->key) &&
                        equal(each->key + SOURCE_PART, network->key + SOURCE_PART)
                  : network->name && equal(each->name, network->name))
      return each;
  return NULL;
}

bool may_hide_edits(const struct profiled_network *profile, const struct network *network) {
  return profile->key && starts_with(profile->key + DIGITS + 1, NONE) &&
         !starts_with(network->key + DIGITS + 1, NONE);
}

static bool is_stale(const struct profile *profile, const struct network *network) {
  EACH (each, profile->networks)
    if (!each->key || has_same_source(each->key, network->key))
      return false;
  return profile->networks.count;
}

/* ---- Estimates ---- */

static int compare_estimates(const void *first, const void *second) {
  return ((const struct weft_estimate *)first)->weft_process -
         ((const struct weft_estimate *)second)->weft_process;
}

/* A pixel's work is the same in an image of any size. */
static struct estimates estimates_of_agents(struct arena *arena, const struct network *network) {
  const struct network *twin =
      model_frame(arena, network->subgraph, (struct frame_size){network->line_width, 1, 16});
  struct estimates estimates = {0};
  EACH (process, twin->processes)
    APPEND(
        arena, &estimates,
        (struct weft_estimate){(int)(process - twin->processes.items), .weft_work = process->load});
  return estimates;
}

static struct estimates estimates_of(struct arena *arena, struct network *network) {
  if (network->subgraph)
    return estimates_of_agents(arena, network);
  struct estimates estimates = {0};
  const struct workload workload = workload_of(arena, network, &(struct prediction_wishes){0});
  if (!workload.rehearsal.failure.subject &&
      !(network->pipeline && workload.rehearsal.beat_count <= (long)network->processes.count))
    EACH (stretch, workload.rehearsal.stretches)
      APPEND(arena, &estimates,
             (struct weft_estimate){stretch->process, landmark_text(arena, stretch->from),
                                    landmark_text(arena, stretch->to),
                                    stretch->work / stretch->count});
  if (network->block && !workload.rehearsal.is_whole && !workload.rehearsal.ends_on_data)
    estimates.expected_calls = workload.rehearsal.scale * (double)workload.rehearsal.beat_count;
  if (estimates.count)
    qsort(estimates.items, estimates.count, sizeof *estimates.items, compare_estimates);
  return estimates;
}

/* Agents are lined up by their own costs. */
static void take_loads(struct arena *arena, struct network *network,
                       const struct profile *profile) {
  if (network->subgraph || !find_profiled(profile, network))
    return;
  const struct workload workload =
      workload_of(arena, network, &(struct prediction_wishes){.profile = profile});
  if (workload.rehearsal.failure.subject)
    return;
  network->workload = arena_copy(arena, &workload, sizeof workload);
  EACH (process, network->processes)
    process->load = fmax(workload.loads[process - network->processes.items], 1e-3);
}

void prepare_profiling(struct diagnostics *diagnostics, const struct networks *networks,
                       struct source_key key, const struct request *request) {
  struct arena *arena = diagnostics->arena;
  const struct profile *profile = request->tasks.profile;
  const bool can_record = request->target->can_profile_networks;
  EACH (each, *networks) {
    struct network *network = *each;
    network->key = format(arena, "%016lx-%016lx-%td", key.own, key.others, each - networks->items);
    if (request->tasks.instruments && can_record) {
      const struct estimates estimates = estimates_of(arena, network);
      network->estimates = arena_copy(arena, &estimates, sizeof estimates);
    }
    if (request->placement && !request->placement->board->is_this_machine)
      take_loads(arena, network, profile);
  }
  const struct network *first = networks->items[0];
  if (request->tasks.instruments && !can_record)
    diagnose(diagnostics, SEVERITY_UNMET, first->place,
             "this network is not instrumented; profile it under --to cpu or --to agents");
  if (profile && !request->tasks.instruments && is_stale(profile, first))
    diagnose(diagnostics, SEVERITY_UNMET, first->place,
             "the profile %s does not fit this source, so it is not used; run a new build with "
             "--instrument",
             profile->path);
}
