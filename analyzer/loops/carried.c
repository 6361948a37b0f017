/* What a local carries between iterations. A total or a best may be computed in parts only if its
 * running value goes nowhere but into its own next value. */
#include "analyzer/loops/tracer.h"

/* ---- Totals ---- */

struct combination {
  struct algebra *algebra;
  const struct term *start;
  enum operator_kind operation;
  const struct type *type; /* of what is combined */
  struct map answers;
  bool may_wrap;
  bool may_tie; /* fmin or fmax may meet zeros of both signs, and C lets it take either */
};

static const struct term *find_operand(struct combination *combination, const struct term *value);

static bool has_start(const struct combination *combination, const struct term *term) {
  return term_mentions(combination->algebra, term, combination->start);
}

static const struct term *operand_of_binary(struct combination *combination,
                                            const struct term *value) {
  const enum operator_kind kind = value->operator_kind;
  const size_t side = has_start(combination, value->operands[1]);
  const bool subtracts = kind == OPERATOR_SUBTRACT && combination->operation == OPERATOR_ADD;
  if ((kind != combination->operation && !(subtracts && !side)) ||
      has_start(combination, value->operands[!side]) ||
      value->operands[!side]->type == address_type)
    return NULL;
  const struct term *earlier = find_operand(combination, value->operands[side]);
  return earlier ? term_binary(combination->algebra, kind, earlier,
                               term_convert(combination->algebra, combination->type,
                                            value->operands[!side]))
                 : NULL;
}

/* Rounding a wider candidate could raise a flag that the whole loop would not. */
static const struct term *operand_of_extreme(struct combination *combination,
                                             const struct term *value) {
  const size_t side = has_start(combination, value->operands[1]);
  const struct term *candidate = without_widening(value->operands[!side]);
  if (value->operator_kind != combination->operation || has_start(combination, candidate) ||
      candidate->type->size > combination->start->type->size)
    return NULL;
  const bool is_square =
      is_binary(candidate, OPERATOR_MULTIPLY) && candidate->operands[0] == candidate->operands[1];
  combination->may_tie |=
      !is_square && !(candidate->kind == TERM_UNKNOWN && candidate->operator_kind);
  const struct term *earlier = find_operand(combination, value->operands[side]);
  /* A sum will do, to show what it is made from. */
  return earlier ? term_binary(combination->algebra, OPERATOR_ADD, earlier,
                               term_convert(combination->algebra, combination->type, candidate))
                 : NULL;
}

/* Integer totals are right modulo the accumulator's size in any type that is no narrower. */
static const struct term *operand_of(struct combination *combination, const struct term *value) {
  struct algebra *algebra = combination->algebra;
  const struct type *own = combination->start->type, *type = value->type;
  if (type->kind != own->kind || type->is_bool || type->size < own->size)
    return NULL;
  combination->may_wrap |= may_wrap(algebra, type) || !type->is_signed || algebra->wraps_signed;
  if (value == combination->start)
    return term_convert(algebra, combination->type,
                        term_long(algebra, identity_of(combination->operation)));
  const struct term *first = value->operands[0];
  if (value->kind == TERM_BINARY || value->kind == TERM_EXTREME)
    return (value->kind == TERM_BINARY ? operand_of_binary : operand_of_extreme)(combination,
                                                                                 value);
  if (value->kind == TERM_SELECT) { /* a count that saturates is no sum */
    const struct term *arms[2] = {0};
    for (size_t arm = 0; arm < 2 && !has_start(combination, first); arm++)
      arms[arm] = find_operand(combination, value->operands[1 + arm]);
    return arms[0] && arms[1] ? term_select(algebra, first, arms[0], arms[1]) : NULL;
  }
  combination->may_wrap |= value->kind == TERM_CONVERT
                               ? !holds_all(type, first->type)
                               : value->kind == TERM_INDUCTION && value->integer;
  const bool passes = value->kind == TERM_CONVERT || value->kind == TERM_INDUCTION ||
                      value->kind == TERM_WITHIN || value->kind == TERM_DECLARED;
  return passes ? find_operand(combination, first) : NULL;
}

static const struct term *find_operand(struct combination *combination, const struct term *value) {
  return REMEMBERED(combination->algebra->arena, &combination->answers, value,
                    operand_of(combination, value));
}

static struct combination start_combination(struct algebra *algebra, const struct term *start,
                                            enum operator_kind operation) {
  return (struct combination){.algebra = algebra,
                              .start = start,
                              .operation = operation,
                              .type = start->type->kind == TYPE_REAL ? double_type : long_type};
}

const struct term *operand_combined(struct algebra *algebra, const struct term *value,
                                    const struct term *start, enum operator_kind operation,
                                    bool *may_wrap) {
  struct combination combination = start_combination(algebra, start, operation);
  const struct term *combined = find_operand(&combination, value);
  *may_wrap = combination.may_wrap;
  return combined;
}

