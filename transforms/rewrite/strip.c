/* Deleting a line of the user's is worse than refusing the file, so a line counts as Weft's only
 * on several signs together: the file includes a generated header, the line is code of a known
 * form, and it has a partner at the same depth of braces. If a region is still named once those
 * lines are gone, somebody has edited a guard. */
#include "transforms/rewrite/strip.h"

#include "transforms/rewrite/files.h"
#include "transforms/rewrite/forms.h"

#include <ctype.h>
#include <string.h>

struct survey {
  struct diagnostics *diagnostics;
  const struct file *file;
  struct lines lines;
  bool *inserted; /* for each line */
};

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$' ||
         (unsigned char)character > 0x7F;
}

/* Regions are numbered, as in weft_main_2; no name of the library's is. */
static bool names_region(const struct line *line) {
  for (const char *name = line->code; (name = strstr(name, "weft_")); name++) {
    if (name > line->code && is_name_character(name[-1]))
      continue;
    for (const char *at = name; is_name_character(*at); at++)
      if (*at == '_' && isdigit((unsigned char)at[1]))
        return true;
  }
  return false;
}

static bool report_damage(const struct survey *survey, const struct line *line, const char *what) {
  const size_t indentation = strspn(survey->file->bytes + line->start, " \t");
  const struct place place = {survey->file, line->start + indentation};
  diagnose(survey->diagnostics, SEVERITY_ERROR, place,
           "%s; restore the lines that Weft inserted, or delete them all", what);
  return false;
}

/* ---- The #include lines ---- */

/* NAME.weft.h, if the line includes such a file. */
static const char *included_header(struct arena *arena, const struct line *line) {
  const char *operand = directive_operand(line, "include");
  if (!operand || *operand != '"')
    return NULL;
  const char *name = arena_string(arena, operand + 1, strcspn(operand + 1, "\""));
  return ends_with(name, ".weft.h") && !strchr(name, '/') ? name : NULL;
}

/* The header that a rewrite of this file would include. It has another name than the source's only
 * if the source was renamed, which only guards can show. */
static const char *expected_header(const struct survey *survey) {
  struct arena *arena = survey->diagnostics->arena;
  const char *own =
      format(arena, "%s.weft.h", without_suffix(arena, base_name(survey->file->path)));
  const char *header = NULL;
  bool guarded = false;
  EACH (line, survey->lines) {
    const char *name = included_header(arena, line);
    if (name && (!header || equal(name, own)))
      header = name;
    guarded |= names_region(line);
  }
  return guarded && header ? header : own;
}

static bool has_guard(const struct survey *survey) {
  EACH (line, survey->lines)
    if (names_region(line) && form_opened_by(survey->diagnostics->arena, line))
      return true;
  return false;
}

/* The expected header is Weft's also if it is missing, or if guards need what it no longer holds.
 */
static bool is_our_header(const struct survey *survey, const char *name, const char *expected) {
  struct arena *arena = survey->diagnostics->arena;
  const struct file *header =
      read_file(arena, format(arena, "%s%s", folder_of(arena, survey->file->path), name));
  return (header && is_generated(header)) ||
         (equal(name, expected) && (!header || has_guard(survey)));
}

static bool mark_includes(const struct survey *survey, bool *found) {
  const char *expected = expected_header(survey);
  EACH (line, survey->lines) {
    const char *name = included_header(survey->diagnostics->arena, line);
    if (!name || !is_our_header(survey, name, expected))
      continue;
    if (*line->text != '#' || strlen(directive_operand(line, "include")) != strlen(name) + 2)
      return report_damage(survey, line, "text was added to this line of Weft's");
    survey->inserted[line - survey->lines.items] = *found = true;
  }
  return true;
}

/* ---- The guards ---- */

/* Follows the braces of a line from `depth`. False if they go below `floor`. */
static bool follow_braces(const struct line *line, int *depth, int floor) {
  for (const char *at = line->code; *at; at++) {
    *depth += (*at == '{') - (*at == '}');
    if (*depth < floor)
      return false;
  }
  return true;
}

static const struct line *find_closer(const struct survey *survey, const struct line *opener,
                                      struct guard_form *form) {
  int inside = 0;
  follow_braces(opener, &inside, 0);
  int depth = inside;
  for (const struct line *line = opener + 1; line < survey->lines.items + survey->lines.count;
       line++) {
    if (depth == inside && closes_form(survey->diagnostics->arena, line, form))
      return line;
    if (names_region(line) && depth == inside) /* a pipeline's loop has guards in its body */
      break;
    if (!directive_operand(line, "") && !follow_braces(line, &depth, inside))
      break;
  }
  return NULL;
}

static bool mark_guards(const struct survey *survey) {
  EACH (line, survey->lines) {
    if (survey->inserted[line - survey->lines.items] || !names_region(line))
      continue;
    struct guard_form *form = form_opened_by(survey->diagnostics->arena, line);
    if (!form)
      return report_damage(survey, line, "this guard was edited or reformatted");
    const struct line *closer = has_closer(form) ? find_closer(survey, line, form) : line;
    if (!closer)
      return report_damage(
          survey, line,
          "this guard's closing line is missing or edited, or its braces do not balance");
    survey->inserted[line - survey->lines.items] = true;
    survey->inserted[closer - survey->lines.items] = true;
  }
  return true;
}

static const struct file *without_marked_lines(const struct survey *survey) {
  struct arena *arena = survey->diagnostics->arena;
  struct file *file = NEW(arena, struct file, .path = survey->file->path);
  struct text kept = {.arena = arena};
  text_append(&kept, survey->file->bytes, text_start(survey->file));
  EACH (line, survey->lines) {
    if (survey->inserted[line - survey->lines.items])
      APPEND(arena, &file->hidden_lines, kept.length);
    else
      text_append(&kept, survey->file->bytes + line->start, line->end - line->start);
  }
  file->bytes = text_string(&kept);
  file->size = kept.length;
  if (text_start(file) == text_start(survey->file))
    return file;
  report_damage(survey, survey->lines.items, "this line was put before the byte-order mark");
  return NULL;
}

const struct file *strip_insertions(struct diagnostics *diagnostics, const struct file *stored) {
  static const char sign[] = ".weft.h\"";
  if (!memmem(stored->bytes, stored->size, sign, strlen(sign)))
    return stored;
  const struct lines lines = scan_lines(diagnostics->arena, stored);
  const struct survey survey = {diagnostics, stored, lines,
                                NEW_ARRAY(diagnostics->arena, bool, lines.count)};
  bool rewritten = false;
  if (!mark_includes(&survey, &rewritten))
    return NULL;
  if (!rewritten)
    return stored;
  return mark_guards(&survey) ? without_marked_lines(&survey) : NULL;
}
