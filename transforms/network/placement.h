/* Where a network's processes, FIFOs and shared objects go on a platform. */
#ifndef TRANSFORMS_NETWORK_PLACEMENT_H
#define TRANSFORMS_NETWORK_PLACEMENT_H

#include "analyzer/network/network.h"
#include "analyzer/platform/board.h"

struct placement_wishes {
  const struct board *board;     /* NULL: nothing is placed */
  const struct mapping *mapping; /* may be NULL */
  bool has_nodes;
  bool is_put_off; /* the translation plans for the board, but leaves the placing to its caller */
};

struct placed_process {
  int domain, core, node;
  int64_t stack_size; /* 0: the system's default */
  int memory;         /* of its stack */
  double load;
  struct assignment wish;
};

enum memory_type { MEMORY_LOCAL, MEMORY_SHARED, MEMORY_REMOTE };

struct placed_end {
  int port;
  enum memory_type type;
};

struct placed_fifo {
  int memory;
  struct placed_end sender, receiver;
  int64_t grain, largest_write;   /* the first divides every write; the second may be 0 */
  int64_t capacity, buffer_count; /* at the start; 0 if only a run knows */
  int64_t packet_size;
  double traffic;
  struct assignment wish;
};

/* The arrays go by the network's numbers. */
struct network_placement {
  struct placement_wishes wishes;
  struct placed_process *processes;
  struct placed_fifo *fifos;
  int *object_memories;
  int64_t *memory_used;
  struct strings misfits, warnings;
};

/* Sets the network's placement, and its capacities to the mapping's; or adds an error. A network
 * whose shape is not known gets none, which is an error if a mapping or MCAPI needs one. */
void place_network(struct diagnostics *diagnostics, struct network *network,
                   struct placement_wishes wishes);
/* Adds an error if the mapping names something that none of the networks has. */
void check_mapped_names(struct diagnostics *diagnostics, const struct mapping *mapping,
                        const struct networks *networks);

#endif
