/* One walk follows each pointer back to its roots. It is repeated until the function's own memory
 * is found to hold no further pointers. */
#include "analyzer/network/conduct.h"

#include <string.h>

enum { FRAME_OVERHEAD = 64, LEAD_LIMIT = 64 };

struct walk {
  struct conducts *conducts;
  struct arena *arena;
  struct bounder *bounder;
  const struct function *function;
  const struct statement *statement;
  struct conduct *conduct;
  struct map contents; /* struct leads, by own memory */
  struct map noted;    /* deeds */
  int64_t deepest_callee;
  bool has_grown, is_finishing;
};

static struct leads walk_value(struct walk *walk, const struct expression *expression);
static void walk_statement(struct walk *walk, const struct statement *statement);

/* ---- Leads ---- */

static bool add_lead(struct walk *walk, struct leads *leads, struct lead lead) {
  if (leads->count >= LEAD_LIMIT)
    lead.bytes = (struct interval){0};
  const bool is_new = !CONTAINS(*leads, lead);
  if (is_new)
    APPEND(walk->arena, leads, lead);
  return is_new;
}

static void add_leads(struct walk *walk, struct leads *leads, struct leads more) {
  EACH (lead, more)
    add_lead(walk, leads, *lead);
}

static struct leads one_lead(struct walk *walk, struct lead lead) {
  struct leads leads = {0};
  lead.bytes = exact_interval(walk->bounder, 0);
  add_lead(walk, &leads, lead);
  return leads;
}

static struct leads unknown_lead(struct walk *walk) {
  return one_lead(walk, (struct lead){.kind = ROOT_UNKNOWN});
}

static struct leads own_lead(struct walk *walk, const void *own) {
  return one_lead(walk, (struct lead){.kind = ROOT_OWN, .own = own});
}

static struct leads moved(struct walk *walk, struct leads leads, struct interval bytes) {
  struct leads result = {0};
  EACH (each, leads) {
    struct lead lead = *each;
    if (!lead.loads && lead.kind != ROOT_OWN)
      lead.bytes = combine_intervals(walk->bounder, OPERATOR_ADD, lead.bytes, bytes);
    add_lead(walk, &result, lead);
  }
  return result;
}

static struct interval first_bytes(struct walk *walk, struct interval count) {
  struct bounder *bounder = walk->bounder;
  return (struct interval){
      exact_interval(bounder, 0).low,
      combine_intervals(bounder, OPERATOR_SUBTRACT, count, exact_interval(bounder, 1)).high};
}

/* From the addresses of objects of a type to all their bytes. */
static struct leads spanning(struct walk *walk, struct leads leads, const struct type *type) {
  const struct interval size = exact_interval(walk->bounder, type->size);
  return moved(walk, leads, first_bytes(walk, type->size > 0 ? size : (struct interval){0}));
}

static struct leads *contents_of(struct walk *walk, const void *own) {
  void **slot = map_address_slot(walk->arena, &walk->contents, own);
  return *slot ? *slot : (*slot = NEW(walk->arena, struct leads, 0));
}

static struct leads loaded(struct walk *walk, struct leads places) {
  struct leads result = {0};
  EACH (each, places) {
    struct lead lead = *each;
    lead.loads += lead.loads < DEEP;
    if (lead.kind == ROOT_OWN)
      add_leads(walk, &result, *contents_of(walk, lead.own));
    else
      add_lead(walk, &result, lead);
  }
  return result;
}

/* Everything that can be reached by one load or more. */
static struct leads beyond(struct walk *walk, struct leads places) {
  struct leads all = loaded(walk, places);
  for (size_t count = 0; count != all.count;) {
    count = all.count;
    add_leads(walk, &all, loaded(walk, moved(walk, all, (struct interval){0})));
  }
  return all;
}

/* A pointer in memory may be moved by any later statement, so its offset is forgotten. */
static void keep(struct walk *walk, struct leads places, struct leads pointers) {
  pointers = moved(walk, pointers, (struct interval){0});
  EACH (place, places)
    if (place->kind != ROOT_OWN)
      walk->conduct->habits |= pointers.count ? HABIT_KEEPS : 0;
    else
      EACH (pointer, pointers)
        walk->has_grown |= add_lead(walk, contents_of(walk, place->own), *pointer);
}

/* ---- Deeds ---- */

static void add_habits(struct walk *walk, unsigned habits, struct place blocking,
                       struct place exit) {
  struct conduct *conduct = walk->conduct;
  conduct->blocking = habits & ~conduct->habits & HABIT_BLOCKS ? blocking : conduct->blocking;
  conduct->exit = habits & ~conduct->habits & HABIT_EXITS ? exit : conduct->exit;
  conduct->habits |= habits;
}

