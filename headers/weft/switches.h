/* WEFT_OFF and WEFT_STATS, as both libweft and a deployment on MCAPI read them. */
#ifndef WEFT_SWITCHES_H
#define WEFT_SWITCHES_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WEFT_KEY_SIZE = sizeof "#0123456789abcdef" };

struct weft_substring {
  const char *start;
  size_t length;
};

static inline struct weft_substring weft_whole_string(const char *string) {
  return (struct weft_substring){string, strlen(string)};
}

static inline bool weft_has_suffix(struct weft_substring text, struct weft_substring end) {
  return text.length >= end.length &&
         memcmp(text.start + text.length - end.length, end.start, end.length) == 0;
}

static inline bool weft_same_substrings(struct weft_substring first, struct weft_substring second) {
  return first.length == second.length && weft_has_suffix(first, second);
}

static inline struct weft_substring weft_without_prefix(struct weft_substring name) {
  const struct weft_substring prefix = weft_whole_string("weft_");
  if (name.length < prefix.length || memcmp(name.start, prefix.start, prefix.length) != 0)
    return name;
  return (struct weft_substring){name.start + prefix.length, name.length - prefix.length};
}

/* The item is FILE:LINE, where leading folders of the file may be left out. */
static inline bool weft_names_place(struct weft_substring item, struct weft_substring file,
                                    int line) {
  char suffix[sizeof ":-2147483648"];
  snprintf(suffix, sizeof suffix, ":%d", line);
  if (!weft_has_suffix(item, weft_whole_string(suffix)))
    return false;
  item.length -= strlen(suffix);
  return weft_has_suffix(file, item) &&
         (file.length == item.length || file.start[file.length - item.length - 1] == '/');
}

/* FNV-1a, which takes in the NUL too. */
static inline uint64_t weft_mix_string(uint64_t hash, const char *string) {
  do
    hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
  while (*string++);
  return hash;
}

/* A word for WEFT_OFF that means this region alone. A name may recur in other files, and a path may
 * end another, or hold a comma. */
static inline void weft_make_key(char key[WEFT_KEY_SIZE], const char *name, const char *file,
                                 int line) {
  const uint64_t place =
      weft_mix_string(weft_mix_string(UINT64_C(0xcbf29ce484222325), file), name) + (uint64_t)line;
  snprintf(key, WEFT_KEY_SIZE, "#%016" PRIx64, place);
}

static inline bool weft_is_switched_off(const char *key, const char *name, const char *file,
                                        int line) {
  for (const char *rest = getenv("WEFT_OFF"); rest && *rest;) {
    const struct weft_substring item = {rest, strcspn(rest, ",")};
    if (weft_same_substrings(item, weft_whole_string("1")) ||
        weft_same_substrings(item, weft_whole_string(key)) ||
        weft_same_substrings(weft_without_prefix(item),
                             weft_without_prefix(weft_whole_string(name))) ||
        weft_names_place(item, weft_whole_string(file), line))
      return true;
    rest += item.length;
    rest += strspn(rest, ", ");
  }
  return false;
}

static inline bool weft_are_statistics_on(void) {
  const char *const setting = getenv("WEFT_STATS");
  return setting && *setting && strcmp(setting, "0") != 0;
}

#endif
