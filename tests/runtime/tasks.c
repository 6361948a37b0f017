/* How tasks are cut and shared, and what they leave in errno and the floating-point unit. */
#include "runtime/threads/pool.h"
#include "tests/runtime/tasks_support.h"

#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4 };

/* ---- Parts and strips ---- */

struct stretch {
  long first, end, calls, longest;
};

struct survey {
  struct stretch parts[1000];
  size_t count;
};

static void note_stretch(void *context, void *part, long first, long end) {
  (void)context;
  struct stretch *const stretch = part;
  if (stretch->calls++ == 0)
    stretch->first = first;
  stretch->end = end;
  stretch->longest = weft_greatest(stretch->longest, end - first);
}

static void gather(void *context, char *parts, size_t count, size_t stride) {
  struct survey *const survey = context;
  CHECK(count <= COUNT(survey->parts));
  survey->count = count;
  for (size_t index = 0; index < count; index++)
    memcpy(&survey->parts[index], parts + index * stride, sizeof(struct stretch));
}

static const struct survey *survey_of(int piece_count, struct weft_load load) {
  static const struct weft_piece pieces[] = {{"a", note_stretch, gather},
                                             {"b", note_stretch, NULL}};
  static struct survey survey;
  load.part_size += sizeof(struct stretch);
  CHECK(run_loop(pieces, piece_count, (struct weft_load[]){load, load}, &survey));
  long end = 0;
  for (size_t index = 0; index < survey.count; end = survey.parts[index++].end)
    CHECK(survey.parts[index].first == end && survey.parts[index].calls > 0);
  CHECK(survey.count > 0 && end == weft_greatest(load.trips, 0));
  return &survey;
}

static void test_any_number_of_trips(void) {
  static const long trips[] = {LONG_MIN, -1, 0, 1, 2, 63, 4097, (1L << 32) + 5, LONG_MAX};
  static const long estimates[] = {LONG_MIN, 0, 1, 1L << 32, LONG_MAX};
  for (size_t index = 0; index < COUNT(trips); index++)
    for (size_t pair = 0; pair < COUNT(estimates) * COUNT(estimates); pair++)
      survey_of(1, (struct weft_load){trips[index], estimates[pair / COUNT(estimates)],
                                      estimates[pair % COUNT(estimates)], 0});
}

static void test_parts_and_strips(void) {
  const struct survey *survey = survey_of(2, (struct weft_load){1000003, SECOND, 12, 0});
  CHECK(survey->count > THREADS && survey->count % THREADS == 0);
  for (const struct stretch *part = survey->parts; part < survey->parts + survey->count; part++)
    CHECK(part->first % 64 == 0 && part->longest % 64 == 0 && part->longest * 24 <= 32 << 10);
  survey = survey_of(1, (struct weft_load){1000003, SECOND, 12, 0});
  CHECK(survey->parts[0].calls == 1);
  CHECK(survey_of(1, (struct weft_load){1000003, SECOND / 100, 12, 1 << 20})->count == THREADS);
  CHECK(survey_of(1, (struct weft_load){3, SECOND, 12, 0})->count == 3);
  CHECK(survey_of(1, (struct weft_load){100, 1, 12, 0})->count == THREADS);
}

/* Without WEFT_THREADS. */
static void test_little_work_is_one_part(void) {
  CHECK(survey_of(1, (struct weft_load){1000003, 9000000, 12, 0})->count == 1);
  CHECK(survey_of(1, (struct weft_load){1000003, 100000000, 12, 1 << 20})->count == 1);
}

/* With WEFT_THREADS=1. */
static void test_one_thread_has_one_part(void) {
  CHECK(survey_of(2, (struct weft_load){1000003, SECOND, 12, 0})->count == 1);
}

