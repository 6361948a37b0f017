/* may_define() finds a name only in a file that has it, and always at the file's start. */
#include "transforms/project/glance.h"
#include "tests/fuzz/parsers/fuzzer.h"

static void glance(struct arena *arena, const struct file *file) {
  struct map names = {0};
  *map_name_slot(arena, &names, "helper") = &names;
  REQUIRE(!may_define(file, &names) || memmem(file->bytes, file->size, "helper", 6));
  const char *text = format(arena, "int helper;%s", file->bytes);
  REQUIRE(may_define(&(struct file){.bytes = text, .size = strlen(text)}, &names));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  return test_as_file(bytes, size, glance);
}
