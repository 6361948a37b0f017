/* A proof takes away the latest symbol by a fact that bounds it, as in Fourier and Motzkin's
 * elimination, until a number is left. */
#include "analyzer/pipeline/knowledge.h"

#include "analyzer/ir/arithmetic.h"

enum { PROOF_STEPS = 120, LEAST_PLAUSIBLE_SIZE = 16, CHAIN_LIMIT = 64, DERIVATION_DEPTH = 2 };

const struct knowledge NO_KNOWLEDGE;

/* ---- Proofs ---- */

static bool is_plainly_natural(const struct formula *formula) {
  for (const struct product *term = formula->terms; term < formula->terms + formula->count;
       term++) {
    if (term->coefficient < 0)
      return false;
    for (const struct symbol *const *factor = term->factors; *factor; factor++)
      if (!(*factor)->is_natural)
        return false;
  }
  return true;
}

/* Invariants are sizes, as a rule. To assume that one is 0 would only put off the failure. */
static bool is_plausible(const struct formula *formula) {
  if (formula->terms[formula->count - 1].coefficient < -INT32_MAX)
    return false;
  for (const struct product *term = formula->terms; term < formula->terms + formula->count; term++)
    if (term->coefficient >= (term->factors[0] ? 1 : LEAST_PLAUSIBLE_SIZE))
      return true;
  return false;
}

/* The number by which a fact multiplies the symbol, if that is its latest; otherwise 0. */
static int64_t weight_in(const struct knowledge *fact, const struct symbol *symbol) {
  const struct formula *formula = fact->range.low;
  if (fact->kind != KNOWN_FACT || latest_symbol(formula) != symbol || formula->terms[0].factors[1])
    return 0;
  return formula->terms[0].coefficient;
}

/* The same wherever it stands, if it is in no product. */
static int64_t any_weight_in(struct arena *arena, const struct knowledge *fact,
                             const struct symbol *symbol) {
  int64_t weight = 0;
  if (fact->kind == KNOWN_FACT && latest_symbol(fact->range.low)->age > symbol->age)
    as_number(linear_in(arena, fact->range.low, symbol).factor, &weight);
  return weight;
}

static struct formula *copy_of(struct arena *arena, const struct formula *formula) {
  return arena_copy(arena, formula, sizeof *formula + formula->count * sizeof *formula->terms);
}

/* Among integers, 4 * n - 7 is negative just where n - 2 is. */
static const struct formula *in_lowest_terms(struct arena *arena, const struct formula *formula) {
  int64_t divisor = 0, constant = 0;
  for (const struct product *term = formula->terms; term < formula->terms + formula->count; term++)
    if (term->factors[0])
      divisor = greatest_divisor(divisor, term->coefficient);
    else
      constant = term->coefficient;
  if (divisor <= 1)
    return formula;
  struct formula *lowest =
      copy_of(arena, plus_number(arena, formula, -((constant % divisor + divisor) % divisor)));
  for (size_t index = 0; index < lowest->count; index++)
    lowest->terms[index].coefficient /= divisor;
  return lowest;
}

struct effort {
  int steps;
  bool has_detoured; /* through a fact that brings in a later symbol, as `i < n / 2` does */
};

static bool prove(struct proof prover, const struct formula *formula, struct effort *effort);

static bool apply_facts(struct proof prover, const struct formula *formula,
                        const struct formula *magnitude, int sign, bool detours,
                        struct effort *effort) {
  struct arena *arena = prover.arena;
  const struct symbol *symbol = latest_symbol(formula);
  for (const struct knowledge *fact = prover.knowledge; fact->earlier; fact = fact->earlier) {
    const int64_t weight =
        sign * (detours ? any_weight_in(arena, fact, symbol) : weight_in(fact, symbol));
    if (weight <= 0)
      continue;
    const struct formula *scaled =
        add_multiple(arena, number_formula(arena, weight - 1), weight, formula);
    const struct formula *taken = multiply_formulas(arena, magnitude, fact->range.low);
    if (prove(prover, add_multiple(arena, scaled, -1, taken), effort))
      return true;
  }
  return false;
}

static bool eliminate(struct proof prover, const struct formula *formula, int sign,
                      struct effort *effort) {
  struct arena *arena = prover.arena;
  const struct symbol *symbol = latest_symbol(formula);
  const struct linear_form form = linear_in(arena, formula, symbol);
  const struct formula *magnitude =
      add_multiple(arena, number_formula(arena, 0), sign, form.factor);
  if (!prove(prover, magnitude, effort))
    return false;
  if (apply_facts(prover, formula, magnitude, sign, false, effort) ||
      (sign > 0 && symbol->is_natural && prove(prover, form.rest, effort)))
    return true;
  if (effort->has_detoured || symbol->age < 0)
    return false;
  effort->has_detoured = true;
  const bool is_proved = apply_facts(prover, formula, magnitude, sign, true, effort);
  effort->has_detoured = false;
  return is_proved;
}

