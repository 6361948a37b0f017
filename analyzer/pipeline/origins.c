#include "analyzer/pipeline/origins.h"

#include "analyzer/effects/contracts.h"
#include "analyzer/effects/library.h"
#include "analyzer/network/conduct.h"

const char OTHER_MEMORY[] = "*";
static const char EVERY_HOLDER[] = "", TOKENISER[] = "strtok";

/* The value of an expression, the pointers of another holder, or else one origin. */
struct inflow {
  const struct expression *value;
  const char *holder;
  struct origin origin;
  const struct expression *call; /* that passes the value to a parameter */
};

struct inflows {
  LIST(struct inflow);
};

/* ---- Holders ---- */

const struct variable *canonical_variable(struct provenance *provenance,
                                          const struct variable *variable) {
  if (variable->storage != STORAGE_EXTERNAL)
    return variable;
  void **slot = map_name_slot(provenance->arena, &provenance->externals, variable->name);
  return *slot ? *slot : (*slot = (void *)variable);
}

static const char *holder_named(struct provenance *provenance, const void *subject) {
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

/* ---- Following ---- */

struct pursuit {
  struct provenance *provenance;
  const struct later_code *later; /* while the pointer has only passed through its locals */
  struct map visited[2][2];       /* holders, by that, and by whether it has been moved since */
  struct origins found;
};

static void add_origin(struct pursuit *pursuit, struct origin origin, bool is_interior) {
  origin.is_interior |= is_interior;
  APPEND(pursuit->provenance->arena, &pursuit->found, origin);
}

static void follow_value(struct pursuit *pursuit, const struct expression *value, bool is_interior);

static void follow_holder(struct pursuit *pursuit, const char *holder, bool is_interior);

/* One that code may have set at any time. */
static void follow_any_holder(struct pursuit *pursuit, const char *holder, bool is_interior) {
  const struct later_code *later = pursuit->later;
  pursuit->later = NULL;
  follow_holder(pursuit, holder, is_interior);
  pursuit->later = later;
}

static void follow_holder(struct pursuit *pursuit, const char *holder, bool is_interior) {
  struct provenance *provenance = pursuit->provenance;
  void **slot =
      map_name_slot(provenance->arena, &pursuit->visited[!pursuit->later][is_interior], holder);
  const struct inflows *inflows = *slot ? NULL : map_find_name(&provenance->flows, holder);
  if (!*slot && (*holder == '.' || equal(holder, OTHER_MEMORY))) {
    *slot = pursuit;
    follow_holder(pursuit, EVERY_HOLDER, is_interior);
    if (!provenance->is_closed)
      add_origin(pursuit, UNKNOWN_ORIGIN, true);
  }
  *slot = pursuit;
  for (size_t index = 0; inflows && index < inflows->count; index++) {
    const struct inflow *inflow = &inflows->items[index];
    if (inflow->call && pursuit->later && !map_find_address(&pursuit->later->calls, inflow->call))
      continue;
    if (inflow->value)
      follow_value(pursuit, inflow->value, is_interior);
    else if (inflow->holder)
      follow_any_holder(pursuit, inflow->holder, is_interior);
    else
      add_origin(pursuit, inflow->origin, is_interior);
  }
}

static void follow_address(struct pursuit *pursuit, const struct expression *lvalue,
                           bool is_interior) {
  if (lvalue->kind == EXPRESSION_MEMBER)
    follow_address(pursuit, operand(lvalue, 0), true);
  else if (lvalue->kind == EXPRESSION_DEREFERENCE)
    follow_value(pursuit, operand(lvalue, 0), is_interior);
  else if (lvalue->kind == EXPRESSION_VARIABLE)
    add_origin(pursuit,
               (struct origin){ORIGIN_VARIABLE,
                               canonical_variable(pursuit->provenance, lvalue->variable),
                               lvalue->type->size, false},
               is_interior);
  else if (lvalue->kind == EXPRESSION_FUNCTION)
    add_origin(pursuit, (struct origin){ORIGIN_FUNCTION, lvalue->function, -1, false}, false);
  else
    add_origin(pursuit, lvalue->kind == EXPRESSION_OPAQUE ? UNKNOWN_ORIGIN : OTHER_ORIGIN(lvalue),
               true);
}

/* Negative unless it is a product of numbers that are written out. */
static int64_t written_size(const struct expression *size) {
  size = unconverted(size);
  if (size->kind == EXPRESSION_INTEGER)
    return size->integer <= INT32_MAX ? size->integer : -1;
  if (size->kind != EXPRESSION_BINARY || size->operator_kind != OPERATOR_MULTIPLY)
    return -1;
  const int64_t left = written_size(operand(size, 0)), right = written_size(operand(size, 1));
  return left >= 0 && right >= 0 && left * right <= INT32_MAX ? left * right : -1;
}

static bool may_keep_pointer(const struct expression *expression, void *program) {
  if (expression->kind == EXPRESSION_ASSIGN) {
    const struct variable *host = host_variable(operand(expression, 0));
    return may_hold_pointer(expression->type) && (!host || !is_local(host));
  }
  if (expression->kind != EXPRESSION_CALL || contract_of_call(program, expression))
    return false;
  for (size_t index = 1; index < expression->operands.count; index++) {
    const struct type *type = operand(expression, index)->type;
    if (may_hold_pointer(type) && !(type->element && is_const(type->element)))
      return true;
  }
  return false;
}

/* Whether it is like xmalloc(): it returns a block that it has just made, and keeps no copy. */
static bool is_allocator(struct provenance *provenance, const struct function *function) {
  void **slot = map_address_slot(provenance->arena, &provenance->allocators, function);
  if (*slot)
    return *(bool *)*slot;
  bool *answer = *slot = NEW(provenance->arena, bool, false);
  const struct origins origins = origins_in(provenance, holder_named(provenance, function));
  const struct origin *only = origins.count == 1 ? origins.items : NULL;
  if (!only || only->kind != ORIGIN_BLOCK || only->is_interior)
    return false;
  const struct place maker = ((const struct expression *)only->subject)->place;
  return *answer = maker.file == function->place.file && function->place.offset < maker.offset &&
                   maker.offset < function->body->end &&
                   !any_expression(function->body, may_keep_pointer, (void *)provenance->program);
}

static void follow_call(struct pursuit *pursuit, const struct expression *call, bool is_interior) {
  const struct function *function = called_definition(pursuit->provenance->program, call);
  const struct contract *contract = contract_of_call(pursuit->provenance->program, call);
  if (function && is_allocator(pursuit->provenance, function)) {
    add_origin(pursuit, (struct origin){ORIGIN_BLOCK, call, -1, false}, is_interior);
  } else if (function) {
    follow_any_holder(pursuit, holder_named(pursuit->provenance, function), is_interior);
  } else if (contract && makes_block(contract)) {
    const bool is_sized = contract->behaviour == ALLOCATES && contract->size_argument &&
                          !contract->count_argument &&
                          contract->size_argument < (int)call->operands.count;
    const int64_t size =
        is_sized ? written_size(operand(call, (size_t)contract->size_argument)) : -1;
    add_origin(pursuit, (struct origin){ORIGIN_BLOCK, call, size, false}, is_interior);
  } else if (contract && contract->behaviour == OPENS) {
    add_origin(pursuit, OTHER_ORIGIN(call), true);
  } else if (contract && contract->behaviour == TOKENISES) {
    follow_any_holder(pursuit, TOKENISER, true);
  } else if (contract && contract->behaviour == GIVES_BUFFER) {
    add_origin(pursuit, OTHER_ORIGIN(owner_of_buffer(contract)), true);
  } else if (contract && contract->behaviour != SEPARATES) {
    add_origin(pursuit, OTHER_ORIGIN(call), true);
    for (size_t index = 1; index < call->operands.count && index <= 2; index++)
      if (operand(call, index)->type->kind == TYPE_POINTER &&
          (index == 1 || contract->behaviour == FINDS || contract->behaviour == GIVES_SECOND))
        follow_value(pursuit, operand(call, index), true);
  } else {
    add_origin(pursuit, UNKNOWN_ORIGIN, true);
  }
}

static void follow_load(struct pursuit *pursuit, const struct expression *lvalue,
                        bool is_interior) {
  struct provenance *provenance = pursuit->provenance;
  const struct variable *host = host_variable(lvalue);
  if (host && host->is_from_system)
    add_origin(pursuit, OTHER_ORIGIN(canonical_variable(provenance, host)), true);
  else if (lvalue->kind == EXPRESSION_MEMBER && is_image(operand(lvalue, 0)->type))
    follow_address(pursuit, operand(lvalue, 0), true); /* pixels go with their image */
  else if (host && host->storage == STORAGE_EXTERNAL && !provenance->is_closed)
    add_origin(pursuit, UNKNOWN_ORIGIN, true);
  const bool is_later = pursuit->later && lvalue->kind == EXPRESSION_VARIABLE &&
                        is_local(lvalue->variable) &&
                        !map_find_address(&pursuit->later->resumed, lvalue->variable->function);
  (is_later ? follow_holder : follow_any_holder)(pursuit, holder_of(provenance, lvalue),
                                                 is_interior);
}

static void follow_value(struct pursuit *pursuit, const struct expression *value,
                         bool is_interior) {
  switch (value->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_DEREFERENCE:
    follow_load(pursuit, value, is_interior);
    break;
  case EXPRESSION_ADDRESS:
    follow_address(pursuit, operand(value, 0), is_interior);
    break;
  case EXPRESSION_CALL:
    follow_call(pursuit, value, is_interior);
    break;
  case EXPRESSION_ASSIGN:
    follow_value(pursuit, operand(value, !value->operator_kind),
                 is_interior || value->operator_kind);
    break;
  case EXPRESSION_CONVERT:
    if (operand(value, 0)->type->kind != TYPE_POINTER &&
        unconverted(value)->kind != EXPRESSION_INTEGER)
      add_origin(pursuit, UNKNOWN_ORIGIN, true);
    __attribute__((fallthrough));
  case EXPRESSION_BINARY:
  case EXPRESSION_COMMA:
  case EXPRESSION_CONDITIONAL:
  case EXPRESSION_BRACES:
    for (size_t index = value->kind == EXPRESSION_CONDITIONAL; index < value->operands.count;
         index++)
      if (operand(value, index)->type->kind == TYPE_POINTER)
        follow_value(pursuit, operand(value, index),
                     is_interior || value->kind == EXPRESSION_BINARY);
    break;
  default:
    add_origin(pursuit, UNKNOWN_ORIGIN, true);
  }
}

struct origins origins_in(struct provenance *provenance, const char *holder) {
  struct pursuit pursuit = {.provenance = provenance};
  follow_holder(&pursuit, holder, false);
  return pursuit.found;
}

struct origins origins_of(struct provenance *provenance, const struct expression *pointer,
                          const struct later_code *later) {
  struct pursuit pursuit = {.provenance = provenance, .later = later};
  follow_value(&pursuit, pointer, false);
  return pursuit.found;
}

static bool may_be_unknown(const struct provenance *provenance, const struct origin *origin) {
  const struct variable *variable = origin->kind == ORIGIN_VARIABLE ? origin->subject : NULL;
  return !variable || map_find_address(&provenance->addressed, variable) ||
         (variable->storage == STORAGE_EXTERNAL && !provenance->is_closed);
}

bool may_coincide(const struct provenance *provenance, struct origins first,
                  struct origins second) {
  EACH (one, first)
    EACH (other, second)
      if (one->subject == other->subject || (!one->subject && may_be_unknown(provenance, other)) ||
          (!other->subject && may_be_unknown(provenance, one)))
        return true;
  return false;
}
