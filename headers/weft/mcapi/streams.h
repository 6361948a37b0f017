/* Streams of bytes, as packets. */
#ifndef WEFT_MCAPI_STREAMS_H
#define WEFT_MCAPI_STREAMS_H

#include <errno.h>
#include <weft/mcapi/endpoints.h>

enum { WEFT_PLAIN_QUEUE_LIMIT = 256 << 20 };

struct weft_transfer {
  struct weft_channel *channel;
  bool writes;
  const char *file;
  int line;
};

static _Noreturn void weft_leave_process(void) {
  longjmp(weft_this_process->way_out, 1);
}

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

static void weft_begin_wait(const struct weft_transfer *transfer) {
  struct weft_wait *wait = &weft_this_process->wait;
  if (wait->channel != transfer->channel || wait->writes != transfer->writes ||
      wait->line != transfer->line) {
    wait->channel = transfer->channel;
    wait->writes = transfer->writes;
    wait->file = transfer->file ? transfer->file : transfer->channel->network->file;
    wait->line = transfer->file ? transfer->line : transfer->channel->network->line;
  }
  wait->steps++;
}

/* Some runtimes refuse a packet where others wait for room. */
static bool weft_must_retry(mcapi_status_t status) {
  struct weft_network *network = weft_this_process->network;
  if (weft_this_process->is_stopped)
    weft_leave_process();
  if (status == MCAPI_ERR_MEM_LIMIT) {
    pthread_mutex_lock(&network->lock);
    weft_await_change(network, 1);
    pthread_mutex_unlock(&network->lock);
  }
  return status == MCAPI_TIMEOUT || status == MCAPI_ERR_MEM_LIMIT;
}

/* False if the reader has returned. A packet is counted only after the wait, or the watchdog could
 * take a FIFO that this very packet has filled for one that holds it up. */
static bool weft_send_packet(const struct weft_transfer *transfer, const void *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const struct weft_process *reader = channel->reader.process;
  mcapi_status_t status;
  if (!reader || reader->has_returned)
    return false;
  weft_begin_wait(transfer);
  do
    mcapi_pktchan_send(channel->sender, data, size, &status);
  while (weft_must_retry(status) && !reader->has_returned);
  weft_this_process->wait.steps++;
  if (reader->has_returned)
    return false;
  weft_expect_success(status, "send on", channel->plan->name);
  channel->writer.packets++;
  channel->sent_bytes += size;
  return true;
}

/* Copies up to `size` bytes of the next packet, and its rest aside: a packet that was kept would
 * take room from the writer. Returns how many it copied. */
static size_t weft_receive_packet(const struct weft_transfer *transfer, void *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const struct weft_process *writer = channel->writer.process;
  channel->has_ended |= !writer || (writer->has_returned && !weft_packets_queued(channel));
  if (channel->has_ended)
    return 0;
  void *packet;
  size_t length;
  mcapi_status_t status;
  weft_begin_wait(transfer);
  do
    mcapi_pktchan_recv(channel->receiver, &packet, &length, &status);
  while (weft_must_retry(status));
  weft_this_process->wait.steps++;
  weft_expect_success(status, "receive on", channel->plan->name);
  const size_t taken = length < size ? length : size;
  if (taken)
    memcpy(data, packet, taken);
  if (length > taken)
    memcpy(weft_extend_bytes(&channel->aside, length - taken), (char *)packet + taken,
           length - taken);
  mcapi_pktchan_release(packet, &status);
  weft_expect_success(status, "release a packet of", channel->plan->name);
  channel->reader.packets += length > 0;
  channel->received_bytes += length;
  channel->has_ended = !length;
  return taken;
}

static void weft_meet_end(void) {
  if (weft_this_process->kind->weft_traits & WEFT_ENDS_WHEN_STARVED)
    weft_leave_process();
}

/* ---- Reading and writing ---- */

/* What a block writes needs no packet: the reader finds it aside. */
static void weft_write_aside(const struct weft_transfer *transfer, const void *data, size_t size) {
  struct weft_channel *channel = transfer->channel;
  if (channel->has_ended || weft_bytes_held(&channel->aside) + size > WEFT_PLAIN_QUEUE_LIMIT)
    weft_halt(transfer->file, transfer->line,
              "this network cannot run as plain C; build it with `weft cc`, or rewrite it "
              "under the flags that it is compiled with");
  memcpy(weft_extend_bytes(&channel->aside, size), data, size);
}

WEFT_ONCE void weft_write_at(weft_channel *channel, const void *data, size_t size, const char *file,
                             int line) {
  const struct weft_transfer transfer = {channel, true, file, line};
  const int saved_errno = errno;
  if (weft_is_on_node(&transfer)) {
    const size_t most = channel->plan->packet_size;
    for (size_t done = 0; done < size; done += most)
      if (!weft_send_packet(&transfer, (const char *)data + done,
                            size - done < most ? size - done : most))
        break;
  } else if (size) {
    weft_write_aside(&transfer, data, size);
  }
  errno = saved_errno;
}

WEFT_ONCE bool weft_read_at(weft_channel *channel, void *data, size_t size, const char *file,
                            int line) {
  const struct weft_transfer transfer = {channel, false, file, line};
  const int saved_errno = errno;
  const bool is_on_node = weft_is_on_node(&transfer);
  struct weft_bytes *aside = &channel->aside;
  size_t done = size < weft_bytes_held(aside) ? size : weft_bytes_held(aside);
  if (done)
    memcpy(data, aside->memory + aside->first, done);
  aside->first += done;
  if (done < size && !is_on_node && channel->network)
    weft_halt(file, line, "under --to mcapi a block cannot wait for '%s'", channel->plan->name);
  channel->has_ended |= done < size && !is_on_node;
  while (done < size && !channel->has_ended)
    done += weft_receive_packet(&transfer, (char *)data + done, size - done);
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
