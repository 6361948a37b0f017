/* Loops inside a stage. Trial trips, with a symbol in each cell that changes, go on until they
 * confirm what they assumed. The last shows which cells step evenly, and which move over bytes that
 * each trip writes. One more trip, on those forms, then stands for all. */
#include "analyzer/pipeline/walk/walker.h"

/* Bytes that every trip writes between a cell's value and its next one. */
struct sweep {
  const struct resource *resource;
  struct linear_form position;
  bool descends;
};

/* What the trips do to a cell that is known before the loop. */
struct variation {
  const struct known_cell *entry;
  bool is_lost, changes;
  struct quantity shape;            /* its targets and its member */
  struct formulas floors, ceilings; /* the bounds that no trial has refuted */
  const struct quantity *head;      /* in the latest trip */
  const struct formula *step;       /* or NULL */
  struct {
    LIST(struct sweep);
  } sweeps;
};

struct study {
  struct walker *walker;
  const struct statement *loop;
  struct moment entry;
  int age; /* of the first symbol that the loop makes */
  struct {
    LIST(struct variation);
  } variations;
  struct symbol *counter;      /* of trips; NULL in a trial */
  const struct formula *trips; /* if the test bounds the counter */
  bool has_one_test;
  const struct knowledge *at_body;
};

/* ---- One trip ---- */

static const struct formula *head_number(const struct study *study,
                                         const struct variation *variation) {
  struct walker *walker = study->walker;
  if (study->counter && variation->step)
    return evaluate_form(walker->arena,
                         (struct linear_form){variation->step, variation->entry->value->number},
                         symbol_formula(walker->arena, study->counter));
  return symbol_formula(walker->arena, new_symbol(walker, false));
}

/* However a cell has moved, each position between its first and its present value lay in some trip.
 */
static void learn_sweeps(struct walker *walker, const struct variation *variation) {
  EACH (sweep, variation->sweeps) {
    const struct formula *first =
        evaluate_form(walker->arena, sweep->position, variation->entry->value->number);
    const struct formula *present =
        evaluate_form(walker->arena, sweep->position, variation->head->number);
    walker->now.knowledge = learn_written(walker->arena, walker->now.knowledge, sweep->resource,
                                          sweep->descends ? (struct byte_range){present, first}
                                                          : (struct byte_range){first, present});
  }
}

static void enter_head(struct study *study) {
  struct walker *walker = study->walker;
  walker->now = (struct moment){NULL, study->entry.knowledge};
  for (size_t index = study->variations.count; index--;) {
    struct variation *variation = &study->variations.items[index];
    const struct known_cell *entry = variation->entry;
    if (variation->is_lost)
      continue;
    variation->head = entry->value;
    if (variation->changes) {
      variation->shape.number = head_number(study, variation);
      variation->head = keep_quantity(walker, variation->shape);
      EACH (floor, variation->floors)
        assume_at_most(walker, *floor, variation->head->number);
      EACH (ceiling, variation->ceilings)
        assume_at_most(walker, variation->head->number, *ceiling);
      learn_sweeps(walker, variation);
    }
    walker->now.cells = NEW(walker->arena, struct known_cell, walker->now.cells, entry->resource,
                            entry->offset, entry->type, variation->head);
  }
}

/* Looks among what the test has taught for a bound on the counter. */
static void find_trips(struct study *study, const struct knowledge *before) {
  struct walker *walker = study->walker;
  const struct knowledge *known = walker->now.knowledge;
  for (; study->counter && known && known->length > before->length; known = known->earlier) {
    const struct linear_form form = linear_in(walker->arena, known->range.low, study->counter);
    int64_t weight;
    if (known->kind == KNOWN_FACT && as_number(form.factor, &weight) && weight < 0 &&
        is_older_than(form.rest, study->age)) {
      study->trips = plus_number(walker->arena, form.rest, 1);
      study->has_one_test = weight == -1;
      assume_at_most(walker, formula_of(walker, 0), form.rest);
    }
  }
}

static struct moment pass_test(struct study *study) {
  struct walker *walker = study->walker;
  const struct knowledge *before = walker->now.knowledge;
  if (!study->loop->expression || !before)
    return (struct moment){0};
  const struct moments fork = branch_on(walker, study->loop->expression);
  walker->now = fork.yes;
  find_trips(study, before);
  if (study->counter && fork.yes.knowledge && fork.no.knowledge)
    study->counter->is_steady &= part_steadily(fork.yes.knowledge, before) &&
                                 part_steadily(fork.no.knowledge, before) &&
                                 !any_subexpression(study->loop->expression, is_any_call, NULL);
  return fork.no;
}

/* Returns the moment at which the test fails, and leaves the walker at the next trip's head. */
static struct moment make_trip(struct study *study) {
  struct walker *walker = study->walker;
  const struct statement *loop = study->loop;
  enter_head(study);
  struct moment exit = loop->loop.tests_first ? pass_test(study) : (struct moment){0};
  study->at_body = walker->now.knowledge;
  walk_statement(walker, last_child(loop));
  walker->now = join_moments(walker, walker->now, land_leaps(walker, JUMP_CONTINUE, loop));
  if (loop->loop.step)
    evaluate_quantity(walker, loop->loop.step);
  return loop->loop.tests_first ? exit : pass_test(study);
}

