#include "transforms/project/workers.h"

#include "analyzer/platform/platform.h"
#include "transforms/project/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
  STACK_SIZE = 1 << 29, /* the parser and the analyses recurse as deeply as the source nests */
  SIGNAL_STACK_SIZE = 1 << 16,
  MEMORY_LIMIT_KIB = 2 << 20,
  TICK_NANOSECONDS = 20000000,
  IDLE_TICK_LIMIT = 500, /* ticks are counted, so that time spent suspended does not count */
  TICKS_PER_REPORT = 5,
};

enum trouble { TROUBLE_NONE, TROUBLE_CRASH, TROUBLE_TIME, TROUBLE_WAITING, TROUBLE_MEMORY };

static const char *const REASONS[] = {
    [TROUBLE_CRASH] = "it nests too deeply, or Weft has a fault",
    [TROUBLE_TIME] = "parsing it takes too long",
    [TROUBLE_WAITING] = "it includes something that never ends, such as a pipe",
    [TROUBLE_MEMORY] = "it needs more than 2 GiB of memory",
};

/* ---- Starting afresh ---- */

/* The variable holds an entry for each file. It is kept here, since a crashed thread may hold the
 * allocator's lock. */
#define VARIABLE "WEFT_GAVE_UP"
#define ENTRY "%016" PRIx64 ":"
static char setting[1 << 16];

const char *reason_for_giving_up(const char *path) {
  char key[sizeof "0123456789abcdef:"];
  snprintf(key, sizeof key, ENTRY, fingerprint(path, strlen(path)));
  const char *entries = getenv(VARIABLE), *entry = entries ? strstr(entries, key) : NULL;
  const size_t trouble = entry ? strtoul(entry + strlen(key), NULL, 10) : TROUBLE_NONE;
  return trouble < COUNT(REASONS) ? REASONS[trouble] : NULL;
}

void forget_giving_up(void) {
  unsetenv(VARIABLE);
}

static void prepare_to_give_up(void) {
  const char *entries = getenv(VARIABLE);
  if (!*setting)
    snprintf(setting, sizeof setting, VARIABLE "=%s", entries ? entries : "");
  putenv(setting);
}

static _Noreturn void give_up(const struct crew *crew, const char *path, enum trouble trouble) {
  const size_t length = strlen(setting), room = sizeof setting - length;
  if ((size_t)snprintf(setting + length, room, ENTRY "%d,", fingerprint(path, strlen(path)),
                       trouble) < room)
    execv("/proc/self/exe", crew->command);
  fprintf(stderr, "weft: error: %s: %s\n", path, REASONS[trouble]);
  _exit(2);
}

/* ---- The workers ---- */

struct shift {
  const struct crew *crew;
  const char *activity;
  struct chores chores;
  void (*work)(void *subject);
  atomic_size_t started, finished;
  sem_t is_over;
};

struct worker {
  struct shift *shift;
  pthread_t thread;
  clockid_t clock;
  _Atomic(const struct chore *) chore;
  atomic_bool has_crashed;
  /* The watcher's notes: */
  const struct chore *watched;
  double first_seen, last_seen;
  int idle_ticks;
  long memory_at_start;
  alignas(max_align_t) char signal_stack[SIGNAL_STACK_SIZE];
};

static _Thread_local struct worker *this_worker;
static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

static void note_crash(int number) {
  if (!this_worker) {
    signal(number, SIG_DFL);
    raise(number);
    return;
  }
  this_worker->has_crashed = true;
  for (;;)
    pause();
}

static void *do_chores(void *argument) {
  struct worker *worker = this_worker = argument;
  struct shift *shift = worker->shift;
  stack_t usual;
  sigaltstack(&(stack_t){.ss_sp = worker->signal_stack, .ss_size = SIGNAL_STACK_SIZE}, &usual);
  pthread_getcpuclockid(pthread_self(), &worker->clock);
  for (size_t index; (index = shift->started++) < shift->chores.count;) {
    worker->chore = &shift->chores.items[index];
    shift->work(shift->chores.items[index].subject);
    worker->chore = NULL;
    if (++shift->finished == shift->chores.count)
      sem_post(&shift->is_over);
  }
  sigaltstack(&usual, NULL);
  this_worker = NULL;
  return NULL;
}

