/* A compiler maps each name once, so the user's own maps are applied here. */
#include "transforms/cli/compiler/prefixes.h"

#include "analyzer/base/text.h"

#include <string.h>

/* The last map that fits counts. */
static const char *mapped(struct arena *arena, const char *folder, const struct strings *words,
                          const char *flag) {
  const char *name = folder;
  EACH (word, *words) {
    if (!starts_with(*word, flag) && !starts_with(*word, "-ffile-prefix-map="))
      continue;
    const char *old = strchr(*word, '=') + 1, *sign = strrchr(old, '=');
    if (sign && strncmp(folder, old, (size_t)(sign - old)) == 0)
      name = format(arena, "%s%s", sign + 1, folder + (sign - old));
  }
  return name;
}

void add_renaming_flags(struct arena *arena, struct strings *command, struct alias alias,
                        const struct strings *words) {
  const char *debug = mapped(arena, alias.original, words, "-fdebug-prefix-map=");
  const char *macro = mapped(arena, alias.original, words, "-fmacro-prefix-map=");
  if (equal(debug, macro)) {
    APPEND(arena, command, format(arena, "-ffile-prefix-map=%s=%s", alias.temporary, debug));
    return;
  }
  APPEND(arena, command, format(arena, "-fdebug-prefix-map=%s=%s", alias.temporary, debug));
  APPEND(arena, command, format(arena, "-fmacro-prefix-map=%s=%s", alias.temporary, macro));
}
