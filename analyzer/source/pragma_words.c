#include "analyzer/source/pragma_words.h"

#include "analyzer/base/text.h"

#include <string.h>
#include <strings.h>

const char *const PRAGMA_WORDS[] = {
    [PRAGMA_OFF] = "off",         [PRAGMA_TASK] = "task",       [PRAGMA_TASKS] = "tasks",
    [PRAGMA_PROCESS] = "process", [PRAGMA_NETWORK] = "network", [PRAGMA_PIPELINE] = "pipeline",
    [PRAGMA_STAGE] = "stage"};
static const char *const HINT_WORDS[] = {"GCC", "clang", "unroll", "nounroll", "ivdep"};
static const char *const FREE_STANDING_WORDS[] = {"message", "once",    "pack",   "weak",
                                                  "mark",    "warning", "region", "endregion"};

enum pragma_word find_pragma_word(const char *spelling) {
  enum pragma_word word = PRAGMA_OFF;
  while (word != PRAGMA_UNKNOWN && !equal(PRAGMA_WORDS[word], spelling))
    word++;
  return word;
}

bool is_hint_word(const char *word) {
  return IS_AMONG(word, HINT_WORDS);
}

bool stands_free(const char *first, const char *second) {
  return IS_AMONG(first, FREE_STANDING_WORDS) ||
         (is_hint_word(first) && equal(second, "diagnostic"));
}

bool is_task_pragma(const char *first, const char *second) {
  return equal(first, "weft") && find_pragma_word(second) != PRAGMA_OFF;
}

/* "weft" with one letter added, lost, changed or moved. */
static bool resembles_weft(const char *word) {
  size_t shared = 0;
  for (const char *letter = "weft"; *letter; letter++)
    shared += strchr(word, *letter) != NULL;
  return strcasecmp(word, "weft") == 0 || (shared >= 3 && strlen(word) <= 5);
}

bool is_meant_for_weft(const char *first, const char *second) {
  return equal(first, "weft") ||
         (resembles_weft(first) && find_pragma_word(second) != PRAGMA_UNKNOWN);
}
