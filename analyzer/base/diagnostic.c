#include "analyzer/base/diagnostic.h"

#include <stdlib.h>
#include <string.h>

size_t text_start(const struct file *file) {
  static const char mark[] = "\xEF\xBB\xBF";
  return starts_with(file->bytes, mark) ? strlen(mark) : 0;
}

size_t line_start(struct place place) {
  const char *bytes = place.file->bytes;
  const char *newline = memrchr(bytes, '\n', place.offset);
  if (newline)
    return (size_t)(newline + 1 - bytes);
  return place.offset ? text_start(place.file) : 0;
}

size_t line_end(struct place place) {
  const char *bytes = place.file->bytes;
  const char *newline = memchr(bytes + place.offset, '\n', place.file->size - place.offset);
  return newline ? (size_t)(newline + 1 - bytes) : place.file->size;
}

size_t original_line(struct place place) {
  size_t number = 1;
  for (size_t offset = 0; offset < place.offset; offset++)
    number += place.file->bytes[offset] == '\n';
  return number;
}

size_t line_number(struct place place) {
  size_t number = original_line(place);
  EACH (hidden, place.file->hidden_lines)
    number += *hidden <= place.offset;
  return number;
}

const char *file_and_line(struct arena *arena, struct place place) {
  return format(arena, "%s:%zu", place.file->path, line_number(place));
}

void diagnose(struct diagnostics *diagnostics, enum severity severity, struct place place,
              const char *pattern, ...) {
  const char *message = FORMATTED(diagnostics->arena, pattern);
  APPEND(diagnostics->arena, diagnostics,
         (struct diagnostic){severity, place, message, FATE_UNSAID});
}

void tell_fate(struct diagnostics *diagnostics, enum fate fate, enum severity severity,
               struct place place, const char *pattern, ...) {
  const char *message = FORMATTED(diagnostics->arena, pattern);
  APPEND(diagnostics->arena, diagnostics, (struct diagnostic){severity, place, message, fate});
}

bool has_errors(const struct diagnostics *diagnostics) {
  EACH (diagnostic, *diagnostics)
    if (diagnostic->severity == SEVERITY_ERROR)
      return true;
  return false;
}

static void print_excerpt(FILE *stream, struct place place) {
  const char *line = place.file->bytes + line_start(place);
  fprintf(stream, "%5zu | %.*s\n      | ", line_number(place), (int)strcspn(line, "\r\n"), line);
  for (const char *at = line; at < place.file->bytes + place.offset; at++)
    if ((*at & 0xC0) != 0x80) /* one column for each UTF-8 sequence */
      fputc(*at == '\t' ? '\t' : ' ', stream);
  fputs("^\n", stream);
}

const char *severity_word(enum severity severity) {
  static const char *const words[] = {[SEVERITY_NOTE] = "note",
                                      [SEVERITY_REMARK] = "remark",
                                      [SEVERITY_WARNING] = "warning",
                                      [SEVERITY_UNMET] = "warning",
                                      [SEVERITY_ERROR] = "error"};
  return words[severity];
}

void print_diagnostic(FILE *stream, const struct diagnostic *diagnostic) {
  const struct place place = diagnostic->place;
  if (place.file)
    fprintf(stream, "%s:%zu:%zu", place.file->path, line_number(place),
            place.offset - line_start(place) + 1);
  else
    fputs("weft", stream);
  fprintf(stream, ": %s: %s\n", severity_word(diagnostic->severity), diagnostic->message);
  if (place.file)
    print_excerpt(stream, place);
}

void internal_error(const char *what) {
  fprintf(stderr, "weft: internal error: %s\n", what);
  abort();
}
