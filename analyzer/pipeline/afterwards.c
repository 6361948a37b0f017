#include "analyzer/pipeline/afterwards.h"

#include "analyzer/effects/contracts.h"

enum { UNLISTED = '?' }; /* in place of a contract's letter */

struct pointer_use {
  const struct expression *pointer;
  bool frees, is_in_callback;
};

struct outlook {
  struct afterwards found;
  struct arena *arena;
  struct map entered, left; /* functions */
  struct later_code later;
  struct {
    LIST(struct pointer_use);
  } uses;
  const struct expression *returning; /* the call that the search has come back from */
  bool is_in_callback;
};

static void read_value(struct outlook *outlook, const struct expression *value);

static void use_pointer(struct outlook *outlook, const struct expression *pointer, bool frees) {
  APPEND(outlook->arena, &outlook->uses,
         (struct pointer_use){pointer, frees, outlook->is_in_callback});
}

/* Returns all that is read so far. A callback's arguments lie in what the library was given. */
static struct origins follow_uses(struct outlook *outlook) {
  struct afterwards *found = &outlook->found;
  EACH (use, outlook->uses) {
    const struct origins origins = origins_of(found->provenance, use->pointer, &outlook->later);
    EACH (origin, origins)
      if (origin->subject || !use->is_in_callback || !found->provenance->is_closed)
        APPEND(outlook->arena, use->frees ? &found->freed : &found->read, *origin);
  }
  return found->read;
}

static void read_statement(struct outlook *outlook, const struct function *function,
                           const struct statement *statement) {
  if (function == outlook->found.function && holds(outlook->found.loop, statement))
    return;
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      read_value(outlook, (*variable)->initializer);
  read_value(outlook, statement->expression);
  if (statement->kind == STATEMENT_LOOP)
    read_value(outlook, statement->loop.step);
}

static void enter_function(struct outlook *outlook, const struct function *function) {
  void **slot = map_address_slot(outlook->arena, &outlook->entered, function);
  if (!function || *slot)
    return;
  *slot = outlook;
  outlook->found.may_repeat |= function == outlook->found.function;
  EACH (statement, function->statements)
    read_statement(outlook, function, *statement);
}

static void enter_any_function(struct outlook *outlook) {
  const struct provenance *provenance = outlook->found.provenance;
  EACH (unit, *provenance->program)
    EACH (function, (*unit)->functions)
      if (map_find_address(&provenance->addressed, *function))
        enter_function(outlook, *function);
}

/* As writev() is given. The library's own structs lead to none of the program's memory. */
static bool leads_further(const struct type *pointer) {
  const char *tag = pointer->element->tag;
  return may_hold_pointer(pointer->element) &&
         !(tag && (starts_with(tag, "freia_") || starts_with(tag, "_")));
}

static void read_argument(struct outlook *outlook, const struct expression *argument, int letter) {
  const struct expression *bare = unconverted(argument);
  const bool was_in_callback = outlook->is_in_callback;
  if (bare->kind == EXPRESSION_ADDRESS && operand(bare, 0)->kind == EXPRESSION_FUNCTION) {
    outlook->is_in_callback = letter == 'b';
    enter_function(outlook, function_definition(outlook->found.provenance->program,
                                                operand(bare, 0)->function));
    outlook->is_in_callback = was_in_callback;
  } else if (letter == 'b') {
    enter_any_function(outlook);
  } else if (argument->type->kind == TYPE_POINTER && letter != 'w' && !is_stream_letter(letter)) {
    use_pointer(outlook, argument, letter == 'x');
    if (letter == UNLISTED && leads_further(argument->type))
      APPEND(outlook->arena, &outlook->found.read, UNKNOWN_ORIGIN);
  }
}

