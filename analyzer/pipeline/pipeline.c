/* The analysis of a pipeline in order, and the search for statements to move. */
#include "analyzer/pipeline/pipeline.h"

#include "analyzer/source/written.h"

enum { MOTION_LIMIT = 8 }; /* statements */

int object_number(const struct pipeline *pipeline, const struct resource *resource) {
  EACH (object, pipeline->objects)
    if (object->resource == resource)
      return (int)(object - pipeline->objects.items);
  return -1;
}

bool are_concurrent(const struct pipeline *pipeline, unsigned long stages) {
  return stages & (stages - 1) || pipeline->loop.stages.items[__builtin_ctzl(stages)].replicas > 1;
}

int stage_of_contact(const struct contact *contact) {
  return contact->spot.passage->stage;
}

void object_to_dependence(struct pipeline *pipeline, const struct contact *write,
                          const struct contact *later) {
  struct arena *arena = pipeline->arena;
  const struct loop_stage *stages = pipeline->loop.stages.items;
  const struct place first = place_in_loop(write->spot), second = place_in_loop(later->spot);
  const bool is_memory = !write->resource->is_stream && write->resource->kind != RESOURCE_STATE;
  const char *name = write->resource->name, *writer = stages[stage_of_contact(write)].name;
  const char *ends =
      format(arena, "%s is %s on line %zu, and the next iteration may %s on line %zu",
             starts_with(name, "the ") ? name : format(arena, "'%s'", name),
             is_memory && write->kind == CONTACT_WRITES ? "written" : "used", line_number(first),
             !is_memory                      ? "use it"
             : later->kind == CONTACT_WRITES ? "change it"
                                             : "read that",
             line_number(second));
  if (pipeline->objection.reason)
    return;
  pipeline->is_backward = true;
  pipeline->objection = (struct objection){
      first,
      stage_of_contact(write) == stage_of_contact(later) &&
              stages[stage_of_contact(write)].replicas > 1
          ? format(arena, "'%s' cannot be replicated: %s", writer, ends)
          : format(arena, "a dependence runs backwards from '%s': %s", writer, ends),
      later->spot.place, format(arena, "'%s' needs it here", stages[stage_of_contact(later)].name)};
}

static bool names_in_other_stage(const struct pipeline *pipeline, const struct variable *variable,
                                 unsigned long users) {
  EACH (stage, pipeline->loop.stages)
    EACH (passage, stage->passages)
      if (!(users >> passage->stage & 1) && passage->statement &&
          mentions(passage->statement, variable))
        return true;
  return false;
}

static void gather_objects(struct pipeline *pipeline) {
  struct map numbers = {0};
  EACH (resource, pipeline->survey->resources)
    if ((*resource)->kind < RESOURCE_TEMPORARY)
      APPEND(pipeline->arena, &pipeline->objects, (struct pipeline_object){.resource = *resource});
  EACH (object, pipeline->objects)
    *map_address_slot(pipeline->arena, &numbers, object->resource) = object;
  EACH (contact, pipeline->survey->contacts) {
    struct pipeline_object *object = map_find_address(&numbers, contact->resource);
    APPEND(pipeline->arena, &object->contacts, contact);
    object->users |= 1UL << stage_of_contact(contact);
    object->writers |= (unsigned long)(contact->kind == CONTACT_WRITES)
                       << stage_of_contact(contact);
  }
  EACH (object, pipeline->objects)
    object->has_versions =
        object->resource->kind == RESOURCE_DECLARED &&
        names_in_other_stage(pipeline, object->resource->variable, object->users);
}

/* The stage has a static of its own, which a second run that fell back would not find. */
static void check_statics(struct pipeline *pipeline) {
  EACH (each, pipeline->loop.function->locals) {
    const struct variable *local = *each;
    if (!is_local(local) && !is_const(local->type) &&
        holds(pipeline->loop.loop, local->declaration) && pipeline->afterwards->may_repeat)
      pipeline->objection = (struct objection){
          local->place, .reason = format(pipeline->arena,
                                         "the static '%s' is declared in a loop that may run "
                                         "again; declare it before the loop",
                                         local->name)};
  }
}

static void check_options(struct pipeline *pipeline) {
  const char *option = own_option(pipeline->loop.function->unit);
  if (option)
    pipeline->objection = (struct objection){
        pipeline->loop.loop->place,
        .reason = format(pipeline->arena,
                         "its file sets '%s' with gcc's 'optimize'; make that a flag", option)};
}

/* Each may leave an objection, which ends the attempt. */
static void (*const STEPS[])(struct pipeline *) = {
    check_options,   /* of the file */
    check_statics,   /* of the loop */
    check_motion,    /* of the statements that this attempt moves */
    gather_objects,  /* from the survey's resources */
    divide_objects,  /* into parts that are fresh or carried */
    check_blocks,    /* that outlast an iteration */
    place_credits,   /* for exits */
    order_calls,     /* after the credits, which keep some calls in order */
    spread_versions, /* after the credits too, which give versions */
    measure_objects, /* now that it is known which have versions */
};

static struct pipeline *attempt(struct arena *arena, struct effects *effects,
                                const struct afterwards *afterwards, struct staged_loop loop) {
  struct pipeline *pipeline =
      NEW(arena, struct pipeline, arena, loop, afterwards, .waiter = NO_STAGE);
  pipeline->objection = cut_into_stages(arena, &pipeline->loop);
  if (pipeline->objection.reason)
    return pipeline;
  pipeline->survey = survey_loop(arena, effects, afterwards->provenance, &pipeline->loop);
  pipeline->objection = pipeline->survey->objection;
  for (size_t index = 0; index < COUNT(STEPS) && !pipeline->objection.reason; index++)
    STEPS[index](pipeline);
  return pipeline;
}

/* The fewest statements go to the latest stage that needs them, where they cost the least. */
struct pipeline *analyse_pipeline(struct arena *arena, struct effects *effects,
                                  struct provenance *provenance, const struct function *function,
                                  const struct statement *loop) {
  const struct afterwards found = look_past_loop(provenance, function, loop);
  const struct afterwards *afterwards = arena_copy(arena, &found, sizeof found);
  struct pipeline *unmoved = attempt(child_arena(arena), effects, afterwards,
                                     (struct staged_loop){function, .loop = loop});
  const struct statements *body = &last_child(loop)->children;
  for (size_t count = 1; unmoved->is_backward && count <= MOTION_LIMIT && count < body->count;
       count++) {
    for (int stage = (int)unmoved->loop.stages.count - 2;
         stage >= 0 && can_leave_body(arena, &unmoved->loop, count); stage--) {
      if (unmoved->loop.stages.items[stage].replicas > 1)
        continue;
      struct arena *own = child_arena(arena);
      struct pipeline *moved = attempt(
          own, effects, afterwards, (struct staged_loop){function, loop, .motion = {count, stage}});
      if (!moved->objection.reason)
        return moved;
      arena_free(own);
    }
    if (body->items[body->count - count]->stage)
      break;
  }
  return unmoved;
}
