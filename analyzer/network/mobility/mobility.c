#include "analyzer/network/mobility.h"

#include "analyzer/network/machine/world.h"
#include "analyzer/network/mobility/inspection.h"

void tie_down(struct inspection *inspection, enum tie tie, struct place place, const char *pattern,
              ...) {
  if (tie >= inspection->tie)
    return;
  inspection->tie = tie;
  inspection->mobility->obstacle = FORMATTED(inspection->arena, pattern);
  inspection->mobility->place = place;
}

bool holds_pointers(const struct type *type) {
  EACH (field, type->fields)
    if (holds_pointers(field->type))
      return true;
  return type->kind == TYPE_ARRAY ? holds_pointers(type->element) : type->kind == TYPE_POINTER;
}

/* A struct that is passed whole is a copy, and a DOL process reaches only its own state. */
static bool is_own(const struct process_kind *kind, struct lead lead) {
  return lead.kind == ROOT_PARAMETER &&
         (kind->init ||
          (!lead.loads && is_aggregate(kind->function->parameters.items[lead.position]->type)));
}

static void judge_deed(struct inspection *inspection, const struct deed *deed) {
  if (deed->usage & USAGE_OF_CHANNEL || is_own(inspection->kind, deed->lead))
    return;
  if (deed->lead.kind == ROOT_STATE)
    tie_down(inspection, TIE_WRITE, deed->place, "this uses the state of %s", deed->lead.state);
  else if (deed->lead.kind == ROOT_UNKNOWN)
    tie_down(inspection, TIE_OTHER, deed->place, "this follows a pointer that Weft cannot trace");
  else if (deed->usage & USAGE_WRITES)
    tie_down(inspection, TIE_WRITE, deed->place, "%sthis writes memory that outlives it",
             deed->usage & USAGE_IS_LOOSE ? "Weft cannot rule out that " : "");
  else if (deed->usage & USAGE_IS_LOOSE && !(inspection->kind->conduct->habits & HABIT_RECURSES))
    tie_down(inspection, TIE_OTHER, deed->place,
             "this reads memory that is volatile, atomic or of an extended type");
}

static bool may_keep_state(const struct expression *expression, void *context) {
  struct inspection *inspection = context;
  const struct variable *variable =
      expression->kind == EXPRESSION_VARIABLE ? expression->variable : NULL;
  const bool keeps = variable ? !is_local(variable) && !variable->is_from_system &&
                                    !is_const(variable->type) && holds_pointers(variable->type)
                              : expression->kind == EXPRESSION_FUNCTION &&
                                    equal(expression->function->name, "on_exit");
  if (keeps)
    tie_down(inspection, TIE_WRITE, expression->place,
             "its init may let other code at its state here");
  return keeps;
}

/* The state is not sent back. */
static void judge_init(struct inspection *inspection, const struct function *init) {
  any_expression(init->body, may_keep_state, inspection);
  EACH (store, conduct_of(inspection->conducts, init)->stores)
    if (store->place.kind == ROOT_GLOBAL && store->pointer.kind == ROOT_PARAMETER)
      tie_down(inspection, TIE_WRITE, init->place, "its init lets other code at its state");
}

static bool sends(const struct process_kind *kind) {
  EACH (deed, kind->conduct->deeds)
    if (deed->usage & USAGE_SENDS)
      return true;
  return false;
}

/* Only a process that sends can make sure that its write comes before another's read. */
static void judge_sharing(struct inspection *inspection, const struct network *network) {
  const struct map *exposures = &network->world->exposures;
  const struct exposure *own = map_find_address(exposures, inspection->kind->function);
  if (own && own->clash.file)
    tie_down(inspection, TIE_WRITE, own->clash, "another process may write what this reads");
  for (size_t number = 0; own && number < network->processes.count; number++) {
    const struct process_kind *kind = network->processes.items[number].kind;
    const struct exposure *other = map_find_address(exposures, kind->function);
    if (!other || other == own || !other->write.file || !sends(kind))
      continue;
    const struct place place = other->foreign_write.file ? own->read : own->foreign_read;
    if (place.file)
      tie_down(inspection, TIE_WRITE, place,
               "Weft cannot tell what this reads from what '%s' writes", kind->name);
  }
}

struct mobility *judge_mobility(struct conducts *conducts, const struct process_kind *kind,
                                const struct networks *networks) {
  struct arena *arena = conducts->bounder.effects->arena;
  struct inspection inspection = {conducts, arena,         kind, NEW(arena, struct mobility, 0),
                                  TIE_NONE, .globals = {0}};
  if (!kind->function) {
    tie_down(&inspection, TIE_EFFECT, kind->conduct->blocking, "Weft cannot see its code as C");
    return inspection.mobility;
  }
  inspect_code(&inspection);
  EACH (deed, kind->conduct->deeds)
    judge_deed(&inspection, deed);
  if (kind->conduct->habits & HABIT_ACTS)
    tie_down(&inspection, TIE_OTHER, kind->conduct->blocking,
             "Weft cannot follow all that this does");
  if (kind->init)
    judge_init(&inspection, kind->init);
  EACH (network, *networks)
    judge_sharing(&inspection, *network);
  if (inspection.tie == TIE_NONE)
    list_luggage(&inspection);
  return inspection.mobility;
}
