/* Each cost is timed on a small network of libweft's own, and the median of the passes is kept. */
#include "runtime/profile/host.h"

#include "runtime/channels/network.h"
#include "runtime/profile/file.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/count.h"
#include "runtime/threads/wait.h"

#include <stdlib.h>
#include <weft/network.h>
#include <weft/profile.h>

enum { PASS_LIMIT = 15, SHARE_OF_TIME = 200, SMALL = 64, LARGE = 4096, KIBIBYTE = 1024 };
enum {
  ROUNDS = 96,
  WARM_UP = 32,
  STREAM_BYTES = 32 << 10,
  IDLE_PROCESSES = 8,
  UNTIL_ASLEEP = 160000
};

/* What the two processes of a probe share. */
struct probe {
  weft_channel *there, *back;
  size_t size;
  atomic_uint turn;
  int core;
  double nanoseconds;
};

typedef void probe_role(struct probe *probe);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double passes[WEFT_HOST_COSTS][PASS_LIMIT]; /* in nanoseconds; negative if not measured */
static int pass_count;
static long long earned, spent;

/* ---- Roles ---- */

static void time_rounds(struct probe *probe, weft_channel *out, weft_channel *in) {
  char bytes[LARGE] = {0};
  long long start = 0;
  for (int round = -WARM_UP; round < ROUNDS; round++) {
    start = round ? start : weft_nanoseconds();
    if (out)
      (weft_write)(out, bytes, probe->size);
    (weft_read)(in, bytes, probe->size);
  }
  probe->nanoseconds = (double)(weft_nanoseconds() - start) / ROUNDS;
}

static void talk_to_self(struct probe *probe) {
  time_rounds(probe, probe->there, probe->there);
}

static void ask(struct probe *probe) {
  time_rounds(probe, probe->there, probe->back);
}

static void answer(struct probe *probe) {
  for (char bytes[SMALL]; (weft_read)(probe->there, bytes, probe->size);)
    (weft_write)(probe->back, bytes, probe->size);
}

/* Until the other has come, either could run on the caller's worker. */
static void meet(struct probe *probe) {
  const long long deadline = weft_nanoseconds() + UNTIL_ASLEEP;
  for (probe->turn++; probe->turn < 2 && weft_spin(deadline);)
    continue;
}

static void ask_from_afar(struct probe *probe) {
  meet(probe);
  ask(probe);
}

static void answer_from_afar(struct probe *probe) {
  meet(probe);
  answer(probe);
}

static void pour(struct probe *probe) {
  const char bytes[LARGE] = {0};
  meet(probe);
  for (int round = -WARM_UP; round < ROUNDS; round++)
    (weft_write)(probe->there, bytes, probe->size);
}

static void drain(struct probe *probe) {
  meet(probe);
  time_rounds(probe, NULL, probe->there);
}

/* The channel is then full, so the sleeper awaits no batch. */
static void tell_time(struct probe *probe) {
  meet(probe);
  for (const long long end = weft_nanoseconds() + UNTIL_ASLEEP; weft_spin(end);)
    continue;
  const long long now = weft_nanoseconds();
  (weft_write)(probe->there, &now, sizeof now);
  for (const long long end = now + UNTIL_ASLEEP; probe->turn < 3 && weft_spin(end);)
    continue;
}

static void await_time(struct probe *probe) {
  long long sent;
  meet(probe);
  (weft_read)(probe->there, &sent, sizeof sent);
  probe->nanoseconds = (double)(weft_nanoseconds() - sent);
  probe->turn++;
}

static void take_turns(struct probe *probe, unsigned parity) {
  enum { TURNS = 24, FIRST_TIMED = 8 };
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(probe->core, &core);
  sched_setaffinity(0, sizeof core, &core);
  long long start = 0;
  for (unsigned turn = parity; turn < TURNS; turn += 2) {
    while (probe->turn != turn)
      weft_sleep_while(&probe->turn, turn - 1);
    start = turn == FIRST_TIMED ? weft_nanoseconds() : start;
    if (turn == TURNS - 2)
      probe->nanoseconds = (double)(weft_nanoseconds() - start) / (turn - FIRST_TIMED);
    probe->turn++;
    weft_wake(&probe->turn);
  }
}

static void take_even_turns(struct probe *probe) {
  take_turns(probe, 0);
}

static void take_odd_turns(struct probe *probe) {
  take_turns(probe, 1);
}

static void do_nothing(struct probe *probe) {
  (void)probe;
}

/* ---- Networks ---- */

enum setting { ON_ONE_WORKER, ON_WORKERS, ON_THREADS };

struct casting {
  probe_role *role;
  struct probe *probe;
};

