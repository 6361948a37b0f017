/* Streams of bytes, as packets. A packet is sent whole, but its write goes on only once it lies
 * within the capacity. A reader cannot tell that from bytes that move one by one. */
#ifndef WEFT_MCAPI_STREAMS_H
#define WEFT_MCAPI_STREAMS_H

#include <errno.h>
#include <stdatomic.h>
#include <weft/mcapi/waiting.h>

struct weft_transfer {
  struct weft_channel *channel;
  bool writes;
  const char *file;
  int line;
};

/* Whether a node makes this call, rather than the channel's block or plain C. */
static bool weft_is_on_node(const struct weft_transfer *transfer) {
  const struct weft_channel *channel = transfer->channel;
  if (!channel)
    weft_halt(transfer->file, transfer->line, "this uses a null channel");
  if (!channel->network || channel->network == weft_network_in_making)
    return false;
  const struct weft_fifo_end *end = transfer->writes ? &channel->writer : &channel->reader;
  if (!weft_this_process || end->process != weft_this_process)
    weft_halt(transfer->file, transfer->line,
              "that end of '%s' belongs to another MCAPI node; use --to cpu for this network",
              channel->plan->name);
  if (weft_this_process->is_stopped)
    weft_leave_process();
  return true;
}

/* ---- Packets ---- */

static void weft_await_need(const struct weft_transfer *transfer, enum weft_need need,
                            size_t last_byte) {
  weft_await(
      (struct weft_wait){transfer->channel, need, last_byte, transfer->file, transfer->line});
}

/* False if the reader has gone. Some runtimes refuse a packet where others wait for memory. */
static bool weft_send_packet(const struct weft_transfer *transfer, const void *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  mcapi_status_t status;
  weft_await_need(transfer, WEFT_NEEDS_ROOM, channel->writer.bytes + 1);
  weft_await_need(transfer, WEFT_NEEDS_BUFFER, 0);
  while (!weft_is_gone(channel->reader.process)) {
    mcapi_pktchan_send(channel->sender, data, size, &status);
    if (status != MCAPI_TIMEOUT && status != MCAPI_ERR_MEM_LIMIT) {
      weft_expect_success(status, "send on", channel->plan->name);
      channel->writer.bytes += size;
      channel->writer.packets++;
      weft_alert(&channel->reader);
      return true;
    }
    weft_let_others_go(weft_this_process);
  }
  return false;
}

static void weft_send_bytes(const struct weft_transfer *transfer, const char *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const size_t most = channel->packet_size;
  atomic_store_explicit(&channel->promised_bytes, channel->writer.bytes + size,
                        memory_order_release);
  for (size_t done = 0; done < size; done += most)
    if (!weft_send_packet(transfer, data + done, weft_lesser_size(size - done, most))) {
      if (channel->network->takes_turns)
        weft_let_others_go(weft_this_process);
      return;
    }
  weft_await_need(transfer, WEFT_NEEDS_ROOM, channel->writer.bytes);
}

/* False if the stream ends instead. */
static bool weft_await_packet(const struct weft_transfer *transfer) {
  struct weft_channel *channel = transfer->channel;
  if (channel->writer.process)
    weft_await_need(transfer, WEFT_NEEDS_PACKET, 0);
  return weft_packets_queued(channel) > 0;
}

/* The process has read so many more. */
static void weft_make_room_for(struct weft_channel *channel, size_t size) {
  channel->reader.bytes += size;
  weft_alert(&channel->writer);
}

static void weft_meet_end(void) {
  if (weft_this_process->kind->weft_traits & WEFT_ENDS_WHEN_STARVED)
    weft_leave_process();
}

/* ---- Reading and writing ---- */

/* Nothing can make room before the block has called the reader. */
static void weft_expect_room(const struct weft_transfer *transfer, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const struct weft_network *network = channel->network;
  weft_grow_to(channel, size);
  if (size > channel->capacity && channel->plan->receiver.process >= network->process_count)
    weft_halt(transfer->file, transfer->line,
              "deadlock: the block waits to write to '%s' (full), which nothing reads yet",
              channel->plan->name);
}

/* What a block writes needs no packet: the reader finds it aside. */
static void weft_write_aside(const struct weft_transfer *transfer, const void *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const size_t total = weft_bytes_held(&channel->aside) + size;
  if (channel->network)
    weft_expect_room(transfer, total);
  if (channel->has_ended || total > WEFT_CAPACITY_LIMIT)
    weft_halt(transfer->file, transfer->line,
              "this network cannot run as plain C; build it with `weft cc`, or rewrite it "
              "under the flags that it is compiled with");
  memcpy(weft_extend_bytes(&channel->aside, size), data, size);
  channel->promised_bytes = channel->writer.bytes += size;
}

static size_t weft_read_aside(struct weft_channel *channel, void *data, size_t size) {
  struct weft_bytes *aside = &channel->aside;
  const size_t taken = weft_lesser_size(size, weft_bytes_held(aside));
  if (taken) {
    memcpy(data, aside->memory + aside->first, taken);
    aside->first += taken;
    weft_make_room_for(channel, taken);
  }
  return taken;
}

/* Fewer than `size` if the stream ends. */
static size_t weft_receive_bytes(const struct weft_transfer *transfer, char *data, size_t size) {
  size_t done = 0;
  while (done < size && weft_await_packet(transfer)) {
    const size_t taken = weft_take_packet(transfer->channel, data + done, size - done);
    weft_make_room_for(transfer->channel, taken);
    done += taken;
  }
  return done;
}

WEFT_ONCE void weft_write_at(weft_channel *channel, const void *data, size_t size, const char *file,
                             int line) {
  const struct weft_transfer transfer = {channel, true, file, line};
  const int saved_errno = errno;
  if (weft_is_on_node(&transfer))
    weft_send_bytes(&transfer, data, size);
  else if (size)
    weft_write_aside(&transfer, data, size);
  errno = saved_errno;
}

WEFT_ONCE bool weft_read_at(weft_channel *channel, void *data, size_t size, const char *file,
                            int line) {
  const struct weft_transfer transfer = {channel, false, file, line};
  const int saved_errno = errno;
  const bool is_on_node = weft_is_on_node(&transfer);
  size_t done = weft_read_aside(channel, data, size);
  if (done < size && !is_on_node && channel->network)
    weft_halt(file, line, "under --to mcapi a block cannot wait for '%s'", channel->plan->name);
  channel->has_ended |= done < size && !is_on_node;
  if (done < size && is_on_node)
    done += weft_receive_bytes(&transfer, (char *)data + done, size - done);
  if (done < size && is_on_node)
    weft_meet_end();
  errno = saved_errno;
  return done == size;
}

WEFT_ONCE void(weft_write)(weft_channel *channel, const void *data, size_t size) {
  weft_write_at(channel, data, size, NULL, 0);
}

WEFT_ONCE bool(weft_read)(weft_channel *channel, void *data, size_t size) {
  return weft_read_at(channel, data, size, NULL, 0);
}

#endif
