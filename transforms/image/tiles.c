/* Groups a stage's operations into kernels over tiles.
 *
 * Any operations of one depth may share a kernel, once what they read is in it or in a frame: a
 * tile is computed whole, halo and all, so its core is right if the halo is as wide as the longest
 * chain of neighbours. Only cost sets a bound. A kernel takes operations in order while the halo
 * leaves most of a tile to the core, and while the images that are live at once fit in registers.
 */
#include "transforms/image/tiles.h"

#include "analyzer/base/numbers.h"

enum {
  MEMBER_LIMIT = 96,
  LIVE_LIMIT = 7,  /* vectors, of eight registers each */
  LEAST_CORE = 65, /* per cent of a tile */
  LOOKAHEAD = 32,  /* members that are passed over before a search ends */
};

struct facts {
  const struct stage *stage; /* that makes it */
  int uses_left;             /* by members that have no launch yet, and by later stages */
  bool is_placed;
  /* These hold in the group that last made or read it. */
  int group, last_position;
  struct weft_reach reach;
};

struct fusion {
  struct nodes members;
  struct weft_reach reach;
  int input_count, output_count, scalar_count, total_count;
  int median_count; /* two would share their masks, which take more registers than there are */
  int live[MEMBER_LIMIT]; /* the vectors that outlast each member, besides its own */
};

struct tiler {
  struct arena *arena;
  struct tile_kernels *kernels;
  struct facts *facts; /* by id */
  struct stage *stage;
  size_t next; /* the first member that is not placed */
  int group;
};

static struct facts *facts_of(const struct tiler *tiler, const struct node *node) {
  return &tiler->facts[node->id];
}

static bool is_fusable(const struct node *node) {
  return has_form(node, FORM_POINTWISE) || has_form(node, FORM_WINDOW) ||
         has_form(node, FORM_TAPS) || has_form(node, FORM_MEDIAN) || has_form(node, FORM_MEASURE) ||
         has_form(node, FORM_LOCATE);
}

static bool is_ready(const struct tiler *tiler, const struct node *node) {
  EACH (each, node->operands)
    if ((*each)->type == pixels_type && facts_of(tiler, *each)->stage == tiler->stage &&
        !facts_of(tiler, *each)->is_placed)
      return false;
  return true;
}

/* ---- What a kernel has room for ---- */

static struct weft_reach widest(struct weft_reach first, struct weft_reach second) {
  return (struct weft_reach){
      (int)greater(first.left, second.left), (int)greater(first.right, second.right),
      (int)greater(first.up, second.up), (int)greater(first.down, second.down)};
}

static struct weft_reach reach_in_group(const struct tiler *tiler, const struct node *node) {
  struct weft_reach reach = {0};
  EACH (each, node->operands)
    if ((*each)->type == pixels_type && facts_of(tiler, *each)->group == tiler->group)
      reach = widest(reach, facts_of(tiler, *each)->reach);
  const struct weft_reach own = reach_of_node(node);
  return (struct weft_reach){reach.left + own.left, reach.right + own.right, reach.up + own.up,
                             reach.down + own.down};
}

/* Of the best shape that is worth launching, at 16 bits, where a halo takes the most quads. */
static int core_per_cent(struct weft_reach reach) {
  enum { LANES = WEFT_QUAD_BYTES / 2, NARROWEST = 8, WIDEST = 64 };
  const int sides = (reach.left + LANES - 1) / LANES + (reach.right + LANES - 1) / LANES;
  const int ends = (reach.up + 1) / 2 + (reach.down + 1) / 2;
  int64_t best = 0;
  for (int across = NARROWEST; across <= WIDEST; across *= 2)
    best =
        greater(best, greater(across - sides, 0) * greater(WEFT_TILE_THREADS / across - ends, 0));
  return (int)(100 * best / WEFT_TILE_THREADS);
}

