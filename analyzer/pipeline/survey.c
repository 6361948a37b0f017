/* The walk over one iteration, which is repeated until the resources learn nothing more. */
#include "analyzer/pipeline/walk/walker.h"

struct place place_in_loop(struct spot spot) {
  struct place place = spot.place;
  for (const struct inlined_call *inner = spot.activation; inner; inner = inner->caller)
    place = inner->call->place;
  return place;
}

/* ---- Passages ---- */

static void reach_ending(struct walker *walker, int number, struct moment moment) {
  struct iteration_end *ending = &walker->survey->endings[number];
  if (moment.knowledge)
    *ending = (struct iteration_end){
        join_knowledge(walker->arena, ending->knowledge, in_doubt(walker, moment).knowledge),
        walker->survey->contacts.count};
}

static void walk_passage(struct walker *walker, const struct passage *passage) {
  const struct statement *loop = walker->loop->loop;
  walker->spot = (struct spot){passage, .place = loop->place};
  if (passage->statement) {
    walk_statement(walker, passage->statement);
  } else if (passage->role == PASSAGE_STEP) {
    evaluate_quantity(walker, passage->expression);
  } else {
    const struct moments fork = branch_on(walker, passage->expression);
    reach_ending(walker, WEFT_NEVER_BEGAN, fork.no);
    walker->now = fork.yes;
  }
  const int offset = 2 * passage->stage;
  reach_ending(walker, WEFT_CONTINUES + offset, land_leaps(walker, JUMP_CONTINUE, loop));
  reach_ending(walker, passage->role == PASSAGE_BODY ? WEFT_LEAVES + offset : WEFT_NEVER_BEGAN,
               land_leaps(walker, JUMP_BREAK, loop));
}

static void walk_role(struct walker *walker, const struct loop_stage *stage, unsigned role) {
  EACH (passage, stage->passages)
    if (passage->role == role)
      walk_passage(walker, passage);
}

static bool continues_loop(const struct staged_loop *loop) {
  EACH (statement, loop->function->statements)
    if ((*statement)->kind == STATEMENT_GOTO && (*statement)->jump.kind == JUMP_CONTINUE &&
        (*statement)->jump.target == loop->loop)
      return true;
  return false;
}

/* A pointer that the first iteration finds may lead elsewhere, so its bytes stay out of this. */
static const struct knowledge *with_writes_of(struct walker *walker,
                                              const struct knowledge *knowledge,
                                              const struct knowledge *writes) {
  for (; writes && writes->earlier; writes = writes->earlier)
    if (writes->kind == KNOWN_WRITTEN && !writes->resource->pointers.count &&
        !(writes->resource->type && may_hold_pointer(writes->resource->type)))
      knowledge = learn_written(walker->arena, knowledge, writes->resource, writes->range);
  return knowledge;
}

/* Whether its value is a symbol that implies nothing, and so can stand for its first value too. */
static bool has_free_symbol(struct walker *walker, const struct known_cell *cell,
                            const struct known_cell *kept) {
  const struct formula *number =
      cell->type && cell->type->kind == TYPE_INTEGER ? cell->value->number : NULL;
  const struct symbol *symbol = number ? latest_symbol(number) : NULL;
  if (!symbol || symbol->is_steady || (symbol->is_natural && cell->type->is_signed) ||
      cell->value->targets.count || !outlasts_iteration(cell->resource) || find_cell(kept, cell))
    return false;
  for (; kept; kept = kept->next)
    if (kept->type && same_formula(kept->value->number, number))
      return false;
  return same_formula(number, symbol_formula(walker->arena, symbol));
}

/* The first iteration has no moved statements before it, but nor can it meet stale bytes. So what
 * those statements write counts as written there too, by the counts and statuses that they leave.
 */
static struct moment join_first_iteration(struct walker *walker, struct moment first,
                                          struct moment later) {
  struct moment joined = join_moments(walker, first, later);
  if (!first.knowledge || !later.knowledge)
    return joined;
  joined.knowledge = with_writes_of(walker, joined.knowledge, later.knowledge);
  for (const struct known_cell *cell = later.cells; cell; cell = cell->next)
    if (has_free_symbol(walker, cell, joined.cells)) {
      struct quantity value = {.number = cell->value->number};
      for (enum sign sign = 0; sign < SIGN_COUNT; sign++)
        value.by_sign[sign] = with_writes_of(walker, joined.knowledge, cell->value->by_sign[sign]);
      joined.cells = NEW(walker->arena, struct known_cell, joined.cells, cell->resource,
                         cell->offset, cell->type, keep_quantity(walker, value));
    }
  return joined;
}

/* An invariant, or NULL. The guard can load what the loop's first clause leaves alone. */
static const struct formula *first_value(struct walker *walker, struct resource *counter,
                                         struct moment first) {
  const struct known_cell *cell = find_cell(
      first.cells, &(struct known_cell){NULL, counter, formula_of(walker, 0), counter->type, NULL});
  if (cell)
    return is_invariant_formula(cell->value->number) ? cell->value->number : NULL;
  return counter->is_nameable && walker->loop->loop->children.count == 1
             ? invariant_symbol(walker, (struct symbol){.type = counter->type, .resource = counter})
             : NULL;
}

/* What an earlier walk has seen counting gets a symbol for its value in this iteration. */
static void name_counters(struct walker *walker, struct moment first) {
  EACH (each, walker->survey->resources) {
    struct resource *resource = *each;
    if (!resource->counts || resource->merged || !walker->now.knowledge)
      continue;
    const struct quantity *value = any_quantity(walker, resource->type);
    forget_cells(walker, resource);
    poke(walker, pointer_at(walker, resource), resource->type, value);
    resource->counter = latest_symbol(value->number);
    if (!resource->may_fall)
      assume_at_most(walker, first_value(walker, resource, first), value->number);
  }
}

