/* The pool, with WEFT_THREADS=4. Link with --wrap=pthread_create. */
#include "runtime/threads/pool.h"

#include "tests/runtime/support.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, INDICES = 7 };

static atomic_int creations_left = 1000;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
typedef int creator(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
creator __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
  if (atomic_fetch_sub(&creations_left, 1) <= 0)
    return EAGAIN;
  return __real_pthread_create(thread, attributes, start, argument);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void run_region(void) {
  freia_data2d *const actual = make_image(8, (struct weft_size){70, 19}, 0);
  freia_data2d *const expected = clone_image(actual);
  errno = EDOM;
  struct weft_run *const run = enter();
  struct weft_stage *const stage = weft_stage(run, size_of(actual));
  const weft_line line = load(run, stage, 0, actual);
  weft_store(stage, weft_morphology(stage, line, WEFT_ERODE_8C, freia_morpho_kernel_4c, 3), actual);
  execute_and_leave(run);
  CHECK(errno == EDOM);
  CHECK(!freia_cipo_erode(expected, expected, 4, 3));
  CHECK(same_pixels(actual, expected));
  free(actual);
  free(expected);
}

struct meeting {
  atomic_int arrived, blocking_signals;
};

/* Returns only once every thread is inside it, which proves that all the workers came. */
static void meet(void *context, size_t index) {
  struct meeting *const meeting = context;
  sigset_t blocked;
  CHECK(index < THREADS && pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0);
  meeting->blocking_signals += sigismember(&blocked, SIGINT);
  for (meeting->arrived++; meeting->arrived < THREADS;)
    sched_yield();
}

static void test_workers_come_and_block_signals(void) {
  for (int turn = 0; turn < 3; turn++) {
    struct meeting meeting = {0};
    weft_parallel(THREADS, meet, &meeting);
    CHECK(meeting.blocking_signals == THREADS - 1);
    usleep(2000); /* long enough for them to fall asleep */
  }
}

static void count_call(void *context, size_t index) {
  ((int *)context)[index]++;
}

static void start_inner_job(void *context, size_t index) {
  weft_parallel(INDICES, count_call, (int *)context + index * INDICES);
}

static void test_nested_jobs(void) {
  int calls[INDICES * INDICES] = {0};
  for (int turn = 1; turn <= 500; turn++) {
    weft_parallel(INDICES, start_inner_job, calls);
    for (size_t index = 0; index < COUNT(calls); index++)
      CHECK(calls[index] == turn);
  }
}

static void *run_regions(void *unused) {
  for (int turn = 0; turn < 30; turn++)
    run_region();
  return unused;
}

static void test_concurrent_regions(void) {
  pthread_t threads[12];
  for (size_t index = 0; index < COUNT(threads); index++)
    CHECK(pthread_create(&threads[index], NULL, run_regions, NULL) == 0);
  for (size_t index = 0; index < COUNT(threads); index++)
    CHECK(pthread_join(threads[index], NULL) == 0);
}

static void test_fork(void) {
  run_region();
  const pid_t child = fork();
  run_region();
  test_workers_come_and_block_signals();
  if (child == 0)
    _exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void run_regions_with_workers(int workers) {
  creations_left = workers;
  run_regions(NULL);
  CHECK(creations_left == -1); /* it tried once more, and then never again */
}

static void test_no_worker_starts(void) {
  run_regions_with_workers(0);
}

static void test_one_worker_starts(void) {
  run_regions_with_workers(1);
}

/* Each test needs a process of its own. */
int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(workers_come_and_block_signals),
      TEST(nested_jobs),
      TEST(concurrent_regions),
      TEST(fork),
      TEST(no_worker_starts),
      TEST(one_worker_starts),
  };
  CHECK(argc == 2);
  return run_tests(tests, COUNT(tests), argc, argv);
}
