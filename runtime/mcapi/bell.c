#include "runtime/mcapi/bell.h"

#include "runtime/mcapi/futex.h"

#include <linux/membarrier.h>

bool weft_mcapi_register_barrier(void) {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED, 0, 0) == 0;
}

/* Nodes are often pinned to a core each, so no one thread knows how many cores there are. */
static void add_cores(struct shared *shared) {
  uint64_t allowed[CORE_WORDS] = {0};
  syscall(SYS_sched_getaffinity, 0, sizeof allowed, allowed);
  int count = 0;
  for (int word = 0; word < CORE_WORDS; word++) {
    shared->cores[word] |= allowed[word];
    count += __builtin_popcountll(shared->cores[word]);
  }
  shared->core_count = count;
}

void weft_mcapi_hang_bell(struct shared *shared, struct node_record *record) {
  record->bell = SLEEPY;
  shared->awake++;
  add_cores(shared);
}

void weft_mcapi_remove_bell(struct shared *shared, struct node_record *record) {
  weft_mcapi_disarm(shared, record);
  shared->awake--;
}

unsigned weft_mcapi_arm(struct shared *shared, struct node_record *record) {
  const unsigned before = atomic_fetch_or(&record->bell, ASLEEP | SLEEPY);
  if (!(before & ASLEEP))
    shared->awake--;
  if (!(before & SLEEPY))
    syscall(SYS_membarrier, MEMBARRIER_CMD_GLOBAL_EXPEDITED, 0, 0);
  return before | ASLEEP | SLEEPY;
}

bool weft_mcapi_disarm(struct shared *shared, struct node_record *record) {
  unsigned value = record->bell;
  while (value & ASLEEP) {
    if (atomic_compare_exchange_weak(&record->bell, &value, value - ASLEEP + NEXT_RING)) {
      shared->awake++;
      return true;
    }
  }
  return false;
}

void weft_mcapi_ring(struct shared *shared, struct node_record *record) {
  if (weft_mcapi_disarm(shared, record))
    wake_sleepers(&record->bell);
}

void weft_mcapi_notify(struct shared *shared, unsigned node) {
  shared->nodes[node].news++;
  weft_mcapi_ring(shared, &shared->nodes[node]);
}

void weft_mcapi_notify_all(struct shared *shared) {
  for (unsigned node = 1; node <= shared->last_node; node++) {
    weft_mcapi_notify(shared, node);
    wake_sleepers(&shared->nodes[node].bell);
  }
}

/* Names share buckets, and nobody takes a watch back. At worst a node wakes for nothing. */
void weft_mcapi_watch(struct shared *shared, unsigned hash, unsigned node) {
  shared->watchers[node / 64][hash % WATCH_BUCKETS] |= 1ULL << node % 64;
}

void weft_mcapi_notify_watchers(struct shared *shared, unsigned hash) {
  for (unsigned word = 0; word <= shared->last_node / 64; word++)
    for (uint64_t *bits = &shared->watchers[word][hash % WATCH_BUCKETS]; *bits; *bits &= *bits - 1)
      weft_mcapi_notify(shared, word * 64 + (unsigned)__builtin_ctzll(*bits));
}
