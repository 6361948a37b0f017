/* Forgets all that some code may write, without running it.
 *
 * Only pointers are followed, as they are before the code; every index is taken to be anywhere in
 * its array. That covers the pointers that the code itself sets too: if it writes through any
 * pointer, all that it makes one point to counts as written. */
#include "analyzer/effects/library.h"
#include "analyzer/network/machine/prospects.h"

struct skipper {
  struct machine *machine;
  const struct statement *statement; /* NULL if an expression is skipped */
  int doubt;
  bool writes_through_pointer;
  bool has_indirect_store;        /* or a write through the result of a call */
  struct pieces_of_memory spoilt; /* what is to be stored, once all is looked up */
  struct {
    LIST(struct object_bytes);
  } searched;
  struct data written;       /* the pointers that it writes through, one for each thing or doubt */
  enum reach_of_alias reach; /* of the writes that it cannot place at all */
};

static const struct datum NOTHING;

static struct datum pointer_in(struct skipper *skipper, const struct expression *expression);

static void spoil_with(struct skipper *skipper, struct datum pointer, int64_t size,
                       struct datum datum) {
  struct machine *machine = skipper->machine;
  const struct datum whole = {pointer.kind, .tag = pointer.tag};
  const bool is_covered = pointer.kind == DATUM_UNKNOWN && can_sharpen(machine->world, pointer.tag);
  if (!is_covered)
    APPEND_ONCE(machine->arena, &skipper->written, whole);
  if (is_pointing(pointer))
    APPEND(machine->arena, &skipper->spoilt,
           (struct piece_of_memory){extent_at(pointer, size), .datum = datum});
  else if (doubt_in(pointer) != skipper->doubt && can_sharpen(machine->world, doubt_in(pointer)))
    stop_at_doubt(machine, doubt_in(pointer));
}

static void spoil(struct skipper *skipper, struct datum pointer, int64_t size) {
  const struct thing *thing =
      is_pointing(pointer) ? &skipper->machine->world->things.items[pointer.tag] : NULL;
  if (!thing ||
      !(thing->text || thing->function ||
        (thing->variable && is_const(thing->variable->type) && !is_local(thing->variable))))
    spoil_with(skipper, pointer, size, unknown_datum(skipper->doubt));
}

/* All that the pointers stored there lead to; and if it is deep, those stored in that. */
static void spoil_beyond(struct skipper *skipper, struct datum pointer, bool is_deep) {
  struct machine *machine = skipper->machine;
  const struct object_bytes extent = extent_at(pointer, -1);
  if (!is_pointing(pointer))
    spoil(skipper, pointer, -1);
  if (!is_pointing(pointer) || CONTAINS(skipper->searched, extent))
    return;
  if (is_deep)
    APPEND(machine->arena, &skipper->searched, extent);
  struct pieces_of_memory pieces = {0};
  read_pieces(machine->arena, machine->world, &machine->memory, extent, &pieces);
  EACH (piece, pieces) {
    const bool is_unset = doubt_in(piece->datum) == machine->world->things.items[pointer.tag].unset;
    if (piece->extent.to - piece->extent.from >= address_type->size && !is_unset)
      spoil(skipper, piece->datum, -1);
    if (is_deep && is_pointing(piece->datum))
      spoil_beyond(skipper, piece->datum, true);
  }
}

static void spoil_all_of(struct skipper *skipper, struct datum pointer, const struct type *type) {
  spoil(skipper, pointer, -1);
  if (!type->element || may_hold_pointer(type->element))
    spoil_beyond(skipper, pointer, true);
}

/* ---- Addresses, for a write ---- */

static bool is_declared_inside(const struct skipper *skipper, const struct variable *variable) {
  return skipper->statement && variable->storage == STORAGE_AUTOMATIC && variable->declaration &&
         variable->declaration != skipper->statement &&
         holds(skipper->statement, variable->declaration);
}

static struct datum place_of(struct skipper *skipper, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
    return is_declared_inside(skipper, lvalue->variable)
               ? NOTHING
               : address_of_variable(skipper->machine, lvalue->variable);
  case EXPRESSION_MEMBER:
    return member_at(skipper->machine->world, place_of(skipper, operand(lvalue, 0)), lvalue);
  case EXPRESSION_DEREFERENCE:
    return pointer_in(skipper, operand(lvalue, 0));
  default:
    return pointer_in(skipper, lvalue);
  }
}

