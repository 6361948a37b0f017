/* Agents leave the size of their images here before they begin a network. It is an object file of
 * its own, so that they need not link the rest where MCAPI replaces libweft's channels. */
#ifndef WEFT_RUNTIME_PROFILE_FRAME_H
#define WEFT_RUNTIME_PROFILE_FRAME_H

struct weft_frame_size {
  double width, height, bits;
};

extern _Thread_local struct weft_frame_size weft_agents_frame;

#endif
