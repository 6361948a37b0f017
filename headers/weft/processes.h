/* What a rewritten network block asks of libweft. NAME.weft.h includes this, so it includes nothing
 * and names only weft_... and WEFT_...
 *
 * The block runs as the user wrote it, but each call of a process only adds an instance. The
 * instances run when the block ends, or waits on a channel; never beside the block's own code. */
#ifndef WEFT_PROCESSES_H
#define WEFT_PROCESSES_H

struct weft_channel;
struct weft_network;
struct weft_network_plan;
struct weft_process;
struct weft_region;

enum { WEFT_CAPACITY_LIMIT = 256 << 20 }; /* bytes, of a channel that grows */

enum weft_channel_end { WEFT_READ_END = 1, WEFT_WRITE_END = 2, WEFT_AS_STRAY = 4 };

enum weft_process_trait {
  /* It may block outside Weft, or uses errno, thread-local data or floating-point modes. */
  WEFT_OWN_THREAD = 1,
  /* Its only effects are writes to channels, so it is stopped when nothing needs those. */
  WEFT_NO_EFFECTS = 2,
  WEFT_PRINTS = 4, /* on stdout */
  /* As in DOL: where a read would meet the end of its stream, the process ends instead. */
  WEFT_ENDS_WHEN_STARVED = 8,
  /* As agents: it is not stopped with the process around it, which holds memory for it. */
  WEFT_RUNS_TO_ITS_END = 16
};

struct weft_process_kind {
  const char *weft_name;
  void (*weft_run)(void *);
  unsigned long weft_argument_size;
  unsigned long weft_frame_size; /* bytes, of the largest frame that it is known to have */
  unsigned weft_traits;
  unsigned weft_stray_ends; /* that it may use on any channel, beside those that it is given */
};

/* What a mapping or the analysis says, in the order in which the block adds processes and opens
 * channels. */
struct weft_placed_process {
  int weft_core;                 /* negative: any */
  unsigned long weft_stack_size; /* 0: the default */
};

struct weft_deployment {
  int weft_process_count, weft_channel_count;
  /* Any of these may be NULL. */
  const struct weft_placed_process *weft_processes;
  const unsigned long *weft_capacities; /* 0: as it is opened */
  const int *weft_holders; /* each channel's reader, and then its writer; negative: no process */
};

/* A file that is built for MCAPI may replace the channels of the whole program. This is the
 * weft_deploy_network() that goes with those that the linker chose; NULL for libweft's. */
typedef struct weft_network *weft_deployer(const struct weft_network_plan *, const char *weft_file,
                                           int weft_line, const char *weft_obstacle);
weft_deployer *weft_linked_deployer(void);

/* Opens a network on this thread or process. It owns the channels that are opened until it ends.
 * With an obstacle it is NULL, and the block runs as plain C. The deployment may be NULL. */
struct weft_network *weft_begin_network(struct weft_region *, const char *weft_file, int weft_line,
                                        const char *weft_obstacle_found,
                                        const struct weft_deployment *);

/* Whether the caller is the block of an open network, rather than a process or plain code. */
int weft_is_building(void);
/* Whether it is such a block, or a process. */
int weft_is_in_network(void);

/* The kind lasts; the arguments are copied, at any alignment that they may need. The instance is
 * named after its kind, with _0, _1, ... if the network has several. So are channels. */
struct weft_process *weft_add_process(const struct weft_process_kind *, const void *weft_arguments,
                                      const char *weft_file, int weft_line);

/* The process may use these ends of `weft_count` channels. That is only a bound: the array may be
 * shorter, and what is no channel is passed over. An end belongs to the first process that uses it,
 * and closes when that one returns; an unused one closes when all that might use it have.
 * With WEFT_AS_STRAY it is given nothing, but strays to no other such ends than these calls name.
 */
void weft_give_ports(struct weft_process *, struct weft_channel *const *weft_ports, long weft_count,
                     unsigned weft_ends);

/* The same for those in the bytes from `weft_low` to `weft_high` of some memory. */
static __inline__ void weft_give_bytes(struct weft_process *weft_instance,
                                       const volatile void *weft_base, long weft_low,
                                       long weft_high, unsigned weft_ends) {
  const long weft_size = sizeof(void *);
  const volatile char *weft_first = (const volatile char *)weft_base + (weft_low & -weft_size);
  if (weft_base && weft_high >= weft_low)
    weft_give_ports(weft_instance, (struct weft_channel *const *)weft_first,
                    (weft_high - (weft_low & -weft_size)) / weft_size + 1, weft_ends);
}

static __inline__ long weft_lesser_bound(long weft_one, long weft_other) {
  return weft_one < weft_other ? weft_one : weft_other;
}

static __inline__ long weft_greater_bound(long weft_one, long weft_other) {
  return weft_one > weft_other ? weft_one : weft_other;
}

/* Runs the processes until all have returned, frees the network, and sets the pointer to NULL. It
 * does nothing if that is NULL already, so it can also be the pointer's cleanup. */
void weft_end_network(struct weft_network **);

/* The same for agents, whose region can still fall back. It first takes their stacks and FIFOs, or
 * their threads and nodes. If it lacks one it frees the network, runs nothing, and says why;
 * otherwise it returns NULL. */
const char *weft_try_network(struct weft_network **);

/* ---- For DOL. Each call on a channel is a use of that end; the place is for messages. ---- */

/* Messages call the instance, or with NULL the block, exactly this. The name is copied. */
void weft_name_process(struct weft_process *, const char *weft_name);

/* Whether that many bytes wait, or are free; all are free once the reader has returned. Neither
 * waits, but other processes get a turn before the answer is no. */
int weft_can_read(struct weft_channel *, unsigned long weft_size, const char *weft_file,
                  int weft_line);
int weft_can_write(struct weft_channel *, unsigned long weft_size, const char *weft_file,
                   int weft_line);

/* These wait for one byte that is free, or stored, and point the window into the ring. They return
 * the bytes granted: fewer than `weft_size` if there are fewer, or where the ring wraps. They grant
 * nothing, with a null window, while that end has a window already, and at the end of the stream.
 */
unsigned long weft_reserve_window(struct weft_channel *, void **weft_window,
                                  unsigned long weft_size, const char *weft_file, int weft_line);
unsigned long weft_capture_window(struct weft_channel *, void **weft_window,
                                  unsigned long weft_size, const char *weft_file, int weft_line);

/* These publish the writer's window, and free the reader's. Without one they do nothing. */
void weft_release_window(struct weft_channel *, const char *weft_file, int weft_line);
void weft_consume_window(struct weft_channel *, const char *weft_file, int weft_line);

#endif
