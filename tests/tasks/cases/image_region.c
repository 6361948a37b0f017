/* Tasks that hold image regions share the pool with them.
 * says: rewritten as weft_edge_volume_
 * says: rewritten as weft_both_eyes_ */
#include "tests/tasks/support.h"

#include <freia.h>

enum { WIDTH = 320, HEIGHT = 240 };

static void edge_volume(int32_t *result, freia_data2d *in) {
  freia_data2d *thick = freia_common_create_data(in->bpp, in->widthWa, in->heightWa);
  freia_aipo_dilate_8c(thick, in, freia_morpho_kernel_8c);
  freia_aipo_sub(thick, thick, in);
  freia_aipo_global_vol(thick, result);
  freia_common_destruct_data(thick);
}

#pragma weft tasks
static void both_eyes(int *out, int32_t *result, int32_t *other, freia_data2d *left,
                      freia_data2d *right) {
#pragma weft task in(left[0 : 1])out(result[0 : 1]) cost(500)
  edge_volume(result, left);
#pragma weft task in(right[0 : 1])out(other[0 : 1]) cost(500)
  edge_volume(other, right);
  for (int i = 0; i < SIZE; i++) /* split */
    out[i] += *result - *other;
}

static freia_data2d *picture(uint32_t seed) {
  freia_data2d *image = freia_common_create_data(8, WIDTH, HEIGHT);
  for (int index = 0; index < WIDTH * HEIGHT; index++)
    freia_common_set(image, index % WIDTH, index / WIDTH, (int32_t)(next_random(&seed) >> 16));
  return image;
}

int main(void) {
  for (uint32_t frame = 0; frame < 4; frame++) {
    freia_data2d *left = picture(frame), *right = picture(frame + 100);
    TRY(both_eyes(ints[0], ints[1], ints[2], left, right));
    freia_common_destruct_data(left);
    freia_common_destruct_data(right);
  }
}
