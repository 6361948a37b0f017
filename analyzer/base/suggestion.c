#include "analyzer/base/suggestion.h"

#include <ctype.h>
#include <string.h>

enum { LENGTH_LIMIT = 128, NAMES_SHOWN = 8 };

static size_t least(size_t first, size_t second) {
  return first < second ? first : second;
}

/* Letters added, lost, changed or swapped with a neighbour. Case does not count. */
static size_t edit_distance(struct arena *arena, const char *from, const char *to) {
  const size_t rows = strlen(from) + 1, columns = strlen(to) + 1;
  size_t *table = NEW_ARRAY(arena, size_t, rows *columns), *cell = table;
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++, cell++) {
      *cell = row + column;
      if (!row || !column)
        continue;
      const size_t *above = cell - columns;
      const bool differs =
          tolower((unsigned char)from[row - 1]) != tolower((unsigned char)to[column - 1]);
      *cell = least(least(cell[-1], *above) + 1, above[-1] + differs);
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] &&
          from[row - 2] == to[column - 1])
        *cell = least(*cell, (above - columns)[-2] + 1);
    }
  return cell[-1];
}

const char *nearest_word(const char *typed, const struct strings *words) {
  const char *nearest = NULL;
  size_t bound = strlen(typed) / 3 + 2;
  EACH (word, *words) {
    if (strlen(typed) > LENGTH_LIMIT || strlen(*word) > LENGTH_LIMIT)
      continue;
    struct arena scratch = {0};
    const size_t distance = edit_distance(&scratch, typed, *word);
    arena_free(&scratch);
    if (distance < bound) {
      nearest = *word;
      bound = distance;
    }
  }
  return nearest;
}

const char *hint_among(struct arena *arena, const char *typed, const struct strings *words) {
  const char *nearest = nearest_word(typed, words);
  return nearest ? format(arena, "; did you mean '%s'?", nearest) : "";
}

const char *describe_unknown(struct arena *arena, const char *noun, const char *name,
                             const struct strings *known) {
  const char *meant = nearest_word(name, known);
  struct text text = {.arena = arena};
  text_print(&text, "there is no %s '%s'", noun, name);
  if (meant)
    text_print(&text, "; did you mean '%s'?", meant);
  for (size_t index = 0; !meant && index < known->count && index <= NAMES_SHOWN; index++)
    text_print(&text, "%s%s", index ? ", " : "; choose from ",
               index < NAMES_SHOWN ? known->items[index] : "...");
  return text_string(&text);
}
