/* The expressions in the clauses of tasks. They are put before their statements in a copy of the
 * source, as `if (0) { (a[2]); (n); } else`, and that is parsed again. So macros, scopes and types
 * are the parser's own. */
#include "analyzer/source/clang.h"

#include <math.h>
#include <string.h>

/* ---- The copy ---- */

struct copier {
  struct arena *arena;
  const struct task_pragma *pragma;
  struct text text;
  struct excerpts *excerpts;
};

static void copy(struct copier *copier, struct phrase phrase, size_t origin, bool is_new) {
  APPEND(copier->arena, copier->excerpts, (struct excerpt){copier->text.length, origin, is_new});
  text_append(&copier->text, phrase.begin, (size_t)(phrase.end - phrase.begin));
}

/* Adds `pattern`, with the next of the phrases for each `%`. An empty one stands for 0. */
static void add(struct copier *copier, const char *pattern, const struct phrase *phrases) {
  const struct pragma_text *text = &copier->pragma->text;
  for (const char *at = pattern; *at; at++) {
    const struct phrase phrase = *at == '%' ? *phrases++ : (struct phrase){at, at + 1};
    const char *origin = *at == '%' ? phrase.begin : NULL;
    if (phrase.begin == phrase.end)
      text_print(&copier->text, "0");
    else if (origin && text->is_verbatim)
      copy(copier, phrase, place_in_pragma(text, origin).offset, true);
    else
      for (const char *each = phrase.begin; each < phrase.end; each++)
        copy(copier, (struct phrase){each, each + 1}, text->place.offset, true);
  }
}

#define ADD(copier, pattern, ...) add(copier, pattern, (const struct phrase[]){__VA_ARGS__})

static bool is_given(struct phrase phrase) {
  return phrase.begin < phrase.end;
}

static struct phrase base_of(const struct written_section *section) {
  return (struct phrase){section->all.begin, section->ranges.items[0].brackets.begin};
}

/* The first object. With ranges: then the array, the length, and both bounds of each later range.
 */
static void add_section(struct copier *copier, const struct written_section *section) {
  if (!section->ranges.count) {
    ADD(copier, "(%);", section->all);
    return;
  }
  const struct phrase base = base_of(section);
  const struct written_range *outer = section->ranges.items;
  ADD(copier, "((%)[%]); (%);", base, outer->start, base);
  if (is_given(outer->length))
    ADD(copier, "(%);", outer->length);
  else
    ADD(copier, "((long)(sizeof(%) / sizeof *(%)) - (%));", base, base, outer->start);
  for (size_t index = 1; index < section->ranges.count; index++)
    ADD(copier, "(%); (%);", outer[index].start, outer[index].length);
}

static void add_task(struct copier *copier, const struct written_task *task) {
  const struct task_pragma *pragma = copier->pragma = task->pragma;
  add(copier, "if (0) {", NULL);
  EACH (section, pragma->sections)
    add_section(copier, section);
  if (is_given(pragma->cost))
    ADD(copier, "(double)(%);", pragma->cost);
  if (is_given(pragma->replicas))
    ADD(copier, "(%);", pragma->replicas);
  add(copier, task->statement->kind == STATEMENT_DECLARATION ? "} " : "} else ", NULL);
}

/* Tasks are listed in the order of the source, though a header may be read more than once. */
static struct CXUnsavedFile copy_file(struct reader *reader, const struct file *file,
                                      struct map *excerpts) {
  struct arena *arena = reader->arena;
  struct copier copier = {arena, .text.arena = arena, .excerpts = NEW(arena, struct excerpts, 0)};
  *map_address_slot(arena, excerpts, file) = copier.excerpts;
  size_t done = 0;
  const struct statement *previous = NULL;
  EACH (task, reader->written_tasks) {
    const struct place place = task->statement->place;
    if (place.file != file || place.offset < done ||
        (place.offset == done && task->statement != previous))
      continue;
    previous = task->statement; /* which may start a stage, and be a task too */
    copy(&copier, (struct phrase){file->bytes + done, file->bytes + place.offset}, done, false);
    add_task(&copier, task);
    done = place.offset;
  }
  copy(&copier, (struct phrase){file->bytes + done, file->bytes + file->size}, done, false);
  return (struct CXUnsavedFile){file->path, text_string(&copier.text), copier.text.length};
}

/* ---- Its expressions, in terms of the original's variables ---- */

struct binder {
  struct reader *reader; /* of the copy */
  const struct map *linked_variables;
  const struct written_task *task;
  const CXCursor *next;
};

