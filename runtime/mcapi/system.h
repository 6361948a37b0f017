/* A system is a set of nodes that can reach each other. This is one process's hold on it. */
#ifndef WEFT_RUNTIME_MCAPI_SYSTEM_H
#define WEFT_RUNTIME_MCAPI_SYSTEM_H

#include "runtime/mcapi/layout.h"

#include <pthread.h>
#include <stdbool.h>

struct system {
  struct shared *shared;
  size_t bytes;
  bool has_barrier; /* sleepers can force a memory barrier on this process, and it on others */
  unsigned process; /* the number of this one */
  int memory;       /* the file that is mapped */
  int listener;     /* this and the next are -1 in a private system */
  int stop;
  pthread_t keeper;
  unsigned users;
  _Alignas(WEFT_CACHE_LINE)
      pthread_mutex_t turn; /* so that one thread of a process competes for the lock */
};

/* Null on failure. The last to detach leaves the system, which ends with its last process. */
struct system *weft_mcapi_attach(bool is_private);
void weft_mcapi_detach(struct system *system);

#endif
