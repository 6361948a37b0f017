#include "transforms/project/printing.h"

#include "analyzer/source/sensitivity.h"
#include "transforms/agents/subgraph.h"
#include "transforms/emit/header.h"
#include "transforms/emit/images/images.h"
#include "transforms/emit/networks/networks.h"
#include "transforms/emit/pipelines/pipelines.h"
#include "transforms/emit/tasks/tasks.h"
#include "transforms/project/flags.h"
#include "transforms/report/explain/contraction.h"
#include "transforms/report/explain/images.h"
#include "transforms/report/explain/leftovers.h"
#include "transforms/report/explain/pipelines.h"
#include "transforms/report/explain/tasks.h"
#include "transforms/report/networks/verdicts.h"
#include "transforms/tasks/plan.h"

#include <stdlib.h>

static const struct emitter *emitter_of(const struct member *member) {
  return member->job->request->target->emitter;
}

static struct run body_of(const struct function *function) {
  return (struct run){function, &function->body, 1};
}

/* Returns the fingerprints that a region tests, of the other files that its function's regions
 * hold parts of. */
static struct strings rely_on_files(struct member *member, const struct units *relied_on,
                                    struct run run) {
  const struct sensitivity sensitivity =
      find_sensitivity(member->arena, &member->job->program, run);
  struct translation *translation = member->translation;
  struct strings fingerprints = {0};
  EACH (unit, *relied_on) {
    const struct member *other = member_of(member->job, *unit);
    if (other == member)
      continue;
    if (!CONTAINS(member->relied_on, *unit))
      APPEND(member->arena, &member->relied_on, *unit);
    APPEND(member->arena, &fingerprints, fingerprint_name(member->arena, &other->configuration));
    if (other->configuration.leaves_assertions && CONTAINS(sensitivity.asserting, *unit))
      APPEND(member->arena, &fingerprints, assertions_name(member->arena, &other->configuration));
    APPEND(member->arena, &translation->relied_on, other->translation);
    add_string(member->arena, &translation->dependencies, other->unit->file->path);
    EACH (path, other->unit->dependencies)
      add_string(member->arena, &translation->dependencies, *path);
  }
  return fingerprints;
}

struct linking {
  const struct member *member;
  struct strings names;
};

static bool note_linked_helper(const struct expression *expression, void *context) {
  struct linking *linking = context;
  if (expression->kind != EXPRESSION_FUNCTION || !imported_name(expression))
    return false;
  const struct member *member = linking->member;
  const struct function *helper = function_definition(&member->job->program, expression->function);
  if (helper && CONTAINS(member->relied_on, helper->unit))
    add_string(member->arena, &linking->names, helper->name);
  return false;
}

/* The functions of those files whose calls go through the linker. */
static struct strings linked_helpers(const struct member *member) {
  struct linking linking = {.member = member};
  any_in_unit(member->unit, note_linked_helper, &linking);
  EACH (unit, member->relied_on)
    any_in_unit(*unit, note_linked_helper, &linking);
  sort_strings(&linking.names);
  return linking.names;
}

static const char *next_name(const struct member *member, const struct region_codes *codes,
                             const struct function *function) {
  int number = 1;
  EACH (code, *codes)
    number += code->guard.run.function == function;
  return format(member->arena, "weft_%s_%d", function->name, number);
}

static void emit_images(struct member *member, const struct candidates *function,
                        struct region_codes *codes) {
  struct translation *translation = member->translation;
  const struct refusal *obstacle = find_obstacle(member, &function->findings.relied_on);
  for (size_t index = 0; index < function->chosen.count && !obstacle; index++) {
    struct region_plan *plan = function->chosen.items[index];
    const struct strings fingerprints =
        rely_on_files(member, &function->findings.relied_on, plan->region->run);
    plan->name = next_name(member, codes, function->findings.function);
    name_subgraphs(member->arena, plan);
    EACH (subgraph, plan->subgraphs)
      APPEND(member->arena, &translation->networks, (*subgraph)->network);
    APPEND(member->arena, codes,
           emit_image_region(member->arena, emitter_of(member), plan, &fingerprints));
    APPEND(member->arena, translation->regions, plan);
    warn_of_contraction(&translation->diagnostics, first_real_product(plan), &translation->flags);
    explain_region(&translation->diagnostics, plan);
  }
  explain_leftovers(translation, &member->job->program, function, obstacle);
}

