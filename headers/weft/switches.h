/* What switches a region off or on: environment variables, and the spellings of macros. Both
 * libweft and a deployment on MCAPI read them with this. */
#ifndef WEFT_SWITCHES_H
#define WEFT_SWITCHES_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NULL if it is unset or empty. */
static inline const char *weft_setting(const char *variable) {
  const char *const setting = getenv(variable);
  return setting && *setting ? setting : NULL;
}

static inline bool weft_is_switch_on(const char *variable) {
  const char *const setting = weft_setting(variable);
  return setting && strcmp(setting, "0") != 0;
}

/* ---- WEFT_STATS ---- */

enum { WEFT_REASON_SIZE = 160 }; /* of why a region fell back */

static inline bool weft_are_statistics_on(void) {
  return weft_is_switch_on("WEFT_STATS");
}

/* ---- WEFT_OFF ---- */

#define WEFT_SWITCHED_OFF "switched off by WEFT_OFF"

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

/* FNV-1a. */
static inline uint64_t weft_mix_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t index = 0; index < size; index++)
    hash = (hash ^ ((const unsigned char *)bytes)[index]) * UINT64_C(0x100000001b3);
  return hash;
}

static inline uint64_t weft_mix_string(uint64_t hash, const char *string) {
  return weft_mix_bytes(hash, string, strlen(string) + 1);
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

/* ---- weft_same_tokens() of region.h ---- */

static inline bool weft_are_spelled_alike(const char *first, const char *second) {
  static const char white_space[] = " \t\n\v\f\r";
  char quote = 0;
  for (bool escaped = false;; first++, second++) {
    if (!quote) {
      first += strspn(first, white_space);
      second += strspn(second, white_space);
    }
    if (*first != *second || !*first)
      return *first == *second;
    if (!quote && (*first == '"' || *first == '\''))
      quote = *first;
    else if (*first == quote && !escaped)
      quote = 0;
    escaped = quote && !escaped && *first == '\\';
  }
}

#endif
