/* Opening, checking and closing channels, in either direction. */
#include "runtime/freia/frames/channel.h"

#include "runtime/freia/failure.h"

#include <errno.h>
#include <stdlib.h>

freia_status weft_open_channel(const char *caller, freia_dataio *io, bool is_input,
                               uint32_t index) {
  if (!io)
    return FAIL(FREIA_NULL_PARAM, caller, "the channel is null");
  *io = (freia_dataio){.framecount = -1, .vidchan = index, .isinput = is_input};
  struct channel *channel = calloc(1, sizeof *channel);
  if (!channel)
    return FAIL(FREIA_POOL_EXHAUSTED, caller, "out of memory");
  if (!weft_locate_channel(is_input, index, &channel->location) ||
      !weft_frame_path(&channel->location, channel->location.start, channel->name)) {
    free(channel);
    return FREIA_INVALID_PARAM;
  }
  channel->numbered = weft_is_numbered(&channel->location);
  channel->number = channel->location.start;
  io->extend = channel;
  return FREIA_OK;
}

static freia_status check_open(const char *caller, const freia_dataio *io, bool is_input) {
  if (!io)
    return FAIL(FREIA_NULL_PARAM, caller, "the channel is null");
  if (io->isinput != is_input)
    return FAIL(FREIA_INVALID_PARAM, caller, "the channel is not an %s",
                is_input ? "input" : "output");
  if (!io->extend)
    return FAIL(FREIA_TRANSMIT_ERROR, caller, "channel %u is not open", io->vidchan);
  return FREIA_OK;
}

freia_status weft_close_channel(const char *caller, freia_dataio *io, bool is_input) {
  const freia_status status = check_open(caller, io, is_input);
  if (status != FREIA_OK)
    return status;
  struct channel *channel = io->extend;
  const bool closed = weft_close_file(channel);
  weft_free_frame(&channel->frame);
  free(channel);
  io->extend = NULL;
  return closed ? FREIA_OK : FREIA_TRANSMIT_ERROR;
}

freia_status weft_check_transfer(const char *caller, const freia_dataio *io, bool is_input,
                                 const freia_data2d *image) {
  freia_status status = weft_check_image(caller, image);
  if (status == FREIA_OK)
    status = check_open(caller, io, is_input);
  if (status == FREIA_OK && io->framecount >= 0 && io->frameindex >= (uint32_t)io->framecount)
    return FAIL(FREIA_TRANSMIT_ERROR, caller, "channel %u has reached its framecount of %d",
                io->vidchan, io->framecount);
  return status;
}

freia_status weft_check_frame_size(const struct channel *channel, const freia_data2d *image) {
  if (channel->frame.width != image->widthWa || channel->frame.height != image->heightWa)
    return FAIL(FREIA_SIZE_ERROR, channel->name,
                "the frame is %tdx%td, but the working area is %ux%u", channel->frame.width,
                channel->frame.height, image->widthWa, image->heightWa);
  return FREIA_OK;
}

bool weft_open_file(struct channel *channel, bool is_input) {
  if (!weft_frame_path(&channel->location, channel->number, channel->name))
    return false;
  if (strcmp(channel->name, "-") == 0) {
    snprintf(channel->name, sizeof channel->name, "standard %s", is_input ? "input" : "output");
    channel->file = is_input ? stdin : stdout;
    return true;
  }
  channel->file = fopen(channel->name, is_input ? "rbe" : "wbe");
  return channel->file || FAIL(false, channel->name, "%s", strerror(errno));
}

bool weft_close_file(struct channel *channel) {
  FILE *file = channel->file;
  channel->file = NULL;
  if (!file || file == stdin || file == stdout)
    return true;
  return fclose(file) == 0 || FAIL(false, channel->name, "%s", strerror(errno));
}
