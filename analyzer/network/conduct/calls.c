/* What a call does, in its caller's terms. */
#include "analyzer/effects/library.h"
#include "analyzer/network/conduct/walk.h"

#include <printf.h>
#include <string.h>

struct call {
  const struct expression *expression;
  struct {
    LIST(struct leads);
  } arguments;
  struct intervals numbers;
  struct leads reached; /* from any of the arguments */
  bool has_choice;      /* of callees, so what each writes is a guess */
};

static struct leads walk_argument(struct walk *walk, const struct expression *argument) {
  while (is_aggregate(argument->type) && argument->kind == EXPRESSION_CONVERT)
    argument = operand(argument, 0);
  if (!is_aggregate(argument->type))
    return leads_of_pointer(walk, argument);
  const struct leads places = leads_of_place(walk, argument);
  note_lvalue_access(walk, spanning_leads(walk, places, argument->type), argument, USAGE_READS);
  return places;
}

/* A callee's lead as its caller sees it. */
static struct leads through_call(struct walk *walk, const struct call *call, struct lead lead) {
  struct leads leads = {0};
  lead.offsets = offsets_in_caller(walk->bounder, lead.offsets, &call->numbers);
  lead.onward = offsets_in_caller(walk->bounder, lead.onward, &call->numbers);
  if (lead.kind == ROOT_OWN) {
    leads = own_lead(walk, call->expression);
    keep_pointers(walk, leads, leads);
  } else if (lead.kind != ROOT_PARAMETER) {
    add_lead(walk, &leads, lead);
  } else if ((size_t)lead.position < call->arguments.count) {
    leads = offset_leads(walk, call->arguments.items[lead.position], lead.offsets);
    leads = lead.loads ? offset_leads(walk, loaded_leads(walk, leads), lead.onward) : leads;
    leads = lead.loads == DEEP ? leads_beyond(walk, leads) : leads;
  }
  return leads;
}

static bool may_receive_pointer(const struct expression *argument) {
  const struct type *element = unconverted(argument)->type->element;
  return element && (element->kind == TYPE_VOID || may_hold_pointer(element));
}

static bool is_on_copy(const struct function *function, const struct deed *deed) {
  return deed->lead.kind == ROOT_PARAMETER && !deed->lead.loads &&
         is_aggregate(function->parameters.items[deed->lead.position]->type);
}

/* Bytes that are read or copied into an object with no room for a pointer bring none. */
static bool has_room(const struct call *call, const struct store *store) {
  const size_t index = (size_t)store->place.position + 1;
  if (store->place.kind != ROOT_PARAMETER || store->place.loads ||
      index >= call->expression->operands.count)
    return true;
  const struct expression *argument = operand(call->expression, index);
  const bool is_untyped = argument->type->element && argument->type->element->kind == TYPE_VOID;
  return !is_untyped || may_receive_pointer(argument);
}

static void walk_stores(struct walk *walk, const struct call *call, const struct conduct *conduct) {
  EACH (store, conduct->stores)
    if (has_room(call, store))
      keep_pointers(walk, through_call(walk, call, store->place),
                    through_call(walk, call, store->pointer));
  EACH (lead, conduct->held)
    keep_pointers(walk, own_lead(walk, call->expression), through_call(walk, call, *lead));
}

/* The callee has lost track of them, so they may be any pointer that it cannot trace. */
static void walk_further_arguments(struct walk *walk, const struct call *call,
                                   const struct function *function, const struct conduct *conduct) {
  bool writes = false;
  EACH (deed, conduct->deeds)
    writes |= deed->lead.kind == ROOT_UNKNOWN && deed->usage & USAGE_WRITES;
  for (size_t index = function->formals.count; index < call->arguments.count; index++) {
    const struct type *type = operand(call->expression, index + 1)->type;
    if (type->kind != TYPE_POINTER || is_channel(type))
      continue;
    const bool suits_count =
        type->element->kind == TYPE_INTEGER && type->element->size > 1; /* %n */
    const bool is_written = (writes || suits_count) && !is_const(type->element);
    note_deeds(walk, moved_leads(walk, call->arguments.items[index], (struct interval){0}),
               USAGE_READS | (is_written ? USAGE_WRITES | USAGE_IS_LOOSE : 0),
               call->expression->place);
  }
}

