/* A network while it runs on MCAPI. Every byte travels in a packet; the nodes are threads of one
 * program, and share only counters and flags that say how full each FIFO is and who waits. */
#ifndef WEFT_MCAPI_MODEL_H
#define WEFT_MCAPI_MODEL_H

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/mcapi/tables.h>
#include <weft/network.h>
#include <weft/processes.h>

/* Each NAME.weft.c holds all of this code, and the linker keeps the first. libweft.so must see it
 * too, to run agents. */
#define WEFT_ONCE __attribute__((__weak__, __visibility__("default")))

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
  struct weft_bytes window;
  _Atomic size_t packets; /* sent, or released */
  _Atomic size_t bytes;   /* that its process has written, or read */
  _Atomic bool is_awaited;
};

struct weft_channel {
  struct weft_network *network; /* NULL in a block that runs as plain C */
  const struct weft_fifo_plan *plan;
  size_t packet_size, buffer_count;
  _Atomic size_t capacity;
  bool grows;

  struct weft_fifo_end writer;
  mcapi_pktchan_send_hndl_t sender;
  _Atomic size_t promised_bytes; /* the writer's, once its current write is done */
  _Atomic bool lacks_buffers;

  struct weft_fifo_end reader;
  mcapi_pktchan_recv_hndl_t receiver;
  struct weft_bytes aside; /* written by the block or received, but not yet read */
  bool has_ended;
};

enum weft_need { WEFT_NEEDS_PACKET, WEFT_NEEDS_BUFFER, WEFT_NEEDS_ROOM };

struct weft_wait {
  struct weft_channel *channel;
  enum weft_need need;
  size_t last_byte; /* of the stream, counted from 1, that needs room */
  const char *file;
  int line;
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
  _Atomic bool is_stopped, has_returned, is_asked_for_buffers;

  /* Under the network's lock: */
  pthread_cond_t may_run;
  struct weft_wait wait; /* while it is asleep */
  bool is_asleep, is_needed, prints;
  struct weft_process *next_needed;
};

struct weft_network {
  const struct weft_network_plan *plan;
  struct weft_network_tally *tally;
  const char *file;
  int line;
  bool takes_turns, may_fall_back;
  struct weft_process *parent; /* that holds it, or NULL */
  struct weft_process *processes;
  struct weft_channel *channels;
  int process_count, channel_count;
  struct weft_network *outer; /* that this thread was building */
  struct weft_network *next;  /* among those that run */
  unsigned first_node;        /* is added to the plan's numbers */

  pthread_mutex_t lock;
  pthread_cond_t all_arrived;
  int arrivals, returns, awake_count, printer_count;
  const char *lack; /* why it falls back; settled when the nodes first meet */
  int turn;         /* the process that may run, if they take turns */
};

static _Thread_local struct weft_process *weft_this_process;
static _Thread_local struct weft_network *weft_network_in_making;

/* Other nodes may be running, so no exit handler is. */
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
  fflush(stdout);
  _Exit(1);
}

static void *weft_must_have(void *memory) {
  if (!memory)
    weft_halt(NULL, 0, "a network has run out of memory");
  return memory;
}

static size_t weft_lesser_size(size_t one, size_t other) {
  return one < other ? one : other;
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

static size_t weft_packets_queued(const struct weft_channel *channel) {
  return channel->writer.packets - channel->reader.packets;
}

/* Only one that was opened with capacity 0 grows. Once nodes run, this needs the lock. */
static void weft_grow_to(struct weft_channel *channel, size_t size) {
  while (channel->grows && channel->capacity < weft_lesser_size(size, WEFT_CAPACITY_LIMIT))
    channel->capacity = weft_lesser_size(2 * channel->capacity, WEFT_CAPACITY_LIMIT);
}

#endif
