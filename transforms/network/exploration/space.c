#include "transforms/network/exploration/space.h"

#include "analyzer/network/network.h"
#include "analyzer/platform/platform.h"
#include "analyzer/platform/timings.h"

#include <stdlib.h>
#include <string.h>

enum { LEVEL_LIMIT = 4096, DIGIT_LIMIT = 15 };
static const char FIFO_PREFIX[] = "fifo:";

struct reader {
  struct diagnostics *diagnostics;
  struct arena *arena;
  const char *text;
  const struct board *board;
  struct axis axis;
};

PRINTF_LIKE(2) static bool fail(const struct reader *reader, const char *pattern, ...) {
  diagnose(reader->diagnostics, SEVERITY_ERROR, (struct place){0}, "--vary %s: %s", reader->text,
           FORMATTED(reader->arena, pattern));
  return false;
}

/* ---- Values ---- */

static bool add_level(struct reader *reader, struct level level) {
  EACH (earlier, reader->axis)
    if (equal(earlier->text, level.text))
      return true;
  APPEND(reader->arena, &reader->axis, level);
  return reader->axis.count <= LEVEL_LIMIT ||
         fail(reader, "that is more than %d values; give the range a step, as in 64..4096*2",
              LEVEL_LIMIT);
}

static bool add_number(struct reader *reader, int64_t number, bool is_multiple) {
  const int most = reader->axis.kind == AXIS_CORES ? PROCESSOR_LIMIT : WEFT_CAPACITY_LIMIT;
  if (reader->axis.kind != AXIS_MACRO && (number < 1 || number > most))
    return fail(reader, "%ld is not from 1 to %d", number, most);
  return add_level(reader,
                   (struct level){format(reader->arena, "%ld%s", number, is_multiple ? "x" : ""),
                                  is_multiple ? LEVEL_MULTIPLE : LEVEL_NUMBER, .number = number});
}

/* Moves past a decimal number, if one is there. */
static bool scan_number(const char **at, int64_t *number) {
  const size_t sign = **at == '-', digits = strspn(*at + sign, "0123456789");
  if (!digits || digits > DIGIT_LIMIT)
    return false;
  *number = strtoll(*at, NULL, 10);
  *at += sign + digits;
  return true;
}

static bool scan_mark(const char **at, const char *mark) {
  const bool is_there = starts_with(*at, mark);
  *at += is_there ? strlen(mark) : 0;
  return is_there;
}

static bool scan_multiple(const struct reader *reader, const char **at) {
  return reader->axis.kind == AXIS_FIFO && scan_mark(at, "x");
}

static bool add_range(struct reader *reader, const char *word) {
  const char *at = word;
  int64_t first = 0, last = 0, step = 1;
  bool is_sound = scan_number(&at, &first);
  const bool is_multiple = scan_multiple(reader, &at);
  is_sound = is_sound && scan_mark(&at, "..") && scan_number(&at, &last) &&
             scan_multiple(reader, &at) == is_multiple;
  const bool multiplies = scan_mark(&at, "*");
  if (multiplies || scan_mark(&at, "+"))
    is_sound = is_sound && scan_number(&at, &step);
  if (!is_sound || *at)
    return fail(reader, "'%s' is not a range such as 0..10, 0..10+2 or 64..4096*2", word);
  if (first > last)
    return fail(reader, "'%s' is empty; a range goes upwards", word);
  if (multiplies ? first < 1 || step < 2 : step < 1)
    return fail(reader, "'%s' never reaches its end", word);
  for (int64_t number = first; add_number(reader, number, is_multiple);
       number = multiplies ? number * step : number + step)
    if (number > (multiplies ? last / step : last - step))
      return true;
  return false;
}

static bool add_automatic(struct reader *reader, const char *word) {
  int domains[2] = {0};
  EACH (domain, reader->board->domains)
    domains[domain->does_io]++;
  const int most = domains[0] ? domains[0] : domains[1];
  int64_t first = 1, last = most;
  const char *at = word + strlen("auto");
  if (scan_mark(&at, ":")) {
    if (!scan_number(&at, &first) || *at || first < 1 || first > most)
      return fail(reader, "'%s' must count the domains to use, of which %s has %d", word,
                  reader->board->name, most);
    last = first;
  }
  for (int64_t count = first; count <= last; count++)
    add_level(reader, (struct level){most > 1 ? format(reader->arena, "auto:%ld", count) : "auto",
                                     LEVEL_AUTOMATIC, .number = count});
  return true;
}

