/* Pieces become tasks. Loops over the same memory are fused, and small pieces are gathered. */
#include "transforms/tasks/gpu/passes.h"

#include "analyzer/loops/polynomial.h"

static const double SMALL_SHARE = 0.1; /* of the grain */

/* A cluster goes by the number of its first piece meanwhile. */
static bool *precedence(const struct task_plan *plan, int from, int to) {
  return &plan->precedes[(size_t)from * plan->pieces.count + (size_t)to];
}

static bool leads(const struct piece *piece) {
  return piece->cluster->number == piece->number;
}

static void start_cluster(struct task_plan *plan, struct piece *piece) {
  if (piece->is_split && is_small(plan, piece->cost, SMALL_SHARE) && !plan->wishes->instruments &&
      gpu_wish(piece) != PLACED_ON_GPU) {
    piece->is_split = false;
    piece->splitting.obstacle = "it has too little work to pay for a thread";
  }
  if (piece->is_split)
    EACH (assumption, piece->splitting.assumptions)
      add_assumption(&plan->code->algebra, &plan->trace->assumptions, *assumption, false);
  piece->cluster = NEW(plan->arena, struct cluster, .is_split = piece->is_split,
                       .microseconds = piece->cost.microseconds, .number = piece->number);
  APPEND(plan->arena, &piece->cluster->pieces, piece);
  if (piece->is_split)
    piece->cluster->tests = piece->splitting.tests;
}

static void join_cluster(struct task_plan *plan, struct cluster *cluster, struct piece *piece) {
  const int count = (int)plan->pieces.count, own = cluster->number;
  EACH (test, piece->cluster->tests)
    APPEND(plan->arena, &cluster->tests, *test);
  APPEND(plan->arena, &cluster->pieces, piece);
  cluster->microseconds += piece->cost.microseconds;
  piece->cluster = cluster;
  for (int other = 0; other < count; other++) {
    *precedence(plan, own, other) |= *precedence(plan, piece->number, other);
    *precedence(plan, other, own) |= other != own && *precedence(plan, other, piece->number);
  }
}

/* ---- Fusion ---- */

/* Then the two could not be one task. */
static bool has_task_between(const struct task_plan *plan, int first, int second) {
  EACH (piece, plan->pieces) {
    const int other = (*piece)->number;
    if (leads(*piece) && other != first && other != second &&
        ((*precedence(plan, first, other) && *precedence(plan, other, second)) ||
         (*precedence(plan, second, other) && *precedence(plan, other, first))))
      return true;
  }
  return false;
}

static void close_precedence(struct task_plan *plan, int through) {
  const int count = (int)plan->pieces.count;
  for (int from = 0; from < count; from++)
    for (int to = 0; to < count && *precedence(plan, from, through); to++)
      *precedence(plan, from, to) |= *precedence(plan, through, to);
}

static bool have_equal_trips(struct task_plan *plan, const struct loop *a, const struct loop *b) {
  struct algebra *algebra = &plan->code->algebra;
  struct assumptions assumptions = {0};
  const struct polynomial excess =
      expand(&(struct expansion){algebra, NULL, &assumptions, NULL},
             term_binary(algebra, OPERATOR_SUBTRACT, a->distance, b->distance));
  return a->trips == b->trips || (a->pace == b->pace && !excess.count && !assumptions.count);
}

/* Strip by strip, the later loop runs after the earlier. That is legal if only iterations with the
 * same number depend on each other, and on nothing that is complete only when the parts merge. */
static bool may_follow(struct task_plan *plan, const struct piece *earlier,
                       const struct piece *later, struct separations *tests) {
  EACH (input, later->inputs)
    if (input->slot && input->slot->producer == earlier)
      return false;
  EACH (a, earlier->accesses)
    EACH (b, later->accesses) {
      const bool waits =
          is_made_private(&earlier->splitting, *a) || is_made_private(&later->splitting, *b);
      if (((*a)->is_written || (*b)->is_written) &&
          !(waits ? are_apart(plan->prover, *a, *b)
                  : are_apart_across(plan->prover, (struct occurrence){*a, earlier->loop},
                                     (struct occurrence){*b, later->loop}, tests)))
        return false;
    }
  return true;
}

static bool touch_same_memory(const struct piece *first, const struct piece *second) {
  EACH (a, first->accesses)
    EACH (b, second->accesses)
      if (may_overlap(*a, *b))
        return true;
  return false;
}

