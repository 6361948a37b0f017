/* From an address to the bytes that it may be. */
#include "analyzer/loops/tracer.h"

/* Data that can reach so far from a base is taken to have no bound. */
static const int64_t REACH_LIMIT = 3 << 29;

struct pointer {
  const struct term *base, *offset;
  struct array {
    const struct term *start; /* a known offset; NULL if there is no such array */
    int64_t size;
  } within, declared;
};

static struct pointer split_address(struct algebra *algebra, const struct term *address);

static struct pointer split_selection(struct algebra *algebra, const struct term *address) {
  struct pointer first = split_address(algebra, address->operands[1]);
  const struct pointer second = split_address(algebra, address->operands[2]);
  if (first.base != second.base)
    return (struct pointer){.base = address, .offset = term_long(algebra, 0)};
  first.offset = term_select(algebra, address->operands[0], first.offset, second.offset);
  if (first.within.start != second.within.start || first.within.size != second.within.size)
    first.within.start = NULL;
  first.declared.start = NULL;
  return first;
}

static struct pointer split_address(struct algebra *algebra, const struct term *address) {
  const bool is_derived = address->kind >= TERM_BINARY && address->kind <= TERM_MOVED;
  if (!is_derived || address->size >= TERM_SIZE_LIMIT)
    return (struct pointer){.base = address, .offset = term_long(algebra, 0)};
  if (address->kind == TERM_SELECT)
    return split_selection(algebra, address);
  struct pointer pointer = split_address(algebra, address->operands[0]);
  if (address->kind == TERM_BINARY)
    pointer.offset = term_binary(algebra, OPERATOR_ADD, pointer.offset, address->operands[1]);
  else if (address->kind == TERM_MOVED)
    pointer.base = address->operands[2];
  else if (!address->integer)
    pointer.within.start = pointer.declared.start = NULL;
  else if (is_known(pointer.offset))
    *(address->kind == TERM_WITHIN ? &pointer.within : &pointer.declared) =
        (struct array){pointer.offset, address->integer};
  return pointer;
}

// NOLINTBEGIN(clang-analyzer-core.NullDereference): it loses the offset in split_address()
static bool is_unbounded(const struct memory_access *access) {
  return !access->at.base ||
         (access->at.offset->traits & TRAIT_DATA &&
          !weft_lies_in(access->at.bytes->typical, (struct weft_range){-REACH_LIMIT, REACH_LIMIT}));
}

// NOLINTEND(clang-analyzer-core.NullDereference)

/* C keeps an access inside its array. Where the code plainly goes on into the next member, which
 * works in practice, that is tested. */
static void keep_inside(struct tracer *tracer, struct memory_access *access, struct array array) {
  struct algebra *algebra = tracer->algebra;
  const struct range *inside = RANGE(algebra, add, range_of(algebra, array.start, NULL),
                                     range_between(algebra, 0, array.size - 1));
  const struct assumption stays = {access->at.bytes, inside, "an index leaves its array"};
  if (access->is_sure && !(access->at.offset->traits & TRAIT_DATA) &&
      !add_assumption(algebra, &tracer->trace->assumptions, stays, false))
    return;
  access->at.bytes = RANGE(algebra, meet, access->at.bytes, inside);
  access->array = array.start;
}

static void locate(struct tracer *tracer, struct memory_access *access, struct pointer pointer) {
  struct algebra *algebra = tracer->algebra;
  access->row = map_find_address(&tracer->rows, pointer.base);
  const bool has_base =
      is_known(pointer.base) && (given_of(pointer.base) || !(pointer.base->traits & TRAIT_STORAGE));
  access->at.base = access->row ? access->row->at.base : has_base ? pointer.base : NULL;
  access->at.offset = pointer.offset;
  access->at.bytes = RANGE(algebra, add, range_of(algebra, pointer.offset, access->facts),
                           range_between(algebra, 0, access->at.size - 1));
  if (pointer.within.start)
    keep_inside(tracer, access, pointer.within);
  else if (pointer.declared.start && !access->is_written && is_unbounded(access))
    keep_inside(tracer, access, pointer.declared);
  access->is_unbounded = !access->at.base || (!access->array && is_unbounded(access));
}

