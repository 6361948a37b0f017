#include "runtime/pipelines/slots.h"

#include "runtime/base/sizes.h"

#include <freiaCommonTypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { GREATEST_ALIGNMENT = 4096 };

static bool has_trait(const struct weft_object *object, unsigned trait) {
  return object->weft_traits & trait;
}

/* A null pointer stays null. A line has a block of its own instead. */
static bool lies_in_slot(const struct weft_object *object) {
  return has_trait(object, WEFT_HAS_VERSIONS) && !has_trait(object, WEFT_IS_LINE) &&
         (object->weft_address || object->weft_holder < 0);
}

static bool is_line(const struct weft_object *object) {
  return has_trait(object, WEFT_HAS_VERSIONS) && has_trait(object, WEFT_IS_LINE);
}

static void *pointer_at(const void *place) {
  void *pointer;
  memcpy(&pointer, place, sizeof pointer);
  return pointer;
}

static void put_pointer(void *place, const void *pointer) {
  memcpy(place, &pointer, sizeof pointer);
}

static char *holding_place(const struct weft_slot *slot, const struct weft_object *object) {
  return (char *)slot->iteration.weft_at[object->weft_holder] + object->weft_offset;
}

/* ---- Layout ---- */

static const freia_data2d *image_of(const struct weft_slots *slots,
                                    const struct weft_object *pixels) {
  return has_trait(pixels, WEFT_IS_PIXELS) ? slots->objects[pixels->weft_holder].weft_address
                                           : NULL;
}

/* Nothing is aligned to more than its size, as a rule. */
static size_t alignment_for(size_t size) {
  size_t unit = size > 8 ? WEFT_LINE_PAIR : 16;
  while (2 * unit <= size && unit < GREATEST_ALIGNMENT)
    unit *= 2;
  return unit;
}

/* A version is aligned as its original is, and has a gap after it, so that a pointer to its end is
 * no other's. An image's table of rows follows its pixels. Returns the size of a slot. */
static size_t lay_out(const struct weft_slots *slots, size_t *offsets) {
  const int count = slots->pipeline->weft_object_count;
  size_t end = sizeof(struct weft_slot) + count * sizeof(void *), slot_unit = WEFT_LINE_PAIR;
  for (int number = 0; number < count; number++) {
    const struct weft_object *const object = &slots->objects[number];
    if (!lies_in_slot(object))
      continue;
    const size_t size = object->weft_size;
    const size_t unit = alignment_for(size);
    offsets[number] = weft_round_up(end + 1, unit) + (size_t)object->weft_address % unit;
    end = weft_round_up(offsets[number] + size + 1, sizeof(void *));
    end += image_of(slots, object) ? image_of(slots, object)->height * sizeof(void *) : 0;
    slot_unit = weft_larger(unit, slot_unit);
  }
  return weft_round_up(end + 1, slot_unit);
}

static void make_rows(freia_data2d *image) {
  const size_t stride = (size_t)image->width * (image->bpp / 8);
  char *const end = (char *)image->raw + stride * image->height + 1;
  image->row = (freia_ptr *)(end + -(size_t)end % sizeof(void *));
  for (size_t y = 0; y < image->height; y++)
    image->row[y] = (char *)image->raw + y * stride;
}

/* Holders come before what they point to. */
static void fill_slot(const struct weft_slots *slots, struct weft_slot *slot,
                      const size_t *offsets) {
  void **const at = (void **)(slot + 1);
  *slot = (struct weft_slot){.iteration.weft_at = at};
  for (int number = 0; number < slots->pipeline->weft_object_count; number++) {
    const struct weft_object *const object = &slots->objects[number];
    at[number] = is_line(object) ? NULL : object->weft_address;
    if (!lies_in_slot(object))
      continue;
    at[number] = (char *)slot + offsets[number];
    if (object->weft_address)
      memcpy(at[number], object->weft_address, object->weft_size);
    if (object->weft_holder >= 0)
      put_pointer(holding_place(slot, object), at[number]);
    if (image_of(slots, object))
      make_rows(at[object->weft_holder]);
  }
}

bool weft_make_slots(struct weft_slots *slots) {
  const int count = slots->pipeline->weft_slot_count;
  size_t *const offsets = calloc(slots->pipeline->weft_object_count + 1U, sizeof *offsets);
  if (!offsets)
    return false;
  slots->stride = lay_out(slots, offsets);
  slots->memory =
      aligned_alloc(GREATEST_ALIGNMENT, weft_round_up(count * slots->stride, GREATEST_ALIGNMENT));
  for (int number = 0; slots->memory && number < count; number++)
    fill_slot(slots, weft_slot_of(slots, number), offsets);
  free(offsets);
  return slots->memory;
}

/* The line that the program now holds is its own to free. */
void weft_free_slots(const struct weft_slots *slots) {
  for (int number = 0; slots->memory && number < slots->pipeline->weft_object_count; number++) {
    const struct weft_object *const line = &slots->objects[number];
    if (!is_line(line))
      continue;
    const void *const kept =
        pointer_at((char *)slots->objects[line->weft_holder].weft_address + line->weft_offset);
    for (int index = 0; index < slots->pipeline->weft_slot_count; index++)
      if (weft_slot_of(slots, index)->iteration.weft_at[number] != kept)
        free(weft_slot_of(slots, index)->iteration.weft_at[number]);
  }
  free(slots->memory);
}

