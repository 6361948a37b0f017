/* The calls that only DOL has: tests that do not wait, and windows on the ring. */
#include "runtime/channels/calls.h"
#include "runtime/channels/ring.h"
#include "runtime/channels/waiting.h"
#include "runtime/profile/recorder.h"

static bool test(struct weft_channel *channel, enum weft_direction direction, size_t size,
                 struct weft_place place) {
  struct weft_process *const self = weft_current;
  const int saved_errno = weft_get_errno();
  struct weft_end *const end = weft_begin_call(self, channel, direction, size, place).end;
  weft_raise_capacity(channel, size); /* or the answer could never be yes */
  const bool is_dropped = direction == WEFT_WRITING && weft_opposite(end)->closed;
  const bool answer = is_dropped || weft_available(end) >= size;
  if (!answer) {
    weft_wake_if_overslept(weft_opposite(end));
    weft_let_others_run(self);
    weft_record_resumption(self);
  }
  weft_set_errno(saved_errno);
  return answer;
}

int weft_can_read(struct weft_channel *channel, unsigned long size, const char *file, int line) {
  return test(channel, WEFT_READING, size, (struct weft_place){file, line});
}

int weft_can_write(struct weft_channel *channel, unsigned long size, const char *file, int line) {
  return test(channel, WEFT_WRITING, size, (struct weft_place){file, line});
}

static size_t grant(struct weft_call call, void **window) {
  struct weft_end *const end = call.end;
  if (end->window || call.size == 0)
    return 0;
  /* A writer gets a window even if its bytes will be dropped. */
  if (!weft_await_run(&call) && !(weft_is_write_end(end) && weft_measure_run(end) > 0))
    return 0;
  *window = end->cursor;
  end->window = weft_smaller(call.size, end->run);
  end->run = 0; /* so that a transfer takes the slow path, which refuses it */
  return end->window;
}

static size_t open_window(struct weft_channel *channel, enum weft_direction direction,
                          void **window, size_t size, struct weft_place place) {
  struct weft_process *const self = weft_current;
  const int saved_errno = weft_get_errno();
  *window = NULL;
  struct weft_end *const end = weft_record_call(self, channel, direction, size);
  const size_t granted = grant(weft_begin_call(self, channel, direction, size, place), window);
  weft_record_return(self, end);
  weft_set_errno(saved_errno);
  return granted;
}

static void close_window(struct weft_channel *channel, enum weft_direction direction,
                         struct weft_place place) {
  struct weft_process *const self = weft_current;
  const int saved_errno = weft_get_errno();
  struct weft_end *const end = weft_begin_call(self, channel, direction, 0, place).end;
  if (end->window) {
    end->run = end->window;
    end->window = 0;
    weft_advance(end, end->run);
  }
  weft_set_errno(saved_errno);
}

unsigned long weft_reserve_window(struct weft_channel *channel, void **window, unsigned long size,
                                  const char *file, int line) {
  return open_window(channel, WEFT_WRITING, window, size, (struct weft_place){file, line});
}

void weft_release_window(struct weft_channel *channel, const char *file, int line) {
  close_window(channel, WEFT_WRITING, (struct weft_place){file, line});
}

unsigned long weft_capture_window(struct weft_channel *channel, void **window, unsigned long size,
                                  const char *file, int line) {
  return open_window(channel, WEFT_READING, window, size, (struct weft_place){file, line});
}

void weft_consume_window(struct weft_channel *channel, const char *file, int line) {
  close_window(channel, WEFT_READING, (struct weft_place){file, line});
}
