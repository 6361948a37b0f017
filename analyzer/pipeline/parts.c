/* Cuts each object wherever a contact begins or ends, and decides how each part gets from one stage
 * to the next. */
#include "analyzer/pipeline/pipeline.h"

#include <stdlib.h>

/* ---- Arrays with an element for each iteration ---- */

static bool is_counted(const struct pipeline *pipeline) {
  const struct symbol *counter = pipeline->survey->counter;
  int steps = 0;
  EACH (contact, pipeline->survey->contacts)
    if (counter && contact->resource == counter->resource && contact->kind == CONTACT_WRITES &&
        contact->spot.passage->role != PASSAGE_START)
      steps += contact->spot.passage->role == PASSAGE_STEP ? 1 : 2;
  return steps == 1;
}

/* Every contact lies between stride * counter and stride * (counter + 1), beyond one offset. */
static bool is_sliced(const struct pipeline *pipeline, const struct pipeline_object *object) {
  struct arena *arena = pipeline->arena;
  const struct symbol *counter = pipeline->survey->counter;
  struct linear_form slice = {0};
  struct formulas assumed = {0};
  EACH (each, object->contacts) {
    const struct contact *contact = *each;
    const struct prover prover = {arena, contact->knowledge, &assumed};
    if (contact->kind == CONTACT_NAMES)
      continue;
    if (!slice.factor)
      slice = (struct linear_form){linear_in(arena, contact->range.low, counter).factor,
                                   number_formula(arena, 0)};
    const struct formula *start = evaluate_form(arena, slice, symbol_formula(arena, counter));
    if (!is_invariant_formula(slice.factor) || !proves_at_most(prover, start, contact->range.low) ||
        !proves_at_most(prover, contact->range.high, add_multiple(arena, start, 1, slice.factor)))
      return false;
  }
  EACH (condition, assumed)
    APPEND(arena, &pipeline->survey->requirements, *condition);
  return true;
}

/* ---- Parts ---- */

struct offsets {
  LIST(int64_t);
};

static int compare_offsets(const void *first, const void *second) {
  const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
  return (a > b) - (a < b);
}

static struct offsets find_boundaries(struct arena *arena, const struct pipeline_object *object) {
  const int64_t size = constant_size(object->resource);
  struct offsets offsets = {0};
  EACH (contact, object->contacts)
    for (int end = 0; end < 2 && (*contact)->kind != CONTACT_NAMES; end++) {
      int64_t offset = end ? (*contact)->hull.high : (*contact)->hull.low;
      if (size >= 0)
        offset = offset < 0 ? 0 : offset > size ? size : offset;
      if (!CONTAINS(offsets, offset))
        APPEND(arena, &offsets, offset);
    }
  if (offsets.items)
    qsort(offsets.items, offsets.count, sizeof *offsets.items, compare_offsets);
  return offsets;
}

struct traffic {
  unsigned long users, writers;
  const struct contact *last_write;
};

static struct traffic traffic_in(const struct pipeline_object *object, struct hull bytes) {
  struct traffic traffic = {0};
  EACH (each, object->contacts) {
    const struct contact *contact = *each;
    if (contact->kind == CONTACT_NAMES || !hulls_meet(contact->hull, bytes))
      continue;
    traffic.users |= 1UL << stage_of_contact(contact);
    if (contact->kind == CONTACT_WRITES) {
      traffic.writers |= 1UL << stage_of_contact(contact);
      traffic.last_write = contact;
    }
  }
  return traffic;
}

static void object_to_leftover(struct pipeline *pipeline, const struct contact *write,
                               const struct contact *other) {
  const struct place first = place_in_loop(write->spot), last = place_in_loop(other->spot);
  pipeline->objection = (struct objection){
      first,
      format(pipeline->arena,
             "'%s' may be read after the loop, and would then mix what different iterations write "
             "on line %zu%s",
             write->resource->name, line_number(first),
             line_number(first) == line_number(last)
                 ? ""
                 : format(pipeline->arena, " and on line %zu", line_number(last))),
      .other = {0}};
  pipeline->is_backward = true;
}

/* A stage can carry a part if it is the only writer and no earlier stage looks at it. */
static void add_part(struct pipeline *pipeline, struct pipeline_object *object, struct hull bytes) {
  const struct traffic traffic = traffic_in(object, bytes);
  if (!traffic.writers)
    return;
  const bool can_carry =
      !are_concurrent(pipeline, traffic.writers) && !(traffic.users & (traffic.writers - 1));
  struct object_part part = {bytes,
                             .writer = can_carry ? stage_of_contact(traffic.last_write) : NO_STAGE};
  const struct contact *witness = refute_freshness(pipeline, object, &part);
  part.is_fresh =
      !witness && !(object->resource->is_line && (part.endings || part.conditions.count));
  object->has_versions |= are_concurrent(pipeline, traffic.users);
  APPEND(pipeline->arena, &object->parts, part);
  if (part.is_fresh || can_carry || pipeline->objection.reason)
    return;
  if (witness && witness->kind == CONTACT_READS)
    object_to_dependence(pipeline, traffic.last_write, witness);
  else
    object_to_leftover(pipeline, witness ? witness : traffic.last_write, traffic.last_write);
}

void divide_objects(struct pipeline *pipeline) {
  EACH (object, pipeline->objects) {
    const struct resource *resource = object->resource;
    if (resource->kind == RESOURCE_DECLARED)
      object->has_versions |= (object->users & (object->users - 1)) != 0;
    if (resource->kind > RESOURCE_MANY || resource->is_stream || !object->writers)
      continue;
    object->is_sliced = is_counted(pipeline) && is_sliced(pipeline, object);
    const struct offsets boundaries =
        object->is_sliced ? (struct offsets){0} : find_boundaries(pipeline->arena, object);
    for (size_t index = 1; index < boundaries.count; index++)
      add_part(pipeline, object,
               (struct hull){boundaries.items[index - 1], boundaries.items[index]});
  }
}
