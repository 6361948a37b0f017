/* Images wherever programs keep them.
 * library operations: 0 */
#include "tests/programs/support.h"

#include <stdlib.h>

enum { LEVELS = 4 };

struct frames {
  freia_data2d *input, *levels[LEVELS];
  struct {
    freia_data2d *mask;
    int32_t threshold;
  } detector;
  struct frames *next;
};

freia_data2d *current;
static freia_data2d *background, *history[3];
static struct frames kept;

/* says: in 1 stage */
static void in_globals(void) {
  freia_aipo_absdiff(history[0], current, background);
  freia_aipo_sup(background, background, history[0]);
  freia_aipo_add_const(kept.input, background, 2);
}

/* says: in 1 stage */
static void in_fields(struct frames *frames) {
  freia_aipo_copy(frames->levels[0], frames->input);
  for (int level = 1; level < LEVELS; level++)
    freia_cipo_erode(frames->levels[level], frames->levels[level - 1], 8, 1);
  freia_aipo_threshold(frames->detector.mask, frames->levels[LEVELS - 1],
                       frames->detector.threshold, 255, true);
}

static void by_value(struct frames frames) {
  freia_aipo_xor(frames.input, frames.input, frames.detector.mask);
}

static void in_an_array_of_any_length(freia_data2d **images, int count) {
  for (int index = 1; index < count; index++) {
    freia_aipo_add(images[index], images[index], images[index - 1]);
    freia_aipo_not(images[index], images[index]);
  }
}

static void in_a_local_array(freia_data2d *out, int which) {
  freia_data2d *scratch[3];
  for (int index = 0; index < 3; index++)
    scratch[index] = picture(index + 20);
  freia_aipo_sub(scratch[which], scratch[0], scratch[2]);
  freia_aipo_xor(out, scratch[which], scratch[0]);
  for (int index = 0; index < 3; index++)
    freia_common_destruct_data(scratch[index]);
}

static void in_a_list(struct frames *first) {
  for (struct frames *each = first; each; each = each->next)
    freia_aipo_add_const(each->input, each->input, 7);
}

static freia_data2d *swapped(freia_data2d *from, freia_data2d *to, int count) {
  while (count--) {
    freia_aipo_dilate_8c(to, from, freia_morpho_kernel_4c);
    freia_aipo_sub_const(to, to, 3);
    freia_data2d *spare = from;
    from = to;
    to = spare;
  }
  return from;
}

static void rotated(int count) {
  for (int frame = 0; frame < count; frame++) {
    freia_data2d *oldest = history[2];
    history[2] = history[1];
    history[1] = history[0];
    history[0] = oldest;
    freia_aipo_absdiff(history[0], history[1], history[2]);
    freia_aipo_add(history[0], history[0], current);
  }
}

static void in_a_ring(int count) {
  for (int frame = 0; frame < count; frame++)
    freia_aipo_add(history[frame % 3], history[(frame + 1) % 3], history[(frame + 2) % 3]);
}

static void in_views(freia_data2d *image) {
  freia_data2d *left = freia_common_create_data_link(image);
  freia_data2d *right = freia_common_create_data_link(image);
  freia_common_set_wa(left, 0, 2, 17, 15);
  freia_common_set_wa(right, 18, 3, 17, 15);
  freia_cipo_gradient(left, right, 8, 2);
  freia_aipo_xor(right, right, left);
  freia_common_destruct_data_link(left);
  freia_common_destruct_data_link(right);
  freia_common_set_wa(image, 5, 5, 20, 9);
  freia_cipo_close(image, image, 4, 2);
  freia_common_reset_wa(image);
  freia_aipo_not(image, image);
}

/* says: in 1 stage */
static void in_mixed_depths(freia_data2d *out, freia_data2d *in) {
  freia_data2d *wide = freia_common_create_data(16, in->widthWa, in->heightWa);
  freia_aipo_cast(wide, in);
  freia_aipo_mul(wide, wide, wide);
  freia_cipo_dilate(wide, wide, 8, 1);
  freia_aipo_div_const(wide, wide, 200);
  freia_aipo_cast(out, wide);
  freia_aipo_xor(out, out, in);
  freia_common_destruct_data(wide);
}

static void fill(struct frames *frames, uint32_t seed) {
  *frames = (struct frames){.input = picture(seed), .detector = {blank(), 60}};
  for (int level = 0; level < LEVELS; level++)
    frames->levels[level] = blank();
}

int main(void) {
  static struct frames other;
  current = picture(1);
  background = picture(2);
  for (int index = 0; index < 3; index++)
    history[index] = picture(3 + index);
  fill(&kept, 7);
  fill(&other, 8);
  other.next = &kept;

  APART(in_globals)();
  SHOW(kept.input);
  APART(in_fields)(&other);
  APART(by_value)(other);
  SHOW(other.input);
  APART(in_an_array_of_any_length)(other.levels, LEVELS);
  SHOW(other.levels[LEVELS - 1]);
  APART(in_a_local_array)(current, 1);
  SHOW(current);
  APART(in_a_list)(&other);
  SHOW(kept.input);
  SHOW(APART(swapped)(current, background, 5));
  APART(rotated)(4);
  APART(in_a_ring)(5);
  SHOW(history[1]);
  APART(in_views)(history[1]);
  SHOW(history[1]);
  APART(in_mixed_depths)(current, history[1]);
  SHOW(current);
  return EXIT_SUCCESS;
}
