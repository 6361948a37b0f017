/* Values, and arithmetic on them. A formula is kept only where C computes the same. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/pipeline/walk/walker.h"

enum { WIDEST_SHIFT = 28 };

const struct formula *formula_of(struct walker *walker, int64_t value) {
  return number_formula(walker->arena, value);
}

const struct quantity *keep_quantity(struct walker *walker, struct quantity quantity) {
  quantity.targets.capacity = quantity.targets.count; /* so that adding to a copy moves it */
  return arena_copy(walker->arena, &quantity, sizeof quantity);
}

const struct quantity *number_quantity(struct walker *walker, const struct formula *number) {
  int64_t value;
  const unsigned excluded =
      as_number(number, &value) ? (value ? 1U << SIGN_ZERO : ~(1U << SIGN_ZERO)) : 0;
  return keep_quantity(walker, (struct quantity){.number = number, .excluded_signs = excluded});
}

void add_target(struct walker *walker, struct resources *targets, struct resource *target) {
  while (target->merged)
    target = target->merged;
  APPEND_ONCE(walker->arena, targets, target);
}

struct resource *only_target(const struct quantity *pointer) {
  return pointer->targets.count == 1 ? pointer->targets.items[0] : NULL;
}

const struct quantity *pointer_at(struct walker *walker, struct resource *target) {
  struct quantity pointer = {.excluded_signs = NEVER_NULL};
  add_target(walker, &pointer.targets, target);
  pointer.number = target->kind == RESOURCE_MANY ? NULL : formula_of(walker, 0);
  return keep_quantity(walker, pointer);
}

const struct quantity *moved_by(struct walker *walker, const struct quantity *pointer,
                                const struct formula *bytes) {
  return keep_quantity(walker,
                       (struct quantity){add_multiple(walker->arena, pointer->number, 1, bytes),
                                         pointer->targets, .member = pointer->member});
}

const struct quantity *unknown_pointer(struct walker *walker) {
  return moved_by(walker, pointer_at(walker, unknown_resource(walker)), NULL);
}

struct symbol *new_symbol(struct walker *walker, bool is_natural) {
  struct symbol *symbol = NEW(walker->arena, struct symbol, .age = (int)walker->symbols.count,
                              .is_natural = is_natural);
  APPEND(walker->arena, &walker->symbols, symbol);
  return symbol;
}

static void append_formula(struct text *key, const struct formula *formula) {
  text_print(key, "/");
  if (formula)
    text_append(key, (const char *)formula->terms, formula->count * sizeof *formula->terms);
}

const struct formula *invariant_symbol(struct walker *walker, struct symbol model) {
  struct text key = {.arena = walker->arena};
  model.type = plain_type(model.type);
  text_print(&key, "%p %p %ld %d", (const void *)model.resource, (const void *)model.type,
             model.offset, model.operation);
  append_formula(&key, model.left);
  append_formula(&key, model.right);
  void **slot = map_slot(walker->arena, &walker->invariants, key.bytes, key.length);
  if (!*slot) {
    model.age = INT32_MIN + walker->invariant_count++;
    model.is_steady = true;
    model.is_natural = !model.type->is_signed;
    *slot = arena_copy(walker->arena, &model, sizeof model);
  }
  return symbol_formula(walker->arena, *slot);
}

struct proof prover_of(struct walker *walker) {
  return (struct proof){walker->arena,
                        walker->now.knowledge ? walker->now.knowledge : &NO_KNOWLEDGE, NULL};
}

void assume_at_most(struct walker *walker, const struct formula *small,
                    const struct formula *large) {
  if (walker->now.knowledge)
    walker->now.knowledge = learn_at_most(walker->arena, walker->now.knowledge, small, large);
}

static int64_t greatest_of(const struct type *type) {
  const int bits = type->is_bool ? 1 : 8 * (int)type->size - type->is_signed;
  return bits > 62 ? INT64_MAX / 2 : (INT64_C(1) << bits) - 1;
}

