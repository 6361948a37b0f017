/* The processes of a pipeline: a *worker* for each replica of each stage. */
#ifndef WEFT_RUNTIME_PIPELINES_STAGES_H
#define WEFT_RUNTIME_PIPELINES_STAGES_H

#include "runtime/pipelines/slots.h"

#include <locale.h>
#include <stdatomic.h>
#include <weft/network.h>
#include <weft/processes.h>

enum { REPLICA_LIMIT = 64 };

/* The channels between a process and the replicas of another stage. */
struct fan {
  int count; /* of those replicas; 0 without such a link */
  weft_channel *channels[REPLICA_LIMIT];
};

struct execution {
  struct weft_slots slots;
  const char *file;
  struct worker *workers;
  int worker_count;
  locale_t locale; /* of the thread that has the loop */
  /* The last stage's: */
  int error;
  unsigned floating_point_flags;
  atomic_long finished; /* iterations, without the one that ends the loop */
};

struct worker {
  struct execution *execution;
  struct weft_process_kind kind;
  int stage, replica;
  struct fan inputs[WEFT_CLEARS_WAY], outputs[WEFT_CLEARS_WAY];
  weft_channel *clearance;
  long iteration, next_clearance;
  struct weft_slot *slot;
  bool has_granted, resumes;
};

static inline const struct weft_pipeline_stage *stage_of(const struct worker *worker) {
  return &worker->execution->slots.pipeline->weft_stages[worker->stage];
}

/* The bodies of processes, whose argument is a pointer to their worker. */
void weft_run_replica(void *argument);
/* Where an exit lets no stages overlap: the first runs them all, and the others return. */
void weft_run_all_stages(void *argument);

#endif
