#include "runtime/pipelines/objects.h"

#include <freiaCommonTypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

enum { VERSION_SIZE_LIMIT = 1 << 30 };

void weft_follow_holder(struct weft_object *weft_objects, int weft_number) {
  struct weft_object *const object = &weft_objects[weft_number];
  const char *const holder = weft_objects[object->weft_holder].weft_address;
  if (holder)
    memcpy(&object->weft_address, holder + object->weft_offset, sizeof object->weft_address);
}

unsigned long weft_load_integer(const struct weft_object *object, long weft_offset, int weft_size) {
  unsigned long number = 0; /* every target puts the low bytes first */
  if (object->weft_address)
    memcpy(&number, (const char *)object->weft_address + weft_offset, weft_size);
  return number;
}

void weft_may_touch(struct weft_object *object, long weft_low, long weft_high) {
  if (weft_low >= weft_high)
    return;
  object->weft_low = weft_low < object->weft_low ? weft_low : object->weft_low;
  object->weft_high = weft_high > object->weft_high ? weft_high : object->weft_high;
}

void weft_has_size(struct weft_object *object, long weft_size) {
  object->weft_size = weft_size > object->weft_size ? weft_size : object->weft_size;
}

void *weft_standard_stream(int weft_number) {
  return (FILE *[]){stdin, stdout, stderr}[weft_number];
}

__attribute__((format(printf, 2, 3))) static bool object_to(char *obstacle, const char *format,
                                                            ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(obstacle, WEFT_REASON_SIZE, format, arguments);
  va_end(arguments);
  return false;
}

/* ---- Sizes ---- */

/* No pointer leads out of its variable or its block, whatever bounds the analysis has found. */
static void measure(const struct weft_object *objects, struct weft_object *object) {
  const unsigned traits = object->weft_traits;
  if (traits & WEFT_IS_PIXELS && object->weft_address) {
    const freia_data2d *const image = objects[object->weft_holder].weft_address;
    object->weft_size = (long)image->width * image->height * (image->bpp / 8);
  } else if (traits & WEFT_IS_ALLOCATED) {
    object->weft_size = (long)malloc_usable_size(object->weft_address);
  } else if (!(traits & WEFT_IS_WHOLE)) {
    return;
  }
  object->weft_low = 0;
  object->weft_high = object->weft_size;
}

static bool can_copy(const struct weft_object *object, char *obstacle) {
  if (object->weft_low < 0 || object->weft_high > object->weft_size)
    return object_to(obstacle, "the size of %s is not known", object->weft_name);
  return object->weft_size <= VERSION_SIZE_LIMIT ||
         object_to(obstacle, "%s is too large to copy", object->weft_name);
}

/* ---- Overlap ---- */

static bool is_file(const struct weft_object *object) {
  return object->weft_traits & (WEFT_IS_STREAM | WEFT_IS_DESCRIPTOR);
}

/* Terminals and /dev/null keep nothing, so only a pipe or a file can link two streams. */
static bool identify(const struct weft_object *object, struct stat *status) {
  const int number = object->weft_traits & WEFT_IS_STREAM ? fileno(object->weft_address)
                                                          : (int)(long)object->weft_address - 1;
  return fstat(number, status) == 0 && (S_ISREG(status->st_mode) || S_ISFIFO(status->st_mode));
}

static bool share_file(const struct weft_object *first, const struct weft_object *second) {
  const unsigned long users = first->weft_users | second->weft_users;
  if (!(users & (users - 1)))
    return false;
  struct stat one, other;
  return first->weft_address == second->weft_address ||
         (identify(first, &one) && identify(second, &other) && one.st_dev == other.st_dev &&
          one.st_ino == other.st_ino);
}

/* A pointer to the very end of an object may only be compared, and so touch nothing. */
static bool points_into(const struct weft_object *pointer, const struct weft_object *whole) {
  const long offset = (long)pointer->weft_address - (long)whole->weft_address;
  const bool may_end = pointer->weft_high <= pointer->weft_low || pointer->weft_low < 0;
  return offset >= 0 && offset < whole->weft_high + may_end;
}

static bool is_whole(const struct weft_object *object) {
  return object->weft_traits & (WEFT_IS_WHOLE | WEFT_IS_ALLOCATED);
}

static bool share_bytes(const struct weft_object *first, const struct weft_object *second) {
  if (is_whole(first) != is_whole(second))
    return is_whole(first) ? points_into(second, first) : points_into(first, second);
  const long distance = (long)second->weft_address - (long)first->weft_address;
  return (distance + second->weft_low < first->weft_high &&
          first->weft_low < distance + second->weft_high) ||
         (!is_whole(first) && (points_into(first, second) || points_into(second, first)));
}

static bool interfere(const struct weft_object *first, const struct weft_object *second) {
  const unsigned traits = first->weft_traits | second->weft_traits;
  if (!first->weft_address || !second->weft_address || !first->weft_users || !second->weft_users ||
      !(traits & (WEFT_IS_WRITTEN | WEFT_HAS_VERSIONS)) || is_file(first) != is_file(second))
    return false;
  return is_file(first) ? share_file(first, second) : share_bytes(first, second);
}

bool weft_check_objects(struct weft_object *objects, int count, char obstacle[WEFT_REASON_SIZE]) {
  for (struct weft_object *object = objects; object < objects + count; object++) {
    if (!object->weft_address && object->weft_traits & WEFT_IS_REQUIRED)
      return object_to(obstacle, "%s is null", object->weft_name);
    if (object->weft_traits & WEFT_IS_STREAM && object->weft_address && object->weft_users &&
        fileno(object->weft_address) < 0)
      return object_to(obstacle, "%s is a stream on memory", object->weft_name);
    measure(objects, object);
    if (object->weft_traits & WEFT_HAS_VERSIONS && object->weft_address &&
        !can_copy(object, obstacle))
      return false;
    for (const struct weft_object *other = objects; other < object; other++)
      if (interfere(other, object))
        return object_to(obstacle, "%s and %s overlap", other->weft_name, object->weft_name);
  }
  return true;
}
