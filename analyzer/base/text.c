#include "analyzer/base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(struct text *text, const char *bytes, size_t length) {
  if (!length)
    return;
  if (!text->bytes || text->length + length >= text->capacity) {
    text->capacity = 2 * (text->length + length + 1);
    text->bytes =
        memcpy(arena_allocate(text->arena, text->capacity), text_string(text), text->length);
  }
  memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

static void append_string(struct text *text, const char *string) {
  text_append(text, string, strlen(string));
}

char *format_list(struct arena *arena, const char *pattern, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const size_t size = (size_t)vsnprintf(NULL, 0, pattern, again) + 1;
  va_end(again);
  char *result = arena_allocate(arena, size);
  vsnprintf(result, size, pattern, arguments);
  return result;
}

char *format(struct arena *arena, const char *pattern, ...) {
  return FORMATTED(arena, pattern);
}

void text_print(struct text *text, const char *pattern, ...) {
  append_string(text, FORMATTED(text->arena, pattern));
}

void text_join(struct text *text, const char *separator, const char *pattern, ...) {
  if (text->length)
    append_string(text, separator);
  append_string(text, FORMATTED(text->arena, pattern));
}

void text_line(struct text *text, const char *pattern, ...) {
  const char *line = FORMATTED(text->arena, pattern);
  text->depth -= line[0] == '}';
  text_print(text, "%*s%s\n", 2 * text->depth, "", line);
  text->depth += ends_with(line, "{");
}

void text_flow(struct text *text, const char *separator, const char *line_break, const char *item) {
  enum { WIDTH = 84 }; /* leaves room for what callers put before the first line */
  const char *newline = strrchr(text_string(text), '\n');
  if (strlen(newline ? newline : text_string(text)) + strlen(item) > WIDTH)
    separator = format(text->arena, "%.*s%s", (int)strlen(separator) - 1, separator, line_break);
  text_join(text, separator, "%s", item);
}

const char *text_string(const struct text *text) {
  return text->bytes ? text->bytes : "";
}

const char *c_literal(struct arena *arena, const char *string) {
  struct text literal = {.arena = arena};
  for (const char *at = string; *at; at++) {
    const unsigned char byte = (unsigned char)*at;
    const bool makes_trigraph = byte == '?' && at[1] == '?';
    const bool delimits_comment = (byte == '*' && at[1] == '/') || (byte == '/' && at[1] == '*');
    if (byte == '"' || byte == '\\')
      text_print(&literal, "\\%c", byte);
    else if (byte < ' ' || byte > '~' || makes_trigraph || delimits_comment)
      text_print(&literal, "\\%03o", byte);
    else
      text_append(&literal, at, 1);
  }
  return format(arena, "\"%s\"", text_string(&literal));
}

const char *counted(struct arena *arena, int count, const char *noun) {
  return format(arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

bool equal(const char *first, const char *second) {
  return strcmp(first, second) == 0;
}

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
  const size_t length = strlen(string), suffix_length = strlen(suffix);
  return length >= suffix_length && equal(string + length - suffix_length, suffix);
}

bool is_identifier(const char *name) {
  const char *at = name;
  while (isalnum((unsigned char)*at) || *at == '_')
    at++;
  return *name && !*at && !isdigit((unsigned char)*name);
}

static bool is_blank(char byte) {
  return !byte || isspace((unsigned char)byte);
}

struct phrase trim(const char *begin, const char *end) {
  while (begin < end && is_blank(*begin))
    begin++;
  while (begin < end && is_blank(end[-1]))
    end--;
  return (struct phrase){begin, end};
}

const char *phrase_string(struct arena *arena, struct phrase phrase) {
  return arena_string(arena, phrase.begin, (size_t)(phrase.end - phrase.begin));
}

bool has_string(const struct strings *strings, const char *wanted) {
  EACH (string, *strings)
    if (equal(*string, wanted))
      return true;
  return false;
}

void add_string(struct arena *arena, struct strings *strings, const char *string) {
  if (!has_string(strings, string))
    APPEND(arena, strings, string);
}

static int compare_strings(const void *first, const void *second) {
  return strcmp(*(const char *const *)first, *(const char *const *)second);
}

void sort_strings(struct strings *strings) {
  if (strings->count)
    qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}

/* 64-bit FNV-1a. */
uint64_t fingerprint(const char *bytes, size_t length) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t index = 0; index < length; index++)
    hash = (hash ^ (unsigned char)bytes[index]) * 0x100000001b3;
  return hash;
}
