/* What libweft must know to move data: for any slice of a piece's trips, bounds on the bytes that
 * it reads and writes, whether all those bytes exist, and whether its stores fill them. */
#include "transforms/tasks/gpu/passes.h"

#include <stdlib.h>

struct surveyor {
  struct task_plan *plan;
  struct algebra *algebra;
  struct piece *piece;
};

/* ---- Bounds ---- */

static const struct facts *in_slice(const struct surveyor *surveyor, const struct facts *facts) {
  struct algebra *algebra = surveyor->algebra;
  const struct offload *offload = surveyor->plan->offload;
  const struct term *counter = surveyor->piece->loop->counter;
  facts = add_fact(algebra, facts,
                   term_binary(algebra, OPERATOR_AT_LEAST, counter, offload->first->term), true);
  return add_fact(algebra, facts, term_binary(algebra, OPERATOR_LESS, counter, offload->end->term),
                  true);
}

static bool runs_in_full(const struct loop *loop) {
  return !loop ||
         (loop->trips && is_known(loop->trips) && !loop->stops_early && runs_in_full(loop->parent));
}

/* The offsets of an access that only its loops' counters move, whatever the conditions around it.
 * Both ends are reached. NULL for any other access. */
static const struct range *exact_offsets(const struct surveyor *surveyor,
                                         const struct memory_access *access) {
  struct algebra *algebra = surveyor->algebra;
  struct assumptions assumptions = {0};
  const struct polynomial offset = expanded_offset(algebra, access, &assumptions);
  bool is_exact = runs_in_full(access->loop) && are_assumed(surveyor->plan->trace, &assumptions);
  EACH (monomial, offset) {
    const struct loop *loop = access->loop;
    while (loop && loop->counter != monomial->atom)
      loop = loop->parent;
    is_exact &= loop || !monomial->atom;
  }
  if (!is_exact)
    return NULL;
  const struct range *range = range_of(algebra, stride_of(algebra, offset, NULL), NULL);
  for (const struct loop *loop = access->loop; loop; loop = loop->parent) {
    const struct range *stride = range_of(algebra, stride_of(algebra, offset, loop->counter), NULL);
    const struct range *trips = range_of(algebra, loop->counter, in_slice(surveyor, NULL));
    range = RANGE(algebra, add, range, RANGE(algebra, multiply, stride, trips));
  }
  return range;
}

/* All the bytes of a variable, or of the region's own memory; NULL behind a pointer. */
static const struct range *whole_object(struct algebra *algebra, const struct given *base) {
  if (is_own_memory(base))
    return base->bytes;
  return base && base->kind == GIVEN_ADDRESS && base->variable->type->size > 0
             ? range_between(algebra, 0, base->variable->type->size - 1)
             : NULL;
}

static void bound_in_slice(const struct surveyor *surveyor, const struct memory_access *access,
                           struct touch *touch) {
  struct algebra *algebra = surveyor->algebra;
  const struct range *exact = exact_offsets(surveyor, access);
  const struct range *whole = whole_object(algebra, given_of(access->at.base));
  const struct range *offsets =
      exact && access->is_sure
          ? exact
          : range_of(algebra, access->at.offset, in_slice(surveyor, access->facts));
  offsets = exact && exact != offsets ? RANGE(algebra, meet, offsets, exact) : offsets;
  touch->bytes =
      RANGE(algebra, meet, access->at.bytes,
            RANGE(algebra, add, offsets, range_between(algebra, 0, access->at.size - 1)));
  touch->bytes = whole ? RANGE(algebra, meet, touch->bytes, whole) : touch->bytes;
  touch->exists = whole || (exact && access->is_sure);
}

/* ---- Stores that fill their bounds ---- */

static bool is_among(const struct memory_accesses *accesses, const struct step *step) {
  EACH (access, *accesses)
    if ((*access)->step == step)
      return true;
  return false;
}

