#include "analyzer/ir/residual.h"

struct residual *new_residual(struct arena *arena) {
  struct block *top = NEW(arena, struct block, 0);
  return NEW(arena, struct residual, .arena = arena, .top = top, .current = top);
}

struct block *new_block(struct residual *residual, struct block *parent) {
  return NEW(residual->arena, struct block, .parent = parent, .depth = parent->depth + 1,
             .repeats = parent->repeats);
}

bool encloses(const struct block *outer, const struct block *inner) {
  while (outer && inner && inner != outer)
    inner = inner->parent;
  return !outer || inner;
}

size_t block_count(const struct node *node) {
  return node->kind == NODE_BRANCH ? 2 : node->kind == NODE_LOOP;
}

bool is_check(const struct node *node) {
  return node->kind == NODE_ASSUME || node->kind == NODE_CLAIM ||
         (node->kind == NODE_INTRINSIC && node->intrinsic->is_check);
}

bool holds_check(const struct node *node) {
  for (size_t index = 0; index < block_count(node); index++)
    EACH (inner, node->blocks[index]->nodes)
      if (holds_check(*inner))
        return true;
  return is_check(node);
}

bool is_effect(const struct node *node) {
  return node->kind == NODE_WRITE || node->kind == NODE_EXIT ||
         (node->kind == NODE_INTRINSIC && node->intrinsic->is_effect);
}

struct node *new_node(struct residual *residual, enum node_kind kind, const struct type *type,
                      struct nodes operands) {
  struct node *node = NEW(residual->arena, struct node, .kind = kind, .id = residual->node_count++,
                          .type = type, .place = residual->place);
  EACH (each, operands) {
    APPEND(residual->arena, &node->operands, *each);
    node->is_late |= (*each)->is_late;
  }
  return node;
}

struct node *place_node(struct residual *residual, struct block *block, struct node *node) {
  node->home = block;
  APPEND(residual->arena, &block->nodes, node);
  return node;
}

void remove_node(const struct node *node) {
  struct nodes *nodes = &node->home->nodes;
  size_t kept = 0;
  EACH (other, *nodes)
    if (*other != node)
      nodes->items[kept++] = *other;
  nodes->count = kept;
}

struct node *add_node(struct residual *residual, enum node_kind kind, const struct type *type,
                      struct nodes operands) {
  struct node *node = new_node(residual, kind, type, operands);
  node->is_pinned = true;
  return place_node(residual, residual->current, node);
}

struct node *add_result(struct residual *residual, struct node *source, size_t index,
                        const struct type *type) {
  struct node *result = add_node(residual, NODE_RESULT, type, OPERANDS(source));
  result->index = index;
  result->is_late |= source->kind != NODE_BRANCH;
  for (size_t arm = 0; arm < block_count(source); arm++)
    result->is_late |= source->blocks[arm]->yields.items[index]->is_late;
  return result;
}

struct block *earliest_block(const struct residual *residual, struct nodes operands) {
  struct block *block = residual->top;
  EACH (each, operands)
    if ((*each)->home && (*each)->home->depth > block->depth)
      block = (*each)->home;
  return block;
}

struct node *input(const struct node *node, size_t index) {
  return node->operands.items[index];
}

static void gather_nodes(struct arena *arena, struct nodes *all, const struct block *block) {
  EACH (node, block->nodes) {
    for (size_t index = 0; index < block_count(*node); index++)
      gather_nodes(arena, all, (*node)->blocks[index]);
    APPEND(arena, all, *node);
  }
}

struct nodes all_nodes(struct arena *arena, const struct block *block) {
  struct nodes all = {0};
  gather_nodes(arena, &all, block);
  return all;
}

static void add_uses(const struct node *node) {
  EACH (each, node->operands)
    (*each)->uses++;
  for (size_t index = 0; index < block_count(node); index++)
    EACH (each, node->blocks[index]->yields)
      (*each)->uses++;
}

void count_uses(const struct residual *residual) {
  struct arena scratch = {0};
  const struct nodes all = all_nodes(&scratch, residual->top);
  EACH (node, all)
    (*node)->uses = 0;
  EACH (node, all)
    add_uses(*node);
  arena_free(&scratch);
}