static bool fail(const struct binder *binder, struct phrase phrase, const char *problem) {
  diagnose(binder->reader->diagnostics, SEVERITY_ERROR,
           place_in_pragma(&binder->task->pragma->text, phrase.begin), "'%.*s' %s",
           (int)(phrase.end - phrase.begin), phrase.begin, problem);
  return false;
}

static bool is_in_scope(const struct variable *local, const struct statement *statement) {
  const struct statement *declaration = local->declaration;
  return local->storage == STORAGE_PARAMETER ||
         (declaration && declaration->parent && declaration->number < statement->number &&
          holds(declaration->parent, statement));
}

static const struct variable *original_of(const struct binder *binder,
                                          const struct variable *twin) {
  const struct variables *locals = &binder->task->function->locals;
  for (size_t index = locals->count; twin->storage != STORAGE_EXTERNAL && index--;) {
    const struct variable *local = locals->items[index];
    if (equal(local->name, twin->name) && local->storage == twin->storage &&
        local->place.offset == twin->place.offset && is_in_scope(local, binder->task->statement))
      return local;
  }
  return map_find_name(binder->linked_variables, twin->name);
}

/* Stops at what a clause cannot hold. */
static bool bind(const struct expression *expression, void *binder) {
  if (expression->kind == EXPRESSION_VARIABLE) {
    struct expression *name = (struct expression *)expression;
    name->variable = original_of(binder, name->variable);
    return !name->variable;
  }
  return expression->kind == EXPRESSION_CALL || expression->kind == EXPRESSION_FUNCTION ||
         expression->kind == EXPRESSION_ASSIGN || expression->kind == EXPRESSION_LITERAL ||
         expression->kind == EXPRESSION_BLOCK || expression->kind == EXPRESSION_OPAQUE;
}

/* An expression statement loads an lvalue, and makes a pointer of an array. */
static const struct expression *take_object(struct binder *binder) {
  CXCursor cursor = *binder->next++;
  while (cursor.kind == CXCursor_UnexposedExpr)
    cursor = children_of(binder->reader->arena, cursor).items[0];
  return lower_expression(binder->reader, cursor);
}

static bool is_object(const struct expression *expression) {
  return expression->kind == EXPRESSION_MEMBER ? is_object(operand(expression, 0))
                                               : expression->kind == EXPRESSION_VARIABLE ||
                                                     expression->kind == EXPRESSION_DEREFERENCE;
}

/* Whether a range after the first covers all of `row`, so that the section has no gaps. */
static bool take_whole_row(struct binder *binder, const struct written_range *range,
                           const struct type *row) {
  int64_t start, length;
  binder->next += 2;
  return row->kind == TYPE_ARRAY && constant_integer(binder->next[-2], &start) && !start &&
         constant_integer(binder->next[-1], &length) &&
         (!is_given(range->length) || length == part_count(row));
}

static bool take_ranges(struct binder *binder, const struct written_section *written,
                        struct section *section) {
  const struct written_range *outer = written->ranges.items;
  const struct type *array = take_object(binder)->type, *row = section->first->type;
  int64_t length;
  if (!is_given(outer->length) && (array->kind != TYPE_ARRAY || array->size < 0))
    return fail(binder, written->all, "needs a length, since the array's size is not known here");
  if (constant_integer(*binder->next, &length) && length < 0)
    return fail(binder, written->all, "has a negative length");
  section->length = lower_expression(binder->reader, *binder->next++);
  if (section->length->type->kind != TYPE_INTEGER)
    return fail(binder, written->all, "has a length that is not an integer");
  for (size_t index = 1; index < written->ranges.count; index++, row = row->element)
    if (!take_whole_row(binder, &outer[index], row))
      return fail(binder, written->all,
                  "may have gaps; each range after the first must be a whole row of an array");
  return true;
}

static bool take_section(struct binder *binder, const struct written_section *written) {
  struct section section = {take_object(binder), NULL, written->is_read, written->is_written};
  if (written->ranges.count && !take_ranges(binder, written, &section))
    return false;
  if (any_subexpression(section.first, bind, binder) ||
      any_subexpression(section.length, bind, binder))
    return fail(binder, written->all, "must be plain arithmetic, without calls or assignments");
  if (!is_object(section.first))
    return fail(binder, written->all, "is not a variable, a field or a section of an array");
  if (!written->ranges.count && section.first->type->kind == TYPE_POINTER)
    return fail(binder, written->all,
                "is only the pointer; give a section, as in p[0:n], or (&p)[0:1] for the pointer");
  if (section.first->type->size < 0)
    return fail(binder, written->all, "has no fixed size; give a section, as in ((char *)p)[0:n]");
  APPEND(binder->reader->arena, &binder->task->clauses->sections, section);
  return true;
}

