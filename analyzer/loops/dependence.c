/* isl decides what is affine. It cannot express y * w, so each such stride is given a dimension of
 * its own. That is only a guess about the sizes, which the guard then tests with real numbers. */
#include "analyzer/loops/dependence.h"

#include <isl/ctx.h>
#include <isl/options.h>
#include <isl/set.h>
#include <string.h>

enum { ISL_OPERATION_LIMIT = 200000 };

/* The first access's offset less the second's. */
struct question {
  struct algebra *algebra;
  struct occurrence sides[2];
  int depth; /* what changes only in loops above this depth is the same for both */
  struct assumptions assumptions;
  struct polynomial own[2], shared;
  struct weft_range goal; /* the differences at which they overlap */
};

void close_prover(struct prover *prover) {
  if (prover->isl)
    isl_ctx_free(prover->isl);
  prover->isl = NULL;
}

static struct polynomial expand_on(struct question *question, size_t side, const struct term *term,
                                   const struct leader *lead) {
  return expand(&(struct expansion){question->algebra, question->sides[side].access->facts,
                                    &question->assumptions, lead},
                term);
}

static bool is_common(const struct question *question, const struct term *atom) {
  return !atom || atom->depth < question->depth;
}

/* `leads` has one for each side, or is NULL. */
static void subtract_offsets(struct question *question, const struct leader *leads) {
  question->shared = (struct polynomial){0};
  for (size_t side = 0; side < 2; side++) {
    const struct occurrence occurrence = question->sides[side];
    const struct polynomial offset =
        expand_on(question, side, occurrence.access->at.offset, leads ? &leads[side] : NULL);
    question->own[side] = (struct polynomial){0};
    EACH (each, offset) {
      struct monomial monomial = *each;
      monomial.coefficient = side ? (int64_t)-(uint64_t)monomial.coefficient : monomial.coefficient;
      add_monomial(question->algebra->arena,
                   is_common(question, monomial.atom) ? &question->shared : &question->own[side],
                   monomial);
    }
  }
}

/* ---- For isl ---- */

struct system {
  struct question *question;
  struct strings keys; /* of the variables, which are named by their places here */
  struct text constraints;
  struct {
    LIST(struct dimension {
      struct monomial stride; /* only its factors count */
      struct text sum;
    });
  } dimensions; /* the first has no stride */
};

static const char *factors_key(struct arena *arena, const struct term *const *factors) {
  struct text key = {.arena = arena};
  for (size_t index = 0; index < FACTOR_LIMIT && factors[index]; index++)
    text_print(&key, "*%d", factors[index]->id);
  return text_string(&key);
}

static size_t variable_number(struct system *system, const char *key) {
  size_t number = 0;
  while (number < system->keys.count && !equal(system->keys.items[number], key))
    number++;
  if (number == system->keys.count)
    APPEND(system->question->algebra->arena, &system->keys, key);
  return number;
}

static size_t atom_number(struct system *system, size_t side, const struct term *atom);

static void add_product(struct system *system, struct text *sum, size_t side,
                        struct monomial monomial) {
  text_print(sum, " + %ld", monomial.coefficient);
  if (monomial.atom)
    text_print(sum, "*v%zu", atom_number(system, side, monomial.atom));
  else if (monomial.factors[0])
    text_print(sum, "*v%zu", variable_number(system, factors_key(sum->arena, monomial.factors)));
}

/* Adds `left`, and the limit after it, unless the limit is not affine. */
static void add_limit(struct system *system, size_t side, const char *left,
                      const struct term *limit, const struct facts *facts) {
  struct question *question = system->question;
  const struct polynomial terms =
      expand(&(struct expansion){question->algebra, facts, &question->assumptions, NULL}, limit);
  struct text sum = {.arena = question->algebra->arena};
  EACH (monomial, terms)
    if (monomial->atom && monomial->factors[0])
      return;
  EACH (monomial, terms)
    add_product(system, &sum, side, *monomial);
  text_print(&system->constraints, " and %s 0%s", left, text_string(&sum));
}

