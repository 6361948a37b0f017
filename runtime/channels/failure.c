#include "runtime/channels/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE_SIZE = 1024, LOCK_ATTEMPTS = 200, MICROSECONDS_BETWEEN = 1000 };

static atomic_int complainer; /* a thread's id */
static bool cannot_exit;      /* exit() has been called already, or would wait for a stream */

/* A process may be parked for ever with the stream's lock in hand. */
static void flush(FILE *stream) {
  for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
    if (ftrylockfile(stream) == 0) {
      fflush(stream);
      funlockfile(stream);
      return;
    }
    usleep(MICROSECONDS_BETWEEN);
  }
  fflush_unlocked(stream);
  cannot_exit = true;
}

static void take_the_floor(void) {
  int speaker = 0;
  if (atomic_compare_exchange_strong(&complainer, &speaker, gettid())) {
    flush(stdout);
    flush(stderr);
    return;
  }
  while (speaker != gettid())
    pause();
}

__attribute__((format(printf, 2, 0))) static void print(struct weft_place place, const char *format,
                                                        va_list arguments) {
  char text[LINE_SIZE];
  vsnprintf(text, sizeof text, format, arguments);
  take_the_floor();
  if (place.file)
    dprintf(STDERR_FILENO, "weft: %s:%d: %s\n", place.file, place.line, text);
  else
    dprintf(STDERR_FILENO, "weft: %s\n", text);
}

void weft_complain(struct weft_place place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print(place, format, arguments);
  va_end(arguments);
}

void weft_exit_failing(void) {
  if (cannot_exit)
    _exit(1);
  cannot_exit = true;
  exit(1);
}

void weft_die(struct weft_place place, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print(place, format, arguments);
  va_end(arguments);
  weft_exit_failing();
}

void *weft_or_die(void *memory) {
  if (!memory)
    weft_die(WEFT_NOWHERE, "there is not enough memory for a network");
  return memory;
}

void *weft_zeros_or_die(size_t count, size_t item_size) {
  const int saved_errno = errno; /* malloc() may set it even when it succeeds */
  void *const items = weft_or_die(calloc(count ? count : 1, item_size));
  errno = saved_errno;
  return items;
}

char *weft_format_or_die(const char *format, ...) {
  const int saved_errno = errno;
  va_list arguments;
  char *text;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  errno = saved_errno;
  return weft_or_die(length < 0 ? NULL : text);
}

void *weft_make_room(void *items, int count, size_t item_size) {
  const bool is_full = (count & (count - 1)) == 0;
  return is_full ? weft_or_die(realloc(items, (count ? 2 * (size_t)count : 1) * item_size)) : items;
}
