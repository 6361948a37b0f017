/* The checks that programs make on their own arguments. */
#undef FREIA_ASSUME_CORRECT_CODE
#include <freiaCommonErrors.h>
#include <stdarg.h>

typedef bool relation(const freia_data2d *a, const freia_data2d *b);

static bool same_window(const freia_data2d *a, const freia_data2d *b) {
  return a->widthWa == b->widthWa && a->heightWa == b->heightWa;
}

static bool same_size(const freia_data2d *a, const freia_data2d *b) {
  return a->width == b->width && a->height == b->height;
}

static bool same_depth(const freia_data2d *a, const freia_data2d *b) {
  return a->bpp == b->bpp;
}

/* A null ends the other images, and fails as the first. */
static bool all_agree(relation *agree, const freia_data2d *first, va_list others) {
  if (!first)
    return false;
  for (const freia_data2d *other; (other = va_arg(others, const freia_data2d *));)
    if (!agree(first, other))
      return false;
  return true;
}

bool freia_common_check_image_window_compat(const freia_data2d *first, ...) {
  va_list others;
  va_start(others, first);
  const bool answer = all_agree(same_window, first, others);
  va_end(others);
  return answer;
}

bool freia_common_check_image_size_compat(const freia_data2d *first, ...) {
  va_list others;
  va_start(others, first);
  const bool answer = all_agree(same_size, first, others);
  va_end(others);
  return answer;
}

bool freia_common_check_image_bpp_compat(const freia_data2d *first, ...) {
  va_list others;
  va_start(others, first);
  const bool answer = all_agree(same_depth, first, others);
  va_end(others);
  return answer;
}

bool freia_common_check_image_not_null(const freia_data2d *image) {
  return image != NULL;
}

bool freia_common_check_value_compat(int first, int second) {
  return first == second;
}
