/* The calls that only DOL has. A window is a copy, since a packet's buffer is the runtime's. */
#ifndef WEFT_MCAPI_WINDOWS_H
#define WEFT_MCAPI_WINDOWS_H

#include <weft/mcapi/streams.h>

/* The bytes that are there, or on their way without any help from the reader. */
static size_t weft_bytes_stored(const struct weft_channel *channel) {
  return weft_lesser_size(channel->promised_bytes - channel->reader.bytes, channel->capacity);
}

static size_t weft_bytes_free(const struct weft_channel *channel) {
  const size_t capacity = channel->capacity, used = channel->writer.bytes - channel->reader.bytes;
  return weft_is_gone(channel->reader.process) ? capacity
                                               : capacity - weft_lesser_size(used, capacity);
}

/* ---- Tests ---- */

static int weft_test_channel(const struct weft_transfer *transfer, size_t size) {
  struct weft_channel *channel = transfer->channel;
  const bool is_on_node = weft_is_on_node(transfer);
  if (channel->grows && size > channel->capacity) { /* or the answer could never be yes */
    pthread_mutex_lock(&channel->network->lock);
    weft_grow_to(channel, size);
    if (channel->writer.process)
      weft_rouse_if_free(channel->writer.process);
    pthread_mutex_unlock(&channel->network->lock);
  }
  const bool answer =
      transfer->writes ? weft_is_gone(channel->reader.process) || weft_bytes_free(channel) >= size
                       : weft_bytes_stored(channel) >= size;
  if (!answer && is_on_node)
    weft_let_others_go(weft_this_process);
  return answer;
}

WEFT_ONCE int weft_can_read(weft_channel *channel, unsigned long weft_size, const char *weft_file,
                            int weft_line) {
  return weft_test_channel(&(struct weft_transfer){channel, false, weft_file, weft_line},
                           weft_size);
}

WEFT_ONCE int weft_can_write(weft_channel *channel, unsigned long weft_size, const char *weft_file,
                             int weft_line) {
  return weft_test_channel(&(struct weft_transfer){channel, true, weft_file, weft_line}, weft_size);
}

/* ---- Windows ---- */

/* As in DOL, a window stops where a ring of the FIFO's capacity would wrap. */
static size_t weft_open_window(const struct weft_channel *channel, struct weft_fifo_end *end,
                               void **window, size_t size) {
  const size_t capacity = channel->capacity;
  size = weft_lesser_size(size, capacity - end->bytes % capacity);
  if (size)
    *window = weft_extend_bytes(&end->window, size);
  return size;
}

WEFT_ONCE unsigned long weft_reserve_window(weft_channel *channel, void **weft_window,
                                            unsigned long weft_size, const char *weft_file,
                                            int weft_line) {
  const struct weft_transfer transfer = {channel, true, weft_file, weft_line};
  const bool is_on_node = weft_is_on_node(&transfer);
  *weft_window = NULL;
  if (channel->writer.window.last || !weft_size)
    return 0;
  if (is_on_node)
    weft_await_need(&transfer, WEFT_NEEDS_ROOM, channel->writer.bytes + 1);
  else
    weft_expect_room(&transfer, weft_bytes_held(&channel->aside) + 1);
  return weft_open_window(channel, &channel->writer, weft_window,
                          weft_lesser_size(weft_size, weft_bytes_free(channel)));
}

WEFT_ONCE void weft_release_window(weft_channel *channel, const char *weft_file, int weft_line) {
  struct weft_bytes *window = &channel->writer.window;
  weft_write_at(channel, window->memory, window->last, weft_file, weft_line);
  window->last = 0;
}

/* Sets packets aside until `size` bytes are there, or the stream ends. */
static void weft_gather_bytes(const struct weft_transfer *transfer, size_t size) {
  struct weft_channel *channel = transfer->channel;
  while (weft_bytes_held(&channel->aside) < size && weft_await_packet(transfer)) {
    weft_take_packet(channel, NULL, 0);
    weft_alert(&channel->writer);
  }
}

WEFT_ONCE unsigned long weft_capture_window(weft_channel *channel, void **weft_window,
                                            unsigned long weft_size, const char *weft_file,
                                            int weft_line) {
  const struct weft_transfer transfer = {channel, false, weft_file, weft_line};
  const bool is_on_node = weft_is_on_node(&transfer);
  *weft_window = NULL;
  if (channel->reader.window.last || !weft_size)
    return 0;
  if (is_on_node)
    weft_gather_bytes(&transfer, 1);
  const size_t size = weft_open_window(channel, &channel->reader, weft_window,
                                       weft_lesser_size(weft_size, weft_bytes_stored(channel)));
  if (is_on_node)
    weft_gather_bytes(&transfer, size);
  if (size)
    memcpy(*weft_window, channel->aside.memory + channel->aside.first, size);
  else if (is_on_node)
    weft_meet_end();
  return size;
}

WEFT_ONCE void weft_consume_window(weft_channel *channel, const char *weft_file, int weft_line) {
  (void)weft_file, (void)weft_line;
  channel->aside.first += channel->reader.window.last;
  weft_make_room_for(channel, channel->reader.window.last);
  channel->reader.window.last = 0;
}

#endif
