/* The text of `#pragma weft task` and `stage`. Its expressions are only marked out here; sections.c
 * has the parser read them. */
#include "analyzer/base/suggestion.h"
#include "analyzer/source/clang.h"

#include <ctype.h>
#include <string.h>

struct scanner {
  struct reader *reader;
  struct task_pragma *pragma;
};

PRINTF_LIKE(3)
static bool fail(const struct scanner *scanner, const char *at, const char *pattern, ...) {
  struct reader *reader = scanner->reader;
  diagnose(reader->diagnostics, SEVERITY_ERROR, place_in_pragma(&scanner->pragma->text, at), "%s",
           FORMATTED(reader->arena, pattern));
  return false;
}

/* ---- Phrases ---- */

static const char *string_of(const struct scanner *scanner, struct phrase phrase) {
  return phrase_string(scanner->reader->arena, phrase);
}

const char *name_end(const char *at) {
  while (isalnum((unsigned char)*at) || *at == '_' || *at == '$' || (unsigned char)*at > INT8_MAX)
    at++;
  return at;
}

/* The first `wanted` that is outside brackets, quotes and any `? :`; otherwise the phrase's end. */
static const char *find_outside(struct phrase phrase, char wanted) {
  int depth = 0, questions = 0;
  int quote = 0;
  for (const char *at = phrase.begin; at < phrase.end; at++) {
    if (quote) {
      quote = *at == quote ? 0 : quote;
      at += *at == '\\' && at + 1 < phrase.end;
    } else if (*at == wanted && !depth && !(wanted == ':' && questions)) {
      return at;
    } else if (*at == '"' || *at == '\'') {
      quote = (unsigned char)*at;
    } else {
      depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
      questions += depth ? 0 : (*at == '?') - (*at == ':');
    }
  }
  return phrase.end;
}

/* ---- Sections ---- */

/* Adds the subscript that opens at `open` if it has a colon. Returns its `]`, or NULL. */
static const char *read_subscript(const struct scanner *scanner, struct written_section *section,
                                  const char *open) {
  const char *close = find_outside((struct phrase){open + 1, section->all.end}, ']');
  const char *colon = find_outside((struct phrase){open + 1, close}, ':');
  if (close == section->all.end) {
    fail(scanner, open, "this '[' is not closed");
    return NULL;
  }
  if (colon < close)
    APPEND(
        scanner->reader->arena, &section->ranges,
        (struct written_range){{open, close + 1}, trim(open + 1, colon), trim(colon + 1, close)});
  return close;
}

/* Whether nothing but other ranges follows the first. */
static bool ends_with_ranges(const struct written_section *section) {
  const char *end = section->all.end;
  for (size_t index = section->ranges.count; index--;) {
    const struct phrase brackets = section->ranges.items[index].brackets;
    if (trim(brackets.end, end).begin < end)
      return false;
    end = brackets.begin;
  }
  return true;
}

static bool read_section(const struct scanner *scanner, struct written_section section) {
  if (section.all.begin == section.all.end)
    return fail(scanner, section.all.begin, "expected a variable, or a section such as a[0:n]");
  for (struct phrase rest = section.all; (rest.begin = find_outside(rest, '[')) < rest.end;) {
    const char *close = read_subscript(scanner, &section, rest.begin);
    if (!close)
      return false;
    rest.begin = close + 1;
  }
  if (!ends_with_ranges(&section))
    return fail(scanner, section.all.begin, "a section must end with its range, as in s.a[0:n]");
  APPEND(scanner->reader->arena, &scanner->pragma->sections, section);
  return true;
}

static bool read_list(const struct scanner *scanner, struct phrase list, bool is_read,
                      bool is_written) {
  for (const char *comma = NULL; comma != list.end; list.begin = comma + 1) {
    comma = find_outside(list, ',');
    if (!read_section(scanner, (struct written_section){.all = trim(list.begin, comma),
                                                        .is_read = is_read,
                                                        .is_written = is_written}))
      return false;
  }
  return true;
}

/* ---- Clauses ---- */

static bool read_in(const struct scanner *scanner, struct phrase value) {
  return read_list(scanner, value, true, false);
}

static bool read_out(const struct scanner *scanner, struct phrase value) {
  return read_list(scanner, value, false, true);
}

static bool read_inout(const struct scanner *scanner, struct phrase value) {
  return read_list(scanner, value, true, true);
}

