#include "transforms/report/json.h"

json_t *text_as_json(struct arena *arena, const char *bytes) {
  return json_string(as_unicode(arena, bytes));
}

json_t *texts_as_json(struct arena *arena, struct strings texts) {
  json_t *list = json_array();
  EACH (text, texts)
    json_array_append_new(list, text_as_json(arena, *text));
  return list;
}

json_t *integer_or_null(int64_t number) {
  return number < 0 ? json_null() : json_integer(number);
}

json_t *with_place(struct arena *arena, json_t *object, struct place place) {
  if (place.file) {
    json_object_set_new(object, "file", text_as_json(arena, place.file->path));
    json_object_set_new(object, "line", json_integer((json_int_t)line_number(place)));
  }
  return object;
}

json_t *named_at(struct arena *arena, const char *name, struct place place) {
  return with_place(arena, json_pack("{so}", "name", text_as_json(arena, name)), place);
}
