/* Splitting at scalar dependencies.
 *
 * A block runs in rounds: scalar code, then one pass over the pixels, then whatever needs whole
 * images (a branch or loop with operations in it, a correlation). What a round's pass or last part
 * finds is known from the next round on. Measures come as early as they can, and other operations
 * when they are first needed. Stores all wait for the last pass, so that until then the region can
 * still give up, and no store can change what a later pass loads. */
#include "analyzer/base/numbers.h"
#include "transforms/image/passes.h"
#include "transforms/image/plan.h"

struct timing {
  int earliest;       /* the first round in which its value can be had */
  int round;          /* in which it runs; -1 until something needs it */
  int last_frame_use; /* the last round that needs it as a whole image; -1 if none does */
  bool consumes;
  bool is_whole; /* it runs after the round's pass */
};

struct splitter {
  struct arena *arena;
  struct timing *timings; /* by id */
  struct plan plan;
};

static struct block_plan *split_block(struct splitter *splitter, const struct block *block);

static struct timing *timing_of(const struct splitter *splitter, const struct node *node) {
  return &splitter->timings[node->id];
}

static bool ends_region(const struct node *node) {
  return node->kind == NODE_EXIT ||
         (node->kind == NODE_BRANCH && node->blocks[0]->nodes.count &&
          ends_region(node->blocks[0]->nodes.items[node->blocks[0]->nodes.count - 1]));
}

/* The nodes of a block that one of its nodes uses, from inside its own blocks too. */
static struct nodes needs_of(struct arena *arena, struct node *node, bool *touches_pixels) {
  struct nodes parts = {0}, needs = {0};
  for (size_t index = 0; index < block_count(node); index++) {
    const struct nodes inner = all_nodes(arena, node->blocks[index]);
    EACH (each, inner)
      APPEND(arena, &parts, *each);
  }
  APPEND(arena, &parts, node);
  EACH (part, parts) {
    *touches_pixels |= is_operation(*part);
    for (size_t list = 0; list <= block_count(*part); list++)
      EACH (each, list ? (*part)->blocks[list - 1]->yields : (*part)->operands) {
        *touches_pixels |= (*each)->type == pixels_type;
        if ((*each)->home == node->home)
          APPEND(arena, &needs, *each);
      }
  }
  return needs;
}

/* Returns the last round: the first in which every store's image is ready and no check is left. */
static int time_forwards(struct splitter *splitter, const struct block *block,
                         struct nodes *needs) {
  int after_checks = 0, last = 0;
  for (size_t index = 0; index < block->nodes.count; index++) {
    struct node *node = block->nodes.items[index];
    bool touches_pixels = false;
    needs[index] = needs_of(splitter->arena, node, &touches_pixels);
    int round = node->is_pinned ? after_checks : 0;
    EACH (need, needs[index])
      round = (int)greater(round, timing_of(splitter, *need)->earliest);
    const bool is_whole = touches_pixels && !is_streamed(node) && !has_form(node, FORM_STORE);
    const bool is_measure = is_streamed(node) && !node->type;
    const bool waits = is_streamed(node) && node->type;
    *timing_of(splitter, node) =
        (struct timing){round + (is_whole || is_measure), waits ? -1 : round, -1, false, is_whole};
    if (holds_check(node))
      after_checks = (int)greater(after_checks, round + is_whole);
    if (touches_pixels || holds_check(node))
      last = (int)greater(last, round + is_whole);
  }
  return last;
}

static void need_image(struct splitter *splitter, const struct node *image, int round,
                       bool as_frame) {
  struct timing *timing = timing_of(splitter, image);
  if (is_streamed(image) && (timing->round < 0 || round < timing->round)) {
    timing->last_frame_use = (int)greater(timing->last_frame_use, timing->round);
    timing->round = round;
  }
  if (as_frame || !is_streamed(image) || round > timing->round)
    timing->last_frame_use = (int)greater(timing->last_frame_use, round);
}

static void time_backwards(struct splitter *splitter, const struct block *block,
                           const struct nodes *needs, int last) {
  EACH (yielded, block->yields)
    if ((*yielded)->type == pixels_type && (*yielded)->home == block) {
      need_image(splitter, *yielded, last, true);
      timing_of(splitter, *yielded)->last_frame_use = INT32_MAX;
    }
  for (size_t index = block->nodes.count; index--;) {
    const struct node *node = block->nodes.items[index];
    struct timing *timing = timing_of(splitter, node);
    if (has_form(node, FORM_STORE) || ends_region(node))
      timing->round = last;
    EACH (need, needs[index])
      if ((*need)->type == pixels_type)
        need_image(splitter, *need, timing->round, timing->is_whole);
  }
}

