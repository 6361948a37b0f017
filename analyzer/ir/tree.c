#include "analyzer/ir/tree.h"

const struct expression *operand(const struct expression *expression, size_t index) {
  return expression->operands.items[index];
}

const struct expression *unconverted(const struct expression *expression) {
  while (expression->kind == EXPRESSION_CONVERT)
    expression = operand(expression, 0);
  return expression;
}

const struct function *callee(const struct expression *call) {
  const struct expression *target = operand(call, 0);
  while (target->kind == EXPRESSION_ADDRESS || target->kind == EXPRESSION_DEREFERENCE)
    target = operand(target, 0);
  return target->kind == EXPRESSION_FUNCTION ? target->function : NULL;
}

static const struct variable *pointed_variable(const struct expression *pointer) {
  if (pointer->kind == EXPRESSION_BINARY && operand(pointer, 0)->type->kind == TYPE_POINTER)
    return pointed_variable(operand(pointer, 0));
  return pointer->kind == EXPRESSION_ADDRESS ? host_variable(operand(pointer, 0)) : NULL;
}

const struct variable *host_variable(const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
    return lvalue->variable;
  case EXPRESSION_MEMBER:
    return host_variable(operand(lvalue, 0));
  case EXPRESSION_DEREFERENCE:
    return pointed_variable(operand(lvalue, 0));
  default:
    return NULL;
  }
}

const struct expression *literal_text(const struct expression *pointer) {
  pointer = unconverted(pointer);
  const bool is_text =
      pointer->kind == EXPRESSION_ADDRESS && operand(pointer, 0)->kind == EXPRESSION_TEXT;
  return is_text ? operand(pointer, 0) : NULL;
}

bool names_bit_field(const struct expression *lvalue) {
  return lvalue->kind == EXPRESSION_MEMBER && is_scalar(lvalue->type) &&
         !fills_whole_bytes(lvalue->member);
}

bool is_argument_list(const struct type *type) {
  while (type->element)
    type = type->element;
  return type->tag && starts_with(type->tag, "__va_list");
}

bool holds(const struct statement *outer, const struct statement *inner) {
  return outer->number <= inner->number && inner->number <= outer->last;
}

const struct statement *last_child(const struct statement *statement) {
  const size_t count = statement->children.count;
  return count ? statement->children.items[count - 1] : NULL;
}

const struct expression *block_value(const struct statement *block) {
  const struct statement *last = last_child(block);
  return last && last->kind == STATEMENT_EXPRESSION ? last->expression : NULL;
}

bool is_local(const struct variable *variable) {
  return variable->storage == STORAGE_AUTOMATIC || variable->storage == STORAGE_PARAMETER;
}

bool is_same_global(const struct variable *first, const struct variable *second) {
  return first == second ||
         (first->storage == STORAGE_EXTERNAL && second->storage == STORAGE_EXTERNAL &&
          equal(first->name, second->name));
}

const struct variable *global_before(const struct function *function,
                                     const struct variable *variable) {
  const struct variable *global = map_find_name(&function->unit->globals, variable->name);
  if (!global || !is_same_global(global, variable))
    return NULL;
  const bool comes_first = global->place.file == function->place.file
                               ? global->place.offset < function->place.offset
                               : global->is_declared_early;
  return comes_first ? global : NULL;
}

bool declares_name(const struct function *function, const char *name) {
  EACH (local, function->locals)
    if (equal((*local)->name, name))
      return true;
  return has_string(&function->other_names, name);
}

bool any_subexpression(const struct expression *expression, expression_visitor *visit,
                       void *context) {
  if (!expression)
    return false;
  if (visit(expression, context))
    return true;
  EACH (child, expression->operands)
    if (any_subexpression(*child, visit, context))
      return true;
  return expression->kind == EXPRESSION_BLOCK && any_expression(expression->block, visit, context);
}

bool any_own_expression(const struct statement *statement, expression_visitor *visit,
                        void *context) {
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      if (any_subexpression((*variable)->initializer, visit, context))
        return true;
  return any_subexpression(statement->expression, visit, context) ||
         (statement->kind == STATEMENT_LOOP &&
          any_subexpression(statement->loop.step, visit, context));
}