struct polynomial expanded_offset(struct algebra *algebra, const struct memory_access *access,
                                  struct assumptions *assumptions) {
  return expand(&(struct expansion){algebra, access->facts, assumptions, NULL}, access->at.offset);
}

bool is_aligned(struct algebra *algebra, const struct memory_access *access,
                struct assumptions *assumptions) {
  const struct polynomial offset = expanded_offset(algebra, access, assumptions);
  EACH (monomial, offset)
    if (monomial->coefficient % access->at.size)
      return false;
  return true;
}

const struct loop *nest_of(const struct loop *outer, const struct memory_access *access) {
  const struct loop *nest = access->loop == outer ? NULL : access->loop;
  while (nest && nest->parent != outer)
    nest = nest->parent;
  return nest;
}

bool lies_in_variable(struct algebra *algebra, const struct memory_access *access) {
  const struct given *base = given_of(access->at.base);
  if (!base || base->kind != GIVEN_ADDRESS || access->row)
    return false;
  const struct weft_range bytes =
      weft_range_add(range_of(algebra, access->at.offset, access->facts)->sure,
                     (struct weft_range){0, access->at.size - 1});
  return !weft_is_empty(bytes) && weft_lies_in(bytes, access->at.bytes->sure) &&
         weft_lies_in(bytes, (struct weft_range){0, base->variable->type->size - 1});
}

static void **loaded_slot(struct tracer *tracer, const struct term *address,
                          const struct type *type) {
  const int64_t key[] = {(intptr_t)address, (intptr_t)type, tracer->epoch};
  return map_slot(tracer->algebra->arena, &tracer->values, key, sizeof key);
}

static void trace_load(struct tracer *tracer, struct memory_access *access,
                       const struct term *address) {
  const struct local *local = access->step->local;
  void **slot = loaded_slot(tracer, address, local->term->type);
  *slot = *slot ? *slot : (void *)new_unknown(tracer, local->term->type);
  tracer->path.values[local->number] = access->loaded = *slot;
  if (!lies_in_variable(tracer->algebra, access))
    sink_unless_computed(tracer, access->loaded);
  const bool is_table = access->at.base && !access->row && !is_known(access->at.offset) &&
                        !(access->at.offset->traits & TRAIT_DATA) &&
                        !(access->at.base->traits & TRAIT_STORAGE);
  if (local->term->type == address_type && is_table)
    *map_address_slot(tracer->algebra->arena, &tracer->rows, access->loaded) = access;
}

static void trace_store(struct tracer *tracer, struct memory_access *access,
                        const struct term *address) {
  const struct term *value = evaluate_term(tracer, access->step->value);
  const struct term *old = *loaded_slot(tracer, address, value->type);
  bool may_wrap;
  if (old && value->type->kind == TYPE_INTEGER &&
      operand_combined(tracer->algebra, value, old, OPERATOR_ADD, &may_wrap))
    access->loaded = old;
  add_sink(tracer, value, access->step);
}

void trace_access(struct tracer *tracer, struct step *step) {
  struct algebra *algebra = tracer->algebra;
  const struct term *address = evaluate_term(tracer, step->address);
  struct memory_access *access =
      NEW(algebra->arena, struct memory_access, .step = step, .loop = tracer->loop,
          .facts = tracer->path.facts, .top = tracer->top, .at.size = 1,
          .is_written = step->memory.is_written, .is_read = step->memory.is_read,
          .is_sure = !tracer->branch_depth && !tracer->departed.count,
          .is_in_head = tracer->is_in_head);
  APPEND(algebra->arena, &tracer->trace->accesses, access);
  add_sink(tracer, address, NULL);
  if (step->kind == STEP_TOUCH) {
    const struct term *last = term_wide(algebra, OPERATOR_SUBTRACT,
                                        evaluate_term(tracer, step->value), term_long(algebra, 1));
    address = term_binary(algebra, OPERATOR_ADD, address,
                          new_bounded(tracer, term_long(algebra, 0), last));
  } else {
    access->at.size = (step->kind == STEP_LOAD ? step->local->term : step->value)->type->size;
  }
  locate(tracer, access, split_address(algebra, address));
  if (step->kind == STEP_LOAD) {
    trace_load(tracer, access, address);
    return;
  }
  if (step->kind == STEP_STORE)
    trace_store(tracer, access, address);
  sink_conditions(tracer);
  tracer->epoch++;
}
