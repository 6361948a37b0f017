/* The checks and the overlap rule that all atomic operations share. */
#include "runtime/freia/operation.h"

#include "runtime/freia/failure.h"

#include <errno.h>
#include <stdlib.h>

static freia_status check_agreement(const char *name, enum agreement agreement,
                                    const freia_data2d *a, const freia_data2d *b) {
  if ((agreement & SAME_SIZE) && (a->widthWa != b->widthWa || a->heightWa != b->heightWa))
    return FAIL(FREIA_SIZE_ERROR, name, "the working areas differ: %ux%u and %ux%u", a->widthWa,
                a->heightWa, b->widthWa, b->heightWa);
  if ((agreement & SAME_DEPTH) && a->bpp != b->bpp)
    return FAIL(FREIA_SIZE_ERROR, name, "the depths differ: %u and %u bits", a->bpp, b->bpp);
  return FREIA_OK;
}

freia_status weft_check_operands(const char *name, enum agreement agreement,
                                 const freia_data2d *const images[], size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!images[i] || !images[i]->raw)
      return weft_check_image(name, images[i]);
  freia_status status = FREIA_OK;
  for (size_t i = 0; i < count && status == FREIA_OK; i++)
    status = weft_check_image(name, images[i]);
  for (size_t i = 1; i < count && status == FREIA_OK; i++)
    status = check_agreement(name, agreement, images[0], images[i]);
  return status;
}

static uintptr_t end_of(struct area area) {
  return (uintptr_t)(row_of(area, area.height - 1) + bytes_of(area.width, area.bpp));
}

/* Areas side by side in one image count as overlapping, which only costs a copy. */
static bool may_overlap(struct area a, struct area b) {
  return (uintptr_t)a.corner < end_of(b) && (uintptr_t)b.corner < end_of(a);
}

static bool coincide(struct area a, struct area b) {
  return a.corner == b.corner && a.stride == b.stride && a.bpp == b.bpp;
}

struct input weft_hold_input(struct area source, struct area output, enum reach reach) {
  if (!may_overlap(source, output) || (reach == SAME_PLACE && coincide(source, output)))
    return (struct input){source, NULL};
  const int saved_errno = errno; /* malloc may set it even when it succeeds */
  const size_t size = bytes_of(source.width * source.height, source.bpp);
  void *copy = malloc(size);
  if (!copy) {
    weft_freia_complain("out of memory", "an input that overlaps the output needs %zu bytes", size);
    abort();
  }
  errno = saved_errno;
  const struct area held = packed_area(copy, source.width, source.height, source.bpp);
  weft_convert_area(held, source);
  return (struct input){held, copy};
}

void weft_release_input(struct input input) {
  free(input.copy);
}

void weft_move_area(struct area target, struct area source) {
  if (coincide(target, source))
    return;
  const struct input input = weft_hold_input(source, target, SAME_PLACE);
  weft_convert_area(target, input.area);
  weft_release_input(input);
}
