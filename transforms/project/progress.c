#include "transforms/project/progress.h"

#include <stdio.h>

enum { LINE_LIMIT = 80 };

static const char BAR[] = "##############################";

/* Spaces cover what was drawn before. With no escape sequence, the bar also suits NO_COLOR. */
static _Atomic int drawn_width;

void show_progress(const char *activity, size_t done, size_t total) {
  const size_t width = sizeof BAR - 1;
  char line[LINE_LIMIT];
  snprintf(line, sizeof line, "weft: %s %zu/%zu [%-*.*s]", activity, done, total, (int)width,
           (int)(width * done / total), BAR);
  drawn_width = fprintf(stderr, "\r%-*s", drawn_width, line) - 1;
}

void erase_progress(void) {
  fprintf(stderr, "\r%*s\r", drawn_width, "");
  drawn_width = 0;
}
