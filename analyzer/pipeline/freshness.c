/* Whether an iteration can do without what earlier ones have left in a part. A read can, if the
 * iteration has written those very bytes. So can any read, once the iteration has written all the
 * bytes that the loop ever writes: the others still hold what they did when it started. */
#include "analyzer/pipeline/pipeline.h"

struct question {
  const struct pipeline *pipeline;
  const struct pipeline_object *object;
  struct object_part *part;
  bool has_used_rest; /* a read may meet bytes that the loop never writes */
};

static bool concerns(const struct question *question, const struct contact *contact,
                     enum contact_kind kind) {
  return contact->kind == kind && hulls_meet(contact->hull, question->part->bytes);
}

/* Constant ends, and unknown ones, are cut to the part. */
static struct byte_range within_part(const struct question *question, struct byte_range range) {
  struct arena *arena = question->pipeline->arena;
  const struct hull part = question->part->bytes;
  int64_t end;
  if (!range.low || (as_number(range.low, &end) && end < part.low))
    range.low = number_formula(arena, part.low < 0 ? 0 : part.low);
  if (!range.high || (as_number(range.high, &end) && end > part.high))
    range.high = number_formula(arena, part.high);
  return range;
}

struct byte_range invariant_range(const struct pipeline *pipeline, const struct contact *contact) {
  const struct proof prover = {pipeline->arena, contact->knowledge, NULL};
  return (struct byte_range){invariant_bound(prover, contact->range.low, -1),
                             invariant_bound(prover, contact->range.high, 1)};
}

static bool has_written(const struct question *question, const struct knowledge *knowledge,
                        struct byte_range range, bool may_assume) {
  struct formulas *conditions = &question->part->conditions;
  const struct proof prover = {question->pipeline->arena, knowledge,
                               may_assume ? conditions : NULL};
  const size_t count = conditions->count;
  if (proves_written(prover, knowledge, question->object->resource, within_part(question, range)))
    return true;
  conditions->count = count;
  return false;
}

static bool follows_pattern(const struct question *question, const struct knowledge *known,
                            const struct contact *write) {
  for (; known->earlier; known = known->earlier)
    if (known->kind == KNOWN_PATTERN && !known->open_loops &&
        question->pipeline->survey->contacts.items + known->contact == write)
      return true;
  return false;
}

static bool has_written_all(const struct question *question, const struct knowledge *knowledge,
                            bool may_assume) {
  const struct formula *limit = question->object->resource->limit;
  return has_written(question, knowledge, (struct byte_range){0}, false) ||
         (limit &&
          has_written(question, knowledge, (struct byte_range){.high = limit}, may_assume));
}

/* NULL, or a write whose bytes may not all have been written again. */
static const struct contact *find_leftover(const struct question *question,
                                           const struct knowledge *knowledge, bool may_assume) {
  if (has_written_all(question, knowledge, false))
    return NULL;
  const size_t count = question->part->conditions.count;
  EACH (each, question->object->contacts) {
    const struct contact *write = *each;
    if (concerns(question, write, CONTACT_WRITES) && !follows_pattern(question, knowledge, write) &&
        !has_written(question, knowledge, invariant_range(question->pipeline, write), may_assume)) {
      question->part->conditions.count = count;
      return may_assume && has_written_all(question, knowledge, true) ? NULL : write;
    }
  }
  return NULL;
}

static bool is_safe_read(struct question *question, const struct contact *read) {
  for (int may_assume = false; may_assume <= true; may_assume++) {
    if (has_written(question, read->knowledge, read->range, may_assume) ||
        has_written_all(question, read->knowledge, false))
      return true;
    if (!find_leftover(question, read->knowledge, may_assume))
      return question->has_used_rest = true;
  }
  return false;
}

/* A moved statement runs in its stage even for the iterations that end before it. */
static bool may_be_touched(const struct question *question, const struct iteration_end *ending) {
  EACH (write, question->object->contacts)
    if (concerns(question, *write, CONTACT_WRITES) &&
        (*write < question->pipeline->survey->contacts.items + ending->contact_count ||
         (*write)->spot.passage->role == PASSAGE_MOVED))
      return true;
  return false;
}

const struct contact *refute_freshness(const struct pipeline *pipeline,
                                       const struct pipeline_object *object,
                                       struct object_part *part) {
  struct question question = {pipeline, object, part, false};
  EACH (read, object->contacts)
    if (concerns(&question, *read, CONTACT_READS) && !is_safe_read(&question, *read))
      return *read;
  const bool is_needed = is_read_afterwards(pipeline->afterwards, object->resource) ||
                         (question.has_used_rest && pipeline->afterwards->may_repeat);
  for (int number = 0; is_needed && number < ENDING_COUNT; number++) {
    const struct iteration_end *ending = &pipeline->survey->endings[number];
    if (!ending->knowledge || !may_be_touched(&question, ending))
      continue;
    const struct contact *write = find_leftover(&question, ending->knowledge, true);
    if (write)
      return write;
    part->endings |= 1UL << number;
  }
  EACH (demand, object->resource->demands)
    APPEND(pipeline->arena, &part->conditions, *demand);
  return NULL;
}
