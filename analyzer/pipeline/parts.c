/* Cuts each object wherever a contact begins or ends, and decides how each part gets from one stage
 * to the next. */
#include "analyzer/pipeline/pipeline.h"

#include <stdlib.h>

/* ---- Arrays with an element for each iteration ---- */

static bool may_skip(const struct pipeline *pipeline, const struct passage *passage) {
  const struct staged_loop *loop = &pipeline->loop;
  for (int number = loop->loop->number; number <= loop->loop->last && passage->statement;
       number++) {
    const struct statement *jump = loop->function->statements.items[number];
    if (jump->kind == STATEMENT_GOTO && number <= passage->statement->last &&
        (jump->jump.kind == JUMP_GOTO ||
         (jump->jump.kind == JUMP_CONTINUE && jump->jump.target == loop->loop)))
      return true;
  }
  return false;
}

/* Whether it takes one step in every iteration, and so tells them apart. */
static bool is_counter(const struct pipeline *pipeline, const struct pipeline_object *object) {
  int steps = 0;
  EACH (contact, object->contacts)
    if ((*contact)->kind == CONTACT_WRITES && (*contact)->spot.passage->role != PASSAGE_START)
      steps += (*contact)->step && !may_skip(pipeline, (*contact)->spot.passage) ? 1 : 2;
  return object->resource->counter && steps == 1;
}

/* Every contact lies between stride * counter and stride * (counter + 1), beyond one offset. */
static bool is_sliced_by(const struct pipeline *pipeline, const struct pipeline_object *object,
                         const struct symbol *counter) {
  struct arena *arena = pipeline->arena;
  struct linear_form slice = {0};
  struct formulas assumed = {0};
  EACH (each, object->contacts) {
    const struct contact *contact = *each;
    const struct proof prover = {arena, contact->knowledge, &assumed};
    if (contact->kind == CONTACT_NAMES)
      continue;
    if (!slice.factor) {
      int64_t stride = 0, offset = 0;
      slice = linear_in(arena, contact->range.low, counter);
      as_number(slice.rest, &offset);
      slice.rest = number_formula(
          arena, as_number(slice.factor, &stride) && stride ? offset / stride * stride : 0);
    }
    const struct formula *start = evaluate_form(arena, slice, symbol_formula(arena, counter));
    if (!is_invariant_formula(slice.factor) || equals_number(slice.factor, 0) ||
        !proves_at_most(prover, start, contact->range.low) ||
        !proves_at_most(prover, contact->range.high, add_multiple(arena, start, 1, slice.factor)))
      return false;
  }
  EACH (condition, assumed)
    APPEND(arena, &pipeline->survey->requirements, *condition);
  return true;
}

static bool is_sliced(const struct pipeline *pipeline, const struct pipeline_object *object) {
  EACH (other, pipeline->objects)
    if (other->resource->counts && is_counter(pipeline, other) &&
        is_sliced_by(pipeline, object, other->resource->counter))
      return true;
  return false;
}

/* ---- Statuses ---- */

static bool adds_bits(const struct statement *statement, const struct variable *variable) {
  const struct expression *update =
      statement->kind == STATEMENT_EXPRESSION ? statement->expression : NULL;
  return update && update->kind == EXPRESSION_ASSIGN && update->operator_kind == OPERATOR_OR &&
         operand(update, 0)->kind == EXPRESSION_VARIABLE &&
         operand(update, 0)->variable == variable &&
         !expression_mentions(operand(update, 1), variable);
}

static bool is_status(const struct pipeline *pipeline, const struct pipeline_object *object) {
  const struct variable *variable = object->resource->variable;
  const struct staged_loop *loop = &pipeline->loop;
  if (!variable || !is_local(variable) || variable->type->kind != TYPE_INTEGER ||
      variable->type->is_bool || variable->type->is_volatile ||
      map_find_address(&pipeline->afterwards->provenance->addressed, variable) ||
      !are_concurrent(pipeline, object->writers) ||
      (variable->declaration && holds(loop->loop, variable->declaration)))
    return false;
  for (int number = loop->loop->number; number <= loop->loop->last; number++) {
    const struct statement *statement = loop->function->statements.items[number];
    if (!adds_bits(statement, variable) &&
        any_own_expression(statement, names_variable, (void *)variable))
      return false;
  }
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
      APPEND_ONCE(arena, &offsets, offset);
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
    object->is_status = is_status(pipeline, object);
    if (object->is_status)
      continue;
    object->is_sliced = !resource->is_line && are_concurrent(pipeline, object->users) &&
                        is_sliced(pipeline, object);
    const struct offsets boundaries =
        object->is_sliced ? (struct offsets){0} : find_boundaries(pipeline->arena, object);
    if (resource->is_line) /* it moves as a whole */
      add_part(pipeline, object, (struct hull){0, WEFT_UNBOUNDED});
    for (size_t index = 1; index < boundaries.count && !resource->is_line; index++)
      add_part(pipeline, object,
               (struct hull){boundaries.items[index - 1], boundaries.items[index]});
  }
}
