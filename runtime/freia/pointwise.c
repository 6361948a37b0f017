/* The atomic operations whose every pixel depends only on the same place in the inputs.
 *
 * Each is a formula, computed exactly in 64 bits and wrapped by the store. The formula is inlined
 * into the one loop, where the compiler narrows it to the lanes that it needs. */
#include "runtime/freia/operation.h"

#include <freiaAtomicOp.h>

struct constants {
  int32_t c;         /* the constant operand */
  int32_t low, high; /* a threshold's bounds */
};

struct operands {
  int64_t a, b;
  struct constants constants;
  uint32_t bpp;
};

typedef int64_t formula(struct operands at);

SPECIALISED void apply(formula *compute, struct area out, struct area a, struct area b,
                       struct constants constants, uint32_t bpp) {
  for (ptrdiff_t y = 0; y < out.height; y++)
    for (ptrdiff_t x = 0; x < out.width; x++) {
      const struct operands at = {load(row_of(a, y), x, bpp), load(row_of(b, y), x, bpp), constants,
                                  bpp};
      store(row_of(out, y), x, compute(at), bpp);
    }
}

SPECIALISED freia_status map_two(const char *name, formula *compute, freia_data2d *out,
                                 const freia_data2d *a, const freia_data2d *b,
                                 struct constants constants) {
  const freia_status status = begin_operation(name, SAME_SHAPE, true, IMAGES(out, a, b));
  if (status != FREIA_OK)
    return status;
  const struct area output = working_area(out);
  const struct input first = weft_hold_input(working_area(a), output, SAME_PLACE);
  const struct input second = b == a ? (struct input){first.area, NULL}
                                     : weft_hold_input(working_area(b), output, SAME_PLACE);
  BY_DEPTH(output.bpp, apply, compute, output, first.area, second.area, constants);
  weft_release_input(first);
  weft_release_input(second);
  return FREIA_OK;
}

/* For a formula that does not look at b. */
SPECIALISED freia_status map_one(const char *name, formula *compute, freia_data2d *out,
                                 const freia_data2d *a, struct constants constants) {
  return map_two(name, compute, out, a, a, constants);
}

/* ---- Arithmetic ---- */

SPECIALISED int64_t clamp(int64_t value, uint32_t bpp) {
  return smaller(larger(value, least_pixel(bpp)), greatest_pixel(bpp));
}

/* A term beyond any difference of pixels saturates alike, and cut to that it fits 32-bit lanes. */
SPECIALISED int64_t bounded(int64_t term) {
  return smaller(larger(term, -UINT16_MAX), UINT16_MAX);
}

SPECIALISED int64_t quotient(int64_t dividend, int64_t divisor) {
  return divisor == 0 ? 0 : dividend / divisor;
}

#define ON_TWO_IMAGES(name, expression)                                                            \
  SPECIALISED int64_t compute_##name(struct operands at) {                                         \
    const int64_t a = at.a, b = at.b;                                                              \
    return (expression);                                                                           \
  }                                                                                                \
  freia_status freia_aipo_##name(freia_data2d *out, const freia_data2d *a,                         \
                                 const freia_data2d *b) {                                          \
    return map_two(__func__, compute_##name, out, a, b, (struct constants){0});                    \
  }

#define ON_IMAGE_AND_CONSTANT(name, expression)                                                    \
  SPECIALISED int64_t compute_##name(struct operands at) {                                         \
    const int64_t a = at.a, b = at.constants.c;                                                    \
    return (expression);                                                                           \
  }                                                                                                \
  freia_status freia_aipo_##name(freia_data2d *out, const freia_data2d *a, int32_t c) {            \
    return map_one(__func__, compute_##name, out, a, (struct constants){.c = c});                  \
  }

#define BINARY(name, expression)                                                                   \
  ON_TWO_IMAGES(name, expression)                                                                  \
  ON_IMAGE_AND_CONSTANT(name##_const, expression)

BINARY(add, (a + b))
BINARY(sub, (a - b))
BINARY(mul, (a * b))
BINARY(div, quotient(a, b))
BINARY(and, (a & b))
BINARY(or, (a | b))
BINARY(xor, (a ^ b))
BINARY(inf, smaller(a, b))
BINARY(sup, larger(a, b))
BINARY(absdiff, distance(a, b))
BINARY(addsat, clamp(a + bounded(b), at.bpp))
BINARY(subsat, clamp(a - bounded(b), at.bpp))
ON_IMAGE_AND_CONSTANT(const_sub, (b - a))
ON_IMAGE_AND_CONSTANT(const_div, quotient(b, a))

SPECIALISED int64_t complement(struct operands at) {
  return ~at.a;
}

freia_status freia_aipo_not(freia_data2d *out, const freia_data2d *a) {
  return map_one(__func__, complement, out, a, (struct constants){0});
}

SPECIALISED int64_t logarithm(struct operands at) {
  return 31 - __builtin_clz((uint32_t)larger(at.a, 1));
}

freia_status freia_aipo_log2(freia_data2d *out, const freia_data2d *a) {
  return map_one(__func__, logarithm, out, a, (struct constants){0});
}

/* ---- Selections ---- */

SPECIALISED bool is_in_range(struct operands at) {
  return (at.constants.low <= (int32_t)at.a) & ((int32_t)at.a <= at.constants.high);
}

SPECIALISED int64_t keep_range(struct operands at) {
  return is_in_range(at) ? (int32_t)at.a : 0;
}

SPECIALISED int64_t mark_range(struct operands at) {
  return is_in_range(at) ? greatest_pixel(at.bpp) : 0;
}

freia_status freia_aipo_threshold(freia_data2d *out, const freia_data2d *a, int32_t low,
                                  int32_t high, bool binarize) {
  const struct constants range = {.low = low, .high = high};
  return binarize ? map_one(__func__, mark_range, out, a, range)
                  : map_one(__func__, keep_range, out, a, range);
}

SPECIALISED int64_t keep_marked(struct operands at) {
  return (int32_t)at.a == at.constants.c ? (int32_t)at.b : 0;
}

freia_status freia_aipo_replace_const(freia_data2d *out, const freia_data2d *marks,
                                      const freia_data2d *a, int32_t c) {
  return map_two(__func__, keep_marked, out, marks, a, (struct constants){.c = c});
}

/* ---- Copies and constants ---- */

static freia_status copy(const char *name, enum agreement agreement, freia_data2d *out,
                         const freia_data2d *a) {
  const freia_status status = begin_operation(name, agreement, true, IMAGES(out, a));
  if (status == FREIA_OK)
    weft_move_area(working_area(out), working_area(a));
  return status;
}

freia_status freia_aipo_copy(freia_data2d *out, const freia_data2d *a) {
  return copy(__func__, SAME_SHAPE, out, a);
}

freia_status freia_aipo_cast(freia_data2d *out, const freia_data2d *a) {
  return copy(__func__, SAME_SIZE, out, a);
}

freia_status freia_aipo_set_constant(freia_data2d *out, int32_t c) {
  const freia_status status = begin_operation(__func__, ANY_SHAPE, true, IMAGES(out));
  if (status == FREIA_OK)
    weft_fill_area(working_area(out), c);
  return status;
}
