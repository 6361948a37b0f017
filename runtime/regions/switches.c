#include "runtime/regions/switches.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Part of a string. */
struct text {
  const char *start;
  size_t length;
};

static struct text whole(const char *string) {
  return (struct text){string, strlen(string)};
}

static bool ends_with(struct text text, struct text end) {
  return text.length >= end.length &&
         memcmp(text.start + text.length - end.length, end.start, end.length) == 0;
}

static bool same(struct text first, struct text second) {
  return first.length == second.length && ends_with(first, second);
}

static struct text without_prefix(struct text name) {
  const struct text prefix = whole("weft_");
  if (name.length < prefix.length || memcmp(name.start, prefix.start, prefix.length) != 0)
    return name;
  return (struct text){name.start + prefix.length, name.length - prefix.length};
}

/* The item is FILE:LINE, where leading folders of the file may be left out. */
static bool names_place(struct text item, struct text file, int line) {
  char suffix[sizeof ":-2147483648"];
  snprintf(suffix, sizeof suffix, ":%d", line);
  if (!ends_with(item, whole(suffix)))
    return false;
  item.length -= strlen(suffix);
  return ends_with(file, item) &&
         (file.length == item.length || file.start[file.length - item.length - 1] == '/');
}

/* FNV-1a, which takes in the NUL too. */
static uint64_t mix(uint64_t hash, const char *string) {
  do
    hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
  while (*string++);
  return hash;
}

void weft_make_key(char key[WEFT_KEY_SIZE], const char *name, const char *file, int line) {
  const uint64_t place = mix(mix(UINT64_C(0xcbf29ce484222325), file), name) + (uint64_t)line;
  snprintf(key, WEFT_KEY_SIZE, "#%016" PRIx64, place);
}

bool weft_is_switched_off(const char *key, const char *name, const char *file, int line) {
  for (const char *rest = getenv("WEFT_OFF"); rest && *rest;) {
    const struct text item = {rest, strcspn(rest, ",")};
    if (same(item, whole("1")) || same(item, whole(key)) ||
        same(without_prefix(item), without_prefix(whole(name))) ||
        names_place(item, whole(file), line))
      return true;
    rest += item.length;
    rest += strspn(rest, ", ");
  }
  return false;
}

static bool statistics_wanted;

static void read_statistics_switch(void) {
  const char *const setting = getenv("WEFT_STATS");
  statistics_wanted = setting && *setting && strcmp(setting, "0") != 0;
}

bool weft_wants_statistics(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_statistics_switch);
  return statistics_wanted;
}
