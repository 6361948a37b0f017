/* A subgraph as libweft holds it, in the run's passing arena. */
#ifndef WEFT_RUNTIME_SUBGRAPH_H
#define WEFT_RUNTIME_SUBGRAPH_H

#include "runtime/image/band.h"

#include <weft/agents.h>
#include <weft/network.h>
#include <weft/pacing.h>
#include <weft/processes.h>

struct stream {
  const char *name;
  const struct weft_stream_pace *pace;
  const struct weft_agent_pace *sender, *receiver;
  const struct step *receive;
  uint32_t depth;
  size_t row_bytes;
  weft_channel **fifos; /* by the sender's part, and then the receiver's */
};

struct agent {
  struct weft_process_kind kind;
  struct weft_stage *stage;
};

struct weft_subgraph {
  struct weft_run *run;
  struct weft_size size;
  weft_network_entry *entry;
  int32_t agent_count, stream_count; /* so far */
  struct agent *agents;
  struct weft_agent_pace *agent_paces;
  struct stream *streams;
  struct weft_stream_pace *stream_paces;
};

static inline weft_channel **weft_fifo_between(const struct stream *stream, int32_t sending_part,
                                               int32_t receiving_part) {
  return &stream->fifos[sending_part * stream->receiver->parts + receiving_part];
}

#endif
