/* Maps a system's memory, and runs the keeper: a thread of each process that admits newcomers and
 * looks for the dead. */
#include "runtime/mcapi/system.h"

#include "runtime/mcapi/bell.h"
#include "runtime/mcapi/heap.h"
#include "runtime/mcapi/lock.h"
#include "runtime/mcapi/members.h"
#include "runtime/mcapi/rendezvous.h"
#include "runtime/threads/signals.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATROL_MILLISECONDS = 100 };

static const size_t most_bytes = (size_t)BLOCK_BYTES << ORDER_COUNT;
static const size_t fewest_bytes = (size_t)HEAP_START * 2;

static pthread_mutex_t registry = PTHREAD_MUTEX_INITIALIZER;
static struct system systems[2]; /* the named one, and the private one */

/* A program that has closed stderr may still print on it, or open it again, and must not hit these.
 */
static bool move_above_streams(int *file) {
  const int old = *file;
  if (old >= 0 && old <= STDERR_FILENO) {
    *file = fcntl(old, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(old);
  }
  return *file >= 0;
}

static bool map(struct system *system, size_t bytes) {
  void *const address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, system->memory, 0);
  if (address == MAP_FAILED)
    return false;
  madvise(address, bytes, MADV_DONTDUMP); /* a core dump would fill in every hole */
  system->shared = address;
  system->bytes = bytes;
  return true;
}

static bool map_existing(struct system *system) {
  struct stat file;
  return move_above_streams(&system->memory) && fstat(system->memory, &file) == 0 &&
         map(system, (size_t)file.st_size);
}

/* Settles for less under a limit on address space or on the size of files. */
static bool map_new(struct system *system) {
  struct rlimit limit;
  system->memory = memfd_create("weft-mcapi", MFD_CLOEXEC);
  if (!move_above_streams(&system->memory) || getrlimit(RLIMIT_FSIZE, &limit) != 0)
    return false;
  for (size_t bytes = most_bytes; bytes >= fewest_bytes; bytes /= 2) {
    if (bytes <= limit.rlim_cur && ftruncate(system->memory, (off_t)bytes) == 0 &&
        map(system, bytes)) {
      weft_mcapi_start_heap(system);
      return true;
    }
  }
  return false;
}

static void *keep(void *argument) {
  struct system *const system = argument;
  struct pollfd events[] = {{system->stop, POLLIN, 0}, {system->listener, POLLIN, 0}};
  for (;;) {
    unsigned patrols = system->shared->patrols;
    poll(events, 2, PATROL_MILLISECONDS);
    if (events[0].revents)
      return NULL;
    if (events[1].revents)
      weft_mcapi_admit(system->listener, system->memory);
    /* One patrol a period is enough, whichever process makes it. */
    if (atomic_compare_exchange_strong(&system->shared->patrols, &patrols, patrols + 1)) {
      weft_mcapi_lock(system);
      weft_mcapi_bury_dead(system);
      weft_mcapi_unlock(system);
    }
  }
}

static bool start_keeper(struct system *system) {
  system->stop = eventfd(0, EFD_CLOEXEC);
  return move_above_streams(&system->stop) &&
         weft_create_quiet_thread(&system->keeper, NULL, keep, system) == 0;
}

static void close_files(const struct system *system) {
  const int files[] = {system->listener, system->memory, system->stop};
  for (size_t index = 0; index < sizeof files / sizeof *files; index++)
    if (files[index] >= 0)
      close(files[index]);
}

static void let_go(const struct system *system) {
  close_files(system);
  if (system->shared)
    munmap(system->shared, system->bytes);
}

static bool join(struct system *system, bool is_private) {
  *system = (struct system){
      .memory = -1, .listener = -1, .stop = -1, .turn = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
  system->has_barrier = weft_mcapi_register_barrier();
  if (is_private)
    return map_new(system) && weft_mcapi_enrol(system);
  return weft_mcapi_meet(&system->listener, &system->memory) &&
         move_above_streams(&system->listener) &&
         (system->memory < 0 ? map_new(system) : map_existing(system)) &&
         weft_mcapi_enrol(system) && start_keeper(system);
}

static void lock_registry(void) {
  pthread_mutex_lock(&registry);
}

static void unlock_registry(void) {
  pthread_mutex_unlock(&registry);
}

/* A child has no keeper, so it must not hold the name. The memory stays mapped, since the child may
 * still read a packet that its parent received. */
static void forget_after_fork(void) {
  for (struct system *system = systems; system < systems + 2; system++) {
    if (system->users > 0)
      close_files(system);
    system->users = 0;
  }
  unlock_registry();
}

static void watch_forks(void) {
  pthread_atfork(lock_registry, unlock_registry, forget_after_fork);
}

struct system *weft_mcapi_attach(bool is_private) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  struct system *const system = &systems[is_private];
  lock_registry();
  const bool joined = system->users > 0 || join(system, is_private);
  if (joined)
    system->users++;
  else
    let_go(system);
  unlock_registry();
  return joined ? system : NULL;
}

void weft_mcapi_detach(struct system *system) {
  lock_registry();
  if (--system->users == 0) {
    if (system->stop >= 0) {
      eventfd_write(system->stop, 1);
      pthread_join(system->keeper, NULL);
    }
    let_go(system);
  }
  unlock_registry();
}
