/* Each cost is timed on a small network of libweft's own, and the median of the passes is kept. */
#include "runtime/profile/host.h"

#include "runtime/channels/network.h"
#include "runtime/profile/file.h"
#include "runtime/profile/recorder.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/count.h"
#include "runtime/threads/wait.h"

#include <math.h>
#include <stdlib.h>
#include <weft/network.h>
#include <weft/profile.h>

enum { PASS_LIMIT = 15, SHARE_OF_TIME = 200, SMALL = 64, LARGE = 4096, KIBIBYTE = 1024 };
enum {
  LAPS = 6,
  LAP_TURNS = 4,
  ROUNDS = 16,
  STREAM_BYTES = 32 << 10,
  CROWD = 24,
  BATCH = 256,
  UNTIL_ASLEEP = 160000
};

/* What the processes of a probe share. */
struct probe {
  weft_channel *there, *back, *ring[CROWD];
  int arrivals;
  long long start;
  size_t size;
  atomic_uint turn;
  int core;             /* of the block */
  atomic_bool is_apart; /* they have met, and on two cores */
  double laps[LAPS + 1], nanoseconds;
};

typedef void probe_role(struct probe *probe);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double passes[WEFT_HOST_COSTS][PASS_LIMIT]; /* in nanoseconds */
static int pass_count, counts[WEFT_HOST_COSTS];
static long long earned, spent;

static int compare(const void *first, const void *second) {
  return (*(const double *)first > *(const double *)second) -
         (*(const double *)first < *(const double *)second);
}

static double lower_median(double *values, int count) {
  qsort(values, count, sizeof *values, compare);
  return values[(count - 1) / 2];
}

/* ---- Roles ---- */

/* The first laps warm up, and an interrupt may spoil any, so the middle one counts. */
static void mark_lap(struct probe *probe, int lap, int units) {
  probe->laps[lap] = (double)(weft_nanoseconds() - probe->start) / units;
  if (lap < LAPS)
    return;
  for (int index = 0; index < LAPS; index++)
    probe->laps[index] = probe->laps[index + 1] - probe->laps[index];
  probe->nanoseconds = lower_median(probe->laps, LAPS);
}

static void time_rounds(struct probe *probe, weft_channel *out, weft_channel *in) {
  char bytes[LARGE] = {0};
  for (int lap = 0; mark_lap(probe, lap, ROUNDS), lap < LAPS; lap++)
    for (int round = 0; round < ROUNDS; round++) {
      if (out)
        (weft_write)(out, bytes, probe->size);
      (weft_read)(in, bytes, probe->size);
    }
}

static void talk_to_self(struct probe *probe) {
  time_rounds(probe, probe->there, probe->there);
}

static void time_batches(struct probe *probe) {
  char bytes[SMALL] = {0};
  for (int lap = 0; mark_lap(probe, lap, 2 * BATCH), lap < LAPS; lap++) {
    for (int call = 0; call < BATCH; call++)
      (weft_write)(probe->there, bytes, probe->size);
    for (int call = 0; call < BATCH; call++)
      (weft_read)(probe->there, bytes, probe->size);
  }
}

/* One recorder serves for all the passes, so that its mean gets better. */
static void time_nothing(struct probe *probe) {
  static struct weft_recorder *recorder;
  struct weft_process *const self = weft_current;
  self->recorder = recorder = recorder ? recorder : weft_make_recorder();
  weft_record_start(self);
  time_batches(probe);
  self->recorder = NULL;
  struct weft_histogram all = {0};
  for (const struct weft_landmark *from = recorder->landmarks; from; from = from->next)
    for (const struct weft_step *step = from->steps; step; step = step->next)
      if (step->to == from)
        all.sum += step->times.sum, all.weight += step->times.weight;
  probe->nanoseconds = all.weight > 0 ? all.sum / all.weight : 0;
}

