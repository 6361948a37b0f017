/* Where paths part, and where they meet. A value remembers what held on the paths that gave it each
 * sign, so a test of a helper's result brings back what the helper had done. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/ir/comparisons.h"
#include "analyzer/pipeline/walk/walker.h"

/* ---- Parting ---- */

static bool may_satisfy(enum sign sign, enum operator_kind kind, int64_t constant) {
  const int64_t samples[] = {INT64_MIN, -1, 0, 1, INT64_MAX, constant};
  for (size_t index = 0; index < COUNT(samples); index++)
    if ((samples[index] > 0) - (samples[index] < 0) + SIGN_ZERO == (int)sign &&
        folded_integers(kind, samples[index], constant, true))
      return true;
  return false;
}

static const struct knowledge *recall(struct walker *walker, const struct quantity *value,
                                      enum sign sign) {
  const struct knowledge *both =
      combine_knowledge(walker->arena, walker->now.knowledge, value->by_sign[sign]);
  return is_steady_formula(value->number) && !value->targets.count
             ? both
             : learn_doubt(walker->arena, both);
}

/* NULL if the value can have no sign that passes the test. */
static const struct knowledge *recall_signs(struct walker *walker, const struct quantity *value,
                                            enum operator_kind kind, int64_t constant,
                                            bool is_signed) {
  const struct knowledge *now = walker->now.knowledge, *recalled = NULL;
  for (enum sign sign = is_signed ? SIGN_NEGATIVE : SIGN_ZERO; sign < SIGN_COUNT; sign++)
    if (!(value->excluded_signs & 1U << sign) && may_satisfy(sign, kind, constant))
      recalled = join_knowledge(walker->arena, recalled,
                                value->by_sign[sign] ? recall(walker, value, sign) : now);
  return recalled;
}

/* The formula of an unsigned number may be negative, and then says nothing as an upper bound. */
static const struct knowledge *learn_order(struct walker *walker, const struct knowledge *knowledge,
                                           const struct formula *small, const struct formula *large,
                                           int64_t gap, const struct type *type) {
  if (type->kind == TYPE_INTEGER && !type->is_signed &&
      !proves_natural((struct proof){walker->arena, knowledge, NULL}, large))
    large = is_invariant_formula(large)
                ? invariant_symbol(walker, (struct symbol){.type = type, .left = large})
                : NULL;
  return learn_at_most(walker->arena, knowledge, plus_number(walker->arena, small, gap), large);
}

static const struct knowledge *
learn_comparison(struct walker *walker, const struct knowledge *knowledge, enum operator_kind kind,
                 const struct formula *left, const struct formula *right, const struct type *type) {
  const struct proof prover = {walker->arena, knowledge, NULL};
  if (kind == OPERATOR_UNEQUAL && proves_at_most(prover, left, right))
    return learn_at_most(walker->arena, knowledge, plus_number(walker->arena, left, 1), right);
  if (kind == OPERATOR_UNEQUAL && proves_at_most(prover, right, left))
    return learn_at_most(walker->arena, knowledge, plus_number(walker->arena, right, 1), left);
  if (kind == OPERATOR_EQUAL || kind == OPERATOR_LESS || kind == OPERATOR_AT_MOST)
    knowledge = learn_order(walker, knowledge, left, right, kind == OPERATOR_LESS, type);
  if (kind == OPERATOR_EQUAL || kind == OPERATOR_GREATER || kind == OPERATOR_AT_LEAST)
    knowledge = learn_order(walker, knowledge, right, left, kind == OPERATOR_GREATER, type);
  return knowledge;
}

/* C orders only pointers into one object. */
static bool share_object(enum operator_kind kind, const struct quantity *left,
                         const struct quantity *right) {
  EACH (target, left->targets)
    if ((*target)->is_plural || !CONTAINS(right->targets, *target))
      return false;
  return left->targets.count == right->targets.count &&
         (!is_equality(kind) ? left->targets.count : only_target(left) != NULL);
}

static const struct knowledge *suppose(struct walker *walker, enum operator_kind kind,
                                       const struct quantity *left, const struct quantity *right,
                                       const struct type *type) {
  const bool is_pointer = type->kind == TYPE_POINTER;
  const struct knowledge *knowledge = walker->now.knowledge;
  int64_t a, b;
  if (!knowledge || (!is_pointer && type->kind != TYPE_INTEGER))
    return knowledge;
  const bool is_constant = as_number(right->number, &b) && !(is_pointer && right->targets.count);
  if (is_constant && !is_pointer && as_number(left->number, &a))
    return folded_integers(kind, a, b, type->is_signed) ? knowledge : NULL;
  if (is_constant && (b >= 0 || type->is_signed))
    knowledge = recall_signs(walker, left, kind, b, type->is_signed && !is_pointer);
  if (!knowledge || (is_pointer && !share_object(kind, left, right)))
    return knowledge;
  return learn_comparison(walker, knowledge, kind, left->number, right->number, type);
}

