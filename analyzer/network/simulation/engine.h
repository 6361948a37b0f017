/* The state of one simulated run. Times are in microseconds. */
#ifndef ANALYZER_NETWORK_SIMULATION_ENGINE_H
#define ANALYZER_NETWORK_SIMULATION_ENGINE_H

#include "analyzer/base/dice.h"
#include "analyzer/network/simulation.h"
#include "analyzer/network/stopping.h"

enum { OWED_LIMIT = 4 };

/* A process. */
struct actor {
  const struct beat *beat;
  int64_t remaining; /* bytes of its transfer */
  double left;       /* on its core, before that; */
  double blocked;    /* and then off it */
  enum { ACTOR_AWAKE, ACTOR_WAITS, ACTOR_IS_BLOCKED, ACTOR_ENDED } state;
  bool has_thread, has_effects;
  struct core *core, *home; /* where it runs, or last ran; and where it is woken */
  struct actor *next;       /* in a queue */
  double since;             /* it has waited */
  double busy, asleep;

  /* A thread that has slept only briefly is next left asleep until a batch is there. */
  bool awaits_batch, is_overdue;
  int waits, owed_count;
  struct actor *owed[OWED_LIMIT]; /* those that it has left asleep */
};

struct line_of_actors {
  struct actor *first, *last;
  int length;
};

struct core {
  struct district *district;
  struct actor *actor, *claimant; /* the latter is a thread on its way here */
  const void *context; /* the thread that it last ran: an actor, or itself for its worker */
  struct line_of_actors fibers;
  double turn_start, slice_end, idle_since;
  bool is_idle, must_yield, prefers_fibers, is_watching;
  double busy;
  struct core_slice *slices; /* or NULL */
};

struct carriage {
  struct carrier carrier;
  double free_at, busy;
};

/* A domain. */
struct district {
  struct core *cores;
  int core_count, idle_count, queued_fibers;
  bool has_threads;
  double slowness, costs[WEFT_HOST_COSTS];
  struct line_of_actors threads;
  struct carriage link;
};

struct pipe {
  struct actor *writer, *reader; /* or NULL */
  struct carriage *memory;
  int64_t capacity, stored, occupied; /* bytes that its reader sees; and that its writer does */
  int64_t under_way, peak;
  int64_t runs[2]; /* what its reader, and its writer, may move without looking again */
  bool grows;
  double bytes, changed_at, area, full, empty;
  float *fills; /* or NULL */
};

struct timed_event {
  double time;
  enum { EVENT_RESUME, EVENT_STEAL, EVENT_WAKE, EVENT_DELIVER, EVENT_FREE } kind;
  void *subject;  /* a core for the first two, an actor, and else a pipe */
  int64_t amount; /* bytes; or which of the actor's waits */
};

struct engine {
  struct arena *arena;
  const struct workload *workload;
  const struct layout *layout;

  struct dice dice;
  double now, start, slice_length; /* the last is 0 unless the run is traced */
  double switching;                /* the time that the cores have spent on that */
  struct actor *actors;
  struct core *cores;
  struct district *districts;
  struct pipe *pipes;
  struct process_numbers *channels_of; /* each process */
  struct carriage *memories;
  struct stopper stopper;
  int core_count, live_with_effects;
  struct {
    LIST(struct timed_event);
  } events;
  struct actor *stuck; /* one on a circle of waits */
};

/* engine.c */
/* With a length, it traces the run in slices of that. */
struct engine *run_engine(struct arena *arena, const struct workload *workload,
                          const struct layout *layout, uint64_t seed, double slice_length);
/* The other end of the FIFO that it waits on. */
struct actor *awaited_actor(const struct engine *engine, const struct actor *actor);

/* events.c */
void schedule_event(struct engine *engine, struct timed_event event);
struct timed_event next_event(struct engine *engine);

/* cores.c, which models libweft's workers and the system's threads. */
void seat_actors(struct engine *engine);
/* `waker` may be NULL. A wake that is not urgent may be put off. */
void wake_actor(struct engine *engine, struct actor *actor, struct actor *waker, bool is_urgent);
void resume_core(struct engine *engine, struct core *core);
void steal_for(struct engine *engine, struct core *core);

/* transfers.c */
void begin_beat(struct engine *engine, struct actor *actor);
/* Once it has computed. False if it is to leave its core. */
bool perform(struct engine *engine, struct actor *actor);
void deliver_bytes(struct engine *engine, struct pipe *pipe, int64_t bytes, struct actor *waker);
void free_bytes(struct engine *engine, struct pipe *pipe, int64_t bytes, struct actor *waker);
void end_actor(struct engine *engine, struct actor *actor);
bool is_writing(const struct engine *engine, const struct actor *actor);

/* traces.c */
void trace_work(const struct engine *engine, struct core *core, double length);
/* Before its fill changes, and at the end. */
void trace_fill(const struct engine *engine, struct pipe *pipe);

/* bottleneck.c */
struct bottleneck find_bottleneck(const struct engine *engine, uint64_t seed);

#endif
