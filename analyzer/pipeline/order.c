/* What has no versions, and so must happen in the source's order: the uses of streams and of blocks
 * that outlast their iteration, and whatever could not be taken back after an exit. */
#include "analyzer/pipeline/pipeline.h"

enum { SPECULATED_SIZE_LIMIT = 4096 };

/* The first from `stage` on that sees the iterations in order. */
static int next_single_stage(const struct pipeline *pipeline, int stage) {
  while (pipeline->loop.stages.items[stage].replicas > 1)
    stage++;
  return stage;
}

/* ---- Blocks ---- */

/* A contact with an aged block may follow any with that block in an earlier iteration. */
void check_blocks(struct pipeline *pipeline) {
  EACH (later, pipeline->survey->contacts) {
    const struct resource *block = later->resource;
    for (size_t index = 0; block->kind == RESOURCE_AGED && index < pipeline->survey->contacts.count;
         index++) {
      const struct contact *earlier = &pipeline->survey->contacts.items[index];
      if ((earlier->resource == block || earlier->resource == block->twin) &&
          contacts_conflict(earlier, later) && hulls_meet(earlier->hull, later->hull) &&
          next_single_stage(pipeline, stage_of_contact(earlier)) > stage_of_contact(later)) {
        object_to_dependence(pipeline, earlier, later);
        return;
      }
    }
  }
}

/* ---- Exits ---- */

static bool is_exit(const struct incident *incident) {
  return incident->kind == INCIDENT_EXITS ||
         (incident->kind == INCIDENT_JUMPS &&
          (incident->jump->kind == STATEMENT_RETURN || incident->jump->jump.kind != JUMP_CONTINUE));
}

/* Versions of a small variable cost less than waiting would. */
static bool can_take_back(const struct pipeline_object *object) {
  const struct resource *resource = object->resource;
  return object->has_versions || resource->kind == RESOURCE_DECLARED ||
         (resource->kind == RESOURCE_VARIABLE && !resource->fixed.reason && !object->is_sliced &&
          !object->is_status && constant_size(resource) >= 0 &&
          constant_size(resource) <= SPECULATED_SIZE_LIMIT);
}

static void note_first_risk(struct pipeline *pipeline, struct spot spot) {
  if (spot.passage->stage < pipeline->waiter) {
    pipeline->waiter = spot.passage->stage;
    pipeline->risk = place_in_loop(spot);
  }
}

/* A stage may start an iteration that an exit then cancels only if all it does is dropped with the
 * iteration's versions, and it can neither fault nor hang. */
void place_credits(struct pipeline *pipeline) {
  EACH (incident, pipeline->survey->incidents)
    pipeline->last_exit = is_exit(incident) ? incident : pipeline->last_exit;
  if (!pipeline->last_exit)
    return;
  const int exit = pipeline->last_exit->spot.passage->stage,
            safe = next_single_stage(pipeline, exit);
  pipeline->waiter = safe;
  EACH (incident, pipeline->survey->incidents)
    if (incident->kind == INCIDENT_RISKS)
      note_first_risk(pipeline, incident->spot);
  EACH (object, pipeline->objects)
    EACH (contact, object->contacts)
      if ((*contact)->kind == CONTACT_WRITES && !can_take_back(object))
        note_first_risk(pipeline, (*contact)->spot);
  const bool waits = pipeline->waiter < safe;
  if (waits && pipeline->waiter > exit)
    pipeline->waiter = exit;
  EACH (object, pipeline->objects)
    if (object->writers & ((1UL << pipeline->waiter) - 1) &&
        object->resource->kind == RESOURCE_VARIABLE && can_take_back(object))
      object->has_versions = true;
  pipeline->waiter = waits ? pipeline->waiter : NO_STAGE;
}

/* ---- Streams, and the library's states ---- */

/* Between the waiter and the last exit there is one iteration at a time. */
static bool is_kept_in_order(const struct pipeline *pipeline, const struct contact *earlier,
                             const struct contact *later) {
  const struct passage *passage = earlier->spot.passage;
  if (next_single_stage(pipeline, passage->stage) <= stage_of_contact(later))
    return true;
  if (pipeline->waiter == NO_STAGE || stage_of_contact(later) < pipeline->waiter)
    return false;
  const struct passage *exit = pipeline->last_exit->spot.passage;
  return passage->stage < exit->stage || (passage->stage == exit->stage && passage <= exit);
}

/* A use that the code makes only now and then, such as a warning, can wait for its turn. */
static void order_uses(struct pipeline *pipeline, const struct pipeline_object *object) {
  EACH (later, object->contacts)
    EACH (earlier, object->contacts) {
      if (!contacts_conflict(*earlier, *later) || is_kept_in_order(pipeline, *earlier, *later))
        continue;
      const bool can_wait = (*later)->spot.is_conditional && (*later)->spot.callee;
      if (!can_wait) {
        object_to_dependence(pipeline, *earlier, *later);
        return;
      }
      APPEND(pipeline->arena, &pipeline->ordered, (*later)->spot);
      break;
    }
}

/* The message before an exit, too, comes after the output of the earlier iterations. */
static void order_exit(struct pipeline *pipeline, struct spot exit) {
  APPEND(pipeline->arena, &pipeline->ordered, exit);
  EACH (contact, pipeline->survey->contacts)
    if (is_stderr(contact->resource) && contact->spot.passage == exit.passage &&
        contact->spot.is_conditional && contact->spot.callee)
      APPEND(pipeline->arena, &pipeline->ordered, contact->spot);
}

static bool find_stream_lock(const struct expression *expression, void *place) {
  static const char *const names[] = {"flockfile", "ftrylockfile"};
  if (expression->kind != EXPRESSION_FUNCTION || !IS_AMONG(expression->function->name, names))
    return false;
  *(struct place *)place = expression->place;
  return true;
}

/* A stage would wait for ever on a lock that the loop's thread holds. */
static void check_stream_locks(struct pipeline *pipeline) {
  struct place place = {0};
  EACH (unit, *pipeline->afterwards->provenance->program)
    if (any_in_unit(*unit, find_stream_lock, &place))
      pipeline->objection = (struct objection){
          place, .reason = "a stream that is locked here may be one that a stage uses"};
}

void order_calls(struct pipeline *pipeline) {
  const int last = (int)pipeline->loop.stages.count - 1;
  bool uses_streams = false;
  EACH (object, pipeline->objects) {
    const enum resource_kind kind = object->resource->kind;
    if ((object->resource->is_stream && kind != RESOURCE_ALLOCATED && kind != RESOURCE_AGED) ||
        kind == RESOURCE_STATE)
      order_uses(pipeline, object);
    uses_streams |= object->resource->is_stream;
  }
  if (uses_streams && !pipeline->objection.reason)
    check_stream_locks(pipeline);
  EACH (incident, pipeline->survey->incidents)
    if (incident->kind == INCIDENT_EXITS && incident->spot.passage->stage < last)
      order_exit(pipeline, incident->spot);
    else if (incident->kind == INCIDENT_READS_ERRNO)
      APPEND(pipeline->arena, &pipeline->ordered, incident->spot);
}
