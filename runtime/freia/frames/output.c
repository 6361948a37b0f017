/* Output channels. Each frame is flushed: a pipe's reader is waiting, a full disk should fail the
 * call that met it, and many programs never close a channel. */
#include "runtime/freia/failure.h"
#include "runtime/freia/frames/channel.h"
#include "runtime/regions/journal.h"

#include <errno.h>
#include <freiaCommonDataIO.h>
#include <strings.h>

static bool is_png(const struct location *location) {
  if (location->format != FORMAT_BY_EXTENSION)
    return location->format == FORMAT_PNG;
  const char *extension = strrchr(location->file, '.');
  return extension && strcasecmp(extension, ".png") == 0;
}

static freia_status prepare(struct channel *channel, uint32_t width, uint32_t height,
                            uint32_t bpp) {
  if (!is_depth(bpp))
    return FAIL(FREIA_INVALID_PARAM, channel->name, "a frame has 8 or 16 bits a pixel, not %u",
                bpp);
  if (!weft_allocate_frame(&channel->frame, channel->name, width, height, bpp))
    return FREIA_SIZE_ERROR;
  return channel->numbered || weft_open_file(channel, false) ? FREIA_OK : FREIA_TRANSMIT_ERROR;
}

freia_status freia_common_open_output(freia_dataio *io, uint32_t index, uint32_t width,
                                      uint32_t height, uint32_t bpp) {
  freia_status status = weft_open_channel(__func__, io, false, index);
  if (status != FREIA_OK)
    return status;
  io->framewidth = width;
  io->frameheight = height;
  io->framebpp = bpp;
  status = prepare(io->extend, width, height, bpp);
  if (status != FREIA_OK)
    freia_common_close_output(io);
  return status;
}

static bool write_frame(const struct channel *channel) {
  if (!(is_png(&channel->location) ? weft_write_png : weft_write_pgm)(channel->file, channel->name,
                                                                      channel->frame))
    return false;
  return fflush(channel->file) == 0 || FAIL(false, channel->name, "%s", strerror(errno));
}

static bool send_numbered(struct channel *channel) {
  const bool written = weft_open_file(channel, false) && write_frame(channel);
  channel->number++;
  return weft_close_file(channel) && written;
}

/* A frame that was cut short ends a stream, since no reader could find the ones after it. */
static bool send_streamed(struct channel *channel, uint32_t sent) {
  if (channel->ended)
    return false;
  if (sent > 0 && is_png(&channel->location) && channel->file != stdout)
    weft_freia_complain(
        channel->name,
        "a PNG file holds one frame; for more, name a PGM file or a pattern such as out%%04d.png");
  else if (write_frame(channel))
    return true;
  channel->ended = true;
  return false;
}

static void journal_frame(const struct channel *channel, uint32_t index) {
  const struct area frame = channel->frame;
  struct weft_frame_record record = {frame.width, frame.height, frame.bpp};
  weft_journal_record(index, channel->location.file, (struct iovec){&record, sizeof record},
                      (struct iovec){frame.corner, frame.stride * frame.height});
}

freia_status freia_common_tx_image(const freia_data2d *image, freia_dataio *io) {
  freia_status status = weft_check_transfer(__func__, io, false, image);
  if (status == FREIA_OK)
    status = weft_check_frame_size(io->extend, image);
  if (status != FREIA_OK)
    return status;
  struct channel *channel = io->extend;
  weft_convert_area(channel->frame, working_area(image));
  journal_frame(channel, io->vidchan);
  weft_swap_frame_bytes(channel->frame);
  if (!(channel->numbered ? send_numbered(channel) : send_streamed(channel, io->frameindex)))
    return FREIA_TRANSMIT_ERROR;
  io->frameindex++;
  return FREIA_OK;
}

freia_status freia_common_close_output(freia_dataio *io) {
  return weft_close_channel(__func__, io, false);
}
