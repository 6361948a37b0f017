/* Builds a function's summary in one walk, which follows each pointer back to a variable. */
#include "analyzer/effects/effects.h"

struct walk {
  struct effects *effects;
  struct summary *summary;
  struct events *events;
  struct group *returned;
};

/* Where a pointer, or an lvalue, comes from. Both are NULL for a number, null or a new image. */
struct origin {
  struct group *group;
  const struct variable *variable; /* NULL if it is one of several, or unknown */
};

static struct origin walk_value(struct walk *walk, const struct expression *expression);
static void walk_statement(struct walk *walk, const struct statement *statement, bool is_nested);

struct group *leader(struct group *group) {
  return group->parent ? (group->parent = leader(group->parent)) : group;
}

static struct group *unite(struct group *first, struct group *second) {
  if (!first || !second)
    return first ? first : second;
  first = leader(first);
  second = leader(second);
  if (first != second) {
    /* The caller's groups are not joined in turn, so a link between two parameters is an escape. */
    first->uses |= second->uses | (first->has_parameter && second->has_parameter ? USE_ANY : 0);
    first->has_parameter |= second->has_parameter;
    first->is_joined = true;
    second->parent = first;
  }
  return first;
}

static struct origin unknown(struct walk *walk) {
  return (struct origin){NEW(walk->effects->arena, struct group, .uses = USE_ANY), NULL};
}

static struct origin origin_of(struct walk *walk, const struct variable *variable) {
  struct arena *arena = walk->effects->arena;
  void **slot = map_address_slot(arena, &walk->summary->groups, variable);
  const bool holds_pointer = may_hold_pointer(variable->type);
  const bool is_reachable = variable->has_hidden_uses || (holds_pointer && !is_local(variable));
  if (!*slot)
    *slot = NEW(arena, struct group, .uses = is_reachable ? USE_ANY : 0,
                .has_parameter = holds_pointer && variable->storage == STORAGE_PARAMETER);
  return (struct origin){*slot, variable};
}

static void record(struct walk *walk, struct event event) {
  APPEND(walk->effects->arena, walk->events, event);
}

static void apply(struct walk *walk, struct origin origin, unsigned uses) {
  if (!origin.group)
    return;
  leader(origin.group)->uses |= uses & USE_ESCAPES ? USE_ANY : uses;
  if (uses & (USE_READS | USE_ESCAPES))
    record(walk,
           (struct event){.kind = EVENT_READ, .variable = origin.variable, .group = origin.group});
  if (uses & (USE_RESHAPES | USE_ESCAPES))
    record(walk, (struct event){.kind = EVENT_RESHAPE});
}

static void run_unknown_code(struct walk *walk) {
  walk->summary->touches_globals = true;
  apply(walk, unknown(walk), USE_ANY);
}

/* ---- Lvalues ---- */

static struct origin walk_place(struct walk *walk, const struct expression *lvalue);

/* Indexing a named array does not give its address away. */
static struct origin walk_dereferenced(struct walk *walk, const struct expression *pointer) {
  if (pointer->kind == EXPRESSION_BINARY && operand(pointer, 0)->type->kind == TYPE_POINTER) {
    walk_value(walk, operand(pointer, 1));
    return walk_dereferenced(walk, operand(pointer, 0));
  }
  return pointer->kind == EXPRESSION_ADDRESS ? walk_place(walk, operand(pointer, 0))
                                             : walk_value(walk, pointer);
}

static struct origin walk_place(struct walk *walk, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
    return origin_of(walk, lvalue->variable);
  case EXPRESSION_LITERAL:
    unite(origin_of(walk, lvalue->variable).group,
          walk_value(walk, lvalue->variable->initializer).group);
    return origin_of(walk, lvalue->variable);
  case EXPRESSION_DEREFERENCE:
    return walk_dereferenced(walk, operand(lvalue, 0));
  case EXPRESSION_MEMBER:
    return walk_place(walk, operand(lvalue, 0));
  default:
    return walk_value(walk, lvalue);
  }
}

static bool is_description(const struct expression *lvalue) {
  return lvalue->kind == EXPRESSION_MEMBER && is_image(operand(lvalue, 0)->type) &&
         lvalue->type->kind != TYPE_POINTER;
}

static bool contains_image(const struct type *type) {
  EACH (field, type->fields)
    if (contains_image(field->type))
      return true;
  return is_image(type) || (type->kind == TYPE_ARRAY && contains_image(type->element));
}