/* Unlike load_datum(), it is no access of the program's. */
static struct datum peek(struct skipper *skipper, struct datum place) {
  struct machine *machine = skipper->machine;
  machine->scratch.count = 0;
  read_pieces(machine->arena, machine->world, &machine->memory,
              extent_at(place, address_type->size), &machine->scratch);
  return joined_pieces(machine->world, &machine->scratch);
}

static bool steps_like(const struct expression *expression, void *context) {
  const struct expression *pointer = context;
  if (expression->kind != EXPRESSION_ASSIGN || !expression->operator_kind)
    return false;
  const struct expression *target = operand(expression, 0);
  return target->type->kind == TYPE_POINTER && host_variable(target) == host_variable(pointer);
}

static struct datum blurred_if_stepped(const struct skipper *skipper,
                                       const struct expression *lvalue, struct datum pointer) {
  const bool steps =
      !skipper->statement || any_expression(skipper->statement, steps_like, (void *)lvalue);
  return steps ? blurred(pointer, skipper->doubt) : pointer;
}

static bool is_made_from_integer(const struct expression *conversion) {
  const struct expression *value = operand(conversion, 0);
  return conversion->type->kind == TYPE_POINTER && value->type->kind == TYPE_INTEGER &&
         unconverted(value)->kind != EXPRESSION_INTEGER;
}

/* Where it could be one of several, all of those are spoilt at once. */
static struct datum pointer_in(struct skipper *skipper, const struct expression *expression) {
  switch (expression->kind) {
  case EXPRESSION_ADDRESS:
    return place_of(skipper, operand(expression, 0));
  case EXPRESSION_CONVERT:
    if (is_made_from_integer(expression))
      skipper->reach = ALIASES_EXPOSED;
    return pointer_in(skipper, operand(expression, 0));
  case EXPRESSION_BINARY:
  case EXPRESSION_ASSIGN: {
    const bool is_swapped = operand(expression, 0)->type->kind != TYPE_POINTER;
    return blurred(pointer_in(skipper, operand(expression, is_swapped)), skipper->doubt);
  }
  case EXPRESSION_VARIABLE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_DEREFERENCE: {
    if (!may_hold_pointer(expression->type))
      return NOTHING;
    const struct datum place = place_of(skipper, expression);
    if (place.kind == DATUM_POINTER && expression->type->kind == TYPE_POINTER)
      return blurred_if_stepped(skipper, expression, peek(skipper, place));
    spoil_beyond(skipper, place, true);
    return NOTHING;
  }
  default:
    skipper->has_indirect_store |= expression->kind == EXPRESSION_CALL;
    if (expression->kind == EXPRESSION_OPAQUE && expression->type->kind == TYPE_POINTER)
      skipper->reach = ALIASES_EXPOSED;
    EACH (part, expression->operands)
      if (may_hold_pointer((*part)->type) && (*part)->kind != EXPRESSION_FUNCTION)
        spoil_all_of(skipper, pointer_in(skipper, *part), (*part)->type);
    return NOTHING;
  }
}

/* ---- Calls ---- */

static void spoil_by_deed(struct skipper *skipper, const struct deed *deed, struct datum root) {
  const struct interval bytes = deed->lead.offsets.bytes;
  if (bytes.low && bytes.high && bytes.low->kind == BOUND_NUMBER &&
      bytes.high->kind == BOUND_NUMBER)
    root = part_at(root, bytes.low->number, bytes.high->number - bytes.low->number + 1);
  if (deed->lead.loads)
    spoil_beyond(skipper, root, deed->lead.loads == DEEP);
  else
    spoil(skipper, root, -1);
}

static struct datum argument_at(struct skipper *skipper, const struct expression *call,
                                const struct data *known, size_t index) {
  const struct expression *argument = operand(call, index + 1);
  if (known)
    return known->items[index];
  return is_aggregate(argument->type) ? place_of(skipper, unconverted(argument))
                                      : pointer_in(skipper, argument);
}

static void spoil_arguments(struct skipper *skipper, const struct expression *call,
                            const struct data *known) {
  for (size_t index = 0; index + 1 < call->operands.count; index++)
    if (operand(call, index + 1)->type->kind == TYPE_POINTER)
      spoil_all_of(skipper, argument_at(skipper, call, known, index), void_type);
}

