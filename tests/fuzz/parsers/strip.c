/* Stripping only deletes whole lines, or refuses with a place, and leaves nothing more to strip. */
#include "transforms/rewrite/strip.h"
#include "tests/fuzz/parsers/fuzzer.h"
#include "transforms/rewrite/files.h"

static void check_only_lines_went(const struct file *stored, const struct file *stripped) {
  size_t from = 0, to = 0;
  EACH (hidden, stripped->hidden_lines) {
    REQUIRE(memcmp(stored->bytes + from, stripped->bytes + to, *hidden - to) == 0);
    from = line_end((struct place){stored, from + *hidden - to});
    to = *hidden;
  }
  REQUIRE(stored->size - from == stripped->size - to);
  REQUIRE(memcmp(stored->bytes + from, stripped->bytes + to, stripped->size - to) == 0);
}

static void strip(struct arena *arena, const struct file *stored) {
  struct diagnostics diagnostics = {.arena = arena};
  const struct file *stripped = strip_insertions(&diagnostics, stored);
  print_all(&diagnostics);
  if (!stripped) {
    REQUIRE(has_errors(&diagnostics) && diagnostics.items[0].place.file);
    return;
  }
  check_only_lines_went(stored, stripped);
  REQUIRE(same_bytes(strip_insertions(&diagnostics, stripped), stripped));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  return test_as_file(bytes, size, strip);
}