static void test_impossible_parts_fall_back(void) {
  static const struct weft_piece pieces[] = {{"a", NULL, NULL}, {"b", NULL, NULL}};
  static const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 63, SIZE_MAX / 2 + 1, SIZE_MAX / 2};
  for (size_t index = 0; index < COUNT(sizes); index++) {
    const struct weft_load load = {100, SECOND, 4, sizes[index]};
    errno = EDOM;
    CHECK(!run_loop(pieces, 2, (struct weft_load[]){load, load}, NULL) && errno == EDOM);
  }
}

/* ---- Threads ---- */

struct meeting {
  void (*action)(bool is_caller);
  pthread_t caller;
  atomic_int arrived;
};

/* Returns only once every thread is inside it. */
static void meet(void *context, void *part, long first, long end) {
  (void)part, (void)first, (void)end;
  struct meeting *const meeting = context;
  for (meeting->arrived++; meeting->arrived < THREADS;)
    sched_yield();
  meeting->action(pthread_equal(pthread_self(), meeting->caller));
}

static void meet_in_job(void *context, size_t index) {
  meet(context, NULL, (long)index, (long)index);
}

static void dawdle(void *context, void *part, long first, long end) {
  (void)context, (void)part, (void)first, (void)end;
  usleep(2000);
}

/* The plan has one lane, and the threads fall asleep before the tasks that need them all. */
static bool on_every_thread(void (*action)(bool)) {
  static const struct weft_piece pieces[] = {
      {"first", dawdle, NULL}, {"a", meet, NULL}, {"b", meet, NULL}, {"loop", meet, NULL}};
  const struct weft_task tasks[] = {{NUMBERS(0), NUMBERS(1, 2, 3), false},
                                    {.pieces = NUMBERS(1)},
                                    {.pieces = NUMBERS(2)},
                                    {.pieces = NUMBERS(3), .is_split = true}};
  const struct weft_numbers lane = NUMBERS(0, 1, 2, 3);
  const struct weft_load loads[] = {
      {1, SECOND, 0, 0}, {1, SECOND, 0, 0}, {1, SECOND, 0, 0}, {THREADS - 2, SECOND, 0, 0}};
  struct meeting meeting = {.action = action, .caller = pthread_self()};
  return run_graph(&(struct weft_graph){pieces, tasks, &lane, 4, 4, 1, NULL}, loads, &meeting);
}

static void outside_tasks(void (*action)(bool)) {
  weft_parallel(THREADS, meet_in_job, &(struct meeting){.action = action});
}

static cpu_set_t allowed;
static atomic_int pinned_to[CPU_SETSIZE];

static void note_cores(bool is_caller) {
  cpu_set_t cores;
  CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0);
  if (is_caller || CPU_COUNT(&cores) > 1)
    CHECK(CPU_EQUAL(&cores, &allowed));
  else
    pinned_to[sched_getcpu()]++;
}

/* With WEFT_PIN=1. */
static void test_pinning(void) {
  CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
  CHECK(on_every_thread(note_cores));
  note_cores(true);
  int cores = 0;
  for (int core = 0; core < CPU_SETSIZE; core++)
    cores += pinned_to[core] && CPU_ISSET(core, &allowed);
  CHECK(cores == weft_least(THREADS - 1, CPU_COUNT(&allowed)));
}

static void use_much_stack(bool is_caller) {
  volatile char array[6 << 20];
  for (size_t index = sizeof array; index > 0; index -= 1024)
    array[index - 1] = (char)is_caller;
}

static void test_workers_have_deep_stacks(void) {
  CHECK(on_every_thread(use_much_stack));
}

/* ---- errno ---- */

static void set_errno(void *context, void *part, long first, long end) {
  (void)context, (void)part, (void)first, (void)end;
  errno = ENOENT;
}

static void read_errno(void *context, void *part, long first, long end) {
  (void)part, (void)first, (void)end;
  *(int *)context = *(int *)context * 1000 + errno;
}

