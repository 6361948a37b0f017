/* Resources, each made once for all the walks. */
#include "analyzer/pipeline/walk/walker.h"

enum { PATH_LIMIT = 4, RING_LIMIT = 4 };

const char PIXELS_HOLDER[] = ".raw", ROWS_HOLDER[] = ".row";

void object_here(struct walker *walker, const char *pattern, ...) {
  if (walker->now.knowledge && !walker->survey->objection.reason) {
    const struct place outer = place_in_loop(walker->spot);
    walker->survey->objection =
        (struct objection){outer, FORMATTED(walker->arena, pattern),
                           walker->spot.activation ? walker->spot.place : (struct place){0},
                           "this is in a helper that it calls"};
  }
  walker->now.knowledge = NULL;
}

void note_incident(struct walker *walker, struct incident incident) {
  incident.spot = walker->spot;
  if (walker->now.knowledge)
    APPEND(walker->arena, &walker->survey->incidents, incident);
}

void note_risk(struct walker *walker) {
  const unsigned long bit = 1UL << walker->spot.passage->stage;
  if (walker->now.knowledge && !(walker->risky_stages & bit)) {
    walker->risky_stages |= bit;
    note_incident(walker, (struct incident){.kind = INCIDENT_RISKS});
  }
}

void discover(struct walker *walker, bool *flag) {
  walker->has_learnt |= !*flag;
  *flag = true;
}

void fix_in_place(struct walker *walker, struct resource *resource, const char *reason) {
  if (!resource->fixed.reason)
    resource->fixed = (struct objection){.place = place_in_loop(walker->spot), .reason = reason};
}

bool outlasts_iteration(const struct resource *resource) {
  return resource->kind <= RESOURCE_MANY || resource->kind == RESOURCE_AGED;
}

struct resource *find_resource(struct walker *walker, const void *key, const void *subkey,
                               struct resource model) {
  const uintptr_t keys[] = {model.kind, (uintptr_t)key, (uintptr_t)subkey, (uintptr_t)model.offset};
  void **slot = map_slot(walker->arena, &walker->resources, keys, sizeof keys);
  if (!*slot) {
    *slot = arena_copy(walker->arena, &model, sizeof model);
    APPEND(walker->arena, &walker->survey->resources, *slot);
  }
  struct resource *resource = *slot;
  while (resource->merged)
    resource = resource->merged;
  return resource;
}

/* Equal strings give one pointer. */
static const void *interned(struct walker *walker, const char *name) {
  return map_name_slot(walker->arena, &walker->invariants, name);
}

static struct resource *named_resource(struct walker *walker, struct resource model) {
  return find_resource(walker, interned(walker, model.name), NULL, model);
}

struct resource *state_resource(struct walker *walker, const char *name) {
  return named_resource(walker, (struct resource){.kind = RESOURCE_STATE, .name = name});
}

struct resource *constant_resource(struct walker *walker) {
  return named_resource(walker, (struct resource){.kind = RESOURCE_CONSTANT, .name = "a constant"});
}

struct resource *unknown_resource(struct walker *walker) {
  return named_resource(walker, (struct resource){.kind = RESOURCE_UNKNOWN, .name = "unknown"});
}

static const char *const STANDARD_STREAMS[] = {"stdin", "stdout", "stderr"};

struct resource *standard_resource(struct walker *walker, int64_t descriptor) {
  return named_resource(walker, (struct resource){RESOURCE_STANDARD, STANDARD_STREAMS[descriptor],
                                                  .offset = descriptor, .is_nameable = true,
                                                  .is_stream = true});
}

struct resource *standard_resource_named(struct walker *walker, const char *name) {
  for (size_t descriptor = 0; descriptor < COUNT(STANDARD_STREAMS); descriptor++)
    if (equal(STANDARD_STREAMS[descriptor], name))
      return standard_resource(walker, (int64_t)descriptor);
  return NULL;
}

struct resource *function_resource(struct walker *walker, const struct function *function) {
  return find_resource(walker, function, NULL,
                       (struct resource){RESOURCE_FUNCTION, "a function", .function = function});
}

struct resource *library_resource(struct walker *walker, const void *owner, const char *name,
                                  const char *why_fixed) {
  struct resource *resource =
      find_resource(walker, owner, NULL, (struct resource){RESOURCE_VARIABLE, .name = name});
  if (!resource->origins.count)
    APPEND(walker->arena, &resource->origins, OTHER_ORIGIN(owner));
  fix_in_place(walker, resource, why_fixed);
  return resource;
}

