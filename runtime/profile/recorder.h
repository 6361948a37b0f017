/* What one process does between its channel calls. Every call is counted, and a few of the steps
 * from one to the next are timed, so many that this costs about a hundredth of their time. */
#ifndef WEFT_RUNTIME_PROFILE_RECORDER_H
#define WEFT_RUNTIME_PROFILE_RECORDER_H

#include "runtime/channels/model.h"
#include "runtime/profile/histogram.h"

#include <weft/profile.h>

#define WEFT_ANY_SIZE SIZE_MAX

/* The start or the end of a process; or its calls of one kind and size on channels of one stem. */
struct weft_landmark {
  const char *stem; /* equal ones of a recorder are one object */
  size_t size;
  enum weft_landmark_kind kind;
  int countdown, gap; /* visits until the next is timed; and as many as that one stands for */
  struct weft_step *likely;
  _Atomic(struct weft_step *) steps;
  struct weft_landmark *next;
  double samples, nanoseconds;
};

struct weft_step {
  struct weft_landmark *to;
  unsigned long long count;
  struct weft_step *next;
  double blocked;
  struct weft_histogram times;
};

struct weft_recorder {
  struct weft_landmark *at;
  long long started;  /* the lap; 0 if this step is not timed */
  long long stamp;    /* coarsely, when it last may have waited */
  const void *thread; /* that it then had */
  unsigned slow_calls, random;
  bool may_block;
  int landmark_count, step_count;
  _Atomic(struct weft_landmark *) landmarks;
  struct weft_landmark *start;
  struct weft_stem *stems;
};

/* Whether any process of the program has one. */
extern atomic_bool weft_is_recording;

struct weft_recorder *weft_make_recorder(void);
void weft_record_start(struct weft_process *self);
void weft_record_end(struct weft_process *self);

/* Around a call. The process may be NULL, and the channel anything. */
void weft_record_call(struct weft_process *self, struct weft_channel *channel,
                      enum weft_direction direction, size_t size);
void weft_record_return(struct weft_process *self, bool met_end);

#endif
