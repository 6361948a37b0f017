/* A network while it runs on MCAPI. Every byte travels in a packet; the nodes are threads of one
 * program, and share only counters and flags that say who waits and who has returned. */
#ifndef WEFT_MCAPI_MODEL_H
#define WEFT_MCAPI_MODEL_H

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/mcapi/tables.h>
#include <weft/network.h>
#include <weft/processes.h>

/* Each NAME.weft.c holds all of this code, and the linker keeps the first. */
#define WEFT_ONCE __attribute__((__weak__))

enum { WEFT_TICK_MILLISECONDS = 100, WEFT_GENEROUS_CAPACITY = 1 << 16 };

/* The bytes from `first` up to `last`. */
struct weft_bytes {
  unsigned char *memory;
  size_t first, last, size;
};

struct weft_fifo_end {
  struct weft_process *process; /* NULL: nobody has it */
  struct weft_channel *next;    /* of which that process has the same end */
  mcapi_endpoint_t endpoint;
  mcapi_request_t request;
  size_t window;
  _Atomic long packets; /* sent, or released */
};

struct weft_channel {
  struct weft_network *network; /* NULL in a block that runs as plain C */
  const struct weft_fifo_plan *plan;
  size_t buffer_count;

  struct weft_fifo_end writer;
  mcapi_pktchan_send_hndl_t sender;
  struct weft_bytes staged; /* the writer's window */
  size_t sent_bytes;
  _Atomic size_t promised_bytes; /* sent, or part of a window that is being sent */

  struct weft_fifo_end reader;
  mcapi_pktchan_recv_hndl_t receiver;
  struct weft_bytes aside; /* what the block wrote, and later the rest of a packet */
  size_t received_bytes;
  bool has_ended;
};

struct weft_wait {
  struct weft_channel *_Atomic channel;
  _Atomic bool writes;
  const char *_Atomic file;
  _Atomic int line;
  _Atomic unsigned long steps; /* odd during a transfer */
};

struct weft_process {
  struct weft_network *network;
  const struct weft_node_plan *plan;
  const struct weft_process_kind *kind;
  void *arguments;
  struct weft_channel *inputs, *outputs;
  bool has_effects;
  pthread_t thread;
  jmp_buf way_out;
  _Atomic bool is_stopped, has_returned;
  struct weft_wait wait;

  /* Under the network's lock: */
  struct weft_process *next_needed, *blocker;
  bool is_needed;
  int mark;
  unsigned long seen_steps, still_ticks;
};

struct weft_network {
  const struct weft_network_plan *plan;
  const char *file;
  int line;
  struct weft_process *processes;
  struct weft_channel *channels;
  int process_count, channel_count;
  struct weft_network *outer; /* that this thread was building */
  struct weft_network *next;  /* among those that run */
  unsigned first_node;        /* is added to the plan's numbers */

  pthread_mutex_t lock;
  pthread_cond_t changed;
  int arrivals, returns;
};

static _Thread_local struct weft_process *weft_this_process;
static _Thread_local struct weft_network *weft_network_in_making;

/* Other nodes may be running, so no exit handler is. */
static _Noreturn void weft_abandon_program(void) {
  fflush(stdout);
  _Exit(1);
}

__attribute__((__format__(__printf__, 3, 4))) static _Noreturn void
weft_halt(const char *file, int line, const char *pattern, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(message, sizeof message, pattern, arguments);
  va_end(arguments);
  if (file)
    fprintf(stderr, "weft: %s:%d: %s\n", file, line, message);
  else
    fprintf(stderr, "weft: %s\n", message);
  weft_abandon_program();
}

static void *weft_must_have(void *memory) {
  if (!memory)
    weft_halt(NULL, 0, "a network has run out of memory");
  return memory;
}

static size_t weft_bytes_held(const struct weft_bytes *bytes) {
  return bytes->last - bytes->first;
}

/* Returns the place for `size` more bytes. */
static unsigned char *weft_extend_bytes(struct weft_bytes *bytes, size_t size) {
  const size_t held = weft_bytes_held(bytes);
  if (bytes->first && bytes->first >= held) {
    memmove(bytes->memory, bytes->memory + bytes->first, held);
    bytes->first = 0;
    bytes->last = held;
  }
  if (!bytes->memory || bytes->last + size > bytes->size) {
    bytes->size = 2 * (bytes->last + size) + 1;
    bytes->memory = weft_must_have(realloc(bytes->memory, bytes->size));
  }
  bytes->last += size;
  return bytes->memory + bytes->last - size;
}

static bool weft_is_gone(const struct weft_process *process) {
  return !process || process->has_returned || process->is_stopped;
}

/* Only such a FIFO has endpoints. */
static bool weft_is_linked(const struct weft_channel *channel) {
  return channel->writer.process && channel->reader.process;
}

static long weft_packets_queued(const struct weft_channel *channel) {
  return channel->writer.packets - channel->reader.packets;
}

/* The caller holds the lock. */
static void weft_await_change(struct weft_network *network, long milliseconds) {
  const long billion = 1000000000;
  struct timespec until;
  timespec_get(&until, TIME_UTC);
  until.tv_nsec += milliseconds * (billion / 1000);
  until.tv_sec += until.tv_nsec / billion;
  until.tv_nsec %= billion;
  pthread_cond_timedwait(&network->changed, &network->lock, &until);
}

#endif
