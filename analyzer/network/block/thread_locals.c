/* Thread-local variables that a process and the code around its network both use. */
#include "analyzer/network/block/builder.h"

struct outsider {
  struct conducts *conducts;
  const struct variable *variable;
  struct functions searched;
};

/* Whether the variable is named there, or in a callee that is no process. */
static bool uses_outside(const struct expression *expression, void *context) {
  struct outsider *outsider = context;
  if (expression->kind != EXPRESSION_CALL)
    return expression->kind == EXPRESSION_VARIABLE && expression->variable == outsider->variable;
  const struct functions callees = callees_of(outsider->conducts, expression);
  EACH (each, callees) {
    if (!*each || !(*each)->body || (*each)->is_process || CONTAINS(outsider->searched, *each))
      continue;
    APPEND(outsider->conducts->bounder.effects->arena, &outsider->searched, *each);
    if (any_expression((*each)->body, uses_outside, outsider))
      return true;
  }
  return false;
}

static bool is_used_outside(const struct builder *builder, const struct variable *variable) {
  struct outsider outsider = {builder->machine.world->conducts, variable, {0}};
  const struct function *function = builder->network->function;
  if (!function || constant_definition(outsider.conducts->bounder.effects, variable))
    return false;
  const struct function *entry = map_find_name(&function->unit->definitions, "main");
  return any_expression(function->body, uses_outside, &outsider) ||
         (entry && any_expression(entry->body, uses_outside, &outsider));
}

/* Such a variable has its initial value on the process's thread, whatever the block's has. */
void check_thread_local(struct builder *builder, const struct conduct *conduct,
                        const struct deed *use) {
  const struct variable *variable = use->lead.global;
  void **slot = map_address_slot(builder->machine.arena, &builder->checked, variable);
  if (*slot)
    return;
  *slot = slot;
  bool writes = false;
  EACH (deed, conduct->deeds)
    writes |= deed->lead.kind == ROOT_GLOBAL && deed->lead.global == variable &&
              deed->usage & USAGE_WRITES;
  if (variable->is_assigned && !writes)
    diagnose(&builder->diagnostics, SEVERITY_ERROR, use->place,
             "each process has its own '%s', so it would miss what other code assigns; pass the "
             "value as an argument",
             variable->name);
  else if (is_used_outside(builder, variable))
    diagnose(
        &builder->diagnostics, SEVERITY_WARNING, use->place,
        "each process has its own '%s', apart from the one that the code around the network uses",
        variable->name);
}