/* ---- Trials ---- */

static bool keep_bounds(struct walker *walker, struct formulas *bounds,
                        const struct formula *number, bool are_floors) {
  size_t kept = 0;
  EACH (bound, *bounds)
    if (are_floors ? proves_at_most(prover_of(walker), *bound, number)
                   : proves_at_most(prover_of(walker), number, *bound))
      bounds->items[kept++] = *bound;
  const bool keeps_all = kept == bounds->count;
  bounds->count = kept;
  return keeps_all;
}

/* A cell may stay on one side of its first value, and short of the end of a string. */
static void guess_bounds(const struct study *study, struct variation *variation) {
  struct walker *walker = study->walker;
  const struct proof prover = {walker->arena, study->entry.knowledge, NULL};
  const struct formula *first = variation->entry->value->number;
  if (!first)
    return;
  APPEND(walker->arena, &variation->floors, first);
  APPEND(walker->arena, &variation->ceilings, first);
  if (latest_symbol(first) && proves_natural(prover, first))
    APPEND(walker->arena, &variation->floors, formula_of(walker, 0));
  for (const struct known_cell *cell = study->entry.cells; cell; cell = cell->next)
    if (!cell->type && proves_at_most(prover, first, cell->offset))
      APPEND(walker->arena, &variation->ceilings, cell->offset);
}

static const struct known_cell *next_cell(const struct walker *walker,
                                          const struct variation *variation) {
  const struct known_cell *next = find_cell(walker->now.cells, variation->entry);
  return next && next->type && plain_type(next->type) != plain_type(variation->entry->type) ? NULL
                                                                                            : next;
}

/* Returns whether a cell that is still there has kept to what was assumed. */
static bool confirm(const struct study *study, struct variation *variation) {
  struct walker *walker = study->walker;
  const struct known_cell *next = next_cell(walker, variation);
  if (!next || next->value == variation->head)
    return true;
  bool holds_true = variation->changes;
  if (!variation->changes) {
    variation->changes = true;
    variation->shape =
        (struct quantity){.targets = variation->head->targets, .member = variation->head->member};
    guess_bounds(study, variation);
  }
  struct quantity *shape = &variation->shape;
  const size_t count = shape->targets.count;
  EACH (target, next->value->targets)
    add_target(walker, &shape->targets, *target);
  if (shape->member.high && (shape->member.low != next->value->member.low ||
                             shape->member.high != next->value->member.high)) {
    shape->member = (struct hull){0};
    holds_true = false;
  }
  holds_true &= keep_bounds(walker, &variation->floors, next->value->number, true);
  holds_true &= keep_bounds(walker, &variation->ceilings, next->value->number, false);
  return holds_true && shape->targets.count == count;
}

static void try_sweep(const struct study *study, struct variation *variation, struct sweep sweep,
                      const struct formula *next) {
  struct walker *walker = study->walker;
  const struct formula *here =
      evaluate_form(walker->arena, sweep.position, variation->head->number);
  const struct formula *there = evaluate_form(walker->arena, sweep.position, next);
  if (!is_older_than(sweep.position.factor, study->age) ||
      equals_number(sweep.position.factor, 0) || !is_older_than(sweep.position.rest, study->age) ||
      (sweep.descends ? proves_at_most(prover_of(walker), here, there)
                      : proves_at_most(prover_of(walker), there, here)))
    return;
  if (proves_written(prover_of(walker), walker->now.knowledge, sweep.resource,
                     sweep.descends ? (struct byte_range){there, here}
                                    : (struct byte_range){here, there}))
    APPEND(walker->arena, &variation->sweeps, sweep);
}

static void find_motion(const struct study *study, struct variation *variation) {
  struct walker *walker = study->walker;
  struct arena *arena = walker->arena;
  const struct symbol *head = latest_symbol(variation->head->number);
  const struct formula *next = find_cell(walker->now.cells, variation->entry)->value->number;
  const struct formula *step = add_multiple(arena, next, -1, variation->head->number);
  variation->step =
      is_older_than(step, study->age) && variation->entry->value->number ? step : NULL;
  const struct knowledge *common = common_knowledge(walker->now.knowledge, study->entry.knowledge);
  for (const struct knowledge *known = walker->now.knowledge; known != common;
       known = known->earlier)
    if (known->kind == KNOWN_WRITTEN) {
      try_sweep(study, variation,
                (struct sweep){known->resource, linear_in(arena, known->range.low, head), false},
                next);
      try_sweep(study, variation,
                (struct sweep){known->resource, linear_in(arena, known->range.high, head), true},
                next);
    }
}