/* Whether an access goes behind the types: to an image's pixel pointers, or through a union. */
static bool is_untyped(const struct expression *lvalue) {
  if (contains_image(lvalue->type))
    return true;
  for (; lvalue->kind == EXPRESSION_MEMBER; lvalue = operand(lvalue, 0)) {
    const struct type *record = operand(lvalue, 0)->type;
    if (is_image(record) ? !is_description(lvalue) : record->kind == TYPE_UNION)
      return true;
  }
  return false;
}

static struct origin walk_load(struct walk *walk, const struct expression *lvalue) {
  const struct origin origin = walk_place(walk, lvalue);
  const struct variable *host = host_variable(lvalue);
  if (host)
    record(walk, (struct event){.kind = EVENT_USE, .variable = host});
  if (host && !is_local(host) && !is_const(host->type))
    walk->summary->touches_globals = true; /* it may hold an image's pixels */
  /* Numbers behind a pointer might be pixels; pointers and descriptions are not. */
  if (is_untyped(lvalue))
    apply(walk, origin, USE_ESCAPES);
  else if (!host && !is_description(lvalue) && lvalue->type->kind != TYPE_POINTER)
    apply(walk, origin, USE_READS);
  return may_hold_pointer(lvalue->type) ? origin : (struct origin){0};
}

static void define(struct walk *walk, const struct variable *variable,
                   const struct expression *value, struct origin origin) {
  const bool is_copy = value && unconverted(value)->kind == EXPRESSION_VARIABLE;
  record(walk, (struct event){.kind = EVENT_DEFINE,
                              .variable = variable,
                              .source = is_copy ? unconverted(value)->variable : NULL,
                              .is_fresh = !origin.group});
}

static struct origin walk_assignment(struct walk *walk, const struct expression *assignment,
                                     bool is_sure) {
  const struct expression *target = operand(assignment, 0);
  const struct origin value = walk_value(walk, operand(assignment, 1));
  const struct origin place = walk_place(walk, target);
  const struct variable *host = host_variable(target);
  if (host && assignment->operator_kind)
    record(walk, (struct event){.kind = EVENT_USE, .variable = host});
  if (is_sure && target->kind == EXPRESSION_VARIABLE && !assignment->operator_kind)
    define(walk, host, operand(assignment, 1), value);
  else if (host)
    record(walk, (struct event){.kind = EVENT_CHANGE, .variable = host});
  if (is_untyped(target))
    apply(walk, place, USE_ESCAPES);
  if (is_description(target))
    apply(walk, place, USE_RESHAPES);
  if (!host)
    apply(walk, place, USE_WRITES | (assignment->operator_kind ? USE_READS : 0));
  if (!may_hold_pointer(target->type))
    return (struct origin){0};
  return (struct origin){unite(place.group, value.group), NULL};
}

static struct origin walk_address(struct walk *walk, const struct expression *lvalue,
                                  bool is_read) {
  if (lvalue->type->kind == TYPE_FUNCTION || lvalue->kind == EXPRESSION_TEXT)
    return lvalue->kind == EXPRESSION_DEREFERENCE ? walk_place(walk, lvalue) : (struct origin){0};
  const struct origin origin = walk_place(walk, lvalue);
  const struct variable *host = host_variable(lvalue);
  if (host) {
    *map_address_slot(walk->effects->arena, &walk->summary->addressed, host) = (void *)host;
    record(walk, (struct event){.kind = is_read ? EVENT_USE : EVENT_CHANGE, .variable = host});
  }
  if (is_untyped(lvalue) || is_description(lvalue))
    apply(walk, origin, USE_ESCAPES);
  return origin;
}

/* ---- Calls ---- */

static unsigned library_uses(const struct library_function *known, const struct type *argument) {
  if (argument->kind == TYPE_POINTER && is_const(argument->element))
    return known->uses & ~USE_WRITES;
  const bool is_output = known->outputs_unread && argument->kind == TYPE_POINTER &&
                         (is_image(argument->element) || !is_aggregate(argument->element));
  return is_output ? known->uses & ~USE_READS : known->uses;
}

static struct origin walk_library_call(struct walk *walk, const struct expression *call,
                                       const struct library_function *known) {
  for (size_t index = 1; index < call->operands.count; index++) {
    const struct expression *argument = operand(call, index);
    const unsigned uses = library_uses(known, argument->type);
    apply(walk,
          argument->kind == EXPRESSION_ADDRESS
              ? walk_address(walk, operand(argument, 0), uses & USE_READS)
              : walk_value(walk, argument),
          uses);
  }
  walk->summary->reach |= known->reach;
  return may_hold_pointer(call->type) && !known->creates ? unknown(walk) : (struct origin){0};
}

