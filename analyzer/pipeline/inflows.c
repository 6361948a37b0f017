#include "analyzer/pipeline/inflows.h"

#include "analyzer/effects/contracts.h"
#include "analyzer/network/conduct.h"

const char OTHER_MEMORY[] = "*", EVERY_HOLDER[] = "", TOKENISER[] = "strtok";

/* ---- Holders ---- */

const struct variable *canonical_variable(struct provenance *provenance,
                                          const struct variable *variable) {
  if (variable->storage != STORAGE_EXTERNAL)
    return variable;
  void **slot = map_name_slot(provenance->arena, &provenance->externals, variable->name);
  return *slot ? *slot : (*slot = (void *)variable);
}

const char *holder_named(struct provenance *provenance, const void *subject) {
  return format(provenance->arena, "%p", subject);
}

/* The array that a pointer was made of on the spot, or NULL. */
static const struct expression *indexed_array(const struct expression *pointer) {
  while (pointer->kind == EXPRESSION_BINARY && operand(pointer, 0)->type->kind == TYPE_POINTER)
    pointer = operand(pointer, 0);
  return pointer->kind == EXPRESSION_ADDRESS && operand(pointer, 0)->type->kind == TYPE_ARRAY
             ? operand(pointer, 0)
             : NULL;
}

const char *holder_of_part(struct provenance *provenance, struct field part, const char *outer) {
  return *part.name ? format(provenance->arena, ".%s", part.name) : outer;
}

const char *holder_of(struct provenance *provenance, const struct expression *lvalue) {
  if (lvalue->kind == EXPRESSION_VARIABLE)
    return holder_named(provenance, canonical_variable(provenance, lvalue->variable));
  if (lvalue->kind == EXPRESSION_MEMBER && operand(lvalue, 0)->type->kind == TYPE_STRUCT)
    return holder_of_part(provenance, lvalue->member, OTHER_MEMORY);
  const struct expression *array =
      lvalue->kind == EXPRESSION_DEREFERENCE ? indexed_array(operand(lvalue, 0)) : NULL;
  return array ? holder_of(provenance, array) : OTHER_MEMORY;
}

/* ---- Gathering ---- */

static void add_inflow(struct provenance *provenance, const char *holder, struct inflow inflow) {
  void **slot = map_name_slot(provenance->arena, &provenance->flows, holder);
  if (!*slot)
    *slot = NEW(provenance->arena, struct inflows, 0);
  APPEND(provenance->arena, (struct inflows *)*slot, inflow);
}

static bool is_pointers(const struct type *type) {
  return type->kind == TYPE_ARRAY ? is_pointers(type->element) : type->kind == TYPE_POINTER;
}

static void note_value(struct provenance *provenance, const char *holder,
                       const struct expression *value) {
  if (value->type->kind == TYPE_POINTER ||
      (value->kind == EXPRESSION_BRACES && is_pointers(value->type)))
    add_inflow(provenance, holder, (struct inflow){.value = value});
}

static void gather(struct provenance *provenance, const struct expression *expression);

/* The library keeps no address that it is given. It may store the call's own pointer there. */
static void gather_argument(struct provenance *provenance, const struct expression *call,
                            size_t index) {
  const struct expression *argument = operand(call, index), *bare = unconverted(argument);
  const struct function *definition = called_definition(provenance->program, call);
  if (definition && index <= definition->parameters.count && argument->type->kind == TYPE_POINTER)
    add_inflow(provenance, holder_named(provenance, definition->parameters.items[index - 1]),
               (struct inflow){.value = argument, .call = call});
  const struct contract *contract = contract_of_call(provenance->program, call);
  if (!contract && !definition && callee(call) && argument->type->element &&
      argument->type->element->kind == TYPE_POINTER && !argument->type->element->is_const)
    add_inflow(provenance, OTHER_MEMORY, (struct inflow){.origin = UNKNOWN_ORIGIN});
  if (contract && contract->behaviour == TOKENISES && index == 1)
    note_value(provenance, TOKENISER, argument);
  if (contract && bare->kind == EXPRESSION_ADDRESS &&
      operand(bare, 0)->type->kind == TYPE_POINTER) {
    const bool copies = contract->behaviour == COPIES_BYTES;
    add_inflow(provenance, holder_of(provenance, operand(bare, 0)),
               copies ? (struct inflow){.origin = UNKNOWN_ORIGIN} : (struct inflow){.value = call});
    *map_address_slot(provenance->arena, &provenance->addressed, host_variable(operand(bare, 0))) =
        provenance;
    argument = operand(bare, 0);
  }
  gather(provenance, argument);
}

