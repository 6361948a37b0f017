#include "transforms/cli/compiler/words.h"

#include "transforms/rewrite/files.h"

#include <ctype.h>

/* Response files may name each other in a circle. The compiler reports what is left of that. */
enum { RESPONSE_FILE_LIMIT = 2000 };

void add_words(struct arena *arena, struct strings *list, const char *const *words, size_t count) {
  for (size_t index = 0; index < count; index++)
    APPEND(arena, list, words[index]);
}

struct strings joined_words(struct arena *arena, struct strings first, struct strings second) {
  struct strings both = {0};
  add_words(arena, &both, first.items, first.count);
  add_words(arena, &both, second.items, second.count);
  return both;
}

/* Returns where the word ends. */
static const char *read_word(const char *at, struct text *word) {
  for (char quote = '\0'; *at && (quote || !isspace((unsigned char)*at)); at++) {
    if (*at == '\\' && at[1])
      text_append(word, ++at, 1);
    else if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else
      text_append(word, at, 1);
  }
  return at;
}

struct strings split_words(struct arena *arena, const char *text) {
  struct strings words = {0};
  while (*text) {
    if (isspace((unsigned char)*text)) {
      text++;
      continue;
    }
    struct text word = {.arena = arena};
    text = read_word(text, &word);
    APPEND(arena, &words, text_string(&word));
  }
  return words;
}

static void expand(struct arena *arena, const char *folder, struct strings words,
                   struct strings *expanded, int *files_left) {
  EACH (word, words) {
    const struct file *file =
        **word == '@' && *files_left ? read_file(arena, path_from(arena, folder, *word + 1)) : NULL;
    if (file) {
      --*files_left;
      expand(arena, folder, split_words(arena, file->bytes), expanded, files_left);
    } else {
      APPEND(arena, expanded, *word);
    }
  }
}

struct strings expand_response_files(struct arena *arena, const char *folder,
                                     struct strings words) {
  struct strings expanded = {0};
  int files_left = RESPONSE_FILE_LIMIT;
  expand(arena, folder, words, &expanded, &files_left);
  return expanded;
}