struct resource *temporary_resource(struct walker *walker, const void *key) {
  return find_resource(walker, key, walker->activation,
                       (struct resource){.kind = RESOURCE_TEMPORARY, .name = "a temporary"});
}

bool is_in_recursion(const struct inlined_call *activation) {
  return activation && (activation->is_recursive || is_in_recursion(activation->caller));
}

struct resource *allocated_resource(struct walker *walker, const void *key, const char *name) {
  struct resource *resource =
      find_resource(walker, key, walker->activation,
                    (struct resource){.kind = RESOURCE_ALLOCATED,
                                      .name = format(walker->arena, "%s of line %zu", name,
                                                     line_number(place_in_loop(walker->spot)))});
  if (walker->loop_depth || is_in_recursion(walker->activation))
    discover(walker, &resource->is_plural);
  forget_cells(walker, resource);
  return resource;
}

/* ---- Variables ---- */

static enum resource_kind kind_of_variable(const struct walker *walker,
                                           const struct variable *variable) {
  const struct statement *body = last_child(walker->loop->loop);
  if (!is_local(variable))
    return RESOURCE_VARIABLE;
  if (walker->activation)
    return RESOURCE_TEMPORARY;
  if (!variable->declaration || !holds(body, variable->declaration))
    return RESOURCE_VARIABLE;
  return variable->declaration->parent == body ? RESOURCE_DECLARED : RESOURCE_TEMPORARY;
}

/* The guard has the function's own variables, and the stages those that are declared before it. */
static bool is_nameable(const struct walker *walker, const struct variable *variable) {
  const struct function *function = walker->loop->function;
  if (variable->function)
    return variable->function == function &&
           !(variable->declaration && holds(last_child(walker->loop->loop), variable->declaration));
  const struct variable *own = global_before(function, variable);
  return own && own->type->size > 0 && !own->is_from_system;
}

/* libweft aligns a version by its size alone; see alignment_for(). */
static bool is_overaligned(const struct variable *variable) {
  const int64_t size = variable->type->size, least = size > 8 ? 128 : 16, most = 4096;
  return variable->alignment > least && (variable->alignment > size || variable->alignment > most);
}

/* By a call that has a contract, which does not say so. */
static bool is_set_by_library(const struct variable *variable) {
  static const char *const names[] = {"error_message_count", "tzname", "timezone", "daylight"};
  return variable->is_from_system && IS_AMONG(variable->name, names);
}

static void check_variable(struct walker *walker, const struct variable *variable) {
  if (is_set_by_library(variable))
    object_here(walker, "the library may change '%s'", variable->name);
  else if (variable->is_thread_local)
    object_here(walker, "'%s' is thread-local", variable->name);
  else if (variable->has_hidden_uses && is_local(variable))
    object_here(walker, "'%s' has a cleanup", variable->name);
  else if (is_overaligned(variable) && !is_const(variable->type))
    object_here(walker, "'%s' may be aligned to more than its size", variable->name);
}

struct resource *variable_resource(struct walker *walker, const struct variable *variable) {
  check_variable(walker, variable);
  const enum resource_kind kind = kind_of_variable(walker, variable);
  if (kind == RESOURCE_VARIABLE && !is_local(variable) && is_const(variable->type) &&
      !may_hold_pointer(variable->type) && !is_nameable(walker, variable))
    return constant_resource(walker);
  const struct variable *key = canonical_variable(walker->provenance, variable);
  const size_t count = walker->survey->resources.count;
  struct resource *resource =
      find_resource(walker, key, kind == RESOURCE_TEMPORARY ? walker->activation : NULL,
                    (struct resource){kind, variable->name, variable->type, .variable = variable});
  if (walker->survey->resources.count > count && kind == RESOURCE_VARIABLE) {
    resource->is_nameable = is_nameable(walker, variable);
    APPEND(walker->arena, &resource->origins,
           (struct origin){ORIGIN_VARIABLE, key, variable->type->size, false});
    if (!resource->is_nameable || variable->type->is_volatile)
      fix_in_place(walker, resource,
                   resource->is_nameable ? "it is volatile" : "the loop's function cannot name it");
  }
  if (resource->is_addressed && is_in_recursion(walker->activation))
    discover(walker, &resource->is_plural);
  if (kind == RESOURCE_VARIABLE && walker->activation)
    note_incident(walker, (struct incident){.kind = INCIDENT_MENTIONS, .resource = resource});
  return resource;
}

/* ---- What pointers lead to when the loop starts ---- */

