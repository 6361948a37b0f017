#include "transforms/network/dol.h"

#include "analyzer/base/suggestion.h"
#include "analyzer/network/dol/vocabulary.h"
#include "analyzer/source/parse.h"
#include "transforms/emit/networks/dol.h"
#include "transforms/network/placement.h"
#include "transforms/network/profiling.h"
#include "transforms/network/ranks.h"
#include "transforms/report/networks/verdicts.h"
#include "transforms/rewrite/dol.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/plan.h"
#include "transforms/rewrite/strip.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

struct loading {
  const struct translations *all;
  const struct request *request;
  struct translation *translation;
  struct diagnostics *diagnostics;
  struct arena *arena;
  struct dol_application application;
  struct program program;
};

/* ---- Sources ---- */

static bool find_source(const struct loading *loading, struct dol_source *source) {
  struct arena *arena = loading->arena;
  const char *folder = folder_of(arena, loading->translation->file->path);
  char *location = format(arena, "%s", source->location);
  for (char *slash = location; (slash = strchr(slash, '\\'));)
    *slash = '/';
  const char *const candidates[] = {path_from(arena, "src/", location), location};
  for (size_t index = 0; index < COUNT(candidates) && !source->file; index++) {
    source->location = candidates[index];
    source->file = read_file(arena, path_from(arena, folder, source->location));
  }
  if (!source->file)
    diagnose(loading->diagnostics, SEVERITY_ERROR, source->place,
             "cannot read %s, in src/ or beside this file: %s", location, strerror(errno));
  else if (!can_include(location))
    diagnose(loading->diagnostics, SEVERITY_ERROR, source->place,
             "this name cannot be written in an #include; rename the file");
  else
    source->file = strip_insertions(loading->diagnostics, source->file);
  return source->file && can_include(location);
}

/* DOL compiles everything as C++, and some sources lean on that. */
static void parse_source(struct loading *loading, struct dol_source *source) {
  struct arena *arena = loading->arena;
  const char *headers = loading->request->include_folder;
  struct diagnostics as_c = {.arena = arena}, as_cpp = {.arena = arena};
  struct strings flags = {0};
  EACH (flag, loading->translation->flags)
    APPEND(arena, &flags, *flag);
  if (!source->is_cpp)
    source->unit = parse_unit(arena, source->file, &flags, headers, &as_c);
  if (source->unit) {
    APPEND(arena, &loading->program, source->unit);
    return;
  }
  APPEND(arena, &flags, CPP_FLAG);
  const bool is_valid = has_valid_syntax(arena, source->file, &flags, headers, &as_cpp);
  const struct diagnostics errors = source->is_cpp ? as_cpp : as_c;
  if (is_valid && errors.count)
    tell_fate(loading->diagnostics, FATE_LEFT_ALONE, SEVERITY_REMARK, errors.items[0].place,
              "this file is compiled as C++, and not analysed, since it is not C: %s",
              errors.items[0].message);
  for (size_t index = 0; !is_valid && index < errors.count; index++)
    APPEND(arena, loading->diagnostics, errors.items[index]);
  source->is_cpp = true;
}

static void add_dependencies(const struct loading *loading, const struct dol_source *source) {
  struct strings *dependencies = &loading->translation->dependencies;
  add_string(loading->arena, dependencies, source->file->path);
  if (source->unit)
    EACH (path, source->unit->dependencies)
      add_string(loading->arena, dependencies, *path);
}

/* It would be compiled twice. */
static bool is_same_as_earlier(const struct loading *loading, struct dol_source *source) {
  EACH (earlier, loading->application.sources)
    if (*earlier != source && (*earlier)->file &&
        same_file((*earlier)->file->path, source->file->path)) {
      diagnose(loading->diagnostics, SEVERITY_ERROR, source->place,
               "this file is also named as %s; spell it one way", (*earlier)->location);
      return true;
    }
  return false;
}

static bool load_sources(struct loading *loading) {
  EACH (source, loading->application.sources)
    if (find_source(loading, *source) && !is_same_as_earlier(loading, *source)) {
      parse_source(loading, *source);
      add_dependencies(loading, *source);
    }
  return !has_errors(loading->diagnostics);
}

static bool is_source(const struct loading *loading, const struct file *file) {
  EACH (source, loading->application.sources)
    if (same_file((*source)->file->path, file->path))
      return true;
  return false;
}

/* What is wrong with one of these is reported when it is translated itself. */
static void load_helpers(struct loading *loading) {
  EACH (other, *loading->all) {
    if (!other->is_named || is_dol_path(other->file->path) || is_source(loading, other->file))
      continue;
    const struct unit *unit =
        parse_unit(loading->arena, other->file, &other->flags, loading->request->include_folder,
                   &(struct diagnostics){.arena = loading->arena});
    if (unit)
      APPEND(loading->arena, &loading->program, unit);
  }
}

/* ---- Kinds ---- */

static bool is_in_word(char letter) {
  return isalnum((unsigned char)letter) || letter == '_';
}

static bool has_word(const struct file *file, const char *word) {
  const char *text = file ? file->bytes : "";
  for (const char *at = text; (at = strstr(at, word)); at++)
    if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
      return true;
  return false;
}

static bool uses_word(struct arena *arena, const struct dol_source *source, const char *word) {
  if (source->unit)
    EACH (path, source->unit->dependencies)
      if (has_word(read_file(arena, *path), word))
        return true;
  const char *header = format(arena, "%s.h", without_suffix(arena, source->file->path));
  return has_word(source->file, word) ||
         (!source->unit && has_word(read_file(arena, header), word));
}