static struct leads walk_defined(struct walk *walk, const struct call *call,
                                 const struct function *function, const struct conduct *conduct) {
  struct leads result = {0};
  EACH (deed, conduct->deeds)
    if (!is_on_copy(function, deed))
      note_deeds(walk, through_call(walk, call, deed->lead),
                 deed->usage |
                     (call->has_choice && deed->usage & USAGE_WRITES ? USAGE_IS_LOOSE : 0),
                 deed->place);
  if (function->is_variadic)
    walk_further_arguments(walk, call, function, conduct);
  EACH (lead, conduct->returned)
    add_leads(walk, &result, through_call(walk, call, *lead));
  add_habits(walk, conduct->habits, conduct->blocking);
  EACH (place, conduct->exits)
    APPEND_ONCE(walk->arena, &walk->conduct->exits, *place);
  walk_stores(walk, call, conduct);
  walk->conduct->is_partial |= conduct->is_partial;
  if (conduct->frame_size > walk->conduct->frame_size)
    walk->conduct->frame_size = conduct->frame_size;
  if (conduct->stack_size > walk->deepest_callee)
    walk->deepest_callee = conduct->stack_size;
  EACH (unit, conduct->relied_on)
    APPEND_ONCE(walk->arena, &walk->conduct->relied_on, *unit);
  return result;
}

/* With no numbers, and with pointers that lead anywhere in their objects. */
static struct call blurred_call(struct walk *walk, const struct call *call) {
  struct call blurred = {call->expression, .reached = call->reached};
  EACH (argument, call->arguments)
    APPEND(walk->arena, &blurred.arguments, moved_leads(walk, *argument, (struct interval){0}));
  return blurred;
}

/* Whether the library gets a pointer that may be to none of the program's functions, as SIG_IGN. */
static bool has_unnamed_callback(const struct expression *call) {
  for (size_t index = 1; index < call->operands.count; index++)
    if (is_callback(operand(call, index)) &&
        unconverted(operand(call, index))->kind != EXPRESSION_ADDRESS)
      return true;
  return false;
}

/* Each of its parameters may lead into any argument of the library's call. */
static void walk_callback(struct walk *walk, const struct call *call,
                          const struct function *function, const struct conduct *conduct) {
  struct call inner = {call->expression, .reached = call->reached,
                       .has_choice = call->has_choice || has_unnamed_callback(call->expression)};
  while (inner.arguments.count < function->formals.count)
    APPEND(walk->arena, &inner.arguments, moved_leads(walk, call->reached, (struct interval){0}));
  walk_defined(walk, &inner, function, conduct);
}

/* A window is a part of its channel, so to write there is no effect. */
static struct leads window_lead(struct walk *walk, const struct call *call) {
  const struct leads window = own_lead(walk, call->expression);
  keep_pointers(walk, window, unknown_lead(walk));
  return window;
}

