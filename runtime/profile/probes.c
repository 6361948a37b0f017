#include "runtime/profile/probes.h"

#include "runtime/channels/network.h"
#include "runtime/profile/recorder.h"
#include "runtime/regions/statistics.h"
#include "runtime/threads/count.h"
#include "runtime/threads/wait.h"

#include <math.h>
#include <stdlib.h>
#include <weft/network.h>

enum { SMALL = 64, LARGE = 4096, KIBIBYTE = 1024, STREAM_BYTES = 32 << 10 }; /* bytes */

enum {
  LAPS = 6,
  LAP_TURNS = 4,
  ROUNDS = 16,           /* of a lap */
  BATCH = 256,           /* calls */
  CROWD = 24,            /* processes */
  UNTIL_ASLEEP = 160000, /* nanoseconds, after which no thread spins any more */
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

static int compare(const void *first, const void *second) {
  return (*(const double *)first > *(const double *)second) -
         (*(const double *)first < *(const double *)second);
}

double weft_lower_median(double *values, int count) {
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
  probe->nanoseconds = weft_lower_median(probe->laps, LAPS);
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
      if (step->to == from) {
        all.sum += step->times.sum;
        all.weight += step->times.weight;
      }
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

struct trial {
  probe_role *first, *others;
  int count;             /* of processes */
  size_t size, capacity; /* of each call, and of each channel */
  bool by_turns, on_threads, has_ring;
  bool must_be_apart; /* on two cores */
};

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
static double run_trial(struct trial trial) {
  const struct weft_process_kind kind = {"probe", play, sizeof(struct casting),
                                         .weft_traits = trial.on_threads ? WEFT_OWN_THREAD : 0,
                                         .weft_stray_ends = WEFT_READ_END | WEFT_WRITE_END};
  struct weft_tally uncounted = {.switched_off = trial.by_turns};
  const long long start = weft_nanoseconds();
  struct weft_network *const network =
      weft_open_network(&uncounted, (struct weft_place){__FILE__, __LINE__}, NULL);
  struct probe probe = {weft_open("there", trial.capacity),
                        weft_open("back", trial.capacity),
                        .size = trial.size,
                        .start = start,
                        .core = sched_getcpu(),
                        .nanoseconds = -1};
  for (int index = 0; trial.has_ring && index < trial.count; index++)
    probe.ring[index] = weft_open("ring", trial.capacity);
  for (int index = 0; index < trial.count; index++)
    weft_add_process(&kind, &(struct casting){index ? trial.others : trial.first, &probe}, __FILE__,
                     __LINE__);
  weft_finish_network(network);
  if (trial.must_be_apart && !probe.is_apart)
    return NAN;
  return probe.nanoseconds < 0 ? (double)(weft_nanoseconds() - start) / trial.count
                               : probe.nanoseconds;
}

static double run_alone(probe_role *role, size_t size, size_t capacity) {
  return run_trial((struct trial){role, NULL, 1, size, capacity, .by_turns = true});
}

static double run_apart(probe_role *first, probe_role *second, size_t size, size_t capacity) {
  return run_trial((struct trial){first, second, 2, size, capacity, .must_be_apart = true});
}

static double run_ring(probe_role *role, bool is_apart) {
  return run_trial((struct trial){role, role, CROWD, .capacity = SMALL, .has_ring = true,
                                  .by_turns = !is_apart, .must_be_apart = is_apart});
}

/* ---- Costs ---- */

static double excess(double time, double base) {
  return time < base ? 0 : time - base;
}

static void probe_one_core(double *costs) {
  const double small = run_alone(talk_to_self, SMALL, LARGE) / 2;
  const double large = run_alone(talk_to_self, LARGE, STREAM_BYTES) / 2;
  costs[WEFT_HAND_OFF] = small;
  costs[WEFT_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_SWITCH] = excess(run_ring(pass_token, false), 2 * small);
  costs[WEFT_QUICK_CALL] = run_alone(time_batches, sizeof(long), BATCH * sizeof(long));
  costs[WEFT_TIMING] = run_alone(time_nothing, sizeof(long), BATCH * sizeof(long));
  costs[WEFT_THREAD_SWITCH] =
      run_trial((struct trial){take_even_turns, take_odd_turns, 2, .on_threads = true});
  costs[WEFT_START] = run_trial((struct trial){do_nothing, do_nothing, .count = CROWD});
  costs[WEFT_THREAD_START] =
      run_trial((struct trial){do_nothing, do_nothing, 2, .on_threads = true});
}

static void probe_two_cores(double *costs) {
  const double small = run_apart(pour, drain, SMALL, (size_t)4 * SMALL);
  const double large = run_apart(pour, drain, LARGE, STREAM_BYTES);
  costs[WEFT_FAR_HAND_OFF] = small;
  costs[WEFT_FAR_COPY] = excess(large, small) * KIBIBYTE / LARGE;
  costs[WEFT_CROSSING] = excess(run_apart(ask, answer, SMALL, LARGE) / 2, 2 * small);
  costs[WEFT_FAR_SWITCH] =
      excess(run_ring(pass_tokens_across, true), 2 * small + costs[WEFT_SWITCH]);
  costs[WEFT_WAKE_UP] =
      run_trial((struct trial){tell_time, await_time, 2, .capacity = sizeof(long long),
                               .on_threads = true, .must_be_apart = true});
}

void weft_measure_costs(double costs[WEFT_HOST_COSTS]) {
  for (int cost = 0; cost < WEFT_HOST_COSTS; cost++)
    costs[cost] = NAN;
  probe_one_core(costs);
  if (weft_thread_count()->threads > 1 && weft_thread_count()->cores > 1)
    probe_two_cores(costs);
}
