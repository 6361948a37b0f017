/* How agents keep pace, and how many rows their FIFOs hold. libweft applies this to each image, and
 * `weft check` to its model.
 *
 * An agent works in rounds. In the one that takes it to row s, it reads each input up to s + below,
 * and then writes each output up to s. Each agent gets a *lead*, such that
 *
 *     sender's lead >= receiver's lead + below + sender's pace
 *     rows of the FIFO = sender's lead - receiver's lead - below + receiver's pace
 *
 * where a pace is at least the rows of a round. Then whoever an agent waits for, on an empty FIFO
 * or a full one, has a smaller s - lead than it has. So no waits can form a circle. */
#ifndef WEFT_PACING_H
#define WEFT_PACING_H

#include <stdbool.h>
#include <stdint.h>

enum {
  WEFT_BATCH_PIXELS = 8192,
  WEFT_LONGEST_BATCH = 16,
  WEFT_BATCHES_IN_A_PACE = 4, /* room for the two ends to drift */
  WEFT_SHORTEST_BLOCK = 32,
};

struct weft_agent_pace {
  int32_t parts;
  int64_t reach; /* the most rows that any line needs above a block, plus the most below */
  /* Found: */
  int64_t block; /* at least the reach, so that the rows for two blocks of a part never overlap */
  int64_t lead;
};

struct weft_stream_pace {
  int32_t sender, receiver; /* the streams are in the order of their senders */
  int64_t above, below;     /* the rows that the receiver needs around its own */
  int64_t rows;             /* found: that its FIFOs must hold together */
};

/* The rows of a round. Like blocks and parts it is a power of two, so that all soon repeat. */
static inline int64_t weft_batch_of_agents(int64_t width) {
  int64_t batch = WEFT_LONGEST_BATCH;
  while (batch > 1 && batch * width > WEFT_BATCH_PIXELS)
    batch /= 2;
  return batch;
}

static inline int32_t weft_owner_of_row(const struct weft_agent_pace *agent, int64_t row) {
  return agent->parts == 1 ? 0 : (int32_t)(row / agent->block % agent->parts);
}

/* The other part of the receiver that needs a row, for the block before or after; -1 if none does.
 */
static inline int32_t weft_borrower_of_row(const struct weft_agent_pace *receiver,
                                           const struct weft_stream_pace *stream, int64_t row,
                                           int64_t height) {
  if (receiver->parts == 1)
    return -1;
  const int64_t first = row - row % receiver->block, end = first + receiver->block;
  if (first > 0 && row < first + stream->below)
    return weft_owner_of_row(receiver, first - 1);
  return end < height && row >= end - stream->above ? weft_owner_of_row(receiver, end) : -1;
}

/* The parts of an agent work side by side only if each can be a whole block ahead. */
static inline int64_t weft_pace_of(const struct weft_agent_pace *agent, int64_t batch) {
  return WEFT_BATCHES_IN_A_PACE * batch + (agent->parts > 1 ? agent->parts * agent->block : 0);
}

/* After so many rows, a stream's rows are dealt the same again. */
static inline int64_t weft_cycle_of(const struct weft_agent_pace *agents,
                                    const struct weft_stream_pace *stream) {
  const struct weft_agent_pace *sender = &agents[stream->sender],
                               *receiver = &agents[stream->receiver];
  const int64_t sent = sender->parts > 1 ? sender->parts * sender->block : 1;
  const int64_t received = receiver->parts > 1 ? receiver->parts * receiver->block : 1;
  return sent > received ? sent : received;
}

/* What the FIFO from one part to another holds: all that any `rows` rows in a row send there. */
static inline int64_t weft_rows_between(const struct weft_agent_pace *agents,
                                        const struct weft_stream_pace *stream, int32_t from,
                                        int32_t to) {
  const struct weft_agent_pace *sender = &agents[stream->sender],
                               *receiver = &agents[stream->receiver];
  const int64_t cycle = weft_cycle_of(agents, stream);
  int64_t count = 0;
  for (int64_t row = cycle; row < 2 * cycle; row++)
    count += weft_owner_of_row(sender, row) == from &&
             (weft_owner_of_row(receiver, row) == to ||
              weft_borrower_of_row(receiver, stream, row, INT64_MAX) == to);
  count *= (stream->rows + cycle - 1) / cycle;
  return count < 1 ? 1 : count < stream->rows ? count : stream->rows;
}

static inline void weft_set_paces(struct weft_agent_pace *agents, int32_t agent_count,
                                  struct weft_stream_pace *streams, int32_t stream_count,
                                  int64_t batch) {
  for (struct weft_agent_pace *agent = agents; agent < agents + agent_count; agent++) {
    agent->lead = 0;
    for (agent->block = WEFT_SHORTEST_BLOCK; agent->block < 2 * agent->reach;)
      agent->block *= 2;
  }
  for (int32_t index = stream_count - 1; index >= 0; index--) {
    struct weft_agent_pace *sender = &agents[streams[index].sender];
    const int64_t lead =
        agents[streams[index].receiver].lead + streams[index].below + weft_pace_of(sender, batch);
    sender->lead = lead > sender->lead ? lead : sender->lead;
  }
  for (struct weft_stream_pace *stream = streams; stream < streams + stream_count; stream++) {
    const struct weft_agent_pace *sender = &agents[stream->sender];
    const struct weft_agent_pace *receiver = &agents[stream->receiver];
    stream->rows = sender->lead - receiver->lead - stream->below + weft_pace_of(receiver, batch);
  }
}

#endif
