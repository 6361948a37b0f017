/* The pointers that skipped code may store, and where. It ignores order. */
#include "analyzer/network/machine/prospects.h"

enum { ROUND_LIMIT = 4 };

struct depositor {
  struct machine *machine;
  int doubt;
  struct deposits deposits;
};

static struct data pointers_of(struct depositor *depositor, const struct expression *expression);

static struct data only(const struct depositor *depositor, struct datum pointer) {
  struct data pointers = {0};
  add_pointer(depositor->machine->arena, &pointers, pointer);
  return pointers;
}

static void add_all(const struct depositor *depositor, struct data *pointers, struct data added) {
  EACH (pointer, added)
    add_pointer(depositor->machine->arena, pointers, *pointer);
}

static struct data all_blurred(const struct depositor *depositor, struct data pointers) {
  EACH (pointer, pointers)
    *pointer = blurred(*pointer, depositor->doubt);
  return pointers;
}

static struct data places_of(struct depositor *depositor, const struct expression *lvalue) {
  if (lvalue->kind == EXPRESSION_VARIABLE)
    return only(depositor, address_of_variable(depositor->machine, lvalue->variable));
  if (lvalue->kind == EXPRESSION_DEREFERENCE)
    return pointers_of(depositor, operand(lvalue, 0));
  if (lvalue->kind != EXPRESSION_MEMBER)
    return (struct data){0};
  const struct data places = places_of(depositor, operand(lvalue, 0));
  EACH (place, places)
    *place = member_at(depositor->machine->world, *place, lvalue);
  return places;
}

/* Some bytes into an lvalue, wherever that lies. */
struct spot {
  struct data places;
  const struct expression *lvalue; /* or NULL */
  int64_t offset;
};

static struct spot spot_of(struct depositor *depositor, const struct expression *lvalue) {
  return (struct spot){places_of(depositor, lvalue), lvalue, 0};
}

static struct spot further(struct spot spot, int64_t offset) {
  spot.offset += offset;
  return spot;
}

static struct slots slots_of_spot(struct spot spot, struct datum place) {
  const struct slots slots = slots_at(place, spot.lvalue);
  return (struct slots){slots.period, slots.phase + spot.offset};
}

static struct data held_at(struct depositor *depositor, struct spot spot) {
  struct data pointers = {0};
  EACH (start, spot.places) {
    const struct datum place = part_at(*start, spot.offset, 0);
    const struct slots slots = slots_of_spot(spot, *start);
    add_held(depositor->machine, &pointers, place, slots);
    EACH (deposit, depositor->deposits)
      if (extents_meet(deposit->extent, extent_at(place, address_type->size)) &&
          slots_meet(deposit->prospect.slots, slots))
        add_pointer(depositor->machine->arena, &pointers, deposit->prospect.pointer);
  }
  return pointers;
}

static void deposit_at(struct depositor *depositor, struct spot spot, struct data pointers) {
  EACH (start, spot.places)
    add_deposits(depositor->machine, &depositor->deposits, part_at(*start, spot.offset, 0),
                 slots_of_spot(spot, *start), &pointers);
}

/* ---- Calls ---- */

static struct data moved(const struct depositor *depositor, struct data pointers,
                         struct interval bytes) {
  if (!bytes.low || !bytes.high || bytes.low->kind != BOUND_NUMBER ||
      bytes.high->kind != BOUND_NUMBER ||
      bytes.high->number - bytes.low->number >= address_type->size)
    return all_blurred(depositor, pointers);
  EACH (pointer, pointers)
    *pointer = part_at(*pointer, bytes.low->number, 0);
  return pointers;
}

static struct data led_to(struct depositor *depositor, const struct expression *call,
                          struct lead lead) {
  struct data pointers = {0};
  if (lead.kind == ROOT_GLOBAL)
    pointers = only(depositor, address_of_variable(depositor->machine, lead.global));
  else if (lead.kind == ROOT_PARAMETER && (size_t)lead.position + 1 < call->operands.count)
    pointers = pointers_of(depositor, operand(call, (size_t)lead.position + 1));
  pointers = moved(depositor, pointers, lead.offsets.bytes);
  for (int load = 0; load < lead.loads; load++)
    pointers = all_blurred(depositor, held_at(depositor, (struct spot){.places = pointers}));
  return pointers;
}

static struct data returned_by(struct depositor *depositor, const struct expression *call) {
  struct conducts *conducts = depositor->machine->world->conducts;
  const struct functions callees = callees_of(conducts, call);
  struct data pointers = {0};
  EACH (function, callees)
    if (*function && (*function)->body)
      EACH (lead, conduct_of(conducts, *function)->returned)
        add_all(depositor, &pointers, led_to(depositor, call, *lead));
  return pointers;
}

