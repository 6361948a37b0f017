#include "transforms/report/json_place.h"

#include "transforms/report/unicode.h"

json_t *with_place(struct arena *arena, json_t *object, struct place place) {
  if (place.file) {
    json_object_set_new(object, "file", json_string(as_unicode(arena, place.file->path)));
    json_object_set_new(object, "line", json_integer((json_int_t)line_number(place)));
  }
  return object;
}
