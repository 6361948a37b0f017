/* Temporaries, and images that outlive the region that creates them.
 * library operations: 0 */
#include "tests/programs/support.h"

struct pair {
  freia_data2d *first, *second;
};

static freia_data2d *cached;

static freia_data2d *like(const freia_data2d *model) {
  return freia_common_create_data(model->bpp, model->widthWa, model->heightWa);
}

/* says: Does not allocate work, zeros */
static freia_data2d *only_temporaries(freia_data2d *in, int n) {
  freia_data2d *work = like(in), *zeros = like(in);
  freia_aipo_add_const(work, in, n);
  freia_aipo_add(in, work, zeros);
  freia_common_destruct_data(work);
  freia_common_destruct_data(zeros);
  return in;
}

static freia_data2d *returned(freia_data2d *in, int n) {
  freia_data2d *work = like(in);
  freia_aipo_add_const(work, in, n);
  freia_data2d *result = like(in);
  freia_aipo_not(result, work);
  freia_common_destruct_data(work);
  return result;
}

static freia_data2d *from_a_helper(freia_data2d *in, int n) {
  freia_data2d *once = returned(in, n);
  freia_data2d *twice = returned(once, n);
  freia_common_destruct_data(once);
  return twice;
}

static freia_data2d *created_once(freia_data2d *in, int n) {
  freia_aipo_add_const(in, in, n);
  if (!cached)
    cached = like(in);
  freia_aipo_add(cached, cached, in);
  return cached;
}

static freia_data2d *created_on_one_path(freia_data2d *in, int n) {
  freia_data2d *work = NULL;
  freia_aipo_not(in, in);
  if (n) {
    work = like(in);
    freia_aipo_not(work, in);
  }
  if (work)
    freia_aipo_add(in, in, work);
  if (work)
    freia_common_destruct_data(work);
  return in;
}

static freia_data2d *replaced_in_a_loop(freia_data2d *in, int n) {
  for (int step = 0; step < n; step++) {
    freia_data2d *next = like(in);
    freia_aipo_not(next, in);
    freia_common_destruct_data(in);
    in = next;
  }
  return in;
}

static freia_data2d *in_a_struct(freia_data2d *in, int n) {
  struct pair pair;
  freia_aipo_not(in, in);
  pair.first = like(in);
  pair.second = freia_common_create_data(16, in->width, in->height);
  freia_aipo_add_const(pair.first, in, n);
  freia_aipo_cast(pair.second, pair.first);
  freia_common_destruct_data(pair.first);
  return pair.second;
}

static freia_data2d *never_written(freia_data2d *in, int n) {
  freia_aipo_not(in, in);
  freia_data2d *other = freia_common_create_data(8, 5 + n, 3);
  freia_aipo_add_const(in, in, (int32_t)other->width);
  return other;
}

static freia_data2d *over_the_stack(freia_data2d *in, int n) {
  uint8_t pixels[HEIGHT][WIDTH];
  freia_ptr rows[HEIGHT];
  freia_data2d local;
  freia_common_init_data(&local, pixels, rows, 8, WIDTH, HEIGHT);
  freia_aipo_not(&local, in);
  PRINT(pixels[2][3]);
  freia_aipo_add_const(&local, in, n);
  freia_aipo_not(in, &local);
  return in;
}

int main(void) {
  freia_data2d *(*const scenarios[])(freia_data2d *, int) = {
      only_temporaries,   returned,    from_a_helper, created_once,  created_on_one_path,
      replaced_in_a_loop, in_a_struct, never_written, over_the_stack};
  for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++)
    for (int n = 0; n < 3; n++)
      printf("%zu, %d: %08x\n", index, n, checksum(scenarios[index](picture(1), n)));
  return 0;
}
