/* NAME.weft.c, and the way into each region of it, whatever the kind. */
#ifndef TRANSFORMS_EMIT_CODE_FILE_H
#define TRANSFORMS_EMIT_CODE_FILE_H

#include "transforms/emit/guard.h"

struct region_code {
  struct guard guard;
  const char *description;
  const char *kernels; /* compiled once for each instruction set and depth; NULL for tasks */
  const char *functions;
  bool is_network;
  const char *device_code; /* its part of NAME.weft.cu, or NULL */
};

struct region_codes {
  LIST(struct region_code);
};

/* `names` are those of functions by which other files vouch for the helpers in a region. */
void declare_fingerprints(struct text *text, const struct strings *names);
void test_fingerprints(struct text *text, const struct strings *names);

/* The guard's arguments under these names, each after a comma. */
const char *parameter_list(struct arena *arena, const struct guard *guard,
                           const struct strings *names);
void print_result(struct text *text, size_t number, const struct type *type, const char *value);
/* To `functions`, which define NAME_body(), adds the one that the guard calls; and fills in the
 * code. `preamble` is statements that may set `obstacle`. */
void finish_region_code(struct region_code *code, struct text *functions,
                        const struct strings *names, const char *preamble);

const char *emit_code_file(struct arena *arena, const char *stem, const struct region_codes *codes);
/* NULL if no region has device code. */
const char *emit_device_file(struct arena *arena, const char *opening,
                             const struct region_codes *codes);

#endif