/* stdout is one thing, whether printf() or fprintf() prints on it. */
static struct lead as_state(struct lead lead) {
  const bool is_state = lead.kind == ROOT_GLOBAL && lead.global->is_from_system && lead.loads;
  return is_state ? (struct lead){.kind = ROOT_STATE, .state = lead.global->name} : lead;
}

static void note(struct walk *walk, struct leads leads, unsigned usage, struct place place) {
  EACH (lead, leads) {
    if (lead->kind == ROOT_OWN || !(usage & ~USAGE_IS_LOOSE))
      continue;
    if (lead->kind == ROOT_GLOBAL && lead->global->is_thread_local)
      add_habits(walk, HABIT_BLOCKS, place, place);
    const struct {
      struct lead lead;
      uint64_t usage;
    } key = {as_state(*lead), usage};
    void **slot = map_slot(walk->arena, &walk->noted, &key, sizeof key);
    if (!*slot)
      APPEND(walk->arena, &walk->conduct->deeds, (struct deed){key.lead, usage, place});
    *slot = walk;
  }
}

static void note_access(struct walk *walk, struct leads places, const struct expression *lvalue,
                        unsigned usage) {
  const bool is_loose = lvalue->type->is_volatile || lvalue->type->kind == TYPE_OTHER;
  note(walk, places, usage | (is_loose ? USAGE_IS_LOOSE : 0), lvalue->place);
  if (is_loose && places.count && places.items[0].kind != ROOT_OWN) /* it may spin */
    add_habits(walk, HABIT_BLOCKS, lvalue->place, lvalue->place);
}

/* ---- Lvalues ---- */

static struct leads parameter_lead(struct walk *walk, const struct variable *parameter) {
  struct lead lead = {.kind = ROOT_PARAMETER};
  while (walk->function->parameters.items[lead.position] != parameter)
    lead.position++;
  return one_lead(walk, lead);
}

static struct leads address_of_variable(struct walk *walk, const struct variable *variable) {
  if (!is_local(variable))
    return one_lead(walk, (struct lead){.kind = ROOT_GLOBAL, .global = variable});
  if (variable->storage == STORAGE_PARAMETER && is_aggregate(variable->type) &&
      !variable->is_assigned)
    return parameter_lead(walk, variable);
  return own_lead(walk, variable);
}

static void initialize(struct walk *walk, const struct variable *variable) {
  if (variable->initializer && is_local(variable))
    keep(walk, own_lead(walk, variable), walk_value(walk, variable->initializer));
}

/* One that still leads nowhere at the end has come as bytes, through a channel perhaps. */
static struct leads walk_pointer(struct walk *walk, const struct expression *pointer) {
  const struct leads leads = walk_value(walk, pointer);
  const bool is_lost = !leads.count && walk->is_finishing && pointer->type->kind == TYPE_POINTER &&
                       unconverted(pointer)->kind != EXPRESSION_INTEGER;
  return is_lost ? unknown_lead(walk) : leads;
}

