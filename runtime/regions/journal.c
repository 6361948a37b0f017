/* No file stays open, since the program may close descriptors that it does not know, or count on
 * their numbers. */
#include "runtime/regions/journal.h"

#include "runtime/regions/statistics.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char folder[PATH_MAX - NAME_MAX];
static struct timespec birth; /* tells this process from an earlier one with the same id */

static void read_journal_switch(void) {
  const char *const setting = secure_getenv(WEFT_JOURNAL_VARIABLE);
  if (!setting)
    return;
  snprintf(folder, sizeof folder, "%s", setting);
  clock_gettime(CLOCK_MONOTONIC, &birth);
}

bool weft_wants_journal(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_journal_switch);
  return *folder;
}

static const char *path_of(const char *name, char path[PATH_MAX]) {
  snprintf(path, PATH_MAX, "%s/%s", folder, name);
  return path;
}

/* In one call if it can be, so that other writers cannot come between the parts. */
static bool write_parts(int descriptor, struct iovec *parts, int count) {
  while (count > 0) {
    const ssize_t written = writev(descriptor, parts, count);
    if (written < 0 && errno != EINTR)
      return false;
    size_t done = written < 0 ? 0 : (size_t)written;
    for (; count > 0 && done >= parts->iov_len; parts++, count--)
      done -= parts->iov_len;
    if (count > 0)
      *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
  }
  return true;
}

static void append(const char *name, struct iovec *parts, int count) {
  char path[PATH_MAX];
  const int descriptor = open(path_of(name, path), O_WRONLY | O_APPEND | O_CLOEXEC);
  const bool written = descriptor >= 0 && write_parts(descriptor, parts, count);
  if ((descriptor >= 0 && close(descriptor) != 0) || !written)
    unlink(path_of(WEFT_JOURNAL_EVENTS, path));
}

static void add_event(const char *kind, const char *key, const char *name, const char *file,
                      long number, const char *reason) {
  char digits[sizeof "-9223372036854775808"];
  snprintf(digits, sizeof digits, "%ld", number);
  const char *const fields[WEFT_FIELD_COUNT] = {kind, key, name, file, digits, reason};
  struct iovec parts[WEFT_FIELD_COUNT];
  for (int index = 0; index < WEFT_FIELD_COUNT; index++)
    parts[index] = (struct iovec){(void *)fields[index], strlen(fields[index]) + 1};
  append(WEFT_JOURNAL_EVENTS, parts, WEFT_FIELD_COUNT);
}

static void add_region_event(const char *kind, const struct weft_tally *tally, const char *reason) {
  if (!weft_wants_journal())
    return;
  const int saved_errno = errno;
  add_event(kind, tally->key, tally->name, tally->file, tally->line, reason);
  errno = saved_errno;
}

void weft_journal_region(const struct weft_tally *tally, const char *reason) {
  add_region_event(reason ? WEFT_EVENT_FELL_BACK : WEFT_EVENT_RAN, tally, reason ? reason : "");
}

void weft_journal_shared_output(const struct weft_tally *tally) {
  add_region_event(WEFT_EVENT_SHARED_OUTPUT, tally, "");
}

/* False if the file was there already. Its mode does not depend on the program's umask. */
static bool create(const char *name) {
  char path[PATH_MAX];
  const int descriptor = open(path_of(name, path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
  if (descriptor < 0)
    return false;
  fchmod(descriptor, S_IRUSR | S_IWUSR);
  close(descriptor);
  return true;
}

void weft_journal_record(uint32_t channel, const char *destination, struct iovec header,
                         struct iovec body) {
  if (!weft_wants_journal())
    return;
  const int saved_errno = errno;
  char name[NAME_MAX];
  snprintf(name, sizeof name, "%d-%ld.%ld-%u", getpid(), birth.tv_sec, birth.tv_nsec, channel);
  if (create(name))
    add_event(WEFT_EVENT_CHANNEL, name, program_invocation_short_name, destination, channel, "");
  append(name, (struct iovec[]){header, body}, 2);
  errno = saved_errno;
}
