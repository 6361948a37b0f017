/* A rank's time in the job: what it counts, how it waits, and how it leaves. */
#ifndef WEFT_RUNTIME_MPI_DUTY_H
#define WEFT_RUNTIME_MPI_DUTY_H

#include "runtime/mpi/message.h"

/* For WEFT_STATS. */
void weft_count_processes(int count);

/* Prints the statistics, and closes the post. */
void weft_leave_ranks(void);

/* If rank 0 is exiting, so does this one, whatever its processes are doing. */
void weft_heed_dismissal(void);

/* MPI has no wait that leaves the core, so ranks poll. This goes between two polls of a wait that
 * began at that time: it spins at first, and later sleeps. */
void weft_idle(long long since);

void weft_await_message(int rank, struct weft_message *message);
void weft_await_sends(void);

#endif
