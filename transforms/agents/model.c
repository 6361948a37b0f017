/* A subgraph as a process network: a process for each part of an agent, and a channel from each
 * part of a stream's sender to each of its receiver.
 *
 * The model's image has no last row. The run on any real one is that run without the transfers of
 * the rows beyond, which can only leave more room. So a proof holds for every height. */
#include "analyzer/base/numbers.h"
#include "analyzer/network/script.h"
#include "transforms/agents/passes.h"
#include "transforms/image/passes.h"

#include <weft/vector/packing.h>

enum {
  PIXEL_BYTES = 2,
  LANES = 16,
  PIXELS_OF_WORK = 64,
  GUESSED_REACH = 1,
  LONGEST_REACH = 1 << 12,
  OWN_STACK = 1024
};

struct margin {
  int64_t above, below;
};

struct modeller {
  struct arena *arena;
  struct subgraph *subgraph;
  int64_t width, batch;
  int64_t height; /* INT64_MAX for a proof */
  int pixel_bytes;
  int *first_channels; /* by stream */
  int64_t *ring_rows;  /* by agent */
};

static bool is_endless(const struct modeller *modeller) {
  return modeller->height == INT64_MAX;
}

/* ---- Reach, as libweft will find it ---- */

static int64_t rows_or_guess(struct subgraph *subgraph, const struct node *scalar, int divisor) {
  if (is_constant(scalar) && scalar->integer >= 0 && scalar->integer <= LONGEST_REACH)
    return scalar->integer / divisor;
  subgraph->network->guesses_sizes = true;
  return GUESSED_REACH;
}

static struct margin reach_of_steps(struct subgraph *subgraph, const struct node *node) {
  enum { TOP_ROW = 0007, BOTTOM_ROW = 0700 };
  const int mask = neighbour_mask(node, MORPHOLOGY_NEIGHBOURS); /* all ones, if it is not known */
  const int64_t rows = rows_or_guess(subgraph, input(node, MORPHOLOGY_COUNT), 1);
  subgraph->network->guesses_sizes |= mask <= 0;
  return (struct margin){mask & TOP_ROW ? rows : 0, mask & BOTTOM_ROW ? rows : 0};
}

static struct margin reach_of_library(struct subgraph *subgraph, const struct node *node) {
  if (has_form(node, FORM_MORPHOLOGY))
    return reach_of_steps(subgraph, node);
  const int64_t rows = has_form(node, FORM_CONVOLUTION) ? rows_or_guess(subgraph, input(node, 2), 2)
                                                        : has_form(node, FORM_MEDIAN);
  return (struct margin){rows, rows};
}

static void widen(struct margin *line, struct margin step, int64_t down) {
  line->above = greater(line->above, step.above + greater(-down, 0));
  line->below = greater(line->below, step.below + greater(down, 0));
}

static void pass_reach_back(struct subgraph *subgraph, const struct row_step *step,
                            struct margin own, struct margin *lines) {
  if (step->kind == ROW_KERNEL) {
    EACH (tap, step->kernel->taps)
      widen(&lines[step->inputs.items[tap->input]], own, tap->down);
    return;
  }
  const struct margin reach =
      step->kind == ROW_LIBRARY ? reach_of_library(subgraph, step->node) : (struct margin){0};
  EACH (line, step->inputs) {
    widen(&lines[*line], own, -reach.above);
    widen(&lines[*line], own, reach.below);
  }
}