static void emit_tasks(struct member *member, const struct task_findings *findings,
                       struct region_codes *codes) {
  struct translation *translation = member->translation;
  const struct refusal *obstacle =
      findings->region_count ? find_obstacle(member, &findings->relied_on) : NULL;
  if (obstacle) {
    diagnose(&translation->diagnostics, SEVERITY_UNMET,
             obstacle->place.file ? obstacle->place : findings->function->place,
             "the tasks of '%s' stay serial: %s", findings->function->name, obstacle->reason);
    return;
  }

  EACH (each, findings->plans) {
    struct task_plan *plan = *each;
    const bool is_region = is_task_region(plan);
    const char *name =
        is_region ? next_name(member, codes, findings->function) : findings->function->name;
    APPEND(member->arena, &translation->task_models, finish_tasks(plan, name));
    if (is_region) {
      const struct strings fingerprints = rely_on_files(member, &findings->relied_on, plan->run);
      APPEND(member->arena, codes,
             emit_task_region(member->arena, emitter_of(member), plan, &fingerprints));
      explain_task_region(translation, plan);
    }
  }
  explain_task_findings(&translation->diagnostics, findings);
}

/* A network cannot be left as it is, since the sequential program may mean something else. */
static const char *fault_of_guarding(struct member *member, const struct site *site) {
  const struct refusal *obstacle = find_obstacle(member, &site->relied_on);
  if (obstacle)
    return obstacle->reason;
  const struct cut before = site->function->before;
  const bool is_late = before.exists && before.offset >= member->includes.items[0].offset;
  return is_late || !site->kinds.count ? NULL : "there is no room for a line before its function";
}

static void emit_site(struct member *member, const struct site *site, struct named_sites *sites,
                      struct region_codes *codes) {
  struct translation *translation = member->translation;
  const char *fault = fault_of_guarding(member, site);
  struct named_site named = {site, format(member->arena, "weft_%s_0", site->function->name), NULL};
  if (fault) {
    diagnose(&translation->diagnostics, SEVERITY_ERROR, site->function->place,
             "the processes of '%s' cannot be started: %s", site->function->name, fault);
    translation->has_faulty_network = true;
    return;
  }
  if (site->network) {
    const struct strings fingerprints =
        rely_on_files(member, &site->relied_on, body_of(site->function));
    site->network->name = named.name = next_name(member, codes, site->function);
    APPEND(member->arena, codes,
           emit_network_entry(member->arena, emitter_of(member), &named, &fingerprints));
    APPEND(member->arena, &translation->networks, site->network);
    explain_network(&translation->diagnostics, site->network);
    explain_ranks(&translation->diagnostics, site->network);
  }
  EACH (kind, site->kinds)
    explain_mobility(&translation->diagnostics, *kind);
  APPEND(member->arena, sites, named);
}

static void emit_pipeline(struct member *member, struct pipeline_plan *plan,
                          struct region_codes *codes) {
  struct translation *translation = member->translation;
  const struct staged_loop *loop = &plan->pipeline->loop;
  const struct refusal *obstacle = plan->network ? find_obstacle(member, &plan->relied_on) : NULL;
  if (obstacle)
    object_to_plan(plan, obstacle->place.file ? obstacle->place : loop->loop->place, "%s",
                   obstacle->reason);
  if (obstacle || !plan->network) {
    explain_objection(&translation->diagnostics, plan->objection);
    return;
  }
  const struct strings fingerprints =
      rely_on_files(member, &plan->relied_on, (struct run){loop->function, &loop->loop, 1});
  plan->network->name = plan->name = next_name(member, codes, loop->function);
  APPEND(member->arena, codes,
         emit_pipeline_entry(member->arena, emitter_of(member), plan, &fingerprints));
  APPEND(member->arena, &translation->networks, plan->network);
  warn_of_contraction(&translation->diagnostics, first_product_in_stages(plan),
                      &translation->flags);
  explain_pipeline(&translation->diagnostics, plan);
}

static int compare_cuts(const void *first, const void *second) {
  const size_t a = ((const struct cut *)first)->offset, b = ((const struct cut *)second)->offset;
  return (a > b) - (a < b);
}

/* The header is included at the home of each pipeline too, and has its stages there. */
static struct strings include_pipelines(struct member *member, const struct guards *guards) {
  struct strings inclusions = {0};
  bool has_any = false;
  EACH (plan, member->pipelines) {
    bool is_included = !(*plan)->name;
    EACH (include, member->includes)
      is_included |= include->offset == (*plan)->home;
    if (!is_included)
      APPEND(member->arena, &member->includes, (struct cut){true, (*plan)->home, 0});
    has_any |= (*plan)->name != NULL;
  }
  if (!has_any)
    return inclusions;
  qsort(member->includes.items, member->includes.count, sizeof(struct cut), compare_cuts);
  EACH (include, member->includes) {
    struct text code = {.arena = member->arena};
    EACH (plan, member->pipelines)
      if ((*plan)->name && (*plan)->home == include->offset)
        print_pipeline(&code, *plan, guards);
    APPEND(member->arena, &inclusions, text_string(&code));
  }
  return inclusions;
}