static void read_call(struct outlook *outlook, const struct expression *call) {
  const struct program *program = outlook->found.provenance->program;
  const struct function *named = callee(call);
  const struct function *function = called_definition(program, call);
  const struct contract *contract = contract_of_call(program, call);
  const bool resizes = contract && contract->behaviour == ALLOCATES;
  if (contract && contract->behaviour == TOKENISES &&
      unconverted(operand(call, 1))->kind == EXPRESSION_INTEGER)
    APPEND(outlook->arena, &outlook->found.read, OTHER_ORIGIN(contract));
  if (call != outlook->returning)
    *map_address_slot(outlook->arena, &outlook->later.calls, call) = outlook;
  if (!named)
    enter_any_function(outlook);
  else if (call != outlook->returning)
    enter_function(outlook, function);
  outlook->found.is_open |=
      !function && (named ? !named->is_from_system : !outlook->found.provenance->is_closed);
  for (size_t index = 1; index < call->operands.count; index++)
    if (!function || index > function->parameters.count)
      read_argument(outlook, operand(call, index),
                    !contract ? UNLISTED
                    : resizes ? 'R'
                              : letter_of_argument(contract, index - 1));
}

/* What is needed to find an lvalue. */
static void read_place(struct outlook *outlook, const struct expression *lvalue) {
  if (lvalue->kind == EXPRESSION_MEMBER)
    read_place(outlook, operand(lvalue, 0));
  else if (lvalue->kind != EXPRESSION_VARIABLE)
    read_value(outlook, lvalue->kind == EXPRESSION_DEREFERENCE ? operand(lvalue, 0) : lvalue);
}

static void read_value(struct outlook *outlook, const struct expression *value) {
  if (!value)
    return;
  const bool only_locates = value->kind == EXPRESSION_ADDRESS ||
                            (value->kind == EXPRESSION_ASSIGN && !value->operator_kind);
  if (value->kind == EXPRESSION_VARIABLE)
    APPEND(outlook->arena, &outlook->found.read,
           (struct origin){ORIGIN_VARIABLE,
                           canonical_variable(outlook->found.provenance, value->variable), -1,
                           false});
  else if (value->kind == EXPRESSION_DEREFERENCE)
    use_pointer(outlook, operand(value, 0), false);
  else if (value->kind == EXPRESSION_CALL)
    read_call(outlook, value);
  for (size_t index = 0; index < value->operands.count; index++)
    (only_locates && !index ? read_place : read_value)(outlook, operand(value, index));
}

/* ---- What follows a statement ---- */

static void leave_function(struct outlook *outlook, const struct function *function);

static bool jumps_backwards(const struct function *function) {
  EACH (statement, function->statements)
    if ((*statement)->kind == STATEMENT_GOTO && (*statement)->jump.kind == JUMP_GOTO &&
        (*statement)->jump.target->number < (*statement)->number)
      return true;
  return function->is_irregular;
}

static void read_from(struct outlook *outlook, const struct function *function,
                      const struct statement *statement) {
  int first = statement->number;
  bool repeats = jumps_backwards(function);
  for (const struct statement *outer = statement; outer; outer = outer->parent)
    if (outer->kind == STATEMENT_LOOP && outer != outlook->found.loop) {
      first = outer->number;
      repeats = true;
    }
  outlook->found.may_repeat |= repeats;
  *map_address_slot(outlook->arena, &outlook->later.resumed, function) = outlook;
  outlook->returning = repeats ? NULL : outlook->returning;
  for (size_t number = jumps_backwards(function) ? 0 : (size_t)first;
       number < function->statements.count; number++)
    read_statement(outlook, function, function->statements.items[number]);
}

struct call_search {
  struct outlook *outlook;
  const struct function *called, *caller;
  const struct statement *statement;
};

static bool resume_after_call(const struct expression *expression, void *context) {
  const struct call_search *search = context;
  if (expression->kind == EXPRESSION_CALL &&
      called_definition(search->outlook->found.provenance->program, expression) == search->called) {
    search->outlook->returning = expression;
    read_from(search->outlook, search->caller, search->statement);
    leave_function(search->outlook, search->caller);
  }
  return false;
}

static void leave_function(struct outlook *outlook, const struct function *function) {
  const struct provenance *provenance = outlook->found.provenance;
  void **slot = map_address_slot(outlook->arena, &outlook->left, function);
  if (*slot)
    return;
  *slot = outlook;
  outlook->found.is_open |=
      map_find_address(&provenance->addressed, function) ||
      (!function->is_static && !provenance->is_closed && !equal(function->name, "main"));
  EACH (unit, *provenance->program)
    EACH (caller, (*unit)->functions)
      EACH (statement, (*caller)->statements)
        any_own_expression(*statement, resume_after_call,
                           &(struct call_search){outlook, function, *caller, *statement});
}

