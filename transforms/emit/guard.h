/* What the user's file sees of a region, whatever the target: its guard. */
#ifndef TRANSFORMS_EMIT_GUARD_H
#define TRANSFORMS_EMIT_GUARD_H

#include "analyzer/eval/evaluate.h"
#include "transforms/translate.h"

#define BANNER_LINE GENERATED_BANNER ". Do not edit: change the source, and rewrite it. */"

/* What a region needs of the flags, beyond what its whole file does. */
enum need { NEEDS_ASSERTIONS, NEEDS_EXACT_REALS, NEED_COUNT };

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
  bool needs[NEED_COUNT];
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
/* Whether other flags may take away a variable or a label that the continuation names. */
bool names_conditional_text(const struct guard *guard);

/* Keeps the insertions in order. A line goes after the others at its offset, unless it is early. */
void insert_line(struct arena *arena, struct insertions *insertions, struct insertion line,
                 bool is_early);
/* Adds the line before the region's statements and the line after them. */
void emit_guard(struct arena *arena, const struct guard *guard, struct insertions *insertions);

#endif
