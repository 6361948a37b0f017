/* One rank's part in one run of a network. The scheduler's lock guards all of it.
 *
 * Ranks tell each other what has happened in *notes*. All that one rank has for another at a time
 * travels as one message, and so notes arrive in the order in which they were made. */
#ifndef WEFT_RUNTIME_MPI_SESSION_H
#define WEFT_RUNTIME_MPI_SESSION_H

#include "runtime/channels/courier.h"
#include "runtime/mpi/partition.h"

enum weft_note_kind {
  /* Of a channel: */
  WEFT_NOTE_BYTES,    /* `value` of them follow */
  WEFT_NOTE_BULK,     /* as many are sent apart */
  WEFT_NOTE_CREDIT,   /* as many have been read */
  WEFT_NOTE_CAPACITY, /* it has grown to `value` */
  WEFT_NOTE_FORSAKEN, /* the end `value` is closed over the wait that follows, in words */
  /* Of a process: */
  WEFT_NOTE_CLAIM, /* it owns the end `value`: twice a channel's index, plus the direction */
  WEFT_NOTE_STOP,
  WEFT_NOTE_RETURN,
  /* These come alone, and can wake nobody: */
  WEFT_NOTE_STALL,    /* a report follows */
  WEFT_NOTE_FAREWELL, /* for rank 0, tallies follow */
};

struct weft_note {
  enum weft_note_kind kind;
  int subject;
  int64_t value;
};

/* Where a reader that waits wants its bytes. */
struct weft_landing {
  char *bytes;
  size_t room, landed;
};

/* A channel with one end on this rank. Both ranks have its ring, and on each the courier stands in
 * at the other end. The writer's ring is emptied only by credits, so the bound is exact. */
struct weft_rank_link {
  struct weft_channel *channel;
  enum weft_direction direction; /* of the end that is here */
  int peer;
  uint64_t told_position;
  size_t told_capacity;
  struct weft_landing landing;

  /* These are the user's alone. */
  uint64_t batch_start;
  unsigned distrust, copies_left; /* of large writes, before the next is lent */
};

/* The messages that could wake a process. */
struct weft_traffic {
  int64_t sent, received;
};

struct weft_peer {
  struct weft_message notes; /* that are not sent yet */
  struct weft_traffic traffic;
  struct weft_message report; /* on rank 0: of its last stall */
  bool has_left;
};

struct weft_session {
  struct weft_courier courier; /* first, so that it leads here */
  struct weft_network *network;
  const struct weft_layout *layout;
  struct weft_peer *peers;
  struct weft_rank_link *links;
  int link_count;
  struct weft_message events; /* notes for every peer, which must follow the bytes before them */
  struct weft_message incoming;
  bool has_landed;        /* so the next bulk should wait for the reader's next offer */
  bool has_news_of_stall; /* a report has come, or this rank's own is out of date */
  atomic_llong last_exchange;
  atomic_int eager_turns; /* that are yet to end with an exchange, whatever they wait for */
};

/* session.c. Runs this rank's processes, and returns when all of the network's have. */
void weft_run_session(struct weft_network *network, const struct weft_layout *layout);
/* For one who holds the run. It exchanges if the lock is free, and the last time was at least that
 * many nanoseconds ago. */
bool weft_try_exchange(struct weft_session *session, long long interval);

/* crossing.c */
bool weft_read_across(const struct weft_call *call, char *data);
void weft_write_across(const struct weft_call *call, const char *data);

/* exchange.c */
void weft_put_note(struct weft_message *message, enum weft_note_kind kind, int subject,
                   int64_t value);
struct weft_note weft_take_note(struct weft_message *message);
void weft_note_event(struct weft_courier *courier, enum weft_event event,
                     const struct weft_process *process, const struct weft_end *end);
bool weft_tell_peers(struct weft_session *session);
/* For the writer: sends bytes that fit its run, without storing them. */
void weft_tell_loan(struct weft_session *session, struct weft_rank_link *link, const char *bytes,
                    size_t size, union weft_request *request);
/* Sends what there is to tell, and applies what has come. True if there was either. The caller
 * holds the scheduler's lock; and the run, unless it is the block. */
bool weft_exchange(struct weft_session *session);
/* The note has been taken from `incoming`. */
void weft_hear_farewell(struct weft_session *session, int rank);

/* standstill.c. No process of this rank can go on, and there is nothing to exchange. */
void weft_report_stall(struct weft_session *session);

#endif
