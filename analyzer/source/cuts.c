/* Where whole lines can be inserted around statements. A cut exists only between two lines, outside
 * any comment or macro call, with all of the statement on one side and no other on that side. */
#include "analyzer/source/clang.h"

#include <string.h>

static bool has_splice(const struct user_file *file, size_t begin, size_t end) {
  return begin < end && memchr(file->file->bytes + begin, '\\', end - begin);
}

size_t statement_end(struct reader *reader, CXCursor cursor) {
  const CXSourceLocation location = clang_getRangeEnd(clang_getCursorExtent(cursor));
  const struct place end = expansion_place(reader, location);
  const struct user_file *file = user_file_at(reader, end);
  unsigned written;
  clang_getFileLocation(location, NULL, NULL, NULL, &written);
  /* An end inside a macro's argument is reported at the macro's name. */
  const struct span *call = file && written != end.offset ? expansion_at(file, end.offset) : NULL;
  return call ? call->end : end.offset;
}

static bool is_between_statements(const struct token *last) {
  return equal(last->spelling, ";") || equal(last->spelling, "{") || equal(last->spelling, "}");
}

static bool starts_binding_pragma(const struct user_file *file, const struct token *token) {
  return equal(token->spelling, "pragma") &&
         (token + 2 >= file->tokens.items + file->tokens.count ||
          !(stands_free(token[1].spelling, token[2].spelling) ||
            is_task_pragma(token[1].spelling, token[2].spelling)));
}

/* Whether other flags could put something just before a token that binds to it: an `if (...)` or a
 * `static` at the end of skipped text, or a pragma. */
static bool may_have_prefix(const struct user_file *file, const struct token *token) {
  bool ends_arm = true;
  while (token > file->tokens.items && token[-1].role != TOKEN_CODE) {
    token--;
    if (token->role == TOKEN_SKIPPED ? ends_arm && !is_between_statements(token)
                                     : starts_binding_pragma(file, token))
      return true;
    if (token->role != TOKEN_COMMENT)
      ends_arm = token->role == TOKEN_DIRECTIVE;
  }
  return false;
}

/* Whether other flags could put an `else` at this offset. */
static bool may_have_else(const struct user_file *file, size_t offset) {
  bool starts_arm = true;
  for (size_t index = token_at(file, offset), end = code_at(file, offset); index < end; index++) {
    const enum token_role role = file->tokens.items[index].role;
    if (role == TOKEN_SKIPPED && starts_arm && spells(file, index, "else"))
      return true;
    if (role != TOKEN_COMMENT)
      starts_arm = role == TOKEN_DIRECTIVE;
  }
  return false;
}

static struct cut cut_before(const struct reader *reader, struct place place) {
  if (place.file != reader->unit->file)
    return (struct cut){0};
  const struct user_file *file = user_file_at(reader, place);
  const struct token *token = &file->tokens.items[token_at(file, place.offset)];
  while (!token->starts_line && token[-1].role == TOKEN_COMMENT)
    token--;
  const size_t offset = line_start((struct place){place.file, token->begin});
  const size_t gap = token == file->tokens.items ? 0 : token[-1].end;
  const bool exists =
      token->starts_line && !has_splice(file, gap, offset) && !may_have_prefix(file, token);
  return (struct cut){exists, offset, token->arm};
}

/* Where the task pragmas before a token start. If other directives lie among them, or may bind to
 * the token, it is the token's own place: a line may follow such a pragma, which no compiler reads.
 */
static struct place above_task_pragmas(const struct reader *reader, struct place place) {
  const struct user_file *file = user_file_at(reader, place);
  const size_t start = start_of_task_pragmas(reader, place), end = token_at(file, place.offset);
  if (start == place.offset || may_have_prefix(file, &file->tokens.items[end]))
    return place;
  for (size_t index = token_at(file, start); index < end; index++)
    if (spells(file, index, "#") && !spells(file, index + 1, "pragma"))
      return place;
  return (struct place){place.file, start};
}

