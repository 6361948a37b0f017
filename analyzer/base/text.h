/* Growing text in an arena. */
#ifndef ANALYZER_BASE_TEXT_H
#define ANALYZER_BASE_TEXT_H

#include "analyzer/base/arena.h"

#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Start with {.arena = arena}. */
struct text {
  struct arena *arena;
  char *bytes;
  size_t length, capacity;
  int depth; /* of text_line()'s indentation */
};

void text_append(struct text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_print(struct text *text, const char *pattern, ...);
/* An indented line. One that starts with `}` is a level out, and one that ends with `{` takes the
 * following lines a level in. */
PRINTF_LIKE(2) void text_line(struct text *text, const char *pattern, ...);
/* Prints `separator` first, unless the text is empty. */
PRINTF_LIKE(3) void text_join(struct text *text, const char *separator, const char *pattern, ...);
/* The same, with `line_break` for the separator's last space where the line gets too long. */
void text_flow(struct text *text, const char *separator, const char *line_break, const char *item);
__attribute__((returns_nonnull)) const char *text_string(const struct text *text);

PRINTF_LIKE(2)
__attribute__((returns_nonnull)) char *format(struct arena *arena, const char *pattern, ...);
__attribute__((format(printf, 2, 0), returns_nonnull)) char *
format_list(struct arena *arena, const char *pattern, va_list arguments);

/* Formats the variable arguments of the function that uses it. */
#define FORMATTED(arena, pattern)                                                                  \
  __extension__({                                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, pattern);                                                                  \
    char *formatted = format_list(arena, pattern, arguments);                                      \
    va_end(arguments);                                                                             \
    formatted;                                                                                     \
  })

/* Any bytes as a C string literal, quotes included. It is also safe inside a comment. */
const char *c_literal(struct arena *arena, const char *string);

/* "1 stage", "2 stages". */
const char *counted(struct arena *arena, int count, const char *noun);

bool equal(const char *first, const char *second);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
bool is_identifier(const char *name);

/* A part of a string. */
struct phrase {
  const char *begin, *end;
};

/* Without the white space and NULs at either end. */
struct phrase trim(const char *begin, const char *end);
const char *phrase_string(struct arena *arena, struct phrase phrase);

/* An array of strings as a list; and such a list, written out. */
#define STRINGS_OF(array)                                                                          \
  (&(struct strings){.items = (const char **)(array), .count = COUNT(array)})
#define WORDS(...) STRINGS_OF(((const char *[]){__VA_ARGS__}))
#define IS_AMONG(word, array) has_string(STRINGS_OF(array), word)

bool has_string(const struct strings *strings, const char *wanted);
/* Unless it is there already. */
void add_string(struct arena *arena, struct strings *strings, const char *string);
void sort_strings(struct strings *strings);

/* The same on every machine. For telling versions apart, not for security. */
uint64_t fingerprint(const char *bytes, size_t length);

#endif
