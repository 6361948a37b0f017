/* Takes the branches out of an innermost loop, so that it vectorises. Compilers leave them in,
 * since arithmetic that the source would have skipped could raise a floating-point flag.
 *
 * Here both arms are computed, and their results blended. In an arm that is not taken, reals are
 * masked to values that raise nothing, integers wrap, and memory is touched only if that is safe.
 */
#include "transforms/tasks/passes.h"

enum { SUBSTITUTED_SIZE = 24 };

struct flat_path {
  const struct term **values; /* by local; NULL while it is as the iteration found it */
  const struct term *taken;   /* 1 or 0 */
  const struct step *target;  /* that it has left for */
};

struct flattener {
  struct task_plan *plan;
  struct code *code;
  struct algebra *algebra;
  size_t local_count;
  struct flat_path path;
  struct {
    LIST(struct flat_path);
  } departed;
  struct steps output;
  struct map accesses; /* by step */
  struct map touched;  /* the type, by address: what every iteration touches */
  bool is_refused, is_needed, needs_masks;
};

/* New locals are assigned once, so a term over them means the same wherever it stands. */
static const struct term *named(struct flattener *flattener, const char *name,
                                const struct term *value, bool is_speculated) {
  if (!value->operands[0])
    return value;
  struct local *local = add_local(flattener->code, name, value->type);
  append_step(
      flattener->code, &flattener->output,
      (struct step){
          .kind = STEP_SET, .local = local, .value = value, .is_speculated = is_speculated});
  return local->term;
}

static const struct term *blend(struct flattener *flattener, const struct term *condition,
                                const struct term *if_true, const struct term *if_false) {
  if (condition->kind == TERM_INTEGER || if_true == if_false || if_true->type == address_type)
    return term_select(flattener->algebra, condition, if_true, if_false);
  return term_like(flattener->algebra, (struct term){.kind = TERM_BLEND,
                                                     .type = if_true->type,
                                                     .operands = {condition, if_true, if_false}});
}

static const struct term *taken_if(struct flattener *flattener, const struct term *taken,
                                   const struct term *condition, bool holds) {
  struct algebra *algebra = flattener->algebra;
  const struct term *literal =
      holds ? condition
            : term_binary(algebra, OPERATOR_XOR, condition, term_integer(algebra, int_type, 1));
  return is_number(taken, 1)
             ? literal
             : named(flattener, "taken", term_binary(algebra, OPERATOR_AND, taken, literal), false);
}

/* ---- Terms ---- */

static const struct term *value_of(const struct flattener *flattener, const struct flat_path *path,
                                   size_t number) {
  return path->values[number] ? path->values[number] : flattener->code->locals.items[number]->term;
}

static const struct term *substituted(const struct flattener *flattener, const struct term *term) {
  if (term->kind == TERM_LOCAL)
    return value_of(flattener, &flattener->path, (size_t)term->local->number);
  const struct term *operands[3] = {0};
  for (size_t index = 0; index < COUNT(operands) && term->operands[index]; index++)
    operands[index] = substituted(flattener, term->operands[index]);
  return operands[0] ? term_with(flattener->algebra, term, operands) : term;
}

/* Zero, or one for a divisor, gives an exact result with its like and with any normal constant. */
static void mask_operands(struct flattener *flattener, const struct term *term,
                          const struct term *operands[3], const struct term *taken) {
  for (size_t side = 0; side < 2 && operands[side]; side++) {
    const struct term *own = term->operands[side], *other = term->operands[!side];
    const bool is_tame = own->kind == TERM_REAL && __builtin_isnormal((float)own->real) && other &&
                         other->kind != TERM_REAL;
    const bool divides = side && term->operator_kind == OPERATOR_DIVIDE;
    if (!is_tame)
      operands[side] = blend(flattener, taken, operands[side],
                             divides ? term_real(flattener->algebra, own->type, 1)
                                     : term_zero(flattener->algebra, own->type));
  }
}

/* The same value where `taken` holds, and no effect where it does not. */
static const struct term *harmless(struct flattener *flattener, const struct term *term,
                                   const struct term *taken) {
  if (is_known(term) || !term->operands[0])
    return term;
  const struct term *operands[3] = {harmless(flattener, term->operands[0], taken)};
  flattener->is_refused |= may_trap(term);
  flattener->is_needed |= may_raise(term);
  if (term->kind == TERM_SELECT) {
    const struct term *condition =
        named(flattener, "holds", term_truth(flattener->algebra, operands[0]), true);
    for (size_t arm = 1; arm <= 2; arm++)
      operands[arm] =
          harmless(flattener, term->operands[arm], taken_if(flattener, taken, condition, arm == 1));
    return blend(flattener, condition, operands[1], operands[2]);
  }
  for (size_t index = 1; index < COUNT(operands) && term->operands[index]; index++)
    operands[index] = harmless(flattener, term->operands[index], taken);
  if (may_raise(term))
    mask_operands(flattener, term, operands, taken);
  return term_with(flattener->algebra, term, operands);
}

