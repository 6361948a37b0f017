/* What the user's file sees of a region, whatever the target: its guard, and NAME.weft.h. */
#ifndef TRANSFORMS_EMIT_GUARD_H
#define TRANSFORMS_EMIT_GUARD_H

#include "analyzer/eval/evaluate.h"
#include "analyzer/source/configuration.h"
#include "transforms/translate.h"

struct guard {
  const char *name;
  const char *symbol;  /* of its function; the same only for regions whose code is the same */
  const char *starter; /* of a pipeline, whose function is in the header: it begins the network */
  struct run run;
  struct {
    LIST(struct guard_argument {
      const char *text;
      const struct type *type;
    });
  } arguments;
  const char *continuation; /* what the program does once the region has run; it may be "" */
  bool hands_back_pointer;
};

struct guards {
  LIST(struct guard);
};

/* Of a scalar. Without a header, the types must have C's own names. */
const char *builtin_name(const struct type *type);
/* How a continuation reads one of weft_results(). `target` is the variable that gets it, or NULL.
 */
const char *result_text(struct arena *arena, const struct unit *unit, const struct variable *target,
                        const struct type *type, size_t number);
/* Adds the line before the region's statements and the line after them. */
void emit_guard(struct arena *arena, const struct guard *guard, struct insertions *insertions);

struct header {
  const struct configuration *configuration;
  struct guards guards;
  const char *networks, *loans; /* the parts for those, or NULL */
  struct strings inclusions;    /* the code of pipelines that each inclusion, in turn, compiles */
  bool is_cpp;
  struct strings linked_helpers; /* inlined, though the linker's --wrap could divert their calls */
  bool is_relied_on;             /* other files' regions hold its helpers */
};

const char *emit_header(struct arena *arena, const struct header *header);
/* The function by which a file vouches that it is the one that Weft read. */
const char *fingerprint_name(struct arena *arena, const struct configuration *configuration);

#endif
