#include "analyzer/base/json.h"

#include <stdlib.h>

json_t *parse_json(struct diagnostics *diagnostics, const struct file *file) {
  const size_t start = text_start(file);
  json_error_t error;
  json_t *value = json_loadb(file->bytes + start, file->size - start, 0, &error);
  if (!value) /* the position is just past the fault */
    diagnose(diagnostics, SEVERITY_ERROR,
             (struct place){file, start + (error.position > 0 ? (size_t)error.position - 1 : 0)},
             "%s", error.text);
  return value;
}

const char *json_as_text(struct arena *arena, json_t *json) {
  char *dump = json_dumps(json, JSON_INDENT(2));
  const char *text = format(arena, "%s\n", dump);
  free(dump);
  json_decref(json);
  return text;
}
