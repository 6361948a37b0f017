/* A second copy of a residual program, for passes that only one target wants. Nodes keep their ids,
 * and constants, which belong to no block, are shared. */
#include "transforms/image/passes.h"

struct forker {
  struct arena *arena;
  struct map copies; /* by node */
};

static struct block *copy_block(struct forker *forker, const struct block *block,
                                struct block *parent) {
  struct block *copy = arena_copy(forker->arena, block, sizeof *block);
  copy->parent = parent;
  copy->nodes = NO_OPERANDS;
  EACH (each, block->nodes) {
    struct node *node = arena_copy(forker->arena, *each, sizeof *node);
    node->home = copy;
    for (size_t index = 0; index < block_count(node); index++)
      node->blocks[index] = copy_block(forker, node->blocks[index], copy);
    *map_address_slot(forker->arena, &forker->copies, *each) = node;
    APPEND(forker->arena, &copy->nodes, node);
  }
  return copy;
}

static struct nodes copies_of(const struct forker *forker, struct nodes nodes) {
  struct nodes copies = {0};
  EACH (node, nodes)
    APPEND(forker->arena, &copies, copy_of(&forker->copies, *node));
  return copies;
}

static void redirect(const struct forker *forker, struct block *block) {
  block->yields = copies_of(forker, block->yields);
  EACH (node, block->nodes) {
    (*node)->operands = copies_of(forker, (*node)->operands);
    for (size_t index = 0; index < block_count(*node); index++)
      redirect(forker, (*node)->blocks[index]);
  }
}

struct block *fork_program(const struct residual *residual) {
  struct forker forker = {.arena = residual->arena};
  struct block *top = copy_block(&forker, residual->top, NULL);
  redirect(&forker, top);
  return top;
}
