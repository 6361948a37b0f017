/* A progress bar on standard error, which must be a terminal. Any thread may draw it. */
#ifndef TRANSFORMS_PROJECT_PROGRESS_H
#define TRANSFORMS_PROJECT_PROGRESS_H

#include <stddef.h>

void show_progress(const char *activity, size_t done, size_t total);
void erase_progress(void);

#endif