static void spoil_if_global(struct skipper *skipper, struct lead lead) {
  if (lead.kind == ROOT_GLOBAL)
    spoil_by_deed(skipper, &(struct deed){.lead = lead},
                  address_of_variable(skipper->machine, lead.global));
}

/* The code around the call may write through the pointers that it hands back. */
static void spoil_what_is_handed(struct skipper *skipper, const struct conduct *conduct) {
  EACH (lead, conduct->returned)
    spoil_if_global(skipper, *lead);
  EACH (lead, conduct->held)
    spoil_if_global(skipper, *lead);
  EACH (store, conduct->stores)
    spoil_if_global(skipper, store->pointer);
}

static void skip_defined(struct skipper *skipper, const struct expression *call,
                         const struct data *known, const struct function *function) {
  struct conducts *conducts = skipper->machine->world->conducts;
  const struct conduct *conduct = conduct_of(conducts, function);
  if (skipper->has_indirect_store)
    spoil_what_is_handed(skipper, conduct);
  EACH (deed, conduct->deeds) {
    const struct lead lead = deed->lead;
    if (!(deed->usage & USAGE_WRITES))
      continue;
    if (lead.kind == ROOT_UNKNOWN && function->is_variadic)
      skipper->reach = ALIASES_EXPOSED;
    else if (lead.kind == ROOT_GLOBAL)
      spoil_by_deed(skipper, deed, address_of_variable(skipper->machine, lead.global));
    else if (lead.kind == ROOT_PARAMETER && is_called_back(conducts, call, function))
      spoil_arguments(skipper, call, known);
    else if (lead.kind == ROOT_PARAMETER && (size_t)lead.position + 1 < call->operands.count)
      spoil_by_deed(skipper, deed, argument_at(skipper, call, known, (size_t)lead.position));
  }
}

static void spoil_by_argument(struct skipper *skipper, const struct system_function *outside,
                              const struct expression *call, const struct data *known,
                              size_t index) {
  const struct type *type = operand(call, index + 1)->type;
  const unsigned usage = usage_of_argument(outside, index, type);
  const bool delves = outside->habits & HABIT_DELVES && usage & USAGE_READS && type->element &&
                      type->element->kind == TYPE_STRUCT && may_hold_pointer(type->element);
  if (!(usage & USAGE_WRITES) && !delves)
    return;
  const struct datum argument = argument_at(skipper, call, known, index);
  if (usage & USAGE_WRITES)
    spoil(skipper, argument, -1);
  if (delves || is_image_pointer(type) ||
      (usage & USAGE_IS_LOOSE && (!type->element || may_hold_pointer(type->element))))
    spoil_beyond(skipper, argument, true);
  else if (cuts_text(outside) && type->element && type->element->kind == TYPE_POINTER)
    spoil_beyond(skipper, argument, false);
}

static void spoil_by_call(struct skipper *skipper, const struct expression *call,
                          const struct data *known) {
  struct conducts *conducts = skipper->machine->world->conducts;
  const struct functions callees = callees_of(conducts, call);
  EACH (function, callees) {
    if (*function && (*function)->body) {
      skip_defined(skipper, call, known, *function);
      continue;
    }
    const struct system_function *outside =
        find_system_function(analysed_program(conducts), *function);
    if ((!*function || !(*function)->is_from_system) && skipper->machine->process == THE_BLOCK &&
        !skipper->reach)
      skipper->reach = ALIASES_OUTER;
    for (size_t index = 0; index + 1 < call->operands.count; index++)
      spoil_by_argument(skipper, outside, call, known, index);
  }
}

/* ---- Code ---- */

static bool is_indirect_store(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_ASSIGN && !host_variable(operand(expression, 0));
}

static bool may_write_through_pointer(const struct expression *expression, void *unused) {
  return expression->kind == EXPRESSION_CALL || expression->kind == EXPRESSION_OPAQUE ||
         is_indirect_store(expression, unused);
}

static void spoil_if_kept(struct skipper *skipper, const struct type *type,
                          const struct expression *value) {
  const bool is_harmless =
      type->kind == TYPE_POINTER && is_const(type->element) && !may_hold_pointer(type->element);
  if (skipper->writes_through_pointer && may_hold_pointer(type) && !is_harmless)
    spoil_all_of(skipper, pointer_in(skipper, value), type);
}