static bool add_value(struct reader *reader, const char *word) {
  const enum axis_kind kind = reader->axis.kind;
  if (!*word)
    return fail(reader, "a value is missing");
  if ((kind == AXIS_FIFO || kind == AXIS_MAPPING) && equal(word, "given"))
    return add_level(reader, (struct level){word, .kind = LEVEL_GIVEN});
  if (kind == AXIS_MAPPING)
    return equal(word, "auto") || starts_with(word, "auto:")
               ? add_automatic(reader, word)
               : add_level(reader, (struct level){word, .kind = LEVEL_WORD});
  if (strstr(word, "..") && *word != '"')
    return add_range(reader, word);
  const char *at = word;
  int64_t number;
  const bool is_number = scan_number(&at, &number), is_multiple = scan_multiple(reader, &at);
  if (is_number && !*at &&
      (kind != AXIS_MACRO || equal(word, format(reader->arena, "%ld", number)))) /* 010 is 8 */
    return add_number(reader, number, is_multiple);
  if (kind == AXIS_MACRO)
    return add_level(reader, (struct level){word, .kind = LEVEL_WORD});
  return fail(reader,
              kind == AXIS_CORES
                  ? "'%s' is not a number of cores"
                  : "'%s' is not a number of bytes, a multiple such as 4x, or 'given'",
              word);
}

/* ---- Axes ---- */

static bool name_axis(struct reader *reader, const char *name) {
  const enum axis_kind kind = equal(name, "cores")             ? AXIS_CORES
                              : equal(name, "mapping")         ? AXIS_MAPPING
                              : starts_with(name, FIFO_PREFIX) ? AXIS_FIFO
                                                               : AXIS_MACRO;
  if (equal(name, "fifo") || equal(name, FIFO_PREFIX))
    return fail(reader, "name the FIFO, as in fifo:NAME, or all of them with 'fifo:*'");
  scan_mark(&name, "-D");
  reader->axis =
      (struct axis){kind, name, .subject = kind == AXIS_FIFO ? name + strlen(FIFO_PREFIX) : NULL};
  return kind != AXIS_MACRO || is_identifier(name) ||
         fail(reader, "'%s' is not cores, mapping, fifo:NAME or a macro's name", name);
}

bool add_axis(struct diagnostics *diagnostics, struct space *space, const char *text,
              const struct board *board) {
  struct arena *arena = diagnostics->arena;
  struct reader reader = {diagnostics, arena, text, .board = board};
  const char *at = strchr(text, '=');
  if (!at)
    return fail(&reader, "this takes WHAT=VALUES, as in cores=1..4 or SIZE=8,16");
  if (!name_axis(&reader, arena_string(arena, text, (size_t)(at - text))))
    return false;
  EACH (earlier, *space)
    if (equal(earlier->name, reader.axis.name))
      return fail(&reader, "%s is varied twice; put all its values in one list", earlier->name);
  while (*at++) {
    const size_t length = strcspn(at, ",");
    if (!add_value(&reader, arena_string(arena, at, length)))
      return false;
    at += length;
  }
  APPEND(arena, space, reader.axis);
  return true;
}

/* ---- Points ---- */

double count_points(const struct space *space) {
  double count = 1;
  EACH (axis, *space)
    count *= (double)axis->count;
  return count;
}

const struct level *level_on(const struct space *space, const int *positions, enum axis_kind kind) {
  EACH (axis, *space)
    if (axis->kind == kind)
      return &axis->items[positions[axis - space->items]];
  return NULL;
}

bool covers_fifo(struct arena *arena, const struct axis *axis, const char *name) {
  return equal(axis->subject, "*") || equal(axis->subject, name) ||
         equal(axis->subject, stem_of(arena, name));
}

void add_macro_flags(struct arena *arena, const struct space *space, const int *positions,
                     struct strings *flags) {
  EACH (axis, *space)
    if (axis->kind == AXIS_MACRO)
      APPEND(
          arena, flags,
          format(arena, "-D%s=%s", axis->name, axis->items[positions[axis - space->items]].text));
}
