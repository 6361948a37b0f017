#ifndef ANALYZER_BASE_JSON_H
#define ANALYZER_BASE_JSON_H

#include "analyzer/base/diagnostic.h"

#include <jansson.h>

/* NULL after a located error. The caller releases the value. */
json_t *parse_json(struct diagnostics *diagnostics, const struct file *file);

/* As Weft prints it, with a last newline. Takes the reference. */
const char *json_as_text(struct arena *arena, json_t *json);

#endif
