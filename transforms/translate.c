/* The whole translation in order: parse, find and plan regions, choose among them, and print. */
#include "transforms/translate.h"

#include "analyzer/source/parse.h"
#include "transforms/emit/cpu/cpu.h"
#include "transforms/emit/guard.h"
#include "transforms/image/choose.h"
#include "transforms/report/explain.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The parser and the analyses recurse as deeply as the source nests. */
enum { STACK_SIZE = 1 << 30 };

/* A file that parsed. */
struct member {
  struct translation *translation;
  const struct unit *unit;
  struct program_candidates functions;
  struct {
    LIST(struct cut);
  } includes;
  struct configuration configuration;
  bool is_relied_on;
};

struct job {
  struct arena *arena;
  struct translations *translations;
  const char *include_folder;
  struct program program;
  struct effects effects;
  struct {
    LIST(struct member);
  } members;
  struct program_candidates functions;
};

static void parse_library(struct job *job) {
  struct unit *unit = parse_composed_operations(job->arena, job->include_folder,
                                                &job->members.items[0].translation->diagnostics);
  if (unit)
    APPEND(job->arena, &job->program, unit);
}

/* Returns whether there are image calls to look at. */
static bool parse_files(struct job *job) {
  bool uses_library = false;
  EACH (translation, *job->translations) {
    translation->diagnostics.arena = job->arena;
    translation->regions = NEW(job->arena, struct region_plans, 0);
    const struct unit *unit = parse_unit(job->arena, translation->file, &translation->flags,
                                         job->include_folder, &translation->diagnostics);
    if (!unit)
      continue;
    translation->dependencies = unit->dependencies;
    if (!unit->is_64_bit)
      continue;
    uses_library |= unit->uses_library;
    APPEND(job->arena, &job->program, unit);
    APPEND(job->arena, &job->members, (struct member){.translation = translation, .unit = unit});
  }
  return uses_library;
}

static void find_candidates(struct job *job, struct member *member) {
  EACH (each, member->unit->functions) {
    const struct function *function = *each;
    if (!(summarize(&job->effects, function)->reach & REACH_OPERATION))
      continue;
    struct candidates *candidates =
        NEW(job->arena, struct candidates,
            .findings = find_regions(job->arena, &job->effects, function));
    EACH (region, candidates->findings.regions)
      APPEND(job->arena, &candidates->plans, plan_region(*region));
    APPEND(job->arena, &member->functions, candidates);
    APPEND(job->arena, &job->functions, candidates);
  }
}

static struct member *member_of(const struct job *job, const struct unit *unit) {
  struct member *member = job->members.items;
  while (member->unit != unit)
    member++;
  return member;
}

static struct cut top_of(const struct file *file) {
  return (struct cut){.exists = true, .offset = text_start(file)};
}

/* The header goes before the first function that needs it, and again where that one may be left out
 * by a conditional. With no place for a line there, it goes at the top of the file. */
static void place_includes(struct job *job, struct member *member) {
  const struct cut top = top_of(member->unit->file);
  EACH (each, member->functions) {
    const struct cut wanted = (*each)->findings.function->before;
    bool is_included = !(*each)->chosen.count;
    EACH (include, member->includes)
      is_included |= !include->arm || (wanted.exists && include->arm == wanted.arm);
    if (!is_included && !wanted.exists)
      member->includes.count = 0;
    if (!is_included)
      APPEND(job->arena, &member->includes, wanted.exists ? wanted : top);
  }
  if (!member->includes.count && member->is_relied_on)
    APPEND(job->arena, &member->includes, top);
}

static void configure(struct job *job, struct member *member, bool uses_plain_char) {
  place_includes(job, member);
  if (!member->includes.count)
    return;
  member->configuration = find_configuration(job->arena, member->unit,
                                             member->includes.items[0].offset, uses_plain_char);
  /* At the top of the file, nothing has been hidden yet. */
  if (member->configuration.reason) {
    member->includes.count = 0;
    APPEND(job->arena, &member->includes, top_of(member->unit->file));
    member->configuration = find_configuration(job->arena, member->unit,
                                               member->includes.items[0].offset, uses_plain_char);
  }
}

static void configure_files(struct job *job) {
  bool uses_plain_char = false;
  EACH (each, job->functions) {
    EACH (plan, (*each)->plans)
      uses_plain_char |= (*plan)->region->evaluation.uses_plain_char;
    EACH (unit, (*each)->findings.relied_on)
      member_of(job, *unit)->is_relied_on |= (*each)->chosen.count > 0;
  }
  EACH (member, job->members)
    configure(job, member, uses_plain_char);
}