/* Whether every way through the steps makes one of the stores in each trip of their loops. */
static bool always_stores(const struct steps *steps, const struct memory_accesses *stores) {
  EACH (each, *steps) {
    struct step *step = *each;
    if (is_among(stores, step) || (always_stores(&step->body, stores) &&
                                   (step->kind != STEP_IF || always_stores(&step->other, stores))))
      return true;
    if (may_leave(step))
      return false;
  }
  return false;
}

/* The trips of the outermost loop are apart, since it is split. */
static bool differ_across_trips(struct prover *prover, const struct memory_access *a,
                                const struct memory_access *b) {
  for (const struct loop *loop = a->loop; loop->parent; loop = loop->parent)
    if (!are_apart_across(prover, (struct occurrence){a, loop}, (struct occurrence){b, loop}, NULL))
      return false;
  return true;
}

static bool differ_in_one_trip(const struct surveyor *surveyor, const struct memory_access *a,
                               const struct memory_access *b) {
  struct algebra *algebra = surveyor->algebra;
  const struct term *gap =
      simplified(&(struct expansion){algebra, NULL, &surveyor->plan->trace->assumptions, NULL},
                 term_binary(algebra, OPERATOR_SUBTRACT, a->at.offset, b->at.offset));
  return gap->kind == TERM_INTEGER && labs(gap->integer) >= weft_greatest(a->at.size, b->at.size);
}

/* Within one touch, only one store of each trip is counted. */
static bool never_share_bytes(const struct surveyor *surveyor, const struct touch *first,
                              const struct touch *second) {
  struct prover *prover = surveyor->plan->prover;
  EACH (a, first->accesses)
    EACH (b, second->accesses)
      if (!((*a)->loop == (*b)->loop && (first == second || differ_in_one_trip(surveyor, *a, *b)) &&
            differ_across_trips(prover, *a, *b)) &&
          (first == second || !are_apart(prover, *a, *b)))
        return false;
  return true;
}

static const struct term *stored_bytes(const struct surveyor *surveyor,
                                       const struct memory_access *store) {
  struct algebra *algebra = surveyor->algebra;
  const struct offload *offload = surveyor->plan->offload;
  const struct term *trips = surveyor->piece->loop->trips, *end = offload->end->term;
  end = term_select(algebra, term_binary(algebra, OPERATOR_LESS, end, trips), end, trips);
  const struct term *bytes =
      term_binary(algebra, OPERATOR_MULTIPLY, term_long(algebra, store->at.size),
                  term_binary(algebra, OPERATOR_SUBTRACT, end, offload->first->term));
  for (const struct loop *loop = store->loop; loop->parent; loop = loop->parent)
    bytes = term_binary(algebra, OPERATOR_MULTIPLY, bytes, loop->trips);
  return bytes;
}

/* If as many different bytes are written as the bounds hold, none is left out. */
static void count_stored(const struct surveyor *surveyor, struct touch *touch) {
  const struct memory_access *store = touch->accesses.items[0];
  const size_t count = surveyor->plan->trace->assumptions.count;
  bool counts = runs_in_full(store->loop) &&
                always_stores(&surveyor->piece->steps, &touch->accesses) &&
                never_share_bytes(surveyor, touch, touch);
  EACH (other, surveyor->piece->gpu->touches)
    counts &=
        !other->stored || other->base != touch->base || never_share_bytes(surveyor, touch, other);
  if (retract_assumptions(surveyor->plan->trace, count) && counts)
    touch->stored = stored_bytes(surveyor, store);
}

/* ---- Loads of what their own trip has stored ---- */

static bool is_same_place(const struct memory_access *a, const struct memory_access *b) {
  return a->at.base == b->at.base && a->at.offset == b->at.offset && a->at.size == b->at.size &&
         a->loop == b->loop;
}

