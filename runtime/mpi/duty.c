#include "runtime/mpi/duty.h"

#include "runtime/mpi/post.h"
#include "runtime/threads/wait.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <weft/switches.h>

/* In nanoseconds. A sleep lengthens a wait by at most a share of it. */
enum { SELFISH_SPIN = 5000, SPIN = 500000, SLEEP_SHARE = 16, LONGEST_SLEEP = 4000000 };

static atomic_long process_count;

void weft_count_processes(int count) {
  process_count += count;
}

void weft_leave_ranks(void) {
  if (weft_are_statistics_on())
    dprintf(STDERR_FILENO, "weft: rank %d: %ld process%s\n", weft_own_rank(), (long)process_count,
            process_count == 1 ? "" : "es");
  weft_close_post();
}

/* The program's exit handlers and destructors are rank 0's business. */
void weft_heed_dismissal(void) {
  if (!weft_is_dismissed())
    return;
  weft_leave_ranks();
  _exit(0);
}

void weft_idle(long long since) {
  const long long waited = weft_nanoseconds() - since, share = waited / SLEEP_SHARE;
  if (waited < SELFISH_SPIN)
    return;
  if (waited < SPIN) {
    sched_yield();
    return;
  }
  weft_heed_dismissal();
  nanosleep(&(struct timespec){.tv_nsec = share < LONGEST_SLEEP ? share : LONGEST_SLEEP}, NULL);
}

void weft_await_message(int rank, struct weft_message *message) {
  for (const long long since = weft_nanoseconds(); !weft_receive_message(&rank, message);)
    weft_idle(since);
}

void weft_await_sends(void) {
  for (const long long since = weft_nanoseconds(); !weft_is_all_sent();)
    weft_idle(since);
}
