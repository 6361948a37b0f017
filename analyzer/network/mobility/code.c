/* Reads all the code of a process for what would mean something else in another address space.
 * Pointers are found by their types when memory is copied, so no conversion may hide one. */
#include "analyzer/network/mobility/inspection.h"

#include <ctype.h>
#include <string.h>

enum { ASSUMED_TRIPS = 8, COUNTED_LOOPS = 4, COMPARED_DEPTH = 3 };

struct reading {
  struct inspection *inspection;
  struct map weights;  /* by function */
  struct map harmless; /* expressions */
  struct map seen;     /* globals */
  const struct function *function;
  double trips, weight;
};

static bool read_expression(const struct expression *expression, void *context);
static void read_global(struct reading *reading, const struct variable *variable,
                        struct place place);

static void excuse(struct reading *reading, const struct expression *expression) {
  *map_address_slot(reading->inspection->arena, &reading->harmless, expression) = reading;
}

/* ---- Lengths as in `int rows[][width]`, of which the tree has only the text ---- */

static bool has_variable_length(const struct type *type) {
  return type->element &&
         ((type->kind == TYPE_ARRAY && type->size < 0) || has_variable_length(type->element));
}

static void read_name_in_length(struct reading *reading, const char *name, struct place place) {
  const struct variable *variable = map_find_name(&reading->function->unit->globals, name);
  EACH (parameter, reading->function->parameters)
    if ((*parameter)->name && equal((*parameter)->name, name) &&
        (*parameter)->place.offset < place.offset)
      variable = *parameter;
  if (!variable || variable->type->kind != TYPE_INTEGER || variable->type->is_volatile)
    tie_down(reading->inspection, TIE_OTHER, place,
             "Weft cannot follow '%s' in the length of this array", name);
  else if (!is_local(variable))
    read_global(reading, variable, place);
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80)
    length++;
  return length;
}

static void read_lengths(struct reading *reading, const struct variable *parameter) {
  const char *spelling = parameter->spelling;
  if (strstr(spelling, "++") || strstr(spelling, "--") || strchr(spelling, '='))
    tie_down(reading->inspection, TIE_OTHER, parameter->place,
             "Weft cannot follow the length of this array");
  for (const char *next = strchr(spelling, '['); next && *next;) {
    const size_t length = word_length(next);
    if (length && !isdigit((unsigned char)*next))
      read_name_in_length(reading, format(reading->inspection->arena, "%.*s", (int)length, next),
                          parameter->place);
    next += length ? length : 1;
  }
}

/* ---- Functions ---- */

static double trips_of(const struct statement *statement) {
  double trips = 1;
  for (int loops = 0; statement && loops < COUNTED_LOOPS; statement = statement->parent)
    if (statement->kind == STATEMENT_LOOP)
      trips *= ASSUMED_TRIPS, loops++;
  return trips;
}

/* A declaration's expression holds the sizes of its arrays, and its initializers once more. */
static void excuse_sizes(struct reading *reading, const struct statement *statement) {
  if (statement->kind != STATEMENT_DECLARATION || !statement->expression)
    return;
  excuse(reading, statement->expression);
  EACH (part, statement->expression->operands)
    excuse(reading, *part);
}

/* Returns its weight: its expressions, each counted by the loops around it. */
static double read_function(struct reading *reading, const struct function *function) {
  void **slot = map_address_slot(reading->inspection->arena, &reading->weights, function);
  if (*slot)
    return *(double *)*slot;
  double *weight = *slot = NEW(reading->inspection->arena, double, 0);
  const struct reading caller = *reading;
  reading->function = function;
  reading->weight = 0;
  EACH (parameter, function->parameters)
    if (has_variable_length((*parameter)->type))
      read_lengths(reading, *parameter);
  EACH (statement, function->statements) {
    if ((*statement)->is_network)
      tie_down(reading->inspection, TIE_EFFECT, (*statement)->place, "it holds this network");
    excuse_sizes(reading, *statement);
    reading->trips = trips_of(*statement);
    any_own_expression(*statement, read_expression, reading);
  }
  *weight = reading->weight;
  reading->function = caller.function, reading->trips = caller.trips;
  reading->weight = caller.weight;
  return *weight;
}

/* ---- Conversions ---- */

static bool are_alike(const struct type *first, const struct type *second, int depth) {
  if (first == second || depth == COMPARED_DEPTH)
    return true;
  if (first->kind != second->kind || first->size != second->size ||
      first->fields.count != second->fields.count)
    return false;
  for (size_t index = 0; index < first->fields.count; index++)
    if (first->fields.items[index].offset != second->fields.items[index].offset ||
        !are_alike(first->fields.items[index].type, second->fields.items[index].type, depth))
      return false;
  return !first->element ||
         are_alike(first->element, second->element, depth + (first->kind == TYPE_POINTER));
}

static bool is_null(const struct expression *pointer) {
  return unconverted(pointer)->kind == EXPRESSION_INTEGER;
}