static void add_node_item(struct splitter *splitter, struct block_plan *plan, struct node *node) {
  struct item item = {
      .kind = ITEM_NODE, .node = node, .consumes = timing_of(splitter, node)->consumes};
  for (size_t index = 0; index < block_count(node); index++)
    item.blocks[index] = split_block(splitter, node->blocks[index]);
  APPEND(splitter->arena, plan, item);
}

/* Returns the number of the pass's stage for a node's size. */
static int join_stage(struct splitter *splitter, struct item *pass, struct node *node) {
  size_t index = 0;
  while (index < pass->stages.count && pass->stages.items[index].size != size_of(node))
    index++;
  if (index == pass->stages.count)
    APPEND(splitter->arena, &pass->stages,
           (struct stage){.number = ++splitter->plan.stage_count, .size = size_of(node)});
  struct stage *stage = &pass->stages.items[index];
  APPEND(splitter->arena, &stage->members, node);
  if (timing_of(splitter, node)->last_frame_use >= 0)
    APPEND(splitter->arena, &stage->kept, node);
  return stage->number;
}

static bool is_stored_from_stream(const struct splitter *splitter, const struct node *store) {
  const struct node *image = input(store, 0);
  return is_streamed(image) && image->home == store->home &&
         timing_of(splitter, image)->round == timing_of(splitter, store)->round;
}

static void add_round(struct splitter *splitter, struct block_plan *plan, struct nodes nodes) {
  struct item pass = {.kind = ITEM_PASS, .block = nodes.count ? nodes.items[0]->home : NULL};
  EACH (each, nodes) {
    struct node *node = *each;
    if (is_streamed(node) || (has_form(node, FORM_STORE) && is_stored_from_stream(splitter, node)))
      splitter->plan.stage_numbers[node->id] = join_stage(splitter, &pass, node);
    else if (has_form(node, FORM_STORE))
      APPEND(splitter->arena, &pass.frame_stores, node);
    else if (!timing_of(splitter, node)->is_whole)
      add_node_item(splitter, plan, node);
  }
  if (pass.stages.count || pass.frame_stores.count)
    APPEND(splitter->arena, plan, pass);
  EACH (each, nodes)
    if (timing_of(splitter, *each)->is_whole)
      add_node_item(splitter, plan, *each);
}

/* A whole operation may destroy its first operand if no other of its round or a later one needs it.
 */
static void find_consumers(struct splitter *splitter, const struct block *block,
                           const struct nodes *needs) {
  struct map whole_uses = {0};
  for (size_t index = 0; index < block->nodes.count; index++)
    EACH (need,
          timing_of(splitter, block->nodes.items[index])->is_whole ? needs[index] : NO_OPERANDS) {
      void **user = map_address_slot(splitter->arena, &whole_uses, *need);
      *user = *user ? (void *)block : block->nodes.items[index];
    }
  EACH (node, block->nodes)
    timing_of(splitter, *node)->consumes =
        (*node)->operands.count && map_find_address(&whole_uses, input(*node, 0)) == *node &&
        timing_of(splitter, input(*node, 0))->last_frame_use == timing_of(splitter, *node)->round;
}

static struct block_plan *split_block(struct splitter *splitter, const struct block *block) {
  struct arena *arena = splitter->arena;
  struct nodes *needs = NEW_ARRAY(arena, struct nodes, block->nodes.count);
  const int last = time_forwards(splitter, block, needs);
  time_backwards(splitter, block, needs, last);
  find_consumers(splitter, block, needs);
  /* Scalars may follow the last pass, and then what leaves the region. */
  const int count = last + 3;
  struct nodes *rounds = NEW_ARRAY(arena, struct nodes, count);
  struct nodes *drops = NEW_ARRAY(arena, struct nodes, count);
  EACH (each, block->nodes) {
    const struct timing *timing = timing_of(splitter, *each);
    const bool leaves = (*each)->kind == NODE_WRITE || ends_region(*each);
    APPEND(arena, &rounds[leaves ? count - 1 : timing->round], *each);
    if (timing->last_frame_use >= 0 && timing->last_frame_use < last - 1 &&
        !has_form(*each, FORM_LOAD))
      APPEND(arena, &drops[timing->last_frame_use], *each);
  }
  struct block_plan *plan = NEW(arena, struct block_plan, 0);
  for (int round = 0; round < count; round++) {
    add_round(splitter, plan, rounds[round]);
    EACH (dropped, drops[round])
      APPEND(arena, plan, (struct item){.kind = ITEM_DROP, .node = *dropped});
  }
  return plan;
}

struct plan split_stages(struct residual *residual) {
  const size_t count = (size_t)residual->node_count;
  struct splitter splitter = {.arena = residual->arena,
                              .timings = NEW_ARRAY(residual->arena, struct timing, count),
                              .plan.stage_numbers = NEW_ARRAY(residual->arena, int, count)};
  splitter.plan.top = split_block(&splitter, residual->top);
  return splitter.plan;
}
