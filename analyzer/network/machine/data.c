/* C's arithmetic, on what is known of its operands. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/machine/world.h"

#include <string.h>

struct datum known_number(int64_t bits) {
  return (struct datum){.bits = bits};
}

struct datum unknown_datum(int doubt) {
  return (struct datum){.kind = DATUM_UNKNOWN, .tag = doubt};
}

int doubt_in(struct datum datum) {
  if (datum.kind == DATUM_VAGUE)
    return (int)datum.bits;
  return datum.kind == DATUM_UNKNOWN || datum.kind == DATUM_LARGE ? datum.tag : NO_DOUBT;
}

int some_doubt_in(struct datum datum) {
  return doubt_in(datum) == NO_DOUBT ? PLAIN_DOUBT : doubt_in(datum);
}

/* ---- Pointers ---- */

bool is_pointing(struct datum datum) {
  return datum.kind == DATUM_POINTER || datum.kind == DATUM_VAGUE;
}

struct datum start_of_thing(const struct world *world, int thing) {
  const int64_t size = world->things.items[thing].size;
  return (struct datum){DATUM_POINTER, thing, 0, 0,
                        size < 0 || size > NO_END ? NO_END : (int32_t)size};
}

/* An index never leaves its member, or its array. */
struct datum part_at(struct datum pointer, int64_t offset, int64_t size) {
  if (pointer.kind != DATUM_POINTER)
    return pointer;
  pointer.bits += offset;
  if (size > 0 && pointer.bits >= pointer.low && size <= pointer.high - pointer.bits) {
    pointer.low = (int32_t)pointer.bits;
    pointer.high = (int32_t)(pointer.bits + size);
  }
  return pointer;
}

struct datum member_at(struct world *world, struct datum pointer, const struct expression *member) {
  return part_at(pointer, member->member.offset / 8,
                 confines_pointers(world->conducts, member) ? member->type->size : 0);
}

struct datum blurred(struct datum pointer, int doubt) {
  if (pointer.kind == DATUM_POINTER) {
    pointer.kind = DATUM_VAGUE;
    pointer.bits = doubt;
  }
  return pointer;
}

/* There is no use in sharpening one while the other stays. */
static struct datum doubted(struct world *world, const struct expression *at,
                            const struct datum operands[2]) {
  const int left = doubt_in(operands[0]), right = doubt_in(operands[1]);
  if (left == NO_DOUBT && right == NO_DOUBT)
    return unknown_datum(final_doubt(world, at->place, "this value"));
  if (left == NO_DOUBT || (right != NO_DOUBT && !can_sharpen(world, right)))
    return unknown_datum(right);
  return unknown_datum(left);
}

/* Only the compiler knows which literals share memory, and each unit declares its own functions. */
static bool is_identity_open(const struct world *world, struct datum a, struct datum b) {
  if (a.kind != DATUM_POINTER || b.kind != DATUM_POINTER)
    return false;
  const struct thing *first = &world->things.items[a.tag], *second = &world->things.items[b.tag];
  return (first->is_literal && second->is_literal) ||
         (first->function && second->function && first != second &&
          equal(first->name, second->name));
}

static struct datum compared_pointers(struct world *world, const struct expression *at,
                                      enum operator_kind kind, const struct datum operands[2]) {
  const struct datum a = operands[0], b = operands[1];
  bool is_certain = doubt_in(a) == NO_DOUBT && doubt_in(b) == NO_DOUBT &&
                    !(is_equality(kind) && is_identity_open(world, a, b));
  if (is_certain && a.kind == b.kind && a.tag == b.tag)
    return known_number(folded_integers(kind, a.bits, b.bits, true));
  for (int side = 0; side < 2; side++)
    is_certain &=
        operands[side].kind != DATUM_POINTER || !world->things.items[operands[side].tag].is_foreign;
  return is_certain && is_equality(kind) ? known_number(kind == OPERATOR_UNEQUAL)
                                         : doubted(world, at, operands);
}

static struct datum with_pointer(struct world *world, const struct expression *at,
                                 enum operator_kind kind, const struct datum operands[2],
                                 const struct type *const types[2]) {
  if (is_comparison(kind))
    return compared_pointers(world, at, kind, operands);
  const int side = types[0]->kind != TYPE_POINTER;
  const struct datum pointer = operands[side], other = operands[!side];
  const int64_t stride = element_size(types[side]);
  const bool is_exact = pointer.kind == DATUM_POINTER && stride > 0;
  if (types[!side]->kind == TYPE_POINTER)
    return is_exact && other.kind == DATUM_POINTER && other.tag == pointer.tag
               ? known_number((pointer.bits - other.bits) / stride)
               : doubted(world, at, operands);
  if (is_exact && other.kind == DATUM_NUMBER)
    return part_at(pointer,
                   folded_integers(OPERATOR_MULTIPLY, other.bits,
                                   kind == OPERATOR_ADD ? stride : -stride, true),
                   0);
  if (pointer.kind == DATUM_UNKNOWN)
    return pointer;
  const struct datum doubt = doubted(world, at, operands);
  return is_pointing(pointer) ? blurred(pointer, doubt.tag) : doubt;
}

/* ---- Reals ---- */

struct datum real_datum(double real, const struct type *type) {
  const float single = (float)real;
  int64_t bits = 0;
  memcpy(&bits, type->size == sizeof single ? (const void *)&single : &real, (size_t)type->size);
  return known_number(bits);
}

static double real_in(struct datum datum, const struct type *type) {
  float single;
  double real;
  memcpy(&single, &datum.bits, sizeof single);
  memcpy(&real, &datum.bits, sizeof real);
  return type->size == sizeof single ? single : real;
}