/* The vectors that an operation needs while it runs. */
static int working_set(const struct node *node) {
  if (has_form(node, FORM_MEDIAN))
    return LIVE_LIMIT - 1;
  return is_operator(node, "div") || is_operator(node, "const_div") ? 4 : 2;
}

static int first_use(const struct node *node, const struct node *operand) {
  int index = 0;
  while (input(node, (size_t)index) != operand)
    index++;
  return index;
}

/* The group as it would be with one more member, but for its list. */
static struct fusion with_member(const struct tiler *tiler, struct fusion group,
                                 const struct node *node) {
  const int position = (int)group.members.count;
  for (int index = 0; index < (int)node->operands.count; index++) {
    const struct node *operand = input(node, (size_t)index);
    if (operand->type != pixels_type) {
      group.scalar_count += operand->kind != NODE_CONSTANT;
      continue;
    }
    const struct facts *facts = facts_of(tiler, operand);
    if (facts->group != tiler->group)
      group.input_count++;
    else if (first_use(node, operand) == index)
      for (int between = facts->last_position + 1; between < position; between++)
        group.live[between]++;
  }
  group.live[position] = working_set(node);
  group.reach = widest(group.reach, reach_in_group(tiler, node));
  group.output_count += node->type != NULL;
  group.total_count += node->type == NULL;
  group.median_count += has_form(node, FORM_MEDIAN);
  return group;
}

static bool has_room(const struct fusion *before, const struct fusion *after) {
  for (size_t position = 0; position < before->members.count; position++)
    if (after->live[position] > LIVE_LIMIT)
      return false;
  const int core = core_per_cent(after->reach);
  return after->input_count <= WEFT_TILE_INPUTS && after->output_count <= WEFT_TILE_OUTPUTS &&
         after->scalar_count <= WEFT_TILE_SCALARS && after->total_count <= WEFT_TILE_MEASURES &&
         after->median_count <= 1 && (core >= LEAST_CORE || core == core_per_cent(before->reach));
}

/* ---- Launches ---- */

static void place(struct tiler *tiler, const struct node *node, struct launch *launch) {
  facts_of(tiler, node)->is_placed = true;
  EACH (each, node->operands) {
    struct facts *facts = (*each)->type == pixels_type ? facts_of(tiler, *each) : NULL;
    if (facts && facts->stage == tiler->stage && !--facts->uses_left)
      APPEND(tiler->arena, &launch->drops, *each);
  }
}

static void join_group(struct tiler *tiler, struct fusion *group, struct node *node) {
  const struct weft_reach reach = reach_in_group(tiler, node);
  const int position = (int)group->members.count;
  EACH (each, node->operands) {
    struct facts *facts = (*each)->type == pixels_type ? facts_of(tiler, *each) : NULL;
    if (facts && facts->group != tiler->group)
      facts->reach = (struct weft_reach){0};
    if (facts) {
      facts->group = tiler->group;
      facts->last_position = position;
    }
  }
  struct facts *facts = facts_of(tiler, node);
  facts->group = tiler->group;
  facts->last_position = position;
  facts->reach = reach;
  APPEND(tiler->arena, &group->members, node);
}

static struct nodes outputs_of(const struct tiler *tiler, struct arena *arena,
                               struct nodes members) {
  struct nodes outputs = {0};
  EACH (member, members)
    if (facts_of(tiler, *member)->uses_left)
      APPEND(arena, &outputs, *member);
  return outputs;
}

static int count_outputs(const struct tiler *tiler, struct nodes members) {
  int count = 0;
  EACH (member, members)
    count += facts_of(tiler, *member)->uses_left > 0;
  return count;
}

static bool try_to_fuse(struct tiler *tiler, struct fusion *group, struct node *node,
                        struct launch *launch) {
  if (!is_fusable(node) || !is_ready(tiler, node) || depth_of(node) != depth_of(launch->node))
    return false;
  const struct fusion after = with_member(tiler, *group, node);
  if (group->members.count && !has_room(group, &after))
    return false;
  *group = after;
  join_group(tiler, group, node);
  place(tiler, node, launch);
  group->output_count = count_outputs(tiler, group->members);
  return true;
}