/* Returns NULL, or a file whose flags cannot be tested, on which the function's regions depend. */
static const struct member *find_fingerprints(struct job *job, struct member *member,
                                              const struct findings *findings,
                                              struct strings *fingerprints) {
  struct strings *dependencies = &member->translation->dependencies;
  EACH (unit, findings->relied_on) {
    const struct member *other = member_of(job, *unit);
    if (other == member)
      continue;
    if (other->configuration.reason)
      return other;
    APPEND(job->arena, fingerprints, fingerprint_name(job->arena, &other->configuration));
    add_string(job->arena, dependencies, other->unit->file->path);
    EACH (path, other->unit->dependencies)
      add_string(job->arena, dependencies, *path);
  }
  return member->configuration.reason ? member : NULL;
}

static void emit_function(struct job *job, struct member *member, const struct candidates *function,
                          struct region_codes *codes) {
  struct translation *translation = member->translation;
  struct strings fingerprints = {0};
  const struct member *untestable =
      function->chosen.count ? find_fingerprints(job, member, &function->findings, &fingerprints)
                             : NULL;
  if (untestable) {
    diagnose(&translation->diagnostics, SEVERITY_REMARK, untestable->configuration.place,
             "'%s' is not rewritten: %s", function->findings.function->name,
             untestable->configuration.reason);
    return;
  }
  for (size_t index = 0; index < function->chosen.count; index++) {
    struct region_plan *plan = function->chosen.items[index];
    plan->name = format(job->arena, "weft_%s_%zu", function->findings.function->name, index + 1);
    APPEND(job->arena, codes, emit_region(job->arena, plan, &fingerprints));
    APPEND(job->arena, translation->regions, plan);
    emit_guard(job->arena, plan, &translation->insertions);
    warn_of_contraction(&translation->diagnostics, plan, &translation->flags);
    explain_region(&translation->diagnostics, plan);
  }
  explain_rest(&translation->diagnostics, function);
}

static void add_includes(struct job *job, const struct member *member) {
  struct translation *translation = member->translation;
  const char *line = format(job->arena, "#include \"%s.weft.h\"", translation->stem);
  const struct insertions guards = translation->insertions;
  translation->insertions = (struct insertions){0};
  size_t next = 0;
  EACH (include, member->includes) {
    while (next < guards.count && guards.items[next].offset < include->offset)
      APPEND(job->arena, &translation->insertions, guards.items[next++]);
    APPEND(job->arena, &translation->insertions, (struct insertion){include->offset, line});
  }
  while (next < guards.count)
    APPEND(job->arena, &translation->insertions, guards.items[next++]);
}

static void emit_file(struct job *job, struct member *member) {
  struct translation *translation = member->translation;
  struct region_codes codes = {0};
  EACH (function, member->functions)
    emit_function(job, member, *function, &codes);
  if (member->configuration.reason || (!codes.count && !member->is_relied_on))
    return;
  struct header header = {.configuration = &member->configuration,
                          .plans = translation->regions,
                          .is_relied_on = member->is_relied_on};
  EACH (code, codes)
    APPEND(job->arena, &header.symbols, code->symbol);
  add_includes(job, member);
  translation->header = emit_header(job->arena, &header);
  translation->code = codes.count ? emit_code_file(job->arena, translation->stem, &codes) : NULL;
}

static void *run_job(void *argument) {
  struct job *job = argument;
  if (!parse_files(job))
    return NULL;
  parse_library(job);
  job->effects = (struct effects){.arena = job->arena, .program = &job->program};
  EACH (member, job->members)
    find_candidates(job, member);
  choose_regions(&job->effects, &job->functions);
  configure_files(job);
  EACH (member, job->members)
    emit_file(job, member);
  return NULL;
}

void translate(struct arena *arena, struct translations *translations, const char *include_folder) {
  struct job job = {.arena = arena, .translations = translations, .include_folder = include_folder};
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  setenv("LIBCLANG_NOTHREADS", "1", true); /* or it parses on a small stack of its own */
  if (pthread_create(&thread, &attributes, run_job, &job) == 0)
    pthread_join(thread, NULL);
  else
    run_job(&job);
  pthread_attr_destroy(&attributes);
}
