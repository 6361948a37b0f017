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

static struct version plan_for_cores(struct residual *residual) {
  lower_for_cores(residual);
  struct version version = {.plan = split_stages(residual),
                            .nodes = all_nodes(residual->arena, residual->top)};
  fuse_kernels(residual->arena, version.plan.top, &version.kernels);
  return version;
}

static bool is_passed(const struct region_plan *plan, const struct node *argument) {
  EACH (each, plan->arguments)
    if ((*each)->argument.variable == argument->argument.variable &&
        (*each)->argument.is_address == argument->argument.is_address)
      return true;
  return false;
}

/* The guard is made for the cores, whose last passes may have folded more. */
static bool fits_guard(const struct region_plan *plan, struct nodes nodes) {
  EACH (node, nodes)
    if (((*node)->kind == NODE_ARGUMENT && !is_passed(plan, *node)) ||
        ((*node)->kind == NODE_EXIT && exit_number(plan, *node) == plan->exits.count))
      return false;
  return true;
}

/* NULL if there would be no kernel. `residual` goes on from where the cores' passes ended. */
static struct version *plan_for_gpus(const struct region_plan *plan, struct residual residual,
                                     struct block *fork) {
  residual.top = residual.current = fork;
  lower_for_gpus(&residual);
  struct version *version = NEW(residual.arena, struct version, .plan = split_stages(&residual),
                                .nodes = all_nodes(residual.arena, residual.top));
  plan_tiles(&residual, version->plan.top, &version->tile_kernels);
  version->library_kernels = library_kernels_of(version->nodes);
  const bool has_kernels = version->tile_kernels.count || version->library_kernels;
  return has_kernels && fits_guard(plan, version->nodes) ? version : NULL;
}

struct region_plan *plan_region(const struct region *region, struct image_wishes wishes) {
  struct residual *residual = region->evaluation.residual;
  struct arena *arena = residual->arena;
  struct region_plan *plan = NEW(arena, struct region_plan, .region = region, .wishes = wishes);
  plan->before = sketch_region(residual);
  simplify(residual);
  plan->after = sketch_region(residual);
  accelerate(residual, &wishes);
  struct block *fork = wishes.gpu_count ? fork_program(residual) : NULL;
  plan->for_cores = plan_for_cores(residual);
  EACH (node, plan->for_cores.nodes) {
    plan->cost += cost_of(*node);
    if ((*node)->kind == NODE_ARGUMENT)
      APPEND(arena, &plan->arguments, *node);
    if ((*node)->kind == NODE_EXIT && exit_number(plan, *node) == plan->exits.count)
      APPEND(arena, &plan->exits, *node);
  }
  plan->for_gpus = fork ? plan_for_gpus(plan, *residual, fork) : NULL;
  return plan;
}
