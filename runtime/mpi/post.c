#include "runtime/mpi/post.h"

#include "runtime/channels/failure.h"
#include "runtime/threads/signals.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum tag { TAG_MESSAGE, TAG_BULK, TAG_DISMISSAL };
enum { LONGEST_PART = 1 << 30 }; /* MPI counts in int. A message ends with a shorter part. */

struct parcel {
  union weft_request request;
  void *memory; /* to be freed once this is sent, and all before it */
  struct parcel *next;
};

static struct {
  const struct weft_transport *mpi;
  pthread_mutex_t lock;
  int rank, count;
  atomic_int owner; /* a process id, while the post is open */
  struct parcel *first, *last;
} post = {.lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP};

/* ---- Sending ---- */

static void post_part(int rank, enum tag tag, const void *bytes, size_t size, void *memory) {
  struct parcel *const parcel = weft_or_die(malloc(sizeof *parcel));
  *parcel = (struct parcel){.memory = memory};
  pthread_mutex_lock(&post.lock);
  post.mpi->weft_post(bytes, (int)size, rank, tag, &parcel->request);
  *(post.first ? &post.last->next : &post.first) = parcel;
  post.last = parcel;
  pthread_mutex_unlock(&post.lock);
}

void weft_send_message(int rank, struct weft_message *message) {
  size_t done = 0;
  for (; message->size - done >= LONGEST_PART; done += LONGEST_PART)
    post_part(rank, TAG_MESSAGE, message->bytes + done, LONGEST_PART, NULL);
  post_part(rank, TAG_MESSAGE, message->bytes + done, message->size - done, message->bytes);
  *message = (struct weft_message){0};
}

void weft_send_bulk(int rank, const void *bytes, size_t size) {
  post_part(rank, TAG_BULK, bytes, size, NULL);
}

void weft_lend_bulk(int rank, const void *bytes, size_t size, union weft_request *request) {
  pthread_mutex_lock(&post.lock);
  post.mpi->weft_post(bytes, (int)size, rank, TAG_BULK, request);
  pthread_mutex_unlock(&post.lock);
}

bool weft_is_returned(union weft_request *request) {
  pthread_mutex_lock(&post.lock);
  const bool is_sent = post.mpi->weft_is_sent(request);
  pthread_mutex_unlock(&post.lock);
  return is_sent;
}

bool weft_is_all_sent(void) {
  pthread_mutex_lock(&post.lock);
  for (struct parcel *parcel; (parcel = post.first) && post.mpi->weft_is_sent(&parcel->request);) {
    post.first = parcel->next;
    free(parcel->memory);
    free(parcel);
  }
  const bool is_all_sent = !post.first;
  pthread_mutex_unlock(&post.lock);
  return is_all_sent;
}

/* ---- Receiving ---- */

static int probe(int *rank, enum tag tag) {
  pthread_mutex_lock(&post.lock);
  const int size = post.mpi->weft_probe(rank, tag);
  pthread_mutex_unlock(&post.lock);
  return size;
}

static void fetch(int rank, enum tag tag, void *bytes, size_t size) {
  pthread_mutex_lock(&post.lock);
  post.mpi->weft_fetch(bytes, (int)size, rank, tag);
  pthread_mutex_unlock(&post.lock);
}

bool weft_receive_message(int *rank, struct weft_message *message) {
  int size = probe(rank, TAG_MESSAGE);
  if (size < 0)
    return false;
  message->size = message->taken = 0;
  for (;; size = probe(rank, TAG_MESSAGE)) {
    if (size >= 0)
      fetch(*rank, TAG_MESSAGE, weft_extend(message, (size_t)size), (size_t)size);
    if (size >= 0 && size < LONGEST_PART)
      return true;
  }
}

void weft_receive_bulk(int rank, void *bytes, size_t size) {
  fetch(rank, TAG_BULK, bytes, size);
}

bool weft_is_dismissed(void) {
  static atomic_bool is_heard;
  int rank = 0;
  if (post.rank == 0 || probe(&rank, TAG_DISMISSAL) < 0 || atomic_exchange(&is_heard, true))
    return false;
  fetch(rank, TAG_DISMISSAL, NULL, 0);
  return true;
}

/* ---- The job ---- */

/* A program that a rank starts inherits mpirun's variables, but has no place in the job. */
static const char JOINED[] = "WEFT_HAS_JOINED_RANKS";

/* Alone, MPI would take a third of a second to start a daemon that nothing needs. */
static bool is_launched(void) {
  return !getenv(JOINED) &&
         (getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK"));
}

void weft_open_post(const struct weft_transport *transport) {
  if (!is_launched())
    return;
  setenv(JOINED, "1", true);
  const sigset_t previous = weft_block_signals(); /* for the threads that MPI starts */
  const bool allows_threads = transport->weft_start(&post.rank, &post.count);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (!allows_threads)
    weft_die(WEFT_NOWHERE, "this MPI lacks MPI_THREAD_SERIALIZED");
  post.mpi = transport;
  post.owner = getpid();
}

/* A thread that exits from inside MPI leaves it to mpirun to end the others. */
void weft_close_post(void) {
  if (post.owner != getpid() || pthread_mutex_lock(&post.lock) != 0)
    return;
  post.owner = 0;
  for (int rank = 1; post.rank == 0 && rank < post.count; rank++) {
    union weft_request request;
    post.mpi->weft_post(NULL, 0, rank, TAG_DISMISSAL, &request);
    while (!post.mpi->weft_is_sent(&request))
      continue;
  }
  post.mpi->weft_finish();
}

int weft_own_rank(void) {
  return post.rank;
}

int weft_rank_count(void) {
  return post.owner == getpid() ? post.count : 1;
}