static void rely_on(struct walk *walk, const struct unit *unit) {
  struct summary *summary = walk->summary;
  if (unit != summary->function->unit && !unit->is_library)
    APPEND_ONCE(walk->effects->arena, &summary->relied_on, unit);
}

/* To rely on a helper in another file costs that file a line, so only those that touch images are
 * looked into. */
static const struct summary *usable_summary(struct walk *walk, const struct function *function) {
  const struct function *definition =
      function ? function_definition(walk->effects->program, function) : NULL;
  const struct summary *summary = definition ? summarize(walk->effects, definition) : NULL;
  if (summary)
    walk->summary->reach |= summary->reach;
  if (!summary || !summary->is_finished ||
      (definition->unit != function->unit && !(summary->reach & REACH_IMAGE)))
    return NULL;
  rely_on(walk, definition->unit);
  EACH (unit, summary->relied_on)
    rely_on(walk, *unit);
  return summary;
}

static unsigned parameter_uses(const struct summary *summary, size_t index,
                               const struct type *argument) {
  if (!summary || index >= summary->function->parameters.count)
    return USE_ANY;
  const struct variable *parameter = summary->function->parameters.items[index];
  if (may_hold_pointer(parameter->type) != may_hold_pointer(argument))
    return USE_ANY;
  const struct group *group = group_of(summary, parameter);
  return group ? group->uses : 0;
}

static struct origin walk_call(struct walk *walk, const struct expression *call) {
  const struct function *function = callee(call);
  const struct library_function *known = find_library_function(walk->effects->program, function);
  if (known)
    return walk_library_call(walk, call, known);
  const struct summary *summary = usable_summary(walk, function);
  walk_value(walk, operand(call, 0));
  for (size_t index = 1; index < call->operands.count; index++)
    apply(walk, walk_value(walk, operand(call, index)),
          parameter_uses(summary, index - 1, operand(call, index)->type));
  walk->summary->reach |= summary ? 0 : REACH_UNKNOWN;
  if (!function)
    walk->summary->reach |= REACH_OPERATION; /* the evaluator may learn which function it is */
  if (!summary || summary->touches_globals)
    run_unknown_code(walk);
  return may_hold_pointer(call->type) && !(summary && summary->creates) ? unknown(walk)
                                                                        : (struct origin){0};
}

/* ---- Values ---- */

static struct origin walk_conversion(struct walk *walk, const struct expression *conversion) {
  const struct expression *value = operand(conversion, 0);
  const struct origin origin = walk_value(walk, value);
  const struct type *from = value->type, *to = conversion->type;
  if (to->kind == TYPE_VOID || to->is_bool)
    return (struct origin){0};
  if (from->kind != TYPE_POINTER && to->kind == TYPE_POINTER)
    return unconverted(value)->kind == EXPRESSION_INTEGER ? (struct origin){0} : unknown(walk);
  const bool keeps_type =
      to->kind == TYPE_POINTER && from->kind == TYPE_POINTER &&
      (to->element->kind == TYPE_VOID || (to->element->kind == from->element->kind &&
                                          is_image_pointer(to) == is_image_pointer(from) &&
                                          to->element->size == from->element->size));
  if (from->kind == TYPE_POINTER && !keeps_type)
    apply(walk, origin, USE_ESCAPES);
  return origin;
}

static struct origin walk_opaque(struct walk *walk, const struct expression *opaque) {
  EACH (part, opaque->operands) {
    apply(walk, walk_address(walk, *part, true), USE_ESCAPES);
    if (host_variable(*part))
      record(walk, (struct event){.kind = EVENT_CHANGE, .variable = host_variable(*part)});
  }
  if (opaque->operands.count)
    run_unknown_code(walk);
  return may_hold_pointer(opaque->type) ? unknown(walk) : (struct origin){0};
}

static struct origin walk_block(struct walk *walk, const struct expression *block) {
  walk_statement(walk, block->block, true);
  const struct statement *last = last_child(block->block);
  if (!may_hold_pointer(block->type) || !last || !last->expression)
    return (struct origin){0};
  return walk_value(walk, last->expression);
}

static struct origin walk_operands(struct walk *walk, const struct expression *expression) {
  struct group *group = NULL;
  const bool passes_on = may_hold_pointer(expression->type);
  EACH (part, expression->operands) {
    const struct origin origin = walk_value(walk, *part);
    group = passes_on ? unite(group, origin.group) : NULL;
  }
  return (struct origin){group, NULL};
}

