/* Follows pointers through expressions and statements. */
#include "analyzer/network/conduct/walk.h"

/* ---- Lvalues ---- */

struct leads parameter_lead(struct walk *walk, const struct variable *parameter) {
  struct lead lead = {.kind = ROOT_PARAMETER};
  while (walk->function->parameters.items[lead.position] != parameter)
    lead.position++;
  return one_lead(walk, lead);
}

static struct leads variable_lead(struct walk *walk, const struct variable *variable) {
  if (!is_local(variable))
    return one_lead(walk, (struct lead){.kind = ROOT_GLOBAL, .global = variable});
  if (variable->storage == STORAGE_PARAMETER && is_aggregate(variable->type) &&
      !variable->is_assigned)
    return parameter_lead(walk, variable);
  return own_lead(walk, variable);
}

static void walk_initializer(struct walk *walk, const struct variable *variable) {
  if (variable->initializer && is_local(variable))
    keep_pointers(walk, own_lead(walk, variable), leads_of_value(walk, variable->initializer));
}

struct leads leads_of_pointer(struct walk *walk, const struct expression *pointer) {
  const struct leads leads = leads_of_value(walk, pointer);
  const bool is_lost = !leads.count && walk->is_finishing && pointer->type->kind == TYPE_POINTER &&
                       unconverted(pointer)->kind != EXPRESSION_INTEGER;
  return is_lost ? unknown_lead(walk) : leads;
}

/* A vector's lane is opaque, around the sum of the vector and the index. */
static bool is_lane(const struct expression *lvalue) {
  return lvalue->kind == EXPRESSION_OPAQUE && lvalue->operands.count == 1 &&
         operand(lvalue, 0)->kind == EXPRESSION_BINARY &&
         operand(lvalue, 0)->type->kind == TYPE_OTHER;
}

static struct leads leads_of_lane(struct walk *walk, const struct expression *lane) {
  const struct expression *sum = operand(lane, 0);
  const struct interval starts =
      exact_interval(walk->bounder, sum->type->size - lane->type->size + 1);
  leads_of_value(walk, operand(sum, 1));
  return moved_leads(walk, leads_of_place(walk, unconverted(operand(sum, 0))),
                     leading_bytes(walk, starts));
}

struct leads leads_of_place(struct walk *walk, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_LITERAL:
    walk_initializer(walk, lvalue->variable);
    return variable_lead(walk, lvalue->variable);
  case EXPRESSION_VARIABLE:
    return variable_lead(walk, lvalue->variable);
  case EXPRESSION_DEREFERENCE:
    return leads_of_pointer(walk, operand(lvalue, 0));
  case EXPRESSION_MEMBER:
    return moved_leads(walk, leads_of_place(walk, operand(lvalue, 0)),
                       exact_interval(walk->bounder, lvalue->member.offset / 8));
  default: {
    if (is_lane(lvalue))
      return leads_of_lane(walk, lvalue);
    const struct leads temporary = own_lead(walk, lvalue);
    keep_pointers(walk, temporary, leads_of_value(walk, lvalue));
    return temporary;
  }
  }
}

/* A pointer that keeps its first value also keeps its offset. */
static struct leads settled_value(struct walk *walk, const struct variable *variable) {
  if (variable->storage == STORAGE_PARAMETER)
    return parameter_lead(walk, variable);
  const struct statement *statement = walk->statement;
  walk->statement = variable->declaration;
  const struct leads value = leads_of_value(walk, variable->initializer);
  walk->statement = statement;
  return value;
}

/* A function that takes a void * may move a pointer byte by byte. */
static bool may_carry_pointer(const struct walk *walk, const struct type *type) {
  EACH (parameter, walk->function->parameters) {
    const struct type *element = (*parameter)->type->element;
    if (type->size == 1 && element && element->kind == TYPE_VOID && !walk->function->is_process)
      return true;
  }
  return may_hold_pointer(type);
}

static struct leads walk_load(struct walk *walk, const struct expression *lvalue) {
  const struct variable *variable = lvalue->variable;
  if (lvalue->kind == EXPRESSION_VARIABLE && variable->type->kind == TYPE_POINTER &&
      is_settled(walk->bounder->effects, variable) &&
      (variable->storage == STORAGE_PARAMETER ||
       (variable->initializer && !expression_mentions(variable->initializer, variable))))
    return settled_value(walk, variable);
  const struct leads places = spanning_leads(walk, leads_of_place(walk, lvalue), lvalue->type);
  note_lvalue_access(walk, places, lvalue, USAGE_READS);
  return may_carry_pointer(walk, lvalue->type) ? loaded_leads(walk, places) : (struct leads){0};
}

static struct leads walk_assignment(struct walk *walk, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  const struct leads value = leads_of_value(walk, operand(assignment, 1));
  const struct leads places = spanning_leads(walk, leads_of_place(walk, target), target->type);
  note_lvalue_access(walk, places, target, USAGE_WRITES);
  keep_pointers(walk, places, value);
  if (!assignment->operator_kind || !may_hold_pointer(target->type))
    return value;
  const struct leads stepped = moved_leads(walk, loaded_leads(walk, places), (struct interval){0});
  keep_pointers(walk, places, stepped);
  return stepped;
}

/* ---- Values ---- */

