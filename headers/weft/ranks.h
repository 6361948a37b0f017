/* What a network that is rewritten with --to mpi asks of libweft. NAME.weft.h includes this, so it
 * includes nothing and names only weft_... and WEFT_... */
#ifndef WEFT_RANKS_H
#define WEFT_RANKS_H

struct weft_network;
struct weft_process;

/* ---- MPI, as far as libweft needs it. <weft/open_mpi.h> fills this in. ---- */

union weft_request {
  void *weft_pointer;
  long weft_number;
};

struct weft_transport {
  /* False if any one thread at a time may not call the others. */
  int (*weft_start)(int *weft_own_rank, int *weft_ranks);
  void (*weft_finish)(void);
  void (*weft_post)(const void *, int weft_size, int weft_to, int weft_tag, union weft_request *);
  int (*weft_is_sent)(union weft_request *);
  /* The size of a message that waits, or -1. A negative rank is any, and becomes the sender's. */
  int (*weft_probe)(int *weft_from, int weft_tag);
  void (*weft_fetch)(void *, int weft_size, int weft_from, int weft_tag);
};

/* Before main(). Only rank 0 returns; the others serve its networks until it exits. Without mpirun
 * the program is the only rank. Later calls do nothing. */
void weft_join_ranks(const struct weft_transport *);

/* ---- Networks ---- */

/* In the order in which the block adds processes and opens channels. */
struct weft_rank_plan {
  int weft_process_count, weft_channel_count;
  const int *weft_ranks;   /* modulo their number; negative: any */
  const int *weft_holders; /* each channel's reader, and then its writer; negative: no process */
};

/* Lets the processes that are packed leave rank 0 when the block ends. Returns the network. Either
 * argument may be NULL. */
struct weft_network *weft_spread_network(struct weft_network *, const struct weft_rank_plan *);

/* ---- What a process takes along ---- */

enum weft_luggage_kind {
  WEFT_ARGUMENTS,
  WEFT_VARIABLE, /* a global, which goes to its own place on the other rank */
  /* The rest are pointers in the item before them that is one less deep. Any may be a channel. */
  WEFT_TO_CHANNEL,
  WEFT_TO_CODE,  /* or to anything else that is the same on every rank */
  WEFT_TO_BYTES, /* among which is no pointer */
  WEFT_TO_TABLE  /* of elements that hold pointers */
};

#define WEFT_NO_BOUND 1e18

struct weft_luggage {
  int weft_depth;
  enum weft_luggage_kind weft_kind;
  const volatile void *weft_address; /* of a variable; NULL keeps the process on rank 0 */
  long weft_size;                    /* of a variable, or of a table's element */
  long weft_offset, weft_count, weft_stride;
  /* The first and the last byte that may be read, counted from where such a pointer leads. They are
   * real numbers so that working them out cannot overflow. */
  double weft_low, weft_high;
};

static __inline__ double weft_lesser_real(double weft_one, double weft_other) {
  return weft_one < weft_other ? weft_one : weft_other;
}

static __inline__ double weft_greater_real(double weft_one, double weft_other) {
  return weft_one > weft_other ? weft_one : weft_other;
}

/* The process reads no other memory than its own and this, and changes none that outlives it. The
 * items are copied, and add to those of an earlier call. The weight estimates its work. */
void weft_give_luggage(struct weft_process *, const struct weft_luggage *, int weft_item_count,
                       double weft_weight);

/* The same for a DOL process's arguments and state, which holds no pointer. */
void weft_pack_dol_state(struct weft_process *, unsigned long weft_state_size, double weft_weight);

#endif
