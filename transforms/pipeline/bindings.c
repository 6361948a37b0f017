/* What each name in copied text is to mean. The text leaves its function, so it needs every local
 * that it names; and of the globals, those that have versions. */
#include "transforms/pipeline/plan.h"

#include "analyzer/source/excerpts.h"

#include <string.h>

struct spans {
  LIST(struct span);
};

/* The text of one generated function. */
struct binder {
  struct pipeline_plan *plan;
  const struct function *function; /* that it comes from */
  struct spans spans;
  int stage;             /* NO_STAGE for a helper */
  struct strings pasted; /* the variables that it uses, if it may make names with ## */
};

/* ---- Scopes ---- */

static struct span scope_of(const struct variable *local) {
  return (struct span){local->place.offset, local->storage == STORAGE_PARAMETER
                                                ? local->function->body->end
                                                : local->declaration->parent->end};
}

static bool lies_within(size_t offset, struct span span) {
  return span.begin <= offset && offset < span.end;
}

static bool is_moved(const struct staged_loop *loop, const struct statement *statement) {
  const struct statements *body = &last_child(loop->loop)->children;
  return loop->motion.count &&
         statement->number >= body->items[body->count - loop->motion.count]->number;
}

/* Whether the stages after its declaration can name it. */
static bool is_in_loops_scope(const struct staged_loop *loop, const struct variable *local) {
  const struct statement *body = last_child(loop->loop);
  if (local->storage != STORAGE_PARAMETER && local->declaration->parent == body)
    return !is_moved(loop, local->declaration);
  return lies_within(body->place.offset, scope_of(local));
}

static const struct variable *variable_named(const struct binder *binder, const char *name) {
  const struct staged_loop *loop = &binder->plan->pipeline->loop;
  const struct variable *found = map_find_name(&binder->function->unit->globals, name);
  EACH (local, binder->function->locals)
    if (binder->stage != NO_STAGE && equal((*local)->name, name) && is_in_loops_scope(loop, *local))
      found = *local;
  return found;
}

static int object_of(const struct pipeline *pipeline, const struct variable *variable) {
  EACH (object, pipeline->objects) {
    const struct variable *own = object->resource->variable;
    if (own && is_same_global(own, variable))
      return (int)(object - pipeline->objects.items);
  }
  return -1;
}

/* Whether a use at this offset means another variable, declared inside the text. */
static bool is_hidden(const struct binder *binder, const struct variable *variable, size_t offset) {
  EACH (local, binder->function->locals)
    if (*local != variable && equal((*local)->name, variable->name) &&
        lies_within(offset, scope_of(*local)) &&
        (!variable->function || (*local)->place.offset > variable->place.offset))
      return true;
  return false;
}

static bool is_label_at(const struct function *function, size_t offset) {
  EACH (statement, function->statements)
    if ((*statement)->kind == STATEMENT_LABEL && (*statement)->place.offset == offset)
      return true;
  return false;
}

/* ---- One name ---- */

static bool has_variable_shape(const struct type *type) {
  return type->element && ((type->element->kind == TYPE_ARRAY && type->element->size < 0) ||
                           has_variable_shape(type->element));
}

static void check_local(struct pipeline_plan *plan, const struct variable *local) {
  if (has_variable_shape(local->type) || strstr(local->spelling, "(unnamed") ||
      strstr(local->spelling, "typeof (") || strstr(local->spelling, "(anonymous"))
    object_to_plan(plan, local->place, "the type of '%s' cannot be named outside its function",
                   local->name);
}

/* A declaration in the text makes a local, whose value then goes to the version. */
static const struct statement *own_declaration(const struct binder *binder,
                                               const struct variable *variable) {
  EACH (span, binder->spans)
    if (variable->function && lies_within(variable->place.offset, *span))
      return variable->declaration;
  return NULL;
}

static bool takes_address(const struct expression *expression, void *variable) {
  return expression->kind == EXPRESSION_ADDRESS &&
         host_variable(operand(expression, 0)) == variable;
}

static bool declares_type(const struct binder *binder) {
  EACH (statement, binder->function->statements)
    EACH (span, binder->spans)
      if ((*statement)->kind == STATEMENT_DECLARATION && (*statement)->declaration.declares_more &&
          lies_within((*statement)->place.offset, *span))
        return true;
  return false;
}

/* One stage gives it every value that anything reads, so that stage's copy is all there need be. */
static bool is_scratch(const struct pipeline_object *object) {
  EACH (contact, object->contacts)
    if ((*contact)->spot.passage->role < PASSAGE_TEST) /* the first iteration finds another value */
      return false;
  EACH (part, object->parts)
    if (!part->is_fresh || part->endings || part->conditions.count)
      return false;
  return object->parts.count && !(object->users & (object->users - 1));
}