static void walk_prologue(struct walker *walker, const struct loop_stage *stage, bool is_first) {
  const struct moment entry = walker->now;
  walk_role(walker, stage, PASSAGE_START);
  const struct moment first = in_doubt(walker, walker->now);
  const bool may_skip = continues_loop(walker->loop) || !is_first;
  walker->now = entry;
  walk_role(walker, stage, PASSAGE_MOVED);
  if (may_skip)
    walker->now = join_moments(walker, in_doubt(walker, entry), walker->now);
  walk_role(walker, stage, PASSAGE_STEP);
  if (!walker->loop->loop->loop.tests_first)
    walk_role(walker, stage, PASSAGE_TEST);
  walker->now = may_skip || !walker->loop->motion.count || walker->loop->motion.stage
                    ? join_moments(walker, first, walker->now)
                    : join_first_iteration(walker, first, walker->now);
  if (is_first)
    name_counters(walker, first);
}

/* The clauses speak for the test too, which belongs to the first stage. */
static void walk_stage(struct walker *walker, const struct loop_stage *stage) {
  walk_prologue(walker, stage, stage == walker->loop->stages.items);
  const bool tests_first = walker->loop->loop->loop.tests_first;
  bool is_vouched = false;
  EACH (passage, stage->passages)
    if (passage->role == PASSAGE_BODY || (passage->role == PASSAGE_TEST && tests_first)) {
      walker->spot = (struct spot){passage, .place = stage->place};
      if (!is_vouched)
        apply_sections(walker, stage->clauses, false);
      is_vouched = true;
      walk_passage(walker, passage);
    }
  if (is_vouched)
    apply_sections(walker, stage->clauses, true);
  if (walker->leaps.count) {
    walker->now = walker->leaps.items[0].moment;
    walker->spot.place = walker->leaps.items[0].target->place;
    object_here(walker, "a 'goto' leads here from another stage");
    walker->leaps.count = 0;
  }
}

static void walk_iteration(struct walker *walker) {
  struct loop_survey *survey = walker->survey;
  *survey = (struct loop_survey){.resources = survey->resources, .relied_on = survey->relied_on};
  EACH (resource, survey->resources)
    (*resource)->sizes.count = (*resource)->demands.count = 0;
  walker->now = (struct moment){NULL, &NO_KNOWLEDGE};
  walker->has_learnt = false;
  walker->risky_stages = ~0UL; /* the limits are no part of the loop */
  walker->spot = (struct spot){&(struct passage){0}, .place = walker->loop->loop->place};
  find_limits(walker);
  survey->contacts.count = walker->risky_stages = 0;
  walker->now.cells = NULL;
  EACH (stage, walker->loop->stages)
    walk_stage(walker, stage);
  reach_ending(walker, WEFT_GOES_ON, walker->now);
  EACH (contact, survey->contacts)
    if (contact->resource->counts && contact->kind == CONTACT_WRITES && contact->step <= 0 &&
        contact->spot.passage->role != PASSAGE_START)
      discover(walker, &contact->resource->may_fall);
}

/* ---- Aliases that the guard cannot test for ---- */

static void merge(struct walker *walker, struct resource *group, struct resource *member) {
  member->merged = group;
  EACH (origin, member->origins)
    APPEND(walker->arena, &group->origins, *origin);
  EACH (pointer, member->pointers)
    APPEND(walker->arena, &group->pointers,
           (struct stored_pointer){ALL_BYTES, pointer->target, false, NULL});
  walker->has_learnt = true;
}

static struct resource *new_group(struct walker *walker, struct resource *member) {
  struct resource *group =
      find_resource(walker, member, member,
                    (struct resource){RESOURCE_MANY, member->name,
                                      .fixed = {walker->loop->loop->place,
                                                .reason = "other pointers may lead to it"}});
  merge(walker, group, member);
  return group;
}

static struct origins origins_of_resource(struct walker *walker, const struct resource *resource) {
  struct origins origins = resource->origins;
  const struct variable *stream = map_find_name(&walker->provenance->externals, resource->name);
  if (resource->kind == RESOURCE_STANDARD)
    APPEND(walker->arena, &origins, OTHER_ORIGIN(stream ? (const void *)stream : resource));
  return origins;
}

static void merge_aliases(struct walker *walker) {
  struct resources touched = {0};
  EACH (contact, walker->survey->contacts)
    if (contact->resource->kind <= RESOURCE_MANY || contact->resource->kind == RESOURCE_STANDARD)
      add_target(walker, &touched, contact->resource);
  EACH (one, touched)
    EACH (other, touched) {
      if (one == other || (*one)->is_nameable || (*one)->merged || (*other)->merged ||
          (*one)->is_stream != (*other)->is_stream ||
          !((*one)->written.count || (*other)->written.count || (*one)->is_stream) ||
          !may_coincide(walker->provenance, (*one)->origins, origins_of_resource(walker, *other)))
        continue;
      merge(walker, (*one)->kind == RESOURCE_MANY ? *one : new_group(walker, *one), *other);
    }
}

struct loop_survey *survey_loop(struct arena *arena, struct effects *effects,
                                struct provenance *provenance, const struct staged_loop *loop) {
  struct walker walker = {arena, effects, provenance, loop,
                          .survey = NEW_ARRAY(arena, struct loop_survey, 1)};
  do {
    walk_iteration(&walker);
    if (!walker.has_learnt)
      merge_aliases(&walker);
  } while (walker.has_learnt && !walker.survey->objection.reason);
  return walker.survey;
}
