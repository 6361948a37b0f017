/* All calls of MPI, one thread at a time. No send waits, so two ranks cannot block each other. */
#ifndef WEFT_RUNTIME_MPI_POST_H
#define WEFT_RUNTIME_MPI_POST_H

#include "runtime/mpi/message.h"

#include <weft/ranks.h>

enum { WEFT_ANY_RANK = -1, WEFT_LARGEST_BULK = 1 << 30 };

/* Under mpirun it starts MPI. Otherwise, and until then, this is rank 0 of one. */
void weft_open_post(const struct weft_transport *transport);
/* On rank 0 it dismisses the others. A thread that uses the post afterwards waits for the exit. */
void weft_close_post(void);

int weft_own_rank(void);
/* One, if the post is closed or this is the child of a fork(). */
int weft_rank_count(void);

/* Takes the message's memory, and leaves it empty. */
void weft_send_message(int rank, struct weft_message *message);
/* False if none waits. The message's memory is used again, and the rank becomes the sender's. */
bool weft_receive_message(int *rank, struct weft_message *message);

/* Bulk is not copied, and has an order of its own. It must stay as it is until it is received,
 * which waits for it. */
void weft_send_bulk(int rank, const void *bytes, size_t size);
void weft_receive_bulk(int rank, void *bytes, size_t size);

/* Sends bulk that the caller needs back, and must ask after until it has it. */
void weft_lend_bulk(int rank, const void *bytes, size_t size, union weft_request *request);
bool weft_is_returned(union weft_request *request);

/* Moves the sends along. True if none is left. */
bool weft_is_all_sent(void);

/* True for one caller only. */
bool weft_is_dismissed(void);

#endif
