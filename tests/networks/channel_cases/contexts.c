/* What a process finds around it: its stack, thread, errno, modes and arguments. */
#include "runtime/threads/pool.h"
#include "tests/networks/channel_cases/cases.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static void keep_own_state(void *job) {
  const struct job *const my = job;
  CHECK(fegetround() == FE_UPWARD);
  const int mode = my->out ? FE_DOWNWARD : FE_TOWARDZERO;
  fesetround(mode);
  errno = mode + 1000;
  for (long value = 0; value < 50; value++) {
    if (my->out)
      put(my->out, value);
    else
      get(my->in);
    CHECK(errno == mode + 1000 && fegetround() == mode);
  }
}

static void check_rounding(void *job) {
  const struct job *const my = job;
  for (long value; weft_read(my->in, &value, sizeof value); put(my->out, value))
    CHECK(fegetround() == FE_UPWARD);
}

CASE(errno_and_modes) {
  fesetround(FE_UPWARD);
  {
    NETWORK(network);
    weft_channel *const first = weft_open("first", 8), *const second = weft_open("second", 8);
    ADD(keep_own_state, THREAD, .out = first);
    ADD(check_rounding, 0, .in = first, .out = second);
    ADD(keep_own_state, THREAD, .in = second);
    errno = EDOM;
  }
  CHECK(errno == EDOM && fegetround() == FE_UPWARD);
}

struct wide {
  alignas(256) int value;
};

static void check_wide(void *argument) {
  CHECK((uintptr_t)argument % alignof(struct wide) == 0 && ((struct wide *)argument)->value == 5);
}

CASE(aligned_arguments) {
  static const struct weft_process_kind kind = {
      "check_wide", check_wide, sizeof(struct wide), 0, 0, 0};
  NETWORK(network);
  struct wide wide = {5};
  for (int index = 0; index < 4; index++)
    weft_add_process(&kind, &wide, __FILE__, __LINE__);
  *(volatile int *)&wide.value = 6;
}

static void add_index(void *total, size_t index) {
  *(atomic_long *)total += (long)index;
}

static void sum_in_parallel(void *job) {
  const struct job *const my = job;
  for (long count; weft_read(my->in, &count, sizeof count);) {
    atomic_long total = 0;
    weft_parallel((size_t)count, add_index, &total);
    put(my->out, total);
  }
}

CASE(pool_inside_a_process) {
  NETWORK(network);
  weft_channel *const in = weft_open("in", 8), *const out = weft_open("out", 8);
  ADD(count_up, PURE, .out = in, .count = 20);
  ADD(sum_in_parallel, PURE, .in = in, .out = out);
  for (long count = 0; count < 20; count++)
    CHECK(get(out) == count * (count - 1) / 2);
}

/* It returns only if the other runs at the same time. */
static void meet(void *job) {
  atomic_int *const arrivals = ((struct job *)job)->data;
  for (++*arrivals; *arrivals < 2;)
    usleep(100);
}

static void meet_inside(void *job) {
  static const struct weft_placed_process places[] = {{0, 0}, {0, 0}};
  static const struct weft_deployment one_home = {2, 0, places, NULL, NULL};
  DEPLOYED_NETWORK(inner, &one_home);
  ADD(meet, 0, .data = ((struct job *)job)->data);
  ADD(meet, 0, .data = ((struct job *)job)->data);
}

CASE(hiring_and_stealing) {
  atomic_int arrivals = 0;
  NETWORK(network);
  ADD(meet_inside, 0, .data = &arrivals);
}

static void print_items(void *job) {
  const struct job *const my = job;
  for (long value; weft_read(my->in, &value, sizeof value);)
    printf("%ld %ld%s\n", my->count, value, gettid() == getpid() ? "" : " elsewhere");
}

CASE(printers) {
  NETWORK(network);
  for (long index = 0; index < 2; index++) {
    weft_channel *const link = weft_open("link", 16);
    ADD(count_up, PURE, .out = link, .count = 3);
    ADD(print_items, THREAD | WEFT_PRINTS, .in = link, .count = index);
  }
}

/* Prints its two lines in another order when it is not on the calling thread. */
static void print_by_thread(void *job) {
  fputs(gettid() == getpid() ? "one\ntwo\n" : ((struct job *)job)->data, stdout);
}

CASE(reordered) {
  NETWORK(network);
  ADD(print_by_thread, THREAD | WEFT_PRINTS, .data = getenv("LINES_ELSEWHERE"));
  ADD(do_nothing, getenv("ONE_PRINTER") ? 0 : WEFT_PRINTS, 0);
}

/* ---- Stacks ---- */

static long recurse(long depth) {
  volatile char frame[1024];
  frame[0] = 1;
  return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

static void go_deep(void *job) {
  const long depth = ((struct job *)job)->count;
  CHECK(recurse(depth) == depth);
}

CASE(deep_stack) {
  NETWORK(network);
  ADD(go_deep, 0, .count = 2000);
}

/* With two workers, the second process runs on the pool's while the first holds the caller. */
CASE(overflow) {
  atomic_int arrivals = 0;
  NETWORK(network);
  if (getenv("HOLD_THE_CALLER"))
    ADD(meet, 0, .data = &arrivals);
  ADD(go_deep, 0, .count = 1L << 40);
}

enum { HUGE_FRAME = 5 << 20 };

static void use_huge_frame(void *unused) {
  volatile char frame[HUGE_FRAME];
  frame[0] = 1;
  CHECK(frame[0] == 1 && !unused);
}

CASE(huge_frame) {
  static const struct weft_process_kind kind = {"huge", use_huge_frame, 0, HUGE_FRAME, 0, 0};
  const struct weft_deployment deployment = {1, 0, &(struct weft_placed_process){-1, 1 << 18}, NULL,
                                             NULL};
  DEPLOYED_NETWORK(network, &deployment);
  weft_add_process(&kind, NULL, __FILE__, __LINE__);
}

static void touch(void *job) {
  *(volatile char *)((struct job *)job)->data = 1;
}

static void *forbidden_page(void) {
  return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void allow(int number, siginfo_t *fault, void *context) {
  CHECK(number == SIGSEGV && context && mprotect(fault->si_addr, 1, PROT_READ | PROT_WRITE) == 0);
}

CASE(own_fault_handler) {
  struct sigaction action = {.sa_sigaction = allow, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, NULL);
  char *const page = forbidden_page();
  {
    NETWORK(network);
    ADD(touch, 0, .data = page);
  }
  sigaction(SIGSEGV, NULL, &action);
  CHECK(*page == 1 && action.sa_sigaction == allow);
}

CASE(other_fault) {
  NETWORK(network);
  ADD(touch, 0, .data = forbidden_page());
}