/* It leaves no trace but what the resources learn. */
static bool make_trial(struct study *study) {
  struct walker *walker = study->walker;
  struct loop_survey *survey = walker->survey;
  const size_t leaps = walker->leaps.count;
  const unsigned long risky_stages = walker->risky_stages;
  const size_t contacts = survey->contacts.count, incidents = survey->incidents.count;
  const size_t requirements = survey->requirements.count;
  make_trip(study);
  bool is_confirmed = true;
  EACH (variation, study->variations)
    if (walker->now.knowledge && !variation->is_lost)
      is_confirmed &= confirm(study, variation);
  const bool is_general = is_confirmed; /* a trip on first values may lose what others keep */
  EACH (variation, study->variations)
    if (is_general && walker->now.knowledge && !variation->is_lost &&
        !next_cell(walker, variation)) {
      variation->is_lost = true;
      is_confirmed = false;
    }
  EACH (variation, study->variations)
    if (is_confirmed && walker->now.knowledge && variation->changes && !variation->is_lost)
      find_motion(study, variation);
  survey->contacts.count = contacts;
  survey->incidents.count = incidents;
  survey->requirements.count = is_confirmed ? survey->requirements.count : requirements;
  walker->leaps.count = leaps;
  walker->risky_stages = risky_stages;
  return is_confirmed;
}

/* ---- After the loop ---- */

/* What each trip of a steady loop writes is the same in every iteration of the pipeline. */
static void learn_patterns(const struct study *study, struct moment *exit) {
  struct walker *walker = study->walker;
  const struct knowledge *common = common_knowledge(walker->now.knowledge, study->at_body);
  for (const struct knowledge *known = walker->now.knowledge; known != common;
       known = known->earlier) {
    struct knowledge pattern = *known;
    if (known->kind == KNOWN_PATTERN && --pattern.open_loops == walker->loop_depth)
      exit->knowledge = learn(walker->arena, exit->knowledge, pattern);
  }
}

/* The data decide which trip is the last, so nothing that comes out of it is steady. */
static void doubt_last_trip(const struct study *study, size_t first_leap) {
  struct walker *walker = study->walker;
  for (size_t age = (size_t)study->age; age < walker->symbols.count; age++)
    walker->symbols.items[age]->is_steady = false;
  for (size_t index = first_leap; index < walker->leaps.count; index++)
    walker->leaps.items[index].moment = in_doubt(walker, walker->leaps.items[index].moment);
}

/* With the exact number of trips, a pointer that runs through nested loops steps evenly. */
static void count_trips(const struct study *study, struct moment *exit) {
  struct walker *walker = study->walker;
  struct arena *arena = walker->arena;
  int stepping = 0;
  EACH (variation, study->variations)
    stepping += variation->step && !variation->is_lost;
  const struct proof prover = {arena, study->entry.knowledge,
                               stepping > 1 ? &walker->survey->requirements : NULL};
  if (!study->has_one_test || study->loop->expression->kind != EXPRESSION_BINARY ||
      !proves_at_most((struct proof){arena, exit->knowledge, NULL}, study->trips,
                      symbol_formula(arena, study->counter)) ||
      !proves_natural(prover, study->trips))
    return;
  exit->knowledge =
      learn_at_most(arena, exit->knowledge, symbol_formula(arena, study->counter), study->trips);
  const struct known_cell *cells = NULL;
  for (const struct known_cell *cell = exit->cells; cell; cell = cell->next) {
    struct known_cell *copy = arena_copy(arena, cell, sizeof *cell);
    if (cell->type && cell->value->number && latest_symbol(cell->value->number) == study->counter)
      copy->value = keep_quantity(
          walker, (struct quantity){
                      evaluate_form(arena, linear_in(arena, cell->value->number, study->counter),
                                    study->trips),
                      cell->value->targets, .member = cell->value->member});
    copy->next = cells;
    cells = copy;
  }
  exit->cells = cells;
}

void walk_inner_loop(struct walker *walker, const struct statement *loop) {
  if (loop->children.count > 1)
    walk_statement(walker, loop->children.items[0]);
  if (!walker->now.knowledge)
    return;
  struct study study = {walker, loop, walker->now, .age = (int)walker->symbols.count};
  const bool repeats = loop->loop.tests_first || loop->expression->kind != EXPRESSION_INTEGER ||
                       loop->expression->integer;
  for (const struct known_cell *cell = walker->now.cells; cell; cell = cell->next)
    APPEND(walker->arena, &study.variations, (struct variation){.entry = cell});
  walker->loop_depth += repeats;
  while (repeats && !make_trial(&study))
    continue;
  study.counter = new_symbol(walker, true);
  study.counter->is_steady = loop->loop.tests_first;
  const size_t leap_count = walker->leaps.count;
  struct moment exit = make_trip(&study);
  walker->loop_depth -= repeats;
  if (repeats && !study.trips)
    note_risk(walker);
  if (repeats && (!study.counter->is_steady || walker->leaps.count > leap_count))
    doubt_last_trip(&study, leap_count);
  if (exit.knowledge && walker->now.knowledge && study.counter->is_steady)
    learn_patterns(&study, &exit);
  if (exit.knowledge && loop->loop.tests_first)
    count_trips(&study, &exit);
  walker->now = join_moments(walker, exit, land_leaps(walker, JUMP_BREAK, loop));
}