static void walk_library_argument(struct walk *walk, const struct call *call,
                                  const struct system_function *known, size_t index) {
  const struct type *type = operand(call->expression, index + 1)->type;
  if (is_argument_list(type) && starts_with(known->name, "va_")) /* only its cursor moves */
    return;
  const unsigned usage = usage_of_argument(known, index, type);
  const struct interval size =
      known->size_argument ? call->numbers.items[known->size_argument] : (struct interval){0};
  struct leads leads = call->arguments.items[index];
  if (!is_channel(type))
    leads = moved_leads(walk, leads, leading_bytes(walk, size));
  if (usage & USAGE_OF_CHANNEL && !is_channel(type))
    leads = leads_beyond(walk, leads);
  note_deeds(walk, leads, usage, call->expression->place);
  if (is_image_pointer(type)) /* a copy of a description has the same pixels */
    note_deeds(walk, leads_beyond(walk, leads), usage, call->expression->place);
  if (usage & USAGE_WRITES && equal(known->name, "weft_dol_*"))
    keep_pointers(walk, leads, window_lead(walk, call));
  else if (usage & USAGE_WRITES && known->habits & (HABIT_TALKS | HABIT_ACTS) &&
           may_receive_pointer(operand(call->expression, index + 1)))
    keep_pointers(walk, leads, unknown_lead(walk));
}

static bool is_format(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->is_plain_char && is_const(type->element);
}

/* What %n stores, if the call spells out its format. */
static void walk_counts(struct walk *walk, const struct call *call,
                        const struct system_function *known) {
  const struct function *function = callee(call->expression);
  if (!function || !function->is_variadic || !strstr(known->name, "printf"))
    return;
  size_t first = 1; /* of the arguments after the format */
  while (first < call->arguments.count && !is_format(operand(call->expression, first)->type))
    first++;
  if (first >= call->arguments.count)
    return;
  const struct expression *literal = literal_text(operand(call->expression, first));
  const size_t count = call->arguments.count - first;
  int *kinds = NEW_ARRAY(walk->arena, int, count);
  if (literal && literal->text)
    parse_printf_format(literal->text, count, kinds);
  for (size_t index = first; index < call->arguments.count; index++) {
    const struct type *type = operand(call->expression, index + 1)->type->element;
    if (type && kinds[index - first] == (PA_INT | PA_FLAG_PTR))
      note_deeds(walk, spanning_leads(walk, call->arguments.items[index], type), USAGE_WRITES,
                 call->expression->place);
  }
}

bool cuts_text(const struct system_function *known) {
  return equal(known->name, "strsep") || equal(known->name, "strtok_r");
}

/* A char ** is a cursor in the text of another argument, as for strtol(), or in that of an earlier
 * call. Returns where it may point. */
static struct leads walk_cursor(struct walk *walk, const struct call *call,
                                const struct system_function *known, size_t index) {
  const struct type *element = operand(call->expression, index + 1)->type->element;
  if (!starts_with(known->name, "str") || !element || element->kind != TYPE_POINTER)
    return (struct leads){0};
  const struct leads cursor = call->arguments.items[index];
  if (index)
    keep_pointers(walk, cursor, call->arguments.items[0]);
  const struct leads text = loaded_leads(walk, cursor);
  if (cuts_text(known))
    note_deeds(walk, text, USAGE_WRITES, call->expression->place);
  return text;
}

static struct leads pointers_within(struct walk *walk, struct leads objects) {
  return loaded_leads(walk, moved_leads(walk, objects, (struct interval){0}));
}

/* One with a size copies, as memcpy() does. Any other may store each argument in each. */
static void keep_arguments(struct walk *walk, const struct call *call,
                           const struct system_function *known) {
  if (!known->size_argument) {
    keep_pointers(walk, call->reached, call->reached);
    return;
  }
  const struct interval bytes = leading_bytes(walk, call->numbers.items[known->size_argument]);
  keep_pointers(walk, moved_leads(walk, call->arguments.items[0], bytes),
                loaded_leads(walk, moved_leads(walk, call->arguments.items[1], bytes)));
}

static void add_library_result(struct walk *walk, const struct call *call,
                               const struct system_function *known, struct leads *result) {
  const struct leads fresh = through_call(walk, call, (struct lead){.kind = ROOT_OWN});
  keep_pointers(walk, fresh, call->reached);
  if (known->allocates) /* realloc() copies */
    keep_pointers(walk, fresh, pointers_within(walk, call->reached));
  add_leads(walk, result, fresh);
  if (!known->allocates && !is_channel(call->expression->type))
    add_leads(walk, result, moved_leads(walk, call->reached, (struct interval){0}));
  if (known->habits & HABIT_ACTS)
    add_leads(walk, result, unknown_lead(walk));
}