static struct launch fuse_next(struct tiler *tiler) {
  const struct nodes members = tiler->stage->members;
  struct launch launch = {.node = members.items[tiler->next]};
  struct fusion group = {0};
  tiler->group++;
  for (size_t index = tiler->next, passed = 0;
       index < members.count && passed < LOOKAHEAD && group.members.count < MEMBER_LIMIT; index++)
    if (!facts_of(tiler, members.items[index])->is_placed)
      passed += !try_to_fuse(tiler, &group, members.items[index], &launch);
  launch.outputs = outputs_of(tiler, tiler->arena, group.members);
  const struct nodes dead = launch.drops;
  launch.drops = NO_OPERANDS;
  EACH (node, dead)
    if (!CONTAINS(group.members, *node))
      APPEND(tiler->arena, &launch.drops, *node);
  make_tile_launch(tiler->arena, tiler->kernels, group.members, group.reach, &launch);
  return launch;
}

/* What cannot be fused goes first, so that the next kernel can take in its consumers. */
static struct launch next_launch(struct tiler *tiler) {
  const struct nodes members = tiler->stage->members;
  for (size_t index = tiler->next; index < members.count && index < tiler->next + LOOKAHEAD;
       index++) {
    struct launch launch = {.node = members.items[index]};
    if (!facts_of(tiler, launch.node)->is_placed && !is_fusable(launch.node) &&
        is_ready(tiler, launch.node)) {
      place(tiler, launch.node, &launch);
      return launch;
    }
  }
  return fuse_next(tiler);
}

static void tile_stage(struct tiler *tiler, struct stage *stage) {
  tiler->stage = stage;
  EACH (member, stage->members) {
    facts_of(tiler, *member)->stage = stage;
    EACH (each, (*member)->operands)
      if ((*each)->type == pixels_type)
        facts_of(tiler, *each)->uses_left += facts_of(tiler, *each)->stage == stage;
  }
  EACH (node, stage->kept)
    facts_of(tiler, *node)->uses_left++;
  for (tiler->next = 0; tiler->next < stage->members.count; tiler->next++)
    while (!facts_of(tiler, stage->members.items[tiler->next])->is_placed)
      APPEND(tiler->arena, &stage->launches, next_launch(tiler));
}

static void tile_block(struct tiler *tiler, const struct block_plan *plan) {
  EACH (item, *plan) {
    EACH (stage, item->stages)
      tile_stage(tiler, stage);
    for (size_t index = 0; index < COUNT(item->blocks) && item->blocks[index]; index++)
      tile_block(tiler, item->blocks[index]);
  }
}

void plan_tiles(const struct residual *residual, const struct block_plan *plan,
                struct tile_kernels *kernels) {
  struct facts *facts = NEW_ARRAY(residual->arena, struct facts, (size_t)residual->node_count);
  tile_block(&(struct tiler){.arena = residual->arena, .kernels = kernels, .facts = facts}, plan);
}

unsigned library_kernels_of(struct nodes nodes) {
  static const unsigned needs[FORM_LOAD] = {
      [FORM_CAST] = 1 << WEFT_CAST,
      [FORM_MORPHOLOGY] = 1 << WEFT_NEAR_STENCILS | 1 << WEFT_FAR_STENCIL,
      [FORM_CONVOLUTION] = 1 << WEFT_CONVOLVE,
      [FORM_CORRELATION] = 1 << WEFT_SUM_DIFFERENCES | 1 << WEFT_AVERAGE,
      [FORM_RECONSTRUCT] = 1 << WEFT_FLOOD,
      [FORM_DISTANCE] = 1 << WEFT_SEED | 1 << WEFT_SLOPE | 1 << WEFT_NEGATE,
  };
  unsigned kernels = 0;
  EACH (node, nodes)
    kernels |= is_operation(*node) ? needs[operator_of(*node)->form] : 0;
  return kernels;
}