/* A switch among many is dearer than between two, whose stacks stay in the cache. */
static void pass_token(struct probe *probe) {
  const int number = probe->arrivals++;
  char bytes[SMALL] = {0};
  if (number) {
    while ((weft_read)(probe->ring[number], bytes, sizeof bytes))
      (weft_write)(probe->ring[(number + 1) % CROWD], bytes, sizeof bytes);
    return;
  }
  for (int lap = 0; mark_lap(probe, lap, CROWD), lap < LAPS; lap++) {
    (weft_write)(probe->ring[1], bytes, sizeof bytes);
    (weft_read)(probe->ring[0], bytes, sizeof bytes);
  }
}

/* Until the other has come, either could run on the caller's worker. */
static void meet(struct probe *probe) {
  const long long deadline = weft_nanoseconds() + UNTIL_ASLEEP;
  for (probe->turn++; probe->turn < 2 && weft_spin(deadline);)
    continue;
  if (sched_getcpu() != probe->core)
    probe->is_apart = probe->turn >= 2;
}

static void ask(struct probe *probe) {
  meet(probe);
  time_rounds(probe, probe->there, probe->back);
}

static void answer(struct probe *probe) {
  meet(probe);
  for (char bytes[SMALL]; (weft_read)(probe->there, bytes, probe->size);)
    (weft_write)(probe->back, bytes, probe->size);
}

/* Processes in the first half have one home and the rest another, and the ring alternates between
 * the halves. Every other one starts with a token, so that both cores have work. */
static void pass_tokens_across(struct probe *probe) {
  const int index = weft_current->index, half = CROWD / 2;
  const int number = index < half ? 2 * index : 2 * (index - half) + 1;
  weft_channel *const in = probe->ring[number], *const out = probe->ring[(number + 1) % CROWD];
  char bytes[SMALL] = {0};
  const bool starts = number % 4 < 2;
  if (index % half == 0)
    meet(probe);
  for (int lap = 0; lap <= LAPS; lap++) {
    if (!number)
      mark_lap(probe, lap, LAP_TURNS * half);
    for (int turn = 0; turn < LAP_TURNS; turn++) {
      if (starts)
        (weft_write)(out, bytes, sizeof bytes);
      (weft_read)(in, bytes, sizeof bytes);
      if (!starts)
        (weft_write)(out, bytes, sizeof bytes);
    }
  }
}

