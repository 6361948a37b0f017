/* Each rank that takes part holds the whole network, with the processes of the others marked as
 * elsewhere. So the rules for closing ends and stopping processes need know nothing of ranks. */
#ifndef WEFT_RUNTIME_MPI_REPLICA_H
#define WEFT_RUNTIME_MPI_REPLICA_H

#include "runtime/mpi/partition.h"

/* The block has reached its end, and no process has run. */
void weft_put_network(struct weft_message *message, const struct weft_network *network,
                      const struct weft_layout *layout, int rank);

struct weft_replica {
  struct weft_network *network; /* this thread is its block */
  struct weft_layout layout;
  struct weft_process_kind *kinds;
};

/* It refers to the message. */
struct weft_replica weft_take_network(struct weft_message *message);
/* Once the network has been freed. */
void weft_free_replica(struct weft_replica replica);

#endif