struct symbol *any_symbol(struct walker *walker, const struct type *type) {
  struct symbol *symbol = new_symbol(walker, !type->is_signed);
  if (type->size < int_type->size && !type->is_signed)
    assume_at_most(walker, symbol_formula(walker->arena, symbol),
                   formula_of(walker, greatest_of(type)));
  return symbol;
}

const struct quantity *any_quantity(struct walker *walker, const struct type *type) {
  return number_quantity(walker, type->kind == TYPE_INTEGER
                                     ? symbol_formula(walker->arena, any_symbol(walker, type))
                                     : NULL);
}

/* ---- Conversions ---- */

/* A negative number keeps its formula in a wide unsigned type, and comparisons allow for that. */
static bool keeps_formula(struct walker *walker, const struct formula *number,
                          const struct type *from, const struct type *to) {
  if (to->size >= from->size && (to->is_signed ? from->is_signed || to->size > from->size
                                               : !from->is_signed || to->size >= int_type->size))
    return true;
  const struct proof prover = prover_of(walker);
  const int64_t greatest = greatest_of(to);
  return proves_at_most(prover, number, formula_of(walker, greatest)) &&
         proves_at_most(prover, formula_of(walker, to->is_signed ? -greatest : 0), number);
}

static const struct formula *converted_symbol(struct walker *walker, const struct formula *number,
                                              const struct type *type) {
  struct symbol *symbol = any_symbol(walker, type);
  symbol->is_steady = is_steady_formula(number);
  return symbol_formula(walker->arena, symbol);
}

static const struct quantity *convert_integer(struct walker *walker, const struct quantity *value,
                                              const struct type *from, const struct type *to) {
  struct quantity result = *value;
  int64_t constant;
  if (as_number(value->number, &constant))
    return number_quantity(walker, formula_of(walker, converted_integer(constant, to)));
  if (!keeps_formula(walker, value->number, from, to)) {
    result = (struct quantity){
        is_invariant_formula(value->number)
            ? invariant_symbol(walker, (struct symbol){.type = to, .left = value->number})
            : converted_symbol(walker, value->number, to),
        .targets = value->targets};
  } else if (from->is_signed != to->is_signed && !(to->is_signed && to->size > from->size) &&
             !(from->is_signed && value->excluded_signs & 1U << SIGN_NEGATIVE)) {
    result.excluded_signs &= 1U << SIGN_ZERO;
    result.by_sign[SIGN_NEGATIVE] = result.by_sign[SIGN_POSITIVE] = NULL;
  }
  return keep_quantity(walker, result);
}

const struct quantity *convert_quantity(struct walker *walker, const struct quantity *value,
                                        const struct type *from, const struct type *to) {
  if (to->kind == TYPE_VOID || is_aggregate(to) || plain_type(from) == plain_type(to))
    return value;
  if (to->kind == TYPE_INTEGER && to->is_bool)
    return truth_value(walker, test_quantity(walker, value, from));
  if (from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER)
    return convert_integer(walker, value, from, to);
  if (to->kind == TYPE_POINTER && equals_number(value->number, 0) && !value->targets.count)
    return value;
  if (to->kind == TYPE_POINTER && !value->targets.count)
    return unknown_pointer(walker);
  if (from->kind == TYPE_POINTER)
    touch_memory(walker, CONTACT_NAMES, value, NULL);
  return keep_quantity(
      walker, (struct quantity){any_quantity(walker, to)->number, .targets = value->targets});
}

/* ---- Arithmetic ---- */

