/* Only rank 0 prints WEFT_STATS, so the others tell it what their processes have counted. */
#ifndef WEFT_RUNTIME_MPI_TALLIES_H
#define WEFT_RUNTIME_MPI_TALLIES_H

#include "runtime/mpi/message.h"

/* What has been counted since the last call. No process may be running on this rank. */
void weft_put_tallies(struct weft_message *message);

/* Adds the rest of the message, which may be nothing, to this rank's counts. */
void weft_take_tallies(struct weft_message *message);

#endif