/* A double has enough spare bits that rounding twice gives a float's own result. */
static struct datum with_reals(enum operator_kind kind, double a, double b,
                               const struct type *type) {
  const bool comparisons[] = {a == b, a != b, (a < b), a >= b, (a > b), a <= b};
  if (is_comparison(kind))
    return known_number(comparisons[kind - OPERATOR_EQUAL]);
  const double results[] = {a + b, a - b, a * b, a / b};
  return real_datum(results[kind - OPERATOR_ADD], type);
}

/* ---- Large counts ---- */

static struct datum remainder_of_large(struct world *world, const struct expression *at,
                                       struct datum large, int64_t divisor, bool may_wrap) {
  if (may_wrap && divisor & (divisor - 1))
    return unknown_datum(large.tag);
  if (world->modulus % divisor == 0)
    return known_number(large.bits % divisor);
  return unknown_datum(
      number_of_doubt(world, NULL, divisor,
                      (struct doubt){DOUBT_MODULUS, 0, at->place, "the remainder of a large count",
                                     .modulus = divisor}));
}

/* A negative `low` says that the count may have wrapped. */
static struct datum with_large(struct world *world, const struct expression *at,
                               enum operator_kind kind, struct datum large, int64_t number) {
  if (kind == OPERATOR_ADD && number >= 0)
    large.bits = (large.bits + number % world->modulus) % world->modulus;
  if (kind == OPERATOR_ADD && number >= 0)
    return large;
  if (kind == OPERATOR_REMAINDER && number > 0)
    return remainder_of_large(world, at, large, number, large.low < 0);
  if (kind == OPERATOR_AND && number > 0 && number < NO_END) {
    const int64_t power = (int64_t)1 << (64 - __builtin_clzll((uint64_t)number));
    const struct datum low_bits = remainder_of_large(world, at, large, power, false);
    return low_bits.kind == DATUM_NUMBER ? known_number(low_bits.bits & number) : low_bits;
  }
  if (is_comparison(kind) && number >= 0 && number <= large.low)
    return known_number(folded_integers(kind, 1, 0, true));
  return unknown_datum(large.tag);
}

/* ---- The operations ---- */

struct datum operated(struct world *world, const struct expression *at, enum operator_kind kind,
                      const struct datum operands[2], const struct type *const types[2]) {
  const struct datum a = operands[0], b = operands[1];
  if (types[0]->kind == TYPE_POINTER || types[1]->kind == TYPE_POINTER)
    return with_pointer(world, at, kind, operands, types);
  if (a.kind == DATUM_LARGE && b.kind == DATUM_NUMBER)
    return with_large(world, at, kind, a, b.bits);
  if (a.kind != DATUM_NUMBER || b.kind != DATUM_NUMBER || !is_scalar(types[0]))
    return doubted(world, at, operands);
  if (types[0]->kind == TYPE_REAL)
    return with_reals(kind, real_in(a, types[0]), real_in(b, types[0]), types[0]);
  if (is_division(kind) && (!b.bits || (b.bits == -1 && a.bits == INT64_MIN)))
    return doubted(world, at, operands);
  const int64_t result = folded_integers(kind, a.bits, b.bits, types[0]->is_signed);
  return known_number(is_comparison(kind) ? result : converted_integer(result, types[0]));
}

struct datum truth_of(struct world *world, struct datum datum, const struct type *type) {
  if (datum.kind == DATUM_NUMBER)
    return known_number(type->kind == TYPE_REAL ? real_in(datum, type) != 0 : datum.bits != 0);
  if (datum.kind == DATUM_POINTER && world->things.items[datum.tag].is_foreign)
    return unknown_datum(world->things.items[datum.tag].unset);
  if (doubt_in(datum) == NO_DOUBT || (datum.kind == DATUM_LARGE && datum.low >= 0))
    return known_number(1);
  return unknown_datum(doubt_in(datum));
}

static struct datum converted_number(struct world *world, struct datum datum,
                                     const struct type *from, const struct type *to) {
  if (from->kind != TYPE_REAL && to->kind != TYPE_REAL)
    return known_number(converted_integer(datum.bits, to));
  const double real = from->kind == TYPE_REAL ? real_in(datum, from) : (double)datum.bits;
  const bool is_exact =
      from->kind == TYPE_REAL ||
      (datum.bits < 1L << 53 && datum.bits > -(1L << 53) && (from->is_signed || datum.bits >= 0));
  if (to->kind == TYPE_REAL && is_exact)
    return real_datum(real, to);
  if (to->kind != TYPE_REAL && real > -0x1p62 && real < 0x1p62)
    return known_number(converted_integer((int64_t)real, to));
  return unknown_datum(final_doubt(world, (struct place){0}, "a very large number"));
}

struct datum converted_datum(struct world *world, struct datum datum, const struct type *from,
                             const struct type *to) {
  if (to->is_bool)
    return truth_of(world, datum, from);
  if (datum.kind == DATUM_UNKNOWN || is_aggregate(to) || to->kind == TYPE_VOID)
    return datum;
  if (datum.kind == DATUM_NUMBER && is_scalar(from) && is_scalar(to))
    return converted_number(world, datum, from, to);
  if (datum.kind == DATUM_LARGE) {
    const bool keeps = to->kind == TYPE_INTEGER && to->size >= from->size;
    return keeps ? datum : unknown_datum(datum.tag);
  }
  if (datum.kind != DATUM_NUMBER && to->kind != TYPE_REAL && to->size == address_type->size)
    return datum;
  return unknown_datum(final_doubt(world, (struct place){0}, "a value of an unusual type"));
}