static void play(void *argument) {
  const struct casting *const casting = argument;
  casting->role(casting->probe);
}

/* Gives what the roles have timed; or if they time nothing, the network for each process. */
static double run_probe(enum setting setting, probe_role *first, probe_role *others, int count,
                        size_t size, size_t capacity) {
  const struct weft_process_kind kind = {"probe", play, sizeof(struct casting),
                                         .weft_traits = setting == ON_THREADS ? WEFT_OWN_THREAD : 0,
                                         .weft_stray_ends = WEFT_READ_END | WEFT_WRITE_END};
  struct weft_tally uncounted = {.switched_off = setting == ON_ONE_WORKER};
  const long long start = weft_nanoseconds();
  struct weft_network *const network =
      weft_open_network(&uncounted, (struct weft_place){__FILE__, __LINE__}, NULL);
  struct probe probe = {weft_open("there", capacity), weft_open("back", capacity), size,
                        .core = sched_getcpu(), .nanoseconds = -1};
  for (int index = 0; index < count; index++)
    weft_add_process(&kind, &(struct casting){index ? others : first, &probe}, __FILE__, __LINE__);
  weft_finish_network(network);
  return probe.nanoseconds < 0 ? (double)(weft_nanoseconds() - start) / count : probe.nanoseconds;
}

static double excess(double time, double base) {
  return time > base ? time - base : 0;
}

static void probe_one_core(double *costs) {
  const double small = run_probe(ON_ONE_WORKER, talk_to_self, NULL, 1, SMALL, LARGE) / 2;
  const double large = run_probe(ON_ONE_WORKER, talk_to_self, NULL, 1, LARGE, STREAM_BYTES) / 2;
  costs[WEFT_HAND_OFF] = small;
  costs[WEFT_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_SWITCH] =
      excess(run_probe(ON_ONE_WORKER, ask, answer, 2, SMALL, LARGE) / 2, 2 * small);
  costs[WEFT_THREAD_SWITCH] = run_probe(ON_THREADS, take_even_turns, take_odd_turns, 2, 0, 1);
  costs[WEFT_START] = run_probe(ON_WORKERS, do_nothing, do_nothing, IDLE_PROCESSES, 0, 1);
  costs[WEFT_THREAD_START] = run_probe(ON_THREADS, do_nothing, do_nothing, 2, 0, 1);
}

static void probe_two_cores(double *costs) {
  const double small = run_probe(ON_WORKERS, pour, drain, 2, SMALL, (size_t)WARM_UP * SMALL / 2);
  const double large = run_probe(ON_WORKERS, pour, drain, 2, LARGE, STREAM_BYTES);
  costs[WEFT_FAR_HAND_OFF] = small;
  costs[WEFT_FAR_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_CROSSING] = excess(
      run_probe(ON_WORKERS, ask_from_afar, answer_from_afar, 2, SMALL, LARGE) / 2, 2 * small);
  costs[WEFT_WAKE_UP] = run_probe(ON_THREADS, tell_time, await_time, 2, 0, sizeof(long long));
}

static void make_pass(void) {
  const long long start = weft_nanoseconds();
  double costs[WEFT_HOST_COSTS];
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    costs[cost] = -1;
  probe_one_core(costs);
  if (weft_thread_count()->threads > 1 && weft_thread_count()->cores > 1)
    probe_two_cores(costs);
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    passes[cost][pass_count] = costs[cost];
  pass_count++;
  spent += weft_nanoseconds() - start;
}

void weft_probe_host(long long nanoseconds) {
  if (pthread_mutex_trylock(&lock))
    return;
  earned += nanoseconds / SHARE_OF_TIME;
  while (pass_count < PASS_LIMIT && spent <= earned)
    make_pass();
  pthread_mutex_unlock(&lock);
}

/* ---- The profile ---- */

static int compare(const void *first, const void *second) {
  return (*(const double *)first > *(const double *)second) -
         (*(const double *)first < *(const double *)second);
}

void weft_print_host_costs(FILE *file) {
  static const char *const words[] = {WEFT_HOST_COST_WORDS};
  pthread_mutex_lock(&lock);
  for (int cost = 0; pass_count && cost < WEFT_HOST_COSTS; cost++) {
    qsort(passes[cost], pass_count, sizeof **passes, compare);
    const double median = passes[cost][(pass_count - 1) / 2];
    if (median < 0)
      continue;
    fprintf(file, "%s\"%s\": ", cost ? ", " : ",\n \"host\": {", words[cost]);
    weft_print_decimal(file, median / 1000);
  }
  fputs(pass_count ? "}" : "", file);
  pthread_mutex_unlock(&lock);
}