static bool take_cost(struct binder *binder, struct phrase written) {
  CXEvalResult result = clang_Cursor_Evaluate(*binder->next++);
  const bool is_constant = result && clang_EvalResult_getKind(result) == CXEval_Float;
  const double cost = is_constant ? clang_EvalResult_getAsDouble(result) : NAN;
  clang_EvalResult_dispose(result);
  binder->task->clauses->microseconds = cost;
  if (!isfinite(cost))
    return fail(binder, written, "is not a constant number of microseconds");
  return cost >= 0 || fail(binder, written, "is a negative cost");
}

static void take_replicas(const struct binder *binder, struct phrase written) {
  int64_t count;
  if (constant_integer(*binder->next, &count) && count >= 1 && count <= REPLICA_LIMIT)
    binder->task->clauses->replicas = (int)count;
  else
    fail(binder, written,
         format(binder->reader->arena, "is not a constant from 1 to %d", REPLICA_LIMIT));
}

static size_t expression_count(const struct task_pragma *pragma) {
  size_t count = is_given(pragma->cost) + is_given(pragma->replicas);
  EACH (section, pragma->sections)
    count += 1 + 2 * section->ranges.count;
  return count;
}

struct search {
  struct reader *reader; /* of the copy */
  const struct reader *original;
  const char *function;
};

static void take_task(const struct search *search, struct written_task *task, CXCursor block) {
  struct reader *reader = search->reader;
  const struct cursors parts = children_of(reader->arena, block);
  bool is_sound = parts.items && parts.count == expression_count(task->pragma);
  EACH (part, parts)
    is_sound &= clang_isExpression(part->kind) != 0;
  if (!is_sound)
    return;
  task->is_read = true;
  struct binder binder = {reader, &search->original->linked_variables, task, parts.items};
  EACH (section, task->pragma->sections)
    if (!take_section(&binder, section))
      return;
  if (is_given(task->pragma->cost))
    take_cost(&binder, task->pragma->cost);
  if (is_given(task->pragma->replicas))
    take_replicas(&binder, task->pragma->replicas);
}

/* ---- Finding them ---- */

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
  const struct search *search = data;
  if (cursor.kind != CXCursor_CompoundStmt || parent.kind != CXCursor_IfStmt)
    return CXChildVisit_Recurse;
  const struct place place = start_of(search->reader, cursor);
  EACH (task, search->original->written_tasks) {
    const struct place wanted = task->pragma->text.place;
    if (place.offset == wanted.offset && place.file == wanted.file && !task->is_read &&
        equal(task->function->name, search->function))
      take_task(search, task, cursor);
  }
  return CXChildVisit_Recurse;
}

/* The added text may upset another pragma, which is of no account. */
static void report_added_errors(struct reader *reader) {
  for (unsigned index = 0; index < clang_getNumDiagnostics(reader->clang); index++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(reader->clang, index);
    const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    const char *message = take_string(reader->arena, clang_getDiagnosticSpelling(diagnostic));
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        is_added(reader, location) && !strstr(message, "#pragma") &&
        !has_errors(reader->diagnostics))
      diagnose(reader->diagnostics, SEVERITY_ERROR, expansion_place(reader, location), "%s",
               message);
    clang_disposeDiagnostic(diagnostic);
  }
}

static void read_copy(struct reader *reader, const struct reader *original) {
  report_added_errors(reader);
  if (has_errors(reader->diagnostics))
    return;
  const struct cursors top = top_cursors(reader->arena, reader->clang);
  EACH (cursor, top)
    if (cursor->kind == CXCursor_FunctionDecl && clang_isCursorDefinition(*cursor)) {
      const char *name = cursor_name(reader->arena, *cursor);
      clang_visitChildren(*cursor, visit, &(struct search){reader, original, name});
    }
  read_facts(reader, &top);
}

void read_sections(struct reader *reader) {
  if (!reader->written_tasks.count || has_errors(reader->diagnostics))
    return;
  struct reader twin = {.arena = reader->arena,
                        .diagnostics = reader->diagnostics,
                        .unit = reader->unit,
                        .files = reader->files,
                        .user_files = reader->user_files};
  struct unsaved_files copies = {0};
  EACH (file, reader->unit->source->files)
    APPEND(reader->arena, &copies, copy_file(reader, (*file)->file, &twin.excerpts));
  const struct session session = open_copies(reader->unit->source, copies);
  twin.clang = session.clang;
  if (session.clang)
    read_copy(&twin, reader);
  close_session(session);
  EACH (task, reader->written_tasks)
    if (!task->is_read && !has_errors(reader->diagnostics))
      diagnose(reader->diagnostics, SEVERITY_ERROR, task->pragma->text.place,
               "these clauses cannot be read here; put the statement in a block of its own");
}