static struct origin walk_value(struct walk *walk, const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
    return walk_load(walk, expression);
  case EXPRESSION_ADDRESS:
    return walk_address(walk, operand(expression, 0), true);
  case EXPRESSION_ASSIGN:
    return walk_assignment(walk, expression, false);
  case EXPRESSION_CONVERT:
    return walk_conversion(walk, expression);
  case EXPRESSION_CALL:
    return walk_call(walk, expression);
  case EXPRESSION_BLOCK:
    return walk_block(walk, expression);
  case EXPRESSION_OPAQUE:
    return walk_opaque(walk, expression);
  default:
    return walk_operands(walk, expression);
  }
}

/* ---- Statements ---- */

/* The events of a statement inside an expression belong to that expression, and may not happen. */
static void start_events(struct walk *walk, const void *owner, bool is_nested) {
  struct arena *arena = walk->effects->arena;
  if (!is_nested)
    *map_address_slot(arena, &walk->summary->events, owner) = walk->events =
        NEW(arena, struct events, 0);
}

static struct origin walk_full(struct walk *walk, const struct expression *expression,
                               bool is_nested) {
  if (!expression)
    return (struct origin){0};
  start_events(walk, expression, is_nested);
  return expression->kind == EXPRESSION_ASSIGN ? walk_assignment(walk, expression, !is_nested)
                                               : walk_value(walk, expression);
}

static void walk_declaration(struct walk *walk, const struct statement *statement, bool is_nested) {
  start_events(walk, statement, is_nested);
  if (statement->expression)
    walk_value(walk, statement->expression);
  EACH (each, statement->declaration.variables) {
    const struct variable *variable = *each;
    const struct origin value =
        variable->initializer ? walk_value(walk, variable->initializer) : (struct origin){0};
    unite(origin_of(walk, variable).group, value.group);
    if (contains_image(variable->type))
      apply(walk, origin_of(walk, variable), USE_ESCAPES);
    if (is_local(variable))
      define(walk, variable, variable->initializer, value);
    if (is_local(variable) && variable->has_hidden_uses) /* its cleanup */
      run_unknown_code(walk);
  }
}

static void walk_statement(struct walk *walk, const struct statement *statement, bool is_nested) {
  if (statement->kind == STATEMENT_DECLARATION) {
    walk_declaration(walk, statement, is_nested);
    return;
  }
  const struct origin value = walk_full(walk, statement->expression, is_nested);
  if (statement->kind == STATEMENT_RETURN) {
    apply(walk, value, USE_READS);
    walk->returned = unite(walk->returned, value.group);
  }
  if (statement->kind == STATEMENT_LOOP)
    walk_full(walk, statement->loop.step, is_nested);
  EACH (child, statement->children)
    walk_statement(walk, *child, is_nested);
}

/* A read through a group that escapes may be of anything that the caller has let escape. */
static bool reads_shared_memory(const struct events *events) {
  EACH (event, *events)
    if (event->kind == EVENT_READ && leader(event->group)->uses & USE_ESCAPES)
      return true;
  return false;
}

static void finish(struct walk *walk) {
  struct summary *summary = walk->summary;
  summary->creates = !walk->returned || !is_shared(leader(walk->returned));
  if (walk->returned)
    leader(walk->returned)->uses = USE_ANY;
  EACH (each, summary->function->statements) {
    const struct statement *statement = *each;
    const void *const owners[] = {statement, statement->expression,
                                  statement->kind == STATEMENT_LOOP ? statement->loop.step : NULL};
    for (size_t index = 0; index < COUNT(owners); index++) {
      const struct events *events = map_find_address(&summary->events, owners[index]);
      summary->touches_globals |= events && reads_shared_memory(events);
    }
  }
  summary->is_finished = true;
}

const struct summary *summarize(struct effects *effects, const struct function *function) {
  void **slot = map_address_slot(effects->arena, &effects->summaries, function);
  if (!*slot) {
    *slot = NEW(effects->arena, struct summary, .function = function);
    struct walk walk = {.effects = effects, .summary = *slot};
    walk_statement(&walk, function->body, false);
    finish(&walk);
  }
  return *slot;
}

const struct group *group_of(const struct summary *summary, const struct variable *variable) {
  struct group *group = map_find_address(&summary->groups, variable);
  return group ? leader(group) : NULL;
}
