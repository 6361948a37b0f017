/* Which stores may be left out. Each function is given n = 0 and n = 1. */
#include "tests/programs/support.h"

#include <setjmp.h>
#include <stdlib.h>

static freia_data2d *remembered;
static jmp_buf landing;

/* says: Does not store t */
static void destroyed(int n) {
  freia_data2d *in = picture(n), *t = picture(2), *out = picture(3);
  freia_aipo_not(t, in);
  freia_aipo_add(out, t, t);
  SHOW(out);
  freia_common_destruct_data(t);
}

/* says: Does not store t */
static void overwritten(int n) {
  freia_data2d *in = picture(n), *t = picture(2), *out = picture(3);
  freia_aipo_not(t, in);
  freia_aipo_add(out, t, t);
  SHOW(out);
  freia_aipo_not(t, out);
  SHOW(t);
}

/* says: Does not store t */
static void overwritten_by_the_next_frame(int n) {
  freia_data2d *in = picture(n), *t = picture(2), *out = picture(3);
  freia_dataio input, output;
  freia_common_open_input(&input, 0);
  freia_common_open_output(&output, n, WIDTH, HEIGHT, 8);
  while (freia_common_rx_image(in, &input) == FREIA_OK) {
    freia_aipo_not(t, in);
    freia_aipo_add(out, t, t);
    freia_common_tx_image(out, &output);
  }
  freia_common_close_input(&input);
  freia_common_close_output(&output);
}

static void kept_by_a_failed_reception(int n) {
  freia_data2d *t = picture(n), *out = picture(3);
  freia_dataio input;
  freia_common_open_input(&input, 0);
  for (int frame = 0; frame < 5; frame++) {
    freia_common_rx_image(t, &input);
    freia_aipo_not(t, t);
    freia_aipo_add(out, t, t);
    SHOW(out);
  }
  freia_common_close_input(&input);
}

/* falls back: other is 5x5 */
static void overwritten_from_another_size(int n) {
  freia_data2d *t = picture(2), *other = n ? sized_picture(1, 8, 5, 5) : picture(1);
  freia_aipo_not(t, t);
  PRINT(n);
  freia_aipo_not(t, other);
  SHOW(t);
}

/* The first region checks both images, but not against each other.
 * falls back: other is 5x5 */
static void overwritten_from_another_size_in_use(int n) {
  freia_data2d *t = picture(2), *other = n ? sized_picture(1, 8, 5, 5) : picture(1);
  freia_aipo_not(t, t);
  freia_aipo_not(other, other);
  PRINT(n);
  freia_aipo_not(t, other);
  SHOW(t);
}

/* falls back: even */
static void overwritten_with_an_even_kernel(int n) {
  freia_data2d *in = picture(1), *t = picture(2);
  int32_t weights[] = {1, 1, unknown(1)};
  freia_aipo_not(t, in);
  PRINT(weights[2]);
  freia_aipo_convolution(t, in, weights, 3 - n, 1);
  SHOW(t);
}

/* falls back: null */
static void overwritten_with_no_kernel(int n) {
  freia_data2d *in = picture(1), *t = picture(2);
  const int32_t *kernel = unknown(n) ? NULL : freia_morpho_kernel_4c;
  freia_aipo_not(t, in);
  PRINT(n);
  freia_aipo_erode_8c(t, in, kernel);
  SHOW(t);
}

/* falls back: error path */
static void overwritten_with_a_bad_connexity(int n) {
  freia_data2d *in = picture(1), *t = picture(2);
  freia_aipo_not(t, in);
  PRINT(n);
  freia_cipo_erode(t, in, 4 + n, 1);
  SHOW(t);
}

/* falls back: other is 5x5 */
static void overwritten_after_a_status(int n) {
  freia_data2d *in = picture(1), *t = picture(2), *other = sized_picture(1, 8, 5, 5);
  freia_data2d *out = picture(3);
  freia_aipo_not(t, in);
  PRINT(n);
  {
    freia_status status = FREIA_OK;
    if (n)
      status = freia_aipo_not(out, other);
    if (status == FREIA_OK)
      freia_aipo_add(t, in, in);
  }
  SHOW(t);
}

/* falls back: overlap */
static void overwritten_unless_flags_alias(int n) {
  freia_data2d *in = picture(1), *t = picture(2), *out = picture(3);
  int flags[2], *wanted = &flags[unknown(0)], *busy = &flags[unknown(n)];
  freia_aipo_not(t, in);
  PRINT(n);
  freia_aipo_not(out, in);
  *wanted = 1;
  *busy = 0;
  if (*wanted)
    freia_aipo_add(t, in, in);
  SHOW(t);
}

static void overwritten_in_part(int n) {
  freia_data2d *t = picture(2);
  freia_aipo_not(t, t);
  freia_common_set_wa(t, n, 2, 9, 9);
  freia_aipo_set_constant(t, 7);
  freia_common_reset_wa(t);
  SHOW(t);
}

static void overwritten_in_part_by_hand(int n) {
  freia_data2d *t = picture(2);
  freia_aipo_not(t, t);
  t->heightWa = 9 + n;
  freia_aipo_set_constant(t, 7);
  t->heightWa = HEIGHT;
  SHOW(t);
}

static void replaced_perhaps(int n) {
  freia_data2d *in = picture(1), *t = picture(2);
  freia_aipo_not(t, in);
  PRINT(n);
  PRINT(n && (t = blank()));
  SHOW(t);
}