/* Objects where a macro or a new spelling of the name would change what the text means. */
static void check_redirection(const struct binder *binder, const struct stage_binding *binding,
                              struct name_uses uses) {
  struct pipeline_plan *plan = binder->plan;
  const struct variable *variable = binding->variable;
  if (uses.has_namesake && (uses.is_in_macro || uses.may_be_quoted))
    object_to_plan(plan, variable->place,
                   "a macro uses '%s', which also names something else; rename the variable",
                   variable->name);
  if (uses.has_namesake && declares_type(binder))
    object_to_plan(
        plan, variable->place,
        "a type that the loop declares may have a member named '%s'; rename the variable",
        variable->name);
  if (uses.is_quoted_late)
    object_to_quoting(plan, variable->place, variable->name);
  if (binding->declaration &&
      any_own_expression(binding->declaration, takes_address, (void *)variable))
    object_to_plan(plan, variable->place,
                   "the declaration of '%s' takes its address; make that a statement of its own",
                   variable->name);
}

static void choose_means(const struct binder *binder, struct stage_binding *binding,
                         struct name_uses uses) {
  const struct pipeline *pipeline = binder->plan->pipeline;
  const struct variable *variable = binding->variable;
  const struct pipeline_object *object =
      binding->object < 0 ? NULL : &pipeline->objects.items[binding->object];
  if (is_local(variable) && is_scalar(variable->type) && !variable->type->is_volatile &&
      !map_find_address(&pipeline->afterwards->provenance->addressed, variable)) {
    binding->is_status = object && object->is_status;
    binding->is_loaded =
        object && !object->is_status && !is_scratch(object) && object->users >> binder->stage & 1;
    binding->is_stored = object && !is_scratch(object) && object->writers >> binder->stage & 1;
    return;
  }
  binding->means = uses.has_namesake ? BOUND_BY_SPELLING : BOUND_BY_MACRO;
  check_redirection(binder, binding, uses);
}

/* A name that the body declares may not have meant something else before. */
static struct name_uses gather_uses(const struct binder *binder, struct stage_binding *binding) {
  struct pipeline_plan *plan = binder->plan;
  const struct variable *variable = binding->variable;
  struct name_uses all = {.is_in_macro = has_string(&binder->pasted, variable->name)};
  EACH (span, binder->spans) {
    const struct name_uses uses =
        find_name_uses(plan->pipeline->arena, binder->function->unit, *span, variable->name);
    const bool is_early = variable->function && span->end <= variable->place.offset;
    all.is_in_macro |= uses.is_in_macro && !is_early;
    all.has_namesake |= uses.has_namesake;
    all.may_be_quoted |= uses.may_be_quoted;
    all.is_quoted_late |= uses.is_quoted_late;
    EACH (offset, uses.offsets) {
      bool is_other =
          is_hidden(binder, variable, *offset) || is_label_at(binder->function, *offset);
      bool is_inner = false;
      EACH (local, binder->function->locals)
        is_inner |= is_early && equal((*local)->name, variable->name) &&
                    lies_within((*local)->place.offset, *span) &&
                    lies_within(*offset, scope_of(*local));
      if (is_early && !is_inner)
        object_to_plan(plan, variable->place, "'%s' hides another that the loop uses; rename it",
                       variable->name);
      all.has_namesake |= is_other;
      if (!is_other && !is_early && !(binding->declaration && *offset < binding->declaration->end))
        APPEND(plan->pipeline->arena, &binding->uses, *offset);
    }
  }
  return all;
}

static void bind_name(const struct binder *binder, struct stage_bindings *bindings,
                      const char *name) {
  struct pipeline_plan *plan = binder->plan;
  const struct pipeline *pipeline = plan->pipeline;
  const struct variable *variable = variable_named(binder, name);
  if (!variable)
    return;
  struct stage_binding binding = {variable, object_of(pipeline, variable),
                                  .declaration = own_declaration(binder, variable)};
  const bool has_versions =
      binding.object >= 0 && pipeline->objects.items[binding.object].has_versions;
  const bool is_inside = variable->function && variable->declaration &&
                         holds(pipeline->loop.loop, variable->declaration);
  if (!variable->function && !has_versions)
    return;
  const struct name_uses uses = gather_uses(binder, &binding);
  if (binding.declaration ? !has_versions : !binding.uses.count && !uses.is_in_macro)
    return;
  if (is_inside && !is_local(variable))
    object_to_plan(plan, variable->place,
                   "the static '%s' is declared in an earlier stage; declare it before the loop",
                   name);
  if (variable->function)
    check_local(plan, variable);
  binding.object = is_inside && !has_versions ? -1 : binding.object;
  choose_means(binder, &binding, uses);
  if (variable->type->size < 0 && binding.object < 0)
    object_to_plan(plan, variable->place, "only the size of '%s' is used, and that varies", name);
  APPEND(pipeline->arena, bindings, binding);
}

