/* Questions that the summaries answer. */
#include "analyzer/effects/effects.h"

bool is_shared(const struct group *group) {
  return group->has_parameter || group->uses & USE_ESCAPES;
}

bool is_private(const struct summary *summary, const struct variable *variable) {
  if (!is_local(variable) || variable->has_hidden_uses)
    return false;
  const struct group *group = group_of(summary, variable);
  return !map_find_address(&summary->addressed, variable) ||
         (!is_shared(group) && !group->is_joined);
}

struct reach_search {
  struct effects *effects;
  unsigned reach;
};

static bool add_reach(const struct expression *expression, void *context) {
  struct reach_search *search = context;
  if (expression->kind != EXPRESSION_CALL)
    return false;
  const struct program *program = search->effects->program;
  const struct function *function = callee(expression);
  const struct library_function *known = find_library_function(program, function);
  const struct function *definition = called_definition(program, expression);
  if (known)
    search->reach |= known->reach;
  else if (definition)
    search->reach |= summarize(search->effects, definition)->reach;
  else
    search->reach |= REACH_UNKNOWN | (function ? 0 : REACH_OPERATION);
  return false;
}

static unsigned find_reach(struct effects *effects, const struct statement *statement) {
  struct reach_search search = {.effects = effects};
  any_own_expression(statement, add_reach, &search);
  return search.reach;
}

unsigned own_reach(struct effects *effects, const struct statement *statement) {
  return REMEMBERED(effects->arena, &effects->own_reaches, statement,
                    find_reach(effects, statement));
}

static unsigned gather_reach(struct effects *effects, const struct statement *statement) {
  unsigned reach = own_reach(effects, statement);
  EACH (child, statement->children)
    reach |= statement_reach(effects, *child);
  return reach;
}

unsigned statement_reach(struct effects *effects, const struct statement *statement) {
  return REMEMBERED(effects->arena, &effects->reaches, statement, gather_reach(effects, statement));
}

static bool may_change_through_pointer(struct effects *effects, const struct function *function,
                                       const struct variable *variable) {
  const struct summary *summary = summarize(effects, function);
  const struct group *group = group_of(summary, variable);
  /* A helper in another file may be edited, and only its callers' regions test for that. */
  const bool is_lent_abroad = summary->relied_on.count && !variable->function;
  return map_find_address(&summary->addressed, variable) &&
         (is_shared(group) || group->uses & USE_WRITES || is_lent_abroad);
}

static bool may_change(struct effects *effects, const struct variable *variable) {
  if (is_const(variable->type))
    return false;
  if (variable->is_assigned || variable->storage == STORAGE_EXTERNAL)
    return true;
  if (variable->function)
    return may_change_through_pointer(effects, variable->function, variable);
  EACH (function, variable->unit->functions)
    if (may_change_through_pointer(effects, *function, variable))
      return true;
  EACH (global, variable->unit->initialized)
    if (expression_mentions((*global)->initializer, variable))
      return true;
  return false;
}

/* Only the running program computes with reals, since it chooses the rounding mode. */
static bool computes_with_reals(const struct expression *expression) {
  EACH (each, expression->operands)
    if ((*each)->type->kind == TYPE_REAL)
      return expression->kind != EXPRESSION_BRACES;
  return expression->type->kind == TYPE_REAL && expression->kind != EXPRESSION_REAL;
}

static bool varies(const struct expression *expression, void *effects) {
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
    return !constant_definition(effects, expression->variable);
  case EXPRESSION_LITERAL:
    return !is_const(expression->type);
  case EXPRESSION_DEREFERENCE:
    return !host_variable(expression);
  case EXPRESSION_ASSIGN:
  case EXPRESSION_CALL:
  case EXPRESSION_BLOCK:
  case EXPRESSION_OPAQUE:
    return true;
  default:
    return computes_with_reals(expression);
  }
}

const struct variable *constant_definition(struct effects *effects,
                                           const struct variable *variable) {
  const struct variable *definition = variable_definition(effects->program, variable);
  if (!definition || !definition->initializer || definition->has_hidden_uses ||
      variable->has_hidden_uses || definition->type->is_volatile)
    return NULL;
  void **slot = map_address_slot(effects->arena, &effects->constants, definition);
  if (!*slot) {
    bool *is_constant = arena_allocate(effects->arena, sizeof *is_constant);
    *slot = is_constant; /* false meanwhile, for an initializer that names its own variable */
    *is_constant = !may_change(effects, definition) &&
                   !any_subexpression(definition->initializer, varies, effects);
  }
  return *(bool *)*slot ? definition : NULL;
}