/* ---- Parts ---- */

static size_t length_of(const struct weft_slots *slots, const struct weft_object_part *part) {
  const struct weft_object *const object = &slots->objects[part->weft_object];
  const long high = part->weft_high < object->weft_size ? part->weft_high : object->weft_size;
  return lies_in_slot(object) && high > part->weft_low ? high - part->weft_low : 0;
}

static char *version_of(const struct weft_slot *slot, const struct weft_object_part *part) {
  return (char *)slot->iteration.weft_at[part->weft_object] + part->weft_low;
}

/* What a pointer into `from` is in another slot; or, without one, in the program's own memory. */
static void *relocated(const struct weft_slots *slots, char *pointer, const struct weft_slot *from,
                       struct weft_slot *to) {
  const size_t offset = (size_t)pointer - (size_t)from;
  if (offset >= slots->stride)
    return pointer;
  if (to)
    return (char *)to + offset;
  for (int number = 0; number < slots->pipeline->weft_object_count; number++) {
    const struct weft_object *const object = &slots->objects[number];
    const size_t inner = (size_t)pointer - (size_t)from->iteration.weft_at[number];
    if (lies_in_slot(object) && object->weft_address && inner <= (size_t)object->weft_size)
      return (char *)object->weft_address + inner;
    if (lies_in_slot(object) && image_of(slots, object) &&
        inner <= object->weft_size + sizeof(void *))
      return image_of(slots, object)->row;
  }
  return pointer;
}

static void copy_part(const struct weft_slots *slots, const struct weft_object_part *part,
                      const struct weft_slot *from, struct weft_slot *to) {
  const size_t length = length_of(slots, part);
  char *const original = slots->objects[part->weft_object].weft_address;
  if (!length || (!to && !original))
    return;
  char *const target = to ? version_of(to, part) : original + part->weft_low;
  memcpy(target, version_of(from, part), length);
  for (size_t at = length == sizeof(void *) ? 0 : -(size_t)target % sizeof(void *);
       part->weft_holds_pointers && at + sizeof(void *) <= length; at += sizeof(void *))
    put_pointer(target + at, relocated(slots, pointer_at(target + at), from, to));
}

/* The slot's block becomes as large as the previous one, whose size getline() has been told. */
static void renew_line(const struct weft_slots *slots, const struct weft_object_part *part,
                       struct weft_slot *slot) {
  char *const place = holding_place(slot, &slots->objects[part->weft_object]);
  void *const previous = pointer_at(place),
              **const own = &slot->iteration.weft_at[part->weft_object];
  const size_t size = malloc_usable_size(previous);
  if (malloc_usable_size(*own) < size) {
    free(*own);
    *own = malloc(size);
  }
  if (previous && !*own) {
    fputs("weft: no memory for a line in a pipeline\n", stderr);
    abort();
  }
  if (previous && part->weft_endings)
    memcpy(*own, previous, size);
  put_pointer(place, previous ? *own : NULL);
}

/* A line's part follows that of its pointer. */
void weft_carry_state(const struct weft_slots *slots, long iteration, int stage) {
  const struct weft_pipeline *const pipeline = slots->pipeline;
  struct weft_slot *const slot = weft_slot_of(slots, iteration);
  for (int number = 0; iteration && number < pipeline->weft_part_count; number++) {
    const struct weft_object_part *const part = &pipeline->weft_parts[number];
    if (part->weft_carrier == stage && is_line(&slots->objects[part->weft_object]))
      renew_line(slots, part, slot);
    else if (part->weft_carrier == stage)
      copy_part(slots, part, weft_slot_of(slots, iteration - 1), slot);
  }
}

void weft_note_lines(const struct weft_slots *slots, long iteration, int stage) {
  const struct weft_pipeline *const pipeline = slots->pipeline;
  for (int number = 0; number < pipeline->weft_part_count; number++) {
    const struct weft_object_part *const part = &pipeline->weft_parts[number];
    const struct weft_object *const object = &slots->objects[part->weft_object];
    if (part->weft_carrier == stage && is_line(object)) {
      const struct weft_slot *const slot = weft_slot_of(slots, iteration);
      slot->iteration.weft_at[part->weft_object] = pointer_at(holding_place(slot, object));
    }
  }
}

static bool completes(const struct weft_slot *slot, const struct weft_object_part *part) {
  return slot && part->weft_endings >> slot->iteration.weft_ending & 1;
}

void weft_write_back(const struct weft_slots *slots, const struct weft_slot *slot,
                     const struct weft_slot *next) {
  if (next && next->iteration.weft_ending == slot->iteration.weft_ending)
    return;
  for (int number = 0; number < slots->pipeline->weft_part_count; number++) {
    const struct weft_object_part *const part = &slots->pipeline->weft_parts[number];
    if (completes(slot, part) && !completes(next, part))
      copy_part(slots, part, slot, NULL);
  }
}
