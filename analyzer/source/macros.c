/* Macros: their definitions, and what a use of one may expand to. */
#include "analyzer/source/clang.h"

/* A flag's macro has a place in no file, like a built-in one; only the buffer's name differs. */
static bool is_from_flags(struct reader *reader, CXCursor definition) {
  CXString buffer;
  clang_getPresumedLocation(clang_getCursorLocation(definition), &buffer, NULL, NULL);
  return equal(take_string(reader->arena, buffer), "<command line>");
}

static void read_body(struct reader *reader, struct macro *macro, CXCursor definition) {
  const struct tokens tokens = tokenize(reader, clang_getCursorExtent(definition));
  bool in_parameters = tokens.count > 1 && equal(tokens.items[1].spelling, "(") &&
                       tokens.items[0].end == tokens.items[1].begin;
  macro->parameter_count += in_parameters;
  for (size_t index = 1; index < tokens.count; index++) {
    const struct token *token = &tokens.items[index];
    if (in_parameters)
      macro->parameter_count += token->is_name || equal(token->spelling, "...");
    else if (token->role != TOKEN_COMMENT)
      APPEND(reader->arena, &macro->body, token->spelling);
    in_parameters &= !equal(token->spelling, ")");
  }
}

void read_macro(struct reader *reader, CXCursor definition) {
  struct source *source = reader->unit->source;
  const char *name = cursor_name(reader->arena, definition);
  const struct place place = start_of(reader, definition);
  void **slot = map_name_slot(reader->arena, &source->macros, name);
  const struct macro *earlier = *slot;
  struct macro *macro = *slot =
      NEW(reader->arena, struct macro, .name = name, .parameter_count = -1,
          .from_user = user_file_at(reader, place) != NULL,
          .from_flags = !place.file && is_from_flags(reader, definition),
          .is_redefined = earlier != NULL, .earlier = earlier);
  if (!is_users(macro))
    return;
  macro->from_header = macro->from_user && place.file != reader->unit->file;
  macro->from_flags |= earlier && earlier->from_flags;
  APPEND(reader->arena, &source->users_macros, name);
  read_body(reader, macro, definition);
}

bool is_users(const struct macro *macro) {
  return macro && (macro->from_user || macro->from_flags);
}

void reach_word(const struct source *source, struct reached *reached, const char *word) {
  if (reached->limit && reached->words.count == reached->limit)
    return;
  void **slot = map_name_slot(reached->arena, &reached->seen, word);
  if (*slot)
    return;
  *slot = reached;
  APPEND(reached->arena, &reached->words, word);
  for (const struct macro *macro = map_find_name(&source->macros, word); macro;
       macro = reached->takes_replaced ? macro->earlier : NULL)
    EACH (inner, macro->body)
      reach_word(source, reached, *inner);
}

bool has_reached(const struct reached *reached, const char *word) {
  return map_find_name(&reached->seen, word) != NULL;
}