static void pour(struct probe *probe) {
  const char bytes[LARGE] = {0};
  meet(probe);
  for (int round = 0; round < LAPS * ROUNDS; round++)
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
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(probe->core, &core);
  sched_setaffinity(0, sizeof core, &core);
  for (unsigned turn = parity; turn <= LAPS * LAP_TURNS; turn += 2) {
    while (probe->turn != turn)
      weft_sleep_while(&probe->turn, turn - 1);
    if (turn % LAP_TURNS == 0)
      mark_lap(probe, (int)turn / LAP_TURNS, LAP_TURNS);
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

enum setting { ON_ONE_WORKER, ON_WORKERS, ON_THREADS, APART_ON_WORKERS, APART_ON_THREADS };

struct casting {
  probe_role *role;
  struct probe *probe;
};

static void play(void *argument) {
  const struct casting *const casting = argument;
  casting->role(casting->probe);
}

/* Gives what the roles have timed; or if they time nothing, the network for each process. NAN if
 * they were to be apart, and were not. */
static double run_probe(enum setting setting, probe_role *first, probe_role *others, int count,
                        size_t size, size_t capacity) {
  const struct weft_process_kind kind = {
      "probe", play, sizeof(struct casting),
      .weft_traits = setting == ON_THREADS || setting == APART_ON_THREADS ? WEFT_OWN_THREAD : 0,
      .weft_stray_ends = WEFT_READ_END | WEFT_WRITE_END};
  struct weft_tally uncounted = {.switched_off = setting == ON_ONE_WORKER};
  const long long start = weft_nanoseconds();
  struct weft_network *const network =
      weft_open_network(&uncounted, (struct weft_place){__FILE__, __LINE__}, NULL);
  struct probe probe = {weft_open("there", capacity),
                        weft_open("back", capacity),
                        .size = size,
                        .start = start,
                        .core = sched_getcpu(),
                        .nanoseconds = -1};
  for (int index = 0; count == CROWD && capacity > 1 && index < count; index++)
    probe.ring[index] = weft_open("ring", capacity);
  for (int index = 0; index < count; index++)
    weft_add_process(&kind, &(struct casting){index ? others : first, &probe}, __FILE__, __LINE__);
  weft_finish_network(network);
  if (setting >= APART_ON_WORKERS && !probe.is_apart)
    return NAN;
  return probe.nanoseconds < 0 ? (double)(weft_nanoseconds() - start) / count : probe.nanoseconds;
}

static double excess(double time, double base) {
  return time < base ? 0 : time - base;
}

static void probe_one_core(double *costs) {
  const double small = run_probe(ON_ONE_WORKER, talk_to_self, NULL, 1, SMALL, LARGE) / 2;
  const double large = run_probe(ON_ONE_WORKER, talk_to_self, NULL, 1, LARGE, STREAM_BYTES) / 2;
  costs[WEFT_HAND_OFF] = small;
  costs[WEFT_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_SWITCH] =
      excess(run_probe(ON_ONE_WORKER, pass_token, pass_token, CROWD, 0, SMALL), 2 * small);
  costs[WEFT_QUICK_CALL] =
      run_probe(ON_ONE_WORKER, time_batches, NULL, 1, sizeof(long), BATCH * sizeof(long));
  costs[WEFT_TIMING] =
      run_probe(ON_ONE_WORKER, time_nothing, NULL, 1, sizeof(long), BATCH * sizeof(long));
  costs[WEFT_THREAD_SWITCH] = run_probe(ON_THREADS, take_even_turns, take_odd_turns, 2, 0, 1);
  costs[WEFT_START] = run_probe(ON_WORKERS, do_nothing, do_nothing, CROWD, 0, 1);
  costs[WEFT_THREAD_START] = run_probe(ON_THREADS, do_nothing, do_nothing, 2, 0, 1);
}

static void probe_two_cores(double *costs) {
  const double small = run_probe(APART_ON_WORKERS, pour, drain, 2, SMALL, (size_t)4 * SMALL);
  const double large = run_probe(APART_ON_WORKERS, pour, drain, 2, LARGE, STREAM_BYTES);
  costs[WEFT_FAR_HAND_OFF] = small;
  costs[WEFT_FAR_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_CROSSING] =
      excess(run_probe(APART_ON_WORKERS, ask, answer, 2, SMALL, LARGE) / 2, 2 * small);
  costs[WEFT_FAR_SWITCH] =
      excess(run_probe(APART_ON_WORKERS, pass_tokens_across, pass_tokens_across, CROWD, 0, SMALL),
             2 * small + costs[WEFT_SWITCH]);
  costs[WEFT_WAKE_UP] = run_probe(APART_ON_THREADS, tell_time, await_time, 2, 0, sizeof(long long));
}

static void make_pass(void) {
  const long long start = weft_nanoseconds();
  double costs[WEFT_HOST_COSTS];
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    costs[cost] = NAN;
  probe_one_core(costs);
  if (weft_thread_count()->threads > 1 && weft_thread_count()->cores > 1)
    probe_two_cores(costs);
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    if (!isnan(costs[cost]))
      passes[cost][counts[cost]++] = costs[cost];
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

void weft_print_host_costs(FILE *file) {
  static const char *const words[] = {WEFT_HOST_COST_WORDS};
  pthread_mutex_lock(&lock);
  for (int cost = 0; pass_count && cost < WEFT_HOST_COSTS; cost++) {
    if (!counts[cost])
      continue;
    fprintf(file, "%s\"%s\": ", cost ? ", " : ",\n \"host\": {", words[cost]);
    weft_print_decimal(file, lower_median(passes[cost], counts[cost]) / 1000);
  }
  fputs(pass_count ? "}" : "", file);
  pthread_mutex_unlock(&lock);
}