static struct leads walk_library(struct walk *walk, const struct call *call,
                                 const struct system_function *known) {
  const struct place place = call->expression->place;
  if ((size_t)known->size_argument >= call->numbers.count && known->size_argument)
    known = find_system_function(NULL, NULL);
  struct leads result = {0};
  for (size_t index = 0; index < call->arguments.count; index++) {
    walk_library_argument(walk, call, known, index);
    add_leads(walk, &result, walk_cursor(walk, call, known, index));
  }
  walk_counts(walk, call, known);
  if (known->state)
    note_deeds(walk, one_lead(walk, (struct lead){.kind = ROOT_STATE, .state = known->state}),
               equal(known->state, "stdout") ? USAGE_PRINTS : USAGE_WRITES, place);
  add_habits(walk, known->habits & ~HABIT_KEEPS, place);
  if (known->habits & HABIT_EXITS)
    APPEND_ONCE(walk->arena, &walk->conduct->exits, place);
  if (known->habits & HABIT_KEEPS && call->arguments.count)
    keep_arguments(walk, call, known);
  if (!may_hold_pointer(call->expression->type))
    return (struct leads){0};
  add_library_result(walk, call, known, &result);
  return result;
}

/* It may do anything to an argument itself, and beyond that what its body has done so far; the walk
 * is repeated until that is all. Where others lie on the cycle, what they add is not known yet. */
static struct leads walk_recursion(struct walk *walk, const struct call *call, bool is_direct) {
  const struct system_function any = {
      .name = "",
      .arguments = "c",
      .habits =
          HABIT_RECURSES | HABIT_KEEPS | (is_direct ? 0 : HABIT_BLOCKS | HABIT_ACTS | HABIT_TALKS)};
  walk->conduct->is_partial |= !is_direct;
  struct leads result = walk_library(walk, call, &any);
  if (is_direct) {
    const struct conduct so_far = *walk->conduct;
    const struct call blurred = blurred_call(walk, call);
    const struct leads returned = walk_defined(walk, &blurred, walk->function, &so_far);
    add_leads(walk, &result, moved_leads(walk, returned, (struct interval){0}));
  }
  return result;
}

struct leads leads_of_call(struct walk *walk, const struct expression *expression) {
  struct call call = {.expression = expression};
  leads_of_value(walk, operand(expression, 0));
  for (size_t index = 1; index < expression->operands.count; index++) {
    const struct leads leads = walk_argument(walk, operand(expression, index));
    APPEND(walk->arena, &call.arguments, leads);
    APPEND(walk->arena, &call.numbers,
           interval_of(walk->bounder, operand(expression, index), walk->statement));
    add_leads(walk, &call.reached, leads);
  }
  struct leads result = {0};
  const struct functions callees = callees_of(walk->conducts, expression);
  call.has_choice = callees.count > (callee(expression) ? 2 : 1);
  EACH (each, callees) {
    const struct function *function = *each;
    const struct conduct *conduct =
        function && function->body ? conduct_of(walk->conducts, function) : NULL;
    if (!conduct)
      add_leads(walk, &result,
                walk_library(walk, &call,
                             find_system_function(walk->bounder->effects->program, function)));
    else if (!conduct->is_finished)
      add_leads(walk, &result, walk_recursion(walk, &call, function == walk->function));
    else if (is_called_back(walk->conducts, expression, function))
      walk_callback(walk, &call, function, conduct);
    else
      add_leads(walk, &result, walk_defined(walk, &call, function, conduct));
  }
  walk->conduct->habits |= habits_of_call(walk->conducts, expression) & HABIT_TALKS;
  return result;
}
