/* Whatever a node waits for, it sleeps on one word, its bell.
 *
 * A waker publishes its change and then reads the bell; a sleeper sets the bell and then looks for
 * changes. One of them must see the other, which takes a memory barrier on both sides, and a
 * barrier would cost more than the rest of a packet. So wakers pay only while the bell is SLEEPY. A
 * node clears that flag when spinning works, and when it sets it again it has the kernel run a
 * barrier on the other cores. */
#ifndef WEFT_RUNTIME_MCAPI_BELL_H
#define WEFT_RUNTIME_MCAPI_BELL_H

#include "runtime/mcapi/system.h"

enum { ASLEEP = 1, SLEEPY = 2, NEXT_RING = 4 };

bool weft_mcapi_register_barrier(void);

/* Counts a new node, and the cores that the calling thread may use. The caller holds the lock. */
void weft_mcapi_hang_bell(struct shared *shared, struct node_record *record);
void weft_mcapi_remove_bell(struct shared *shared, struct node_record *record);

/* Returns the value to sleep on, after one more look for changes. */
unsigned weft_mcapi_arm(struct shared *shared, struct node_record *record);

/* True if it was armed. */
bool weft_mcapi_disarm(struct shared *shared, struct node_record *record);

void weft_mcapi_ring(struct shared *shared, struct node_record *record);

/* Tells a node of a change that was just made under the lock. */
void weft_mcapi_notify(struct shared *shared, unsigned node);

/* Also those whom a killed process was about to wake. */
void weft_mcapi_notify_all(struct shared *shared);

/* A node may ask to be notified, once, of the next change to a name. The caller holds the lock. */
void weft_mcapi_watch(struct shared *shared, unsigned hash, unsigned node);
void weft_mcapi_notify_watchers(struct shared *shared, unsigned hash);

/* Follows a change made without the lock, which matters to the node only if it is awaited. */
static inline void ring_if_awaited(const struct system *system, unsigned node,
                                   const atomic_bool *awaited) {
  struct node_record *const record = &system->shared->nodes[node];
  atomic_signal_fence(memory_order_seq_cst);
  if (system->has_barrier && !(atomic_load_explicit(&record->bell, memory_order_relaxed) & SLEEPY))
    return;
  if ((atomic_fetch_or(&record->bell, 0) & ASLEEP) && *awaited)
    weft_mcapi_ring(system->shared, record);
}

static inline void note_useful_spin(const struct system *system, struct node_record *record) {
  if (system->has_barrier && (record->bell & SLEEPY))
    atomic_fetch_and(&record->bell, ~SLEEPY);
}

static inline bool are_cores_free(const struct shared *shared) {
  return shared->core_count > 1 && shared->awake <= shared->core_count;
}

#endif
