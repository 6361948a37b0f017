/* The words of a response file, quoted again, split into the same words. */
#include "transforms/cli/compiler/words.h"
#include "tests/fuzz/parsers/fuzzer.h"

static const char *quoted(struct arena *arena, const struct strings *words) {
  struct text text = {.arena = arena};
  EACH (word, *words) {
    text_print(&text, "'");
    for (const char *at = *word; *at; at++)
      text_print(&text, "%s%c", strchr("'\\", *at) ? "\\" : "", *at);
    text_print(&text, "' ");
  }
  return text_string(&text);
}

static void split(struct arena *arena, const struct file *file) {
  const struct strings words = split_words(arena, file->bytes);
  const struct strings again = split_words(arena, quoted(arena, &words));
  REQUIRE(again.count == words.count);
  for (size_t index = 0; index < words.count; index++)
    REQUIRE(equal(again.items[index], words.items[index]));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  return test_as_file(bytes, size, split);
}
