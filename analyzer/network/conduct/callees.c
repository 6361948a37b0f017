/* Which functions a call may reach. */
#include "analyzer/network/conduct.h"

struct search {
  struct arena *arena;
  const struct program *program;
  size_t argument_count;
  struct map called; /* the expressions that only name what a call calls */
  struct functions found;
};

static void add_function(struct search *search, const struct function *function) {
  const struct function *definition = function_definition(search->program, function);
  function = definition ? definition : function->body ? NULL : function;
  APPEND_ONCE(search->arena, &search->found, function);
}

static bool add_if_pointed_to(const struct expression *expression, void *context) {
  struct search *search = context;
  if (expression->kind == EXPRESSION_CALL && callee(expression)) {
    while (expression->kind != EXPRESSION_FUNCTION)
      expression = operand(expression, 0);
    *map_address_slot(search->arena, &search->called, expression) = search;
  } else if (expression->kind == EXPRESSION_FUNCTION &&
             !map_find_address(&search->called, expression) &&
             (expression->function->is_from_system ||
              expression->function->formals.count == search->argument_count)) {
    add_function(search, expression->function);
  }
  return false;
}

static bool add_if_function(const struct expression *expression, void *search) {
  if (expression->kind == EXPRESSION_FUNCTION)
    add_function(search, expression->function);
  return false;
}

/* A pointer may be to any function whose address is taken; the library calls those that it gets. */
static struct functions find_callees(struct effects *effects, const struct expression *call) {
  struct search search = {effects->arena, effects->program, call->operands.count - 1, {0}, {0}};
  if (callee(call) && callee(call)->is_from_system)
    EACH (part, call->operands)
      if (unconverted(*part)->kind == EXPRESSION_ADDRESS)
        add_if_function(operand(unconverted(*part), 0), &search);
  if (callee(call)) {
    add_function(&search, callee(call));
    return search.found;
  }
  EACH (unit, *effects->program)
    any_in_unit(*unit, add_if_pointed_to, &search);
  if (!search.found.count || !is_wholly_seen(effects->program))
    APPEND(search.arena, &search.found, NULL);
  return search.found;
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
