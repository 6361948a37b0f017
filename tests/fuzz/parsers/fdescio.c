/* A block that parses names a file, and any frame's path is refused or fits. */
#include "runtime/freia/frames/location.h"
#include "tests/fuzz/parsers/fuzzer.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  struct location location;
  if (!weft_parse_fdescio(bytes, size, "fdin0", &location))
    return KEEP;
  REQUIRE(*location.file && strlen(location.file) <= size && strlen(location.directory) <= size);
  char path[PATH_MAX];
  if (weft_frame_path(&location, location.start, path))
    REQUIRE(*path && strnlen(path, PATH_MAX) < PATH_MAX);
  return KEEP;
}
