/* Reads and writes. One that fits its end's run is a copy and a store. */
#include "runtime/channels/calls.h"
#include "runtime/channels/courier.h"
#include "runtime/channels/plain.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/table.h"
#include "runtime/profile/recorder.h"

#include <string.h>
#include <weft/network.h>

enum { CHUNK = 32 };

typedef uint64_t loose_word __attribute__((may_alias, aligned(1)));
typedef uint64_t two_words __attribute__((vector_size(16)));

/* A writer has just stored the fields of its item, and a load that spans two stores must wait until
 * both have reached the cache. */
static inline void gather_words(char *to, const char *from) {
  const volatile loose_word *const words = (const loose_word *)from;
  const two_words gathered = {words[0], words[1]};
  memcpy(to, &gathered, sizeof gathered);
}

static inline void copy_chunk(char *to, const char *from, enum weft_direction direction) {
  if (direction == WEFT_READING) {
    memcpy(to, from, CHUNK);
    return;
  }
  gather_words(to, from);
  gather_words(to + CHUNK / 2, from + CHUNK / 2);
}

/* Most items are small, and for those a call of memcpy() would cost as much as all the rest. */
static inline bool copy_small(char *to, const char *from, size_t size,
                              enum weft_direction direction) {
  if (size >= CHUNK && size - CHUNK <= CHUNK) {
    copy_chunk(to, from, direction);
    copy_chunk(to + size - CHUNK, from + size - CHUNK, direction);
  } else if (size == sizeof(uint32_t)) {
    memcpy(to, from, sizeof(uint32_t));
  } else if (size == sizeof(uint64_t)) {
    memcpy(to, from, sizeof(uint64_t));
  } else {
    return false;
  }
  return true;
}

static inline bool fits_run(const struct weft_channel *channel, enum weft_direction direction,
                            size_t size) {
  return weft_points_into(&weft_channel_table, channel) &&
         atomic_load_explicit(&channel->ends[direction].user, memory_order_relaxed) ==
             weft_current &&
         size - 1 < channel->ends[direction].run;
}

static bool read_in_parts(struct weft_call call, char *data) {
  if (call.end->channel->link)
    return call.self->scheduler->courier->read(&call, data);
  size_t done = 0;
  for (size_t part; (part = weft_await_part(&call, call.size - done)) > 0; done += part) {
    memcpy(data + done, call.end->cursor, part);
    weft_advance(call.end, part);
  }
  return done == call.size;
}

static void write_in_parts(struct weft_call call, const char *data) {
  if (call.end->channel->link) {
    call.self->scheduler->courier->write(&call, data);
    return;
  }
  for (size_t done = 0, part; (part = weft_await_part(&call, call.size - done)) > 0; done += part) {
    memcpy(call.end->cursor, data + done, part);
    weft_advance(call.end, part);
  }
}

__attribute__((noinline)) static bool read_slowly(struct weft_channel *channel, void *data,
                                                  size_t size, const char *file, int line) {
  struct weft_process *const self = weft_current;
  const struct weft_place place = {file, line};
  const int saved_errno = weft_get_errno();
  struct weft_plain_queue *const queue = weft_as_plain(self, channel);
  const bool is_whole =
      queue ? weft_read_plain(queue, data, size)
            : read_in_parts(weft_begin_call(self, channel, WEFT_READING, size, place), data);
  if (!is_whole)
    weft_record_end_of_stream(self);
  weft_set_errno(saved_errno);
  return is_whole;
}

__attribute__((noinline)) static void write_slowly(struct weft_channel *channel, const void *data,
                                                   size_t size, const char *file, int line) {
  struct weft_process *const self = weft_current;
  const struct weft_place place = {file, line};
  const int saved_errno = weft_get_errno();
  struct weft_plain_queue *const queue = weft_as_plain(self, channel);
  if (queue)
    weft_write_plain(queue, data, size, place);
  else
    write_in_parts(weft_begin_call(self, channel, WEFT_WRITING, size, place), data);
  weft_set_errno(saved_errno);
}

/* These two are apart so that the callers need not save any register. */
__attribute__((noinline)) static bool read_other_size(struct weft_end *end, void *data,
                                                      size_t size) {
  memcpy(data, end->cursor, size);
  weft_advance(end, size);
  return true;
}

__attribute__((noinline)) static void write_other_size(struct weft_end *end, const void *data,
                                                       size_t size) {
  memcpy(end->cursor, data, size);
  weft_advance(end, size);
}

static inline bool read_bytes(weft_channel *channel, void *data, size_t size, const char *file,
                              int line) {
  if (!fits_run(channel, WEFT_READING, size))
    return read_slowly(channel, data, size, file, line);
  struct weft_end *const end = &channel->ends[WEFT_READING];
  if (!copy_small(data, end->cursor, size, WEFT_READING))
    return read_other_size(end, data, size);
  weft_advance(end, size);
  return true;
}

static inline void write_bytes(weft_channel *channel, const void *data, size_t size,
                               const char *file, int line) {
  if (!fits_run(channel, WEFT_WRITING, size))
    write_slowly(channel, data, size, file, line);
  else if (copy_small(channel->ends[WEFT_WRITING].cursor, data, size, WEFT_WRITING))
    weft_advance(&channel->ends[WEFT_WRITING], size);
  else
    write_other_size(&channel->ends[WEFT_WRITING], data, size);
}

__attribute__((noinline)) static bool read_on_record(weft_channel *channel, void *data, size_t size,
                                                     const char *file, int line) {
  struct weft_process *const self = weft_current;
  struct weft_end *const end = weft_record_call(self, channel, WEFT_READING, size);
  const bool is_whole = read_bytes(channel, data, size, file, line);
  weft_record_return(self, end);
  return is_whole;
}

__attribute__((noinline)) static void write_on_record(weft_channel *channel, const void *data,
                                                      size_t size, const char *file, int line) {
  struct weft_process *const self = weft_current;
  struct weft_end *const end = weft_record_call(self, channel, WEFT_WRITING, size);
  write_bytes(channel, data, size, file, line);
  weft_record_return(self, end);
}

static inline bool needs_recording(weft_channel *channel, enum weft_direction direction,
                                   size_t size) {
  return __builtin_expect(atomic_load_explicit(&weft_is_recording, memory_order_relaxed), false) &&
         !weft_record_repeat(weft_current, channel, direction, size);
}

bool weft_read_at(weft_channel *channel, void *data, size_t size, const char *file, int line) {
  if (needs_recording(channel, WEFT_READING, size))
    return read_on_record(channel, data, size, file, line);
  return read_bytes(channel, data, size, file, line);
}

void weft_write_at(weft_channel *channel, const void *data, size_t size, const char *file,
                   int line) {
  if (needs_recording(channel, WEFT_WRITING, size))
    write_on_record(channel, data, size, file, line);
  else
    write_bytes(channel, data, size, file, line);
}

bool(weft_read)(weft_channel *channel, void *data, size_t size) {
  return weft_read_at(channel, data, size, NULL, 0);
}

void(weft_write)(weft_channel *channel, const void *data, size_t size) {
  weft_write_at(channel, data, size, NULL, 0);
}
