/* Tests what the analysis assumed of a region's images and other memory. */
#include "runtime/regions/run.h"
#include "runtime/regions/view.h"

#include <freia.h>

struct weft_claim {
  const void *use;
  const char *name;
  struct weft_view bytes;
  bool written;
  const struct weft_image_use *pixels_of; /* NULL unless the bytes are an image's pixels */
  struct weft_claim *next;
};

static struct weft_view view_of_bytes(const void *start, ptrdiff_t length) {
  return (struct weft_view){(unsigned char *)start, length, length, 1, 8};
}

static bool may_overlap(const struct weft_claim *first, const struct weft_claim *second) {
  if (!first->written && !second->written)
    return true;
  if (!first->pixels_of && !second->pixels_of)
    return first->use == second->use;
  if (!first->pixels_of || !second->pixels_of || (first->written && second->written))
    return false;
  const struct weft_image_use *const writer = (first->written ? first : second)->pixels_of;
  const struct weft_image_use *const reader = (first->written ? second : first)->pixels_of;
  return reader->last_read <= writer->first_write;
}

static bool add_claim(struct weft_run *run, struct weft_claim claim) {
  for (const struct weft_claim *other = run->claims; other; other = other->next) {
    if (other->use == claim.use && weft_same_view(&other->bytes, &claim.bytes))
      return true;
    if (!may_overlap(other, &claim) && weft_views_overlap(&other->bytes, &claim.bytes))
      return weft_give_up(run, "%s and %s overlap", other->name, claim.name);
  }
  struct weft_claim *const added = weft_allocate(run, &run->lasting, sizeof *added);
  if (!added)
    return false;
  *added = claim;
  added->next = run->claims;
  run->claims = added;
  return true;
}

static bool claim_shape(struct weft_run *run, const char *name, struct weft_size actual,
                        uint32_t actual_depth, struct weft_size *size, uint32_t *depth) {
  if (size->width == 0)
    *size = actual;
  if (*depth == 0)
    *depth = actual_depth;
  if (size->width != actual.width || size->height != actual.height)
    return weft_give_up(run, "%s is %dx%d, not %dx%d", name, actual.width, actual.height,
                        size->width, size->height);
  if (*depth != actual_depth)
    return weft_give_up(run, "%s is %u bits deep, not %u", name, actual_depth, *depth);
  return true;
}

bool weft_claim_image(struct weft_run *run, const struct weft_image_use *use, const void *image,
                      struct weft_size *size, uint32_t *depth) {
  struct weft_claim pixels = {
      .use = use, .name = use->name, .written = use->first_write != 0, .pixels_of = use};
  const char *const fault = weft_view_image(image, &pixels.bytes);
  if (fault)
    return weft_give_up(run, "%s %s", use->name, fault);
  const struct weft_claim descriptor = {
      .use = use, .name = use->name, .bytes = view_of_bytes(image, sizeof(freia_data2d))};
  const struct weft_size actual = weft_size_of(&pixels.bytes);
  return claim_shape(run, use->name, actual, pixels.bytes.depth, size, depth) &&
         add_claim(run, pixels) && add_claim(run, descriptor);
}

bool weft_claim_temporary(struct weft_run *run, uint32_t bpp, uint32_t width, uint32_t height,
                          struct weft_size *size, uint32_t *depth) {
  if ((bpp != 8 && bpp != 16) || width < 1 || width > INT32_MAX || height < 1 || height > INT32_MAX)
    return weft_give_up(run, "a temporary image cannot be %ux%u and %u bits deep", width, height,
                        bpp);
  const struct weft_size actual = {(int32_t)width, (int32_t)height};
  return claim_shape(run, "a temporary image", actual, bpp, size, depth);
}

bool weft_claim_memory(struct weft_run *run, const struct weft_memory_use *use, const void *base,
                       ptrdiff_t from, ptrdiff_t to) {
  if (!base)
    return weft_give_up(run, "%s is null", use->name);
  if (from >= to)
    return true;
  const struct weft_view bytes = view_of_bytes((const char *)base + from, to - from);
  return add_claim(
      run,
      (struct weft_claim){.use = use, .name = use->name, .bytes = bytes, .written = use->written});
}
