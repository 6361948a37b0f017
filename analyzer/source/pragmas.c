/* Pragmas, as directives or through _Pragma, each attached to the token that follows it. */
#include "analyzer/source/clang.h"

#include <string.h>

static const char *word_at(const struct strings *words, size_t index) {
  return index < words->count ? words->items[index] : "";
}

static enum marking classify(struct reader *reader, const struct strings *words,
                             struct place place) {
  const char *first = word_at(words, 0), *second = word_at(words, 1);
  if (equal(first, "weft")) { /* no other word comes here */
    if (words->count > 2)
      diagnose(reader->diagnostics, SEVERITY_ERROR, place,
               "unexpected '%s' after '#pragma weft off'", words->items[2]);
    return MARKING_OFF;
  }
  if (is_meant_for_weft(first, second))
    diagnose(reader->diagnostics, SEVERITY_ERROR, place,
             "unknown pragma '%s'; did you mean '#pragma weft %s'?", first, second);
  if (equal(first, "weak") || equal(first, "redefine_extname"))
    APPEND(reader->arena, &reader->weak_names, second);
  if (stands_free(first, second))
    return MARKING_NONE;
  return !words->count || is_hint_word(first) ? MARKING_HINT : MARKING_FOREIGN;
}

/* Names, and any other character by itself. */
static struct strings words_of(struct arena *arena, const char *text) {
  struct strings words = {0};
  for (const char *end; *(text += strspn(text, " \t")); text = end) {
    end = name_end(text) > text ? name_end(text) : text + 1;
    APPEND(arena, &words, arena_string(arena, text, (size_t)(end - text)));
  }
  return words;
}

/* Of several markings before one token, the strongest counts. */
static void attach(struct reader *reader, struct user_file *file, struct pragma_text text) {
  const struct strings words = words_of(reader->arena, text.bytes);
  const struct place place = text.place;
  const size_t next = code_at(file, place.offset);
  const size_t offset = next < file->tokens.count ? file->tokens.items[next].begin : SIZE_MAX;
  reader->unit->has_pragmas |= equal(word_at(&words, 0), "weft");
  if (is_task_pragma(word_at(&words, 0), word_at(&words, 1))) {
    add_task_pragma(reader, file, text, word_at(&words, 1), offset);
    return;
  }
  const enum marking marking = classify(reader, &words, place);
  struct pragma **slot =
      (struct pragma **)map_slot(reader->arena, &file->markings, &offset, sizeof offset);
  if (*slot && (*slot)->marking >= marking)
    return;
  *slot = NEW(reader->arena, struct pragma, .marking = marking, .place = place);
  if (marking == MARKING_OFF)
    APPEND(reader->arena, &reader->off_pragmas, *slot);
}

/* A copy with its quotes, its comments, its continuations and any prefix, such as L, blanked. */
static const char *text_of_literal(struct arena *arena, const char *literal) {
  char *text = format(arena, "%s", literal);
  if (strchr(text, '"'))
    memset(text, ' ', strcspn(text, "\""));
  for (char *start = text, *end; (start = strstr(start, "/*")) && (end = strstr(start + 2, "*/"));)
    memset(start, ' ', (size_t)(end + 2 - start));
  for (char *at = text; (at = strpbrk(at, "\"\\\r\n"));)
    *at = ' ';
  return text;
}

static struct pragma_text text_of_tokens(struct arena *arena, struct place place,
                                         const struct token *tokens, size_t count) {
  const size_t origin = count ? tokens->begin : place.offset;
  struct text text = {.arena = arena};
  for (const struct token *token = tokens; token < tokens + count; token++) {
    if (token->role == TOKEN_COMMENT)
      continue;
    const size_t column = token->begin - origin;
    text_print(&text, "%*s%s", column > text.length ? (int)(column - text.length) : 0, "",
               token->spelling);
  }
  return (struct pragma_text){text_string(&text), place, origin, true};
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

/* The `count` tokens are a _Pragma, or a macro that gives one. */
static struct pragma_text text_of_operator(struct arena *arena, const struct user_file *file,
                                           const struct token *tokens, size_t count,
                                           const char *literal) {
  const struct place place = {file->file, tokens->begin};
  if (equal(literal, "#") && count > 3 && equal(tokens[2].spelling, "weft")) /* PRAGMA(weft off) */
    return text_of_tokens(arena, place, tokens + 2, count - 3);
  struct pragma_text text = {.bytes = text_of_literal(arena, literal), .place = place};
  for (const struct token *token = tokens; token < tokens + count; token++)
    if (token->spelling == literal) {
      text.origin = token->begin;
      text.is_verbatim = true;
    }
  return text;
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
    attach(reader, file, text_of_operator(reader->arena, file, token, count, literal));
  }
  EACH (directive, file->directives)
    if (!directive->is_skipped && equal(directive->name, "pragma"))
      attach(reader, file,
             text_of_tokens(reader->arena, directive->place, directive->words.items,
                            directive->words.count));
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
