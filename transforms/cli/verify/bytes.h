/* Files of any size, taken a chunk at a time. A function that returns false has set errno. */
#ifndef TRANSFORMS_CLI_VERIFY_BYTES_H
#define TRANSFORMS_CLI_VERIFY_BYTES_H

#include "analyzer/base/diagnostic.h"

#include <sys/types.h>

/* A target that exists is written in place; a new one is private. */
bool copy_file(const char *source, const char *target);
/* Returns how many bytes there were, which is none after an error. */
size_t read_part(const char *path, off_t offset, void *bytes, size_t size);

/* Where two files part. If one is the start of the other, that is at its end. */
struct divergence {
  bool found;
  off_t offset;
  int64_t line; /* from 1 */
};

/* Finds none, and reports an error, if a file cannot be read. */
struct divergence find_divergence(struct diagnostics *diagnostics, const char *first,
                                  const char *second);

/* Whether two files hold the same lines in some order. False if one cannot be read. */
bool have_same_lines(const char *first, const char *second);

#endif
