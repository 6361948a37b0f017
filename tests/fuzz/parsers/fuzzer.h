/* What the libFuzzer targets share. NAME.c is a target, and seeds/NAME has its first inputs. */
#ifndef TESTS_FUZZ_PARSERS_FUZZER_H
#define TESTS_FUZZ_PARSERS_FUZZER_H

#include "analyzer/base/diagnostic.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

enum { KEEP = 0, DISCARD = -1 };

/* libFuzzer hides stderr, but shows the stack of an abort. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* A terminated copy in a block of its own, where the sanitizer sees a step past either end. */
static inline char *exact_copy(const char *bytes, size_t size) {
  char *copy = calloc(size + 1, 1);
  REQUIRE(copy);
  return memcpy(copy, bytes, size);
}

typedef void file_test(struct arena *arena, const struct file *file);

static inline int test_as_file(const char *bytes, size_t size, file_test *test) {
  struct arena arena = {0};
  char *copy = exact_copy(bytes, size);
  test(&arena, &(struct file){.path = "app.c", .bytes = copy, .size = size});
  free(copy);
  arena_free(&arena);
  return KEEP;
}

static inline void print_all(const struct diagnostics *diagnostics) {
  EACH (diagnostic, *diagnostics) {
    REQUIRE(!diagnostic->place.file || diagnostic->place.offset <= diagnostic->place.file->size);
    print_diagnostic(stderr, diagnostic);
  }
}

#endif