static void find_reach(const struct modeller *modeller, int number) {
  struct subgraph *subgraph = modeller->subgraph;
  const struct agent *agent = &subgraph->agents.items[number];
  struct weft_agent_pace *pace = &subgraph->agent_paces[number];
  struct margin *lines = NEW_ARRAY(modeller->arena, struct margin, agent->stage.line_count);
  struct margin widest = {0};
  pace->parts = agent->parts;
  for (size_t index = agent->stage.steps.count; index--;) {
    const struct row_step *step = &agent->stage.steps.items[index];
    struct margin own = {0};
    for (int line = step->line; line < step->line + step->line_count; line++)
      widen(&own, lines[line], 0);
    pass_reach_back(subgraph, step, own, lines);
    widen(&widest, own, 0);
    modeller->ring_rows[number] += step->line_count * modeller->batch;
    if (step->kind == ROW_RECEIVE) {
      subgraph->stream_paces[step->stream->number].above = own.above;
      subgraph->stream_paces[step->stream->number].below = own.below;
    }
  }
  pace->reach = widest.above + widest.below;
  modeller->ring_rows[number] += pace->reach;
}

/* ---- Scripts ---- */

struct scribe {
  const struct modeller *modeller;
  const struct agent *agent;
  int part;
  struct script script;
  size_t loop; /* the first move that repeats */
  double work; /* since the last move */
};

static int64_t row_bytes(const struct modeller *modeller, int stream) {
  const int reach = modeller->subgraph->streams.items[stream]->packed_reach;
  const int bytes = modeller->pixel_bytes;
  return bytes *
         (reach < 0
              ? modeller->width
              : weft_packing(modeller->width, reach, 8 * bytes, LANES * PIXEL_BYTES / bytes).width);
}

/* Rows in a row on one channel are the same bytes as one transfer. */
static void add_row(struct scribe *scribe, const struct row_step *step, int from, int to) {
  const struct modeller *modeller = scribe->modeller;
  const struct weft_stream_pace *stream = &modeller->subgraph->stream_paces[step->stream->number];
  const struct move move = {step->kind == ROW_SEND ? MOVE_WRITE : MOVE_READ,
                            .next = (int)scribe->script.count + 1,
                            .other = SCRIPT_END,
                            .place = step->node->place,
                            .channel =
                                modeller->first_channels[step->stream->number] + to +
                                from * modeller->subgraph->agent_paces[stream->receiver].parts,
                            .size = row_bytes(modeller, step->stream->number),
                            .work = scribe->work};
  scribe->work = 0;
  struct move *last =
      scribe->script.count > scribe->loop ? &scribe->script.items[scribe->script.count - 1] : NULL;
  if (is_endless(modeller) && last && last->channel == move.channel &&
      last->size < modeller->batch * move.size)
    last->size += move.size;
  else
    APPEND(modeller->arena, &scribe->script, move);
}

/* The round up to `row`, of the block from `first` up to `end`. */
static void add_transfers(struct scribe *scribe, const struct row_step *step, int64_t first,
                          int64_t end, int64_t row) {
  const struct subgraph *subgraph = scribe->modeller->subgraph;
  const struct weft_stream_pace *stream = &subgraph->stream_paces[step->stream->number];
  const struct weft_agent_pace *receiver = &subgraph->agent_paces[stream->receiver];
  const bool sends = step->kind == ROW_SEND;
  const int64_t lead = sends ? 0 : stream->below;
  const int64_t least = greater(first - (sends ? 0 : stream->above), 0);
  const int64_t height = scribe->modeller->height, stop = lesser(lesser(row, end) + lead, height);
  for (row = greater(row - scribe->modeller->batch + lead, least); row < stop; row++) {
    const int borrower = weft_borrower_of_row(receiver, stream, row, height);
    if (sends)
      add_row(scribe, step, scribe->part, weft_owner_of_row(receiver, row));
    else
      add_row(scribe, step, weft_owner_of_row(&subgraph->agent_paces[stream->sender], row),
              scribe->part);
    if (sends && borrower >= 0)
      add_row(scribe, step, scribe->part, borrower);
  }
}

static double pixel_work_of(const struct agent *agent) {
  return (double)agent->cost / PIXELS_OF_WORK;
}

