/* The parser drops gcc's `optimize`, so its options are looked for among the strings. */
#include "analyzer/source/clang.h"
#include "analyzer/source/written.h"

#include <string.h>

static const struct {
  const char *name;
  bool is_about_reals;
} OPTIONS[] = {{"wrapv", false},
               {"no-strict-overflow", false},
               {"no-strict-aliasing", false},
               {"Ofast", true},
               {"fast-math", true},
               {"unsafe-math", true},
               {"associative-math", true},
               {"reciprocal-math", true},
               {"finite-math", true},
               {"rounding-math", true}};

static bool uses_optimize(const struct token *token, const char *unused) {
  (void)unused;
  return token->is_name
             ? equal(token->spelling, "optimize") || equal(token->spelling, "__optimize__")
             : starts_with(token->spelling, "\"GCC optimize");
}

static bool turns_on(const struct token *token, const char *option) {
  const char *found = *token->spelling == '"' ? strstr(token->spelling, option) : NULL;
  return found && !(found - token->spelling > 3 && starts_with(found - 3, "no-"));
}

static bool any_token(const struct source *source, bool (*test)(const struct token *, const char *),
                      const char *word) {
  EACH (file, source->files)
    EACH (token, (*file)->tokens)
      if (test(token, word))
        return true;
  return false;
}

static bool is_real(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->type->kind == TYPE_REAL;
}

void read_own_option(const struct unit *unit) {
  struct source *source = unit->source;
  if (!any_token(source, uses_optimize, NULL))
    return;
  for (size_t index = 0; index < COUNT(OPTIONS) && !source->own_option; index++)
    if (any_token(source, turns_on, OPTIONS[index].name) &&
        (!OPTIONS[index].is_about_reals || any_in_unit(unit, is_real, NULL)))
      source->own_option = OPTIONS[index].name;
}

const char *own_option(const struct unit *unit) {
  return unit->source->own_option;
}