struct moments compare_quantities(struct walker *walker, enum operator_kind kind,
                                  const struct quantity *left, const struct quantity *right,
                                  const struct type *type) {
  if (is_equality(kind) && left->number && !latest_symbol(left->number) && !left->targets.count) {
    const struct quantity *constant = left;
    left = right;
    right = constant;
  }
  if (type->kind == TYPE_POINTER && left->targets.count && right->targets.count) {
    touch_memory(walker, CONTACT_NAMES, left, NULL);
    touch_memory(walker, CONTACT_NAMES, right, NULL);
  }
  const bool is_steady =
      is_steady_formula(left->number) && is_steady_formula(right->number) &&
      (type->kind == TYPE_INTEGER || (!is_equality(kind) && share_object(kind, left, right)));
  const struct moments fork = {
      {walker->now.cells, suppose(walker, kind, left, right, type)},
      {walker->now.cells, suppose(walker, opposite(kind), left, right, type)}};
  return is_steady ? fork : (struct moments){in_doubt(walker, fork.yes), in_doubt(walker, fork.no)};
}

struct moments test_quantity(struct walker *walker, const struct quantity *value,
                             const struct type *type) {
  return compare_quantities(walker, OPERATOR_UNEQUAL, value,
                            number_quantity(walker, formula_of(walker, 0)), type);
}

const struct quantity *truth_value(struct walker *walker, struct moments fork) {
  walker->now = join_moments(walker, fork.yes, fork.no);
  if (!fork.yes.knowledge || !fork.no.knowledge)
    return number_quantity(walker, formula_of(walker, fork.yes.knowledge != NULL));
  struct symbol *truth = new_symbol(walker, true);
  truth->is_steady = part_steadily(fork.yes.knowledge, fork.no.knowledge);
  assume_at_most(walker, symbol_formula(walker->arena, truth), formula_of(walker, 1));
  return keep_quantity(walker,
                       (struct quantity){symbol_formula(walker->arena, truth),
                                         .excluded_signs = 1U << SIGN_NEGATIVE,
                                         .by_sign = {NULL, fork.no.knowledge, fork.yes.knowledge}});
}

struct moment in_doubt(struct walker *walker, struct moment moment) {
  return (struct moment){moment.cells, learn_doubt(walker->arena, moment.knowledge)};
}

/* ---- Meeting ---- */

/* One of the two paths, and what a cell holds on it. */
struct arm {
  const struct knowledge *knowledge;
  const struct quantity *value;
};

/* Bytes that are written up to a count on both paths are written up to the count that they join
 * in: this is what follows `out[length++] = c` through a branch. */
static void join_counts(struct walker *walker, struct moment *joined, struct arm one,
                        struct arm other, const struct formula *count) {
  struct arena *arena = walker->arena;
  const struct knowledge *common = common_knowledge(one.knowledge, other.knowledge);
  const struct symbol *symbol = latest_symbol(one.value->number);
  for (const struct knowledge *known = one.knowledge;
       symbol ? known->earlier != NULL : known != common; known = known->earlier) {
    if (known->kind != KNOWN_WRITTEN)
      continue;
    const struct formula *unit =
        symbol ? linear_in(arena, known->range.high, symbol).factor : number_formula(arena, 1);
    const struct formula *rest = add_multiple(arena, known->range.high, -1,
                                              multiply_formulas(arena, unit, one.value->number));
    if (!is_invariant_formula(unit) || equals_number(unit, 0) ||
        !(symbol ? is_invariant_formula(rest) : equals_number(rest, 0)))
      continue;
    const struct linear_form end = {unit, rest};
    if (proves_written(
            (struct proof){arena, other.knowledge, NULL}, other.knowledge, known->resource,
            (struct byte_range){known->range.low, evaluate_form(arena, end, other.value->number)}))
      joined->knowledge =
          learn_written(arena, joined->knowledge, known->resource,
                        (struct byte_range){known->range.low, evaluate_form(arena, end, count)});
  }
}

static void join_bounds(struct walker *walker, struct moment *joined, struct arm one,
                        struct arm other, const struct formula *number) {
  const struct proof prover = {walker->arena, other.knowledge, NULL};
  if (proves_at_most(prover, other.value->number, one.value->number))
    joined->knowledge = learn_at_most(walker->arena, joined->knowledge, number, one.value->number);
  if (proves_at_most(prover, one.value->number, other.value->number))
    joined->knowledge = learn_at_most(walker->arena, joined->knowledge, one.value->number, number);
}