static struct leads walk_arithmetic(struct walk *walk, const struct expression *sum) {
  const bool is_swapped = operand(sum, 0)->type->kind != TYPE_POINTER;
  const struct expression *index = operand(sum, !is_swapped);
  const int64_t size = sum->type->element->size > 0 ? sum->type->element->size : 0;
  const struct byte_offsets offsets =
      size ? indexed_offsets(walk->bounder, interval_of(walk->bounder, index, walk->statement),
                             sum->operator_kind == OPERATOR_ADD ? size : -size)
           : (struct byte_offsets){0};
  leads_of_value(walk, index);
  return offset_leads(walk, leads_of_value(walk, operand(sum, is_swapped)), offsets);
}

/* Other pointers may then be put there as characters. */
static bool exposes_pointers(const struct expression *conversion) {
  const struct type *from = operand(conversion, 0)->type, *to = conversion->type;
  return from->kind == TYPE_POINTER && to->kind == TYPE_POINTER &&
         may_hold_pointer(from->element) && to->element->kind == TYPE_INTEGER &&
         to->element->size == 1 && !is_const(to->element);
}

static struct leads walk_conversion(struct walk *walk, const struct expression *conversion) {
  const struct expression *value = operand(conversion, 0);
  const struct leads leads = leads_of_value(walk, value);
  if (exposes_pointers(conversion))
    EACH (lead, leads)
      if (lead->kind == ROOT_OWN)
        keep_pointers(walk, one_lead(walk, *lead), unknown_lead(walk));
  if (!may_carry_pointer(walk, conversion->type))
    return (struct leads){0};
  const bool is_made_up = conversion->type->kind == TYPE_POINTER &&
                          value->type->kind == TYPE_INTEGER &&
                          unconverted(value)->kind != EXPRESSION_INTEGER;
  return is_made_up ? unknown_lead(walk) : leads;
}

/* Atomic operations, assembly, va_arg and what the tree does not model of unions
 * and initializers. */
static struct leads walk_opaque(struct walk *walk, const struct expression *opaque) {
  struct leads all = {0};
  EACH (part, opaque->operands) {
    const struct leads places = spanning_leads(walk, leads_of_place(walk, *part), (*part)->type);
    const bool is_handed_over = (*part)->type->kind == TYPE_POINTER && !is_channel((*part)->type);
    add_leads(walk, &all, loaded_leads(walk, places));
    if (is_argument_list((*part)->type)) /* only its cursor moves */
      continue;
    if (is_handed_over && !is_aggregate(opaque->type)) {
      note_deeds(walk, loaded_leads(walk, places), USAGE_WRITES | USAGE_IS_LOOSE, opaque->place);
      add_habits(walk, HABIT_BLOCKS, opaque->place);
    } else {
      note_deeds(walk, places, USAGE_WRITES | USAGE_IS_LOOSE, opaque->place);
    }
  }
  if (opaque->type->kind == TYPE_POINTER)
    add_leads(walk, &all, unknown_lead(walk));
  return may_hold_pointer(opaque->type) ? all : (struct leads){0};
}

struct leads leads_of_value(struct walk *walk, const struct expression *expression) {
  struct leads leads = {0};
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
    return expression->type->kind == TYPE_FUNCTION ? leads : walk_load(walk, expression);
  case EXPRESSION_ADDRESS:
    return leads_of_place(walk, operand(expression, 0));
  case EXPRESSION_ASSIGN:
    return walk_assignment(walk, expression);
  case EXPRESSION_CONVERT:
    return walk_conversion(walk, expression);
  case EXPRESSION_CALL:
    return leads_of_call(walk, expression);
  case EXPRESSION_OPAQUE:
    return walk_opaque(walk, expression);
  case EXPRESSION_BLOCK:
    follow_leads_in(walk, expression->block);
    return last_child(expression->block) && last_child(expression->block)->expression
               ? leads_of_value(walk, last_child(expression->block)->expression)
               : leads;
  default:
    if (expression->kind == EXPRESSION_BINARY && expression->type->kind == TYPE_POINTER)
      return walk_arithmetic(walk, expression);
    EACH (part, expression->operands)
      add_leads(walk, &leads, leads_of_value(walk, *part));
    return may_hold_pointer(expression->type) ? leads : (struct leads){0};
  }
}

/* ---- Statements ---- */

/* A declaration's expression only holds the sizes of its variable-length arrays. */
static struct leads walk_own_expression(struct walk *walk, const struct statement *statement) {
  if (statement->expression && statement->kind != STATEMENT_DECLARATION)
    return leads_of_value(walk, statement->expression);
  if (statement->expression)
    EACH (declarator, statement->expression->operands)
      EACH (size, (*declarator)->operands)
        leads_of_value(walk, *size);
  return (struct leads){0};
}

void follow_leads_in(struct walk *walk, const struct statement *statement) {
  const struct statement *outer = walk->statement;
  walk->statement = statement;
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      walk_initializer(walk, *variable);
  const struct leads value = walk_own_expression(walk, statement);
  if (statement->kind == STATEMENT_RETURN)
    add_leads(walk, &walk->conduct->returned, value);
  if (statement->kind == STATEMENT_LOOP && statement->loop.step)
    leads_of_value(walk, statement->loop.step);
  EACH (child, statement->children)
    follow_leads_in(walk, *child);
  walk->statement = outer;
}