/* An agent's receives come first, and its sends last. */
static void add_rounds(struct scribe *scribe, int64_t first, int64_t end, int64_t from,
                       int64_t to) {
  const struct modeller *modeller = scribe->modeller;
  for (int64_t row = from + modeller->batch; row <= to; row += modeller->batch) {
    const int64_t rows = greater(lesser(row, end) - greater(row - modeller->batch, first), 0);
    EACH (step, scribe->agent->stage.steps)
      if (step->kind == ROW_RECEIVE)
        add_transfers(scribe, step, first, end, row);
    scribe->work += pixel_work_of(scribe->agent) * (double)(rows * modeller->width);
    EACH (step, scribe->agent->stage.steps)
      if (step->kind == ROW_SEND)
        add_transfers(scribe, step, first, end, row);
  }
}

static int64_t early_rows(const struct modeller *modeller, int number) {
  return (modeller->subgraph->agent_paces[number].reach / modeller->batch + 1) * modeller->batch;
}

/* After so many rows, it and all its peers are dealt the same again. */
static int64_t cycle_of(const struct modeller *modeller, int number) {
  const struct subgraph *subgraph = modeller->subgraph;
  int64_t cycle = modeller->batch;
  for (size_t index = 0; index < subgraph->streams.count; index++) {
    const struct weft_stream_pace *stream = &subgraph->stream_paces[index];
    if (stream->sender == number || stream->receiver == number)
      cycle = greater(cycle, weft_cycle_of(subgraph->agent_paces, stream));
  }
  return cycle;
}

/* The top of the image makes the first cycle differ, and the second stands for all the rest. */
static const struct script *write_endless_script(const struct modeller *modeller, int number,
                                                 int part) {
  const struct weft_agent_pace *pace = &modeller->subgraph->agent_paces[number];
  const int64_t cycle = cycle_of(modeller, number);
  const int64_t early = early_rows(modeller, number);
  struct scribe scribe = {modeller, &modeller->subgraph->agents.items[number], .part = part};
  for (int64_t start = 0; start <= cycle; start += cycle) {
    scribe.loop = scribe.script.count;
    if (pace->parts == 1)
      add_rounds(&scribe, 0, INT64_MAX, start ? start : -early, start + cycle);
    for (int64_t first = start + part * pace->block; pace->parts > 1 && first < start + cycle;
         first += pace->parts * pace->block)
      add_rounds(&scribe, first, first + pace->block, first - early, first + pace->block);
  }
  if (scribe.script.count)
    scribe.script.items[scribe.script.count - 1].next = (int)scribe.loop;
  return arena_copy(modeller->arena, &scribe.script, sizeof scribe.script);
}

/* With no FIFO to fill, libweft gives each part one block. */
static const struct script *write_whole_script(const struct modeller *modeller, int number,
                                               int part) {
  const struct weft_agent_pace *pace = &modeller->subgraph->agent_paces[number];
  const int64_t height = modeller->height;
  const int64_t block = pace->parts > 1 && modeller->subgraph->streams.count
                            ? pace->block
                            : (height + pace->parts - 1) / pace->parts;
  struct scribe scribe = {modeller, &modeller->subgraph->agents.items[number], .part = part};
  for (int64_t first = part * block; first < height; first += pace->parts * block) {
    const int64_t end = lesser(first + block, height);
    add_rounds(&scribe, first, end, first - early_rows(modeller, number),
               end + modeller->batch - 1);
  }
  if (scribe.script.count)
    scribe.script.items[scribe.script.count - 1].next = SCRIPT_END;
  scribe.script.last_work = scribe.work;
  return arena_copy(modeller->arena, &scribe.script, sizeof scribe.script);
}

/* ---- The network ---- */

static const char *name_among(struct arena *arena, const char *name, int index, int count) {
  return count > 1 ? format(arena, "%s_%d", name, index) : name;
}

static struct place place_of(const struct agent *agent) {
  EACH (step, agent->stage.steps)
    if (!is_source(step))
      return step->node->place;
  return (struct place){0};
}

