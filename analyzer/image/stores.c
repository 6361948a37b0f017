/* Which stores a region may leave out: those to an image that is surely overwritten, destroyed or
 * forgotten before anything reads it.
 *
 * The search goes forward from the exit. An operation overwrites its output only if it succeeds,
 * which is known when all its images are ones that this region's checks have found to be valid and
 * of one shape, and no image has been freed or moved since. */
#include "analyzer/image/region.h"

enum { TRACKED_LIMIT = 64 };

/* A bit for each of the function's image variables. */
struct knowledge {
  bool is_reached;
  uint64_t may_hold, must_hold; /* the image that was not stored */
  uint64_t compatible;          /* a valid image of its shape */
};

struct search {
  const struct flow *flow;
  const struct map *regions; /* by first statement */
  const struct group *group;
  struct variables tracked;
  struct knowledge *known;
};

enum verdict { GOES_ON, OVERWRITTEN, READ };

static uint64_t bit_of(const struct search *search, const struct variable *variable) {
  for (size_t index = 0; variable && index < search->tracked.count; index++)
    if (search->tracked.items[index] == variable)
      return 1ULL << index;
  return 0;
}

static bool is_related(const struct search *search, const struct group *group) {
  return group == search->group || (is_shared(search->group) && (!group || is_shared(group)));
}

static bool may_read(const struct search *search, const struct knowledge *knowledge,
                     const struct variable *variable, const struct group *group) {
  const uint64_t bit = bit_of(search, variable);
  return bit ? knowledge->may_hold & bit : is_related(search, group);
}

static uint64_t bit_of_image(const struct search *search, const struct image *image) {
  const struct object *object = image->object;
  return image->pointer == object->address && object->is_variable_itself
             ? bit_of(search, object->variable)
             : 0;
}

static bool all_compatible(const struct search *search, const struct knowledge *knowledge,
                           const struct images *images) {
  EACH (image, *images)
    if (!(knowledge->compatible & bit_of_image(search, *image)))
      return false;
  return true;
}

/* Follows a later region's operations for as long as they are sure to be the ones executed. Its
 * statements are searched afterwards all the same, without the variables overwritten here. */
static enum verdict follow_region(const struct search *search, struct knowledge *knowledge,
                                  const struct region *region) {
  bool all_succeed = true;
  EACH (access, region->accesses) {
    if (access->kind == ACCESS_GUESSES || (access->kind == ACCESS_RELIES && !all_succeed))
      break;
    if (access->kind == ACCESS_READS_MEMORY && is_shared(search->group))
      return READ;
    EACH (source, access->sources) {
      const struct variable *root = (*source)->object->variable;
      if ((*source)->pointer &&
          may_read(search, knowledge, bit_of_image(search, *source) ? root : NULL,
                   group_of(search->flow->summary, root)))
        return READ;
    }
    const uint64_t target = access->target ? bit_of_image(search, access->target) : 0;
    const bool succeeds = !access->may_fail &&
                          all_compatible(search, knowledge, &access->sources) &&
                          all_compatible(search, knowledge, &access->checked) &&
                          (!access->target || knowledge->compatible & target);
    all_succeed &= succeeds;
    if (succeeds && !access->is_conditional && knowledge->must_hold & target)
      return OVERWRITTEN;
    if (succeeds && !access->is_conditional)
      knowledge->may_hold &= ~target;
  }
  return GOES_ON;
}

static uint64_t assigned(uint64_t bits, uint64_t target, bool value) {
  return value ? bits | target : bits & ~target;
}

static void follow_assignment(const struct search *search, struct knowledge *knowledge,
                              const struct event *event) {
  const uint64_t target = bit_of(search, event->variable), source = bit_of(search, event->source);
  const bool may_hold =
      source ? knowledge->may_hold & source
             : !event->is_fresh &&
                   is_related(search, group_of(search->flow->summary, event->variable));
  knowledge->may_hold = assigned(knowledge->may_hold, target, may_hold);
  knowledge->must_hold = assigned(knowledge->must_hold, target, knowledge->must_hold & source);
  knowledge->compatible = assigned(knowledge->compatible, target, knowledge->compatible & source);
}

