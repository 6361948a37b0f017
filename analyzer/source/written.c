#include "analyzer/source/written.h"

#include "analyzer/source/clang.h"

bool text_mentions(const struct unit *unit, struct span span, const char *name) {
  const struct user_file *file = main_file(unit);
  for (size_t index = token_at(file, span.begin); index < token_at(file, span.end); index++) {
    const struct token *token = &file->tokens.items[index];
    if (equal(token->spelling, name) && !equal(token[-1].spelling, ".") &&
        !equal(token[-1].spelling, "->"))
      return true;
  }
  return false;
}

bool has_skipped_text(const struct unit *unit, struct span span) {
  EACH (skipped, unit->skipped)
    if (skipped->begin < span.end && span.begin < skipped->end)
      return true;
  return false;
}

bool has_loose_brace(const struct unit *unit, struct span span) {
  if (!has_skipped_text(unit, span))
    return false;
  const struct user_file *file = main_file(unit);
  int depth = 0;
  for (size_t index = token_at(file, span.begin), end = token_at(file, span.end);
       index < end && depth >= 0; index++) {
    const struct token *token = &file->tokens.items[index];
    if (token->role == TOKEN_SKIPPED)
      depth += equal(token->spelling, "{") - equal(token->spelling, "}");
  }
  return depth != 0;
}

bool has_conditional(const struct unit *unit, struct span span) {
  EACH (directive, main_file(unit)->directives)
    if (opens_group(directive) && span.begin <= directive->place.offset &&
        directive->place.offset < span.end)
      return true;
  return false;
}

bool asks_which_compiler(const struct unit *unit) {
  EACH (file, unit->source->files)
    EACH (token, (*file)->tokens)
      if (starts_with(token->spelling, "__GNUC") || starts_with(token->spelling, "__clang"))
        return true;
  return false;
}

bool is_macro(const struct unit *unit, const char *name) {
  const struct macro *macro = map_find_name(&unit->source->macros, name);
  return is_users(macro) && macro->parameter_count < 0;
}