static void overwritten_perhaps(int n) {
  freia_data2d *in = picture(1), *t = picture(2);
  freia_aipo_not(t, in);
  PRINT(n);
  for (int step = 0; step < n; step++)
    freia_aipo_add(t, in, in);
  SHOW(t);
}

static void rotated(int n) {
  freia_data2d *older = picture(1), *old = picture(2), *current = picture(3), *out = picture(4);
  for (int frame = 0; frame < 4 + n; frame++) {
    freia_aipo_not(current, out);
    freia_aipo_add(out, current, older);
    SHOW(out);
    freia_data2d *spare = older;
    older = old;
    old = current;
    current = spare;
  }
}

static void read_through_an_alias(int n) {
  freia_data2d *in = picture(1), *t = picture(2), *chosen = n ? t : in;
  struct {
    freia_data2d *image;
  } box = {picture(3)}, copy = box;
  freia_aipo_not(t, in);
  freia_aipo_not(box.image, in);
  SHOW(chosen);
  SHOW(copy.image);
}

static void read_through_a_view(int n) {
  freia_data2d *in = picture(n), *t = picture(2), *view = freia_common_create_data_link(t);
  freia_aipo_not(t, in);
  SHOW(view);
  freia_common_destruct_data_link(view);
  freia_aipo_add(t, in, in);
}

static void read_through_its_pixels(int n) {
  freia_data2d *in = picture(n), *t = picture(2);
  const uint8_t *pixels = t->raw;
  freia_aipo_not(t, in);
  PRINT(pixels[5]);
  freia_aipo_add(t, in, in);
}

/* falls back: overlap */
static void read_through_its_pixels_by_a_region(int n) {
  freia_data2d *in = picture(n), *t = picture(2), *out = picture(3);
  const uint8_t *pixels = t->raw;
  freia_aipo_not(t, in);
  PRINT(n);
  freia_aipo_add_const(out, in, pixels[5]);
  freia_aipo_add(t, in, in);
  SHOW(out);
  SHOW(t);
}

static uint8_t canvas[HEIGHT][WIDTH];

static void show_canvas(void) {
  PRINT(canvas[0][5]);
}

static void read_by_the_name_of_its_memory(int n) {
  freia_data2d *in = picture(n), *t = blank();
  t->raw = canvas;
  for (int y = 0; y < HEIGHT; y++)
    t->row[y] = canvas[y];
  PRINT(n);
  freia_aipo_not(t, in);
  show_canvas();
  freia_aipo_add(t, in, in);
}

static void show_remembered(void) {
  SHOW(remembered);
}

static void remember(freia_data2d *image) {
  remembered = image;
}

static void read_through_a_global(int n) {
  freia_data2d *in = picture(n), *t = picture(2);
  remember(t);
  PRINT(n);
  freia_aipo_not(t, in);
  show_remembered();
  freia_aipo_add(t, in, in);
}

static void show_on_leaving(freia_data2d **image) {
  SHOW(*image);
}

static void read_by_a_cleanup(int n) {
  freia_data2d *in = picture(n), *t = picture(2);
  {
    __attribute__((cleanup(show_on_leaving), unused)) freia_data2d *watched = t;
    freia_aipo_not(t, in);
  }
  freia_aipo_add(t, in, in);
}

static void show_remembered_on_leaving(const int *unused) {
  (void)unused;
  show_remembered();
}

static void pass_through_a_scope(void) {
  __attribute__((cleanup(show_remembered_on_leaving), unused)) int scope = 0;
}

static void read_by_a_helpers_cleanup(int n) {
  freia_data2d *in = picture(n), *t = picture(2);
  remembered = t;
  PRINT(n);
  freia_aipo_not(t, in);
  pass_through_a_scope();
  freia_aipo_add(t, in, in);
}

static void read_after_a_long_jump(int n) {
  freia_data2d *const t = picture(n);
  if (setjmp(landing)) {
    SHOW(t);
    return;
  }
  freia_aipo_not(t, t);
  longjmp(landing, 1);
}

int main(void) {
  void (*const scenarios[])(int) = {destroyed,
                                    overwritten,
                                    overwritten_by_the_next_frame,
                                    kept_by_a_failed_reception,
                                    overwritten_from_another_size,
                                    overwritten_from_another_size_in_use,
                                    overwritten_with_an_even_kernel,
                                    overwritten_with_no_kernel,
                                    overwritten_with_a_bad_connexity,
                                    overwritten_after_a_status,
                                    overwritten_unless_flags_alias,
                                    overwritten_in_part,
                                    overwritten_in_part_by_hand,
                                    replaced_perhaps,
                                    overwritten_perhaps,
                                    rotated,
                                    read_through_an_alias,
                                    read_through_a_view,
                                    read_through_its_pixels,
                                    read_through_its_pixels_by_a_region,
                                    read_by_the_name_of_its_memory,
                                    read_through_a_global,
                                    read_by_a_cleanup,
                                    read_by_a_helpers_cleanup,
                                    read_after_a_long_jump};
  for (size_t index = 0; index < 2 * sizeof scenarios / sizeof *scenarios; index++)
    scenarios[index / 2]((int)index % 2);
  freia_data2d *last = remembered = picture(5);
  if (atexit(show_remembered))
    return 1;
  freia_aipo_not(last, last);
  return 0;
}