static enum verdict follow_point(const struct search *search, struct knowledge *knowledge,
                                 const struct point *point) {
  const bool is_visible = is_shared(search->group);
  if (point == search->flow->end)
    return is_visible ? READ : OVERWRITTEN;
  const struct region *region =
      point->starts ? map_find_address(search->regions, point->starts) : NULL;
  const enum verdict verdict = region ? follow_region(search, knowledge, region) : GOES_ON;
  if (verdict != GOES_ON)
    return verdict;
  EACH (event, point->events) {
    if (event->kind == EVENT_READ &&
        may_read(search, knowledge, event->variable, leader(event->group)))
      return READ;
    /* An image over the program's own memory can be read by that memory's name. */
    if (event->kind == EVENT_USE && is_visible &&
        !is_private(search->flow->summary, event->variable))
      return READ;
    /* Another view of its pixels may now reach them. */
    if (event->kind == EVENT_RESHAPE && is_visible)
      return READ;
    if (event->kind == EVENT_RESHAPE)
      knowledge->compatible = 0;
    if (event->kind == EVENT_DEFINE || event->kind == EVENT_CHANGE)
      follow_assignment(search, knowledge, event);
  }
  return GOES_ON;
}

static bool reaches_read(const struct search *search, const struct point *point,
                         struct knowledge knowledge) {
  struct knowledge *known = &search->known[point->index];
  if (known->is_reached) {
    knowledge.may_hold |= known->may_hold;
    knowledge.must_hold &= known->must_hold;
    knowledge.compatible &= known->compatible;
    if (knowledge.may_hold == known->may_hold && knowledge.must_hold == known->must_hold &&
        knowledge.compatible == known->compatible)
      return false;
  }
  *known = knowledge;
  const enum verdict verdict = follow_point(search, &knowledge, point);
  if (verdict != GOES_ON)
    return verdict == READ;
  EACH (next, point->successors)
    if (reaches_read(search, *next, knowledge))
      return true;
  return false;
}

static bool is_claimed(const struct image *image, const struct node *store) {
  return image->pointer ? is_claimed_before(image, store->home, store)
                        : image->object->address && image->object->address->home == store->home;
}

static struct knowledge knowledge_at_exit(const struct search *search,
                                          const struct pending_store *store) {
  const struct image *image = store->node->subject;
  struct knowledge knowledge = {.is_reached = true};
  EACH (variable, search->tracked)
    if (is_related(search, group_of(search->flow->summary, *variable)))
      knowledge.may_hold |= bit_of(search, *variable);
  EACH (holder, store->holders) {
    const uint64_t bit = bit_of(search, holder->variable);
    const struct image *held = holder->image;
    if (!held) {
      knowledge.may_hold &= ~bit;
      continue;
    }
    const bool are_claimed = is_claimed(held, store->node) && is_claimed(image, store->node);
    if (held == image)
      knowledge.must_hold |= bit;
    else if (!held->pointer || !image->pointer ||
             (are_claimed && (held->first_write || held->last_read > image->first_write)))
      knowledge.may_hold &= ~bit; /* the claims keep these two apart */
    if (are_claimed && same_shape(held, image))
      knowledge.compatible |= bit;
  }
  knowledge.may_hold |= knowledge.must_hold;
  return knowledge;
}

static const struct group *group_holding(const struct flow *flow,
                                         const struct pending_store *store) {
  const struct image *image = store->node->subject;
  if (image->pointer)
    return group_of(flow->summary, image->object->variable);
  EACH (holder, store->holders)
    if (holder->image == image)
      return group_of(flow->summary, holder->variable);
  return NULL;
}

/* The variables that may hold the image come first, in case there are too many. */
static void track_variables(struct arena *arena, struct search *search) {
  const struct summary *summary = search->flow->summary;
  for (int wants_related = 1; wants_related >= 0; wants_related--)
    EACH (local, summary->function->locals)
      if (is_image_pointer((*local)->type) && is_local(*local) && !(*local)->has_hidden_uses &&
          !map_find_address(&summary->addressed, *local) && search->tracked.count < TRACKED_LIMIT &&
          is_related(search, group_of(summary, *local)) == wants_related)
        APPEND(arena, &search->tracked, *local);
}

static bool is_needed(const struct flow *flow, const struct map *regions,
                      const struct pending_store *store) {
  struct search search = {.flow = flow, .regions = regions, .group = group_holding(flow, store)};
  if (!search.group || !flow->is_complete ||
      (flow->summary->function->has_cleanup && is_shared(search.group)))
    return true;
  struct arena scratch = {0};
  search.known = NEW_ARRAY(&scratch, struct knowledge, flow->point_count);
  track_variables(&scratch, &search);
  const bool needed = reaches_read(&search, store->next, knowledge_at_exit(&search, store));
  arena_free(&scratch);
  return needed;
}

void drop_dead_stores(const struct flow *flow, const struct findings *findings) {
  struct arena scratch = {0};
  struct map regions = {0};
  EACH (region, findings->regions)
    *map_address_slot(&scratch, &regions, (*region)->run.statements[0]) = *region;
  EACH (region, findings->regions)
    EACH (store, (*region)->stores)
      if (!is_needed(flow, &regions, store))
        remove_node(store->node);
  arena_free(&scratch);
}
