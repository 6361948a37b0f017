/* The calls that only DOL has. A window is a copy, since a packet's buffer is the runtime's. */
#ifndef WEFT_MCAPI_WINDOWS_H
#define WEFT_MCAPI_WINDOWS_H

#include <sched.h>
#include <weft/mcapi/streams.h>

static size_t weft_capacity_of(const struct weft_channel *channel) {
  return channel->buffer_count * channel->plan->grain;
}

/* Sets aside up to `size` bytes, of those that are there or on their way. */
static void weft_gather_bytes(const struct weft_transfer *transfer, size_t size) {
  const struct weft_channel *channel = transfer->channel;
  while (weft_bytes_held(&channel->aside) < size && !channel->has_ended &&
         (weft_packets_queued(channel) > 0 || channel->received_bytes < channel->promised_bytes))
    weft_receive_packet(transfer, NULL, 0);
}

static int weft_answer_politely(bool answer) {
  if (!answer)
    sched_yield();
  return answer;
}

WEFT_ONCE int weft_can_read(weft_channel *channel, unsigned long weft_size, const char *weft_file,
                            int weft_line) {
  const struct weft_transfer transfer = {channel, false, weft_file, weft_line};
  if (weft_is_on_node(&transfer) && !channel->reader.window) /* or it could move */
    weft_gather_bytes(&transfer, weft_size);
  return weft_answer_politely(weft_bytes_held(&channel->aside) >= weft_size);
}

WEFT_ONCE int weft_can_write(weft_channel *channel, unsigned long weft_size, const char *weft_file,
                             int weft_line) {
  if (!weft_is_on_node(&(struct weft_transfer){channel, true, weft_file, weft_line}))
    return weft_bytes_held(&channel->aside) + weft_size <= weft_capacity_of(channel);
  const size_t unused = channel->buffer_count - (size_t)weft_packets_queued(channel);
  return weft_answer_politely(weft_is_gone(channel->reader.process) ||
                              unused * channel->plan->grain >= weft_size);
}

WEFT_ONCE unsigned long weft_reserve_window(weft_channel *channel, void **weft_window,
                                            unsigned long weft_size, const char *weft_file,
                                            int weft_line) {
  (void)weft_file, (void)weft_line;
  const size_t capacity = weft_capacity_of(channel);
  *weft_window = NULL;
  if (channel->writer.window || !weft_size)
    return 0;
  channel->writer.window = weft_size < capacity ? weft_size : capacity;
  *weft_window = weft_extend_bytes(&channel->staged, channel->writer.window);
  return channel->writer.window;
}

WEFT_ONCE void weft_release_window(weft_channel *channel, const char *weft_file, int weft_line) {
  if (weft_is_on_node(&(struct weft_transfer){channel, true, weft_file, weft_line}))
    channel->promised_bytes = channel->sent_bytes + channel->writer.window;
  weft_write_at(channel, channel->staged.memory, channel->writer.window, weft_file, weft_line);
  channel->staged.last = channel->writer.window = 0;
}

WEFT_ONCE unsigned long weft_capture_window(weft_channel *channel, void **weft_window,
                                            unsigned long weft_size, const char *weft_file,
                                            int weft_line) {
  const struct weft_transfer transfer = {channel, false, weft_file, weft_line};
  const bool is_on_node = weft_is_on_node(&transfer);
  *weft_window = NULL;
  if (channel->reader.window || !weft_size)
    return 0;
  if (is_on_node && !weft_bytes_held(&channel->aside))
    weft_receive_packet(&transfer, NULL, 0);
  weft_gather_bytes(&transfer, weft_size);
  const size_t held = weft_bytes_held(&channel->aside);
  if (held)
    *weft_window = channel->aside.memory + channel->aside.first;
  else if (is_on_node)
    weft_meet_end();
  return channel->reader.window = weft_size < held ? weft_size : held;
}

WEFT_ONCE void weft_consume_window(weft_channel *channel, const char *weft_file, int weft_line) {
  (void)weft_file, (void)weft_line;
  channel->aside.first += channel->reader.window;
  channel->reader.window = 0;
}

#endif
