/* Lists of arguments. */
#ifndef TRANSFORMS_CLI_COMPILER_WORDS_H
#define TRANSFORMS_CLI_COMPILER_WORDS_H

#include "analyzer/base/arena.h"

void add_words(struct arena *arena, struct strings *list, const char *const *words, size_t count);

#define ADD_WORDS(arena, list, ...)                                                                \
  add_words(arena, list, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))

/* A new list. */
struct strings joined_words(struct arena *arena, struct strings first, struct strings second);

/* Splits as gcc does a response file: at white space, outside quotes and not after a backslash. */
struct strings split_words(struct arena *arena, const char *text);

/* Replaces each @FILE that can be read from `folder` by the words in it. */
struct strings expand_response_files(struct arena *arena, const char *folder, struct strings words);

#endif
