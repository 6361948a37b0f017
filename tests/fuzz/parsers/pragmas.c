/* Pragmas, tokens and directives, reached by parsing a small source. */
#include "analyzer/source/parse.h"
#include "tests/fuzz/parsers/fuzzer.h"

/* These would read other files, or ask libclang to crash. */
static const char *const UNWANTED[] = {"include", "import", "embed", "dependency", "__debug"};

static void parse(struct arena *arena, const struct file *file) {
  struct diagnostics diagnostics = {.arena = arena};
  const struct unit *unit = parse_unit(arena, file, &(struct strings){0}, "include", &diagnostics);
  print_all(&diagnostics);
  if (unit)
    EACH (span, unit->skipped)
      REQUIRE(span->begin <= span->end && span->end <= file->size);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  for (size_t index = 0; index < COUNT(UNWANTED); index++)
    if (memmem(bytes, size, UNWANTED[index], strlen(UNWANTED[index])))
      return DISCARD;
  return test_as_file(bytes, size, parse);
}