static bool keeps_order(struct step *step, void *local) {
  return step->local == local && !step->source.reassociates;
}

static void try_total(struct tracer *tracer, const struct loop *loop, struct carried *carried) {
  static const enum operator_kind operations[] = {OPERATOR_ADD,    OPERATOR_MULTIPLY, OPERATOR_AND,
                                                  OPERATOR_OR,     OPERATOR_XOR,      OPERATOR_LESS,
                                                  OPERATOR_GREATER};
  const struct type *type = carried->head->type;
  for (size_t index = 0; index < COUNT(operations) && type != address_type; index++) {
    const bool is_extreme = is_comparison(operations[index]);
    struct combination combination =
        start_combination(tracer->algebra, carried->head, operations[index]);
    const struct term *combined =
        is_extreme && type->kind != TYPE_REAL ? NULL : find_operand(&combination, carried->end);
    if (!combined)
      continue;
    if (type->kind == TYPE_REAL && (!is_extreme || combination.may_tie) &&
        any_step(loop->step, keeps_order, carried->local)) {
      carried->obstacle = is_extreme ? "in parts, fmin or fmax could take another zero; 'if (x > "
                                       "best)' or 'reassociate' would do"
                                     : "reordering floating-point arithmetic changes its bits, "
                                       "unless the task says 'reassociate'";
      return;
    }
    carried->kind = CARRIES_TOTAL;
    carried->operation = operations[index];
    APPEND(tracer->algebra->arena, &carried->feeds, combined);
    return;
  }
}

/* ---- The least and the greatest ---- */

/* If all the conditions come out as they say, the value; otherwise the local stays as it is. */
struct update {
  struct {
    LIST(struct literal {
      const struct term *condition;
      int64_t holds;
    });
  } literals;
  const struct term *value;
};

static void add_literal(struct arena *arena, struct update *update, const struct term *condition,
                        bool holds) {
  for (size_t arm = 1; arm <= 2 && condition->kind == TERM_SELECT; arm++)
    if (is_number(condition->operands[arm], !holds)) {
      add_literal(arena, update, condition->operands[0], arm == 2);
      add_literal(arena, update, condition->operands[3 - arm], holds);
      return;
    }
  if (condition->kind != TERM_INTEGER || condition->integer != holds)
    APPEND(arena, &update->literals, (struct literal){condition, holds});
}

/* A narrow local may have been widened for the choice, and narrowed after it. */
static struct update update_of(struct algebra *algebra, const struct carried *carried) {
  struct update update = {.value = carried->end};
  for (;;) {
    const struct term *choice = update.value;
    if (choice->kind == TERM_CONVERT && holds_all(choice->operands[0]->type, choice->type))
      choice = choice->operands[0];
    if (choice->kind != TERM_SELECT)
      return update;
    const bool keeps_first = without_widening(choice->operands[1]) == carried->head;
    if (!keeps_first && without_widening(choice->operands[2]) != carried->head)
      return update;
    add_literal(algebra->arena, &update, choice->operands[0], !keeps_first);
    update.value = term_convert(algebra, carried->head->type, choice->operands[1 + keeps_first]);
  }
}

static bool has_literals(const struct update *update, const struct update *other) {
  EACH (literal, other->literals)
    if (!CONTAINS(update->literals, *literal))
      return false;
  return true;
}

/* Whether the literal says that the new value is less, or greater, than the local. */
static bool read_contest(struct carried *best, struct literal literal, const struct term *value) {
  const struct term *test = literal.condition;
  if (!compares(test) || is_equality(test->operator_kind))
    return false;
  const size_t side = without_widening(test->operands[0]) == best->head;
  const enum operator_kind kind = side ? mirrored(test->operator_kind) : test->operator_kind;
  best->operation = literal.holds ? kind : opposite(kind);
  best->is_negated = !literal.holds && value->type->kind == TYPE_REAL;
  return without_widening(test->operands[!side]) == best->head &&
         without_widening(test->operands[side]) == without_widening(value);
}

static bool find_contest(struct algebra *algebra, struct carried *best,
                         const struct update *update) {
  int contests = 0;
  best->feeds = (struct terms){0};
  APPEND(algebra->arena, &best->feeds, update->value);
  EACH (literal, update->literals)
    if (!term_mentions(algebra, literal->condition, best->head))
      APPEND(algebra->arena, &best->feeds, literal->condition);
    else
      contests += read_contest(best, *literal, update->value) ? 1 : 2;
  return contests == 1 && best->head->type != address_type;
}

/* Parts are combined by the same test. After a tie that goes to the later value, a companion that
 * was assigned shows that the part took one. A NaN that wins makes all before it irrelevant. */