static bool prove(struct proof prover, const struct formula *formula, struct effort *effort) {
  if (!formula || is_plainly_natural(formula))
    return formula;
  if (!latest_symbol(formula) || --effort->steps < 0)
    return false;
  formula = in_lowest_terms(prover.arena, formula);
  if (prover.assumed && is_invariant_formula(formula)) {
    if (prove((struct proof){prover.arena, prover.knowledge, NULL}, formula, effort))
      return true;
    if (is_plausible(formula))
      APPEND(prover.arena, prover.assumed, formula);
    return is_plausible(formula);
  }
  const size_t mark = prover.assumed ? prover.assumed->count : 0;
  for (int sign = 1; sign >= -1; sign -= 2) {
    if (eliminate(prover, formula, sign, effort))
      return true;
    if (prover.assumed)
      prover.assumed->count = mark;
  }
  return false;
}

bool proves_natural(struct proof prover, const struct formula *formula) {
  return prove((struct proof){prover.arena, prover.knowledge, NULL}, formula,
               &(struct effort){PROOF_STEPS, false}) ||
         (prover.assumed && prove(prover, formula, &(struct effort){PROOF_STEPS, false}));
}

bool proves_at_most(struct proof prover, const struct formula *small, const struct formula *large) {
  return proves_natural(prover, add_multiple(prover.arena, large, -1, small));
}

static bool starts_by(struct proof prover, const struct formula *low,
                      const struct formula *position) {
  return equals_number(low, 0) || proves_at_most(prover, low, position);
}

/* Each range that starts by the position so far may take it further. */
static bool chain_writes(struct proof prover, const struct knowledge *writes,
                         const struct resource *resource, struct byte_range range) {
  const struct proof strict = {prover.arena, prover.knowledge, NULL};
  const struct knowledge *candidates[CHAIN_LIMIT];
  size_t count = 0;
  for (; writes->earlier && count < CHAIN_LIMIT; writes = writes->earlier)
    if (writes->kind == KNOWN_WRITTEN && writes->resource == resource)
      candidates[count++] = writes;
  for (size_t index = 0; index < count;) {
    const struct byte_range written = candidates[index]->range;
    const bool applies = starts_by(strict, written.low, range.low);
    if (applies && proves_at_most(prover, range.high, written.high))
      return true;
    if (applies && proves_at_most(strict, range.low, written.high)) {
      range.low = written.high;
      candidates[index] = candidates[--count];
      index = 0;
    } else {
      index++;
    }
  }
  return false;
}

bool proves_written(struct proof prover, const struct knowledge *writes,
                    const struct resource *resource, struct byte_range range) {
  const struct proof strict = {prover.arena, prover.knowledge, NULL};
  return proves_at_most(strict, range.high, range.low) ||
         chain_writes(strict, writes, resource, range) ||
         (prover.assumed && chain_writes(prover, writes, resource, range));
}

/* NULL unless the weight divides every coefficient. */
static const struct formula *divided(struct arena *arena, const struct formula *formula,
                                     int64_t weight) {
  struct formula *quotient = copy_of(arena, formula);
  for (size_t index = 0; index < formula->count; index++) {
    if (formula->terms[index].coefficient % weight)
      return NULL;
    quotient->terms[index].coefficient /= weight;
  }
  return quotient;
}

static const struct formula *find_bound(struct proof prover, const struct formula *formula,
                                        int direction, int *steps) {
  if (!formula || is_invariant_formula(formula) || --*steps < 0)
    return *steps < 0 ? NULL : formula;
  struct arena *arena = prover.arena;
  const struct symbol *symbol = latest_symbol(formula);
  const struct linear_form form = linear_in(arena, formula, symbol);
  const int sign = proves_natural(prover, form.factor)                             ? 1
                   : proves_at_most(prover, form.factor, number_formula(arena, 0)) ? -1
                                                                                   : 0;
  for (const struct knowledge *fact = prover.knowledge; fact->earlier; fact = fact->earlier) {
    const int64_t weight = weight_in(fact, symbol);
    if (weight * sign * direction >= 0)
      continue;
    const struct formula *slack =
        multiply_formulas(arena, divided(arena, form.factor, weight), fact->range.low);
    const struct formula *bound =
        find_bound(prover, add_multiple(arena, formula, -1, slack), direction, steps);
    if (bound)
      return bound;
  }
  return symbol->is_natural && sign == -direction ? find_bound(prover, form.rest, direction, steps)
                                                  : NULL;
}

const struct formula *invariant_bound(struct proof prover, const struct formula *formula,
                                      int direction) {
  return find_bound(prover, formula, direction, &(int){PROOF_STEPS});
}

/* ---- Learning ---- */

const struct knowledge *learn(struct arena *arena, const struct knowledge *knowledge,
                              struct knowledge news) {
  news.earlier = knowledge;
  news.length = knowledge->length + 1;
  return arena_copy(arena, &news, sizeof news);
}