static bool is_fresh_memory(struct conducts *conducts, const struct expression *value) {
  const struct program *program = analysed_program(conducts);
  if (value->kind != EXPRESSION_CALL || !callee(value))
    return false;
  const struct function *definition = function_definition(program, callee(value));
  if (!definition)
    return find_system_function(program, callee(value))->allocates;
  const struct conduct *conduct = conduct_of(conducts, definition);
  EACH (lead, conduct->returned)
    if (lead->kind != ROOT_OWN)
      return false;
  return !conduct->held.count;
}

static bool hides_pointers(const struct type *from, const struct type *to) {
  if (from->kind == TYPE_FUNCTION || to->kind == TYPE_FUNCTION)
    return from->kind != to->kind;
  return (holds_pointers(from) || holds_pointers(to)) && !are_alike(from, to, 0);
}

static void read_conversion(struct reading *reading, const struct expression *conversion) {
  struct inspection *inspection = reading->inspection;
  const struct type *from = operand(conversion, 0)->type, *to = conversion->type;
  if (to->kind == TYPE_VOID || to->is_bool || is_null(conversion) ||
      map_find_address(&reading->harmless, conversion))
    return;
  if ((from->kind == TYPE_POINTER) != (to->kind == TYPE_POINTER))
    tie_down(inspection, TIE_OTHER, conversion->place, "this takes an address for a number");
  else if (to->kind == TYPE_POINTER && hides_pointers(from->element, to->element) &&
           !is_fresh_memory(inspection->conducts, unconverted(conversion)))
    tie_down(inspection, TIE_OTHER, conversion->place,
             "this gives another type to memory that holds pointers");
}

/* ---- Calls ---- */

static void excuse_arguments(struct reading *reading, const struct expression *call) {
  EACH (argument, call->operands)
    for (const struct expression *part = *argument; part->kind == EXPRESSION_CONVERT;
         part = operand(part, 0))
      excuse(reading, part);
}

static const struct type *pointee_of(const struct expression *call, size_t index) {
  const struct type *type =
      index < call->operands.count ? unconverted(operand(call, index))->type : void_type;
  return type->kind == TYPE_POINTER ? type->element : void_type;
}

static void read_transfer(struct reading *reading, const struct expression *call,
                          const char *name) {
  static const char *const windows[] = {"weft_dol_reserve", "weft_dol_capture"};
  const struct type *item = pointee_of(call, 2);
  if (IS_AMONG(name, windows) && item->kind == TYPE_POINTER) {
    item = item->element;
    excuse_arguments(reading, call);
  }
  if (holds_pointers(item))
    tie_down(reading->inspection, TIE_CHANNEL, call->place,
             "this passes pointers through a channel");
}

static void read_system_call(struct reading *reading, const struct expression *call,
                             const char *name) {
  /* The table of functions knows these only by their prefixes. */
  static const char *const outside[] = {"weft_open", "isatty",   "memfd_create",
                                        "strftime",  "strptime", "strfry"};
  static const char *const untyped[] = {"free", "realloc", "memset", "weft_dol_port",
                                        "weft_dol_indexed_port"};
  static const char *const copiers[] = {"memcpy", "memmove"};
  struct inspection *inspection = reading->inspection;
  const unsigned habits =
      find_system_function(analysed_program(inspection->conducts), callee(call))->habits;
  if (habits & HABIT_EXITS)
    tie_down(inspection, TIE_EFFECT, call->place, "this ends the program");
  else if (habits & HABIT_ACTS || IS_AMONG(name, outside) || starts_with(name, "freia_"))
    tie_down(inspection, TIE_EFFECT, call->place, "'%s' does I/O, or may have other effects", name);
  else if (habits & HABIT_TALKS)
    read_transfer(reading, call, name);
  if (IS_AMONG(name, untyped) ||
      (IS_AMONG(name, copiers) && are_alike(pointee_of(call, 1), pointee_of(call, 2), 0)))
    excuse_arguments(reading, call);
  for (size_t index = 1; index < call->operands.count; index++)
    if (pointee_of(call, index)->kind == TYPE_FUNCTION &&
        unconverted(operand(call, index))->kind != EXPRESSION_ADDRESS)
      tie_down(inspection, TIE_OTHER, call->place, "Weft cannot tell what '%s' calls back", name);
}

static void read_call(struct reading *reading, const struct expression *call) {
  struct conducts *conducts = reading->inspection->conducts;
  const char *name = callee(call) ? standard_name(analysed_program(conducts), callee(call)) : NULL;
  if (name)
    read_system_call(reading, call, name);
  const struct functions callees = callees_of(conducts, call);
  double heaviest = 0;
  EACH (function, callees)
    if (*function)
      heaviest = weft_greater_real(heaviest, read_function(reading, *function));
    else if (!name)
      tie_down(reading->inspection, TIE_EFFECT, call->place,
               "this may call code that Weft cannot see");
  reading->weight += reading->trips * heaviest;
}

