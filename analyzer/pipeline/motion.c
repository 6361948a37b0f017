/* Whether the last statements of the body may, and should, open the next iteration instead. */
#include "analyzer/effects/contracts.h"
#include "analyzer/pipeline/pipeline.h"
#include "analyzer/source/excerpts.h"

/* The body's variables are gone by the time that the moved statements run. */
bool can_leave_body(struct arena *arena, const struct staged_loop *loop, size_t count) {
  const struct statements *body = &last_child(loop->loop)->children;
  const struct statement *first = body->items[body->count - count];
  const struct strings words =
      words_in(arena, loop->function->unit,
               (struct span){first->place.offset, body->items[body->count - 1]->end});
  for (size_t index = 0; index + count < body->count; index++)
    if (body->items[index]->kind == STATEMENT_DECLARATION)
      EACH (variable, body->items[index]->declaration.variables)
        if (has_string(&words, (*variable)->name))
          return false;
  return true;
}

static bool clash(const struct contact *first, const struct contact *second) {
  const struct resource *one = first->resource, *other = second->resource;
  return (one == other || one->twin == other || other->twin == one) &&
         contacts_conflict(first, second) && hulls_meet(first->hull, second->hull);
}

/* Moved statements still come between the same two iterations of their new stage. They now pass
 * the earlier stages of the next iteration, and run unless an earlier stage has continued. */
static bool is_legal_motion(const struct pipeline *pipeline) {
  const int stage = pipeline->loop.motion.stage;
  EACH (incident, pipeline->survey->incidents) {
    const struct passage *passage = incident->spot.passage;
    const bool continues = incident->kind == INCIDENT_JUMPS &&
                           incident->jump->kind == STATEMENT_GOTO &&
                           incident->jump->jump.kind == JUMP_CONTINUE;
    if (passage->role == PASSAGE_MOVED ? continues || (stage && (incident->kind == INCIDENT_JUMPS ||
                                                                 incident->kind == INCIDENT_EXITS))
                                       : continues && passage->stage > stage)
      return false;
  }
  EACH (moved, pipeline->survey->contacts)
    for (const struct contact *passed = pipeline->survey->contacts.items;
         stage && moved->spot.passage->role == PASSAGE_MOVED && passed <= moved; passed++)
      if (passed == moved ? moved->resource->is_stream || moved->resource->kind == RESOURCE_STATE
                          : stage_of_contact(passed) < stage && clash(passed, moved))
        return false;
  return true;
}

static bool is_moved(const struct contact *contact) {
  return contact->spot.passage->role == PASSAGE_MOVED;
}

static bool has_partner(const struct pipeline *pipeline, const struct contact *contact,
                        enum contact_kind kind, bool is_test) {
  EACH (other, pipeline->survey->contacts)
    if (other->kind == kind && clash(contact, other) &&
        (is_test ? other->spot.passage->role == PASSAGE_TEST : !is_moved(other)))
      return true;
  return false;
}

/* Of a pointer, a struct, a buffer or an image; or it is a use of a stream. */
static bool is_copy(const struct pipeline *pipeline, const struct contact *read) {
  const struct function *function = read->spot.callee;
  const struct contract *contract =
      find_contract(pipeline->afterwards->provenance->program, function);
  if (contract)
    return contract->behaviour == COPIES_BYTES || contract->behaviour == PUTS_STRING ||
           read->resource->is_stream || contract->behaviour == RECEIVES_FRAME ||
           ends_with(function->name, "_copy");
  EACH (pointer, read->resource->pointers)
    if (hulls_meet(pointer->place, read->hull))
      return true;
  return read->hull.high < WEFT_UNBOUNDED && read->resource->type &&
         read->resource->type->kind == TYPE_STRUCT &&
         read->hull.high - read->hull.low == read->resource->type->size;
}

/* Statements that step the loop, read ahead or pass data on only prepare the next iteration. Any
 * that compute with this one's results are work, which stays in the stage that it was given to. */
static bool only_prepares(const struct pipeline *pipeline) {
  bool computes = false, steps = false;
  EACH (contact, pipeline->survey->contacts) {
    computes |= is_moved(contact) && contact->kind == CONTACT_READS &&
                !is_copy(pipeline, contact) &&
                has_partner(pipeline, contact, CONTACT_WRITES, false);
    steps |= is_moved(contact) && contact->kind == CONTACT_WRITES &&
             has_partner(pipeline, contact, CONTACT_READS, true);
  }
  const struct statements *body = &last_child(pipeline->loop.loop)->children;
  return !computes || (steps && !body->items[body->count - pipeline->loop.motion.count]->stage);
}

void check_motion(struct pipeline *pipeline) {
  if (pipeline->loop.motion.count && !(is_legal_motion(pipeline) && only_prepares(pipeline)))
    pipeline->objection.reason = "these statements cannot move";
}
