#include "transforms/rewrite/forms.h"

#include "transforms/translate.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

/* What emit/guard.c and emit/networks print, less its white space. Anything more on such a line is
 * the user's. */
#define NAME "([^[:punct:]]|[_$])+"
#define CALL "weft_" NAME "\\(((&|sizeof\\*+)?" NAME ",?)*\\)"
#define CAST "\\((" NAME "|__typeof__\\(" NAME "\\))\\)"
#define VALUE "(-?[0-9]+|(" CAST ")?weft_(integer|real|pointer)\\([0-9]+\\))"
#define EXIT "((" NAME "=" VALUE "|return" VALUE "?|goto" NAME "|break|continue);)+"
#define EXITS "(" EXIT "|((else)?(if\\(weft_integer\\(0\\)==[0-9]+\\))?\\{" EXIT "\\})+)"
#define THEN "(weft_then\\(" EXITS "\\)|" EXITS ")"
#define TEST "(if\\(!" CALL "\\)\\{|if\\(" CALL "\\)\\{" THEN "\\}else\\{)"

static struct guard_form {
  struct pattern {
    const char *expression;
    bool is_compiled;
    regex_t compiled;
  } opener, closer;
} forms[] = {
    {{.expression = TEST}, {.expression = "\\}"}},
    {{.expression = "\\{" TEST}, {.expression = "\\}\\}"}},
    {{.expression = "if\\(" CALL "\\)gotoweft_" NAME ";"},
     {.expression = "if\\(0\\)\\{weft_" NAME ":(;|" THEN ")\\}"}},
    {.opener = {.expression = "\\{?weft_" NAME "_(processes|address|begin\\(\\);|end\\(\\);\\}?)"}},
};

static const char *without_spaces(struct arena *arena, const char *text, size_t length) {
  char *packed = NEW_ARRAY(arena, char, length + 1), *end = packed;
  for (size_t index = 0; index < length; index++)
    if (!isspace((unsigned char)text[index]))
      *end++ = text[index];
  return packed;
}

static bool matches(struct arena *arena, const struct line *line, struct pattern *pattern) {
  if (line->continued || !ends_with(line->text, GUARD_MARK))
    return false;
  if (!pattern->is_compiled)
    pattern->is_compiled = regcomp(&pattern->compiled, format(arena, "^%s$", pattern->expression),
                                   REG_EXTENDED | REG_NOSUB) == 0;
  const char *packed = without_spaces(arena, line->text, strlen(line->text) - strlen(GUARD_MARK));
  return pattern->is_compiled && regexec(&pattern->compiled, packed, 0, NULL, 0) == 0;
}

struct guard_form *form_opened_by(struct arena *arena, const struct line *line) {
  for (size_t index = 0; index < COUNT(forms); index++)
    if (matches(arena, line, &forms[index].opener))
      return &forms[index];
  return NULL;
}

bool has_closer(const struct guard_form *form) {
  return form->closer.expression;
}

bool closes_form(struct arena *arena, const struct line *line, struct guard_form *form) {
  return matches(arena, line, &form->closer);
}
