/* What the JSON reports share. */
#ifndef TRANSFORMS_REPORT_JSON_H
#define TRANSFORMS_REPORT_JSON_H

#include "transforms/report/unicode.h"

json_t *text_as_json(struct arena *arena, const char *bytes);
json_t *texts_as_json(struct arena *arena, struct strings texts);
/* Null if it is negative. */
json_t *integer_or_null(int64_t number);
/* The same object, with "file" and "line" added if the place is known. */
json_t *with_place(struct arena *arena, json_t *object, struct place place);
/* A new object with a "name" and a place. */
json_t *named_at(struct arena *arena, const char *name, struct place place);

#endif