static struct leads walk_place(struct walk *walk, const struct expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_LITERAL:
    initialize(walk, lvalue->variable);
    return address_of_variable(walk, lvalue->variable);
  case EXPRESSION_VARIABLE:
    return address_of_variable(walk, lvalue->variable);
  case EXPRESSION_DEREFERENCE:
    return walk_pointer(walk, operand(lvalue, 0));
  case EXPRESSION_MEMBER:
    return moved(walk, walk_place(walk, operand(lvalue, 0)),
                 exact_interval(walk->bounder, lvalue->member.offset / 8));
  default: {
    const struct leads temporary = own_lead(walk, lvalue);
    keep(walk, temporary, walk_value(walk, lvalue));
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
  const struct leads value = walk_value(walk, variable->initializer);
  walk->statement = statement;
  return value;
}

static struct leads walk_load(struct walk *walk, const struct expression *lvalue) {
  const struct variable *variable = lvalue->variable;
  if (lvalue->kind == EXPRESSION_VARIABLE && variable->type->kind == TYPE_POINTER &&
      is_settled(walk->bounder->effects, variable) &&
      (variable->storage == STORAGE_PARAMETER ||
       (variable->initializer && !expression_mentions(variable->initializer, variable))))
    return settled_value(walk, variable);
  const struct leads places = spanning(walk, walk_place(walk, lvalue), lvalue->type);
  note_access(walk, places, lvalue, USAGE_READS);
  return may_hold_pointer(lvalue->type) ? loaded(walk, places) : (struct leads){0};
}

static struct leads walk_assignment(struct walk *walk, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  const struct leads value = walk_value(walk, operand(assignment, 1));
  const struct leads places = spanning(walk, walk_place(walk, target), target->type);
  note_access(walk, places, target, USAGE_WRITES);
  keep(walk, places, value);
  return assignment->operator_kind && may_hold_pointer(target->type)
             ? moved(walk, loaded(walk, places), (struct interval){0})
             : value;
}

/* ---- Calls ---- */

struct call {
  const struct expression *expression;
  struct {
    LIST(struct leads);
  } arguments;
  struct intervals numbers;
  struct leads reached; /* from any of the arguments */
};

static struct leads walk_argument(struct walk *walk, const struct expression *argument) {
  while (is_aggregate(argument->type) && argument->kind == EXPRESSION_CONVERT)
    argument = operand(argument, 0);
  if (!is_aggregate(argument->type))
    return walk_pointer(walk, argument);
  const struct leads places = walk_place(walk, argument);
  note_access(walk, spanning(walk, places, argument->type), argument, USAGE_READS);
  return places;
}

/* A callee's lead as its caller sees it. */
static struct leads through_call(struct walk *walk, const struct call *call, struct lead lead) {
  struct leads leads = {0};
  lead.bytes = substitute_arguments(walk->bounder, lead.bytes, &call->numbers);
  if (lead.kind == ROOT_OWN) {
    leads = own_lead(walk, call->expression);
    keep(walk, leads, leads);
    keep(walk, leads, call->reached);
  } else if (lead.kind != ROOT_PARAMETER) {
    add_lead(walk, &leads, lead);
  } else if ((size_t)lead.position < call->arguments.count) {
    leads = moved(walk, call->arguments.items[lead.position], lead.bytes);
    leads = lead.loads ? (lead.loads == DEEP ? beyond : loaded)(walk, leads) : leads;
  }
  return leads;
}

static bool is_on_copy(const struct function *function, const struct deed *deed) {
  return deed->lead.kind == ROOT_PARAMETER && !deed->lead.loads &&
         is_aggregate(function->parameters.items[deed->lead.position]->type);
}

static struct leads walk_defined(struct walk *walk, const struct call *call,
                                 const struct function *function, const struct conduct *conduct) {
  struct leads result = {0};
  EACH (deed, conduct->deeds)
    if (!is_on_copy(function, deed))
      note(walk, through_call(walk, call, deed->lead), deed->usage, deed->place);
  EACH (lead, conduct->returned)
    add_leads(walk, &result, through_call(walk, call, *lead));
  add_habits(walk, conduct->habits & ~HABIT_KEEPS, conduct->blocking, conduct->exit);
  if (conduct->habits & HABIT_KEEPS)
    keep(walk, call->reached, call->reached);
  if (conduct->frame_size > walk->conduct->frame_size)
    walk->conduct->frame_size = conduct->frame_size;
  if (conduct->stack_size > walk->deepest_callee)
    walk->deepest_callee = conduct->stack_size;
  EACH (unit, conduct->relied_on)
    if (!CONTAINS(walk->conduct->relied_on, *unit))
      APPEND(walk->arena, &walk->conduct->relied_on, *unit);
  return result;
}

static void walk_library_argument(struct walk *walk, const struct call *call,
                                  const struct system_function *known, size_t index) {
  const struct type *type = operand(call->expression, index + 1)->type;
  const unsigned usage = usage_of_argument(known, index, type);
  const struct interval size =
      known->size_argument ? call->numbers.items[known->size_argument] : (struct interval){0};
  struct leads leads = call->arguments.items[index];
  if (!is_channel(type))
    leads = moved(walk, leads, first_bytes(walk, size));
  if (usage & USAGE_OF_CHANNEL && !is_channel(type))
    leads = beyond(walk, leads);
  note(walk, leads, usage, call->expression->place);
  const struct type *written = unconverted(operand(call->expression, index + 1))->type;
  if (usage & USAGE_WRITES && known->habits & (HABIT_TALKS | HABIT_ACTS) && written->element &&
      may_hold_pointer(written->element))
    keep(walk, leads, unknown_lead(walk));
}

static struct leads walk_library(struct walk *walk, const struct call *call,
                                 const struct system_function *known) {
  const struct place place = call->expression->place;
  if ((size_t)known->size_argument >= call->numbers.count && known->size_argument)
    known = find_system_function(NULL, NULL);
  for (size_t index = 0; index < call->arguments.count; index++)
    walk_library_argument(walk, call, known, index);
  if (known->state)
    note(walk, one_lead(walk, (struct lead){.kind = ROOT_STATE, .state = known->state}),
         equal(known->state, "stdout") ? USAGE_PRINTS : USAGE_WRITES, place);
  add_habits(walk, known->habits & ~HABIT_KEEPS, place, place);
  if (known->habits & HABIT_KEEPS && call->arguments.count)
    keep(walk, known->size_argument ? call->arguments.items[0] : call->reached,
         known->size_argument
             ? loaded(walk, moved(walk, call->arguments.items[1], (struct interval){0}))
             : call->reached);
  if (!may_hold_pointer(call->expression->type))
    return (struct leads){0};
  struct leads result = through_call(walk, call, (struct lead){.kind = ROOT_OWN});
  if (!known->allocates && !is_channel(call->expression->type))
    add_leads(walk, &result, moved(walk, call->reached, (struct interval){0}));
  if (known->habits & HABIT_ACTS)
    add_leads(walk, &result, unknown_lead(walk));
  return result;
}

/* What its own body does is noted anyway, but here it may do that to any argument. Where others lie
 * on the cycle, what they add is not known yet. */
static struct leads walk_recursion(struct walk *walk, const struct call *call, bool is_direct) {
  const struct system_function any = {
      .name = "",
      .arguments = "c",
      .habits =
          HABIT_RECURSES | HABIT_KEEPS | (is_direct ? 0 : HABIT_BLOCKS | HABIT_ACTS | HABIT_TALKS)};
  return walk_library(walk, call, &any);
}

static struct leads walk_call(struct walk *walk, const struct expression *expression) {
  struct call call = {.expression = expression};
  walk_value(walk, operand(expression, 0));
  for (size_t index = 1; index < expression->operands.count; index++) {
    const struct leads leads = walk_argument(walk, operand(expression, index));
    APPEND(walk->arena, &call.arguments, leads);
    APPEND(walk->arena, &call.numbers,
           interval_of(walk->bounder, operand(expression, index), walk->statement));
    add_leads(walk, &call.reached, leads);
  }
  struct leads result = {0};
  const struct functions callees = callees_of(walk->conducts, expression);
  EACH (each, callees) {
    const struct function *function = *each;
    const struct conduct *conduct =
        function && function->body ? conduct_of(walk->conducts, function) : NULL;
    if (!conduct)
      add_leads(walk, &result,
                walk_library(walk, &call,
                             find_system_function(walk->bounder->effects->program, function)));
    else
      add_leads(walk, &result,
                conduct->is_finished ? walk_defined(walk, &call, function, conduct)
                                     : walk_recursion(walk, &call, function == walk->function));
  }
  walk->conduct->habits |= habits_of_call(walk->conducts, expression) & HABIT_TALKS;
  return result;
}

/* ---- Values ---- */

static struct leads walk_arithmetic(struct walk *walk, const struct expression *sum) {
  const bool is_swapped = operand(sum, 0)->type->kind != TYPE_POINTER;
  const struct expression *index = operand(sum, !is_swapped);
  const int64_t size = sum->type->element->size > 0 ? sum->type->element->size : 0;
  const struct interval bytes = combine_intervals(
      walk->bounder, OPERATOR_MULTIPLY, interval_of(walk->bounder, index, walk->statement),
      exact_interval(walk->bounder, sum->operator_kind == OPERATOR_ADD ? size : -size));
  walk_value(walk, index);
  return moved(walk, walk_value(walk, operand(sum, is_swapped)),
               size ? bytes : (struct interval){0});
}

static struct leads walk_conversion(struct walk *walk, const struct expression *conversion) {
  const struct expression *value = operand(conversion, 0);
  const struct leads leads = walk_value(walk, value);
  if (!may_hold_pointer(conversion->type))
    return (struct leads){0};
  const bool is_made_up = conversion->type->kind == TYPE_POINTER &&
                          value->type->kind == TYPE_INTEGER &&
                          unconverted(value)->kind != EXPRESSION_INTEGER;
  return is_made_up ? unknown_lead(walk) : leads;
}

/* Atomic operations, assembly, va_arg and what the tree does not model of unions and initializers.
 */
static struct leads walk_opaque(struct walk *walk, const struct expression *opaque) {
  struct leads all = {0};
  EACH (part, opaque->operands) {
    const struct leads places = spanning(walk, walk_place(walk, *part), (*part)->type);
    const bool is_handed_over = (*part)->type->kind == TYPE_POINTER && !is_channel((*part)->type);
    add_leads(walk, &all, loaded(walk, places));
    if (is_handed_over && !is_aggregate(opaque->type)) {
      note(walk, loaded(walk, places), USAGE_WRITES | USAGE_IS_LOOSE, opaque->place);
      add_habits(walk, HABIT_BLOCKS, opaque->place, opaque->place);
    } else {
      note(walk, places, USAGE_WRITES | USAGE_IS_LOOSE, opaque->place);
    }
  }
  if (opaque->type->kind == TYPE_POINTER)
    add_leads(walk, &all, unknown_lead(walk));
  return may_hold_pointer(opaque->type) ? all : (struct leads){0};
}

static struct leads walk_value(struct walk *walk, const struct expression *expression) {
  struct leads leads = {0};
  switch (expression->kind) {
  case EXPRESSION_VARIABLE:
  case EXPRESSION_LITERAL:
  case EXPRESSION_DEREFERENCE:
  case EXPRESSION_MEMBER:
    return expression->type->kind == TYPE_FUNCTION ? leads : walk_load(walk, expression);
  case EXPRESSION_ADDRESS:
    return walk_place(walk, operand(expression, 0));
  case EXPRESSION_ASSIGN:
    return walk_assignment(walk, expression);
  case EXPRESSION_CONVERT:
    return walk_conversion(walk, expression);
  case EXPRESSION_CALL:
    return walk_call(walk, expression);
  case EXPRESSION_OPAQUE:
    return walk_opaque(walk, expression);
  case EXPRESSION_BLOCK:
    walk_statement(walk, expression->block);
    return last_child(expression->block) && last_child(expression->block)->expression
               ? walk_value(walk, last_child(expression->block)->expression)
               : leads;
  default:
    if (expression->kind == EXPRESSION_BINARY && expression->type->kind == TYPE_POINTER)
      return walk_arithmetic(walk, expression);
    EACH (part, expression->operands)
      add_leads(walk, &leads, walk_value(walk, *part));
    return may_hold_pointer(expression->type) ? leads : (struct leads){0};
  }
}

/* ---- Functions ---- */

static void walk_statement(struct walk *walk, const struct statement *statement) {
  const struct statement *outer = walk->statement;
  walk->statement = statement;
  if (statement->kind == STATEMENT_DECLARATION)
    EACH (variable, statement->declaration.variables)
      initialize(walk, *variable);
  const struct leads value =
      statement->expression ? walk_value(walk, statement->expression) : (struct leads){0};
  if (statement->kind == STATEMENT_RETURN)
    add_leads(walk, &walk->conduct->returned, value);
  if (statement->kind == STATEMENT_LOOP && statement->loop.step)
    walk_value(walk, statement->loop.step);
  EACH (child, statement->children)
    walk_statement(walk, *child);
  walk->statement = outer;
}

static void receive_parameters(struct walk *walk) {
  EACH (each, walk->function->parameters) {
    const struct leads given = parameter_lead(walk, *each);
    if (is_aggregate((*each)->type))
      keep(walk, own_lead(walk, *each), loaded(walk, spanning(walk, given, (*each)->type)));
    else if (may_hold_pointer((*each)->type))
      keep(walk, own_lead(walk, *each), given);
  }
}

static void measure_frame(struct walk *walk) {
  struct conduct *conduct = walk->conduct;
  int64_t size = FRAME_OVERHEAD;
  EACH (local, walk->function->locals)
    size += is_local(*local) && (*local)->type->size > 0 ? (*local)->type->size : 0;
  conduct->frame_size = size > conduct->frame_size ? size : conduct->frame_size;
  conduct->stack_size = size + walk->deepest_callee;
}

const struct conduct *conduct_of(struct conducts *conducts, const struct function *function) {
  struct arena *arena = conducts->bounder.effects->arena;
  void **slot = map_address_slot(arena, &conducts->by_function, function);
  if (*slot)
    return *slot;
  *slot = NEW(arena, struct conduct, .habits = 0);
  struct walk walk = {.conducts = conducts,
                      .arena = arena,
                      .bounder = &conducts->bounder,
                      .function = function,
                      .conduct = *slot};
  APPEND(arena, &walk.conduct->relied_on, function->unit);
  if (function->is_irregular || function->has_cleanup)
    add_habits(&walk, HABIT_BLOCKS | HABIT_ACTS, function->place, function->place);
  receive_parameters(&walk);
  for (int stage = 0; stage < 2; stage++) {
    walk.is_finishing = stage;
    do {
      walk.has_grown = false;
      walk_statement(&walk, function->body);
    } while (walk.has_grown);
  }
  measure_frame(&walk);
  walk.conduct->is_finished = true;
  return walk.conduct;
}
