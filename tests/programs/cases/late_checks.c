/* What the original reads only after a check has passed is not read before it. */
#include "tests/programs/support.h"

#include <string.h>
#include <sys/mman.h>

/* falls back: a temporary image cannot be */
static int leaves_before_its_read(freia_data2d *out, int count, const int32_t *term) {
  do {
    int32_t least;
    freia_aipo_global_min(out, &least);
    freia_data2d *const odd = freia_common_create_data(least > 200 ? 8 : 108, 5, 5);
    if (!odd)
      return -1;
    freia_common_destruct_data(odd);
    freia_aipo_add_const(out, out, *term);
  } while (--count > 0);
  return 0;
}

int main(void) {
  const int32_t *const closed = mmap(NULL, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const int32_t nothing = 0;
  freia_data2d *const out = picture(1);
  PRINT(APART(leaves_before_its_read)(out, 301, closed));
  memset(out->raw, 255, (size_t)out->width * out->height);
  PRINT(APART(leaves_before_its_read)(out, 301, &nothing));
  return 0;
}