/* Its line buffers count as its stack. */
static void add_processes(const struct modeller *modeller, int number) {
  struct arena *arena = modeller->arena;
  const struct agent *agent = &modeller->subgraph->agents.items[number];
  const int64_t bytes = OWN_STACK + modeller->ring_rows[number] * modeller->width * PIXEL_BYTES;
  const struct process_kind *kind = NEW(arena, struct process_kind, agent->name,
                                        .conduct = NEW(arena, struct conduct, .stack_size = bytes));
  for (int part = 0; part < agent->parts; part++)
    APPEND(arena, &modeller->subgraph->network->processes,
           (struct process){
               name_among(arena, agent->name, part, agent->parts), kind, place_of(agent),
               (is_endless(modeller) ? write_endless_script : write_whole_script)(modeller, number,
                                                                                  part),
               .load = (is_endless(modeller) ? agent->cost : pixel_work_of(agent)) / agent->parts});
}

static void add_channels(const struct modeller *modeller, int number, const int *first_processes) {
  const struct subgraph *subgraph = modeller->subgraph;
  const struct weft_stream_pace *pace = &subgraph->stream_paces[number];
  const int readers = subgraph->agent_paces[pace->receiver].parts;
  const int count = subgraph->agent_paces[pace->sender].parts * readers;
  modeller->first_channels[number] = (int)subgraph->network->channels.count;
  for (int index = 0; index < count; index++)
    APPEND(
        modeller->arena, &subgraph->network->channels,
        (struct channel){
            name_among(modeller->arena, subgraph->streams.items[number]->name, index, count),
            place_of(&subgraph->agents.items[pace->sender]),
            lesser(weft_rows_between(subgraph->agent_paces, pace, index / readers, index % readers),
                   modeller->height) *
                row_bytes(modeller, number),
            .writer = first_processes[pace->sender] + index / readers,
            .reader = first_processes[pace->receiver] + index % readers});
}

static void build_model(struct arena *arena, struct subgraph *subgraph, int width, int64_t height,
                        int pixel_bytes) {
  const int agent_count = (int)subgraph->agents.count, stream_count = (int)subgraph->streams.count;
  const struct modeller modeller = {arena,
                                    subgraph,
                                    width,
                                    weft_batch_of_agents(width),
                                    height,
                                    pixel_bytes,
                                    NEW_ARRAY(arena, int, stream_count),
                                    NEW_ARRAY(arena, int64_t, agent_count)};
  int *first_processes = NEW_ARRAY(arena, int, agent_count + 1);
  subgraph->agent_paces = NEW_ARRAY(arena, struct weft_agent_pace, agent_count);
  subgraph->stream_paces = NEW_ARRAY(arena, struct weft_stream_pace, stream_count);
  EACH (stream, subgraph->streams)
    subgraph->stream_paces[(*stream)->number] =
        (struct weft_stream_pace){.sender = (*stream)->sender, .receiver = (*stream)->receiver};
  subgraph->network = new_scripted_network(arena, NULL, subgraph->stage->members.items[0]->place);
  subgraph->network->line_width = width;
  subgraph->network->subgraph = subgraph;
  for (int number = 0; number < agent_count; number++) {
    find_reach(&modeller, number);
    first_processes[number + 1] = first_processes[number] + subgraph->agents.items[number].parts;
  }
  weft_set_paces(subgraph->agent_paces, agent_count, subgraph->stream_paces, stream_count,
                 modeller.batch);
  for (int number = 0; number < stream_count; number++)
    add_channels(&modeller, number, first_processes);
  for (int number = 0; number < agent_count; number++)
    add_processes(&modeller, number);
}

void model_subgraph(struct arena *arena, struct subgraph *subgraph, int width) {
  build_model(arena, subgraph, width, INT64_MAX, PIXEL_BYTES);
}

struct network *model_frame(struct arena *arena, const struct subgraph *subgraph,
                            struct frame_size size) {
  struct subgraph *copy = arena_copy(arena, subgraph, sizeof *subgraph);
  build_model(arena, copy, size.width, size.height, (size.bits + 7) / 8);
  return copy->network;
}