static const struct formula *join_numbers(struct walker *walker, struct moment *joined,
                                          struct arm one, struct arm other) {
  const struct formula *first = one.value->number, *second = other.value->number;
  if (!first || !second || same_formula(first, second))
    return first && second ? first : NULL;
  const bool is_natural =
      proves_natural((struct proof){walker->arena, one.knowledge, NULL}, first) &&
      proves_natural((struct proof){walker->arena, other.knowledge, NULL}, second);
  struct symbol *symbol = new_symbol(walker, is_natural);
  symbol->is_steady = is_steady_formula(first) && is_steady_formula(second) &&
                      part_steadily(one.knowledge, other.knowledge);
  const struct formula *number = symbol_formula(walker->arena, symbol);
  join_counts(walker, joined, one, other, number);
  join_counts(walker, joined, other, one, number);
  join_bounds(walker, joined, one, other, number);
  join_bounds(walker, joined, other, one, number);
  return number;
}

static const struct knowledge *knowledge_at_sign(struct walker *walker, struct arm arm,
                                                 enum sign sign) {
  int64_t constant;
  const bool is_other = !arm.value->targets.count && as_number(arm.value->number, &constant) &&
                        constant > 0 && sign == SIGN_NEGATIVE;
  if (arm.value->excluded_signs & 1U << sign || is_other)
    return NULL;
  return arm.value->by_sign[sign]
             ? combine_knowledge(walker->arena, arm.knowledge, arm.value->by_sign[sign])
             : arm.knowledge;
}

static bool is_negative_constant(const struct quantity *value, const struct type *type) {
  int64_t constant;
  return type->kind == TYPE_INTEGER && type->is_signed && as_number(value->number, &constant) &&
         constant < 0;
}

static void join_signs(struct walker *walker, struct quantity *result, const struct arm arms[2],
                       const struct type *type) {
  for (enum sign sign = 0; sign < SIGN_COUNT; sign++) {
    for (const struct arm *arm = arms; arm < arms + 2; arm++) {
      const bool is_unsigned_sign = sign == SIGN_POSITIVE && is_negative_constant(arm->value, type);
      struct arm own = {is_unsigned_sign ? NULL : knowledge_at_sign(walker, *arm, sign),
                        arm->value};
      if (own.knowledge && result->number != arm->value->number && arm->value->excluded_signs == 0)
        own.knowledge = learn_comparison(walker, own.knowledge, OPERATOR_EQUAL, result->number,
                                         arm->value->number, long_type);
      result->by_sign[sign] = join_knowledge(walker->arena, result->by_sign[sign], own.knowledge);
    }
    result->excluded_signs |= result->by_sign[sign] ? 0 : 1U << sign;
  }
}

static const struct quantity *join_values(struct walker *walker, struct moment *joined,
                                          struct arm one, struct arm other,
                                          const struct type *type) {
  const struct quantity *first = one.value, *second = other.value;
  struct quantity result = {.targets = first->targets};
  EACH (target, second->targets)
    add_target(walker, &result.targets, *target);
  if (type->kind == TYPE_INTEGER)
    add_other_file(walker, &result.targets, first->targets.count ? second : first);
  if (type->kind == TYPE_POINTER && (!first->targets.count || !second->targets.count)) {
    result.number = (first->targets.count ? first : second)->number;
    result.member = (first->targets.count ? first : second)->member;
  } else {
    result.number = join_numbers(walker, joined, one, other);
    if (first->member.low == second->member.low && first->member.high == second->member.high)
      result.member = first->member;
  }
  if ((first->excluded_signs || second->excluded_signs) &&
      !(type->kind == TYPE_INTEGER && is_steady_formula(result.number)))
    join_signs(walker, &result, (struct arm[]){one, other},
               type->kind == TYPE_POINTER ? void_type : type);
  return keep_quantity(walker, result);
}

static const struct known_cell *join_cells(struct walker *walker, struct moment *joined,
                                           struct moment first, struct moment second) {
  const struct known_cell *cell = first.cells;
  if (!cell)
    return NULL;
  const struct known_cell *twin = find_cell(second.cells, cell);
  if (twin == cell) /* and so is the rest of the list */
    return cell;
  first.cells = cell->next;
  const struct known_cell *rest = join_cells(walker, joined, first, second);
  if (!twin || (cell->type && plain_type(cell->type) != plain_type(twin->type)))
    return rest;
  const struct quantity *value =
      !cell->type || cell->value == twin->value
          ? cell->value
          : join_values(walker, joined, (struct arm){first.knowledge, cell->value},
                        (struct arm){second.knowledge, twin->value}, cell->type);
  return NEW(walker->arena, struct known_cell, rest, cell->resource, cell->offset, cell->type,
             value);
}

struct moment join_moments(struct walker *walker, struct moment first, struct moment second) {
  if (!first.knowledge || !second.knowledge)
    return first.knowledge ? first : second;
  struct moment joined = {NULL, join_knowledge(walker->arena, first.knowledge, second.knowledge)};
  joined.cells = join_cells(walker, &joined, first, second);
  return joined;
}
