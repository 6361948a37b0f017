/* Gives each process a rank. That is done at run time, when the number of ranks is known. */
#ifndef WEFT_RUNTIME_MPI_PARTITION_H
#define WEFT_RUNTIME_MPI_PARTITION_H

#include "runtime/mpi/cargo.h"

struct weft_layout {
  int rank_count;               /* of those that take part, which are the lowest */
  int *processes;               /* the rank of each */
  int (*ends)[WEFT_DIRECTIONS]; /* by channel: the rank of whoever may use the end */
};

struct weft_layout weft_make_layout(int process_count, int channel_count);
void weft_free_layout(struct weft_layout layout);

/* There is a traveller for each process. The plan may be NULL. */
struct weft_layout weft_partition(const struct weft_network *network,
                                  const struct weft_traveller *travellers,
                                  const struct weft_rank_plan *plan, int rank_count);

#endif
