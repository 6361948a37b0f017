#include "transforms/rewrite/splice.h"

#include "transforms/rewrite/files.h"
#include "transforms/rewrite/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The ending of the line at `offset`, or of the one before if that is the last and has none. */
static const char *ending_near(const struct file *file, size_t offset) {
  const char *newline = memrchr(file->bytes, '\n', line_end((struct place){file, offset}));
  return newline && newline > file->bytes && newline[-1] == '\r' ? "\r\n" : "\n";
}

const struct file *splice_insertions(struct arena *arena, const struct file *file,
                                     struct insertions insertions) {
  struct text text = {.arena = arena};
  size_t copied = 0;
  EACH (insertion, insertions) {
    text_append(&text, file->bytes + copied, insertion->offset - copied);
    text_print(&text, "%s%s", insertion->line, ending_near(file, insertion->offset));
    copied = insertion->offset;
  }
  text_append(&text, file->bytes + copied, file->size - copied);
  return make_file(arena, file->path, text_string(&text), text.length);
}

/* The number of the line that follows, heeding a #line of the user's. */
static size_t next_number(const struct line *line, size_t number) {
  const char *operand = directive_operand(line, "line");
  if (!operand)
    operand = directive_operand(line, "");
  return operand && isdigit((unsigned char)*operand) ? strtoul(operand, NULL, 10) : number + 1;
}

static bool ends_conditional_group(const struct line *line) {
  return directive_operand(line, "else") || directive_operand(line, "elif") ||
         directive_operand(line, "endif");
}

const struct file *splice_for_compiler(struct arena *arena, const struct file *file,
                                       struct insertions insertions) {
  struct text text = {.arena = arena};
  text_append(&text, file->bytes, text_start(file));
  text_print(&text, "#line 1 %s\n", c_literal(arena, file->path));
  const struct lines lines = scan_lines(arena, file);
  size_t number = 1, hidden = 0, inserted = 0;
  bool adrift = false; /* a group that the compiler skips takes our directives with it */
  EACH (line, lines) {
    for (; hidden < file->hidden_lines.count && file->hidden_lines.items[hidden] <= line->start;
         hidden++, number++)
      text_print(&text, "\n");
    if (adrift && !line->continued) {
      text_print(&text, "#line %zu\n", number);
      adrift = false;
    }
    for (; inserted < insertions.count && insertions.items[inserted].offset <= line->start;
         inserted++)
      text_print(&text, "%s\n#line %zu\n", insertions.items[inserted].line, number);
    text_append(&text, file->bytes + line->start, line->end - line->start);
    number = next_number(line, number);
    adrift |= inserted > 0 && ends_conditional_group(line);
  }
  for (; inserted < insertions.count; inserted++)
    text_print(&text, "%s\n", insertions.items[inserted].line);
  return make_file(arena, file->path, text_string(&text), text.length);
}