static bool is_plain_index(const struct term *term) {
  for (size_t index = 0; index < COUNT(term->operands) && term->operands[index]; index++)
    if (!is_known(term) && !is_plain_index(term->operands[index]))
      return false;
  return term->type->kind != TYPE_REAL &&
         (is_known(term) || (term->kind != TERM_SELECT && !may_trap(term)));
}

/* An index stays a term, so that the compiler sees how it moves. */
static const struct term *flat_value(struct flattener *flattener, const char *name,
                                     const struct term *term) {
  const struct term *value = substituted(flattener, term);
  if (value->size <= SUBSTITUTED_SIZE && is_plain_index(value))
    return value;
  return named(flattener, name, harmless(flattener, value, flattener->path.taken), true);
}

/* ---- Steps ---- */

static void flatten_access(struct flattener *flattener, const struct step *step) {
  struct arena *arena = flattener->algebra->arena;
  const struct memory_access *access = map_find_address(&flattener->accesses, step);
  struct step copy = *step;
  struct steps *output = &flattener->output;
  copy.address = substituted(flattener, step->address);
  if (step->kind == STEP_STORE) {
    copy.value = named(flattener, "stored", flat_value(flattener, "stored", step->value), true);
  } else {
    copy.local = add_local(flattener->code, step->local->name, step->local->term->type);
    flattener->path.values[step->local->number] = copy.local->term;
  }
  const struct type *type = (copy.local ? copy.local->term : copy.value)->type;
  void **touched = map_address_slot(arena, &flattener->touched, copy.address);
  if (is_number(flattener->path.taken, 1)) {
    *touched = (void *)type;
  } else if (copy.local && (*touched == type || may_read_always(flattener->plan, access))) {
    flattener->is_needed |= *touched != type;
  } else {
    flattener->is_refused |= !can_be_masked(flattener->plan, access);
    flattener->needs_masks = true;
    if (copy.local)
      append_step(flattener->code, output,
                  (struct step){.kind = STEP_SET,
                                .local = copy.local,
                                .value = term_zero(flattener->algebra, type)});
    output = &append_step(flattener->code, output,
                          (struct step){.kind = STEP_IF, .value = flattener->path.taken})
                  ->body;
  }
  append_step(flattener->code, output, copy);
}

static void flatten_call(struct flattener *flattener, const struct step *step) {
  struct step copy = *step;
  flattener->is_refused |= step->call.math->bounds != MATH_MAGNITUDE || !step->local;
  if (flattener->is_refused)
    return;
  copy.call.arguments = (struct terms){0};
  APPEND(flattener->algebra->arena, &copy.call.arguments,
         flat_value(flattener, "argument", step->call.arguments.items[0]));
  copy.local = add_local(flattener->code, step->local->name, step->local->term->type);
  flattener->path.values[step->local->number] = copy.local->term;
  append_step(flattener->code, &flattener->output, copy);
}

static struct flat_path fork_path(const struct flattener *flattener) {
  struct flat_path path = flattener->path;
  path.values = arena_copy(flattener->algebra->arena, path.values,
                           flattener->local_count * sizeof *path.values);
  return path;
}

/* The present path becomes `other` where the condition holds. */
static void join_path(struct flattener *flattener, const struct term *condition,
                      struct flat_path other) {
  struct flat_path *path = &flattener->path;
  if (other.target || path->target) {
    *path = other.target ? *path : other;
    return;
  }
  for (size_t number = 0; number < flattener->local_count; number++)
    if (other.values[number] != path->values[number])
      path->values[number] = named(flattener, flattener->code->locals.items[number]->name,
                                   blend(flattener, condition, value_of(flattener, &other, number),
                                         value_of(flattener, path, number)),
                                   true);
  path->taken =
      named(flattener, "taken",
            term_binary(flattener->algebra, OPERATOR_OR, other.taken, path->taken), false);
}

static void flatten_steps(struct flattener *flattener, const struct steps *steps);

static void flatten_if(struct flattener *flattener, const struct step *step) {
  const struct term *taken = flattener->path.taken,
                    *value =
                        flat_value(flattener, "holds", term_truth(flattener->algebra, step->value));
  const struct term *condition = named(flattener, "holds", value, true);
  const size_t departures = flattener->departed.count;
  struct flat_path second = fork_path(flattener);
  flattener->path.taken = taken_if(flattener, taken, condition, true);
  flatten_steps(flattener, &step->body);
  const struct flat_path first = flattener->path;
  second.taken = taken_if(flattener, taken, condition, false);
  flattener->path = second;
  flatten_steps(flattener, &step->other);
  join_path(flattener, condition, first);
  if (flattener->departed.count == departures)
    flattener->path.taken = taken;
}

static void flatten_block(struct flattener *flattener, const struct step *block) {
  const struct term *taken = flattener->path.taken;
  const size_t first = flattener->departed.count;
  size_t kept = first;
  flatten_steps(flattener, &block->body);
  for (size_t index = first; index < flattener->departed.count; index++) {
    struct flat_path path = flattener->departed.items[index];
    if (path.target != block) {
      flattener->departed.items[kept++] = path;
      continue;
    }
    path.target = NULL;
    join_path(flattener, path.taken, path);
  }
  flattener->departed.count = kept;
  if (kept == first)
    flattener->path.taken = taken;
}