/* Returns how many started. Under a limit on address space, their stacks are smaller. */
static size_t start_workers(struct shift *shift, struct worker *workers, size_t count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t started = 0;
  for (size_t size = STACK_SIZE; !started && size >= SIGNAL_STACK_SIZE; size /= 8) {
    pthread_attr_setstacksize(&attributes, size);
    for (; started < count; started++) {
      workers[started].shift = shift;
      if (pthread_create(&workers[started].thread, &attributes, do_chores, &workers[started]) != 0)
        break;
    }
  }
  pthread_attr_destroy(&attributes);
  return started;
}

/* ---- Watching them ---- */

/* Memory is shared, so a chore answers for all that is taken while it runs. */
static enum trouble inspect(struct worker *worker, long memory) {
  const struct chore *chore = worker->chore;
  struct timespec used = {0};
  if (chore)
    clock_gettime(worker->clock, &used);
  const double now = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
  if (chore != worker->watched) {
    worker->first_seen = now;
    worker->memory_at_start = memory;
  }
  worker->idle_ticks =
      chore == worker->watched && now == worker->last_seen ? worker->idle_ticks + 1 : 0;
  worker->watched = chore;
  worker->last_seen = now;
  if (!chore)
    return TROUBLE_NONE;
  if (worker->has_crashed && chore == worker->chore)
    return TROUBLE_CRASH;
  if (chore->allowance && now - worker->first_seen > chore->allowance)
    return TROUBLE_TIME;
  if (memory - worker->memory_at_start > MEMORY_LIMIT_KIB)
    return TROUBLE_MEMORY;
  return worker->idle_ticks > IDLE_TICK_LIMIT ? TROUBLE_WAITING : TROUBLE_NONE;
}

/* The resident memory of this start alone: getrusage() would remember the one before. */
static long resident_kibibytes(int statistics) {
  char text[128] = "";
  const char *resident = pread(statistics, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
  return resident ? strtol(resident, NULL, 10) * (getpagesize() / 1024) : 0;
}

static void enforce_limits(const struct shift *shift, struct worker *workers, size_t count,
                           long memory) {
  for (struct worker *worker = workers; worker < workers + count; worker++) {
    const enum trouble trouble = inspect(worker, memory);
    if (trouble)
      give_up(shift->crew, worker->watched->path, trouble);
  }
}

static bool wait_a_tick(struct shift *shift) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += TICK_NANOSECONDS;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  return sem_timedwait(&shift->is_over, &until) == 0;
}

static void watch(struct shift *shift, struct worker *workers, size_t count) {
  const int statistics = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  int tick = 0;
  do {
    if (shift->crew->shows_progress && tick++ % TICKS_PER_REPORT == 0)
      show_progress(shift->activity, shift->finished, shift->chores.count);
    enforce_limits(shift, workers, count, resident_kibibytes(statistics));
  } while (!wait_a_tick(shift));
  if (shift->crew->shows_progress)
    erase_progress();
  if (statistics >= 0)
    close(statistics);
}

void run_chores(const struct crew *crew, const char *activity, struct chores chores,
                void (*work)(void *subject)) {
  if (!chores.count)
    return;
  prepare_to_give_up();
  struct sigaction usual[COUNT(CRASHES)];
  for (size_t index = 0; index < COUNT(CRASHES); index++)
    sigaction(CRASHES[index], &(struct sigaction){.sa_handler = note_crash, .sa_flags = SA_ONSTACK},
              &usual[index]);

  struct arena scratch = {0};
  struct shift shift = {.crew = crew, .activity = activity, .chores = chores, .work = work};
  const size_t cores = (size_t)available_cores();
  const size_t wanted = chores.count < cores ? chores.count : cores;
  struct worker *workers = NEW_ARRAY(&scratch, struct worker, wanted);
  sem_init(&shift.is_over, 0, 0);
  const size_t count = start_workers(&shift, workers, wanted);
  if (count)
    watch(&shift, workers, count);
  else /* without threads there is no one to watch */
    EACH (chore, chores)
      work(chore->subject);
  for (size_t index = 0; index < count; index++)
    pthread_join(workers[index].thread, NULL);

  sem_destroy(&shift.is_over);
  arena_free(&scratch);
  for (size_t index = 0; index < COUNT(CRASHES); index++)
    sigaction(CRASHES[index], &usual[index], NULL);
}
