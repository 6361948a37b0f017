/* What most passes share: the walk that applies a rule to every node, and the parts of rules. */
#include "transforms/image/passes.h"

static void substitute(struct nodes *nodes) {
  EACH (each, *nodes)
    if ((*each)->replacement)
      *each = (*each)->replacement;
}

/* Made anew, a pure scalar folds and is shared according to its new operands. */
static struct node *remade(struct residual *residual, struct node *node) {
  if (node->is_pinned)
    return NULL;
  switch (node->kind) {
  case NODE_CONVERT:
    return convert(residual, node->type, input(node, 0));
  case NODE_BINARY:
    return binary(residual, node->operator_kind, input(node, 0), input(node, 1));
  case NODE_SELECT:
    return selection(residual, input(node, 0), input(node, 1), input(node, 2));
  default:
    return NULL;
  }
}

static void rewrite_block(struct residual *residual, struct block *block, rule *apply,
                          void *context) {
  const struct nodes old = block->nodes;
  block->nodes = NO_OPERANDS;
  EACH (each, old) {
    struct node *node = *each;
    if (node->replacement) /* by the rule for an earlier node */
      continue;
    substitute(&node->operands);
    for (size_t index = 0; index < block_count(node); index++)
      rewrite_block(residual, node->blocks[index], apply, context);
    residual->current = block;
    residual->place = node->place;
    const int first_new = residual->node_count;
    struct node *result = remade(residual, node);
    result = result ? result : apply(residual, node, context);
    if (result == node) {
      place_node(residual, block, node);
    } else if (result) {
      node->replacement = result;
      result->uses += node->uses - (result->id < first_new); /* an older one loses this use */
    }
  }
  substitute(&block->yields);
}

void rewrite(struct residual *residual, rule *apply, void *context) {
  count_uses(residual);
  residual->shared = (struct map){0};
  rewrite_block(residual, residual->top, apply, context);
}

struct node *add_like(struct residual *residual, const struct node *model, const char *name,
                      struct nodes operands) {
  const struct image_operator *kind = find_operator(name);
  return add_intrinsic(residual, kind, model->subject,
                       kind->form == FORM_MEASURE ? NULL : pixels_type, operands);
}

struct node *copy_of(const struct map *copies, struct node *node) {
  struct node *copy = map_find_address(copies, node);
  return copy ? copy : node;
}

struct map copy_iteration(struct residual *residual, const struct block *body,
                          struct nodes carried) {
  struct map copies = {0};
  EACH (each, body->nodes) {
    struct node *node = arena_copy(residual->arena, *each, sizeof *node);
    node->id = residual->node_count++;
    node->operands = NO_OPERANDS;
    EACH (operand, (*each)->operands)
      APPEND(residual->arena, &node->operands, copy_of(&copies, *operand));
    struct node *copy =
        node->kind == NODE_CARRIED ? carried.items[node->index] : remade(residual, node);
    *map_address_slot(residual->arena, &copies, *each) =
        copy ? copy : place_node(residual, residual->current, node);
  }
  return copies;
}

int neighbour_mask(const struct node *node, size_t first) {
  int mask = 0;
  for (size_t index = 0; index < NEIGHBOUR_COUNT; index++) {
    if (!is_constant(input(node, first + index)))
      return -1;
    mask |= (input(node, first + index)->integer != 0) << index;
  }
  return mask;
}

bool keeps_centre(const struct node *node) {
  return has_form(node, FORM_MORPHOLOGY) &&
         is_integer(input(node, MORPHOLOGY_NEIGHBOURS + NEIGHBOUR_COUNT / 2), 1);
}

bool is_streamed(const struct node *node) {
  return is_operation(node) && !has_form(node, FORM_CORRELATION) &&
         !has_form(node, FORM_RECONSTRUCT) && !has_form(node, FORM_DISTANCE);
}
