#include "runtime/mcapi/lock.h"

#include "runtime/mcapi/futex.h"
#include "runtime/threads/wait.h"

#include <assert.h>
#include <fcntl.h>

enum {
  CONTENDED = 1, /* a flag in the lock, below the holder's number */
  SUSPICION_NANOSECONDS = 10000000,
};

/* The sign of life is a record lock on one byte: unlike a process id it is never recycled, and it
 * is not inherited by a child. */
static struct flock sign_of(unsigned process) {
  return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = process, .l_len = 1};
}

bool weft_mcapi_show_life(struct system *system) {
  system->process = ++system->shared->last_process;
  const struct flock sign = sign_of(system->process);
  return system->process <= INT_MAX && fcntl(system->memory, F_SETLK, &sign) == 0;
}

bool weft_mcapi_is_alive(const struct system *system, unsigned process) {
  struct flock sign = sign_of(process);
  return process == system->process || fcntl(system->memory, F_GETLK, &sign) != 0 ||
         sign.l_type != F_UNLCK;
}

void weft_mcapi_store(struct shared *shared, cell *place, unsigned value) {
  const unsigned length = shared->journal_length;
  assert(length < JOURNAL_LIMIT);
  shared->journal[length] = (struct journal_entry){(unsigned)(place - (cell *)shared), *place};
  atomic_store_explicit(&shared->journal_length, length + 1, memory_order_release);
  atomic_store_explicit(place, value, memory_order_release);
}

void weft_mcapi_commit(struct shared *shared) {
  atomic_store_explicit(&shared->journal_length, 0, memory_order_release);
}

static void undo(struct shared *shared) {
  for (; shared->journal_length > 0; shared->journal_length--) {
    const struct journal_entry entry = shared->journal[shared->journal_length - 1];
    ((cell *)shared)[entry.place] = entry.old_value;
  }
}

static bool replace(atomic_uint *lock, unsigned expected, unsigned value) {
  return atomic_compare_exchange_strong(lock, &expected, value);
}

/* One round of waiting; true if it ended with the lock. */
static bool compete(struct system *system) {
  atomic_uint *const lock = &system->shared->lock;
  const unsigned mine = system->process << 1 | CONTENDED;
  const unsigned seen = *lock, marked = seen | CONTENDED;
  if (seen == 0)
    return replace(lock, 0, mine);
  if (!replace(lock, seen, marked))
    return false;
  sleep_while(lock, marked, weft_nanoseconds() + SUSPICION_NANOSECONDS);
  if (*lock != marked || weft_mcapi_is_alive(system, seen >> 1) || !replace(lock, marked, mine))
    return false;
  undo(system->shared);
  return true;
}

void weft_mcapi_lock(struct system *system) {
  pthread_mutex_lock(&system->turn);
  bool held = replace(&system->shared->lock, 0, system->process << 1);
  while (!held)
    held = compete(system);
}

void weft_mcapi_unlock(struct system *system) {
  weft_mcapi_commit(system->shared);
  if (atomic_exchange(&system->shared->lock, 0) & CONTENDED)
    wake_sleepers(&system->shared->lock);
  pthread_mutex_unlock(&system->turn);
}