static bool is_use_of_state(const struct expression *expression, void *context) {
  (void)context;
  const struct type *type = expression->type;
  return type && type->kind == TYPE_POINTER && type->element->kind == TYPE_STRUCT &&
         type->element->tag && equal(type->element->tag, "_local_states");
}

static void choose_state_type(const struct loading *loading, struct dol_kind *kind) {
  struct arena *arena = loading->arena;
  const char *name = kind->kind.name;
  const char *usual = format(arena, "%c%s_State", toupper((unsigned char)*name), name + 1);
  if (uses_word(arena, kind->source, usual))
    kind->state_type = usual;
  else if (uses_word(arena, kind->source, "_local_states"))
    kind->state_type = "struct _local_states";
  else if (!kind->source->unit) /* its other headers are not known, so the compiler must look */
    kind->state_type = uses_word(arena, kind->source, "local") ? usual : NULL;
  else if (any_in_unit(kind->source->unit, is_use_of_state, NULL))
    diagnose(loading->diagnostics, SEVERITY_ERROR, kind->place,
             "%s uses p->local, so it must define the type %s", kind->source->file->path, usual);
}

static const struct function *find_hook(const struct loading *loading, const struct dol_kind *kind,
                                        const char *suffix) {
  const struct unit *unit = kind->source->unit;
  const char *name = format(loading->arena, "%s_%s", kind->kind.name, suffix);
  const struct function *function = unit ? map_find_name(&unit->definitions, name) : NULL;
  if (!unit || (function && function->body && function->parameters.count == 1))
    return function;
  struct strings names = {0};
  EACH (other, unit->functions)
    if (!equal((*other)->name, name))
      APPEND(loading->arena, &names, (*other)->name);
  diagnose(loading->diagnostics, SEVERITY_ERROR, kind->place,
           "%s does not define %s(DOLProcess *p)%s", unit->file->path, name,
           hint_among(loading->arena, name, &names));
  return NULL;
}

static void describe_kind(const struct loading *loading, struct conducts *conducts,
                          struct dol_kind *kind) {
  const char *name = kind->kind.name;
  const struct function *init = find_hook(loading, kind, "init");
  kind->kind = *describe_process(conducts, name, find_hook(loading, kind, "fire"), true);
  kind->kind.init = init;
  choose_state_type(loading, kind);
  if (strchr(name, '_') && has_word(kind->source->file, "GETINDEX"))
    diagnose(loading->diagnostics, SEVERITY_WARNING, kind->place,
             "GETINDEX gives the true indices of '%s', but DOL's would miscount them, since the "
             "name has an underscore",
             name);
}

/* ---- The application ---- */

static bool load_application(struct loading *loading) {
  struct arena *arena = loading->arena;
  const struct file *file = loading->translation->file;
  const char *reason = reason_for_giving_up(file->path);
  if (reason)
    diagnose(loading->diagnostics, SEVERITY_ERROR, (struct place){0}, "cannot analyse %s: %s",
             file->path, reason);
  if (reason || !read_dol_network(loading->diagnostics, file, &loading->application) ||
      !load_sources(loading))
    return false;
  load_helpers(loading);
  struct conducts *conducts = NEW(
      arena, struct conducts,
      .bounder.effects = NEW(arena, struct effects, .arena = arena, .program = &loading->program));
  EACH (kind, loading->application.kinds)
    describe_kind(loading, conducts, *kind);
  if (!has_errors(loading->diagnostics))
    complete_dol_network(conducts, loading->diagnostics, loading->application.network);
  if (!has_errors(loading->diagnostics) && loading->request->target->has_ranks)
    EACH (kind, loading->application.kinds)
      prepare_dol_kind(conducts, loading->application.network, &(*kind)->kind);
  return !has_errors(loading->diagnostics);
}

static bool place_application(struct loading *loading) {
  const struct request *request = loading->request;
  const struct placement_wishes *wishes = request->placement;
  const struct networks networks = {&loading->application.network, .count = 1};
  if (request->tasks.instruments || request->tasks.profile)
    prepare_profiling(loading->diagnostics, &networks,
                      key_of_source(loading->arena, &loading->program, NULL), request);
  if (!wishes)
    return true;
  check_mapped_names(loading->diagnostics, wishes->mapping, &networks);
  if (!has_errors(loading->diagnostics))
    place_network(loading->diagnostics, loading->application.network, *wishes);
  return !has_errors(loading->diagnostics);
}

static void translate_application(void *subject) {
  struct loading *loading = subject;
  struct translation *translation = loading->translation;
  translation->has_faulty_network = !load_application(loading) || !place_application(loading);
  if (translation->has_faulty_network)
    return;
  APPEND(loading->arena, &translation->networks, loading->application.network);
  explain_network(loading->diagnostics, loading->application.network);
  explain_ranks(loading->diagnostics, loading->application.network);
  EACH (kind, loading->application.kinds)
    explain_mobility(loading->diagnostics, &(*kind)->kind);
  emit_dol(loading->arena, loading->request->target->emitter, &loading->application, translation);
}

void translate_dol(const struct translations *translations, const struct request *request) {
  EACH (translation, *translations) {
    if (!is_dol_path(translation->file->path))
      continue;
    struct arena *arena = translation->diagnostics.arena;
    struct loading *loading = NEW(arena, struct loading, translations, request, translation,
                                  &translation->diagnostics, .arena = arena);
    struct chores chores = {0};
    APPEND(arena, &chores, (struct chore){loading, translation->file->path, 0});
    run_chores(&request->crew, "reading", chores, translate_application);
  }
}
