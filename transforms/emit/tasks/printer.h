/* What the files of the task emitter share while they print one region. */
#ifndef TRANSFORMS_EMIT_TASKS_PRINTER_H
#define TRANSFORMS_EMIT_TASKS_PRINTER_H

#include "transforms/emit/tasks/tasks.h"
#include "transforms/outline/outline.h"
#include "transforms/outline/spelling.h"
#include "transforms/tasks/plan.h"

struct task_printer {
  struct arena *arena;
  const struct task_plan *plan;
  const char *name;
  struct text functions;
  bool *is_in_context; /* by given: some piece names it */
};

/* pieces.c */
const char *piece_name(const struct task_printer *printer, const struct piece *piece);
const char *slot_name(struct arena *arena, const struct slot *slot);
const char *port_text(struct outline *outline, const struct port *port);
void print_piece(struct task_printer *printer, const struct piece *piece);
void print_inputs(struct outline *outline, const struct piece *piece);
void print_wrapping(struct outline *outline, const struct steps *steps);
/* Follows the first line of the function whose statements the outline has. */
void finish_function(struct task_printer *printer, struct outline *outline, bool has_parameters);
/* A merge takes in a `state`, and part `index` of `count` `parts`, and then finishes. */
void print_merge_of_state(struct outline *outline, const struct parts *parts);
void print_private_merge(struct task_printer *printer, struct outline *outline,
                         const struct piece *piece, const struct private_memory *memory);
void finish_merge(struct outline *outline, const struct piece *piece);

/* graph.c */
void print_context(const struct task_printer *printer, struct text *text);
void print_graph(struct task_printer *printer);
const char *numbers_text(struct arena *arena, const struct task_numbers *numbers);
void print_lanes(struct text *text, const char *name, const struct lanes *lanes);

/* tests.c */
struct checks {
  struct outline outline;
  struct map names, latest; /* by range */
  int range_count;
};

/* Prints what computes the range, unless that has been printed; returns an expression for it. */
const char *range_text(struct checks *checks, const struct range *range);
/* Whether the region must read memory to know the range. */
bool needs_cells(struct checks *checks, const struct range *range);
void print_work_test(struct checks *checks, const struct task_plan *plan, const char *action);
/* Reads the cells, and falls back unless all that the plan assumes holds. */
void print_tests(struct checks *checks, const struct task_plan *plan);

#endif
