/* What every atomic operation does around its loops: it counts itself, checks its arguments, and
 * sets aside any input that its output would spoil. */
#ifndef WEFT_FREIA_OPERATION_H
#define WEFT_FREIA_OPERATION_H

#include "runtime/freia/area.h"
#include "runtime/freia/failure.h"
#include "runtime/regions/statistics.h"

enum agreement {
  ANY_SHAPE = 0,
  SAME_SIZE = 1,
  SAME_DEPTH = 2,
  SAME_SHAPE = SAME_SIZE | SAME_DEPTH
};

/* Whether the images are sound and agree. A null one is reported before any other fault. */
freia_status weft_check_operands(const char *name, enum agreement agreement,
                                 const freia_data2d *const images[], size_t count);

/* Counts one operation, and checks its images and that its other pointers are given. */
static inline freia_status begin_operation(const char *name, enum agreement agreement,
                                           bool pointers_given, const freia_data2d *const images[],
                                           size_t count) {
  weft_count_library_operation();
  if (!pointers_given)
    return FAIL(FREIA_NULL_PARAM, name, "a pointer argument is null");
  return weft_check_operands(name, agreement, images, count);
}

/* The last two arguments of begin_operation(). */
#define IMAGES(...)                                                                                \
  (const freia_data2d *const[]){__VA_ARGS__},                                                      \
      sizeof((const freia_data2d *const[]){__VA_ARGS__}) / sizeof(const freia_data2d *)

/* Which pixels of an input are read for one pixel of the output. */
enum reach { SAME_PLACE, OTHER_PLACES };

struct input {
  struct area area;
  void *copy; /* owns the pixels, if they had to be set aside */
};

/* Pixels that stay as `source` is now while `output` is written. Aborts without the memory. */
struct input weft_hold_input(struct area source, struct area output, enum reach reach);
void weft_release_input(struct input input);

/* weft_convert_area(), for areas that may overlap. */
void weft_move_area(struct area target, struct area source);

#endif
