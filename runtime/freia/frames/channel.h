/* The state behind a freia_dataio, and the steps that input and output share.
 *
 * A function here that fails has complained, in the name of `caller` or of the file. */
#ifndef WEFT_FREIA_CHANNEL_H
#define WEFT_FREIA_CHANNEL_H

#include "runtime/freia/frames/frame.h"
#include "runtime/freia/frames/location.h"

struct channel {
  struct location location;
  bool numbered;
  uint64_t number;     /* of the next frame */
  char name[PATH_MAX]; /* of the latest file */
  FILE *file;          /* a stream stays open; a numbered file, only for its frame */
  struct area frame;   /* input: read and not yet delivered, or nothing; output: a buffer */
  bool ended;          /* nothing more can pass, and the program has been told why */
};

/* Resets `io`, and gives it a channel that knows its location and has no file open yet. */
freia_status weft_open_channel(const char *caller, freia_dataio *io, bool is_input, uint32_t index);
freia_status weft_close_channel(const char *caller, freia_dataio *io, bool is_input);

/* Whether `io` is open in this direction and may pass another frame, and the image is sound. */
freia_status weft_check_transfer(const char *caller, const freia_dataio *io, bool is_input,
                                 const freia_data2d *image);

/* Whether the working area has the size of the channel's frame. */
freia_status weft_check_frame_size(const struct channel *channel, const freia_data2d *image);

/* Opens the file that holds the next frame. */
bool weft_open_file(struct channel *channel, bool is_input);

/* Closes the file if there is one, but never stdin or stdout. */
bool weft_close_file(struct channel *channel);

#endif
