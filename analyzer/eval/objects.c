/* Which object a name stands for. */
#include "analyzer/eval/machine.h"
#include "analyzer/source/written.h"

struct object *new_object(struct evaluator *evaluator, enum object_kind kind,
                          const struct type *type) {
  struct object *object = NEW(evaluator->arena, struct object, .kind = kind, .type = type);
  if (is_outer(object))
    APPEND(evaluator->arena, &evaluator->outer_objects, object);
  return object;
}

bool is_outer(const struct object *object) {
  return object->kind == OBJECT_ROOT || object->kind == OBJECT_OUTSIDE;
}

struct value pointer_to(struct evaluator *evaluator, struct object *object) {
  return (struct value){.object = object,
                        .node = integer_constant(evaluator->residual, long_type, 0)};
}

void clear_object(struct evaluator *evaluator, struct object *object) {
  EACH (cell, object->cells)
    clear_cell(evaluator, *cell);
}

void initialize(struct evaluator *evaluator, struct object *object,
                const struct expression *initializer) {
  clear_object(evaluator, object);
  if (!initializer)
    return;
  const struct value start = pointer_to(evaluator, object);
  if (initializer->kind != EXPRESSION_BRACES) {
    store(evaluator, start, whole(object->type), evaluate(evaluator, initializer));
    return;
  }
  struct window window = open_window(evaluator);
  for (size_t index = 0; index < initializer->parts.count; index++) {
    store(evaluator, start, initializer->parts.items[index],
          evaluate(evaluator, operand(initializer, index)));
    widen_window(evaluator, &window);
  }
  close_window(evaluator, &window);
}

static void describe(struct object *object, const struct variable *variable) {
  object->name = object->use.name = variable->name;
  object->variable = variable;
  object->is_zero_filled = !is_outer(object) && variable->initializer &&
                           variable->initializer->kind == EXPRESSION_BRACES;
}

struct object *frame_object(struct evaluator *evaluator, const void *key, const struct type *type) {
  struct frame *frame = evaluator->frame;
  void **slot = map_address_slot(evaluator->arena, &frame->bindings, key);
  if (!*slot) {
    *slot = new_object(evaluator, OBJECT_LOCAL, type);
    APPEND(evaluator->arena, &frame->objects, *slot);
  }
  return *slot;
}

struct object *function_object(struct evaluator *evaluator, const struct function *function) {
  if (function->is_replaceable)
    refuse(evaluator, "'%s' is weak, so another definition may be linked, or none", function->name);
  void **slot = map_address_slot(evaluator->arena, &evaluator->objects, function);
  if (!*slot) {
    struct object *object = *slot = new_object(evaluator, OBJECT_FUNCTION, void_type);
    object->function = function;
    object->name = function->name;
  }
  return *slot;
}

void note_unit(struct evaluator *evaluator, const struct unit *unit) {
  if (unit != evaluator->run.function->unit && !unit->is_library)
    APPEND_ONCE(evaluator->arena, &evaluator->evaluation->inlined_units, unit);
}

/* Its cells are set for good, since the path that first needs it may be undone. */
static struct object *constant_object(struct evaluator *evaluator,
                                      const struct variable *variable) {
  void **slot = map_address_slot(evaluator->arena, &evaluator->objects, variable);
  if (*slot)
    return *slot;
  struct object *object = *slot = new_object(evaluator, OBJECT_LOCAL, variable->type);
  describe(object, variable);
  note_unit(evaluator, variable->unit);
  initialize(evaluator, object, variable->initializer);
  EACH (cell, object->cells) {
    (*cell)->initial = (*cell)->contents.value;
    (*cell)->last_write = 0;
  }
  clear_object(evaluator, object);
  object->kind = OBJECT_CONSTANT;
  return object;
}

/* The declaration by which the guard can name a variable, or NULL. */
static const struct variable *nameable(const struct evaluator *evaluator,
                                       const struct variable *variable) {
  const struct function *function = evaluator->run.function;
  if (variable->function)
    return evaluator->frame == evaluator->top_frame && !is_declared_in(evaluator->run, variable)
               ? variable
               : NULL;
  const bool is_hidden =
      is_macro(function->unit, variable->name) || declares_name(function, variable->name);
  return is_hidden ? NULL : global_before(function, variable);
}

