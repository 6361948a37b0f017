/* A read that nothing bounds cannot be tested for overlap, but `restrict` may rule that out. If
 * memory that changes is reached through a restricted parameter, C lets it be reached only through
 * pointers that were made from that parameter. The word on a member or a local is not relied on. */
#include "transforms/tasks/passes.h"

#include "analyzer/loops/heirs.h"

/* The parameter that an access goes through, or NULL. */
static const struct variable *parameter_of(const struct memory_access *access) {
  const struct given *given = access->row ? NULL : given_of(access->at.base);
  return given && given->kind == GIVEN_VALUE && given->variable->storage == STORAGE_PARAMETER
             ? given->variable
             : NULL;
}

/* Whether its address was settled before the function began. */
static bool is_original(const struct memory_access *access) {
  const struct given *given = access->row ? NULL : given_of(access->at.base);
  const struct variable *parameter = parameter_of(access);
  return parameter ? !parameter->is_assigned : given && given->kind == GIVEN_ADDRESS;
}

static const struct heirs *heirs_of(struct task_plan *plan, const struct variable *parameter) {
  void **slot = map_address_slot(plan->arena, &plan->heirs, parameter);
  if (!*slot) {
    const struct heirs heirs = find_heirs(plan->arena, plan->program, plan->run, parameter);
    *slot = arena_copy(plan->arena, &heirs, sizeof heirs);
  }
  return *slot;
}

/* Memory holds no heir, unless it is that of a local which the guard passes by its address. */
static bool holds_heir(const struct heirs *heirs, const struct term *term, bool is_loaded) {
  if (!term)
    return false;
  const struct given *given = given_of(term);
  if (given && given->kind == GIVEN_CELL)
    return holds_heir(heirs, given->address, true);
  if (given)
    return (!is_loaded || given->kind == GIVEN_ADDRESS) &&
           CONTAINS(heirs->variables, given->variable);
  return holds_heir(heirs, term->operands[0], is_loaded) ||
         holds_heir(heirs, term->operands[1], is_loaded) ||
         holds_heir(heirs, term->operands[2], is_loaded);
}

/* Whether `restrict` on the parameter of one access would keep the other away. */
static bool could_exclude(struct task_plan *plan, const struct memory_access *access,
                          const struct memory_access *other) {
  const struct variable *parameter = parameter_of(access);
  if (!parameter || !other->at.base)
    return false;
  const struct heirs *heirs = heirs_of(plan, parameter);
  if (heirs->is_measured)
    return false;
  if (is_original(access) && is_original(other))
    return true;
  return !heirs->escape && !holds_heir(heirs, other->at.base, false);
}

static bool excludes(struct task_plan *plan, const struct memory_access *access,
                     const struct memory_access *other) {
  const struct variable *parameter = parameter_of(access);
  return parameter && parameter->type->is_restrict && could_exclude(plan, access, other);
}

/* Accesses with one base are compared like any others, and the region's own memory is new. */
static bool needs_promise(const struct memory_access *read, const struct memory_access *write) {
  const struct given *first = given_of(read->at.base), *second = given_of(write->at.base);
  return write->is_written &&
         (read->row || write->row || !first || (first != second && !is_own_memory(second)));
}

static bool is_settled(struct task_plan *plan, const struct memory_access *read,
                       const struct memory_access *write) {
  return !needs_promise(read, write) || excludes(plan, write, read) || excludes(plan, read, write);
}

bool is_promised_apart(struct task_plan *plan, struct memory_accesses all,
                       const struct memory_access *read) {
  EACH (write, all)
    if (!is_settled(plan, read, *write))
      return false;
  return true;
}

/* ---- Advice ---- */

struct remedy {
  struct strings parameters; /* that lack the word */
  struct strings arguments;  /* for a new function around the statement */
  bool needs_function, is_hopeless;
};

static void add_pair(struct task_plan *plan, struct remedy *remedy,
                     const struct memory_access *read, const struct memory_access *write) {
  const struct memory_access *plain = write->row ? read : write;
  remedy->is_hopeless |= plain->row || read->at.base == write->at.base;
  add_string(plan->arena, &remedy->arguments, plain->step->memory.name);
  if (is_settled(plan, read, write))
    return;
  const struct memory_access *chosen = could_exclude(plan, write, read) ? write : read;
  if (chosen == write || could_exclude(plan, read, write)) {
    add_string(plan->arena, &remedy->parameters, parameter_of(chosen)->name);
    return;
  }
  remedy->needs_function = true;
  /* A helper is searched by itself, and gets advice in its own names. */
  remedy->is_hopeless |= !CONTAINS(plan->run.function->statements, plain->step->source.statement);
}

static const char *quoted_list(struct arena *arena, struct strings names) {
  struct text list = {.arena = arena};
  EACH (name, names)
    text_join(&list, name + 1 < names.items + names.count ? ", " : " and ", "'%s'", *name);
  return text_string(&list);
}

const char *advise_restrict(struct task_plan *plan, struct memory_accesses all) {
  struct remedy remedy = {0};
  EACH (read, all) {
    if (!(*read)->is_unbounded)
      continue;
    if ((*read)->is_written || !(*read)->at.base)
      return NULL;
    EACH (write, all)
      if (needs_promise(*read, *write))
        add_pair(plan, &remedy, *read, *write);
  }
  if (remedy.is_hopeless || (!remedy.needs_function && !remedy.parameters.count))
    return NULL;
  if (remedy.needs_function)
    return format(plan->arena,
                  "move this into a function with a 'restrict' parameter for %s, if no other "
                  "pointer reaches that memory",
                  quoted_list(plan->arena, remedy.arguments));
  return format(plan->arena,
                "put 'restrict' on %s among the parameters of '%s', as in '*restrict %s', if no "
                "other pointer reaches that memory",
                quoted_list(plan->arena, remedy.parameters), plan->run.function->name,
                remedy.parameters.items[0]);
}
