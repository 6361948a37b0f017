/* Input channels. A frame is read whole before any of it reaches the program's image. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/channel.h"

#include <errno.h>
#include <freiaCommonDataIO.h>
#include <unistd.h>

static bool is_missing(const struct location *location, uint64_t number) {
  char path[PATH_MAX];
  return weft_frame_path(location, number, path) && access(path, F_OK) != 0 && errno == ENOENT;
}

/* A damaged file spoils only its own frame. A missing one ends the input, and is named, since
 * nothing tells a gap from the end. */
static bool fetch_numbered(struct channel *channel) {
  channel->ended = !weft_open_file(channel, true);
  if (channel->ended)
    return false;
  channel->number++;
  const bool whole = weft_read_frame(channel->file, channel->name, &channel->frame);
  weft_close_file(channel);
  return whole;
}

/* Damage ends a stream, since nothing marks where the next frame starts. */
static bool fetch_streamed(struct channel *channel, uint32_t delivered) {
  channel->ended = true;
  if (!channel->file && !weft_open_file(channel, true))
    return false;
  if (weft_frames_ended(channel->file))
    return delivered == 0 ? FAIL(false, channel->name, "empty: there is no frame")
                          : FAIL(false, channel->name, "end of input after frame %u", delivered);
  channel->ended = !weft_read_frame(channel->file, channel->name, &channel->frame);
  return !channel->ended;
}

/* Makes sure that the channel holds a frame. */
static bool fetch(const freia_dataio *io) {
  struct channel *channel = io->extend;
  if (channel->frame.corner)
    return true;
  if (channel->ended)
    return false;
  return channel->numbered ? fetch_numbered(channel) : fetch_streamed(channel, io->frameindex);
}

freia_status freia_common_open_input(freia_dataio *io, uint32_t index) {
  const freia_status status = weft_open_channel(__func__, io, true, index);
  if (status != FREIA_OK)
    return status;
  struct channel *channel = io->extend;
  /* Some tools number from 0, and some from 1. */
  if (channel->numbered && !channel->location.has_start && is_missing(&channel->location, 0) &&
      !is_missing(&channel->location, 1))
    channel->number = 1;
  if (!fetch(io)) {
    freia_common_close_input(io);
    return FREIA_TRANSMIT_ERROR;
  }
  io->framewidth = (uint32_t)channel->frame.width;
  io->frameheight = (uint32_t)channel->frame.height;
  io->framebpp = channel->frame.bpp;
  return FREIA_OK;
}

freia_status freia_common_rx_image(freia_data2d *image, freia_dataio *io) {
  freia_status status = weft_check_transfer(__func__, io, true, image);
  if (status != FREIA_OK)
    return status;
  struct channel *channel = io->extend;
  status = fetch(io) ? weft_check_frame_size(channel, image) : FREIA_TRANSMIT_ERROR;
  if (status != FREIA_OK)
    return status;
  weft_convert_area(working_area(image), channel->frame);
  weft_free_frame(&channel->frame);
  io->frameindex++;
  return FREIA_OK;
}

freia_status freia_common_close_input(freia_dataio *io) {
  return weft_close_channel(__func__, io, true);
}
