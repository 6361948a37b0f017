/* Which helpers are copied, and which calls wait. Text is redirected by a macro of the callee's
 * name, so a helper's copy is reached only through copies of all its callers. */
#include "transforms/pipeline/plan.h"

#include "analyzer/source/excerpts.h"

#include <string.h>

struct span span_of_function(const struct function *function) {
  return (struct span){function->place.offset, function->body->end};
}

const struct helper_copy *copy_of_helper(const struct pipeline_plan *plan, const char *name) {
  EACH (helper, plan->helpers)
    if (equal(helper->function->name, name))
      return helper;
  return NULL;
}

/* After a helper that follows the pipeline's function, only the end of the file is sure to do. */
static size_t home_for(const struct pipeline_plan *plan, const struct function *helper) {
  const struct function *function = plan->pipeline->loop.function;
  return helper->place.offset < function->place.offset ? plan->home : function->unit->file->size;
}

/* NULL, or why a helper cannot be compiled again. */
static const char *obstacle_to_copy(const struct pipeline_plan *plan,
                                    const struct function *helper) {
  const struct unit *unit = plan->pipeline->loop.function->unit;
  const struct file *file = unit->file;
  if (helper->place.file != file)
    return "it is in another file";
  if (helper->body->place.offset <= helper->place.offset ||
      file->bytes[helper->body->end - 1] != '}')
    return "a macro defines it";
  EACH (local, helper->locals)
    if (!is_local(*local) && !is_const((*local)->type))
      return "it has a static variable";
  if (helper->is_constructor || helper->is_destructor || has_pipeline(helper))
    return "it has an attribute, or a pipeline";
  if (home_for(plan, helper) == file->size && file->bytes[file->size - 1] != '\n')
    return "the file does not end with a newline";
  return find_hindering_directive(unit, span_of_function(helper), home_for(plan, helper)).file
             ? "a directive would change its meaning elsewhere"
             : NULL;
}

/* Whether the call is `name(...)` in the text or in a macro, and not `(name)(...)`. */
static bool can_redirect(const struct expression *call) {
  const struct place place = call->place;
  return callee(call) && place.file->bytes[place.offset] != '(';
}

/* The outermost call on the way whose callee cannot be copied; or NULL. */
static const struct inlined_call *find_barrier(const struct pipeline_plan *plan,
                                               const struct inlined_call *activation) {
  if (!activation)
    return NULL;
  const struct inlined_call *outer = find_barrier(plan, activation->caller);
  if (outer)
    return outer;
  return activation->is_indirect || !can_redirect(activation->call) ||
                 obstacle_to_copy(plan, activation->function)
             ? activation
             : NULL;
}

static void copy_helpers(struct pipeline_plan *plan, const struct inlined_call *activation) {
  for (; activation; activation = activation->caller)
    if (!copy_of_helper(plan, activation->function->name)) {
      APPEND(plan->pipeline->arena, &plan->helpers,
             (struct helper_copy){.function = activation->function});
      plan->home = home_for(plan, activation->function);
    }
}

/* A fortified build may spell printf() as __printf_chk() to the parser, but not to the compiler. */
static const char *written_name(struct arena *arena, const char *name) {
  return starts_with(name, "__") && ends_with(name, "_chk")
             ? arena_string(arena, name + 2, strlen(name) - strlen("___chk"))
             : name;
}

/* Where the call itself is out of reach, the call that leads to it waits. That is only earlier. */
static void order_call(struct pipeline_plan *plan, struct spot spot) {
  const struct inlined_call *barrier = find_barrier(plan, spot.activation);
  const struct inlined_call *owner = barrier ? barrier->caller : spot.activation;
  if (barrier ? !can_redirect(barrier->call) : spot.place.file->bytes[spot.place.offset] == '(') {
    object_to_plan(plan, place_in_loop(spot),
                   "a call that must wait for the earlier iterations is not made by name");
    return;
  }
  const struct ordered_call call = {
      owner ? (const void *)owner->function : spot.passage,
      written_name(plan->pipeline->arena, (barrier ? callee(barrier->call) : spot.callee)->name)};
  copy_helpers(plan, owner);
  EACH (known, plan->ordered)
    if (known->owner == call.owner && equal(known->name, call.name))
      return;
  APPEND(plan->pipeline->arena, &plan->ordered, call);
}

static void reach_version(struct pipeline_plan *plan, const struct incident *mention) {
  const struct inlined_call *barrier = find_barrier(plan, mention->spot.activation);
  if (!barrier) {
    copy_helpers(plan, mention->spot.activation);
    return;
  }
  const char *obstacle = obstacle_to_copy(plan, barrier->function);
  object_to_plan(plan, place_in_loop(mention->spot),
                 "each iteration needs a copy of '%s', but '%s' leads to it by name, and %s; pass "
                 "it as an argument",
                 mention->resource->name, barrier->function->name,
                 obstacle ? obstacle : "is called through a pointer");
}

static void check_text(struct pipeline_plan *plan, struct span span) {
  struct arena *arena = plan->pipeline->arena;
  const struct unit *unit = plan->pipeline->loop.function->unit;
  const struct place directive = find_hindering_directive(unit, span, plan->home),
                     place = {unit->file, span.begin};
  if (directive.file)
    object_to_plan(plan, directive,
                   "this directive keeps the text of line %zu from being compiled as a stage",
                   line_number(place));
  struct strings names = {0};
  EACH (helper, plan->helpers)
    add_string(arena, &names, helper->function->name);
  EACH (call, plan->ordered)
    add_string(arena, &names, call->name);
  EACH (name, names) {
    const struct name_uses uses = find_name_uses(arena, unit, span, *name);
    if (uses.is_called_as_member || uses.is_macro)
      object_to_plan(plan, place, "'%s' names both a function and a %s", *name,
                     uses.is_macro ? "macro" : "member that is called");
    if (uses.is_quoted_late && (uses.may_be_quoted || copy_of_helper(plan, *name)))
      object_to_quoting(plan, place, *name);
  }
  const struct strings words = words_in(arena, unit, span);
  if (has_string(&words, "__COUNTER__"))
    object_to_plan(plan, place, "__COUNTER__ would count this text twice");
}

/* The function may define a macro that the stages use. */
static bool can_precede_function(const struct pipeline *pipeline) {
  const struct function *function = pipeline->loop.function;
  const struct span loop = {pipeline->loop.loop->place.offset, pipeline->loop.loop->end};
  return function->before.exists &&
         !find_hindering_directive(function->unit, loop, function->before.offset).file;
}

void plan_helpers(struct pipeline_plan *plan) {
  const struct pipeline *pipeline = plan->pipeline;
  const struct function *function = pipeline->loop.function;
  const struct file *file = function->unit->file;
  plan->home = can_precede_function(pipeline) ? function->before.offset : file->size;
  if (plan->home == file->size && file->bytes[file->size - 1] != '\n')
    object_to_plan(
        plan, function->place,
        "its stages must follow their function, but the file does not end with a newline");
  EACH (incident, pipeline->survey->incidents)
    if (incident->kind == INCIDENT_MENTIONS &&
        pipeline->objects.items[object_number(pipeline, incident->resource)].has_versions)
      reach_version(plan, incident);
  EACH (spot, pipeline->ordered)
    order_call(plan, *spot);
  EACH (helper, plan->helpers)
    check_text(plan, span_of_function(helper->function));
  EACH (stage, pipeline->loop.stages)
    EACH (passage, stage->passages)
      check_text(plan, passage->span);
}