static bool try_fusing(struct task_plan *plan, struct cluster *cluster, struct piece *piece) {
  const struct piece *sharer = NULL;
  EACH (member, cluster->pieces)
    sharer = touch_same_memory(*member, piece) ? *member : sharer;
  if (!sharer || gpu_wish(sharer) != gpu_wish(piece) ||
      !have_equal_trips(plan, sharer->loop, piece->loop) ||
      has_task_between(plan, cluster->number, piece->number))
    return false;
  const size_t test_count = cluster->tests.count;
  EACH (member, cluster->pieces)
    if (!may_follow(plan, *member, piece, &cluster->tests)) {
      cluster->tests.count = test_count;
      return false;
    }
  join_cluster(plan, cluster, piece);
  close_precedence(plan, cluster->number);
  tell_fate(&plan->remarks, FATE_REWRITTEN, SEVERITY_NOTE, piece->place,
            "this loop is fused with the one at line %zu", line_number(sharer->place));
  return true;
}

static void fuse_loops(struct task_plan *plan) {
  EACH (piece, plan->pieces)
    for (int earlier = (*piece)->number; (*piece)->is_split && earlier--;) {
      const struct piece *other = plan->pieces.items[earlier];
      if (other->is_split && leads(other) && try_fusing(plan, other->cluster, *piece))
        break;
    }
}

/* ---- Small pieces ---- */

static bool is_slight(const struct task_plan *plan, const struct piece *piece) {
  const bool is_plain = !has_step(&piece->steps, STEP_LOOP) && piece->cost.microseconds < 1 &&
                        !(piece->clauses && piece->clauses->name);
  return !piece->is_split && (is_plain || is_small(plan, piece->cost, SMALL_SHARE));
}

/* Pieces that stand between the same large tasks can be one without delaying any of those. All on
 * a path between two of them stand there too, so taking them in order makes no cycle. */
static void gather_small_pieces(struct task_plan *plan) {
  const size_t count = plan->pieces.count;
  bool *is_large = NEW_ARRAY(plan->arena, bool, count);
  char *standing = NEW_ARRAY(plan->arena, char, count);
  EACH (piece, plan->pieces)
    is_large[(*piece)->number] = leads(*piece) && !is_slight(plan, *piece);
  struct map open = {0};
  EACH (each, plan->pieces) {
    struct piece *piece = *each;
    if (!is_slight(plan, piece))
      continue;
    size_t length = 0;
    for (int other = 0; other < (int)count; other++)
      if (is_large[other])
        standing[length++] = (char)(*precedence(plan, other, piece->number) +
                                    2 * *precedence(plan, piece->number, other));
    struct cluster **cluster = (struct cluster **)map_slot(plan->arena, &open, standing, length);
    if (*cluster && (*cluster)->microseconds <= plan->wishes->grain + 1)
      join_cluster(plan, *cluster, piece);
    else
      *cluster = piece->cluster;
  }
}

/* ---- The order ---- */

static void number_clusters(struct task_plan *plan) {
  for (size_t number = 0; number < plan->clusters.count; number++)
    plan->clusters.items[number]->number = (int)number;
}

static void link_clusters(struct task_plan *plan) {
  EACH (edge, plan->edges) {
    struct cluster *from = edge->from->cluster, *to = edge->to->cluster;
    if (from != to && !CONTAINS(from->followers, to->number))
      APPEND(plan->arena, &from->followers, to->number);
  }
}

static void sort_clusters(struct task_plan *plan) {
  const size_t count = plan->clusters.count;
  struct task_graph graph = {.tasks = NEW_ARRAY(plan->arena, struct task, count),
                             .task_count = (int)count};
  number_clusters(plan);
  EACH (edge, plan->edges)
    if (edge->from->cluster != edge->to->cluster)
      add_edge(plan->arena, &graph,
               (struct edge){.from = edge->from->cluster->number, .to = edge->to->cluster->number});
  if (order_tasks(plan->arena, &graph).count)
    internal_error("clustering made a cycle");
  struct cluster **unsorted = plan->clusters.items;
  plan->clusters.items = NEW_ARRAY(plan->arena, struct cluster *, count);
  for (size_t index = 0; index < count; index++)
    plan->clusters.items[index] = unsorted[graph.order[index]];
  number_clusters(plan);
}

void form_clusters(struct task_plan *plan) {
  EACH (piece, plan->pieces)
    start_cluster(plan, *piece);
  fuse_loops(plan);
  gather_small_pieces(plan);
  EACH (piece, plan->pieces)
    if (leads(*piece))
      APPEND(plan->arena, &plan->clusters, (*piece)->cluster);
  sort_clusters(plan);
  link_clusters(plan);
}
