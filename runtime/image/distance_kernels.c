#include "runtime/image/distance_kernels.h"

#include "runtime/base/sizes.h"

#include <string.h>
#include <weft/variant.h>

#ifdef WEFT_VARIANT
#define one_further WEFT_LOCAL(one_further)

WEFT_INLINE weft_vector one_further(weft_vector distance) {
  return weft_addsat(distance, weft_splat(1));
}

/* After looking `reach` pixels each way, distances below twice that are right. */
static WEFT_TARGET void WEFT_LOCAL(start)(void *row, const void *source, ptrdiff_t width,
                                          int32_t least, void *spare[2]) {
  weft_pixel *known = spare[0], *next = spare[1];
  memcpy(known, source, (size_t)width * sizeof *known);
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
    const weft_vector is_set =
        weft_equal(weft_inf(weft_at(known, x), weft_splat(least)), weft_splat(least));
    weft_put(known, x, (is_set | ~weft_inside(x, width)) & weft_highest());
  }
  bool has_far = true;
  for (ptrdiff_t reach = 1; has_far && reach < width && reach < WEFT_PIXEL_MAX; reach *= 2) {
    weft_vector greatest = weft_splat(0);
    for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
      const weft_vector aside = weft_inf(weft_at(known, x - reach), weft_at(known, x + reach));
      const weft_vector nearest =
          weft_inf(weft_at(known, x), weft_addsat(aside, weft_splat(reach)));
      weft_put(next, x, nearest);
      greatest = weft_sup(greatest, nearest);
    }
    has_far = weft_any(weft_equal(greatest, weft_highest()));
    weft_pixel *const older = known;
    known = next;
    next = older;
  }
  memcpy(row, known, weft_round_up((size_t)width * sizeof *known, WEFT_VECTOR_BYTES));
}

static WEFT_TARGET bool WEFT_LOCAL(follow)(void *row, const void *behind, ptrdiff_t width,
                                           bool has_diagonals) {
  weft_vector changes = weft_splat(0);
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES) {
    weft_vector nearest = weft_at(behind, x);
    if (has_diagonals)
      nearest = weft_inf(nearest, weft_inf(weft_at(behind, x - 1), weft_at(behind, x + 1)));
    const weft_vector old = weft_at(row, x), new = weft_inf(old, one_further(nearest));
    weft_put(row, x, new);
    changes |= old ^ new;
  }
  return weft_any(changes);
}

static WEFT_TARGET bool WEFT_LOCAL(is_saturated)(const void *row, ptrdiff_t width) {
  weft_vector greatest = weft_splat(0);
  ptrdiff_t x = 0;
  for (; x < width - WEFT_LANES; x += WEFT_LANES)
    greatest = weft_sup(greatest, weft_at(row, x));
  greatest = weft_sup(greatest, weft_at(row, x) & weft_inside(x, width));
  return weft_any(weft_equal(greatest, weft_highest()));
}

static WEFT_TARGET void WEFT_LOCAL(extend)(void *total, const void *row, ptrdiff_t width) {
  for (ptrdiff_t x = 0; x < width; x += WEFT_LANES)
    weft_put(total, x, weft_at(total, x) + weft_sup(weft_at(row, x), weft_splat(1)) - 1);
}

static const struct distance_kernels WEFT_LOCAL(kernels) = {
    WEFT_LOCAL(start), WEFT_LOCAL(follow), WEFT_LOCAL(is_saturated), WEFT_LOCAL(extend)};

#include "runtime/image/distance_kernels.c"
#else

const struct distance_kernels *const weft_distance_variants[] = WEFT_VARIANTS(&kernels);

#endif
