/* What the emitters of image regions share while they print one version of a region. */
#ifndef TRANSFORMS_EMIT_IMAGES_PRINTER_H
#define TRANSFORMS_EMIT_IMAGES_PRINTER_H

#include "transforms/emit/code_file.h"
#include "transforms/image/rewriting.h"
#include "transforms/outline/spelling.h"

/* Things of one kind, numbered from 1 as they are first printed. */
struct numbering {
  struct map numbers;
  int count;
};

struct printer {
  struct arena *arena;
  const struct region_plan *plan;
  const struct version *version;
  const struct dialect *dialect;
  struct text text;
  struct numbering scalars, frames, sizes, depths, uses, loops;
};

/* How the targets' bodies differ. */
struct dialect {
  const char *prefix, *owner; /* of the functions on frames, and their first argument */
  const char *parameters;     /* that come before the guard's */
  const char *stage_locals;   /* declared if there are stages; or NULL */
  const char *commit;         /* the call that must come before a write; or NULL */
  bool remembers_rounds;
  void (*print_pass)(struct printer *printer, const struct item *pass);
};

/* What all bodies of a region take; each item follows a comma. */
struct signature {
  const char *parameters, *arguments;
  const struct strings *fingerprints;
};

int number_of(struct printer *printer, struct numbering *numbering, const void *key, size_t index);

/* body.c: the function NAME_suffix. */
void print_body(struct printer *printer, const char *suffix, const struct signature *signature);

/* scalars.c */
/* The C for a scalar: a literal, or a variable. */
const char *scalar(struct printer *printer, const struct node *node);
/* The variable of a node's result, or of a loop's carried value, before its node is met. */
const char *value_name(struct printer *printer, const void *owner, size_t index);
const char *argument_name(struct arena *arena, const struct node *argument);
void print_scalar(struct printer *printer, const struct node *node);
void print_write(struct printer *printer, const struct node *write);
/* Gives up unless the call answers true. */
PRINTF_LIKE(2) void print_attempt(struct printer *printer, const char *pattern, ...);

/* exits.c */
struct guard guard_of_images(struct arena *arena, const struct region_plan *plan);

/* operations.c */
int frame_of(struct printer *printer, const struct node *image);
const char *size_name(struct printer *printer, const struct node *node);
const char *depth_name(struct printer *printer, const struct node *node);
/* A compound literal, or NULL for no items. */
const char *array_of(const char *type, const struct text *items);
const char *scalar_list(struct printer *printer, struct nodes nodes, size_t first);
const char *scalar_array(struct printer *printer, struct nodes nodes, size_t first);
/* Attempts the dialect's function of this name; `pattern` gives the arguments after the owner. */
PRINTF_LIKE(3)
void print_frame_call(struct printer *printer, const char *name, const char *pattern, ...);
void print_drop(struct printer *printer, int frame);
void declare_measures(struct printer *printer, const struct stage *stage);
/* Of an operation that libweft plans on any target: its name, and its arguments after the image. */
struct library_call {
  const char *name, *arguments;
};
struct library_call library_call_of(struct printer *printer, const struct node *node);
void print_whole_operation(struct printer *printer, const struct item *item);

/* The extreme of some operands, as a balanced tree so that the steps do not wait for each other. */
const char *extreme_text(struct arena *arena, const char *name, const char *const *operands,
                         size_t count);

#endif
