/* Calls of the program's own functions, which are inlined, and of those that clauses vouch for. */
#include "analyzer/ir/constructs.h"
#include "analyzer/pipeline/walk/walker.h"

#include <string.h>

enum { DEPTH_LIMIT = 64 };

/* ---- Clauses ---- */

/* An array is sure to be full only if the stage runs to its end. */
static void write_section(struct walker *walker, const struct vouched_section *section,
                          bool has_ended) {
  const struct resource *only = only_target(section->address);
  if (section->clause->is_read || (!has_ended && is_array_section(section->clause)))
    touch_memory(walker, CONTACT_WRITES, section->address, section->size);
  else
    fill_memory(walker, section->address, section->size);
  if (may_hold_pointer(section->clause->first->type) && !(only && only->is_stream))
    scatter_pointers(walker, section->address, section->size, unknown_pointer(walker));
}

static bool is_stream(const struct type *type) {
  return type->kind == TYPE_STRUCT && equal(type->tag, "_IO_FILE");
}

void apply_sections(struct walker *walker, const struct clauses *clauses, bool has_ended) {
  struct arena *arena = walker->arena;
  walker->sections.count = 0;
  if (!clauses || !walker->now.knowledge)
    return;
  __typeof__(walker->sections) sections = {0};
  walker->spot.place = clauses->place;
  EACH (clause, clauses->sections) {
    const struct formula *size = number_formula(arena, clause->first->type->size);
    if (clause->length)
      size = multiply_formulas(arena, size, evaluate_quantity(walker, clause->length)->number);
    APPEND(arena, &sections,
           (struct vouched_section){locate_lvalue(walker, clause->first), size, clause});
  }
  EACH (section, sections) {
    const struct formula *end = add_multiple(arena, section->address->number, 1, section->size);
    if (only_target(section->address) && is_invariant_formula(end))
      APPEND(arena, &only_target(section->address)->sizes, end);
    if (is_stream(section->clause->first->type))
      use_stream(walker, section->address);
    else if (section->clause->is_read && !has_ended)
      touch_memory(walker, CONTACT_READS, section->address, section->size);
  }
  EACH (section, sections)
    if (section->clause->is_written && !is_stream(section->clause->first->type))
      write_section(walker, section, has_ended);
  if (!has_ended)
    walker->sections = sections;
}

/* Code out of sight would reach a global by its name, unless it is handed over. */
static bool fix_if_global(const struct expression *expression, void *context) {
  struct walker *walker = context;
  const struct loop_stage *stage = &walker->loop->stages.items[walker->spot.passage->stage];
  if (expression->kind != EXPRESSION_VARIABLE || expression->variable->storage != STORAGE_EXTERNAL)
    return false;
  EACH (passage, stage->passages)
    if (passage->statement && mentions(passage->statement, expression->variable))
      return false;
  fix_in_place(walker, variable_resource(walker, expression->variable),
               "code that is out of sight names it");
  return false;
}

static const struct quantity *call_unseen(struct walker *walker, const struct call_site *site,
                                          const char *name) {
  if (!walker->sections.count)
    object_here(walker,
                "Weft cannot see what %s does; give the stage 'in', 'out' or 'inout' clauses",
                name);
  note_risk(walker);
  for (size_t index = 0; index < site->count; index++) {
    const struct type *type = operand(site->call, index + 1)->type;
    if (type->kind == TYPE_POINTER && is_stream(type->element))
      use_stream(walker, site->arguments[index]);
    else
      touch_memory(walker, CONTACT_NAMES, site->arguments[index], NULL);
  }
  EACH (section, walker->sections) {
    any_subexpression(section->clause->first, fix_if_global, walker);
    for (size_t index = 0; section->clause->is_written && index < section->address->targets.count;
         index++)
      forget_cells(walker, section->address->targets.items[index]);
  }
  return may_hold_pointer(site->call->type) ? unknown_pointer(walker)
                                            : any_quantity(walker, site->call->type);
}

/* ---- Inlining ---- */

static void switch_to(struct walker *walker, struct inlined_call *activation) {
  walker->spot.activation = walker->activation = activation;
}

/* Only the variables that no pointer leads to are sure to outlast a recursion. */
static void forget_shared_cells(struct walker *walker, const struct inlined_call *recursive) {
  for (const struct known_cell *cell = walker->now.cells; cell; cell = cell->next) {
    const struct resource *resource = cell->resource;
    const struct variable *variable = resource->variable;
    if (!variable || !is_local(variable) || variable->function == recursive->function ||
        map_find_address(&walker->provenance->addressed, variable))
      forget_cells(walker, resource);
  }
}

static void pass_arguments(struct walker *walker, const struct call_site *site) {
  const struct variables *parameters = &walker->activation->function->parameters;
  for (size_t index = 0; index < site->count; index++)
    if (index >= parameters->count)
      pass_to_format(walker, site, index);
    else
      store_to(walker, pointer_at(walker, variable_resource(walker, parameters->items[index])),
               parameters->items[index]->type, site->arguments[index], OTHER_MEMORY);
}

