/* A caller offers its job to idle workers through their mailboxes, and everyone then takes indices
 * from the job's counters. When they run out the caller withdraws the offers that were not taken
 * up, so it never waits for a thread to wake. Nothing here holds a lock, which makes fork() safe.
 */
#include "runtime/threads/pool.h"

#include "runtime/base/sizes.h"
#include "runtime/threads/count.h"
#include "runtime/threads/pinning.h"
#include "runtime/threads/signals.h"
#include "runtime/threads/wait.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum {
  SHARE_LIMIT = 64,
  CALLER_ASLEEP = 1 << 30, /* a flag in job.helpers */
};

struct job {
  weft_job_function *function;
  void *context;
  size_t count, share_count;
  atomic_size_t taken[SHARE_LIMIT]; /* of each share of the indices */
  atomic_uint helpers;              /* workers that hold an offer or are at work */
};

struct worker {
  alignas(WEFT_CACHE_LINE) _Atomic(struct job *) mailbox; /* NULL when idle, an offer, or &busy */
  atomic_uint asleep;
  atomic_int avoided_core; /* -1 if none */
  pthread_t thread;
};

static struct job busy, dismissal;
static struct worker workers[WEFT_THREAD_LIMIT];
static atomic_size_t worker_count;
static atomic_bool cannot_grow; /* while one thread adds workers, and for good once that fails */

/* ---- Workers ---- */

static void work(struct job *job, size_t own_share) {
  for (size_t turn = 0; turn < job->share_count; turn++) {
    const size_t share = (own_share + turn) % job->share_count;
    const size_t first = job->count * share / job->share_count;
    const size_t end = job->count * (share + 1) / job->share_count;
    for (size_t index; (index = first + atomic_fetch_add(&job->taken[share], 1)) < end;)
      job->function(job->context, index);
  }
}

static struct job *accept_offer(struct worker *worker) {
  long long deadline = weft_spin_deadline();
  for (;;) {
    struct job *job = atomic_load(&worker->mailbox);
    if (job && atomic_compare_exchange_strong(&worker->mailbox, &job, &busy))
      return job;
    if (weft_spin(deadline))
      continue;
    atomic_store(&worker->asleep, 1);
    if (!atomic_load(&worker->mailbox))
      weft_sleep_while(&worker->asleep, 1);
    atomic_store(&worker->asleep, 0);
    deadline = weft_spin_deadline();
  }
}

static void *serve(void *argument) {
  struct worker *const worker = argument;
  for (struct job *job; (job = accept_offer(worker)) != &dismissal;) {
    work(job, (size_t)(worker - workers) + 1);
    atomic_store(&worker->mailbox, NULL);
    /* The job may be gone after this, but waking only names its address. */
    if (atomic_fetch_sub(&job->helpers, 1) == CALLER_ASLEEP + 1)
      weft_wake(&job->helpers);
  }
  return NULL;
}

/* Tasks are the program's code, and count on its stack. A thread gets as much as the main one,
 * except that glibc takes no limit to mean 2 MiB. */
static bool create_thread(struct worker *worker) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  struct rlimit stack;
  if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur == RLIM_INFINITY)
    pthread_attr_setstacksize(&attributes, WEFT_UNLIMITED_STACK);
  const bool created = weft_create_quiet_thread(&worker->thread, &attributes, serve, worker) == 0;
  pthread_attr_destroy(&attributes);
  return created;
}

static bool start_worker(struct worker *worker) {
  atomic_store(&worker->mailbox, NULL);
  atomic_store(&worker->asleep, 0);
  atomic_store(&worker->avoided_core, -1);
  const bool started = create_thread(worker);
  if (started && weft_wants_pinning())
    weft_pin_worker(worker->thread, (size_t)(worker - workers));
  return started;
}

static void forget_workers(void) {
  atomic_store(&worker_count, 0);
  atomic_store(&cannot_grow, false);
}

