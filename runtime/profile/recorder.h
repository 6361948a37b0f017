/* What one process does between its channel calls. Every call is counted, and a few of the steps
 * from one to the next are timed, so many that this costs about a hundredth of their time.
 *
 * A call mostly follows the same one as it did last time. So its channel's end counts those
 * repeats, in memory that the call touches anyway.
 *
 * A rare long step would mostly be missed, and now and then count many times over. So the stretches
 * between waits and samples are *watched*, and a step that makes one long counts once. */
#ifndef WEFT_RUNTIME_PROFILE_RECORDER_H
#define WEFT_RUNTIME_PROFILE_RECORDER_H

#include "runtime/channels/model.h"
#include "runtime/channels/table.h"
#include "runtime/profile/histogram.h"

#include <weft/profile.h>

#define WEFT_ANY_SIZE SIZE_MAX

/* The start or the end of a process; or its calls of one kind and size on channels of one stem. */
struct weft_landmark {
  const char *stem; /* equal ones of a recorder are one object */
  size_t size;
  enum weft_landmark_kind kind;
  int gap; /* one in so many of the steps from here is timed */
  struct weft_step *steps;
  struct weft_landmark *next;
  double samples, nanoseconds;
};

struct weft_step {
  struct weft_landmark *to;
  unsigned long long count;
  struct weft_step *next;
  double blocked, sleeps; /* weighted sums: of its nanoseconds asleep, and of the laps with any */
  struct weft_histogram times;
};

/* Of the large calls that were timed, and did not wait. What these take depends on the caches and
 * on fresh pages, as no probe can foresee. */
struct weft_copies {
  double nanoseconds, bytes;
};

struct weft_recorder {
  long long watched_since;
  int watch_stride; /* one that waits very often is watched after only one in so many waits */
  unsigned waits_at_sample;
  double waits, nanoseconds; /* in all its runs */
  /* Of the step that is being timed: */
  struct weft_landmark *from;
  long long started;
  int weight;
  unsigned slow_calls;    /* the process's; if they change, it may have waited */
  long long copy_started; /* or 0 */
  atomic_int core;        /* of its last sample */
  unsigned random;

  /* Guards the rest, which is printed even while the process runs, if another calls exit(). */
  pthread_mutex_t lock;
  struct weft_landmark *start, *landmarks;
  struct weft_stem *stems;
  int landmark_count, step_count;
  struct weft_copies copies[2]; /* the second are far */
};

/* Whether any process of the program has had one. */
extern atomic_bool weft_is_recording __attribute__((visibility("hidden")));

struct weft_recorder *weft_make_recorder(void);
void weft_record_start(struct weft_process *self);
void weft_record_end(struct weft_process *self);
/* Hands over the end's count, once its run is over. Returns all its calls. */
uint64_t weft_settle_repeats(struct weft_end *end);
/* Adds the time since the watch began to `step`, which may be NULL, if that is notable. */
void weft_check_watch(struct weft_process *self, struct weft_step *step);
void weft_start_watch(struct weft_process *self);

/* Around a call that is no mere repeat. The process may be NULL, and the channel anything. */
struct weft_end *weft_record_call(struct weft_process *self, struct weft_channel *channel,
                                  enum weft_direction direction, size_t size);
void weft_record_return(struct weft_process *self, struct weft_end *end);
/* Times the step after a call at this end; with NULL, one that is taken only once. */
void weft_start_sample(struct weft_process *self, struct weft_end *end);

/* True if that is all there is to record of a call, which can then be a tail call. After a switch
 * of stacks, each frame that returns costs a misprediction. */
static inline bool weft_record_repeat(struct weft_process *self, struct weft_channel *channel,
                                      enum weft_direction direction, size_t size) {
  if (!self || !self->recorder || !weft_points_into(&weft_channel_table, channel))
    return true;
  struct weft_repeats *const repeats = &channel->ends[direction].repeats;
  if (channel->ends[direction].user != self || repeats->from != self->landmark ||
      repeats->size != size || repeats->countdown <= 1)
    return false;
  atomic_store_explicit(&repeats->count,
                        atomic_load_explicit(&repeats->count, memory_order_relaxed) + 1,
                        memory_order_relaxed);
  repeats->countdown--;
  self->landmark = repeats->to;
  return true;
}

/* What follows the end of a stream happens once, so it is always timed. */
static inline void weft_record_end_of_stream(struct weft_process *self) {
  if (self && self->recorder && self->landmark)
    weft_start_sample(self, NULL);
}

/* Around the time in which others may run. */
static inline void weft_record_pause(struct weft_process *self, struct weft_end *end) {
  if (self->watch_weight && self->landmark && end->user == self)
    weft_check_watch(self, end->repeats.step);
}

static inline void weft_record_resumption(struct weft_process *self) {
  self->watch_weight = 0;
  if (self->recorder && --self->watch_countdown <= 0)
    weft_start_watch(self);
}

#endif
