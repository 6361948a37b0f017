#include "transforms/project/task_scopes.h"

#include "analyzer/eval/sequence.h"
#include "analyzer/ir/constructs.h"

struct scoping {
  const struct job *job;
  struct task_search search;
  struct map chosen; /* findings, by function */
};

static bool is_in_image_region(const struct task_search *search, const struct function *function,
                               const struct statement *statement) {
  EACH (candidates, member_of(search->context, function->unit)->functions)
    EACH (plan, (*candidates)->chosen)
      if ((*plan)->region->run.function == function && lies_in((*plan)->region->run, statement))
        return true;
  return false;
}

/* NULL, or why a function can have no guard. */
static const char *obstacle_in(struct arena *arena, const struct function *function) {
  if (function->is_off)
    return "it is under '#pragma weft off'";
  if (function->place.file != function->unit->file)
    return "a header gets no guard";
  return function->is_irregular ? format(arena, "it holds %s", name_irregularity(function)) : NULL;
}

/* A file that is compiled apart does not know its callers, so only its own lead into it. */
static bool may_enter(const struct task_search *search, const struct function *caller,
                      const struct function *callee) {
  const struct job *job = search->context;
  return callee->body && !callee->unit->is_library && !obstacle_in(job->arena, callee) &&
         (callee->unit == caller->unit ||
          (!job->request->is_apart && member_of(job, callee->unit)->translation->is_named));
}

/* The whole of a function takes the place of its marked blocks. */
static void choose(struct scoping *scoping, struct task_findings *findings, bool is_whole) {
  void **slot = map_address_slot(scoping->job->arena, &scoping->chosen, findings->function);
  if (*slot == findings || (*slot && !is_whole))
    return;
  *slot = findings;
  EACH (callee, findings->callees)
    choose(scoping, find_tasks(&scoping->search, *callee), true);
}

static bool leads_to_region(struct scoping *scoping, const struct task_findings *findings,
                            struct map *visited) {
  void **slot = map_address_slot(scoping->job->arena, visited, findings);
  if (*slot)
    return false;
  *slot = scoping;
  bool is_found = findings->region_count;
  EACH (callee, findings->callees)
    is_found = is_found || leads_to_region(scoping, find_tasks(&scoping->search, *callee), visited);
  return is_found;
}

static void search_function(struct scoping *scoping, struct member *member,
                            const struct function *function) {
  const bool is_whole = function->has_tasks || CONTAINS(member->task_functions, function);
  bool is_marked = is_whole;
  EACH (statement, function->statements)
    is_marked |= (*statement)->has_tasks;
  if (!is_marked)
    return;
  const char *obstacle = obstacle_in(scoping->job->arena, function);
  if (!obstacle) {
    struct task_findings *findings =
        (is_whole ? find_tasks : find_marked_tasks)(&scoping->search, function);
    choose(scoping, findings, is_whole);
    if (findings->is_hindered && !leads_to_region(scoping, findings, &(struct map){0}))
      obstacle = "nothing in it can run in parallel; --explain says why";
  }
  if (obstacle)
    diagnose(&member->translation->diagnostics, SEVERITY_UNMET, function->place,
             "the tasks of '%s' stay serial: %s", function->name, obstacle);
}

/* A helper's clauses count wherever it is inlined, so only those of a function with no caller, or
 * outside its marked blocks, are surely idle. */
static void warn_of_stray_tasks(const struct scoping *scoping, struct member *member,
                                const struct function *function) {
  const bool is_searched = map_find_address(&scoping->search.bodies, function);
  if (is_searched || function->has_tasks || CONTAINS(member->task_functions, function))
    return;
  bool may_be_inlined = member->helps_tasks;
  EACH (other, scoping->job->members)
    EACH (findings, (*other)->tasks)
      may_be_inlined |= (*findings)->function != function;
  for (size_t number = 0; number < function->statements.count && !may_be_inlined; number++) {
    const struct statement *statement = function->statements.items[number];
    if (statement->has_tasks)
      number = (size_t)statement->last;
    else if (statement->task)
      diagnose(&member->translation->diagnostics, SEVERITY_UNMET, statement->task->place,
               "this task has no '#pragma weft tasks' around it, so it runs as it is");
  }
}

static void advise(struct scoping *scoping, struct member *member) {
  EACH (function, member->unit->functions)
    if (!obstacle_in(scoping->job->arena, *function) &&
        has_own_parallel_work(find_tasks(&scoping->search, *function)))
      diagnose(&member->translation->diagnostics, SEVERITY_REMARK, (*function)->place,
               "'%s' has work for several cores: try --tasks %s", (*function)->name,
               (*function)->name);
}

static void hand_over(const struct scoping *scoping, struct member *member) {
  EACH (function, member->unit->functions) {
    struct task_findings *findings = map_find_address(&scoping->chosen, *function);
    if (!findings)
      continue;
    APPEND(member->arena, &member->tasks, findings);
    EACH (unit, findings->relied_on)
      member_of(scoping->job, *unit)->is_relied_on = true;
  }
}

void find_tasks_of_job(void *subject) {
  const struct job *job = subject;
  struct scoping scoping = {
      .job = job,
      .search = {.arena = job->arena,
                 .effects =
                     NEW(job->arena, struct effects, .arena = job->arena, .program = &job->program),
                 .wishes = &job->request->tasks,
                 .is_taken = is_in_image_region,
                 .may_enter = may_enter,
                 .context = job}};
  EACH (member, job->members)
    EACH (function, (*member)->unit->functions)
      search_function(&scoping, *member, *function);
  EACH (member, job->members)
    hand_over(&scoping, *member);
  EACH (member, job->members)
    EACH (function, (*member)->unit->functions)
      warn_of_stray_tasks(&scoping, *member, *function);
  EACH (each, job->members) {
    struct member *member = *each;
    if (job->request->tasks.wants_advice && member->translation->is_named && !member->has_tasks &&
        !member->has_networks && !member->has_pipelines && !member->tasks.count &&
        !member->is_relied_on)
      advise(&scoping, member);
  }
}
