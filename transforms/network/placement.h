/* Where a network's processes, FIFOs and shared objects go on a platform. */
#ifndef TRANSFORMS_NETWORK_PLACEMENT_H
#define TRANSFORMS_NETWORK_PLACEMENT_H

#include "analyzer/network/network.h"
#include "analyzer/platform/board.h"

struct placement_wishes {
  const struct board *board;     /* NULL: nothing is placed */
  const struct mapping *mapping; /* may be NULL */
  bool is_for_mcapi;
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

/* The steps of place_network(), in order: packets.c, lineup.c or else partition.c, and memories.c.
 */
void size_packets(struct arena *arena, struct network *network,
                  struct network_placement *placement);
bool line_up_agents(struct arena *arena, const struct network *network,
                    struct network_placement *placement);
/* `is_closed` may be NULL. It tells, by domain, those that get only what the mapping puts there. */
void partition_network(struct arena *arena, const struct network *network,
                       struct network_placement *placement, const bool *is_closed);
void fill_memories(struct diagnostics *diagnostics, const struct network *network,
                   struct network_placement *placement);
/* By object: the memory that the mapping names, or UNASSIGNED. */
int *wished_object_memories(struct arena *arena, const struct network *network,
                            const struct mapping *mapping);
/* What a process that needs so many bytes is given there; 0 for the system's default. */
int64_t stack_size_in(const struct board *board, int domain, const struct assignment *wish,
                      int64_t needed);

#endif
