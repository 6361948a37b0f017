/* Which other objects need versions, and how large each object is. */
#include "analyzer/pipeline/pipeline.h"

static struct place first_place(const struct pipeline *pipeline,
                                const struct pipeline_object *object) {
  return object->contacts.count ? place_in_loop(object->contacts.items[0]->spot)
                                : pipeline->loop.loop->place;
}

static void object_to_versions_at(struct pipeline *pipeline, const struct pipeline_object *object,
                                  struct place place, const char *reason) {
  const struct contact *last =
      object->contacts.count ? object->contacts.items[object->contacts.count - 1] : NULL;
  if (!pipeline->objection.reason)
    pipeline->objection = (struct objection){
        place.file ? place : first_place(pipeline, object),
        format(pipeline->arena, "each iteration needs a copy of '%s', but %s",
               object->resource->name, reason),
        last ? place_in_loop(last->spot) : (struct place){0}, "it is last used here"};
}

static void object_to_versions(struct pipeline *pipeline, const struct pipeline_object *object,
                               const char *reason) {
  object_to_versions_at(pipeline, object, (struct place){0}, reason);
}

/* ---- Pointers to versions ---- */

static bool has_versions(const struct pipeline *pipeline, const struct resource *resource) {
  const int number = object_number(pipeline, resource);
  return number >= 0 && pipeline->objects.items[number].has_versions;
}

/* Itself, or through blocks that the loop allocates. */
static bool leads_to_version(const struct pipeline *pipeline, const struct resource *target,
                             struct map *visited) {
  target = target->kind == RESOURCE_AGED || target->kind == RESOURCE_ROWS ? target->twin : target;
  void **slot = map_address_slot(pipeline->arena, visited, target);
  if (target->kind != RESOURCE_ALLOCATED || *slot)
    return has_versions(pipeline, target);
  *slot = visited;
  EACH (pointer, target->pointers)
    if (leads_to_version(pipeline, pointer->target, visited))
      return true;
  return false;
}

static bool holds_version(const struct pipeline *pipeline, const struct resource *holder,
                          struct hull bytes) {
  EACH (pointer, holder->pointers)
    if (hulls_meet(pointer->place, bytes) &&
        leads_to_version(pipeline, pointer->target, &(struct map){0}))
      return true;
  EACH (object, pipeline->objects) {
    const struct resource *pointee = object->resource;
    if (object->has_versions && pointee->holder == holder &&
        hulls_meet(bytes, (struct hull){pointee->offset, pointee->offset + 2 * address_type->size}))
      return true;
  }
  return false;
}

/* The runtime moves a pointer from one version to the next only if it leads straight there. */
static void check_lasting_pointers(struct pipeline *pipeline, const struct pipeline_object *object,
                                   const struct object_part *part) {
  EACH (pointer, object->resource->pointers) {
    const struct resource *target = pointer->target;
    const bool is_own_line = target->is_line && target->holder == object->resource &&
                             target->offset == pointer->place.low;
    if (hulls_meet(pointer->place, part->bytes) &&
        (target->is_line || !has_versions(pipeline, target)) && !is_own_line &&
        leads_to_version(pipeline, target, &(struct map){0}) &&
        (!part->is_fresh || part->endings || part->conditions.count))
      object_to_versions(pipeline, object,
                         "it keeps a pointer to memory that the next iteration moves");
  }
}

static bool may_exit_program(const struct pipeline *pipeline) {
  EACH (incident, pipeline->survey->incidents)
    if (incident->kind == INCIDENT_EXITS)
      return true;
  return false;
}

static void check_versions(struct pipeline *pipeline, struct pipeline_object *object) {
  const struct resource *resource = object->resource;
  const struct afterwards *afterwards = pipeline->afterwards;
  if (resource->fixed.reason)
    object_to_versions_at(pipeline, object, resource->fixed.place, resource->fixed.reason);
  else if (object->is_sliced || resource->is_stream)
    object_to_versions(pipeline, object, "only because it points to memory that has one");
  else if (may_coincide(afterwards->provenance, afterwards->read_at_signal, resource->origins))
    object_to_versions(pipeline, object, "the handler of a signal may read it");
  else if (may_exit_program(pipeline) &&
           may_coincide(afterwards->provenance, afterwards->read_at_exit, resource->origins))
    object_to_versions(pipeline, object, "a handler may read it when a stage exits");
  EACH (part, object->parts) {
    part->holds_pointers = holds_version(pipeline, resource, part->bytes);
    check_lasting_pointers(pipeline, object, part);
  }
}

static bool is_declared_in_header(const struct pipeline *pipeline,
                                  const struct resource *resource) {
  const struct variable *variable = resource->variable;
  return resource->kind == RESOURCE_VARIABLE && variable && is_local(variable) &&
         variable->function == pipeline->loop.function && variable->declaration &&
         holds(pipeline->loop.loop, variable->declaration);
}

/* Whether its pointers are used only in the stage and the iteration that store them. */
static bool is_passing(const struct pipeline *pipeline, const struct pipeline_object *object) {
  EACH (other, pipeline->objects)
    if (other->has_versions && other->resource->holder == object->resource)
      return false;
  EACH (part, object->parts)
    if (!part->is_fresh || part->endings || part->conditions.count)
      return false;
  return object->parts.count && !are_concurrent(pipeline, object->users);
}