/* Above the function's comment, and only after a finished declaration and no pragma. */
struct cut cut_before_definition(const struct reader *reader, struct place place) {
  if (place.file != reader->unit->file)
    return (struct cut){0};
  const struct user_file *file = user_file_at(reader, place);
  size_t code = token_at(file, place.offset);
  while (code && file->tokens.items[code - 1].role != TOKEN_CODE)
    code--;
  if ((code && !spells(file, code - 1, ";") && !spells(file, code - 1, "}")) ||
      map_find(&file->markings, &place.offset, sizeof place.offset))
    return (struct cut){0};
  place = above_task_pragmas(reader, place);
  for (size_t first = token_at(file, place.offset); first--;) {
    const struct token *above = &file->tokens.items[first];
    if (above->role != TOKEN_COMMENT || !above->starts_line ||
        line_end((struct place){file->file, above->end}) < line_start(place))
      break;
    place.offset = above->begin;
  }
  return cut_before(reader, place);
}

static struct cut cut_after(const struct user_file *file, size_t end) {
  size_t next = token_at(file, end);
  while (next < file->tokens.count && !file->tokens.items[next].starts_line &&
         file->tokens.items[next].role == TOKEN_COMMENT)
    next++;
  if (next == file->tokens.count || !file->tokens.items[next].starts_line)
    return (struct cut){0};
  const struct token *last = &file->tokens.items[next - 1];
  const size_t offset = line_end((struct place){file->file, last->end});
  return (struct cut){!has_splice(file, last->end, offset), offset, last->arm};
}

/* libclang leaves the semicolon out of most statements. */
static void add_semicolon(const struct user_file *file, struct statement *statement,
                          const struct statement *following) {
  const size_t next = code_at(file, statement->end);
  if (spells(file, next, ";") &&
      (!following || following->place.offset != file->tokens.items[next].begin))
    statement->end = file->tokens.items[next].end;
}

/* Whether the text up to `end` is finished: a macro may have taken its arguments from beyond. */
static bool ends_cleanly(const struct user_file *file, const struct statement *statement,
                         const struct statement *following) {
  if (following && following->place.file == file->file && following->place.offset < statement->end)
    return false;
  const bool is_sole_arm =
      statement->parent->kind == STATEMENT_IF && statement->kind != STATEMENT_IF;
  if (!is_sole_arm && may_have_else(file, statement->end))
    return false;
  const size_t next = code_at(file, statement->end);
  const bool opens_following = following && next < file->tokens.count &&
                               following->place.offset == file->tokens.items[next].begin;
  return opens_following || !spells(file, next, "(");
}

static const struct statement *previous_sibling(const struct function *function,
                                                const struct statement *statement) {
  const struct statement *previous = function->statements.items[statement->number - 1];
  while (previous != statement->parent && previous->parent != statement->parent)
    previous = previous->parent;
  return previous == statement->parent ? NULL : previous;
}

/* Whether one macro gives both the statement's start and something before it. */
static bool shares_start(const struct function *function, const struct statement *statement) {
  const struct statement *previous = previous_sibling(function, statement);
  if (previous && previous->place.file == statement->place.file)
    return previous->end > statement->place.offset;
  return statement->parent->place.offset >= statement->place.offset;
}

/* Whether one macro gives both the statement's end and the `}` or `while` of its parent. */
static bool shares_end(const struct statement *statement) {
  for (const struct statement *outer = statement->parent; outer; outer = outer->parent) {
    const bool has_tail = (outer->kind == STATEMENT_BLOCK && !outer->is_unwritten) ||
                          (outer->kind == STATEMENT_LOOP && !outer->loop.tests_first);
    if (has_tail)
      return outer->end <= statement->end;
  }
  return true;
}

static const struct statement *following_of(const struct function *function,
                                            const struct statement *statement) {
  const size_t next = (size_t)statement->last + 1;
  return next < function->statements.count ? function->statements.items[next] : NULL;
}

void find_cuts(struct reader *reader, struct function *function) {
  const struct user_file *file = main_file(reader->unit);
  EACH (each, function->statements)
    if ((*each)->place.file == file->file && (*each)->parent)
      add_semicolon(file, (struct statement *)*each, following_of(function, *each));
  EACH (each, function->statements) {
    struct statement *statement = (struct statement *)*each;
    if (statement->place.file != file->file || !statement->parent)
      continue;
    /* A line between a pragma and its statement would take the pragma. */
    if (statement->marking == MARKING_NONE && !shares_start(function, statement))
      statement->before = cut_before(reader, above_task_pragmas(reader, statement->place));
    if (ends_cleanly(file, statement, following_of(function, statement)) && !shares_end(statement))
      statement->after = cut_after(file, statement->end);
  }
}
