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
  bool is_in_branch;           /* or a selection, or after a jump, in the innermost loop */
  bool is_in_address;          /* in such a branch */
  struct map labels;
  int label_count;
  /* Set for a kernel, which needs <weft/cuda/loops.cuh>. It prints the steps that differ there, and
   * says whether this is one. */
  bool (*print_on_gpu)(struct outline *outline, const struct step *step);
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