static bool can_combine(const struct loop *loop, const struct carried *best, size_t literal_count) {
  const bool is_strict = best->operation == OPERATOR_LESS || best->operation == OPERATOR_GREATER;
  bool has_companion = false, has_witness = false;
  EACH (other, loop->carried)
    if (other->leader == best) {
      has_companion = true;
      has_witness |= !other->is_exposed;
    }
  if (best->is_negated)
    return !is_strict && !has_companion && literal_count == 1;
  return is_strict || !has_companion || has_witness;
}

static void try_best(struct tracer *tracer, struct loop *loop, struct carried *best) {
  struct algebra *algebra = tracer->algebra;
  const struct update update = update_of(algebra, best);
  if (!find_contest(algebra, best, &update))
    return;
  EACH (other, loop->carried) {
    const struct update theirs = update_of(algebra, other);
    if (other != best && other->kind == CARRIES_DEPENDENCE && has_literals(&update, &theirs) &&
        has_literals(&theirs, &update)) {
      other->kind = CARRIES_COMPANION;
      other->leader = best;
      other->feeds = (struct terms){0};
      APPEND(algebra->arena, &other->feeds, theirs.value);
    }
  }
  if (can_combine(loop, best, update.literals.count))
    best->kind = CARRIES_BEST;
  else
    best->obstacle =
        "in parts, a tie or a NaN could give another result; 'if (x > best)' would not";
}

/* ---- All together ---- */

static bool is_combined(const struct carried *carried) {
  return carried->kind >= CARRIES_TOTAL;
}

static bool feeds_any(struct algebra *algebra, const struct loop *loop, const struct term *head) {
  EACH (other, loop->carried) {
    if (!is_combined(other) && other->head != head && term_mentions(algebra, other->end, head))
      return true;
    EACH (feed, other->feeds)
      if (is_combined(other) && term_mentions(algebra, *feed, head))
        return true;
  }
  return false;
}

/* Returns whether anything changed, which may undo another in turn. */
static bool drop_entangled(struct tracer *tracer, struct loop *loop) {
  bool has_changed = false;
  EACH (carried, loop->carried) {
    const bool is_orphan = carried->leader && carried->leader->kind != CARRIES_BEST;
    if (is_combined(carried) && (is_orphan || feeds_any(tracer->algebra, loop, carried->head) ||
                                 reaches_sink(tracer->trace, loop, carried->head, NULL))) {
      carried->kind = CARRIES_DEPENDENCE;
      carried->leader = NULL;
      has_changed = true;
    }
  }
  return has_changed;
}

void classify_carried(struct tracer *tracer, struct loop *loop) {
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_DEPENDENCE && carried->is_exposed)
      try_best(tracer, loop, carried);
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_DEPENDENCE && carried->is_exposed && !carried->obstacle) {
      carried->feeds = (struct terms){0};
      try_total(tracer, loop, carried);
    }
  while (drop_entangled(tracer, loop))
    continue;
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_DEPENDENCE && !carried->is_exposed)
      carried->kind = CARRIES_LAST;
}

/* The summary has the form of one update, so that a loop around this one can combine it too. */
static void summarize_best(struct tracer *tracer, const struct loop *loop,
                           const struct carried *best) {
  struct algebra *algebra = tracer->algebra;
  const struct term *value = new_unknown(tracer, best->head->type);
  const struct term *wins =
      best->is_negated
          ? term_not(algebra, term_binary(algebra, opposite(best->operation), value, best->entry))
          : term_binary(algebra, best->operation, value, best->entry);
  /* Nothing but a best's own size follows from this, since the loop may have had no candidate. */
  EACH (each, loop->carried)
    if (each == best || each->leader == best)
      tracer->path.values[each->local->number] = term_select(
          algebra, wins, each == best ? value : new_unknown(tracer, each->head->type), each->entry);
}

void summarize_carried(struct tracer *tracer, const struct loop *loop) {
  EACH (carried, loop->carried) {
    const struct term **value = &tracer->path.values[carried->local->number];
    const struct type *type = carried->local->term->type;
    if (is_combined(carried))
      EACH (feed, carried->feeds)
        add_sink(tracer, *feed, NULL);
    if (carried->kind == CARRIES_BEST) {
      summarize_best(tracer, loop, carried);
    } else if (carried->kind == CARRIES_TOTAL && is_comparison(carried->operation)) {
      *value = extreme_of(tracer, carried->operation, carried->entry, new_magnitude(tracer, type));
    } else if (carried->kind == CARRIES_TOTAL) {
      const struct type *wide = type->kind == TYPE_REAL ? type : unsigned_long_type;
      *value = term_convert(tracer->algebra, type,
                            term_binary(tracer->algebra, carried->operation,
                                        term_convert(tracer->algebra, wide, carried->entry),
                                        new_unknown(tracer, wide)));
    } else if (carried->kind == CARRIES_DEPENDENCE || carried->kind == CARRIES_LAST) {
      add_sink(tracer, carried->entry, NULL);
      add_sink(tracer, carried->end, NULL);
      *value = new_unknown(tracer, type);
    }
  }
}