static void grow(size_t wanted) {
  static bool watching_forks;
  if (atomic_load(&worker_count) >= wanted || atomic_exchange(&cannot_grow, true))
    return;
  if (!watching_forks && pthread_atfork(NULL, NULL, forget_workers) != 0)
    return;
  watching_forks = true;
  for (size_t index = atomic_load(&worker_count); index < wanted; index++) {
    if (!start_worker(&workers[index]))
      return;
    atomic_store(&worker_count, index + 1);
  }
  atomic_store(&cannot_grow, false);
}

static void rouse(struct worker *worker) {
  if (atomic_exchange(&worker->asleep, 0))
    weft_wake(&worker->asleep);
}

/* dlclose() is about to unmap the code that the workers are in. A worker can be busy only when this
 * runs for exit(), which need not wait for it. Later jobs run on their callers. */
__attribute__((destructor)) static void dismiss_workers(void) {
  atomic_store(&cannot_grow, true);
  for (size_t index = 0; index < atomic_load(&worker_count); index++) {
    struct job *idle = NULL;
    if (!atomic_compare_exchange_strong(&workers[index].mailbox, &idle, &dismissal))
      continue;
    rouse(&workers[index]);
    pthread_join(workers[index].thread, NULL);
  }
}

/* ---- Callers ---- */

/* Linux often wakes a thread on its waker's core, where it would wait for the job to end. So a
 * worker gets all of the caller's cores but the one that the caller is on. */
static void keep_off_own_core(struct worker *worker) {
  const int core = sched_getcpu();
  cpu_set_t cores;
  if (weft_is_crowded() || weft_wants_pinning() || core < 0 ||
      atomic_exchange(&worker->avoided_core, core) == core ||
      sched_getaffinity(0, sizeof cores, &cores) != 0)
    return;
  CPU_CLR(core, &cores);
  if (CPU_COUNT(&cores) >= weft_thread_count()->threads - 1)
    pthread_setaffinity_np(worker->thread, sizeof cores, &cores);
}

/* Returns how many workers it went through. */
static size_t offer(struct job *job, size_t wanted) {
  const size_t count = atomic_load(&worker_count);
  size_t index = 0;
  for (; index < count && wanted > 0; index++) {
    struct worker *const worker = &workers[index];
    struct job *idle = NULL;
    atomic_fetch_add(&job->helpers, 1);
    if (!atomic_compare_exchange_strong(&worker->mailbox, &idle, job)) {
      atomic_fetch_sub(&job->helpers, 1);
      continue;
    }
    keep_off_own_core(worker);
    rouse(worker);
    wanted--;
  }
  return index;
}

static void withdraw(struct job *job, size_t asked) {
  for (size_t index = 0; index < asked; index++) {
    struct job *offered = job;
    if (atomic_compare_exchange_strong(&workers[index].mailbox, &offered, NULL))
      atomic_fetch_sub(&job->helpers, 1);
  }
}

static void await_helpers(struct job *job) {
  const long long deadline = weft_spin_deadline();
  while (atomic_load(&job->helpers) != 0 && weft_spin(deadline))
    continue;
  atomic_fetch_or(&job->helpers, CALLER_ASLEEP);
  for (unsigned helpers; (helpers = atomic_load(&job->helpers)) != CALLER_ASLEEP;)
    weft_sleep_while(&job->helpers, helpers);
}

void weft_parallel(size_t count, weft_job_function *function, void *context) {
  const size_t allowed = count > 1 ? (size_t)weft_thread_count()->threads : 1;
  if (allowed == 1) {
    for (size_t index = 0; index < count; index++)
      function(context, index);
    return;
  }
  const size_t helpers = (count < allowed ? count : allowed) - 1;
  struct job job = {.function = function,
                    .context = context,
                    .count = count,
                    .share_count = helpers < SHARE_LIMIT ? helpers + 1 : SHARE_LIMIT};
  grow(helpers);
  const size_t asked = offer(&job, helpers);
  work(&job, 0);
  withdraw(&job, asked);
  await_helpers(&job);
}
