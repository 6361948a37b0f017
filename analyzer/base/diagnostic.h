/* Places in source files, and messages about them in gcc's form. */
#ifndef ANALYZER_BASE_DIAGNOSTIC_H
#define ANALYZER_BASE_DIAGNOSTIC_H

#include "analyzer/base/text.h"

#include <stdio.h>

/* The analysis sees a file without the lines that Weft inserted earlier. Messages count them. */
struct file {
  const char *path; /* as the user spelt it */
  const char *bytes;
  size_t size;
  struct {
    LIST(size_t);
  } hidden_lines; /* the offset in `bytes` at which each such line stood, in order */
};

struct place {
  const struct file *file; /* NULL: no place */
  size_t offset;
};

enum severity {
  SEVERITY_NOTE,
  SEVERITY_REMARK,
  SEVERITY_WARNING,
  SEVERITY_UNMET, /* a warning that Weft did not do what it was asked to */
  SEVERITY_ERROR,
};

/* What became of the code at a message's place, if that is what the message is about. */
enum fate { FATE_UNSAID, FATE_REWRITTEN, FATE_LEFT_ALONE };

struct diagnostic {
  enum severity severity;
  struct place place;
  const char *message;
  enum fate fate;
};

/* Messages are collected, so that a command can choose what they mean for it. */
struct diagnostics {
  struct arena *arena;
  LIST(struct diagnostic);
};

/* The offset after any byte-order mark. */
size_t text_start(const struct file *file);
size_t line_start(struct place place);
/* The offset of the next line, or the size of the file. */
size_t line_end(struct place place);
size_t line_number(struct place place);
/* Without the lines that Weft has inserted. */
size_t original_line(struct place place);
/* "FILE:LINE", of a place that has a file. */
const char *file_and_line(struct arena *arena, struct place place);

PRINTF_LIKE(4)
void diagnose(struct diagnostics *diagnostics, enum severity severity, struct place place,
              const char *pattern, ...);
PRINTF_LIKE(5)
void tell_fate(struct diagnostics *diagnostics, enum fate fate, enum severity severity,
               struct place place, const char *pattern, ...);
/* As a message spells it. */
const char *severity_word(enum severity severity);
bool has_errors(const struct diagnostics *diagnostics);
void print_diagnostic(FILE *stream, const struct diagnostic *diagnostic);

/* Ends the program over a fault of Weft's own. */
_Noreturn void internal_error(const char *what);

#endif
