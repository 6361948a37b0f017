/* Attributes. libclang does not name them, so they are looked for in the text of declarations. */
#include "analyzer/source/clang.h"

#include <stdlib.h>
#include <string.h>

/* A declaration as clang would print it, macros expanded and without its body or initializer; or
 * nothing if it has no attribute. */
static const char *attributed_head(struct reader *reader, CXCursor declaration) {
  if (!clang_Cursor_hasAttrs(declaration))
    return "";
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
  const char *head = take_string(reader->arena, clang_getCursorPrettyPrinted(declaration, policy));
  clang_PrintingPolicy_dispose(policy);
  return head;
}

static bool has_attribute(struct arena *arena, const char *head, const char *name) {
  return *head &&
         (strstr(head, format(arena, "((%s", name)) || strstr(head, format(arena, "::%s", name)));
}

bool is_declared_with(struct reader *reader, CXCursor declaration, const char *attribute) {
  const CXCursor first = clang_getCanonicalCursor(declaration);
  return has_attribute(reader->arena, attributed_head(reader, declaration), attribute) ||
         has_attribute(reader->arena, attributed_head(reader, first), attribute);
}

bool has_hidden_uses(struct reader *reader, CXCursor declaration, const char *name) {
  static const char *const attributes[] = {"weak", "alias", "ifunc", "cleanup", "section", "used"};
  const char *head = attributed_head(reader, declaration);
  for (size_t index = 0; index < COUNT(attributes); index++)
    if (has_attribute(reader->arena, head, attributes[index]))
      return true;
  return strstr(head, "asm(") || has_string(&reader->weak_names, name);
}

int64_t stated_alignment(struct reader *reader, CXCursor declaration) {
  enum { PAGE = 4096 };
  const char *head = attributed_head(reader, declaration);
  const char *word = strstr(head, "lignas(") ? strstr(head, "lignas(") : strstr(head, "aligned(");
  if (!word)
    return 0;
  char *end;
  const int64_t number = strtol(strchr(word, '(') + 1, &end, 0);
  return *end == ')' ? number : PAGE;
}

/* GNU's attribute becomes a part of the type. */
bool is_noreturn(struct reader *reader, CXCursor declaration) {
  const char *type = spelling_of_type(reader->arena, clang_getCursorType(declaration));
  const char *head = attributed_head(reader, declaration);
  return ends_with(type, "((noreturn))") || strstr(head, "_Noreturn") || strstr(head, "[[noreturn");
}

/* ---- Weak functions and aliased variables whose declarations do not show it ---- */

/* Whether the tokens, with their macros, hold both `introducer` and the word "weak". */
static bool spell_weak(const struct reader *reader, const struct user_file *file, struct span span,
                       const char *introducer) {
  struct arena scratch = {0};
  struct reached reached = {.arena = &scratch};
  for (size_t index = token_at(file, span.begin); index < token_at(file, span.end); index++) {
    const struct token *token = &file->tokens.items[index];
    if (!index || !equal(token[-1].spelling, "*")) /* a parameter may be called so */
      reach_word(reader->unit->source, &reached, token->spelling);
  }
  const bool found = has_reached(&reached, introducer) &&
                     (has_reached(&reached, "weak") || has_reached(&reached, "__weak__"));
  arena_free(&scratch);
  return found;
}

/* As in WEAK(name), which makes `#pragma weak name`. */
static void read_expansion(struct reader *reader, const struct user_file *file, size_t offset) {
  const struct span *span = expansion_at(file, offset);
  if (span && spell_weak(reader, file, *span, "_Pragma"))
    for (size_t index = token_at(file, span->begin); index < token_at(file, span->end); index++)
      APPEND(reader->arena, &reader->weak_names, file->tokens.items[index].spelling);
}

/* clang drops an attribute that comes after the definition, and gcc heeds it. */
static void read_late_declaration(struct reader *reader, const struct user_file *file,
                                  size_t offset, const char *name) {
  size_t last = token_at(file, offset);
  while (last + 1 < file->tokens.count && !equal(file->tokens.items[last].spelling, ";"))
    last++;
  if (spell_weak(reader, file, (struct span){offset, file->tokens.items[last].end},
                 "__attribute__"))
    APPEND(reader->arena, &reader->weak_names, name);
}

static void read_alias(struct reader *reader, CXCursor variable) {
  static const char opening[] = "alias(\"";
  const char *found = strstr(attributed_head(reader, variable), opening);
  const char *name = found ? found + strlen(opening) : NULL;
  if (name)
    APPEND(reader->arena, &reader->aliased_names,
           arena_string(reader->arena, name, strcspn(name, "\"")));
}

void read_weak_names(struct reader *reader, const struct cursors *top) {
  struct map defined = {0};
  EACH (cursor, *top) {
    if (cursor->kind == CXCursor_VarDecl)
      read_alias(reader, *cursor);
    if (cursor->kind != CXCursor_MacroExpansion && cursor->kind != CXCursor_FunctionDecl)
      continue;
    const struct place place = start_of(reader, *cursor);
    const struct user_file *file = user_file_at(reader, place);
    const char *name = file ? cursor_name(reader->arena, *cursor) : NULL;
    if (file && cursor->kind == CXCursor_MacroExpansion)
      read_expansion(reader, file, place.offset);
    else if (file && clang_isCursorDefinition(*cursor))
      *map_name_slot(reader->arena, &defined, name) = reader;
    else if (file && map_find_name(&defined, name))
      read_late_declaration(reader, file, place.offset, name);
  }
}
