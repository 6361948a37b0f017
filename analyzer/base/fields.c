#include "analyzer/base/fields.h"

#include <math.h>

enum { FORMAT_VERSION = 1 };
static const double REAL_LIMIT = 1e15;

bool fail_sheet(const struct sheet *sheet, const char *pattern, ...) {
  if (!*sheet->has_failed)
    diagnose(sheet->diagnostics, SEVERITY_ERROR, (struct place){0}, "%s: %s%s", sheet->path,
             sheet->owner, FORMATTED(sheet->arena, pattern));
  *sheet->has_failed = true;
  return false;
}

/* ---- Fields ---- */

json_t *field_of(const struct sheet *sheet, const char *field) {
  json_t *value = json_object_get(sheet->object, field);
  return json_is_null(value) ? NULL : value;
}

static const char *hint_for(const json_t *number) {
  return json_is_string(number) ? ", without quotes" : "";
}

int64_t read_whole(const struct sheet *sheet, const char *field, int64_t least, int64_t most,
                   int64_t usual) {
  const json_t *value = field_of(sheet, field);
  const double number = json_is_number(value) ? json_number_value(value) : -1;
  if (number >= (double)least && number <= (double)most && number == floor(number))
    return (int64_t)number;
  if (value)
    fail_sheet(sheet, "\"%s\" must be a whole number from %ld to %ld%s", field, least, most,
               hint_for(value));
  return usual;
}

double read_real(const struct sheet *sheet, const char *field, double least, double usual) {
  const json_t *value = field_of(sheet, field);
  const double number = json_is_number(value) ? json_number_value(value) : -1;
  if (number >= least && number <= REAL_LIMIT)
    return number;
  if (value)
    fail_sheet(sheet, "\"%s\" must be a number from %g to %g%s", field, least, REAL_LIMIT,
               hint_for(value));
  return usual;
}

bool read_flag(const struct sheet *sheet, const char *field) {
  const json_t *value = field_of(sheet, field);
  if (value && !json_is_boolean(value))
    fail_sheet(sheet, "\"%s\" must be true or false", field);
  return json_is_true(value);
}

const char *read_word(const struct sheet *sheet, const char *field) {
  const json_t *value = field_of(sheet, field);
  if (value && !json_string_length(value))
    fail_sheet(sheet, "\"%s\" must be a name in quotes", field);
  return json_string_length(value) ? format(sheet->arena, "%s", json_string_value(value)) : NULL;
}

const char *read_name(const struct sheet *sheet) {
  const char *name = read_word(sheet, "name");
  if (!name)
    fail_sheet(sheet, "it needs a \"name\"");
  return name ? name : "";
}

/* ---- Objects ---- */

static void check_fields(const struct sheet *sheet, const struct strings *fields) {
  json_t *object = sheet->object;
  if (!json_is_object(object))
    fail_sheet(sheet, "this must be an object, as in {\"%s\": ...}", fields->items[0]);
  for (void *field = json_object_iter(object); field; field = json_object_iter_next(object, field))
    if (!has_string(fields, json_object_iter_key(field)))
      fail_sheet(sheet, "%s",
                 describe_unknown(sheet->arena, "field", json_object_iter_key(field), fields));
}

struct sheet open_sheet(struct diagnostics *diagnostics, const struct file *file,
                        const struct strings *fields) {
  struct arena *arena = diagnostics->arena;
  json_t *root = parse_json(diagnostics, file);
  const struct sheet sheet = {diagnostics, arena, file->path, "", root, NEW(arena, bool, !root)};
  const json_t *version = field_of(&sheet, "version");
  if (version && json_number_value(version) != FORMAT_VERSION)
    fail_sheet(&sheet, "this Weft reads only \"version\": %d%s", FORMAT_VERSION, hint_for(version));
  if (fields)
    check_fields(&sheet, fields);
  return sheet;
}

struct sheet inner_sheet(const struct sheet *outer, const char *field,
                         const struct strings *fields) {
  struct sheet inner = *outer;
  inner.owner = format(outer->arena, "%s\"%s\": ", outer->owner, field);
  inner.object = field_of(outer, field);
  if (inner.object)
    check_fields(&inner, fields);
  return inner;
}

bool list_item(const struct sheet *outer, const char *list, size_t index,
               const struct strings *fields, struct sheet *item) {
  const json_t *items = field_of(outer, list);
  if (items && !json_is_array(items))
    fail_sheet(outer, "\"%s\" must be a list, as in [{\"%s\": ...}]", list, fields->items[0]);
  if (*outer->has_failed || index >= json_array_size(items))
    return false;
  *item = *outer;
  item->owner = format(outer->arena, "%sitem %zu of \"%s\": ", outer->owner, index + 1, list);
  item->object = json_array_get(items, index);
  check_fields(item, fields);
  return !*outer->has_failed;
}
