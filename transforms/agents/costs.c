/* What a row of a step costs, in eighths of one vector instruction for each vector of pixels. */
#include "transforms/agents/passes.h"
#include "transforms/image/passes.h"

enum {
  UNIT = 8,
  PACKED_UNIT = 1,
  CALL = 6,     /* whatever the width */
  TRANSFER = 8, /* a copy, from or to another core's cache */
  DIVISION = 6,
  USUAL_WEIGHTS = 25,
  USUAL_STEPS = 4,
  MOST_STEPS = 16, /* longer chains mostly collapse into few */
};

int packed_reach_of(const struct row_step *maker) {
  if (maker->kind == ROW_KERNEL)
    return maker->kernel->packed_reach;
  return maker->kind == ROW_LIBRARY ? packed_reach(maker->node) : -1;
}

static int unit_of(const struct row_step *step) {
  return packed_reach_of(step) < 0 ? UNIT : PACKED_UNIT;
}

int cost_of_transfer(const struct row_step *maker) {
  return CALL + TRANSFER * unit_of(maker);
}

static int instructions_of_value(const struct value_plan *value) {
  switch (value->kind) {
  case VALUE_OPERATION:
    return value->operation->divides || equal(value->operation->intrinsic.name, "div") ? DIVISION
                                                                                       : 1;
  case VALUE_EXTREME:
    return (int)value->operands.count - 1;
  case VALUE_HISTORY:
    return 1;
  default:
    return value->kind == VALUE_READ || value->shift;
  }
}

static int instructions_of_kernel(const struct kernel *kernel) {
  int count = 2 * (int)(kernel->outputs.count + kernel->measures.count);
  EACH (value, kernel->values)
    count += instructions_of_value(value);
  return count;
}

static int known_or(const struct node *scalar, int usual, int most) {
  if (!is_constant(scalar))
    return usual;
  return scalar->integer < 1 ? 1 : scalar->integer > most ? most : (int)scalar->integer;
}

static int instructions_of_library(const struct node *node) {
  switch (operator_of(node)->form) {
  case FORM_MEDIAN:
    return 40;
  case FORM_CONVOLUTION:
    return 16 + 2 * known_or(input(node, 1), 5, USUAL_WEIGHTS) *
                    known_or(input(node, 2), 5, USUAL_WEIGHTS);
  case FORM_MORPHOLOGY:
    return 16 * known_or(input(node, MORPHOLOGY_COUNT), USUAL_STEPS, MOST_STEPS);
  default:
    return 4;
  }
}

int cost_of_step(const struct row_step *step) {
  switch (step->kind) {
  case ROW_KERNEL:
    return CALL + instructions_of_kernel(step->kernel) * unit_of(step);
  case ROW_LIBRARY:
    return CALL + (is_source(step) ? 0 : instructions_of_library(step->node) * UNIT);
  default:
    return 2 * UNIT; /* a row of an image, which no near cache holds */
  }
}

struct weight weight_of(const struct row_step *step) {
  return (struct weight){cost_of_step(step), cost_of_transfer(step),
                         has_form(step->node, FORM_LOCATE)};
}
