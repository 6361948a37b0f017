/* What the files of the cpu emitter share while they print one region. */
#ifndef TRANSFORMS_EMIT_CPU_PRINTER_H
#define TRANSFORMS_EMIT_CPU_PRINTER_H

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
  struct text text;
  struct numbering scalars, frames, sizes, depths, uses, loops;
};

int number_of(struct printer *printer, struct numbering *numbering, const void *key, size_t index);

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

/* stages.c */
int frame_of(struct printer *printer, const struct node *image);
const char *size_name(struct printer *printer, const struct node *node);
const char *depth_name(struct printer *printer, const struct node *node);
void print_pass(struct printer *printer, const struct item *pass);
void print_whole_operation(struct printer *printer, const struct item *item);

/* kernels.c */
const char *kernel_name(struct arena *arena, const struct region_plan *plan,
                        const struct kernel *kernel);
void print_kernel(struct text *text, const char *name, const struct kernel *kernel);
void print_kernel_table(struct text *text, const char *name, const struct kernel *kernel);

#endif
