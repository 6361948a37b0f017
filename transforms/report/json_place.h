/* How every JSON report says where a thing stands in the source. */
#ifndef TRANSFORMS_REPORT_JSON_PLACE_H
#define TRANSFORMS_REPORT_JSON_PLACE_H

#include "analyzer/base/diagnostic.h"

#include <jansson.h>

/* The same object, with "file" and "line" added if the place is known. */
json_t *with_place(struct arena *arena, json_t *object, struct place place);

#endif
