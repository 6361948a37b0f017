#include "transforms/project/members.h"

#include "analyzer/source/parse.h"
#include "transforms/project/glance.h"
#include "transforms/project/task_files.h"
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

struct member *member_of(const struct job *job, const struct unit *unit) {
  struct member **member = job->members.items;
  while ((*member)->unit != unit)
    member++;
  return *member;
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

static bool has_task_pragmas(const struct function *function) {
  EACH (statement, function->statements)
    if ((*statement)->has_tasks || (*statement)->task)
      return true;
  return function->has_tasks;
}

static bool is_wished_for(const struct member *member, const struct function *function) {
  EACH (wish, member->job->request->tasks.functions)
    if (equal(wished_function(*wish), function->name) &&
        wish_covers(*wish, member->unit->file->path))
      return true;
  return false;
}

static void find_task_functions(struct member *member) {
  EACH (function, member->unit->functions) {
    APPEND(member->arena, &member->translation->functions, (*function)->name);
    if (is_wished_for(member, *function))
      APPEND(member->arena, &member->task_functions, *function);
    member->has_pipelines |= has_pipeline(*function);
    member->has_tasks |= member->task_functions.count || has_task_pragmas(*function);
  }
}

static bool is_cpp(const struct translation *translation) {
  return has_string(&translation->flags, CPP_FLAG);
}

static bool is_asked_for(const struct member *member) {
  return asks_for_tasks(member->translation->file, &member->job->request->tasks.functions);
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
  if (!member->unit && is_cpp(translation) && !is_asked_for(member))
    translation->diagnostics.count = 0; /* real C++ is the compiler's business */
  if (!member->unit)
    return;
  find_task_functions(member);
  member->has_networks = concerns_networks(member->unit);
  translation->dependencies = member->unit->dependencies;
  translation->has_pragmas = member->unit->has_pragmas;
  report_included_rewrites(member);
  if (!member->unit->is_64_bit) {
    if (member->unit->uses_library || member->has_tasks || member->has_networks ||
        member->has_pipelines)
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

/* ---- What tasks need of other files ---- */

struct pursuit {
  struct arena *arena;
  struct members all;
  struct map visited;  /* functions */
  struct map *imports; /* gets the names that no parsed file defines */
};

static void pursue_function(struct pursuit *pursuit, const struct function *function);

static void pursue_import(struct pursuit *pursuit, const char *name) {
  bool is_found = false;
  EACH (member, pursuit->all) {
    const struct unit *unit = (*member)->unit;
    const struct function *function = unit ? map_find_name(&unit->definitions, name) : NULL;
    if (function && !function->is_static) {
      pursue_function(pursuit, function);
      is_found = true;
    }
  }
  if (!is_found)
    *map_name_slot(pursuit->arena, pursuit->imports, name) = pursuit->imports;
}

static bool pursue_name(const struct expression *expression, void *pursuit) {
  if (imported_name(expression))
    pursue_import(pursuit, imported_name(expression));
  else if (expression->kind == EXPRESSION_FUNCTION && expression->function->body)
    pursue_function(pursuit, expression->function);
  return false;
}

static void pursue_function(struct pursuit *pursuit, const struct function *function) {
  void **visited = map_address_slot(pursuit->arena, &pursuit->visited, function);
  if (*visited)
    return;
  *visited = pursuit;
  any_expression(function->body, pursue_name, pursuit);
}

static void add_task_imports(struct arena *arena, struct members all, struct map *imports) {
  struct pursuit pursuit = {.arena = arena, .all = all, .imports = imports};
  EACH (member, all)
    if ((*member)->unit &&
        ((*member)->has_tasks || (*member)->has_networks || (*member)->has_pipelines))
      EACH (function, (*member)->unit->functions)
        if ((*member)->has_networks || has_task_pragmas(*function) || has_pipeline(*function) ||
            is_wished_for(*member, *function))
          pursue_function(&pursuit, *function);
}

static void find_task_helpers(const struct job *job, struct members all) {
  struct project_files files = {0};
  EACH (member, all)
    APPEND(job->arena, &files, (struct project_file){(*member)->translation->file, false});
  mark_task_helpers(&files, &job->request->tasks.functions);
  for (size_t index = 0; index < all.count && index < files.count; index++)
    all.items[index]->helps_tasks = files.items[index].helps_tasks;
}

/* ---- Which files ---- */

/* What the files of a round need of others. */
struct imports {
  struct map for_images, for_tasks;
  bool are_known; /* false for the first round */
};

static bool may_supply(const struct translation *translation, const struct map *names) {
  return names->entries && may_define(translation->file, names);
}

/* A C++ file is parsed only for tasks. */
static bool is_wanted(const struct member *member, const struct imports *imports) {
  const struct translation *translation = member->translation;
  const struct request *request = member->job->request;
  if (translation->is_named && (!is_cpp(translation) || request->tasks.wants_advice ||
                                member->helps_tasks || is_asked_for(member)))
    return true;
  if ((member->helps_tasks || translation->is_named || !request->is_apart) &&
      may_supply(translation, &imports->for_tasks))
    return true;
  if (is_cpp(translation))
    return !request->is_apart && !imports->are_known && is_asked_for(member);
  const bool is_imported = may_supply(translation, &imports->for_images);
  if (request->is_apart)
    return is_imported && may_concern_weft(translation->file, &translation->flags);
  return imports->are_known ? is_imported
                            : may_hold_wish(translation->file, &request->tasks.functions) ||
                                  may_concern_weft(translation->file, &translation->flags);
}

/* Parses the files that the latest imports call for, and leaves theirs in their place. False if
 * there were none. */
static bool parse_round(struct job *job, struct members all, struct imports *imports) {
  struct members round = {0};
  EACH (member, all)
    if (!(*member)->translation->is_tried && is_wanted(*member, imports))
      APPEND(job->arena, &round, *member);
  run_chores(&job->request->crew, "parsing", chores_for(job->arena, round, PARSE_SECONDS),
             parse_member);
  *imports = (struct imports){.are_known = true};
  EACH (member, round) {
    (*member)->translation->is_tried = true;
    EACH (name, (*member)->imports)
      *map_name_slot(job->arena, &imports->for_images, *name) = job;
  }
  add_task_imports(job->arena, all, &imports->for_tasks);
  return round.count;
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
  member->is_relied_on = member->helps_tasks;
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
  if (job->request->is_apart)
    find_task_helpers(job, all);
  for (struct imports imports = {0}; parse_round(job, all, &imports);)
    continue;

  bool uses_library = false, needs_members = job->request->tasks.wants_advice;
  EACH (member, all) {
    uses_library |= (*member)->unit && (*member)->unit->uses_library;
    needs_members |= uses_library || (*member)->has_tasks || (*member)->helps_tasks ||
                     (*member)->has_networks || (*member)->has_pipelines;
  }
  EACH (member, all)
    if (needs_members && (*member)->unit) {
      APPEND(job->arena, &job->members, *member);
      APPEND(job->arena, &job->program, (*member)->unit);
    }
  if (uses_library)
    for_job(job, "parsing", parse_library);
  if (job->request->is_apart)
    keep_vouching_files(job);
}
