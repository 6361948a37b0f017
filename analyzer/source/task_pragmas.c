/* The pragmas of tasks, networks and pipelines: from their text to the code after them. */
#include "analyzer/base/suggestion.h"
#include "analyzer/source/clang.h"

#include <ctype.h>
#include <string.h>

static const char *const SUBJECTS[] = {
    [PRAGMA_TASK] = "a statement",
    [PRAGMA_TASKS] = "a block or a function definition",
    [PRAGMA_PROCESS] = "a function",
    [PRAGMA_NETWORK] = "a block in braces, inside a function",
    [PRAGMA_PIPELINE] = "a loop",
    [PRAGMA_STAGE] = "a statement of the body of a '#pragma weft pipeline' loop",
};

static bool takes_clauses(enum pragma_word word) {
  return word == PRAGMA_TASK || word == PRAGMA_STAGE;
}

struct place place_in_pragma(const struct pragma_text *text, const char *at) {
  if (!text->is_verbatim)
    return text->place;
  return (struct place){text->place.file, text->origin + (size_t)(at - text->bytes)};
}

static const char *after_word(const char *at) {
  at = name_end(at + strspn(at, " \t"));
  return at + strspn(at, " \t");
}

static const char *clauses_of(const struct task_pragma *pragma) {
  return after_word(after_word(pragma->text.bytes));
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
                     const char *word, size_t next_offset) {
  struct task_pragma **slot = (struct task_pragma **)map_slot(reader->arena, &file->task_pragmas,
                                                              &next_offset, sizeof next_offset);
  struct task_pragma *pragma =
      NEW(reader->arena, struct task_pragma, .text = text, .word = find_pragma_word(word),
          .spelling = word, .other = *slot);
  *slot = pragma;
  APPEND(reader->arena, &reader->task_pragmas, pragma);
  const char *rest = clauses_of(pragma);
  if (takes_clauses(pragma->word)) {
    read_clauses(reader, pragma, rest);
    note_words(reader, rest);
  } else if (*rest && pragma->word != PRAGMA_UNKNOWN) {
    diagnose(reader->diagnostics, SEVERITY_ERROR, place_in_pragma(&text, rest),
             "'#pragma weft %s' takes no clauses%s", word,
             pragma->word == PRAGMA_TASKS ? "; did you mean '#pragma weft task'?" : "");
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
    } else if (each->word == PRAGMA_UNKNOWN) {
      add_string(reader->arena, &each->fitting, PRAGMA_WORDS[word]);
    }
  return found;
}

static void give_clauses(struct reader *reader, const struct task_pragma *pragma,
                         struct statement *statement) {
  const struct clauses **slot = pragma->word == PRAGMA_STAGE ? &statement->stage : &statement->task;
  if (*slot)
    diagnose(reader->diagnostics, SEVERITY_ERROR, (*slot)->place,
             "a statement takes one '#pragma weft %s'; put all its clauses there",
             pragma->spelling);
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

static bool is_among_tasks(const struct function *function, const struct statement *statement) {
  while (statement && !statement->has_tasks)
    statement = statement->parent;
  return statement || function->has_tasks;
}

/* A block that is in no region of tasks is more likely to open one than to be a task. */
static void note_fitting_words(struct reader *reader, struct task_pragma *unknown,
                               const struct statement *statement) {
  const bool opens_region = statement->kind == STATEMENT_BLOCK && !*clauses_of(unknown) &&
                            !is_among_tasks(reader->function, statement);
  for (enum pragma_word word = PRAGMA_OFF; word < PRAGMA_UNKNOWN; word++)
    if (word == PRAGMA_OFF || (fits(word, statement) && !(word == PRAGMA_TASK && opens_region)))
      add_string(reader->arena, &unknown->fitting, PRAGMA_WORDS[word]);
}

void take_task_pragmas(struct reader *reader, struct place place, struct statement *statement) {
  for (struct task_pragma *each = pragma_before(reader, place); each; each = each->other) {
    if (each->word == PRAGMA_UNKNOWN)
      note_fitting_words(reader, each, statement);
    /* Of the statements that one macro gives, only the first follows the pragma. */
    if (each->taker == reader->function || !fits(each->word, statement))
      continue;
    each->taker = reader->function;
    statement->has_tasks |= each->word == PRAGMA_TASKS;
    statement->is_network |= each->word == PRAGMA_NETWORK;
    statement->is_pipeline |= each->word == PRAGMA_PIPELINE;
    if (takes_clauses(each->word))
      give_clauses(reader, each, statement);
  }
}

static void report_unknown(struct reader *reader, const struct task_pragma *pragma) {
  const char *word = pragma->spelling, *meant = nearest_word(word, &pragma->fitting);
  meant = meant ? meant : nearest_word(word, STRINGS_OF(PRAGMA_WORDS));
  diagnose(reader->diagnostics, SEVERITY_ERROR, pragma->text.place,
           "unknown pragma 'weft%s%s'; did you mean '#pragma weft %s'?", *word ? " " : "", word,
           meant ? meant : PRAGMA_WORDS[PRAGMA_OFF]);
}

void report_loose_task_pragmas(struct reader *reader) {
  EACH (each, reader->task_pragmas)
    if ((*each)->word == PRAGMA_UNKNOWN)
      report_unknown(reader, *each);
    else if (!(*each)->taker)
      diagnose(reader->diagnostics, SEVERITY_ERROR, (*each)->text.place,
               "'#pragma weft %s' must stand before %s", (*each)->spelling,
               SUBJECTS[(*each)->word]);
}
