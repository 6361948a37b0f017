/* A round looks only at the states whose targets have changed class. Otherwise a loop that counts
 * to n would take n rounds over n states. */
#include "transforms/report/export/bisimulation.h"

#include "analyzer/base/map.h"

#include <stdlib.h>

struct numbers {
  LIST(int);
};

/* States of one class whose arcs agree. */
struct group {
  int class;
  struct numbers members;
};

struct groups {
  LIST(struct group *);
};

struct refinement {
  struct arena arena;
  const struct arcs *arcs;
  int *classes;
  struct numbers *sources; /* by state */
  bool *is_pending;
  struct numbers pending;
  struct numbers sizes; /* by class */
};

static int compare_arcs(const void *first, const void *second) {
  const struct arc *one = first, *other = second;
  return one->label == other->label ? one->target - other->target : one->label - other->label;
}

struct arcs renamed_arcs(struct arena *arena, struct arcs arcs, const int *names) {
  struct arc *sorted = NEW_ARRAY(arena, struct arc, arcs.count + 1);
  for (size_t index = 0; index < arcs.count; index++)
    sorted[index] = (struct arc){arcs.items[index].label, names[arcs.items[index].target]};
  qsort(sorted, arcs.count, sizeof *sorted, compare_arcs);
  struct arcs result = {0};
  for (size_t index = 0; index < arcs.count; index++)
    if (!index || compare_arcs(&sorted[index - 1], &sorted[index]))
      APPEND(arena, &result, sorted[index]);
  return result;
}

static struct groups group_pending(struct refinement *refinement, struct arena *arena) {
  struct groups groups = {0};
  struct map by_arcs = {0};
  EACH (state, refinement->pending) {
    const int class = refinement->classes[*state];
    struct arcs key = renamed_arcs(arena, refinement->arcs[*state], refinement->classes);
    APPEND(arena, &key, (struct arc){.target = class});
    void **slot = map_slot(arena, &by_arcs, key.items, key.count * sizeof *key.items);
    if (!*slot)
      APPEND(arena, &groups, *slot = NEW(arena, struct group, .class = class));
    APPEND(arena, &((struct group *)*slot)->members, *state);
    refinement->is_pending[*state] = false;
  }
  refinement->pending.count = 0;
  return groups;
}

static void make_pending(struct refinement *refinement, int state) {
  if (!refinement->is_pending[state])
    APPEND(&refinement->arena, &refinement->pending, state);
  refinement->is_pending[state] = true;
}

static void split_off(struct refinement *refinement, const struct group *group) {
  const int size = (int)group->members.count;
  if (refinement->sizes.items[group->class] == size)
    return;
  refinement->sizes.items[group->class] -= size;
  EACH (state, group->members) {
    refinement->classes[*state] = (int)refinement->sizes.count;
    EACH (source, refinement->sources[*state])
      make_pending(refinement, *source);
  }
  APPEND(&refinement->arena, &refinement->sizes, size);
}

static int compare_sizes(const void *first, const void *second) {
  const struct group *const *one = first, *const *other = second;
  return (int)(*one)->members.count - (int)(*other)->members.count;
}

void refine_classes(int count, const struct arcs *arcs, int *classes) {
  struct refinement refinement = {.arcs = arcs};
  struct arena *arena = &refinement.arena;
  refinement.classes = classes;
  refinement.sources = NEW_ARRAY(arena, struct numbers, (size_t)count);
  refinement.is_pending = NEW_ARRAY(arena, bool, (size_t)count);
  refinement.sizes =
      (struct numbers){NEW_ARRAY(arena, int, (size_t)count), (size_t)count, (size_t)count};
  for (int state = 0; state < count; state++) {
    refinement.sizes.items[classes[state]]++;
    make_pending(&refinement, state);
    EACH (arc, arcs[state])
      APPEND(arena, &refinement.sources[arc->target], state);
  }
  while (refinement.pending.count) {
    struct arena round = {0};
    const struct groups groups = group_pending(&refinement, &round);
    if (groups.count) /* the largest comes last, and so may keep its class */
      qsort(groups.items, groups.count, sizeof *groups.items, compare_sizes);
    EACH (group, groups)
      split_off(&refinement, *group);
    arena_free(&round);
  }
  arena_free(arena);
}
