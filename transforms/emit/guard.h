/* What the user's file sees of a region, whatever the target: its guard, and NAME.weft.h. */
#ifndef TRANSFORMS_EMIT_GUARD_H
#define TRANSFORMS_EMIT_GUARD_H

#include "analyzer/source/configuration.h"
#include "transforms/image/rewriting.h"
#include "transforms/translate.h"

/* Adds the line before the region's statements and the line after them. */
void emit_guard(struct arena *arena, const struct region_plan *plan, struct insertions *insertions);

struct header {
  const struct configuration *configuration;
  const struct region_plans *plans;
  struct strings symbols;        /* of their functions */
  struct strings linked_helpers; /* inlined, though the linker's --wrap could divert their calls */
  bool is_relied_on;             /* other files' regions hold its helpers */
};

const char *emit_header(struct arena *arena, const struct header *header);
/* The function by which a file vouches that it is the one that Weft read. */
const char *fingerprint_name(struct arena *arena, const struct configuration *configuration);

#endif