/* To read a variable that has no value yet would be undefined, and draw a warning. */
static bool can_pass_by_value(const struct evaluator *evaluator, const struct variable *variable) {
  const struct flow *flow = evaluator->flow;
  return is_scalar(variable->type) && is_private(flow->summary, variable) &&
         (variable->is_register ||
          !may_be_unset(flow, point_before(flow, evaluator->run.statements[0]), variable));
}

static struct object *root_object(struct evaluator *evaluator, const struct variable *variable) {
  const struct variable *named = nameable(evaluator, variable);
  if (!named)
    refuse_advising(evaluator, "make it const, or pass it as a parameter",
                    "'%s' may change, and cannot be named where the region starts", variable->name);
  if (named->is_register && !is_scalar(named->type))
    refuse_advising(evaluator, "remove 'register'", "'%s' is an aggregate in a register",
                    named->name);
  if (named->has_hidden_uses && !is_local(named))
    refuse_advising(evaluator, "copy it to a local variable first",
                    "'%s' has an attribute that hides where it is", named->name);
  void **slot = map_address_slot(evaluator->arena, &evaluator->objects, named);
  if (!*slot) {
    struct object *object = *slot = new_object(evaluator, OBJECT_ROOT, named->type);
    describe(object, named);
    object->address = named->is_register ? NULL : argument(evaluator->residual, named, true);
    object->is_passed_by_value = can_pass_by_value(evaluator, named);
    object->use.is_needed = !is_private(evaluator->flow->summary, named);
  }
  return *slot;
}

struct object *object_of(struct evaluator *evaluator, const struct variable *variable) {
  if (variable->function && is_local(variable) &&
      (evaluator->frame != evaluator->top_frame ? variable->function == evaluator->frame->function
                                                : is_declared_in(evaluator->run, variable))) {
    if (variable->has_hidden_uses)
      refuse(evaluator, "'%s' has a cleanup or a similar attribute", variable->name);
    struct object *object = frame_object(evaluator, variable, variable->type);
    describe(object, variable);
    return object;
  }
  const struct variable *constant = constant_definition(evaluator->effects, variable);
  return constant ? constant_object(evaluator, constant) : root_object(evaluator, variable);
}

static void name_path(struct text *name, struct field outer, struct field wanted, bool arrow) {
  for (int64_t index = 0; is_aggregate(outer.type) && index < part_count(outer.type); index++) {
    const struct field part = part_of(outer, index);
    if (wanted.offset < part.offset || wanted.offset >= part.offset + part.width)
      continue;
    if (outer.type->kind == TYPE_ARRAY)
      text_print(name, "[%ld]", index);
    else
      text_print(name, "%s%s", arrow ? "->" : ".", part.name);
    name_path(name, part, wanted, false);
    return;
  }
}

const char *part_name(struct arena *arena, const struct object *object, struct field field) {
  struct text name = {.arena = arena};
  struct field outer = whole(object->type);
  text_print(&name, "%s", object->name ? object->name : "a result");
  const bool is_pointed_to = object->kind == OBJECT_OUTSIDE;
  const int64_t index = is_pointed_to && outer.width > 0 ? field.offset / outer.width : 0;
  const bool arrow = is_pointed_to && !index && object->type->kind == TYPE_STRUCT;
  if (is_pointed_to && !arrow)
    text_print(&name, "[%ld]", index);
  outer.offset = index * outer.width;
  name_path(&name, outer, field, arrow);
  return text_string(&name);
}

struct object *outside_object(struct evaluator *evaluator, struct node *address,
                              const struct object *source, struct field field) {
  void **slot = map_address_slot(evaluator->arena, &evaluator->objects, address);
  if (!*slot) {
    struct object *object = *slot = new_object(evaluator, OBJECT_OUTSIDE, field.type->element);
    object->address = address;
    object->variable = source->variable;
    object->is_variable_itself = address->kind == NODE_ARGUMENT;
    object->name = part_name(evaluator->arena, source, field);
    object->use = (struct memory_use){.name = format(evaluator->arena, "*%s", object->name),
                                      .is_needed = true};
  }
  return *slot;
}

bool peek_variable(struct evaluator *evaluator, const struct variable *variable,
                   struct value *value) {
  const bool is_inner = is_declared_in(evaluator->run, variable);
  struct object *object =
      map_find_address(is_inner ? &evaluator->top_frame->bindings : &evaluator->objects, variable);
  if (!object)
    return false;
  *value = load(evaluator, pointer_to(evaluator, object), whole(variable->type));
  return value->node && !value->node->is_undefined;
}