static void deposit_by_call(struct depositor *depositor, const struct expression *call) {
  struct conducts *conducts = depositor->machine->world->conducts;
  const struct functions callees = callees_of(conducts, call);
  EACH (function, callees)
    if (*function && (*function)->body)
      EACH (store, conduct_of(conducts, *function)->stores)
        deposit_at(depositor, (struct spot){.places = led_to(depositor, call, store->place)},
                   led_to(depositor, call, store->pointer));
}

/* ---- Code ---- */

static struct data pointers_of(struct depositor *depositor, const struct expression *expression) {
  struct data pointers = {0};
  if (expression->type->kind != TYPE_POINTER || is_channel(expression->type))
    return pointers;
  switch (expression->kind) {
  case EXPRESSION_ADDRESS:
    return places_of(depositor, operand(expression, 0));
  case EXPRESSION_VARIABLE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_DEREFERENCE:
    return held_at(depositor, spot_of(depositor, expression));
  case EXPRESSION_CALL:
    return returned_by(depositor, expression);
  default: {
    const bool has_lead_in =
        expression->kind == EXPRESSION_COMMA ||
        (expression->kind == EXPRESSION_CONDITIONAL && expression->operands.count == 3);
    for (size_t index = has_lead_in; index < expression->operands.count; index++)
      add_all(depositor, &pointers, pointers_of(depositor, operand(expression, index)));
    return has_lead_in || expression->kind == EXPRESSION_CONVERT ? pointers
                                                                 : all_blurred(depositor, pointers);
  }
  }
}

static void deposit_value(struct depositor *depositor, struct spot spot,
                          const struct expression *value) {
  while (value->kind == EXPRESSION_CONVERT && is_aggregate(value->type))
    value = operand(value, 0);
  if (value->kind == EXPRESSION_LITERAL && value->variable->initializer) {
    deposit_value(depositor, spot, value->variable->initializer);
  } else if (value->kind == EXPRESSION_BRACES) {
    for (size_t index = 0; index < value->parts.count; index++)
      deposit_value(depositor, further(spot, value->parts.items[index].offset / 8),
                    operand(value, index));
  } else if (!is_aggregate(value->type)) {
    deposit_at(depositor, spot, pointers_of(depositor, value));
  } else if (value->kind == EXPRESSION_CONDITIONAL) {
    deposit_value(depositor, spot, operand(value, 1));
    deposit_value(depositor, spot, operand(value, 2));
  } else if (may_hold_pointer(value->type) && value->type->size <= COPIED_BYTES_LIMIT) {
    const struct spot source = spot_of(depositor, value);
    for (int64_t offset = 0; offset < value->type->size; offset += address_type->size)
      deposit_at(depositor, further(spot, offset), held_at(depositor, further(source, offset)));
  }
}

static bool deposit_by(const struct expression *expression, void *context) {
  struct depositor *depositor = context;
  if (expression->kind == EXPRESSION_CALL)
    deposit_by_call(depositor, expression);
  if (expression->kind == EXPRESSION_ASSIGN && may_hold_pointer(expression->type))
    deposit_value(depositor, spot_of(depositor, operand(expression, 0)),
                  expression->operator_kind ? expression : operand(expression, 1));
  return false;
}

static void deposit_by_declarations(struct depositor *depositor,
                                    const struct statement *statement) {
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if (is_local(*variable) && (*variable)->initializer && may_hold_pointer((*variable)->type))
        deposit_value(depositor,
                      (struct spot){.places = only(depositor, address_of_variable(
                                                                  depositor->machine, *variable))},
                      (*variable)->initializer);
  EACH (child, statement->children)
    deposit_by_declarations(depositor, *child);
}

/* One store may pass on what another has stored. */
struct deposits deposits_by(struct machine *machine, const struct statement *statement,
                            const struct expression *expression, int doubt) {
  struct depositor depositor = {machine, .doubt = doubt};
  size_t count = SIZE_MAX;
  for (int round = 0;
       has_prospects(machine, doubt) && round < ROUND_LIMIT && count != depositor.deposits.count;
       round++) {
    count = depositor.deposits.count;
    if (statement) {
      deposit_by_declarations(&depositor, statement);
      any_expression(statement, deposit_by, &depositor);
    } else {
      any_subexpression(expression, deposit_by, &depositor);
    }
  }
  return depositor.deposits;
}

struct datum skipped_value(struct machine *machine, const struct expression *expression,
                           int doubt) {
  if (!has_prospects(machine, doubt))
    return unknown_datum(doubt);
  const struct data pointers =
      pointers_of(&(struct depositor){machine, .doubt = doubt}, expression);
  return one_of(machine, doubt, &pointers);
}
