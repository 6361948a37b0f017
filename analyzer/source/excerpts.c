#include "analyzer/source/excerpts.h"

#include "analyzer/source/clang.h"

/* ---- Loops ---- */

/* Cuts what is in the parentheses at `open` into at most three parts, and returns their number. */
static int split_parentheses(const struct user_file *file, size_t open, struct span parts[3]) {
  int depth = 0, count = 0;
  for (size_t index = open; index < file->tokens.count && count < 3;
       index = next_code(file, index)) {
    const struct token *token = &file->tokens.items[index];
    depth -= spells(file, index, ")") || spells(file, index, "}");
    const bool divides = !depth || (depth == 1 && spells(file, index, ";"));
    if (!divides)
      parts[count] =
          (struct span){parts[count].end ? parts[count].begin : token->begin, token->end};
    count += divides && index != open;
    depth += spells(file, index, "(") || spells(file, index, "{");
    if (!depth)
      return count;
  }
  return 0;
}

bool find_loop_header(const struct unit *unit, const struct statement *loop,
                      struct loop_header *header) {
  const struct user_file *file = main_file(unit);
  const size_t keyword =
      code_at(file, loop->loop.tests_first ? loop->place.offset : last_child(loop)->end);
  const bool is_for = spells(file, keyword, "for");
  if ((!is_for && !spells(file, keyword, "while")) || !spells(file, next_code(file, keyword), "("))
    return false;
  struct span parts[3] = {0};
  const int count = split_parentheses(file, next_code(file, keyword), parts);
  *header = is_for ? (struct loop_header){parts[0], parts[1], parts[2]}
                   : (struct loop_header){.test = parts[0]};
  return count == (is_for ? 3 : 1);
}

/* ---- Names ---- */

struct strings words_in(struct arena *arena, const struct unit *unit, struct span span) {
  const struct user_file *file = main_file(unit);
  /* Any of a macro's definitions may be the one in force. */
  struct reached reached = {.arena = arena, .takes_replaced = true};
  for (size_t index = token_at(file, span.begin); index < token_at(file, span.end); index++)
    if (file->tokens.items[index].role == TOKEN_CODE)
      reach_word(unit->source, &reached, file->tokens.items[index].spelling);
  return reached.words;
}

static bool starts_other_name_space(const char *previous) {
  static const char *const words[] = {".", "->", "struct", "union", "enum", "goto"};
  return IS_AMONG(previous, words);
}

static void note_macro_uses(struct name_uses *uses, const struct macro *macro, const char *name) {
  for (size_t index = 0; index < macro->body.count; index++)
    if (equal(macro->body.items[index], name))
      *(index && starts_other_name_space(macro->body.items[index - 1]) ? &uses->has_namesake
                                                                       : &uses->is_in_macro) = true;
}

/* offsetof() takes the name of a member without its dot. */
static void note_argument(struct name_uses *uses, struct strings call) {
  uses->has_namesake |= has_string(&call, "offsetof");
  uses->may_be_quoted |= has_string(&call, "#") || has_string(&call, "##") ||
                         has_string(&call, "assert") || has_string(&call, "offsetof");
}

static bool quotes_arguments(struct arena *arena, const struct unit *unit, const char *name) {
  struct reached reached = {.arena = arena, .takes_replaced = true};
  reach_word(unit->source, &reached, name);
  return has_reached(&reached, "#") || has_reached(&reached, "assert");
}

/* A macro's arguments are expanded before it hands them to another. */
static bool hands_to_quoter(const struct unit *unit, struct reached *reached, const char *name) {
  void **slot = map_name_slot(reached->arena, &reached->seen, name);
  const struct macro *macro = *slot ? NULL : map_find_name(&unit->source->macros, name);
  for (*slot = reached; macro; macro = macro->earlier)
    EACH (word, macro->body) {
      const bool is_call = word + 2 < macro->body.items + macro->body.count && equal(word[1], "(");
      if (is_call && equal(word[2], "__LINE__"))
        continue;
      if ((is_call && macro->parameter_count > 0 &&
           quotes_arguments(reached->arena, unit, *word)) ||
          hands_to_quoter(unit, reached, *word))
        return true;
    }
  return false;
}

static bool quotes_late(struct arena *arena, const struct unit *unit, struct span span) {
  const struct user_file *file = main_file(unit);
  struct reached reached = {.arena = arena};
  for (size_t index = code_at(file, span.begin); index < token_at(file, span.end);
       index = next_code(file, index))
    if (hands_to_quoter(unit, &reached, file->tokens.items[index].spelling))
      return true;
  return false;
}

struct name_uses find_name_uses(struct arena *arena, const struct unit *unit, struct span span,
                                const char *name) {
  const struct user_file *file = main_file(unit);
  struct name_uses uses = {.is_macro = is_users(map_find_name(&unit->source->macros, name))};
  struct span call = {0};
  const char *previous = "";
  for (size_t index = code_at(file, span.begin); index < token_at(file, span.end);
       index = next_code(file, index)) {
    const struct token *token = &file->tokens.items[index];
    if (token->begin >= call.end && expansion_at(file, token->begin))
      call = *expansion_at(file, token->begin);
    if (equal(token->spelling, name) && starts_other_name_space(previous)) {
      uses.has_namesake = true;
      uses.is_called_as_member |= spells(file, next_code(file, index), "(");
    } else if (equal(token->spelling, name)) {
      APPEND(arena, &uses.offsets, token->begin);
      if (token->begin < call.end)
        note_argument(&uses, words_in(arena, unit, call));
      uses.is_quoted_late |= token->begin < call.end && quotes_late(arena, unit, call);
    }
    previous = token->spelling;
  }
  const struct strings words = words_in(arena, unit, span);
  EACH (word, words)
    for (const struct macro *macro = map_find_name(&unit->source->macros, *word); macro;
         macro = macro->earlier)
      note_macro_uses(&uses, macro, name);
  uses.is_quoted_late |= uses.is_in_macro && quotes_late(arena, unit, span);
  return uses;
}

/* ---- Directives ---- */

/* Conditionals may move with the text if they are whole, and so may pragmas. */
static bool hinders_from_inside(const struct directive *directive, int *depth) {
  *depth += opens_group(directive) - equal(directive->name, "endif");
  return *depth < 0 || (!*depth && starts_with(directive->name, "el")) ||
         (!directive->is_skipped &&
          (changes_macro(directive) || equal(directive->name, "include")));
}

struct place find_hindering_directive(const struct unit *unit, struct span span, size_t home) {
  struct arena scratch = {0};
  const struct strings words = words_in(&scratch, unit, span);
  const size_t first = home < span.begin ? home : span.end;
  const size_t last = home < span.begin ? span.begin : home;
  struct place found = {0}, opening = {0};
  int depth = 0;
  EACH (directive, main_file(unit)->directives) {
    const size_t offset = directive->place.offset;
    const bool is_inside = span.begin <= offset && offset < span.end;
    opening = is_inside && !depth ? directive->place : opening;
    if (is_inside ? hinders_from_inside(directive, &depth)
                  : first <= offset && offset < last && !directive->is_skipped &&
                        changes_macro(directive) &&
                        has_string(&words, directive->words.items[0].spelling))
      found = found.file ? found : directive->place;
  }
  arena_free(&scratch);
  return found.file || !depth ? found : opening;
}