/* A proof only takes symbols away, so a lower bound is passed on here to what lies above. */
static const struct knowledge *learn_fact(struct arena *arena, const struct knowledge *knowledge,
                                          const struct formula *fact, int depth) {
  if (!fact || !latest_symbol(fact) || is_plainly_natural(fact))
    return knowledge;
  const struct knowledge *const news =
      learn(arena, knowledge, (struct knowledge){.kind = KNOWN_FACT, .range.low = fact});
  const bool is_floor = depth && fact->count == 2 && !fact->terms[1].factors[0] &&
                        weight_in(news, latest_symbol(fact)) == 1;
  const struct knowledge *result = news;
  for (const struct knowledge *old = knowledge; is_floor && old->earlier; old = old->earlier)
    if (weight_in(old, latest_symbol(fact)) == -1)
      result = learn_fact(arena, result, add_multiple(arena, old->range.low, 1, fact), depth - 1);
  return result;
}

const struct knowledge *learn_at_most(struct arena *arena, const struct knowledge *knowledge,
                                      const struct formula *small, const struct formula *large) {
  return learn_fact(arena, knowledge, add_multiple(arena, large, -1, small), DERIVATION_DEPTH);
}

/* One that goes on from another is joined to it. */
const struct knowledge *learn_written(struct arena *arena, const struct knowledge *knowledge,
                                      const struct resource *resource, struct byte_range range) {
  if (!range.low || !range.high)
    return knowledge;
  struct knowledge news = {.kind = KNOWN_WRITTEN, .resource = resource, .range = range};
  const struct knowledge *before = NULL;
  for (const struct knowledge *old = knowledge; old->earlier; old = old->earlier) {
    if (old->kind != KNOWN_WRITTEN || old->resource != resource)
      continue;
    if (same_formula(old->range.low, range.low) && same_formula(old->range.high, range.high))
      return knowledge;
    before = !before && same_formula(old->range.high, range.low) ? old : before;
  }
  knowledge = learn(arena, knowledge, news);
  if (!before)
    return knowledge;
  news.range.low = before->range.low;
  return learn(arena, knowledge, news);
}

const struct knowledge *common_knowledge(const struct knowledge *first,
                                         const struct knowledge *second) {
  while (first != second)
    if (first->length > second->length)
      first = first->earlier;
    else
      second = second->earlier;
  return first;
}

const struct knowledge *learn_doubt(struct arena *arena, const struct knowledge *knowledge) {
  return knowledge ? learn(arena, knowledge, (struct knowledge){.kind = KNOWN_DOUBT}) : NULL;
}

static bool has_doubt_since(const struct knowledge *knowledge, const struct knowledge *earlier) {
  for (; knowledge->length > earlier->length; knowledge = knowledge->earlier)
    if (knowledge->kind == KNOWN_DOUBT)
      return true;
  return false;
}

/* ---- Two paths ---- */

bool part_steadily(const struct knowledge *first, const struct knowledge *second) {
  const struct knowledge *common = common_knowledge(first, second);
  return !has_doubt_since(first, common) && !has_doubt_since(second, common);
}

struct merger {
  struct arena *arena;
  const struct knowledge *common, *result;
  const struct knowledge *witness; /* the other path, where each entry must hold too; or NULL */
  bool is_steady;                  /* every iteration chooses between the two alike */
};

static bool holds_for_witness(const struct merger *merger, const struct knowledge *known) {
  const struct proof prover = {merger->arena, merger->witness, NULL};
  if (known->kind == KNOWN_FACT)
    return proves_natural(prover, known->range.low) &&
           !proves_natural((struct proof){merger->arena, merger->result, NULL}, known->range.low);
  return known->kind != KNOWN_DOUBT &&
         ((known->kind == KNOWN_PATTERN && merger->is_steady) ||
          proves_written(prover, merger->witness, known->resource, known->range));
}

static void add_since(struct merger *merger, const struct knowledge *latest) {
  if (latest == merger->common)
    return;
  add_since(merger, latest->earlier);
  if (merger->witness ? !holds_for_witness(merger, latest) : latest->open_loops > 0)
    return;
  merger->result = latest->kind == KNOWN_WRITTEN ? learn_written(merger->arena, merger->result,
                                                                 latest->resource, latest->range)
                                                 : learn(merger->arena, merger->result, *latest);
}

const struct knowledge *combine_knowledge(struct arena *arena, const struct knowledge *first,
                                          const struct knowledge *second) {
  struct merger merger = {arena, common_knowledge(first, second), .result = first};
  if (merger.common == first)
    return second;
  add_since(&merger, second);
  return merger.result;
}

const struct knowledge *join_knowledge(struct arena *arena, const struct knowledge *first,
                                       const struct knowledge *second) {
  if (!first || !second)
    return first ? first : second;
  const struct knowledge *common = common_knowledge(first, second);
  struct merger merger = {arena, common, common, second, part_steadily(first, second)};
  add_since(&merger, first);
  merger.witness = first;
  add_since(&merger, second);
  return merger.result;
}
