/* Groups a stage's operations into kernels, and orders them as steps.
 *
 * An operation can run in the same loop as its consumer unless that reads its neighbours from
 * memory, or either is a step of the runtime's. Each such edge starts a new level. A level has two
 * ranks, since a loop has room for one slide in a row: what comes before it, and what comes after.
 * Operations of one level that touch the same lines share a kernel, which loads each line once. */
#include "transforms/image/plan.h"

/* Of a kernel, to keep its pointers and its histories in registers. */
enum { ROW_LIMIT = 14, SLIDE_LIMIT = 4 };

struct member {
  struct node *node;
  int rank;
  int wanted_rank; /* the latest that its consumers allow; -1 if it has none yet */
  struct member *cluster;
  int kernel;   /* from 1 */
  bool is_line; /* something outside its kernel uses it */
  int line;
};

struct fuser {
  struct arena *arena;
  struct kernels *kernels;
  struct stage *stage;
  size_t member_limit;
  struct map members; /* by node, for what the stage loads too */
  struct {
    LIST(struct nodes);
  } groups; /* in order: the members of each kernel, or one other step */
};

static bool is_fusable(const struct node *node) {
  return has_form(node, FORM_POINTWISE) || has_form(node, FORM_TAPS) ||
         has_form(node, FORM_SLIDE) || has_form(node, FORM_MEASURE);
}

/* NULL for a scalar. What the stage does not compute, it loads, at rank 0. */
static struct member *member_of(struct fuser *fuser, struct node *node) {
  if (node->type && node->type != pixels_type)
    return NULL;
  void **slot = map_address_slot(fuser->arena, &fuser->members, node);
  if (!*slot)
    *slot = NEW(fuser->arena, struct member, .node = node, .wanted_rank = -1, .line = -1);
  return *slot;
}

static bool must_be_line(const struct member *producer, const struct node *consumer) {
  return !producer->rank || !is_fusable(producer->node) || !is_fusable(consumer) ||
         has_form(consumer, FORM_TAPS);
}

static int level_of(const struct member *member) {
  return member->rank / 2;
}

static int earliest_after(const struct member *producer, const struct node *consumer) {
  const int rank = must_be_line(producer, consumer)
                       ? 2 * level_of(producer) + 2
                       : producer->rank + has_form(consumer, FORM_SLIDE);
  return rank | has_form(consumer, FORM_SLIDE);
}

static int latest_before(const struct member *producer, const struct member *consumer) {
  const int rank = must_be_line(producer, consumer->node)
                       ? 2 * level_of(consumer) - 1
                       : consumer->rank - has_form(consumer->node, FORM_SLIDE);
  return has_form(producer->node, FORM_SLIDE) ? (rank - 1) | 1 : rank;
}

/* Measures and results come as early as they can, and the rest just in time for them. */
static void assign_ranks(struct fuser *fuser) {
  const struct nodes members = fuser->stage->members;
  EACH (node, members) {
    struct member *member = member_of(fuser, *node);
    member->rank = 2;
    EACH (each, (*node)->operands) {
      const struct member *source = member_of(fuser, *each);
      if (source && earliest_after(source, *node) > member->rank)
        member->rank = earliest_after(source, *node);
    }
  }
  for (size_t index = members.count; index--;) {
    struct member *member = member_of(fuser, members.items[index]);
    member->rank = member->wanted_rank > member->rank ? member->wanted_rank : member->rank;
    EACH (each, member->node->operands) {
      struct member *source = member_of(fuser, *each);
      const int wanted = source ? latest_before(source, member) : 0;
      if (source && (source->wanted_rank < 0 || wanted < source->wanted_rank))
        source->wanted_rank = wanted;
    }
  }
}

static struct member *cluster_of(struct member *member) {
  return member->cluster ? (member->cluster = cluster_of(member->cluster)) : member;
}

static void unite(struct member *first, struct member *second) {
  if (cluster_of(first) != cluster_of(second))
    cluster_of(second)->cluster = cluster_of(first);
}

/* Unites the members of one level that feed each other or read the same line. */
static void find_clusters(struct fuser *fuser, struct nodes level) {
  struct map readers = {0};
  EACH (node, level) {
    struct member *member = member_of(fuser, *node);
    for (size_t index = 0; index < (*node)->operands.count && is_fusable(*node); index++) {
      struct member *source = member_of(fuser, input(*node, index));
      if (!source)
        continue;
      void **reader = map_address_slot(fuser->arena, &readers, source);
      *reader = *reader ? *reader : level_of(source) == level_of(member) ? source : member;
      unite(*reader, member);
    }
  }
}

/* Adds the rows that a node would read to those of a kernel, and returns how many there are. */
static size_t count_rows(struct fuser *fuser, struct map *rows, size_t count, struct node *node,
                         int kernel) {
  const bool has_taps = has_form(node, FORM_TAPS);
  for (size_t index = has_taps ? TAPS_OFFSETS + 1 : 0; index < node->operands.count;
       index += has_taps ? 2 : 1) {
    const struct member *source = member_of(fuser, input(node, has_taps ? 0 : index));
    const int64_t key[] = {(int64_t)source, has_taps ? input(node, index)->integer : 0};
    void **slot = map_slot(fuser->arena, rows, key, sizeof key);
    count += source && source->kernel != kernel && !*slot;
    *slot = node;
  }
  return count;
}

