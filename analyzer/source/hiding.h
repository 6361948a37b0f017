/* A guard repeats a file's conditionals further down. A #define or an #undef in between can make
 * one come out the same there, though it first went the other way. */
#ifndef ANALYZER_SOURCE_HIDING_H
#define ANALYZER_SOURCE_HIDING_H

#include "analyzer/source/clang.h"

/* Whether a directive opens a group that holds the rest of a header, and defines its own name. */
bool is_include_guard(const struct user_file *file, const struct directive *directive);

/* Returns a directive before `place` that hides how a group with code in it came out, or NULL. What
 * a group of mere definitions did shows in its macros, and their names go to `witnesses`. */
const struct directive *find_hiding_change(struct arena *arena, const struct source *source,
                                           struct place place, struct strings *witnesses);

/* Returns an #undef before `place` of one of the names whose values the guard tests, or NULL. */
const struct directive *find_hiding_undef(const struct source *source, struct place place,
                                          const struct map *names);

#endif