static void test_errno_passes_along_a_chain(void) {
  static const struct weft_piece pieces[] = {
      {"before", read_errno, NULL}, {"loop", set_errno, NULL}, {"after", read_errno, NULL}};
  const struct weft_task tasks[] = {
      {NUMBERS(0), NUMBERS(1), false}, {NUMBERS(1), NUMBERS(2), true}, {.pieces = NUMBERS(2)}};
  const struct weft_numbers lanes[] = {NUMBERS(1), NUMBERS(0, 1), NUMBERS(2)};
  const struct weft_load loads[] = {{1, 0, 0, 0}, {99, SECOND, 0, 0}, {1, 0, 0, 0}};
  for (int turn = 0; turn < 200; turn++) {
    int seen = 0;
    errno = EDOM;
    CHECK(run_graph(&(struct weft_graph){pieces, tasks, lanes, 3, 3, 3, NULL}, loads, &seen));
    CHECK(seen == EDOM * 1000 + ENOENT && errno == ENOENT);
  }
}

/* ---- Floating point ---- */

static volatile float one = 1, least = FLT_MIN, zero, sink;
static volatile long double long_one = 1, long_greatest = LDBL_MAX;

static void toggle_flushing(void) {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() ^ 0x8040);
#else
  uint64_t control;
  __asm__ volatile("mrs %0, fpcr; eor %0, %0, 1 << 24; msr fpcr, %0" : "=r"(control));
#endif
}

static void check_modes(bool are_unusual) {
  CHECK((one + least > one) == are_unusual && (long_one + least > long_one) == are_unusual);
  const volatile float half = least / 2;
  CHECK((half == 0) == are_unusual);
}

static void expect_unusual_modes(bool is_caller) {
  (void)is_caller;
  check_modes(true);
}

static void expect_usual_modes(bool is_caller) {
  (void)is_caller;
  check_modes(false);
}

static void test_modes_are_lent(void) {
  CHECK(on_every_thread(expect_usual_modes));
  CHECK(fesetround(FE_UPWARD) == 0);
  toggle_flushing();
  CHECK(on_every_thread(expect_unusual_modes));
  check_modes(true);
  CHECK(fesetround(FE_TONEAREST) == 0);
  toggle_flushing();
  outside_tasks(expect_usual_modes);
}

static void raise_on_workers(bool is_caller) {
  if (is_caller)
    return;
  const volatile float infinite = one / zero;
  const volatile long double large = long_greatest * 2;
  (void)infinite, (void)large;
}

static void raise_nothing(bool is_caller) {
  (void)is_caller;
}

static void test_flags_come_back(void) {
  feclearexcept(FE_ALL_EXCEPT);
  sink = zero / zero;
  CHECK(on_every_thread(raise_on_workers));
  CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_INEXACT));
  feclearexcept(FE_ALL_EXCEPT);
  outside_tasks(raise_on_workers);
  feclearexcept(FE_ALL_EXCEPT);
  CHECK(on_every_thread(raise_nothing) && !fetestexcept(FE_ALL_EXCEPT));
}

static void test_traps_fall_back(void) {
  feclearexcept(FE_ALL_EXCEPT);
  if (feenableexcept(FE_DIVBYZERO) == -1)
    return; /* most AArch64 processors cannot trap */
  CHECK(!on_every_thread(NULL));
  fedisableexcept(FE_DIVBYZERO);
}

/* Each test needs a process of its own, with WEFT_THREADS=4 unless it says otherwise. */
int main(int argc, char **argv) {
  static const struct test tests[] = {
      TEST(any_number_of_trips),
      TEST(parts_and_strips),
      TEST(little_work_is_one_part),
      TEST(one_thread_has_one_part),
      TEST(impossible_parts_fall_back),
      TEST(pinning),
      TEST(workers_have_deep_stacks),
      TEST(errno_passes_along_a_chain),
      TEST(modes_are_lent),
      TEST(flags_come_back),
      TEST(traps_fall_back),
  };
  CHECK(argc == 2);
  return run_tests(tests, COUNT(tests), argc, argv);
}
