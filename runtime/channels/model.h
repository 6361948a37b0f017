/* What a network is made of. An outermost network, and all that are opened inside its processes,
 * share one scheduler. Its `lock` guards whatever is not atomic and not marked otherwise. */
#ifndef WEFT_RUNTIME_CHANNELS_MODEL_H
#define WEFT_RUNTIME_CHANNELS_MODEL_H

#include "runtime/base/sizes.h"
#include "runtime/channels/fiber.h"
#include "runtime/threads/floating_point.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <weft/processes.h>

enum weft_direction { WEFT_READING, WEFT_WRITING, WEFT_DIRECTIONS };

struct weft_place {
  const char *file;
  int line;
};

/* The processes that might use an end. While one is live, the sum is its index. */
struct weft_candidates {
  int total, live;
  long index_sum;
};

/* For a profile: the step that has last led to an end, and how often it has come again. */
struct weft_repeats {
  struct weft_landmark *from, *to;
  size_t size;
  _Atomic uint32_t count; /* every sample hands it over */
  int countdown;          /* to the next sample */
  struct weft_step *step;
  uint64_t calls; /* before those */
};

struct weft_end {
  alignas(WEFT_LINE_PAIR) _Atomic(struct weft_process *) user;
  _Atomic(struct weft_process *) sleeper; /* at the opposite end; here it is cheap to look at */

  /* These are the user's alone. */
  char *cursor;
  size_t run; /* bytes at the cursor that are known to be stored, or free */
  struct weft_segment *segment;
  uint64_t moved; /* apart from `run`, or compilers update the two as one slow vector */
  size_t window;
  uint64_t drops;
  struct weft_repeats repeats;

  struct weft_channel *channel;
  struct weft_process *owner; /* the user, or its ancestor in the channel's own network */
  struct weft_end *next_owned;
  struct weft_place first_use;
  struct weft_candidates listed;
  const struct weft_process *last_listed;
  int reached_by; /* so many live processes have it in their reach */

  alignas(WEFT_LINE_PAIR) _Atomic uint64_t position; /* `moved`, for the opposite end to see */
  atomic_bool closed;
  char *broken_wait; /* in words, if it was closed to get out of a deadlock */
};

struct weft_channel {
  struct weft_channel *next_spare;
  _Atomic(struct weft_network *) network; /* NULL once that has ended */
  atomic_size_t capacity;                 /* 0 until Weft has chosen */
  _Atomic(struct weft_segment *) first_segment;
  struct weft_rank_link *link; /* if one of its ends is on another rank */
  char *name;
  int index;
  bool grows;
  bool is_wanted; /* scratch of a sweep */
  struct weft_end ends[WEFT_DIRECTIONS];
};

/* Channels by their indices, so that 10,000 processes can each be given an array of 10,000. */
struct weft_port_range {
  struct weft_network *network;
  int first, stride, count;
};

static inline int weft_index_at(const struct weft_port_range *range, int step) {
  return range->first + step * range->stride;
}

struct weft_ports {
  struct weft_port_range *ranges;
  int count;
};

enum weft_process_state { WEFT_AWAKE, WEFT_NOTIFIED, WEFT_PARKED };

/* Why a process has left its stack. */
enum weft_pause { WEFT_WAITS, WEFT_YIELDS, WEFT_RETURNS };

/* A process's part in one look at who waits for whom. */
struct weft_survey {
  struct weft_process *next, *blocker;
  struct weft_end *end;
  unsigned long edition;
  unsigned waits;
  int waiters;
  bool is_done_with;
};

/* The block of an outermost network is one too, with no kind and no network. That of an inner
 * network is the process that opened it. */
struct weft_process {
  /* A late waker may still use these, so a process's memory lasts as long as its scheduler. */
  alignas(WEFT_LINE_PAIR) atomic_int state;
  atomic_bool awaits_batch; /* its thread will soon wake by itself, so one item need not wake it */

  struct weft_process *next; /* in a queue, or among the spare ones */
  struct weft_network *network;
  struct weft_network *building;
  struct weft_scheduler *scheduler;
  _Atomic(struct weft_end *) awaited;
  atomic_uint waits;
  atomic_bool is_stopping;
  bool has_thread;
  bool is_elsewhere; /* another rank runs it */
  int home;
  unsigned traits;

  /* These belong to the thread that runs it. */
  struct weft_seat *seat;            /* NULL on a thread of its own */
  struct weft_recorder *recorder;    /* NULL unless it is profiled; then also: */
  struct weft_landmark *landmark;    /* its last, unless the step from there is being timed */
  int watch_weight, watch_countdown; /* the first is 0 while it is not watched */

