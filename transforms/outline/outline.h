/* The user's code, printed from its steps wherever it moves. It needs <weft/pieces.h>. */
#ifndef TRANSFORMS_OUTLINE_OUTLINE_H
#define TRANSFORMS_OUTLINE_OUTLINE_H

#include "analyzer/loops/code.h"

/* The statements of one function, and what they name. */
struct outline {
  struct text text;
  const struct code *code;
  bool *has_local, *has_given; /* by number */
  bool wraps;                  /* signed arithmetic must not overflow */
  struct map labels;
  int label_count;
  const struct kernel_dialect *kernel; /* NULL on the host */
};

/* What a device spells otherwise than the host. Each is false or NULL for anything else. */
struct kernel_dialect {
  bool (*print_step)(struct outline *outline, const struct step *step);
  const char *(*term_text)(struct outline *outline, const struct term *term);
};

struct outline start_outline(struct arena *arena, const struct code *code);
/* A name of the user's, as an identifier that the number makes unique among those of its kind. */
const char *numbered_name(struct arena *arena, const char *name, const char *kind, int number);
const char *local_name(struct outline *outline, const struct local *local);
const char *given_name(struct outline *outline, const struct given *given);
/* A known term is defined for all values, since it may be computed where the source would not. */
const char *term_text(struct outline *outline, const struct term *term);
/* An lvalue. */
const char *memory_text(struct outline *outline, const struct type *type,
                        const struct term *address);

void print_steps(struct outline *outline, const struct steps *steps);
/* The line before a loop that tells the compiler what is known of its iterations, if anything. */
void print_loop_hint(struct outline *outline, const struct step *loop);
void declare_locals(struct outline *outline, struct text *text);

#endif