static const char *member_name(struct arena *arena, const struct type *type, int64_t offset) {
  if (type && type->kind == TYPE_ARRAY && type->element->size > 0)
    return format(arena, "[%ld]%s", offset / type->element->size,
                  member_name(arena, type->element, offset % type->element->size));
  if (type)
    EACH (field, type->fields)
      if (field->offset <= 8 * offset && 8 * offset < field->offset + field->width)
        return format(arena, ".%s%s", field->name,
                      member_name(arena, field->type, offset - field->offset / 8));
  return "";
}

/* A pointee goes by the name of its pointer, and pixels by that of their image. */
static const char *pointee_name(struct arena *arena, const struct resource *holder,
                                int64_t offset) {
  const char *member = member_name(arena, holder->type, offset);
  if (holder->kind != RESOURCE_POINTEE)
    return format(arena, "%s%s", holder->name, member);
  return *member == '.' ? format(arena, "%s->%s", holder->name, member + 1)
                        : format(arena, "%s[%ld]", holder->name, offset / address_type->size);
}

/* A chain, such as a list, would have no end. */
static bool can_follow(const struct resource *holder, const char *key) {
  int length = 0;
  for (const struct resource *outer = holder; outer->holder; outer = outer->holder)
    if (++length == PATH_LIMIT || equal(outer->holder_key, key))
      return false;
  return holder->is_nameable;
}

/* A variable that is surely unset leads nowhere. */
static bool is_unset(const struct walker *walker, const struct variable *variable) {
  const struct statement *loop = walker->loop->loop;
  if (!variable || variable->storage != STORAGE_AUTOMATIC)
    return false;
  if (holds(loop, variable->declaration))
    return true;
  for (const struct statement *outer = loop->parent; outer; outer = outer->parent)
    if ((outer->expression && expression_mentions(outer->expression, variable)) ||
        (outer->kind == STATEMENT_LOOP && !holds(last_child(outer), variable->declaration)))
      return false;
  EACH (statement, walker->loop->function->statements)
    if ((*statement)->kind == STATEMENT_LABEL
            ? (*statement)->number < loop->number
            : (*statement)->last < loop->number && mentions(*statement, variable))
      return false;
  return !variable->initializer;
}

static void add_functions(struct walker *walker, struct resources *targets, const char *key) {
  const struct origins origins = origins_in(walker->provenance, key);
  EACH (origin, origins)
    if (origin->kind == ORIGIN_FUNCTION)
      add_target(walker, targets, function_resource(walker, origin->subject));
    else if (origin->kind == ORIGIN_UNKNOWN)
      add_target(walker, targets, unknown_resource(walker));
}

void add_initial_targets(struct walker *walker, struct resources *targets, struct resource *holder,
                         const struct formula *offset, const struct type *type, const char *key) {
  if (holder->kind > RESOURCE_MANY || is_unset(walker, holder->variable))
    return;
  if (type->element->kind == TYPE_FUNCTION) {
    add_functions(walker, targets, key);
    return;
  }
  const struct type *ring = holder->variable ? holder->type : void_type;
  if (!(offset && !latest_symbol(offset)) && ring->kind == TYPE_ARRAY &&
      ring->element->kind == TYPE_POINTER && ring->size > 0 &&
      part_count(ring) <= RING_LIMIT) { /* as in frames[i % 2] */
    for (int64_t element = 0; element < ring->size; element += type->size)
      add_initial_targets(walker, targets, holder, formula_of(walker, element), type, key);
    return;
  }
  const bool is_pixels = key == PIXELS_HOLDER;
  struct resource model = {RESOURCE_MANY, .type = type->element, .holder_key = key};
  if (as_number(offset, &model.offset) && can_follow(holder, key) && !(is_pixels && model.offset))
    model = (struct resource){RESOURCE_POINTEE,       .type = model.type, .holder = holder,
                              .offset = model.offset, .holder_key = key,  .is_nameable = true,
                              .is_pixels = is_pixels};
  else
    model.offset = 0;
  const size_t count = walker->survey->resources.count;
  struct resource *target = find_resource(
      walker, model.holder || is_pixels ? (const void *)holder : interned(walker, key), NULL,
      model);
  if (walker->survey->resources.count > count) {
    target->origins = is_pixels ? holder->origins : origins_in(walker->provenance, key);
    target->name = is_pixels || !model.holder ? holder->name
                                              : pointee_name(walker->arena, holder, model.offset);
    if (!model.holder)
      fix_in_place(walker, target, "it is one of several that only the run tells apart");
  }
  add_target(walker, targets, target);
}