  enum weft_pause pause;
  unsigned slow_calls, vain_spins;
  size_t awaited_size;
  struct weft_place awaited_at;
  struct weft_floating_point floating_point;
  struct weft_fiber fiber;

  pthread_t thread;
  bool thread_started;
  atomic_uint may_run;

  const struct weft_process_kind *kind;
  void *arguments;
  char *exact_name;
  struct weft_place place;
  int index;
  struct weft_placed_process placement;
  struct weft_process *beneath; /* of an outermost block: on whose stack it runs, if anyone's */

  struct weft_end *owned;
  struct weft_ports ports[WEFT_DIRECTIONS];
  struct weft_ports reach[WEFT_DIRECTIONS]; /* where it may stray to; if empty, anywhere */
  bool has_write_ends, prints, has_returned, is_needed;
  struct weft_process *next_needed;
  struct weft_survey survey;
};

struct weft_queue {
  struct weft_process *first, *last;
};

struct weft_network {
  struct weft_scheduler *scheduler;
  struct weft_process *block;
  struct weft_network *outer, *next;
  struct weft_tally *tally;
  struct weft_place place;
  const struct weft_deployment *deployment;
  struct weft_departure *departure;   /* or NULL */
  struct weft_network_record *record; /* NULL unless it is profiled */

  struct weft_process **processes;
  struct weft_channel **channels;
  struct weft_end **borrowed; /* the ends of outer channels that its processes have used */
  int process_count, channel_count, borrowed_count;
  int housed_count, live_count, live_with_effects, printer_count;
  struct weft_candidates strays[WEFT_DIRECTIONS];
  int bounded_strays[WEFT_DIRECTIONS]; /* of the live ones */
  bool is_complete;                    /* the block has reached its end */
  bool has_stopped_some, runs_to_its_end;
  struct weft_process *newly_needed; /* scratch of a sweep */

  /* The scheduler's `gate` guards these. */
  atomic_bool is_paused; /* the block runs, and so no process may */
  bool one_at_a_time;
  int active_count; /* of an inner network: its processes, and theirs, that are not parked */
  struct weft_queue held;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps cache lines apart */
struct weft_scheduler {
  struct weft_process block;
  pthread_mutex_t lock, gate; /* taken in this order */
  struct weft_network *networks;
  struct weft_courier *courier; /* while other ranks take part; it is set before any process runs */
  struct weft_process *spare_processes;
  unsigned long survey_edition;
  int process_count, fiber_count; /* of the networks that are open; only live fibers */
  atomic_llong next_watch;
  long long nominal_time; /* stands for the clock in a run by turns */
  sigset_t signal_mask;   /* the caller's, as are the cores */
  cpu_set_t cores;

  alignas(WEFT_LINE_PAIR) struct weft_seat *seats;
  int seat_count;
  bool by_turns;
  atomic_int wanted_workers, hired_workers, deep_sleepers;

  /* Counts the seats that have work, the threads that are not parked, and whoever else may wake a
   * process. Once it is zero it stays so, until the block runs the processes again. */
  alignas(WEFT_LINE_PAIR) atomic_int busy;
};

/* What this thread runs, or NULL. A fiber may wake on another thread, and compilers keep the
 * address of such a variable, so it is read only on entry to libweft. */
extern _Thread_local struct weft_process *weft_current __attribute__((tls_model("initial-exec")));

static inline bool weft_is_write_end(const struct weft_end *end) {
  return end != end->channel->ends;
}

static inline struct weft_end *weft_opposite(const struct weft_end *end) {
  return &end->channel->ends[!weft_is_write_end(end)];
}

static inline struct weft_process *weft_parent(const struct weft_process *process) {
  return process->network ? process->network->block : NULL;
}

/* Whether `inner` is `outer`, or lies inside it. `outer` is only compared. */
static inline bool weft_is_within(const struct weft_network *inner,
                                  const struct weft_network *outer) {
  while (inner && inner != outer)
    inner = inner->outer;
  return inner;
}

static inline void weft_enqueue(struct weft_queue *queue, struct weft_process *process) {
  process->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = process;
  queue->last = process;
}

static inline struct weft_process *weft_dequeue(struct weft_queue *queue) {
  struct weft_process *const process = queue->first;
  if (process)
    queue->first = process->next;
  return process;
}

#endif
