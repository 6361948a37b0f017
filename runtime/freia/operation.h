/* What every atomic operation does around its loops: it counts itself, checks its arguments, and
 * sets aside any input that its output would spoil. */
#ifndef WEFT_FREIA_OPERATION_H
#define WEFT_FREIA_OPERATION_H

#include "runtime/freia/area.h"

enum agreement {
  ANY_SHAPE = 0,
  SAME_SIZE = 1,
  SAME_DEPTH = 2,
  SAME_SHAPE = SAME_SIZE | SAME_DEPTH
};

/* Counts one operation, and checks that its images are sound and agree, and that its other
 * pointers are given. A null pointer is reported before any other fault. */
freia_status weft_begin_operation(const char *name, enum agreement agreement, bool pointers_given,
                                  const freia_data2d *const images[], size_t count);

/* The last two arguments of weft_begin_operation(). */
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
