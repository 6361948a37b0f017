#include "transforms/image/convergence.h"

struct node *yielded(const struct convergence *found, size_t index) {
  return found->body->yields.items[index];
}

bool is_carried(const struct convergence *found, const struct node *value) {
  return value->kind == NODE_CARRIED && value->home == found->body;
}

struct node *given(const struct convergence *found, struct node *value, bool goes_on) {
  if (value->kind != NODE_SELECT)
    return value;
  if (input(value, 0) == found->again)
    return input(value, goes_on ? 1 : 2);
  if (input(value, 0) == negation(found->residual, found->again))
    return input(value, goes_on ? 2 : 1);
  return value;
}

struct node *unwidened(struct node *value) {
  while (value->kind == NODE_CONVERT && value->type->kind == TYPE_INTEGER &&
         value->type->size >= 4 && input(value, 0)->type->kind == TYPE_INTEGER &&
         value->type->size >= input(value, 0)->type->size)
    value = input(value, 0);
  return value;
}

struct node *measured(struct node *value, const char *measure) {
  value = unwidened(value);
  return value->kind == NODE_RESULT && is_operator(input(value, 0), measure)
             ? input(input(value, 0), 0)
             : NULL;
}

bool is_previous(const struct convergence *found, struct node *old, struct node *new) {
  while (old->kind == NODE_CONVERT && new->kind == NODE_CONVERT && old->type == new->type) {
    old = input(old, 0);
    new = input(new, 0);
  }
  if (is_carried(found, old))
    return given(found, yielded(found, old->index), true) == new;
  return new->kind == NODE_RESULT &&
         old->kind == NODE_RESULT &&measured(old, "global_vol") == found->before;
}

bool starts_from_own_volume(const struct convergence *found) {
  EACH (side, found->again->operands) {
    const struct node *old = *side;
    while (old->kind == NODE_CONVERT)
      old = input(old, 0);
    if (!is_carried(found, old))
      continue;
    struct node *first = input(found->loop, old->index);
    if (old != *side || first->kind != NODE_RESULT ||
        measured(first, "global_vol") != input(found->loop, found->before->index))
      return false;
  }
  return true;
}

struct node *add_measure(struct residual *residual, const struct node *model, const char *name,
                         struct node *image) {
  return add_result(residual, add_like(residual, model, name, OPERANDS(image)), 0, int_type);
}

struct search {
  struct map results; /* the nodes for each loop's results */
  convergence_rule *replace;
};

static struct node *offer_loop(struct residual *residual, struct node *loop, void *context) {
  const struct search *search = context;
  if (loop->kind != NODE_LOOP || holds_check(loop))
    return loop;
  EACH (node, loop->blocks[0]->nodes)
    if (block_count(*node))
      return loop;
  const struct nodes *results = map_find_address(&search->results, loop);
  struct convergence found = {.residual = residual,
                              .loop = loop,
                              .body = loop->blocks[0],
                              .results = results ? *results : NO_OPERANDS};
  found.again = yielded(&found, loop->operands.count);
  return search->replace(&found);
}

void replace_convergences(struct residual *residual, convergence_rule *replace) {
  struct search search = {.replace = replace};
  const struct nodes nodes = all_nodes(residual->arena, residual->top);
  EACH (node, nodes) {
    if ((*node)->kind != NODE_RESULT)
      continue;
    void **slot = map_address_slot(residual->arena, &search.results, input(*node, 0));
    *slot = *slot ? *slot : NEW(residual->arena, struct nodes, 0);
    APPEND(residual->arena, (struct nodes *)*slot, *node);
  }
  rewrite(residual, offer_loop, &search);
}