/* What the operation gives lies between 0 and one of its operands. */
static void bound_result(struct walker *walker, enum operator_kind kind,
                         const struct formula *result, const struct formula *left,
                         const struct formula *right, const struct type *type) {
  struct arena *arena = walker->arena;
  const struct formula *zero = number_formula(arena, 0);
  const bool left_is_natural = proves_natural(prover_of(walker), left);
  const bool right_is_natural = proves_natural(prover_of(walker), right);
  int64_t divisor;
  if (kind == OPERATOR_AND && (left_is_natural || right_is_natural)) {
    assume_at_most(walker, zero, result);
    assume_at_most(walker, result, right_is_natural ? right : left);
  } else if (kind == OPERATOR_REMAINDER && right_is_natural &&
             (left_is_natural || !type->is_signed)) {
    assume_at_most(walker, zero, result);
    assume_at_most(walker, result, plus_number(arena, right, -1));
  } else if (kind == OPERATOR_DIVIDE && left_is_natural && as_number(right, &divisor) &&
             divisor > 0) {
    const struct formula *multiple = multiply_formulas(arena, result, right);
    assume_at_most(walker, zero, result);
    assume_at_most(walker, multiple, left);
    assume_at_most(walker, left, plus_number(arena, multiple, divisor - 1));
  }
}

static const struct formula *exact_result(struct walker *walker, enum operator_kind kind,
                                          const struct formula *left, const struct formula *right,
                                          const struct type *type) {
  struct arena *arena = walker->arena;
  int64_t a, b;
  if (as_number(left, &a) && as_number(right, &b) && (!is_division(kind) || b > 0) &&
      (!is_shift(kind) || (b >= 0 && b < 8 * type->size)))
    return number_formula(arena,
                          converted_integer(folded_integers(kind, a, b, type->is_signed), type));
  if (kind == OPERATOR_ADD || kind == OPERATOR_SUBTRACT)
    return add_multiple(arena, left, kind == OPERATOR_ADD ? 1 : -1, right);
  return kind == OPERATOR_MULTIPLY ? multiply_formulas(arena, left, right) : NULL;
}

/* The guard computes only what cannot trap. */
static const struct formula *name_result(struct walker *walker, enum operator_kind kind,
                                         const struct formula *left, const struct formula *right,
                                         const struct type *type) {
  int64_t amount;
  const bool is_safe = kind == OPERATOR_AND || (as_number(right, &amount) && amount > 0 &&
                                                (amount < 8 * type->size || is_division(kind)));
  if (is_safe && is_invariant_formula(left) && is_invariant_formula(right))
    return invariant_symbol(
        walker, (struct symbol){.type = type, .operation = kind, .left = left, .right = right});
  struct symbol *symbol = new_symbol(walker, !type->is_signed);
  symbol->is_steady = is_steady_formula(left) && is_steady_formula(right);
  return symbol_formula(walker->arena, symbol);
}

const struct quantity *combine_numbers(struct walker *walker, enum operator_kind kind,
                                       const struct quantity *left, const struct quantity *right,
                                       const struct type *type) {
  struct quantity result = {.targets = left->targets};
  EACH (target, right->targets)
    add_target(walker, &result.targets, *target);
  if (type->kind != TYPE_INTEGER)
    return keep_quantity(walker, result);
  const struct formula *first = left->number, *second = right->number;
  int64_t amount = 0;
  const bool is_positive = as_number(second, &amount) && amount > 0;
  if (is_division(kind) && !is_positive)
    note_risk(walker);
  if (is_positive && amount <= WIDEST_SHIFT &&
      (kind == OPERATOR_SHIFT_LEFT ||
       (kind == OPERATOR_SHIFT_RIGHT && proves_natural(prover_of(walker), first)))) {
    kind = kind == OPERATOR_SHIFT_LEFT ? OPERATOR_MULTIPLY : OPERATOR_DIVIDE;
    second = formula_of(walker, INT64_C(1) << amount);
  }
  result.number = exact_result(walker, kind, first, second, type);
  if (!result.number) {
    result.number = name_result(walker, kind, first, second, type);
    bound_result(walker, kind, result.number, first, second, type);
  }
  return result.targets.count ? keep_quantity(walker, result)
                              : number_quantity(walker, result.number);
}
