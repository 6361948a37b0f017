/* Runs a planned subgraph as a network. It calls only network.h and processes.h, which the mcapi
 * target defines anew. */
#include "runtime/agents/subgraph.h"
#include "runtime/image/execute.h"
#include "runtime/profile/frame.h"
#include "runtime/regions/statistics.h"

#include <weft/ranges.h>
#include <weft/vector/constant.h>

struct part {
  struct band_job job;
  const struct weft_agent_pace *pace;
  int32_t number;
};

static void run_part(void *arguments) {
  struct part part = *(const struct part *)arguments;
  const int64_t height = part.job.stage->size.height;
  const int64_t block = part.pace->parts > 1 ? part.pace->block : height;
  for (int64_t first = part.number * block; first < height; first += part.pace->parts * block) {
    weft_run_rows(&part.job, (size_t)part.number, first, weft_clamp(first + block, 0, height));
    part.job.adds_to_measures = true;
  }
}

/* ---- FIFOs ---- */

/* By the lines that are read, so that it is the model's whichever copies the planner removed. */
static int64_t reach_of(const struct weft_stage *stage) {
  int64_t above = 0, below = 0;
  for (const struct step *step = stage->first_step; step; step = step->next)
    for (const struct port *tap = step->ports; tap < step->ports + step->tap_count; tap++) {
      above = weft_greatest(above, tap->line->above);
      below = weft_greatest(below, tap->line->below);
    }
  return above + below;
}

static void set_paces(const struct weft_subgraph *subgraph) {
  for (int32_t number = 0; number < subgraph->agent_count; number++)
    subgraph->agent_paces[number].reach = reach_of(subgraph->agents[number].stage);
  for (int32_t number = 0; number < subgraph->stream_count; number++) {
    subgraph->stream_paces[number].above = subgraph->streams[number].receive->above;
    subgraph->stream_paces[number].below = subgraph->streams[number].receive->below;
  }
  weft_set_paces(subgraph->agent_paces, subgraph->agent_count, subgraph->stream_paces,
                 subgraph->stream_count, weft_batch_of_agents(subgraph->size.width));
  /* With no FIFO to fill, blocks may as well be long, and so have few edges. */
  for (int32_t number = 0; number < subgraph->agent_count && !subgraph->stream_count; number++) {
    struct weft_agent_pace *const pace = &subgraph->agent_paces[number];
    pace->block = weft_divide_up(subgraph->size.height, pace->parts);
  }
}

/* No FIFO carries a row twice, so none needs more than the image has. */
static void open_fifos(const struct weft_subgraph *subgraph, const struct stream *stream) {
  for (int32_t from = 0; from < stream->sender->parts; from++)
    for (int32_t to = 0; to < stream->receiver->parts; to++) {
      const int64_t rows = weft_rows_between(subgraph->agent_paces, stream->pace, from, to);
      *weft_fifo_between(stream, from, to) = weft_open(
          stream->name, (size_t)weft_clamp(rows, 1, subgraph->size.height) * stream->row_bytes);
    }
}

/* ---- Processes ---- */

static void give_fifos(struct weft_process *process, const struct part *part) {
  for (const struct step *step = part->job.stage->first_step; step; step = step->next) {
    const struct stream *const stream = step->details;
    if (step->role == STEP_SENDS)
      weft_give_ports(process, weft_fifo_between(stream, part->number, 0), stream->receiver->parts,
                      WEFT_WRITE_END);
    for (int32_t other = 0; step->role == STEP_RECEIVES && other < stream->sender->parts; other++)
      weft_give_ports(process, weft_fifo_between(stream, other, part->number), 1, WEFT_READ_END);
  }
}

static struct band_job job_of(const struct agent *agent, unsigned char *memory) {
  return (struct band_job){agent->stage, .memory = memory + agent->stage->plan->memory_offset};
}

static void add_parts(struct agent *agent, const struct weft_agent_pace *pace,
                      unsigned char *memory) {
  const struct weft_tally *const tally = agent->stage->run->tally;
  agent->kind.weft_run = run_part;
  agent->kind.weft_traits = WEFT_RUNS_TO_ITS_END;
  agent->kind.weft_argument_size = sizeof(struct part);
  for (struct part part = {job_of(agent, memory), pace, 0}; part.number < pace->parts;
       part.number++)
    give_fifos(weft_add_process(&agent->kind, &part, tally->file, tally->line), &part);
}

/* A part that got no block has measured nothing. */
static size_t parts_at_work(const struct weft_agent_pace *pace, int64_t height) {
  return (size_t)weft_clamp(weft_divide_up(height, pace->block), 1, pace->parts);
}

/* Once an earlier stage has stored, the run can no longer fail. */
static bool run_network(struct weft_run *run, struct weft_network *network) {
  const char *const lack = run->store_count == 0 ? weft_try_network(&network) : NULL;
  weft_end_network(&network);
  if (lack)
    weft_fail(run, lack);
  return !lack;
}

static void run_subgraph(const struct weft_subgraph *subgraph, unsigned char *memory) {
  const struct weft_tally *const tally = subgraph->run->tally;
  set_paces(subgraph);
  weft_agents_frame =
      (struct weft_frame_size){subgraph->size.width, subgraph->size.height,
                               subgraph->stream_count ? subgraph->streams[0].depth : 16};
  struct weft_network *const network = subgraph->entry(tally->file, tally->line, NULL);
  for (int32_t number = 0; number < subgraph->stream_count; number++)
    open_fifos(subgraph, &subgraph->streams[number]);
  for (int32_t number = 0; number < subgraph->agent_count; number++)
    add_parts(&subgraph->agents[number], &subgraph->agent_paces[number], memory);
  if (!run_network(subgraph->run, network))
    return;
  for (int32_t number = 0; number < subgraph->agent_count; number++)
    weft_gather_bands(job_of(&subgraph->agents[number], memory),
                      parts_at_work(&subgraph->agent_paces[number], subgraph->size.height));
}

/* The first agent's turn serves for all. A stage that only stores a whole frame has no agents. */
static void run_stage(void *context, struct band_job job) {
  if (!job.stage->agency.subgraph)
    weft_run_bands(context, job);
  else if (job.stage->leader == job.stage)
    run_subgraph(job.stage->agency.subgraph, job.memory);
}

bool weft_execute_agents(struct weft_run *run) {
  return weft_execute_with(run, run_stage, NULL);
}