static bool note_pasted_name(const struct expression *expression, void *context) {
  struct binder *binder = context;
  EACH (span, binder->spans)
    if (expression->kind == EXPRESSION_VARIABLE && lies_within(expression->place.offset, *span) &&
        !starts_with(expression->place.file->bytes + expression->place.offset,
                     expression->variable->name))
      add_string(binder->plan->pipeline->arena, &binder->pasted, expression->variable->name);
  return false;
}

static struct stage_bindings bind_text(struct binder *binder) {
  struct arena *arena = binder->plan->pipeline->arena;
  struct strings names = {0};
  struct stage_bindings bindings = {0};
  EACH (span, binder->spans) {
    const struct strings words = words_in(arena, binder->function->unit, *span);
    EACH (word, words)
      add_string(arena, &names, *word);
  }
  if (has_string(&names, "##"))
    any_expression(binder->function->body, note_pasted_name, binder);
  EACH (name, binder->pasted)
    add_string(arena, &names, *name);
  EACH (name, names)
    bind_name(binder, &bindings, *name);
  return bindings;
}

static struct stage_bindings bind_stage(struct pipeline_plan *plan, int stage, bool is_start) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  struct binder binder = {plan, loop->function, .stage = stage};
  EACH (passage, loop->stages.items[stage].passages)
    if ((passage->role == PASSAGE_START) == is_start)
      APPEND(plan->pipeline->arena, &binder.spans, passage->span);
  return bind_text(&binder);
}

/* ---- Types ---- */

static void find_local_types(struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  const struct statement *body = last_child(loop->loop);
  EACH (each, loop->function->statements) {
    const struct statement *statement = *each;
    if (statement->kind != STATEMENT_DECLARATION || !statement->declaration.declares_more ||
        !holds(statement->parent, body) || statement->number > body->last)
      continue;
    struct binder binder = {plan, loop->function, .stage = 0};
    const struct span span = {statement->place.offset, statement->end};
    const struct strings words = words_in(plan->pipeline->arena, loop->function->unit, span);
    bool is_alone = !statement->declaration.variables.count && !statement->expression &&
                    !find_hindering_directive(loop->function->unit, span, plan->home).file;
    EACH (word, words) {
      const struct variable *variable = variable_named(&binder, *word);
      is_alone &= !(variable && variable->function && variable->place.offset < span.begin &&
                    has_string(&words, "sizeof"));
    }
    if (!is_alone || statement->parent == body)
      object_to_plan(
          plan, statement->place,
          "the stages cannot repeat this declaration; move the type out of the function");
    APPEND(plan->pipeline->arena, &plan->types, statement);
  }
}

/* A clause or an allocation may name one that the text does not. */
static void find_arguments(struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  EACH (object, plan->pipeline->objects) {
    const struct variable *variable = object->resource->variable;
    if (!variable || variable->function != loop->function ||
        (variable->declaration && holds(loop->loop, variable->declaration)))
      continue;
    if (variable->is_register && !(is_scalar(variable->type) && is_scratch(object)))
      object_to_plan(plan, variable->place, "'%s' is a register variable", variable->name);
    if (!variable->is_register)
      APPEND(plan->pipeline->arena, &plan->arguments, variable);
  }
}

void plan_bindings(struct pipeline_plan *plan) {
  const struct staged_loop *loop = &plan->pipeline->loop;
  find_local_types(plan);
  find_arguments(plan);
  plan->start = bind_stage(plan, 0, true);
  plan->stages = NEW_ARRAY(plan->pipeline->arena, struct stage_bindings, loop->stages.count);
  for (int stage = 0; stage < (int)loop->stages.count; stage++)
    plan->stages[stage] = bind_stage(plan, stage, false);
  EACH (helper, plan->helpers) {
    struct binder binder = {plan, helper->function, .stage = NO_STAGE};
    APPEND(plan->pipeline->arena, &binder.spans, span_of_function(helper->function));
    helper->bindings = bind_text(&binder);
  }
}