static const struct quantity *take_result(struct walker *walker) {
  const struct type *type = walker->activation->function->result;
  struct resource *result = temporary_resource(walker, walker->activation);
  const struct quantity *value =
      type->kind == TYPE_VOID ? number_quantity(walker, NULL)
                              : load_from(walker, pointer_at(walker, result), type, OTHER_MEMORY);
  for (const struct known_cell *cell = walker->now.cells; cell; cell = cell->next)
    if (cell->resource->variable && cell->resource->kind == RESOURCE_TEMPORARY &&
        cell->resource->variable->function == walker->activation->function)
      forget_cells(walker, cell->resource);
  return value;
}

static struct inlined_call *find_activation(struct walker *walker, const struct call_site *site,
                                            const struct function *function, bool is_indirect) {
  int depth = 0;
  for (struct inlined_call *outer = walker->activation; outer; outer = outer->caller, depth++)
    if (outer->function == function) {
      discover(walker, &outer->is_recursive);
      return outer;
    }
  if (depth > DEPTH_LIMIT || function == walker->loop->function)
    object_here(walker,
                depth > DEPTH_LIMIT ? "its calls go too deep" : "it calls its own function");
  const void *const keys[] = {walker->activation, site->call, function};
  void **slot = map_slot(walker->arena, &walker->activations, keys, sizeof keys);
  if (!*slot)
    *slot = NEW(walker->arena, struct inlined_call, walker->activation, site->call, function,
                is_indirect, false);
  return *slot;
}

/* The body of a recursive function is walked once, knowing nothing, and so stands for every call.
 */
static const struct quantity *call_defined(struct walker *walker, const struct call_site *site,
                                           const struct function *function, bool is_indirect) {
  const struct spot outer = walker->spot;
  struct inlined_call *caller = walker->activation;
  struct inlined_call *activation = find_activation(walker, site, function, is_indirect);
  const bool is_new = activation->caller == caller && activation != caller;
  if (function->is_irregular)
    object_here(walker, "'%s' holds %s", function->name, name_irregularity(function));
  if (!function->unit->is_library)
    APPEND_ONCE(walker->arena, &walker->survey->relied_on, function->unit);
  switch_to(walker, activation);
  forget_cells(walker, temporary_resource(walker, activation));
  pass_arguments(walker, site);
  if (activation->is_recursive) {
    note_risk(walker);
    forget_shared_cells(walker, activation);
  }
  if (is_new) {
    walk_statement(walker, function->body);
    walker->now = join_moments(walker, walker->now, land_leaps(walker, JUMP_RETURN, NULL));
  }
  const struct quantity *result = take_result(walker);
  walker->spot = outer;
  switch_to(walker, caller);
  return result;
}

/* No clause can make another thread's stack the one that longjmp() returns to. */
static void leave_by_unseen(struct walker *walker, const struct function *function) {
  if (strstr(function->name, "longjmp") || equal(function->name, "pthread_exit") ||
      equal(function->name, "thrd_exit"))
    object_here(walker, "'%s' cannot be called on a stage's thread", function->name);
  walker->spot.callee = function;
  note_incident(walker, (struct incident){.kind = INCIDENT_EXITS});
  walker->spot.callee = NULL;
  walker->now.knowledge = NULL;
}

static const struct quantity *call_function(struct walker *walker, struct call_site site,
                                            const struct function *function, bool is_indirect) {
  const struct function *definition = function_definition(walker->effects->program, function);
  site.contract = find_contract(walker->effects->program, function);
  if (definition)
    return call_defined(walker, &site, definition, is_indirect);
  if (!site.contract || (is_indirect && (site.contract->acts || site.contract->changes_state))) {
    const struct quantity *result =
        call_unseen(walker, &site, format(walker->arena, "'%s'", function->name));
    if (function->is_noreturn && is_indirect)
      object_here(walker, "'%s' ends the program, and is not called by name", function->name);
    else if (function->is_noreturn)
      leave_by_unseen(walker, function);
    return result;
  }
  walker->spot.callee = function;
  const struct quantity *result = call_library(walker, &site);
  walker->spot.callee = NULL;
  return result;
}

const struct quantity *call_through(struct walker *walker, const struct quantity *pointer,
                                    const struct call_site *site) {
  const struct moment entry = walker->now;
  struct moment joined = pointer->targets.count ? (struct moment){0} : entry;
  struct quantity result = {0};
  EACH (target, pointer->targets) {
    walker->now = in_doubt(walker, entry);
    const struct quantity *value = (*target)->function
                                       ? call_function(walker, *site, (*target)->function, true)
                                       : call_unseen(walker, site, "a call through a pointer");
    EACH (inner, value->targets)
      add_target(walker, &result.targets, *inner);
    joined = join_moments(walker, joined, walker->now);
  }
  walker->now = joined;
  result.number = any_quantity(walker, site->call->type)->number;
  return keep_quantity(walker, result);
}

const struct quantity *walk_call(struct walker *walker, const struct expression *call) {
  struct call_site site = {call, .count = call->operands.count - 1};
  site.arguments = NEW_ARRAY(walker->arena, const struct quantity *, site.count + 1);
  for (size_t index = 0; index < site.count; index++)
    site.arguments[index] = evaluate_quantity(walker, operand(call, index + 1));
  const struct quantity *pointer =
      callee(call) ? NULL : evaluate_quantity(walker, operand(call, 0));
  if (!walker->now.knowledge)
    return number_quantity(walker, NULL);
  return pointer ? call_through(walker, pointer, &site)
                 : call_function(walker, site, callee(call), false);
}
