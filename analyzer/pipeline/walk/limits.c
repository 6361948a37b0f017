/* The size of an image, or the one that a block was asked for if the loop can still compute it. No
 * valid access goes beyond that, however little is known of its index. */
#include "analyzer/pipeline/walk/walker.h"

struct assignment_search {
  const struct variable *variable;
  const struct expression *value; /* the last that it is given, */
  struct place place;             /* and where */
  int count;
};

static bool note_assignment_to(const struct expression *expression, void *context) {
  struct assignment_search *search = context;
  if (expression->kind == EXPRESSION_ASSIGN &&
      host_variable(operand(expression, 0)) == search->variable)
    *search = (struct assignment_search){
        search->variable, expression->operator_kind ? expression : operand(expression, 1),
        expression->place, search->count + 1};
  return false;
}

/* A first value of 0, or null, does not count. */
static struct assignment_search find_assignments(const struct variable *variable) {
  const struct expression *first = variable->initializer;
  struct assignment_search search = {variable, first, variable->place,
                                     first && unconverted(first)->kind != EXPRESSION_INTEGER};
  any_expression(variable->function->body, note_assignment_to, &search);
  return search;
}

static bool is_plain_local(const struct walker *walker, const struct variable *variable) {
  return is_local(variable) && variable->function == walker->loop->function &&
         !map_find_address(&walker->provenance->addressed, variable) &&
         !variable->type->is_volatile;
}

struct size_check {
  const struct walker *walker;
  struct place allocation;
};

static bool may_have_changed(const struct expression *expression, void *context) {
  const struct size_check *check = context;
  if (expression->kind != EXPRESSION_VARIABLE)
    return expression->kind != EXPRESSION_INTEGER && expression->kind != EXPRESSION_CONVERT &&
           expression->kind != EXPRESSION_BINARY;
  const struct variable *variable = expression->variable;
  if (!is_plain_local(check->walker, variable) ||
      find_assignments(variable).place.offset > check->allocation.offset ||
      (variable->declaration && !holds(variable->declaration->parent, check->walker->loop->loop)) ||
      variable->is_register)
    return true;
  EACH (local, variable->function->locals)
    if (*local != variable && equal((*local)->name, variable->name))
      return true;
  return false;
}

/* Without a loop or a label around it, the text's order is that of time. */
static bool runs_in_order(const struct staged_loop *loop, struct place allocation) {
  EACH (each, loop->function->statements) {
    const struct statement *statement = *each;
    if (statement->number < loop->loop->number &&
        (statement->kind == STATEMENT_LABEL ||
         (statement->kind == STATEMENT_LOOP && statement->place.offset < allocation.offset &&
          allocation.offset < statement->end)))
      return false;
  }
  return allocation.offset < loop->loop->place.offset;
}

static const struct formula *requested_size(struct walker *walker, const struct variable *pointer) {
  const struct assignment_search assignment = find_assignments(pointer);
  const struct expression *call = assignment.count == 1 ? unconverted(assignment.value) : NULL;
  const struct contract *contract = call ? contract_of_call(walker->effects->program, call) : NULL;
  if (!contract || contract->behaviour != ALLOCATES || !contract->size_argument ||
      !runs_in_order(walker->loop, call->place))
    return NULL;
  const struct formula *size = formula_of(walker, 1);
  const int factors[] = {contract->size_argument, contract->count_argument};
  for (size_t index = 0; index < COUNT(factors) && factors[index]; index++) {
    const struct expression *factor = operand(call, (size_t)factors[index]);
    if (any_subexpression(factor, may_have_changed, &(struct size_check){walker, call->place}))
      return NULL;
    size = multiply_formulas(walker->arena, size, evaluate_quantity(walker, factor)->number);
  }
  return is_invariant_formula(size) ? size : NULL;
}

void find_limits(struct walker *walker) {
  const size_t count = walker->survey->resources.count;
  for (size_t index = 0; index < count; index++) {
    struct resource *resource = walker->survey->resources.items[index];
    const struct variable *pointer = resource->holder ? resource->holder->variable : NULL;
    if (pointer && resource->written.count && pointer->type->kind == TYPE_POINTER &&
        pointer->storage == STORAGE_AUTOMATIC && is_plain_local(walker, pointer))
      resource->limit = requested_size(walker, pointer);
    if (resource->holder && resource->is_pixels && !resource->merged && !resource->holder->merged &&
        is_image(resource->holder->type)) {
      const struct formula *size = size_of_pixels(walker, pointer_at(walker, resource->holder),
                                                  resource->holder->type, false);
      resource->limit = is_invariant_formula(size) ? size : NULL;
    }
  }
}