/* A pointer to a version differs from one iteration to the next, and so has versions itself. */
void spread_versions(struct pipeline *pipeline) {
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    EACH (object, pipeline->objects)
      if (!object->has_versions && object->resource->kind <= RESOURCE_MANY &&
          (is_declared_in_header(pipeline, object->resource) ||
           (holds_version(pipeline, object->resource, ALL_BYTES) && !is_passing(pipeline, object))))
        has_spread = object->has_versions = true;
  }
  EACH (object, pipeline->objects)
    if (object->has_versions)
      check_versions(pipeline, object);
}

/* ---- Sizes ---- */

int64_t constant_size(const struct resource *resource) {
  if (resource->variable)
    return resource->type->size;
  if (resource->kind != RESOURCE_POINTEE || resource->is_pixels || resource->is_line ||
      !resource->origins.count)
    return -1;
  EACH (origin, resource->origins)
    if (origin->is_interior || origin->size != resource->origins.items[0].size)
      return -1;
  return resource->origins.items[0].size;
}

static bool is_block(const struct resource *resource) {
  EACH (origin, resource->origins)
    if (origin->is_interior || origin->kind != ORIGIN_BLOCK)
      return resource->is_line;
  return resource->origins.count || resource->is_line;
}

static unsigned traits_of(const struct pipeline_object *object) {
  const struct resource *resource = object->resource;
  const unsigned extent = resource->kind == RESOURCE_DESCRIPTOR                ? WEFT_IS_DESCRIPTOR
                          : resource->is_stream                                ? WEFT_IS_STREAM
                          : resource->is_pixels                                ? WEFT_IS_PIXELS
                          : resource->variable || constant_size(resource) >= 0 ? WEFT_IS_WHOLE
                          : is_block(resource)                                 ? WEFT_IS_ALLOCATED
                                                                               : 0;
  return extent | (object->writers ? WEFT_IS_WRITTEN : 0) |
         (object->has_versions ? WEFT_HAS_VERSIONS : 0) |
         (resource->is_required ? WEFT_IS_REQUIRED : 0) | (resource->is_line ? WEFT_IS_LINE : 0);
}

/* A rare message is no reason to give up where stderr is the same file as stdout. */
static unsigned long guarded_users(const struct pipeline_object *object) {
  unsigned long users = 0;
  EACH (contact, object->contacts)
    if (!is_stderr(object->resource) || !(*contact)->spot.is_conditional)
      users |= 1UL << stage_of_contact(*contact);
  return users;
}

/* Bytes that a whole iteration surely writes are there. */
static void note_written_size(struct pipeline *pipeline, struct pipeline_object *object,
                              const struct formula *end) {
  const struct knowledge *knowledge = pipeline->survey->endings[WEFT_GOES_ON].knowledge;
  struct formulas assumed = {0};
  if (!knowledge || !proves_written((struct proof){pipeline->arena, knowledge, &assumed}, knowledge,
                                    object->resource,
                                    (struct byte_range){number_formula(pipeline->arena, 0), end}))
    return;
  APPEND(pipeline->arena, &object->sizes, end);
  EACH (condition, assumed)
    APPEND(pipeline->arena, &pipeline->survey->requirements, *condition);
}

/* Without an end of its own, an object is as large as its type, or as some use says. The guard
 * tests that against the bounds on all uses. */
static void bound_object(struct pipeline *pipeline, struct pipeline_object *object) {
  struct arena *arena = pipeline->arena;
  const struct type *type = object->resource->type;
  bool is_bounded = true, is_single = true;
  EACH (size, object->resource->sizes)
    APPEND(arena, &object->sizes, *size);
  EACH (each, object->contacts) {
    const struct contact *contact = *each;
    struct byte_range range = invariant_range(pipeline, contact);
    if (contact->kind == CONTACT_NAMES)
      continue;
    if (object->has_versions && contact->kind == CONTACT_WRITES && range.high)
      note_written_size(pipeline, object, range.high);
    is_bounded &= range.high || contact->hull.high < WEFT_UNBOUNDED;
    is_single &= type && contact->hull.high <= type->size;
    range.low = range.low ? range.low
                          : number_formula(arena, object->has_versions && contact->hull.low < 0
                                                      ? 0
                                                      : contact->hull.low);
    range.high = range.high ? range.high : number_formula(arena, contact->hull.high);
    APPEND(arena, &object->touched, range);
  }
  object->size = type && type->size > 0 && (is_single || is_aggregate(type)) ? type->size : 0;
  if (object->has_versions && (!is_bounded || (!object->size && !object->sizes.count)))
    object_to_versions(pipeline, object,
                       format(arena, "its size is not known; give a section, as in out(%s[0:n])",
                              object->resource->name));
}

void measure_objects(struct pipeline *pipeline) {
  EACH (object, pipeline->objects) {
    const struct resource *resource = object->resource;
    object->traits = traits_of(object);
    object->guarded_users = guarded_users(object);
    object->size = constant_size(resource) > 0 ? constant_size(resource) : 0;
    if (resource->kind == RESOURCE_POINTEE &&
        !(object->traits & (WEFT_IS_WHOLE | WEFT_IS_ALLOCATED | WEFT_IS_PIXELS | WEFT_IS_STREAM)))
      bound_object(pipeline, object);
    else if (object->has_versions && resource->kind == RESOURCE_DECLARED && !object->size)
      object_to_versions(pipeline, object, "its length varies; declare it before the loop");
  }
}
