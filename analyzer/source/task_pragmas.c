/* `#pragma weft tasks` and `task`: from their text to the functions and statements after them. */
#include "analyzer/source/clang.h"

#include <ctype.h>
#include <string.h>

struct place place_in_pragma(const struct pragma_text *text, const char *at) {
  if (!text->is_verbatim)
    return text->place;
  return (struct place){text->place.file, text->origin + (size_t)(at - text->bytes)};
}

static const char *after_word(const char *at) {
  return name_end(at + strspn(at, " \t"));
}

/* Another build may give the macros among them other values. */
static void note_words(struct reader *reader, const char *clauses) {
  for (const char *at = clauses; *at;) {
    const size_t length = (size_t)(name_end(at) - at);
    if (length && !isdigit((unsigned char)*at))
      APPEND(reader->arena, &reader->unit->source->clause_words,
             arena_string(reader->arena, at, length));
    at += length ? length : 1;
  }
}

static struct task_pragma *pragma_before(const struct reader *reader, struct place place) {
  const struct user_file *file = user_file_at(reader, place);
  return file ? map_find(&file->task_pragmas, &place.offset, sizeof place.offset) : NULL;
}

void add_task_pragma(struct reader *reader, struct user_file *file, struct pragma_text text,
                     size_t next_offset) {
  const char *word = after_word(text.bytes), *rest = after_word(word);
  struct task_pragma **slot = (struct task_pragma **)map_slot(reader->arena, &file->task_pragmas,
                                                              &next_offset, sizeof next_offset);
  struct task_pragma *pragma = NEW(reader->arena, struct task_pragma, .text = text,
                                   .is_scope = rest[-1] == 's', .other = *slot);
  *slot = pragma;
  APPEND(reader->arena, &reader->task_pragmas, pragma);
  rest += strspn(rest, " \t");
  if (!pragma->is_scope) {
    read_clauses(reader, pragma, rest);
    note_words(reader, rest);
  } else if (*rest) {
    diagnose(reader->diagnostics, SEVERITY_ERROR, place_in_pragma(&text, rest),
             "'#pragma weft tasks' takes no clauses; did you mean '#pragma weft task'?");
  }
}

size_t start_of_task_pragmas(const struct reader *reader, struct place place) {
  size_t start = place.offset;
  for (const struct task_pragma *each = pragma_before(reader, place); each; each = each->other)
    start = each->text.place.offset < start ? each->text.place.offset : start;
  return start;
}

bool take_tasks_pragma(struct reader *reader, const struct function *function) {
  bool found = false;
  for (struct task_pragma *each = pragma_before(reader, function->place); each; each = each->other)
    if (each->is_scope) {
      each->taker = function;
      found = true;
    }
  return found;
}

static void give_clauses(struct reader *reader, const struct task_pragma *pragma,
                         struct statement *statement) {
  if (statement->task)
    diagnose(reader->diagnostics, SEVERITY_ERROR, statement->task->place,
             "a statement takes one '#pragma weft task'; put all its clauses there");
  struct clauses *clauses = arena_copy(reader->arena, &pragma->clauses, sizeof *clauses);
  statement->task = clauses;
  if (pragma->sections.count || pragma->cost.begin)
    APPEND(reader->arena, &reader->written_tasks,
           (struct written_task){pragma, reader->function, statement, clauses, false});
}

void take_task_pragmas(struct reader *reader, struct place place, struct statement *statement) {
  for (struct task_pragma *each = pragma_before(reader, place); each; each = each->other) {
    /* Of the statements that one macro gives, only the first follows the pragma. */
    if (each->taker == reader->function || (!each->is_scope && !statement->parent))
      continue;
    each->taker = reader->function;
    if (each->is_scope)
      statement->has_tasks = true;
    else
      give_clauses(reader, each, statement);
  }
}

void report_loose_task_pragmas(struct reader *reader) {
  EACH (each, reader->task_pragmas)
    if (!(*each)->taker)
      diagnose(reader->diagnostics, SEVERITY_ERROR, (*each)->text.place, "%s",
               (*each)->is_scope
                   ? "'#pragma weft tasks' must stand before a block or a function definition"
                   : "'#pragma weft task' must stand before a statement");
}
