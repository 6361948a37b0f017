#include "analyzer/source/sensitivity.h"

/* The C library's assert() calls such a function. */
static bool is_failure(const struct function *function) {
  return function->is_from_system && starts_with(function->name, "__assert");
}

static bool names_failure(const struct expression *expression, void *unused) {
  (void)unused;
  return expression->kind == EXPRESSION_FUNCTION && is_failure(expression->function);
}

/* ---- What a region reaches ---- */

struct tour {
  struct arena *arena;
  const struct program *program;
  const struct function *function; /* that is being read */
  struct {
    LIST(const struct function *);
  } reached;
  struct map seen;
  bool has_reached_all;
  struct sensitivity sensitivity;
};

/* The library's composed operations are compiled under its own flags. */
static void reach_function(struct tour *tour, const struct function *function) {
  if (!function || function->unit->is_library || map_find_address(&tour->seen, function))
    return;
  *map_address_slot(tour->arena, &tour->seen, function) = tour;
  APPEND(tour->arena, &tour->reached, function);
}

static void reach_every_function(struct tour *tour) {
  tour->has_reached_all = true;
  EACH (unit, *tour->program)
    EACH (function, (*unit)->functions)
      reach_function(tour, *function);
}

static bool may_be_any_function(const struct expression *expression) {
  const struct expression *value = unconverted(expression);
  return expression->type->kind == TYPE_POINTER &&
         expression->type->element->kind == TYPE_FUNCTION && value->kind != EXPRESSION_ADDRESS &&
         value->kind != EXPRESSION_FUNCTION;
}

static bool note_sensitivity(const struct expression *expression, void *context) {
  struct tour *tour = context;
  const struct unit *unit = tour->function->unit;
  tour->sensitivity.has_reals |= expression->type->kind == TYPE_REAL;
  if (names_failure(expression, NULL) && !CONTAINS(tour->sensitivity.asserting, unit))
    APPEND(tour->arena, &tour->sensitivity.asserting, unit);
  if (expression->kind == EXPRESSION_FUNCTION)
    reach_function(tour, expression->function->body
                             ? expression->function
                             : function_definition(tour->program, expression->function));
  else if (!tour->has_reached_all && may_be_any_function(expression))
    reach_every_function(tour);
  return false;
}

struct sensitivity find_sensitivity(struct arena *arena, const struct program *program,
                                    struct run run) {
  struct tour tour = {.arena = arena, .program = program, .function = run.function};
  for (size_t index = 0; index < run.count; index++)
    any_expression(run.statements[index], note_sensitivity, &tour);
  for (size_t index = 0; index < tour.reached.count; index++) {
    tour.function = tour.reached.items[index];
    any_expression(tour.function->body, note_sensitivity, &tour);
  }
  return tour.sensitivity;
}

/* ---- What an assertion changes ---- */

/* The helpers of a condition are read only in its own unit, so that every command which sees that
 * unit comes to the same answer. */
struct inquiry {
  struct arena *arena;
  struct map entered;
  bool is_in_helper;
};

static bool has_jump(const struct statement *statement) {
  EACH (child, statement->children)
    if (has_jump(*child))
      return true;
  return statement->kind == STATEMENT_GOTO || statement->kind == STATEMENT_RETURN;
}

static bool passes_writable(const struct expression *call) {
  for (size_t index = 1; index < call->operands.count; index++) {
    const struct type *type = operand(call, index)->type;
    if (type->kind == TYPE_POINTER && !is_const(type->element))
      return true;
  }
  return false;
}

static expression_visitor has_effect;

static bool call_has_effect(const struct expression *call, struct inquiry *inquiry) {
  const struct function *function = callee(call);
  if (!function || function->is_replaceable)
    return true;
  if (function->is_from_system)
    return !is_failure(function) && (function->is_noreturn || passes_writable(call));
  if (!function->body)
    return true;
  if (map_find_address(&inquiry->entered, function))
    return false;
  *map_address_slot(inquiry->arena, &inquiry->entered, function) = inquiry;
  const bool was_in_helper = inquiry->is_in_helper;
  inquiry->is_in_helper = true;
  const bool found = any_expression(function->body, has_effect, inquiry);
  inquiry->is_in_helper = was_in_helper;
  return found;
}

static bool has_effect(const struct expression *expression, void *context) {
  struct inquiry *inquiry = context;
  if (expression->kind == EXPRESSION_CALL)
    return call_has_effect(expression, inquiry);
  if (expression->kind == EXPRESSION_BLOCK)
    return !inquiry->is_in_helper && has_jump(expression->block);
  if (expression->kind != EXPRESSION_ASSIGN)
    return false;
  const struct variable *target = host_variable(operand(expression, 0));
  return !(inquiry->is_in_helper && target && is_local(target));
}

bool has_only_inert_assertions(const struct unit *unit) {
  struct arena scratch = {0};
  struct inquiry inquiry = {.arena = &scratch};
  bool has_any = false, are_inert = true;
  EACH (function, unit->functions)
    EACH (statement, (*function)->statements)
      if (are_inert && any_own_expression(*statement, names_failure, NULL)) {
        has_any = true;
        are_inert = !any_own_expression(*statement, has_effect, &inquiry);
      }
  arena_free(&scratch);
  return has_any && are_inert;
}