/* Cut in the order of its nodes, a cluster's parts still follow what they need. */
static void cut_cluster(struct fuser *fuser, struct nodes cluster) {
  struct map rows = {0};
  size_t row_count = 0, slide_count = 0;
  APPEND(fuser->arena, &fuser->groups, NO_OPERANDS);
  EACH (node, cluster) {
    const size_t size = fuser->groups.items[fuser->groups.count - 1].count;
    row_count = count_rows(fuser, &rows, row_count, *node, (int)fuser->groups.count);
    slide_count += has_form(*node, FORM_SLIDE);
    if (size &&
        (size == fuser->member_limit || row_count > ROW_LIMIT || slide_count > SLIDE_LIMIT)) {
      slide_count = has_form(*node, FORM_SLIDE);
      APPEND(fuser->arena, &fuser->groups, NO_OPERANDS);
      rows = (struct map){0};
      row_count = count_rows(fuser, &rows, 0, *node, (int)fuser->groups.count);
    }
    member_of(fuser, *node)->kernel = (int)fuser->groups.count;
    APPEND(fuser->arena, &fuser->groups.items[fuser->groups.count - 1], *node);
  }
}

static void group_level(struct fuser *fuser, struct nodes level) {
  find_clusters(fuser, level);
  struct map by_leader = {0};
  struct {
    LIST(struct nodes *);
  } clusters = {0};
  EACH (node, level) {
    void **slot = map_address_slot(fuser->arena, &by_leader, cluster_of(member_of(fuser, *node)));
    if (!*slot) {
      *slot = NEW(fuser->arena, struct nodes, 0);
      APPEND(fuser->arena, &clusters, *slot);
    }
    APPEND(fuser->arena, (struct nodes *)*slot, *node);
  }
  EACH (cluster, clusters)
    cut_cluster(fuser, **cluster);
}

static void form_groups(struct fuser *fuser) {
  const struct nodes members = fuser->stage->members;
  struct nodes *levels = NEW_ARRAY(fuser->arena, struct nodes, members.count + 1);
  EACH (node, members)
    APPEND(fuser->arena, &levels[level_of(member_of(fuser, *node))], *node);
  for (size_t level = 1; level <= members.count; level++)
    group_level(fuser, levels[level]);
  EACH (node, members)
    EACH (each, (*node)->operands) {
      struct member *source = member_of(fuser, *each);
      if (source && source->kernel != member_of(fuser, *node)->kernel)
        source->is_line = true;
    }
  EACH (node, fuser->stage->kept)
    member_of(fuser, *node)->is_line = true;
}

/* ---- Steps ---- */

static void add_step(struct fuser *fuser, struct row_step step, struct nodes outputs) {
  step.line = fuser->stage->line_count;
  step.line_count = (int)outputs.count;
  EACH (output, outputs)
    member_of(fuser, *output)->line = fuser->stage->line_count++;
  APPEND(fuser->arena, &fuser->stage->steps, step);
}

static struct indices lines_of(struct fuser *fuser, struct nodes images) {
  struct indices lines = {0};
  EACH (image, images) {
    if (member_of(fuser, *image)->line < 0)
      add_step(fuser, (struct row_step){.kind = ROW_LOAD, .node = *image}, OPERANDS(*image));
    APPEND(fuser->arena, &lines, member_of(fuser, *image)->line);
  }
  return lines;
}

static void add_group(struct fuser *fuser, struct nodes group) {
  struct node *first = group.items[0];
  struct nodes outputs = {0}, inputs = {0};
  EACH (node, group)
    if (member_of(fuser, *node)->is_line)
      APPEND(fuser->arena, &outputs, *node);
  struct row_step step = {.kind = has_form(first, FORM_STORE) ? ROW_STORE : ROW_LIBRARY,
                          .node = first};
  if (is_fusable(first))
    step = make_kernel_step(fuser->arena, fuser->kernels, group, outputs, &inputs);
  else if (input(first, 0)->type == pixels_type)
    APPEND(fuser->arena, &inputs, input(first, 0));
  step.inputs = lines_of(fuser, inputs);
  add_step(fuser, step, outputs);
}

void fuse_stage(struct arena *arena, struct stage *stage, struct kernels *kernels,
                int member_limit) {
  struct fuser fuser = {arena, kernels, stage, .member_limit = (size_t)member_limit};
  stage->line_count = 0;
  stage->steps.items = NULL;
  stage->steps.count = stage->steps.capacity = 0;
  assign_ranks(&fuser);
  form_groups(&fuser);
  EACH (group, fuser.groups)
    add_group(&fuser, *group);
  EACH (node, stage->kept)
    add_step(&fuser,
             (struct row_step){
                 .kind = ROW_KEEP, .node = *node, .inputs = lines_of(&fuser, OPERANDS(*node))},
             NO_OPERANDS);
  fold_repeats(stage);
}

void fuse_kernels(struct arena *arena, const struct block_plan *plan, struct kernels *kernels) {
  EACH (item, *plan) {
    EACH (stage, item->stages)
      fuse_stage(arena, stage, kernels, MOST_KERNEL_MEMBERS);
    for (size_t index = 0; index < COUNT(item->blocks) && item->blocks[index]; index++)
      fuse_kernels(arena, item->blocks[index], kernels);
  }
}
