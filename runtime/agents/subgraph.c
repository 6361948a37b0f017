/* Builds a subgraph: its agents, and the steps that send and receive. */
#include "runtime/agents/subgraph.h"

#include "runtime/image/copy.h"
#include "runtime/image/instruction_set.h"

#include <weft/vector/packing.h>

__attribute__((weak)) weft_deployer *weft_linked_deployer(void) {
  return NULL;
}

struct weft_subgraph *weft_subgraph(struct weft_run *run, struct weft_size size,
                                    weft_network_entry *entry, weft_deployer *deployer,
                                    int32_t agent_count, int32_t stream_count) {
  if (deployer != weft_linked_deployer())
    return weft_fail(run, deployer ? "libweft is not linked to this file's MCAPI nodes"
                                   : "another file of the program is built --to mcapi");
  struct weft_arena *const arena = &run->passing;
  const size_t agents = (size_t)agent_count, streams = (size_t)stream_count + 1;
  struct weft_subgraph *const subgraph = weft_allocate(run, arena, sizeof *subgraph);
  if (!subgraph)
    return NULL;
  *subgraph = (struct weft_subgraph){
      .run = run,
      .size = size,
      .entry = entry,
      .agents = weft_allocate(run, arena, agents * sizeof(struct agent)),
      .agent_paces = weft_allocate(run, arena, agents * sizeof(struct weft_agent_pace)),
      .streams = weft_allocate(run, arena, streams * sizeof(struct stream)),
      .stream_paces = weft_allocate(run, arena, streams * sizeof(struct weft_stream_pace))};
  return subgraph;
}

struct weft_stage *weft_agent(struct weft_subgraph *subgraph, const char *name, int32_t parts) {
  struct weft_stage *const stage = subgraph ? weft_stage(subgraph->run, subgraph->size) : NULL;
  if (!stage)
    return NULL;
  const int32_t number = subgraph->agent_count++;
  bool *const follows = weft_stage_allocate(stage, (size_t)number + 1, sizeof *follows);
  if (!follows)
    return NULL;
  follows[number] = true;
  subgraph->agents[number] = (struct agent){.kind.weft_name = name, .stage = stage};
  subgraph->agent_paces[number].parts = parts;
  stage->leader = subgraph->agents[0].stage;
  stage->agency = (struct agency){subgraph, number, parts, follows};
  return stage;
}

/* ---- Streams ---- */

static void send_row(struct weft_row *row) {
  const struct stream *const stream = row->details;
  const int32_t parts[] = {
      weft_owner_of_row(stream->receiver, row->number),
      weft_borrower_of_row(stream->receiver, stream->pace, row->number, row->height)};
  for (size_t index = 0; index < 2 && parts[index] >= 0; index++)
    (weft_write)(*weft_fifo_between(stream, row->band, parts[index]), weft_tap(row, 0),
                 stream->row_bytes);
}

static void receive_row(struct weft_row *row) {
  const struct stream *const stream = row->details;
  const int32_t part = weft_owner_of_row(stream->sender, row->number);
  (weft_read)(*weft_fifo_between(stream, part, row->band), weft_output(row, 0), stream->row_bytes);
}

static struct step *add_transfer(struct weft_stage *stage, const struct stream *stream,
                                 struct line *sent) {
  struct weft_kernel kernel = weft_copy_kernel;
  kernel.input_count = kernel.tap_count = sent != NULL;
  kernel.output_count = !sent;
  struct step *const step = weft_add_step(stage, &kernel, stream->depth, &sent, NULL);
  if (!step)
    return NULL;
  step->role = sent ? STEP_SENDS : STEP_RECEIVES;
  step->function = sent ? send_row : receive_row;
  step->details = stream;
  return step;
}

static size_t bytes_in_row(int32_t width, uint32_t depth, int32_t packed_reach) {
  const size_t pixel = weft_pixel_bytes(depth);
  const ptrdiff_t lanes = (ptrdiff_t)(weft_vector_bytes() / pixel);
  return pixel *
         (size_t)(packed_reach < 0 ? width : weft_packing(width, packed_reach, depth, lanes).width);
}

void weft_send(struct weft_stage *agent, weft_line line, const char *name, int32_t packed_reach) {
  struct line *const sent = weft_numbered_line(agent, line);
  if (!sent)
    return;
  struct weft_subgraph *const subgraph = agent->agency.subgraph;
  const int32_t number = subgraph->stream_count++;
  subgraph->stream_paces[number].sender = agent->agency.number;
  subgraph->streams[number] =
      (struct stream){.name = name,
                      .pace = &subgraph->stream_paces[number],
                      .sender = &subgraph->agent_paces[agent->agency.number],
                      .depth = sent->depth,
                      .row_bytes = bytes_in_row(agent->size.width, sent->depth, packed_reach)};
  add_transfer(agent, &subgraph->streams[number], sent);
}

weft_line weft_receive(struct weft_stage *agent, int32_t stream) {
  if (!agent || agent->run->failed)
    return 0;
  const struct agency *const agency = &agent->agency;
  const struct weft_subgraph *const subgraph = agency->subgraph;
  struct stream *const received = &subgraph->streams[stream];
  const struct agency *const sender = &subgraph->agents[received->pace->sender].stage->agency;
  for (int32_t other = 0; other <= sender->number; other++)
    agency->follows[other] |= sender->follows[other];
  subgraph->stream_paces[stream].receiver = agency->number;
  received->receiver = &subgraph->agent_paces[agency->number];
  received->fifos = weft_stage_allocate(agent, (size_t)sender->parts * (size_t)agency->parts,
                                        sizeof *received->fifos);
  received->receive = add_transfer(agent, received, NULL);
  return weft_number_line(agent, weft_first_output(received->receive));
}
