/* The whole translation in order: parse, find and plan regions, choose among them, and print. */
#include "transforms/translate.h"

#include "transforms/network/dol.h"
#include "transforms/network/dol_sources.h"
#include "transforms/project/flags.h"
#include "transforms/project/networks.h"
#include "transforms/project/printing.h"
#include "transforms/project/task_scopes.h"
#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"

static void find_candidates(void *subject) {
  struct member *member = subject;
  struct arena *arena = member->arena;
  struct effects *effects =
      NEW(arena, struct effects, .arena = arena, .program = &member->job->program);
  EACH (each, member->unit->functions) {
    const struct function *function = *each;
    if (!(summarize(effects, function)->reach & REACH_OPERATION))
      continue;
    struct candidates *candidates =
        NEW(arena, struct candidates, .findings = find_regions(arena, effects, function));
    EACH (region, candidates->findings.regions)
      APPEND(arena, &candidates->plans, plan_region(*region, member->job->request->images));
    APPEND(arena, &member->functions, candidates);
  }
}

static void choose_candidates(void *subject) {
  const struct job *job = subject;
  struct program_candidates all = {0};
  EACH (member, job->members)
    EACH (function, (*member)->functions)
      APPEND(job->arena, &all, *function);
  choose_regions(&(struct effects){.arena = job->arena, .program = &job->program}, &all);
  EACH (each, all)
    EACH (unit, (*each)->findings.relied_on)
      member_of(job, *unit)->is_relied_on |= (*each)->chosen.count > 0;
}

/* What is found keeps pointing into the job. */
static void translate_files(struct arena *arena, struct translations *translations,
                            const struct request *request) {
  struct job *job = NEW(arena, struct job, .arena = arena, .request = request);
  EACH (translation, *translations) {
    translation->regions = NEW(arena, struct region_plans, 0);
    translation->is_tried = is_dol_path(translation->file->path); /* so it is not parsed as C */
  }
  gather_members(job, translations);
  translate_dol(translations, request);
  for_members(job, "analysing", find_candidates);
  for_job(job, "choosing", choose_candidates);
  if (request->images.agent_cores)
    for_members(job, "forming agents", find_agents);
  for_job(job, "finding tasks", find_tasks_of_job);
  for_job(job, "finding networks", find_networks);
  for_job(job, "finding pipelines", find_pipelines);
  if (request->tasks.instruments || request->tasks.profile)
    for_job(job, "profiling networks", profile_networks);
  if (request->placement)
    for_job(job, "placing networks", place_networks);
  for_members(job, "testing flags", configure);
  for_members(job, "generating", emit_file);
}

void translate(struct arena *arena, struct translations *translations,
               const struct request *request) {
  translate_files(arena, translations, request);
  EACH (application, *translations) {
    struct translations *sources = sources_worth_translating(arena, application, request);
    if (!sources)
      continue;
    translate_files(arena, sources, request_for_sources(arena, request));
    adopt_findings(application, sources);
  }
  forget_giving_up();
}
