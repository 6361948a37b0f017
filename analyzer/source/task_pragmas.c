/* The pragmas of tasks, networks and pipelines: from their text to the code after them. */
#include "analyzer/source/clang.h"

#include <ctype.h>
#include <string.h>

static const struct {
  const char *word, *subject, *hint;
} PRAGMAS[] = {
    [PRAGMA_TASK] = {"task", "a statement", ""},
    [PRAGMA_TASKS] = {"tasks", "a block or a function definition",
                      "; did you mean '#pragma weft task'?"},
    [PRAGMA_PROCESS] = {"process", "a function", ""},
    [PRAGMA_NETWORK] = {"network", "a block in braces, inside a function", ""},
    [PRAGMA_PIPELINE] = {"pipeline", "a loop", ""},
    [PRAGMA_STAGE] = {"stage", "a statement of the body of a '#pragma weft pipeline' loop", ""},
};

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

static enum pragma_word word_at(struct arena *arena, const char *at) {
  at += strspn(at, " \t");
  const char *spelling = arena_string(arena, at, (size_t)(name_end(at) - at));
  enum pragma_word word = PRAGMA_STAGE;
  while (word != PRAGMA_TASK && !equal(PRAGMAS[word].word, spelling))
    word--;
  return word;
}

void add_task_pragma(struct reader *reader, struct user_file *file, struct pragma_text text,
                     size_t next_offset) {
  const char *word = after_word(text.bytes), *rest = after_word(word);
  struct task_pragma **slot = (struct task_pragma **)map_slot(reader->arena, &file->task_pragmas,
                                                              &next_offset, sizeof next_offset);
  struct task_pragma *pragma = NEW(reader->arena, struct task_pragma, .text = text,
                                   .word = word_at(reader->arena, word), .other = *slot);
  *slot = pragma;
  APPEND(reader->arena, &reader->task_pragmas, pragma);
  rest += strspn(rest, " \t");
  if (pragma->word == PRAGMA_TASK || pragma->word == PRAGMA_STAGE) {
    read_clauses(reader, pragma, rest);
    note_words(reader, rest);
  } else if (*rest) {
    diagnose(reader->diagnostics, SEVERITY_ERROR, place_in_pragma(&text, rest),
             "'#pragma weft %s' takes no clauses%s", PRAGMAS[pragma->word].word,
             PRAGMAS[pragma->word].hint);
  }
}

size_t start_of_task_pragmas(const struct reader *reader, struct place place) {
  size_t start = place.offset;
  for (const struct task_pragma *each = pragma_before(reader, place); each; each = each->other)
    start = each->text.place.offset < start ? each->text.place.offset : start;
  return start;
}

bool take_function_pragma(struct reader *reader, const struct function *function,
                          struct place place, enum pragma_word word) {
  bool found = false;
  for (struct task_pragma *each = pragma_before(reader, place); each; each = each->other)
    if (each->word == word) {
      each->taker = function;
      found = true;
    }
  return found;
}

static void give_clauses(struct reader *reader, const struct task_pragma *pragma,
                         struct statement *statement) {
  const struct clauses **slot = pragma->word == PRAGMA_STAGE ? &statement->stage : &statement->task;
  if (*slot)
    diagnose(reader->diagnostics, SEVERITY_ERROR, (*slot)->place,
             "a statement takes one '#pragma weft %s'; put all its clauses there",
             PRAGMAS[pragma->word].word);
  struct clauses *clauses = arena_copy(reader->arena, &pragma->clauses, sizeof *clauses);
  *slot = clauses;
  if (pragma->sections.count || pragma->cost.begin || pragma->replicas.begin)
    APPEND(reader->arena, &reader->written_tasks,
           (struct written_task){pragma, reader->function, statement, clauses, false});
}

static bool fits(enum pragma_word word, const struct statement *statement) {
  const struct statement *body = statement->parent;
  if (word == PRAGMA_PIPELINE)
    return statement->kind == STATEMENT_LOOP;
  if (word == PRAGMA_STAGE)
    return body && body->kind == STATEMENT_BLOCK && body->parent && body->parent->is_pipeline;
  if (word == PRAGMA_NETWORK)
    return statement->parent && statement->kind == STATEMENT_BLOCK;
  return word == PRAGMA_TASKS || (word == PRAGMA_TASK && statement->parent);
}

void take_task_pragmas(struct reader *reader, struct place place, struct statement *statement) {
  for (struct task_pragma *each = pragma_before(reader, place); each; each = each->other) {
    /* Of the statements that one macro gives, only the first follows the pragma. */
    if (each->taker == reader->function || !fits(each->word, statement))
      continue;
    each->taker = reader->function;
    statement->has_tasks |= each->word == PRAGMA_TASKS;
    statement->is_network |= each->word == PRAGMA_NETWORK;
    statement->is_pipeline |= each->word == PRAGMA_PIPELINE;
    if (each->word == PRAGMA_TASK || each->word == PRAGMA_STAGE)
      give_clauses(reader, each, statement);
  }
}

void report_loose_task_pragmas(struct reader *reader) {
  EACH (each, reader->task_pragmas)
    if (!(*each)->taker)
      diagnose(reader->diagnostics, SEVERITY_ERROR, (*each)->text.place,
               "'#pragma weft %s' must stand before %s", PRAGMAS[(*each)->word].word,
               PRAGMAS[(*each)->word].subject);
}