/* ---- Globals ---- */

/* It lies in read-only memory and is right on every rank, but what it points to may not be. */
static void read_constant_pointers(struct reading *reading, const struct variable *variable,
                                   struct place place) {
  struct inspection *inspection = reading->inspection;
  const struct effects *effects = inspection->conducts->bounder.effects;
  const struct variable *definition = variable_definition(effects->program, variable);
  if (!definition || !definition->initializer || definition->unit != reading->function->unit)
    tie_down(inspection, TIE_OTHER, place, "Weft cannot see where '%s' points", variable->name);
  else
    any_subexpression(definition->initializer, read_expression, reading);
  inspection->has_indirect_global = true;
}

/* A compound literal has only a description. */
static bool has_identifier(const struct variable *variable) {
  return variable->name && *variable->name && !variable->name[word_length(variable->name)];
}

static void read_global(struct reading *reading, const struct variable *variable,
                        struct place place) {
  struct inspection *inspection = reading->inspection;
  void **slot = map_address_slot(inspection->arena, &reading->seen, variable);
  if (*slot)
    return;
  *slot = reading;
  const bool is_constant = constant_definition(inspection->conducts->bounder.effects, variable);
  if (is_constant || is_const(variable->type)) {
    inspection->takes_global_address |= holds_pointers(variable->type);
    if (!is_constant && holds_pointers(variable->type))
      read_constant_pointers(reading, variable, place);
  } else if (variable->is_from_system || variable->is_thread_local || variable->has_hidden_uses ||
             variable->function || !has_identifier(variable)) {
    tie_down(inspection, TIE_OTHER, place, "Weft cannot send this variable");
  } else {
    APPEND(inspection->arena, &inspection->globals,
           (struct used_global){variable, reading->function, place});
  }
}

/* ---- Expressions ---- */

static bool points_at_data(const struct expression *value) {
  const struct type *type = value->type;
  return is_data_pointer(type) && !is_channel(type) && !is_null(value);
}

static bool is_dol_state(const struct type *type) {
  return type->kind == TYPE_POINTER && type->element->tag &&
         equal(type->element->tag, "_local_states");
}

static void read_address(struct inspection *inspection, const struct variable *host) {
  if (!host)
    return;
  inspection->takes_global_address |= !is_local(host);
  inspection->lends_argument |=
      host->storage == STORAGE_PARAMETER && is_aggregate(host->type) && holds_pointers(host->type);
}

static void read_comparison(struct inspection *inspection, const struct expression *binary) {
  if (!points_at_data(operand(binary, 0)) || !points_at_data(operand(binary, 1)))
    return;
  inspection->comparison = binary->place;
  inspection->compares_tables |= holds_pointers(operand(binary, 0)->type->element);
}

/* Whether it is a union's member or is opaque, and has to do with pointers. */
static bool may_disguise_pointer(const struct reading *reading,
                                 const struct expression *expression) {
  if (expression->kind == EXPRESSION_MEMBER ? operand(expression, 0)->type->kind != TYPE_UNION
                                            : expression->kind != EXPRESSION_OPAQUE ||
                                                  map_find_address(&reading->harmless, expression))
    return false;
  EACH (part, expression->operands)
    if (holds_pointers((*part)->type))
      return true;
  return holds_pointers(expression->type);
}

static bool read_expression(const struct expression *expression, void *context) {
  struct reading *reading = context;
  struct inspection *inspection = reading->inspection;
  const enum expression_kind kind = expression->kind;
  const struct expression *first = expression->operands.count ? operand(expression, 0) : NULL;
  reading->weight += reading->trips;
  if (kind == EXPRESSION_CALL)
    read_call(reading, expression);
  else if (kind == EXPRESSION_CONVERT)
    read_conversion(reading, expression);
  else if ((kind == EXPRESSION_VARIABLE || kind == EXPRESSION_LITERAL) &&
           !is_local(expression->variable))
    read_global(reading, expression->variable, expression->place);
  else if (kind == EXPRESSION_ADDRESS)
    read_address(inspection, host_variable(first));
  else if (kind == EXPRESSION_ASSIGN && first && first->kind != EXPRESSION_VARIABLE)
    inspection->stores_pointers |= holds_pointers(first->type);
  else if (kind == EXPRESSION_BINARY)
    read_comparison(inspection, expression);
  else if (may_disguise_pointer(reading, expression))
    tie_down(inspection, TIE_OTHER, expression->place, "Weft cannot follow the pointers in this");
  if (is_dol_state(expression->type) && holds_pointers(expression->type->element))
    tie_down(inspection, TIE_OTHER, expression->place, "its state holds pointers");
  return false;
}

void inspect_code(struct inspection *inspection) {
  struct reading reading = {.inspection = inspection};
  inspection->mobility->weight = read_function(&reading, inspection->kind->function);
}