/* Whether every way to the load passes one of the stores, which are in the same loop as it is. */
static bool comes_after(const struct steps *steps, const struct step *load,
                        const struct memory_accesses *stores) {
  for (size_t index = 0; index < steps->count; index++) {
    struct step *step = steps->items[index];
    if (holds_step(step, load))
      return always_stores(&(struct steps){.items = steps->items, .count = index}, stores) ||
             comes_after(&step->body, load, stores) || comes_after(&step->other, load, stores);
  }
  return false;
}

static bool needs_earlier_bytes(const struct surveyor *surveyor,
                                const struct memory_access *access) {
  struct memory_accesses stores = {0};
  EACH (other, surveyor->piece->accesses)
    if ((*other)->is_written && is_same_place(*other, access))
      APPEND(surveyor->plan->arena, &stores, *other);
  return access->is_read && !comes_after(&surveyor->piece->steps, access->step, &stores);
}

/* ---- Pieces ---- */

static int window_of(const struct surveyor *surveyor, const struct memory_access *access) {
  struct gpu_piece *gpu = surveyor->piece->gpu;
  EACH (window, gpu->windows)
    if (window->base == access->at.base && window->array == access->array)
      return (int)(window - gpu->windows.items);
  APPEND(surveyor->plan->arena, &gpu->windows,
         (struct device_array){access->at.base, access->array});
  return (int)gpu->windows.count - 1;
}

static void add_touch(const struct surveyor *surveyor, struct touch touch,
                      struct memory_access *access) {
  struct arena *arena = surveyor->plan->arena;
  EACH (known, surveyor->piece->gpu->touches)
    if (known->base == touch.base && known->window == touch.window &&
        known->is_written == touch.is_written && known->exists == touch.exists &&
        (touch.window < 0 ? known->bytes == touch.bytes
                          : is_same_place(known->accesses.items[0], access))) {
      known->bytes = RANGE(surveyor->algebra, join, known->bytes, touch.bytes);
      known->is_read |= touch.is_read;
      known->alignment = weft_greatest(known->alignment, touch.alignment);
      APPEND(arena, &known->accesses, access);
      return;
    }
  APPEND(arena, &touch.accesses, access);
  APPEND(arena, &surveyor->piece->gpu->touches, touch);
}

/* The guard has tested that what is written through one base is not touched through another. */
static bool concerns_gpus(const struct task_plan *plan, const struct memory_access *access) {
  if (access->row || is_on_stack(access))
    return false;
  EACH (piece, plan->pieces)
    EACH (other, (*piece)->accesses)
      if (is_kernel(*piece) && (*other)->at.base == access->at.base)
        return true;
  return false;
}

/* A kernel's private memory reaches the program's when a core merges it. */
static void survey_access(const struct surveyor *surveyor, struct memory_access *access) {
  struct touch touch = {.base = access->at.base,
                        .bytes = access->at.bytes,
                        .window = -1,
                        .is_read = access->is_read,
                        .is_written = access->is_written,
                        .is_own = is_own_memory(given_of(access->at.base)),
                        .alignment = 1};
  if (is_kernel(surveyor->piece) && !is_made_private(&surveyor->piece->splitting, access)) {
    touch.window = window_of(surveyor, access);
    touch.is_read = needs_earlier_bytes(surveyor, access);
    if (is_aligned(surveyor->algebra, access, &(struct assumptions){0}))
      touch.alignment = access->at.size;
    bound_in_slice(surveyor, access, &touch);
  }
  add_touch(surveyor, touch, access);
}

void find_touches(struct task_plan *plan) {
  if (!plan->offload)
    return;
  EACH (piece, plan->pieces) {
    const struct surveyor surveyor = {plan, &plan->code->algebra, *piece};
    (*piece)->gpu->has_effects =
        has_step(&(*piece)->steps, STEP_STORE) || any_step_in(&(*piece)->steps, calls_abroad, NULL);
    EACH (access, (*piece)->accesses)
      if (concerns_gpus(plan, *access))
        survey_access(&surveyor, *access);
    EACH (touch, (*piece)->gpu->touches)
      if (touch->is_written && touch->window >= 0)
        count_stored(&surveyor, touch);
  }
}
