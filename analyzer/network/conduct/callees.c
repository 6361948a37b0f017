/* Which functions a call may reach. */
#include "analyzer/network/conduct.h"

#include <string.h>

struct search {
  struct arena *arena;
  const struct program *program;
  int argument_count; /* negative if only the library knows */
  bool compares;      /* it is called as qsort() calls */
  struct map called;  /* the expressions that only name what a call calls */
  struct functions found;
};

static void add_function(struct search *search, const struct function *function) {
  const struct function *definition = function_definition(search->program, function);
  function = definition ? definition : function->body ? NULL : function;
  APPEND_ONCE(search->arena, &search->found, function);
}

static bool can_take(const struct function *function, int argument_count) {
  const int count = (int)function->formals.count;
  return argument_count < 0 || function->is_from_system || count == argument_count ||
         (function->is_variadic && count < argument_count);
}

static bool can_compare(const struct function *function) {
  EACH (formal, function->formals)
    if (formal->type->kind != TYPE_POINTER)
      return false;
  return function->result->kind == TYPE_INTEGER;
}

static bool add_if_pointed_to(const struct expression *expression, void *context) {
  struct search *search = context;
  if (expression->kind == EXPRESSION_CALL && callee(expression)) {
    while (expression->kind != EXPRESSION_FUNCTION)
      expression = operand(expression, 0);
    *map_address_slot(search->arena, &search->called, expression) = search;
  } else if (expression->kind == EXPRESSION_FUNCTION &&
             !map_find_address(&search->called, expression) &&
             can_take(expression->function, search->argument_count) &&
             (!search->compares || can_compare(expression->function))) {
    add_function(search, expression->function);
  }
  return false;
}

/* A pointer may be to any function whose address is taken. */
static void add_pointed_to(struct search *search) {
  any_in_program(search->program, add_if_pointed_to, search);
  if (!search->found.count || !is_wholly_seen(search->program))
    APPEND_ONCE(search->arena, &search->found, NULL);
}

bool is_callback(const struct expression *argument) {
  const struct expression *value = unconverted(argument);
  return is_function_pointer(value->type) ||
         (is_function_pointer(argument->type) && value->type->kind == TYPE_POINTER);
}

static void add_callback(struct search *search, const struct expression *argument) {
  const struct expression *value = unconverted(argument);
  if (!is_callback(argument))
    return;
  if (value->kind == EXPRESSION_ADDRESS && operand(value, 0)->kind == EXPRESSION_FUNCTION)
    add_function(search, operand(value, 0)->function);
  else
    add_pointed_to(search);
}

/* The library calls the functions that it gets. */
static struct functions find_callees(struct effects *effects, const struct expression *call) {
  const struct function *named = callee(call);
  const bool compares = strchr(find_system_function(effects->program, named)->arguments, 'b');
  const int count = !named ? (int)call->operands.count - 1 : compares ? 2 : -1;
  struct search search = {effects->arena, effects->program, count, compares, {0}, {0}};
  for (size_t index = 1; named && named->is_from_system && index < call->operands.count; index++)
    add_callback(&search, operand(call, index));
  if (named)
    add_function(&search, named);
  else
    add_pointed_to(&search);
  return search.found;
}

bool is_called_back(const struct conducts *conducts, const struct expression *call,
                    const struct function *function) {
  const struct function *named = callee(call);
  return named && named->is_from_system &&
         function != function_definition(analysed_program(conducts), named);
}

struct functions callees_of(struct conducts *conducts, const struct expression *call) {
  struct effects *effects = conducts->bounder.effects;
  return REMEMBERED(effects->arena, &conducts->callees, call, find_callees(effects, call));
}

/* Code that is out of sight talks on any channel that it is given. */
unsigned habits_of_call(struct conducts *conducts, const struct expression *call) {
  const struct functions callees = callees_of(conducts, call);
  unsigned habits = callee(call) && callee(call)->is_process ? HABIT_TALKS : 0;
  EACH (each, callees) {
    const struct function *function = *each;
    if (function && function->body) {
      habits |= conduct_of(conducts, function)->habits | (function->is_process ? HABIT_TALKS : 0);
      continue;
    }
    habits |= find_system_function(analysed_program(conducts), function)->habits;
    for (size_t index = 1; index < call->operands.count; index++)
      if ((!function || !function->is_from_system) && leads_to_channel(operand(call, index)->type))
        habits |= HABIT_TALKS;
  }
  return habits;
}
