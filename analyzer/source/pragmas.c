/* Pragmas, as directives or through _Pragma, each attached to the token that follows it. */
#include "analyzer/source/clang.h"
#include "analyzer/source/pragma_words.h"

#include <string.h>

static enum marking read_weft_pragma(struct reader *reader, const struct strings *words,
                                     struct place place) {
  const char *word = words->count > 1 ? words->items[1] : "";
  reader->unit->has_pragmas = true;
  if (!equal(words->items[0], "weft"))
    diagnose(reader->diagnostics, SEVERITY_ERROR, place,
             "unknown pragma '%s'; did you mean '#pragma weft %s'?", words->items[0], word);
  else if (!is_weft_word(word))
    diagnose(reader->diagnostics, SEVERITY_ERROR, place,
             "unknown pragma 'weft%s%s'; did you mean '#pragma weft off'?", *word ? " " : "", word);
  else if (!equal(word, "off"))
    diagnose(reader->diagnostics, SEVERITY_UNMET, place,
             "this version of Weft ignores '#pragma weft %s'", word);
  else if (words->count > 2)
    diagnose(reader->diagnostics, SEVERITY_ERROR, place, "unexpected '%s' after '#pragma weft off'",
             words->items[2]);
  return equal(word, "off") ? MARKING_OFF : MARKING_HINT;
}

static enum marking classify(struct reader *reader, const struct strings *words,
                             struct place place) {
  if (!words->count)
    return MARKING_HINT;
  const char *first = words->items[0], *second = words->count > 1 ? words->items[1] : "";
  if (is_meant_for_weft(first, second))
    return read_weft_pragma(reader, words, place);
  if (equal(first, "weak") || equal(first, "redefine_extname"))
    APPEND(reader->arena, &reader->weak_names, second);
  if (stands_free(first, second))
    return MARKING_NONE;
  return is_hint_word(first) ? MARKING_HINT : MARKING_FOREIGN;
}

/* The pragma at `place` ends at `end`. Of several before one token, the strongest counts. */
static void attach(struct reader *reader, struct user_file *file, const struct strings *words,
                   struct place place, size_t end) {
  const enum marking marking = classify(reader, words, place);
  const size_t next = code_at(file, end);
  const size_t offset = next < file->tokens.count ? file->tokens.items[next].begin : SIZE_MAX;
  struct pragma **slot =
      (struct pragma **)map_slot(reader->arena, &file->markings, &offset, sizeof offset);
  if (*slot && (*slot)->marking >= marking)
    return;
  *slot = NEW(reader->arena, struct pragma, .marking = marking, .place = place);
  if (marking == MARKING_OFF)
    APPEND(reader->arena, &reader->off_pragmas, *slot);
}

/* A copy without any prefix, such as L, and with its comments blanked. */
static char *text_of_literal(struct arena *arena, const char *literal) {
  char *text = format(arena, "%s", strchr(literal, '"') ? strchr(literal, '"') : literal);
  for (char *start = text, *end; (start = strstr(start, "/*")) && (end = strstr(start + 2, "*/"));)
    memset(start, ' ', (size_t)(end + 2 - start));
  return text;
}

static struct strings words_of_literal(struct arena *arena, const char *literal) {
  struct strings words = {0};
  char *rest;
  for (char *word = strtok_r(text_of_literal(arena, literal), "\" \t", &rest); word;
       word = strtok_r(NULL, "\" \t", &rest))
    APPEND(arena, &words, word);
  return words;
}

static size_t next_code(const struct user_file *file, size_t index) {
  return index < file->tokens.count ? code_at(file, file->tokens.items[index].end) : index;
}

/* The operand of the _Pragma that is all of a token's meaning, or NULL. */
static const char *pragma_operand(const struct reader *reader, const struct user_file *file,
                                  size_t index, size_t *count) {
  const struct token *token = &file->tokens.items[index];
  if (equal(token->spelling, "_Pragma")) {
    const size_t operand = next_code(file, next_code(file, index)), end = next_code(file, operand);
    *count = end + 1 - index;
    return end < file->tokens.count ? file->tokens.items[operand].spelling : NULL;
  }
  const struct span *call = expansion_at(file, token->begin);
  const struct macro *macro =
      call ? map_find_name(&reader->unit->source->macros, token->spelling) : NULL;
  if (!macro || macro->body.count < 4 || !equal(macro->body.items[0], "_Pragma") ||
      !equal(macro->body.items[macro->body.count - 1], ")") || macro->body.count > 8)
    return NULL;
  *count = token_at(file, call->end) - index;
  return macro->body.items[2];
}

void read_pragmas(struct reader *reader, struct user_file *file) {
  /* Operators go first: to the statements they are then no code, like the directives. */
  for (size_t index = file->tokens.count; index--;) {
    struct token *token = &file->tokens.items[index];
    size_t count;
    const char *literal =
        token->role == TOKEN_CODE ? pragma_operand(reader, file, index, &count) : NULL;
    if (!literal)
      continue;
    for (size_t part = 0; part < count; part++)
      if (token[part].role == TOKEN_CODE)
        token[part].role = TOKEN_DIRECTIVE;
    const struct strings words = words_of_literal(reader->arena, literal);
    attach(reader, file, &words, (struct place){file->file, token->begin}, token->end);
  }
  EACH (directive, file->directives) {
    if (directive->is_skipped || !equal(directive->name, "pragma"))
      continue;
    struct strings words = {0};
    EACH (word, directive->words)
      APPEND(reader->arena, &words, word->spelling);
    attach(reader, file, &words, directive->place, directive->place.offset);
  }
}

enum marking take_marking(struct reader *reader, struct place place) {
  const struct user_file *file = user_file_at(reader, place);
  struct pragma *pragma =
      file ? map_find(&file->markings, &place.offset, sizeof place.offset) : NULL;
  if (!pragma)
    return MARKING_NONE;
  pragma->is_attached = true;
  return pragma->marking;
}

void report_loose_pragmas(struct reader *reader) {
  EACH (pragma, reader->off_pragmas)
    if (!(*pragma)->is_attached)
      diagnose(reader->diagnostics, SEVERITY_ERROR, (*pragma)->place,
               "'#pragma weft off' must stand before a statement or a function definition");
}