static size_t atom_number(struct system *system, size_t side, const struct term *atom) {
  struct question *question = system->question;
  struct arena *arena = question->algebra->arena;
  const size_t count = system->keys.count;
  const size_t number = variable_number(
      system, format(arena, "%zu:%d", is_common(question, atom) ? 2 : side, atom->id));
  if (number < count)
    return number;
  const struct weft_range bounds =
      range_of(question->algebra, atom, question->sides[side].access->facts)->sure;
  if (bounds.low > INT32_MIN)
    text_print(&system->constraints, " and v%zu >= %ld", number, bounds.low);
  if (bounds.high < INT32_MAX / 2)
    text_print(&system->constraints, " and v%zu <= %ld", number, bounds.high);
  const struct loop *loop = atom->kind == TERM_COUNTER ? atom->loop : NULL;
  if (loop && loop->trips && loop->pace->kind == TERM_INTEGER)
    add_limit(system, side, format(arena, "%ld*v%zu <", loop->pace->integer, number),
              loop->distance, loop->facts);
  if (atom->kind == TERM_UNKNOWN && atom->type == long_type && atom->operands[1])
    add_limit(system, side, format(arena, "v%zu <=", number), atom->operands[1],
              question->sides[side].access->facts);
  return number;
}

/* Takes a stride's factors out of a product, if it has them all. */
static bool divide(struct monomial *product, const struct monomial *stride) {
  struct monomial rest = {.coefficient = product->coefficient, .atom = product->atom};
  size_t taken = 0, kept = 0;
  for (size_t index = 0; index < FACTOR_LIMIT && product->factors[index]; index++)
    if (product->factors[index] == stride->factors[taken])
      taken++;
    else
      rest.factors[kept++] = product->factors[index];
  if (taken < FACTOR_LIMIT && stride->factors[taken])
    return false;
  *product = rest;
  return true;
}

/* A product belongs to the dimension that leaves it the fewest factors. */
static void place_monomial(struct system *system, size_t side, struct monomial monomial) {
  struct arena *arena = system->question->algebra->arena;
  struct dimension *best = system->dimensions.items;
  struct monomial left = monomial;
  EACH (dimension, system->dimensions) {
    struct monomial rest = monomial;
    size_t count = 0;
    if (!divide(&rest, &dimension->stride))
      continue;
    while (count < FACTOR_LIMIT && rest.factors[count])
      count++;
    if (count < FACTOR_LIMIT && left.factors[count]) {
      best = dimension;
      left = rest;
    }
  }
  if (left.atom && left.factors[0]) {
    APPEND(arena, &system->dimensions, (struct dimension){monomial, {.arena = arena}});
    place_monomial(system, side, monomial);
  } else {
    add_product(system, &best->sum, side, left);
  }
}

static const char *system_text(struct system *system) {
  struct question *question = system->question;
  struct arena *arena = question->algebra->arena;
  APPEND(arena, &system->dimensions, (struct dimension){.sum.arena = arena});
  for (size_t side = 0; side < 2; side++)
    EACH (monomial, question->own[side])
      place_monomial(system, side, *monomial);
  EACH (monomial, question->shared)
    place_monomial(system, 0, *monomial);
  if (question->sides[0].loop) {
    const size_t first = atom_number(system, 0, question->sides[0].loop->counter);
    const size_t second = atom_number(system, 1, question->sides[1].loop->counter);
    text_print(&system->constraints, " and v%zu != v%zu", first, second);
  }
  struct text names = {.arena = arena};
  for (size_t number = 0; number < system->keys.count; number++)
    text_join(&names, ", ", "v%zu", number);
  for (size_t index = 1; index < system->dimensions.count; index++)
    text_print(&system->constraints, " and 0%s = 0",
               text_string(&system->dimensions.items[index].sum));
  return format(arena, "{ [%s] : %ld <= 0%s <= %ld%s }", text_string(&names), question->goal.low,
                text_string(&system->dimensions.items[0].sum), question->goal.high,
                text_string(&system->constraints));
}