/* A pointer that only steps stays in its array. */
static void spoil_by_assignment(struct skipper *skipper, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  const struct datum place = place_of(skipper, target);
  const struct datum old = place.kind == DATUM_POINTER && target->type->kind == TYPE_POINTER
                               ? peek(skipper, place)
                               : NOTHING;
  if (assignment->operator_kind && is_pointing(old))
    spoil_with(skipper, place, target->type->size, blurred(old, skipper->doubt));
  else
    spoil(skipper, place, target->type->size);
  if (!assignment->operator_kind)
    spoil_if_kept(skipper, target->type, operand(assignment, 1));
}

static bool spoil_by(const struct expression *expression, void *context) {
  struct skipper *skipper = context;
  if (expression->kind == EXPRESSION_ASSIGN)
    spoil_by_assignment(skipper, expression);
  else if (expression->kind == EXPRESSION_CALL)
    spoil_by_call(skipper, expression, NULL);
  for (size_t index = 0;
       expression->kind == EXPRESSION_OPAQUE && index < expression->operands.count; index++) {
    const struct expression *part = operand(expression, index);
    if (host_variable(part))
      spoil(skipper, place_of(skipper, part), -1);
    spoil_if_kept(skipper, part->type, part);
  }
  return false;
}

static void spoil_by_declarations(struct skipper *skipper, const struct statement *statement) {
  for (size_t index = 0;
       statement->kind == STATEMENT_DECLARATION && index < statement->declaration.variables.count;
       index++) {
    const struct variable *variable = statement->declaration.variables.items[index];
    if (is_local(variable) && variable->has_hidden_uses) /* its cleanup */
      skipper->reach = ALIASES_EXPOSED;
    if (!is_local(variable) || !variable->initializer)
      continue;
    if (statement == skipper->statement)
      spoil(skipper, address_of_variable(skipper->machine, variable), -1);
    if (statement != skipper->statement || statement->declaration.variables.count > 1)
      spoil_if_kept(skipper, variable->type, variable->initializer);
  }
  EACH (child, statement->children)
    spoil_by_declarations(skipper, *child);
}

/* What is plainly unknown comes last, in case a pointer both steps and is set. */
static void store_spoilt(struct skipper *skipper, struct deposits deposits) {
  struct machine *machine = skipper->machine;
  EACH (pointer, skipper->written)
    forget_aliases(machine, *pointer);
  if (skipper->reach)
    forget_numbers(machine, skipper->reach, skipper->doubt);
  for (int turn = 0; turn < 2; turn++)
    EACH (piece, skipper->spoilt) {
      if ((piece->datum.kind == DATUM_UNKNOWN) != turn)
        continue;
      if (machine->watch)
        machine->watch(machine, piece->extent, USAGE_WRITES | USAGE_IS_LOOSE, skipper->doubt);
      if (turn)
        write_perhaps(machine, piece->extent, piece->datum.tag, &deposits);
      else
        write_piece(machine->arena, &machine->memory, piece->extent, piece->datum);
    }
}

void skip_passage(struct machine *machine, const struct quiet_code *passage, int doubt) {
  const struct statement *statement = passage->statement;
  if (!statement) {
    skip_expression(machine, passage->expression, doubt);
    return;
  }
  struct skipper skipper = {
      machine, statement, doubt,
      .writes_through_pointer = any_expression(statement, may_write_through_pointer, NULL),
      .has_indirect_store = any_expression(statement, is_indirect_store, NULL)};
  any_expression(statement, spoil_by, &skipper);
  spoil_by_declarations(&skipper, statement);
  store_spoilt(&skipper, deposits_by(machine, statement, NULL, doubt));
}

void skip_expression(struct machine *machine, const struct expression *expression, int doubt) {
  struct skipper skipper = {
      machine, NULL, doubt,
      .writes_through_pointer = any_subexpression(expression, may_write_through_pointer, NULL),
      .has_indirect_store = any_subexpression(expression, is_indirect_store, NULL)};
  any_subexpression(expression, spoil_by, &skipper);
  store_spoilt(&skipper, deposits_by(machine, NULL, expression, doubt));
}

void skip_call(struct machine *machine, const struct expression *call, const struct data *arguments,
               int doubt) {
  struct skipper skipper = {machine, .doubt = doubt};
  spoil_by_call(&skipper, call, arguments);
  store_spoilt(&skipper, (struct deposits){0});
}