static int compare_guards(const void *first, const void *second) {
  const size_t a = ((const struct guard *)first)->run.statements[0]->before.offset;
  const size_t b = ((const struct guard *)second)->run.statements[0]->before.offset;
  return (a > b) - (a < b);
}

static void add_insertions(const struct member *member, const struct guards *guards) {
  struct insertions *insertions = &member->translation->insertions;
  const char *line = format(member->arena, "#include \"%s.weft.h\"", member->translation->stem);
  EACH (include, member->includes)
    insert_line(member->arena, insertions, (struct insertion){include->offset, line}, false);
  EACH (guard, *guards)
    emit_guard(member->arena, guard, insertions);
}

static struct guard with_needs(const struct member *member, struct guard guard) {
  const struct sensitivity sensitivity =
      find_sensitivity(member->arena, &member->job->program, guard.run);
  guard.needs[NEEDS_ASSERTIONS] =
      member->configuration.leaves_assertions && CONTAINS(sensitivity.asserting, member->unit);
  guard.needs[NEEDS_EXACT_REALS] = member->configuration.leaves_fast_math && sensitivity.has_reals;
  return guard;
}

/* Also adds the lines to the user's file. */
static const char *emit_own_header(struct member *member, const struct region_codes *codes,
                                   const struct named_sites *sites) {
  struct arena *arena = member->arena;
  struct insertions *insertions = &member->translation->insertions;
  const struct emitter *emitter = emitter_of(member);
  struct header header = {.configuration = &member->configuration,
                          .is_cpp = member->unit->is_cpp,
                          .linked_helpers = linked_helpers(member),
                          .is_relied_on = member->is_relied_on};
  EACH (code, *codes)
    if (code->guard.symbol)
      APPEND(arena, &header.guards, with_needs(member, code->guard));
  if (header.guards.items)
    qsort(header.guards.items, header.guards.count, sizeof(struct guard), compare_guards);
  header.inclusions = include_pipelines(member, &header.guards);
  add_insertions(member, &header.guards);
  const struct cut include = member->includes.items[0];
  if (sites->count)
    header.networks = emit_sites(arena, emitter, sites, include.offset, insertions);
  if (member->loans.count)
    header.loans = emitter->packer->emit_loans(arena, &member->loans, include, insertions);
  return emit_header(arena, &header);
}

static void emit_code_files(const struct member *member, const struct region_codes *codes) {
  struct translation *translation = member->translation;
  const struct emitter *emitter = emitter_of(member);
  translation->code =
      format(member->arena, "%s%s", emit_code_file(member->arena, translation->stem, codes),
             emitter->code_ending ? emitter->code_ending : "");
  translation->device_code = emit_device_file(member->arena, emitter->device_opening, codes);
}

/* With their notes, since they tell of a rewrite that is not made. */
static void drop_remarks(struct diagnostics *diagnostics) {
  size_t kept = 0;
  bool is_dropped = false;
  EACH (diagnostic, *diagnostics) {
    if (diagnostic->severity != SEVERITY_NOTE)
      is_dropped = diagnostic->severity == SEVERITY_REMARK;
    if (!is_dropped)
      diagnostics->items[kept++] = *diagnostic;
  }
  diagnostics->count = kept;
}

void emit_file(void *subject) {
  struct member *member = subject;
  struct translation *translation = member->translation;
  struct region_codes codes = {0};
  EACH (function, member->functions)
    emit_images(member, *function, &codes);
  explain_unseen_helpers(translation, &member->job->program, member->unit);
  EACH (findings, member->tasks)
    emit_tasks(member, *findings, &codes);
  EACH (plan, member->pipelines)
    emit_pipeline(member, *plan, &codes);
  struct named_sites sites = {0};
  EACH (site, member->sites)
    emit_site(member, site, &sites, &codes);
  if (translation->has_faulty_network)
    drop_remarks(&translation->diagnostics);
  if (member->configuration.reason || translation->has_faulty_network ||
      (!codes.count && !sites.count && !member->is_relied_on))
    return;
  translation->header = emit_own_header(member, &codes, &sites);
  if (codes.count)
    emit_code_files(member, &codes);
}