/* Once its address is about, a holder is like any other memory. */
static void note_address(struct provenance *provenance, const struct expression *lvalue) {
  const struct variable *host = host_variable(lvalue);
  const void *subject =
      lvalue->kind == EXPRESSION_FUNCTION
          ? (const void *)function_definition(provenance->program, lvalue->function)
      : host ? canonical_variable(provenance, host)
             : NULL;
  *map_address_slot(provenance->arena, &provenance->addressed, subject) = provenance;
  if (!is_pointers(lvalue->type))
    return;
  const char *holder = holder_of(provenance, lvalue);
  add_inflow(provenance, holder, (struct inflow){.holder = OTHER_MEMORY});
  add_inflow(provenance, OTHER_MEMORY, (struct inflow){.holder = holder});
}

static void gather_parts(struct provenance *provenance, const struct expression *braces) {
  for (size_t index = 0; index < braces->parts.count && !is_pointers(braces->type); index++) {
    const char *holder = holder_of_part(provenance, braces->parts.items[index], EVERY_HOLDER);
    note_value(provenance, holder, operand(braces, index));
    if (braces->type->kind == TYPE_UNION)
      note_value(provenance, OTHER_MEMORY, operand(braces, index));
  }
}

static void gather_index(struct provenance *provenance, const struct expression *pointer) {
  for (; pointer->kind == EXPRESSION_BINARY; pointer = operand(pointer, 0))
    gather(provenance, operand(pointer, 1));
  gather(provenance, operand(pointer, 0));
}

static void gather(struct provenance *provenance, const struct expression *expression) {
  if (!expression)
    return;
  if (expression->kind == EXPRESSION_DEREFERENCE && indexed_array(operand(expression, 0))) {
    gather_index(provenance, operand(expression, 0));
    return;
  }
  if (expression->kind == EXPRESSION_ADDRESS)
    note_address(provenance, operand(expression, 0));
  else if (expression->kind == EXPRESSION_BRACES)
    gather_parts(provenance, expression);
  else if (expression->kind == EXPRESSION_LITERAL)
    note_value(provenance, OTHER_MEMORY, expression->variable->initializer);
  else if (expression->kind == EXPRESSION_ASSIGN)
    note_value(provenance, holder_of(provenance, operand(expression, 0)), expression);
  else if (expression->kind == EXPRESSION_OPAQUE)
    EACH (part, expression->operands)
      if (is_pointers((*part)->type))
        add_inflow(provenance, holder_of(provenance, *part),
                   (struct inflow){.origin = UNKNOWN_ORIGIN});
  for (size_t index = 0; index < expression->operands.count; index++)
    if (expression->kind == EXPRESSION_CALL && index)
      gather_argument(provenance, expression, index);
    else if (expression->kind != EXPRESSION_CALL || !callee(expression))
      gather(provenance, operand(expression, index));
}

static void gather_variable(struct provenance *provenance, const struct variable *variable) {
  gather(provenance, variable->initializer);
  if (variable->initializer)
    note_value(provenance, holder_named(provenance, canonical_variable(provenance, variable)),
               variable->initializer);
}

static void gather_function(struct provenance *provenance, const struct function *function) {
  EACH (local, function->locals)
    gather_variable(provenance, *local);
  EACH (each, function->statements) {
    const struct statement *statement = *each;
    gather(provenance, statement->expression);
    if (statement->kind == STATEMENT_LOOP)
      gather(provenance, statement->loop.step);
    if (statement->kind == STATEMENT_RETURN && statement->expression)
      note_value(provenance, holder_named(provenance, function), statement->expression);
  }
}

static void note_other_callers(struct provenance *provenance, const struct function *function) {
  const bool is_main = equal(function->name, "main");
  const struct origin arguments = OTHER_ORIGIN(function);
  if (is_main)
    add_inflow(provenance, OTHER_MEMORY, (struct inflow){.origin = arguments});
  if (is_main || map_find_address(&provenance->addressed, function) ||
      (!function->is_static && !provenance->is_closed))
    EACH (parameter, function->parameters)
      add_inflow(provenance, holder_named(provenance, *parameter),
                 (struct inflow){.origin = is_main ? arguments : UNKNOWN_ORIGIN});
}

struct provenance *trace_provenance(struct arena *arena, const struct program *program) {
  struct provenance *provenance = NEW(arena, struct provenance, .arena = arena, .program = program,
                                      .is_closed = is_wholly_seen(program));
  EACH (unit, *program) {
    EACH (variable, (*unit)->initialized)
      gather_variable(provenance, *variable);
    EACH (function, (*unit)->functions)
      gather_function(provenance, *function);
  }
  EACH (unit, *program)
    EACH (function, (*unit)->functions)
      note_other_callers(provenance, *function);
  return provenance;
}