static void flatten_step(struct flattener *flattener, const struct step *step) {
  switch (step->kind) {
  case STEP_SET:
    flattener->path.values[step->local->number] =
        flat_value(flattener, step->local->name, step->value);
    break;
  case STEP_LOAD:
  case STEP_STORE:
    flatten_access(flattener, step);
    break;
  case STEP_CALL:
    flatten_call(flattener, step);
    break;
  case STEP_IF:
    flatten_if(flattener, step);
    break;
  case STEP_BLOCK:
    flatten_block(flattener, step);
    break;
  case STEP_LEAVE:
    flattener->path.target = step->target;
    APPEND(flattener->algebra->arena, &flattener->departed, fork_path(flattener));
    break;
  default:
    break;
  }
}

static void flatten_steps(struct flattener *flattener, const struct steps *steps) {
  EACH (step, *steps)
    if (!flattener->path.target && !flattener->is_refused)
      flatten_step(flattener, *step);
}

/* ---- The loop ---- */

static bool outlives_iteration(const struct piece *piece, const struct loop *loop,
                               const struct local *local) {
  bool is_found = false;
  EACH (carried, loop->carried)
    is_found |= carried->local == local;
  EACH (kept, piece->parts.kept)
    is_found |= kept->local == local;
  return is_found;
}

/* One may be another's old value, so all are computed before any is assigned. */
static void assign_lasting(struct flattener *flattener, const struct piece *piece,
                           const struct loop *loop) {
  struct steps assignments = {0};
  for (size_t number = 0; number < flattener->local_count; number++) {
    struct local *local = flattener->code->locals.items[number];
    if (!flattener->path.values[number] || !outlives_iteration(piece, loop, local))
      continue;
    struct local *next = add_local(flattener->code, local->name, local->term->type);
    append_step(
        flattener->code, &flattener->output,
        (struct step){.kind = STEP_SET, .local = next, .value = flattener->path.values[number]});
    append_step(flattener->code, &assignments,
                (struct step){.kind = STEP_SET, .local = local, .value = next->term});
  }
  EACH (step, assignments)
    APPEND(flattener->algebra->arena, &flattener->output, *step);
}

static void note_use(const struct term *leaf, void *is_used) {
  if (leaf->kind == TERM_LOCAL)
    ((bool *)is_used)[leaf->local->number] = true;
}

static struct steps needed_steps(const struct flattener *flattener) {
  struct algebra *algebra = flattener->algebra;
  const struct steps *all = &flattener->output;
  bool *is_used = NEW_ARRAY(algebra->arena, bool, flattener->code->locals.count);
  size_t first = all->count;
  for (size_t index = all->count; index--;) {
    struct step *step = all->items[index];
    if (step->kind == STEP_SET && (size_t)step->local->number >= flattener->local_count &&
        !is_used[step->local->number])
      continue;
    each_leaf_of_step(algebra, step, note_use, is_used);
    EACH (masked, step->body)
      each_leaf_of_step(algebra, *masked, note_use, is_used);
    all->items[--first] = step;
  }
  return (struct steps){.items = all->items + first, .count = all->count - first};
}

static void flatten_loop(struct task_plan *plan, const struct piece *piece,
                         const struct loop *loop) {
  struct step *step = loop->step;
  sink_stores(plan->code, &step->body);
  struct algebra *algebra = &plan->code->algebra;
  struct flattener flattener = {
      .plan = plan,
      .code = plan->code,
      .algebra = algebra,
      .local_count = plan->code->locals.count,
      .path = {NEW_ARRAY(plan->arena, const struct term *, plan->code->locals.count),
               term_integer(algebra, int_type, 1), NULL}};
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  EACH (access, accesses)
    *map_address_slot(plan->arena, &flattener.accesses, (*access)->step) = *access;
  flatten_steps(&flattener, &step->body);
  if (flattener.is_refused || !flattener.is_needed)
    return;
  assign_lasting(&flattener, piece, loop);
  const struct steps branching = step->body, flat = needed_steps(&flattener);
  const struct term *has_masks =
      term_like(algebra, (struct term){.kind = TERM_HAS_MASKS, .type = int_type});
  step->body = flattener.needs_masks ? (struct steps){0} : flat;
  if (flattener.needs_masks)
    append_step(
        plan->code, &step->body,
        (struct step){.kind = STEP_IF, .value = has_masks, .body = flat, .other = branching});
}

static void flatten_within(struct task_plan *plan, const struct piece *piece,
                           const struct steps *steps) {
  EACH (step, *steps) {
    const struct loop *loop = loop_of(plan->trace, *step);
    flatten_within(plan, piece, &(*step)->body);
    flatten_within(plan, piece, &(*step)->other);
    if (loop && could_vectorise_flat(loop))
      flatten_loop(plan, piece, loop);
  }
}

void flatten_loops(struct task_plan *plan) {
  EACH (piece, plan->pieces)
    flatten_within(plan, *piece, &(*piece)->steps);
}
