#include "analyzer/pipeline/origins.h"

#include "analyzer/effects/contracts.h"
#include "analyzer/effects/library.h"
#include "analyzer/pipeline/inflows.h"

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
