/* The program's objects, as a pipeline finds them when it starts. */
#ifndef WEFT_RUNTIME_PIPELINES_OBJECTS_H
#define WEFT_RUNTIME_PIPELINES_OBJECTS_H

#include <stdbool.h>
#include <weft/pipeline.h>
#include <weft/switches.h>

/* Settles the objects' sizes, and tests what the analysis assumed of them. If that fails, it says
 * why in `obstacle`. */
bool weft_check_objects(struct weft_object *objects, int count, char obstacle[WEFT_REASON_SIZE]);

#endif
