#include "analyzer/source/pragma_words.h"

#include "analyzer/base/suggestion.h"

#include <string.h>
#include <strings.h>

static const char *const TASK_WORDS[] = {"task",    "tasks",    "process",
                                         "network", "pipeline", "stage"};
static const char *const HINT_WORDS[] = {"GCC", "clang", "unroll", "nounroll", "ivdep"};
static const char *const FREE_STANDING_WORDS[] = {"message", "once",    "pack",   "weak",
                                                  "mark",    "warning", "region", "endregion"};

bool is_hint_word(const char *word) {
  return IS_AMONG(word, HINT_WORDS);
}

bool stands_free(const char *first, const char *second) {
  return IS_AMONG(first, FREE_STANDING_WORDS) ||
         (is_hint_word(first) && equal(second, "diagnostic"));
}

bool is_task_pragma(const char *first, const char *second) {
  return equal(first, "weft") && IS_AMONG(second, TASK_WORDS);
}

const char *nearest_weft_word(const char *word) {
  static const char *const words[] = {"off",     "task",     "tasks", "process",
                                      "network", "pipeline", "stage"};
  const char *nearest =
      nearest_word(word, &(struct strings){.items = (const char **)words, .count = COUNT(words)});
  return nearest ? nearest : words[0];
}

bool is_weft_word(const char *word) {
  return equal(word, "off") || is_task_pragma("weft", word);
}

/* "weft" with one letter added, lost, changed or moved. */
static bool resembles_weft(const char *word) {
  size_t shared = 0;
  for (const char *letter = "weft"; *letter; letter++)
    shared += strchr(word, *letter) != NULL;
  return strcasecmp(word, "weft") == 0 || (shared >= 3 && strlen(word) <= 5);
}

bool is_meant_for_weft(const char *first, const char *second) {
  return equal(first, "weft") || (resembles_weft(first) && is_weft_word(second));
}
