#include "transforms/image/rewriting.h"

#include "transforms/image/passes.h"

enum { TRANSFER_COST = 2, CONTROL_COST = 8, UNKNOWN_STEPS_COST = 64 };

static int cost_of(const struct node *node) {
  if (has_form(node, FORM_LOAD) || has_form(node, FORM_STORE))
    return TRANSFER_COST;
  if (has_form(node, FORM_MORPHOLOGY))
    return UNKNOWN_STEPS_COST;
  if (node->kind == NODE_RESULT && node->type == pixels_type)
    return CONTROL_COST;
  return is_operation(node);
}

bool is_literal(const struct node *value) {
  return value->kind == NODE_CONSTANT && value->type->kind != TYPE_REAL &&
         value->integer > INT32_MIN && value->integer <= INT32_MAX;
}

static bool same_exit(const struct node *first, const struct node *second) {
  if (first->exit->jump != second->exit->jump || first->exit->target != second->exit->target ||
      first->exit->assigned.count != second->exit->assigned.count)
    return false;
  for (size_t index = 0; index < first->operands.count; index++) {
    const bool has_literal = is_literal(input(first, index)) || is_literal(input(second, index));
    if ((has_literal && input(first, index) != input(second, index)) ||
        (index < first->exit->assigned.count &&
         first->exit->assigned.items[index] != second->exit->assigned.items[index]))
      return false;
  }
  return true;
}

size_t exit_number(const struct region_plan *plan, const struct node *exit) {
  size_t number = 0;
  while (number < plan->exits.count && !same_exit(plan->exits.items[number], exit))
    number++;
  return number;
}

struct region_plan *plan_region(const struct region *region) {
  struct residual *residual = region->evaluation.residual;
  struct arena *arena = residual->arena;
  struct region_plan *plan = NEW(arena, struct region_plan, .region = region);
  plan->before = sketch_region(residual, NULL);
  simplify(residual);
  plan->after = sketch_region(residual, split_stages(residual).stage_numbers);
  accelerate(residual);
  plan->plan = split_stages(residual);
  fuse_kernels(arena, plan->plan.top, &plan->kernels);
  plan->nodes = all_nodes(arena, residual->top);
  EACH (node, plan->nodes) {
    plan->cost += cost_of(*node);
    if ((*node)->kind == NODE_ARGUMENT)
      APPEND(arena, &plan->arguments, *node);
    if ((*node)->kind == NODE_EXIT && exit_number(plan, *node) == plan->exits.count)
      APPEND(arena, &plan->exits, *node);
  }
  return plan;
}
