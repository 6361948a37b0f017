/* The lines cover the file, and a line's code is its text with parts blanked. */
#include "transforms/rewrite/lines.h"
#include "tests/fuzz/parsers/fuzzer.h"

static void check_line(const struct line *line) {
  const size_t length = strlen(line->text);
  REQUIRE(strlen(line->code) == length && length <= line->end - line->start);
  for (size_t index = 0; index < length; index++)
    REQUIRE(line->code[index] == line->text[index] || line->code[index] == ' ');
  const char *operand = directive_operand(line, "include");
  REQUIRE(!operand || (line->text < operand && operand <= line->text + length));
}

static void scan(struct arena *arena, const struct file *file) {
  const struct lines lines = scan_lines(arena, file);
  size_t next = text_start(file);
  EACH (line, lines) {
    REQUIRE(line->start == next && line->end > next);
    next = line->end;
    check_line(line);
  }
  REQUIRE(next == file->size);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  return test_as_file(bytes, size, scan);
}
