#include "transforms/project/members.h"

#include "analyzer/source/parse.h"
#include "transforms/project/glance.h"
#include "transforms/rewrite/files.h"

#include <stdlib.h>

enum {
  MEBIBYTE = 1 << 20,
  SIZE_LIMIT = 4 * MEBIBYTE,
  PARSE_SECONDS = 2, /* and as many again for each mebibyte */
};

static struct chores chores_for(struct arena *arena, struct members members, double seconds) {
  struct chores chores = {0};
  EACH (member, members) {
    const struct file *file = (*member)->translation->file;
    APPEND(arena, &chores,
           (struct chore){*member, file->path, seconds * (1 + (double)file->size / MEBIBYTE)});
  }
  return chores;
}

void for_members(const struct job *job, const char *activity, void (*work)(void *member)) {
  run_chores(&job->request->crew, activity, chores_for(job->arena, job->members, 0), work);
}

void for_job(struct job *job, const char *activity, void (*work)(void *job)) {
  struct chores chores = {0};
  if (job->members.count)
    APPEND(job->arena, &chores, (struct chore){job, job->members.items[0]->unit->file->path, 0});
  run_chores(&job->request->crew, activity, chores, work);
}

/* ---- One file ---- */

static const struct unit *parse_with(const struct member *member, struct strings flags,
                                     struct diagnostics *diagnostics) {
  EACH (flag, member->translation->flags)
    APPEND(member->arena, &flags, *flag);
  return parse_unit(member->arena, member->translation->file, &flags,
                    member->job->request->include_folder, diagnostics);
}

/* A guard repeats the file's conditionals, so they must come out here as under the real compiler.
 */
static void parse_as_compiler_would(struct member *member) {
  const struct request *request = member->job->request;
  member->unit = parse_with(member, (struct strings){0}, &member->translation->diagnostics);
  if (member->unit && !asks_which_compiler(member->unit))
    return;
  const struct strings disguise = request->disguise(member->arena);
  struct diagnostics diagnostics = {.arena = member->arena};
  const struct unit *unit = disguise.count ? parse_with(member, disguise, &diagnostics) : NULL;
  if (unit) {
    member->unit = unit;
    member->translation->diagnostics = diagnostics;
  }
}

static bool note_import(const struct expression *expression, void *context) {
  struct member *member = context;
  if (imported_name(expression))
    add_string(member->arena, &member->imports, imported_name(expression));
  return false;
}

static bool note_imports_of_arguments(const struct expression *expression, void *member) {
  for (size_t index = 1; passes_image(expression) && index < expression->operands.count; index++)
    if (!is_image_pointer(operand(expression, index)->type))
      any_subexpression(operand(expression, index), note_import, member);
  return false;
}

/* Only the guards of the file itself are taken out before it is read. */
static void report_included_rewrites(const struct member *member) {
  struct translation *translation = member->translation;
  EACH (path, member->unit->dependencies) {
    const struct file *header =
        ends_with(*path, ".weft.h") ? read_file(member->arena, *path) : NULL;
    if (header && is_generated(header))
      diagnose(&translation->diagnostics, SEVERITY_UNMET, (struct place){translation->file, 0},
               "Weft can neither check nor drop the guards of the included source that needs %s; "
               "run `weft rewrite --undo` on that source",
               *path);
  }
}

static void parse_member(void *subject) {
  struct member *member = subject;
  struct translation *translation = member->translation;
  const struct place top = {translation->file, 0};
  const char *reason = translation->file->size > SIZE_LIMIT ? "it is larger than 4 MiB"
                                                            : reason_for_giving_up(top.file->path);
  if (reason)
    diagnose(&translation->diagnostics, SEVERITY_ERROR, (struct place){0}, "cannot analyse %s: %s",
             top.file->path, reason);
  else
    parse_as_compiler_would(member);
  if (!member->unit)
    return;
  translation->dependencies = member->unit->dependencies;
  translation->has_pragmas = member->unit->has_pragmas;
  report_included_rewrites(member);
  if (!member->unit->is_64_bit) {
    if (member->unit->uses_library)
      diagnose(&translation->diagnostics, SEVERITY_UNMET, top,
               "only code for 64-bit targets is rewritten");
    member->unit = NULL;
    return;
  }
  /* A file that has nothing to do with images gets a line too if it is relied on. That is worth it
   * only where a call of it would keep an operation out of a region. */
  any_in_unit(member->unit,
              member->job->request->is_apart ? note_import : note_imports_of_arguments, member);
}