bool any_expression(const struct statement *statement, expression_visitor *visit, void *context) {
  if (any_own_expression(statement, visit, context))
    return true;
  EACH (child, statement->children)
    if (any_expression(*child, visit, context))
      return true;
  return false;
}

bool any_in_unit(const struct unit *unit, expression_visitor *visit, void *context) {
  EACH (function, unit->functions)
    if (any_expression((*function)->body, visit, context))
      return true;
  EACH (variable, unit->initialized)
    if (any_subexpression((*variable)->initializer, visit, context))
      return true;
  return false;
}

bool any_in_program(const struct program *program, expression_visitor *visit, void *context) {
  EACH (unit, *program)
    if (any_in_unit(*unit, visit, context))
      return true;
  return false;
}

bool is_any_call(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_CALL;
}

bool names_variable(const struct expression *expression, void *variable) {
  return expression->kind == EXPRESSION_VARIABLE && expression->variable == variable;
}

bool expression_mentions(const struct expression *expression, const struct variable *variable) {
  return any_subexpression(expression, names_variable, (void *)variable);
}

bool mentions(const struct statement *statement, const struct variable *variable) {
  return any_expression(statement, names_variable, (void *)variable);
}

static const char *unless_standard(const char *name, bool is_from_system) {
  return !is_from_system || starts_with(name, "freia_") ? name : NULL;
}

const char *imported_name(const struct expression *expression) {
  if (expression->kind == EXPRESSION_FUNCTION && !expression->function->body)
    return unless_standard(expression->function->name, expression->function->is_from_system);
  if (expression->kind == EXPRESSION_VARIABLE &&
      expression->variable->storage == STORAGE_EXTERNAL && !expression->variable->initializer)
    return unless_standard(expression->variable->name, expression->variable->is_from_system);
  return NULL;
}

/* The user's own definition of a composed operation wins at link time. Two of the user's mean that
 * the files are not one program. */
static const void *choose_definition(const struct program *program, const char *name,
                                     const void *(*exported)(const struct unit *, const char *)) {
  const void *chosen = NULL, *library = NULL;
  EACH (unit, *program) {
    const void *found = exported(*unit, name);
    if ((*unit)->is_library)
      library = found;
    else if (found && chosen)
      return NULL;
    else if (found)
      chosen = found;
  }
  return chosen ? chosen : library;
}

static const void *exported_function(const struct unit *unit, const char *name) {
  const struct function *function = map_find_name(&unit->definitions, name);
  return function && !function->is_static ? function : NULL;
}

static const void *exported_variable(const struct unit *unit, const char *name) {
  const struct variable *variable = map_find_name(&unit->globals, name);
  return variable && variable->storage == STORAGE_EXTERNAL && variable->initializer ? variable
                                                                                    : NULL;
}

static const char *symbol_of(const struct function *function) {
  return function->symbol ? function->symbol : function->name;
}

const struct function *function_definition(const struct program *program,
                                           const struct function *function) {
  const char *symbol = symbol_of(function);
  if (!function->body && !function->is_static && !function->is_replaceable)
    function = choose_definition(program, function->name, exported_function);
  if (!function || !equal(symbol_of(function), symbol))
    return NULL;
  return function->body && !function->is_replaceable ? function : NULL;
}

const struct variable *variable_definition(const struct program *program,
                                           const struct variable *variable) {
  if (variable->storage != STORAGE_EXTERNAL || variable->initializer)
    return variable;
  return choose_definition(program, variable->name, exported_variable);
}

const struct function *called_definition(const struct program *program,
                                         const struct expression *call) {
  return callee(call) ? function_definition(program, callee(call)) : NULL;
}

static bool names_unseen_function(const struct expression *expression, void *program) {
  return expression->kind == EXPRESSION_FUNCTION && !expression->function->is_from_system &&
         !function_definition(program, expression->function);
}

bool is_wholly_seen(const struct program *program) {
  bool has_main = false;
  EACH (unit, *program) {
    if (any_in_unit(*unit, names_unseen_function, (void *)program))
      return false;
    has_main |= map_find_name(&(*unit)->definitions, "main") != NULL;
  }
  return has_main;
}
