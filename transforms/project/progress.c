#include "transforms/project/progress.h"

#include <stdio.h>

static const char BAR[] = "##############################";

void show_progress(const char *activity, size_t done, size_t total) {
  const size_t width = sizeof BAR - 1;
  fprintf(stderr, "\rweft: %s %zu/%zu [%-*.*s]\033[K", activity, done, total, (int)width,
          (int)(width * done / total), BAR);
}

void erase_progress(void) {
  fputs("\r\033[K", stderr);
}
