#include "transforms/report/unicode.h"

#include <ctype.h>
#include <jansson.h>

const char *as_unicode(struct arena *arena, const char *bytes) {
  json_t *string = json_string(bytes);
  bool is_valid = string != NULL;
  json_decref(string);
  for (const char *at = bytes; *at; at++)
    is_valid &= !iscntrl((unsigned char)*at);
  return is_valid ? bytes : c_literal(arena, bytes);
}
