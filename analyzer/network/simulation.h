/* A seeded, stochastic, discrete-event model of a workload on a platform. */
#ifndef ANALYZER_NETWORK_SIMULATION_H
#define ANALYZER_NETWORK_SIMULATION_H

#include "analyzer/network/workload.h"
#include "analyzer/platform/board.h"

/* Where a process runs. */
struct post {
  int domain;
  int core; /* UNASSIGNED: where libweft would put it */
  bool has_thread;
};

struct fifo_layout {
  int64_t capacity; /* CAPACITY_GROWS: as libweft would have it */
  int memory;
};

/* The arrays go by the network's numbers. */
struct layout {
  const struct board *board;
  bool is_pinned; /* otherwise idle cores take work from the others of their domain */
  struct post *posts;
  struct fifo_layout *fifos;
};

struct trial {
  uint64_t seed;
  int runs;        /* 0: as many as take a fraction of a second */
  double deadline; /* in seconds; 0: none */
  bool is_brief;   /* only the time, the deadlock and the energy are wanted */
};

/* A mean, and the interval that holds the true one with 95% confidence. */
struct reckoning {
  double mean, low, high;
};

enum { TIME_SLICES = 480 };

/* In a slice of time, the process that had most of a core. */
struct core_slice {
  int process; /* or NOBODY */
  float load, lead;
};

struct core_forecast {
  int domain, number;
  double load;
  struct core_slice *slices;
};

struct fifo_forecast {
  int64_t capacity, peak_fill;
  double bytes, mean_fill;
  double full, empty; /* the shares of the time in which its writer, and its reader, waits */
  float *fills;       /* by slice */
};

struct bottleneck {
  enum bottleneck_kind {
    LIMITED_BY_CORES, /* all of the domain `subject` */
    LIMITED_BY_CORE,  /* several processes share it */
    LIMITED_BY_PROCESS,
    LIMITED_BY_MEMORY,
    LIMITED_BY_LINK,
    LIMITED_BY_FIFO,
    LIMITED_BY_WAITING, /* for each other; `subject` is the busiest process */
    LIMITED_BY_START,
  } kind;
  int subject;
  double share; /* of the time that it is busy; for a FIFO, that larger ones would save */
};

struct stuck_process {
  int process, channel;
  bool writes;
};

struct forecast {
  struct {
    LIST(struct stuck_process);
  } deadlock; /* a circle of waits; if there is one, nothing else is set */
  int runs;
  struct reckoning seconds, chance; /* the latter of meeting the deadline */
  double chip_joules, used_joules;  /* 0 if the platform has no power figures */
  int64_t fifo_bytes;               /* their capacities, once they have grown */

  /* Of one run, unless the trial is brief: */
  double shown_seconds; /* that its slices cover */
  struct {
    LIST(struct core_forecast);
  } cores;
  double switching; /* the share of the cores' work that only passes them between processes */
  double *process_loads;
  struct fifo_forecast *fifos;
  struct bottleneck bottleneck;
};

struct forecast simulate(struct arena *arena, const struct workload *workload,
                         const struct layout *layout, struct trial trial);

/* Of meeting the trial's deadline, which may be one network's share of a program's; 1 if that
 * is 0. */
double chance_in_time(struct arena *arena, const struct workload *workload,
                      const struct layout *layout, struct trial trial);

#endif