/* ---- Handlers ---- */

static bool enter_handlers(const struct expression *expression, void *context) {
  struct outlook *outlook = context;
  const struct function *named = expression->kind == EXPRESSION_CALL ? callee(expression) : NULL;
  const struct program *program = outlook->found.provenance->program;
  if (!named || !named->is_from_system || find_contract(program, named))
    return false;
  for (size_t index = 1; index < expression->operands.count; index++) {
    const struct type *type = operand(expression, index)->type;
    if (is_function_pointer(type))
      read_argument(outlook, operand(expression, index),
                    unconverted(operand(expression, index))->kind == EXPRESSION_ADDRESS ? '-'
                                                                                        : 'b');
  }
  return false;
}

static void read_handlers(struct outlook *outlook) {
  EACH (unit, *outlook->found.provenance->program) {
    any_in_unit(*unit, enter_handlers, outlook);
    EACH (function, (*unit)->functions)
      if ((*function)->is_destructor)
        enter_function(outlook, *function);
  }
}

static bool installs_handler(const struct expression *expression, void *unused) {
  static const char *const names[] = {"signal", "sigaction", "sysv_signal", "sigset"};
  (void)unused;
  return expression->kind == EXPRESSION_FUNCTION && IS_AMONG(expression->function->name, names);
}

static bool may_handle_signals(const struct provenance *provenance,
                               const struct function *function) {
  const struct variables *parameters = &function->parameters;
  return map_find_address(&provenance->addressed, function) &&
         function->result->kind == TYPE_VOID &&
         (!parameters->count || plain_type(parameters->items[0]->type) == int_type);
}

static void read_signal_handlers(struct outlook *outlook) {
  const struct provenance *provenance = outlook->found.provenance;
  bool has_any = false;
  EACH (unit, *provenance->program)
    has_any |= any_in_unit(*unit, installs_handler, NULL);
  EACH (unit, *provenance->program)
    EACH (function, (*unit)->functions)
      if (has_any && may_handle_signals(provenance, *function))
        enter_function(outlook, *function);
}

struct afterwards look_past_loop(struct provenance *provenance, const struct function *function,
                                 const struct statement *loop) {
  struct outlook outlook = {{provenance, function, .loop = loop}, .arena = provenance->arena};
  read_signal_handlers(&outlook);
  outlook.found.read_at_signal = follow_uses(&outlook);
  read_handlers(&outlook);
  outlook.found.read_at_exit = follow_uses(&outlook);
  read_from(&outlook, function, loop);
  outlook.found.read_before_return = follow_uses(&outlook);
  outlook.found.calls_unseen = outlook.found.is_open;
  leave_function(&outlook, function);
  follow_uses(&outlook);
  outlook.found.may_repeat |= outlook.found.is_open;
  return outlook.found;
}

static bool is_freed(const struct afterwards *afterwards, const struct resource *resource) {
  EACH (origin, resource->origins) {
    bool is_found = false;
    EACH (freed, afterwards->freed)
      is_found |= freed->subject && freed->subject == origin->subject;
    if (!is_found)
      return false;
  }
  return true;
}

/* Only its function can lead code that is out of sight to a static local. */
static bool is_used_outside(const struct afterwards *afterwards, const struct variable *variable) {
  EACH (statement, afterwards->function->statements)
    if (!holds(afterwards->loop, *statement) && !holds(*statement, afterwards->loop) &&
        mentions(*statement, variable))
      return true;
  return false;
}

bool is_read_afterwards(const struct afterwards *afterwards, const struct resource *resource) {
  const struct variable *variable = resource->variable;
  const bool ends_at_return = variable && is_local(variable);
  if (may_coincide(afterwards->provenance,
                   ends_at_return ? afterwards->read_before_return : afterwards->read,
                   resource->origins))
    return true;
  if (!afterwards->is_open)
    return false;
  if (!variable)
    return !is_freed(afterwards, resource);
  return ends_at_return ? afterwards->calls_unseen &&
                              map_find_address(&afterwards->provenance->addressed, variable)
                        : !variable->function || variable->function != afterwards->function ||
                              afterwards->calls_unseen || is_used_outside(afterwards, variable);
}
