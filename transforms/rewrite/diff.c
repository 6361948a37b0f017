#include "transforms/rewrite/diff.h"

#include "analyzer/base/map.h"
#include "transforms/rewrite/files.h"
#include "transforms/rewrite/match.h"

#include <string.h>

enum { CONTEXT = 3 };

struct rows {
  LIST(struct diff_row);
};

struct printer {
  struct arena *arena;
  FILE *stream;
  bool coloured;
};

static struct symbols split_lines(struct arena *arena, struct map *spans, const struct file *file) {
  struct symbols lines = {0};
  for (size_t start = 0, end; file && start < file->size; start = end) {
    end = line_end((struct place){file, start});
    void **span = map_slot(arena, spans, file->bytes + start, end - start);
    if (!*span)
      *span = NEW(arena, struct diff_line, file->bytes + start, end - start);
    APPEND(arena, &lines, (struct matched_item){.identity = *span});
  }
  return lines;
}

static struct rows align(struct arena *arena, const struct change *change) {
  struct map spans = {0};
  const struct symbols before = split_lines(arena, &spans, change->before);
  const struct symbols after = split_lines(arena, &spans, change->after);
  match_symbols(before, after);
  struct rows rows = {0};
  for (size_t left = 0, right = 0; left < before.count || right < after.count;) {
    struct diff_row row = {.before = left, .after = right};
    if (left < before.count && (!before.items[left].common || right == after.count)) {
      row.sign = '-';
      row.line = before.items[left++].identity;
    } else {
      row.sign = after.items[right].common ? ' ' : '+';
      left += after.items[right].common;
      row.line = after.items[right++].identity;
    }
    APPEND(arena, &rows, row);
  }
  return rows;
}

static bool is_near_change(struct rows rows, size_t index) {
  for (size_t other = index > CONTEXT ? index - CONTEXT : 0;
       other < rows.count && other <= index + CONTEXT; other++)
    if (rows.items[other].sign != ' ')
      return true;
  return false;
}

struct hunks find_hunks(struct arena *arena, const struct change *change) {
  const struct rows rows = align(arena, change);
  struct hunks hunks = {0};
  for (size_t first = 0, end; first < rows.count; first = end + 1) {
    for (end = first; end < rows.count && is_near_change(rows, end);)
      end++;
    if (end > first)
      APPEND(arena, &hunks, (struct hunk){&rows.items[first], &rows.items[end - 1]});
  }
  return hunks;
}

/* `style` is a terminal's parameter for graphic rendition; NULL is plain. */
static void print_line(const struct printer *printer, const char *style, const char *start,
                       const char *bytes, size_t size) {
  const bool styled = style && printer->coloured;
  if (styled)
    fprintf(printer->stream, "\033[%sm", style);
  fputs(start, printer->stream);
  fwrite(bytes, 1, size, printer->stream);
  fputs(styled ? "\033[m\n" : "\n", printer->stream);
}

static void print_row(const struct printer *printer, const struct diff_row *row) {
  const char *style = row->sign == '+' ? "32" : row->sign == '-' ? "31" : NULL;
  const bool ended = row->line->bytes[row->line->size - 1] == '\n';
  print_line(printer, style, (char[]){row->sign, '\0'}, row->line->bytes, row->line->size - ended);
  if (!ended)
    fputs("\\ No newline at end of file\n", printer->stream);
}

static void print_hunk(const struct printer *printer, const struct hunk *hunk) {
  const struct diff_row *first = hunk->first, *last = hunk->last;
  const size_t before = last->before + (last->sign != '+') - first->before;
  const size_t after = last->after + (last->sign != '-') - first->after;
  /* An empty range is named by the line that precedes it. */
  const char *ranges =
      format(printer->arena, "@@ -%zu,%zu +%zu,%zu @@", first->before + (before > 0), before,
             first->after + (after > 0), after);
  print_line(printer, "36", ranges, "", 0);
  for (const struct diff_row *row = first; row <= last; row++)
    print_row(printer, row);
}

/* git takes no absolute path, no `.` in a path, and no path through a link. */
static const char *patch_path(struct arena *arena, const char *path) {
  const char *shortest = short_path(arena, path);
  return shortest + (*shortest == '/');
}

static void print_name(const struct printer *printer, const char *sign, const char *side,
                       const char *path) {
  const char *name = path ? format(printer->arena, "%s/%s", side, path) : "/dev/null";
  if (strpbrk(name, "\"\\\t\r\n\033"))
    name = c_literal(printer->arena, name);
  else if (strchr(name, ' '))
    name = format(printer->arena, "%s\t", name); /* or what follows a space might be a date */
  print_line(printer, "1", sign, name, strlen(name));
}

/* There is no `diff --git` line: with one, git takes names from the top of the repository, and in
 * a folder below it skips the patch without a word. */
void print_diff(struct arena *arena, FILE *stream, const struct change *change, bool coloured) {
  const struct printer printer = {arena, stream, coloured};
  const char *path = patch_path(arena, change->path);
  print_name(&printer, "--- ", "a", change->before ? path : NULL);
  print_name(&printer, "+++ ", "b", change->after ? path : NULL);
  const struct hunks hunks = find_hunks(arena, change);
  EACH (hunk, hunks)
    print_hunk(&printer, hunk);
}
