/* What a profile says of process networks, and of the machine that ran them. Times are in
 * microseconds, and amounts are those of one run. */
#ifndef ANALYZER_PLATFORM_TIMINGS_H
#define ANALYZER_PLATFORM_TIMINGS_H

#include "analyzer/base/fields.h"

#include <weft/profile.h>

enum { ANY_SIZE = -1 };

/* A channel call, or an end of a process's life. What a profile leaves open fits any. */
struct landmark {
  enum weft_landmark_kind kind;
  const char *channel; /* its stem, or NULL */
  int64_t size;
};

struct bin {
  double microseconds, weight;
};

struct histogram {
  LIST(struct bin);
};

/* The code between two landmarks. */
struct profiled_step {
  struct landmark from, to;
  double count;        /* 0 if it is not given: the step then stands alone for all that it fits */
  double microseconds; /* on a core; negative if none was timed */
  double blocked;      /* asleep in a system call, */
  double blocks_every; /* which one in so many is */
  double work;         /* as Weft estimated it for that build, or 0 */
  struct histogram histogram;
};

struct profiled_process {
  const char *name, *stem;
  bool has_thread;
  double pixel_work; /* of an agent, as Weft estimated it for that build */
  struct {
    LIST(struct profiled_step);
  } steps;
};

struct profiled_channel {
  const char *name;
  double bytes, writes;
  int64_t capacity;
  int writer, reader; /* negative: no process */
};

/* Of the images that agents work on. */
struct frame_size {
  int width, height, bits;
};

struct profiled_network {
  const char *name, *key; /* one without a key fits any source */
  struct histogram runs;
  double microseconds;   /* their mean, */
  int cores;             /* on so many; 0 if these are not given */
  double block;          /* before its processes start */
  double expected_calls; /* as Weft reckoned them for that build, or 0 */
  bool has_block_waited, has_mixed_shapes;
  double costs[WEFT_HOST_COSTS]; /* the host's, with its own large copies' */
  struct frame_size frame;
  struct {
    LIST(struct profiled_process);
  } processes;
  struct {
    LIST(struct profiled_channel);
  } channels;
};

struct timings {
  LIST(struct profiled_network);
};

/* Those of a recent desktop core, for whatever a profile does not give. */
extern const double USUAL_HOST_COSTS[WEFT_HOST_COSTS];

struct timings read_timings(const struct sheet *profile);

const char *stem_of(struct arena *arena, const char *name);
/* As in a profile: "start", "read line 1024". */
const char *landmark_text(struct arena *arena, struct landmark landmark);
bool fits_landmark(struct landmark pattern, struct landmark landmark);
/* What a process has computed, in all its steps. */
double busy_microseconds(const struct profiled_process *process);
/* Each is NULL if the profile is, or lacks that name. */
const struct profiled_process *profiled_process(const struct profiled_network *profile,
                                                const char *name);
const struct profiled_channel *profiled_channel(const struct profiled_network *profile,
                                                const char *name);

#endif
