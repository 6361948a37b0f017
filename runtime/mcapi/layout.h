/* The memory that all processes of a system share. Each maps it at another address, so it links by
 * index or by block number, and zero means none. It is sparse: a page costs nothing until used. */
#ifndef WEFT_RUNTIME_MCAPI_LAYOUT_H
#define WEFT_RUNTIME_MCAPI_LAYOUT_H

#include "runtime/base/sizes.h"

#include <mcapi.h>
#include <stdatomic.h>

enum {
  LAYOUT_VERSION = 1, /* programs that differ in it never meet */
  PROCESS_LIMIT = 1024,
  NODE_LIMIT = 32768,
  ENDPOINT_LIMIT = 1 << 17, /* a handle is an index below this, plus a multiple of it */
  PRIORITY_COUNT = MCAPI_MIN_PRORITY + 1,
  NAME_BUCKETS = 65536,
  WATCH_BUCKETS = 4096,
  JOURNAL_LIMIT = 256, /* the longest step splits a block at every order, for two cells each */
  CORE_WORDS = 16,
  BLOCK_BYTES = 64, /* a block of order n has 2^n times as many */
  ORDER_COUNT = 28,
  HEAP_START = 64 << 20,
};

/* A word that only weft_mcapi_store changes, so that the change can be undone. */
typedef atomic_uint cell;

struct node_record {
  _Alignas(WEFT_CACHE_LINE) atomic_uint bell;
  atomic_uint news; /* counts the changes made under the lock that concern this node */
  cell process;
  cell name;
  cell first_endpoint;
  cell next_free;
  struct node *local; /* has a meaning in its own process only */
};

/* A role is one kind with one direction. */
enum {
  PACKETS = MCAPI_ENDP_ATTR_STATUS_PKTCHAN,
  SCALARS = MCAPI_ENDP_ATTR_STATUS_SCLCHAN,
  SENDS = MCAPI_ENDP_ATTR_STATUS_SEND,
  RECEIVES = MCAPI_ENDP_ATTR_STATUS_RECEIVE,
};

enum phase {
  IDLE,
  OPENING = MCAPI_ENDP_ATTR_STATUS_OPEN_PENDING,
  OPEN = MCAPI_ENDP_ATTR_STATUS_OPEN,
  CLOSING = MCAPI_ENDP_ATTR_STATUS_CLOSE_PENDING,
};

struct endpoint {
  cell handle;
  cell owner;
  cell phase;
  cell role; /* as connected */
  cell channel;
  cell peer;      /* none, with a channel, once the other end is gone */
  cell opened_as; /* an open may come before the connect, and disagree with it */
  cell port;
  cell generation;
  cell next_in_bucket; /* also links the free ones */
  cell next_of_node;
  cell attributes[MCAPI_ENDP_ATTR_END];
  cell message_count;
  struct queue {
    cell first, last;
  } queues[PRIORITY_COUNT];
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): busy words have lines of their own */
struct shared {
  atomic_uint lock;
  atomic_uint journal_length;
  struct journal_entry {
    unsigned place, old_value;
  } journal[JOURNAL_LIMIT];

  atomic_uint last_process; /* numbers are never used again */
  atomic_uint patrols;
  cell processes[PROCESS_LIMIT];

  _Alignas(WEFT_CACHE_LINE) atomic_int awake; /* nodes; only a hint, for spinning */
  atomic_int core_count;
  uint64_t cores[CORE_WORDS]; /* that any node has been allowed to use */

  _Alignas(WEFT_CACHE_LINE) cell free_blocks[ORDER_COUNT];
  cell last_node, free_node;
  cell last_endpoint, free_endpoint;
  cell node_by_name[MCAPI_MAX_DOMAIN * MCAPI_MAX_NODE];
  cell buckets[NAME_BUCKETS];
  uint64_t watchers[NODE_LIMIT / 64 + 1][WATCH_BUCKETS]; /* a bit for each node */
  struct node_record nodes[NODE_LIMIT + 1];
  struct endpoint endpoints[ENDPOINT_LIMIT];
};

_Static_assert(sizeof(struct shared) <= HEAP_START, "the tables reach into the heap");

#endif