/* ---- Which files ---- */

static bool is_wanted(const struct member *member, const struct map *imports) {
  const struct translation *translation = member->translation;
  if (translation->is_named)
    return true;
  const bool is_imported = imports->entries && may_define(translation->file, imports);
  if (member->job->request->is_apart)
    return is_imported && may_concern_weft(translation->file, &translation->flags);
  return imports->entries ? is_imported : may_concern_weft(translation->file, &translation->flags);
}

/* Parses the files that the latest imports call for, and leaves theirs in their place. */
static void parse_round(struct job *job, struct members all, struct map *imports) {
  struct members round = {0};
  EACH (member, all)
    if (!(*member)->translation->is_tried && is_wanted(*member, imports))
      APPEND(job->arena, &round, *member);
  run_chores(&job->request->crew, "parsing", chores_for(job->arena, round, PARSE_SECONDS),
             parse_member);
  *imports = (struct map){0};
  EACH (member, round) {
    (*member)->translation->is_tried = true;
    EACH (name, (*member)->imports)
      *map_name_slot(job->arena, imports, *name) = job;
  }
}

static void parse_library(void *subject) {
  struct job *job = subject;
  const struct unit *unit = parse_composed_operations(
      job->arena, job->request->include_folder, &job->members.items[0]->translation->diagnostics);
  if (unit)
    APPEND(job->arena, &job->program, unit);
}

/* A file that is compiled apart cannot know who relies on it. It vouches for its text if it has
 * anything that another file's region could hold, and only such files are relied on. */
static void decide_vouching(void *subject) {
  struct member *member = subject;
  struct effects effects = {.arena = child_arena(member->arena), .program = &member->job->program};
  EACH (each, member->unit->functions) {
    const struct function *function = *each;
    if (!function->is_static && !equal(function->name, "main"))
      member->is_relied_on |=
          starts_with(function->name, "freia_") ||
          summarize(&effects, function)->reach & (REACH_OPERATION | REACH_LIFETIME);
  }
  arena_free(effects.arena);
}

/* A file that cannot be relied on may still be the one linked, so its functions stay in sight
 * without their bodies. */
static const struct unit *outline_of(struct arena *arena, const struct unit *unit) {
  struct unit *outline = NEW(arena, struct unit, .file = unit->file);
  EACH (function, unit->functions)
    *map_name_slot(arena, &outline->definitions, (*function)->name) =
        NEW(arena, struct function, .name = (*function)->name, .unit = outline,
            .is_static = (*function)->is_static);
  return outline;
}

static void keep_vouching_files(struct job *job) {
  for_members(job, "surveying", decide_vouching);
  const struct members all = job->members;
  struct program program = {0};
  job->members = (struct members){0};
  EACH (member, all)
    if ((*member)->is_relied_on || (*member)->translation->is_named) {
      APPEND(job->arena, &job->members, *member);
      APPEND(job->arena, &program, (*member)->unit);
    } else {
      APPEND(job->arena, &program, outline_of(job->arena, (*member)->unit));
    }
  for (size_t index = all.count; index < job->program.count; index++)
    APPEND(job->arena, &program, job->program.items[index]);
  job->program = program;
}

void gather_members(struct job *job, struct translations *translations) {
  setenv("LIBCLANG_NOTHREADS", "1", true); /* or it parses on a small stack of its own */
  setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
  struct members all = {0};
  EACH (translation, *translations) {
    struct arena *arena = translation->diagnostics.arena = child_arena(job->arena);
    APPEND(job->arena, &all,
           NEW(job->arena, struct member, .job = job, .arena = arena, .translation = translation));
  }
  struct map imports = {0};
  do
    parse_round(job, all, &imports);
  while (imports.entries);

  bool uses_library = false;
  EACH (member, all)
    uses_library |= (*member)->unit && (*member)->unit->uses_library;
  EACH (member, all)
    if (uses_library && (*member)->unit) {
      APPEND(job->arena, &job->members, *member);
      APPEND(job->arena, &job->program, (*member)->unit);
    }
  for_job(job, "parsing", parse_library);
  if (job->request->is_apart)
    keep_vouching_files(job);
}