static bool read_name(const struct scanner *scanner, struct phrase value) {
  scanner->pragma->clauses.name = string_of(scanner, value);
  return (value.begin < value.end && name_end(value.begin) == value.end) ||
         fail(scanner, value.begin, "a task's name is an identifier, as in name(blur)");
}

static bool read_placement(const struct scanner *scanner, struct phrase value) {
  const char *word = string_of(scanner, value);
  scanner->pragma->clauses.placement = equal(word, "gpu") ? PLACED_ON_GPU : PLACED_ON_CPU;
  return equal(word, "cpu") || equal(word, "gpu") ||
         fail(scanner, value.begin, "'on' takes cpu or gpu, not '%s'", word);
}

static bool read_cost(const struct scanner *scanner, struct phrase value) {
  scanner->pragma->cost = value;
  return value.begin < value.end ||
         fail(scanner, value.begin, "'cost' takes microseconds, as in cost(250)");
}

static bool read_replicas(const struct scanner *scanner, struct phrase value) {
  scanner->pragma->replicas = value;
  return value.begin < value.end ||
         fail(scanner, value.begin, "'replicate' takes a number, as in replicate(2)");
}

/* Only a stage takes the last. */
static const struct clause_form {
  const char *name;
  bool (*read)(const struct scanner *scanner, struct phrase value); /* NULL: it takes no value */
  bool may_repeat;
} FORMS[] = {{"name", read_name, false},    {"in", read_in, true},
             {"out", read_out, true},       {"inout", read_inout, true},
             {"on", read_placement, false}, {"cost", read_cost, false},
             {"reassociate", NULL, false},  {"replicate", read_replicas, false}};

static const struct clause_form *find_form(const struct scanner *scanner, struct phrase word) {
  struct arena *arena = scanner->reader->arena;
  const char *name = string_of(scanner, word);
  struct strings names = {0};
  struct text all = {.arena = arena};
  const struct clause_form *end = FORMS + COUNT(FORMS) - (scanner->pragma->word != PRAGMA_STAGE);
  for (const struct clause_form *form = FORMS; form < end; form++) {
    if (equal(form->name, name))
      return form;
    APPEND(arena, &names, form->name);
    text_join(&all, form + 1 < end ? ", " : " and ", "%s", form->name);
  }
  const char *meant = nearest_word(name, &names);
  if (!*name)
    fail(scanner, word.begin, "expected a clause, not '%c'", *word.begin);
  else if (meant)
    fail(scanner, word.begin, "unknown clause '%s'; did you mean '%s'?", name, meant);
  else
    fail(scanner, word.begin, "unknown clause '%s'; there are %s", name, text_string(&all));
  return NULL;
}

/* Takes the clause's parentheses, if it needs them, off the start of `rest`. */
static bool read_value(const struct scanner *scanner, const struct clause_form *form,
                       struct phrase *rest) {
  const char *open = trim(rest->begin, rest->end).begin;
  if (!form->read) {
    scanner->pragma->clauses.reassociates = true;
    return *open != '(' || fail(scanner, open, "'%s' takes no value", form->name);
  }
  if (*open != '(')
    return fail(scanner, rest->begin, "expected '(' after '%s'", form->name);
  const char *close = find_outside((struct phrase){open + 1, rest->end}, ')');
  if (close == rest->end)
    return fail(scanner, open, "the brackets of '%s' do not match", form->name);
  rest->begin = close + 1;
  return form->read(scanner, trim(open + 1, close));
}

void read_clauses(struct reader *reader, struct task_pragma *pragma, const char *start) {
  const struct scanner scanner = {reader, pragma};
  bool seen[COUNT(FORMS)] = {false};
  pragma->clauses =
      (struct clauses){.place = pragma->text.place, .microseconds = -1, .replicas = 1};
  struct phrase rest = {start, start + strlen(start)};
  while (*(rest.begin += strspn(rest.begin, " \t,"))) {
    const struct phrase word = {rest.begin, name_end(rest.begin)};
    const struct clause_form *form = find_form(&scanner, word);
    if (form && seen[form - FORMS] && !form->may_repeat) {
      fail(&scanner, word.begin, "'%s' is given twice", form->name);
      return;
    }
    rest.begin = word.end;
    if (!form || !read_value(&scanner, form, &rest))
      return;
    seen[form - FORMS] = true;
  }
}