static bool has_no_solution(struct prover *prover, const char *text) {
  if (!prover->isl) {
    prover->isl = isl_ctx_alloc();
    isl_options_set_on_error(prover->isl, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(prover->isl, ISL_OPERATION_LIMIT);
  }
  isl_ctx_reset_operations(prover->isl);
  isl_set *set = isl_set_read_from_str(prover->isl, text);
  const bool is_empty = isl_set_is_empty(set) == isl_bool_true;
  isl_set_free(set);
  return is_empty;
}

enum verdict { VERDICT_MEET, VERDICT_APART_IN_ROWS, VERDICT_APART };

static enum verdict ask_isl(struct prover *prover, struct question *question) {
  struct arena *arena = question->algebra->arena;
  struct system system = {.question = question, .constraints.arena = arena};
  subtract_offsets(question, NULL);
  const char *text = system_text(&system);
  bool **answer = (bool **)map_name_slot(arena, &prover->answers, text);
  *answer = *answer ? *answer : NEW(arena, bool, has_no_solution(prover, text));
  if (!**answer)
    return VERDICT_MEET;
  return system.dimensions.count > 1 ? VERDICT_APART_IN_ROWS : VERDICT_APART;
}

/* ---- For the guard ---- */

static void add_multiples(struct question *question, struct separation *test, size_t side,
                          struct polynomial polynomial, const struct term *except) {
  struct algebra *algebra = question->algebra;
  struct terms done = {0};
  EACH (monomial, polynomial) {
    const struct term *atom = monomial->atom;
    if ((atom && atom == except) || CONTAINS(done, atom))
      continue;
    APPEND(algebra->arena, &done, atom);
    APPEND(algebra->arena, &test->terms,
           (struct multiples){stride_of(algebra, polynomial, atom),
                              atom ? range_of(algebra, atom, question->sides[side].access->facts)
                                   : range_between(algebra, 1, 1)});
  }
}

/* How far the lead of one side may be ahead of the other's. */
static const struct range *advance_of(struct question *question, const struct leader leads[2],
                                      size_t side) {
  struct algebra *algebra = question->algebra;
  const struct range *advance =
      leads[0].variable == leads[0].counter
          ? range_of(algebra, leads[0].counter, NULL)
          : RANGE(algebra, subtract,
                  range_of(algebra, leads[side].variable, question->sides[side].access->facts),
                  range_of(algebra, leads[!side].variable, question->sides[!side].access->facts));
  return RANGE(algebra, at_least, advance, range_between(algebra, 1, 1));
}

/* Where both move at one stride, only the distance between their leads matters. */
static struct separation separation_of(struct question *question, const struct leader leads[2],
                                       size_t ahead) {
  struct algebra *algebra = question->algebra;
  const struct term *stride = stride_of(algebra, question->own[0], leads[0].variable);
  const struct term *excess = term_binary(algebra, OPERATOR_ADD, stride,
                                          stride_of(algebra, question->own[1], leads[1].variable));
  const bool is_level = !expand_on(question, 0, excess, NULL).count;
  struct separation test = {.goal = question->goal};
  add_multiples(question, &test, 0, question->shared, NULL);
  for (size_t side = 0; side < 2; side++)
    add_multiples(question, &test, side, question->own[side],
                  is_level ? leads[side].variable : NULL);
  if (is_level)
    APPEND(algebra->arena, &test.terms,
           (struct multiples){
               term_binary(algebra, OPERATOR_MULTIPLY, term_long(algebra, ahead ? -1 : 1), stride),
               advance_of(question, leads, ahead)});
  return test;
}

static bool passes_typically(struct algebra *algebra, const struct separation *test,
                             bool *is_decided) {
  struct weft_multiples *terms =
      NEW_ARRAY(algebra->arena, struct weft_multiples, test->terms.count);
  for (size_t index = 0; index < test->terms.count; index++) {
    const struct multiples multiples = test->terms.items[index];
    terms[index] = (struct weft_multiples){range_of(algebra, multiples.stride, NULL)->typical.low,
                                           multiples.factors->typical};
    *is_decided &= multiples.stride->kind == TERM_INTEGER && multiples.factors->kind == RANGE_FIXED;
  }
  return !weft_may_sum_to(terms, test->terms.count, test->goal);
}

static bool is_same_test(const struct separation *first, const struct separation *second) {
  return first->terms.count == second->terms.count &&
         !memcmp(&first->goal, &second->goal, sizeof first->goal) &&
         (!first->terms.count || !memcmp(first->terms.items, second->terms.items,
                                         first->terms.count * sizeof *first->terms.items));
}

static void add_test(struct arena *arena, struct separations *tests, struct separation test) {
  EACH (earlier, *tests)
    if (is_same_test(earlier, &test))
      return;
  APPEND(arena, tests, test);
}

/* A test is worth making if isl expects it to pass, or if the sizes set the two apart: by one
 * offset that typically does, or by several, as in u[now][i] and u[next][i]. */
static bool leave_to_guard(struct question *question, enum verdict verdict,
                           const struct leader leads[2], struct separations *tests) {
  subtract_offsets(question, leads);
  int offsets = 0;
  EACH (monomial, question->shared)
    offsets += !monomial->atom && monomial->factors[0];
  const struct separation both[] = {separation_of(question, leads, 0),
                                    separation_of(question, leads, 1)};
  bool is_decided = true, passes = true, has_known_strides = true;
  for (size_t index = 0; index < COUNT(both); index++) {
    passes &= passes_typically(question->algebra, &both[index], &is_decided);
    EACH (multiples, both[index].terms)
      has_known_strides &= is_known(multiples->stride);
  }
  const bool is_one_loop = question->sides[0].loop == question->sides[1].loop;
  if (is_decided || !has_known_strides)
    return is_decided && passes;
  if (!(passes && (offsets || verdict != VERDICT_MEET)) &&
      !(is_one_loop && (offsets > 1 || verdict != VERDICT_MEET)))
    return false;
  for (size_t index = 0; index < COUNT(both); index++)
    add_test(question->algebra->arena, tests, both[index]);
  return true;
}

/* ---- Tiles ---- */

/* An index of the access that goes in ones from where the loop has got to; or NULL. */
static const struct term *tile_variable(struct algebra *algebra, struct occurrence occurrence) {
  for (const struct loop *inner = occurrence.access->loop; inner && inner != occurrence.loop;
       inner = inner->parent)
    EACH (carried, inner->carried)
      if (carried->head->kind == TERM_INDUCTION && is_number(carried->step, 1) &&
          term_mentions(algebra, carried->head, occurrence.loop->counter) &&
          term_mentions(algebra, occurrence.access->at.offset, carried->head))
        return carried->head;
  return NULL;
}

/* The last tile is cut short, which the range of its variable shows and that of the counter does
 * not. So the variable leads, if isl proves that no two iterations give it the same value. */
static void find_leads(struct prover *prover, const struct question *question, enum verdict verdict,
                       struct leader leads[2]) {
  struct question about_leads = {.algebra = question->algebra, .depth = question->depth};
  struct memory_access indices[2];
  for (size_t side = 0; side < 2; side++) {
    const struct occurrence occurrence = question->sides[side];
    leads[side] = (struct leader){occurrence.loop->counter, occurrence.loop->counter};
    indices[side] = *occurrence.access;
    indices[side].at.offset = tile_variable(question->algebra, occurrence);
    about_leads.sides[side] = (struct occurrence){&indices[side], occurrence.loop};
  }
  if (verdict != VERDICT_APART_IN_ROWS || !indices[0].at.offset || !indices[1].at.offset ||
      ask_isl(prover, &about_leads) != VERDICT_APART || about_leads.assumptions.count)
    return;
  for (size_t side = 0; side < 2; side++)
    leads[side].variable = indices[side].at.offset;
}

/* ---- Questions ---- */

static bool are_offsets_apart(struct prover *prover, struct occurrence first,
                              struct occurrence second, struct separations *tests) {
  const struct based_bytes *a = &first.access->at, *b = &second.access->at;
  if (weft_is_empty(weft_range_meet(a->bytes->sure, b->bytes->sure)))
    return true;
  struct question question = {.algebra = &prover->trace->code->algebra,
                              .sides = {first, second},
                              .depth = first.loop ? first.loop->depth : 1,
                              .goal = {1 - a->size, b->size - 1}};
  const enum verdict verdict = ask_isl(prover, &question);
  if (verdict != VERDICT_APART) {
    struct leader leads[2];
    if (!tests)
      return false;
    find_leads(prover, &question, verdict, leads);
    if (!leave_to_guard(&question, verdict, leads, tests))
      return false;
  }
  EACH (assumption, question.assumptions)
    add_assumption(question.algebra, &prover->trace->assumptions, *assumption, false);
  return true;
}

/* The guard tests that the rows of a table lie apart, from each other and from the table. */
bool are_apart_across(struct prover *prover, struct occurrence first, struct occurrence second,
                      struct separations *tests) {
  const struct memory_access *a = first.access, *b = second.access;
  if (!a->at.base || !b->at.base)
    return false;
  if (a->at.base != b->at.base || !a->row != !b->row)
    return true;
  return (a->row && are_offsets_apart(prover, (struct occurrence){a->row, first.loop},
                                      (struct occurrence){b->row, second.loop}, tests)) ||
         are_offsets_apart(prover, first, second, tests);
}

bool are_apart(struct prover *prover, const struct memory_access *first,
               const struct memory_access *second) {
  return are_apart_across(prover, (struct occurrence){first, NULL},
                          (struct occurrence){second, NULL}, NULL);
}
