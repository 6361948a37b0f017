/* Makes an agent of each share of a chain, and a stream for each line that another agent reads. A
 * stream has one reader, so a line with several is sent several times, or to a
 * replication agent. */
#include "transforms/agents/passes.h"

struct line_wiring {
  struct indices readers; /* the later shares that read it */
  struct streams streams; /* to each of those, once they are sent */
  int own;                /* its number in the agent that is being made, */
  int owner;              /* if this is one more than that agent's number */
};

struct wirer {
  struct arena *arena;
  const struct chain *chain;
  struct subgraph *subgraph;
  struct line_wiring *lines;
  int spare_cores;
};

static int latest_number(const struct wirer *wirer) {
  return (int)wirer->subgraph->agents.count - 1;
}

static struct agent *latest(const struct wirer *wirer) {
  return &wirer->subgraph->agents.items[latest_number(wirer)];
}

static bool is_owned(const struct wirer *wirer, int line) {
  return wirer->lines[line].owner == latest_number(wirer) + 1;
}

/* The step has the stage's lines, and is added with the agent's. */
static void add_step(struct wirer *wirer, struct row_step step, int cost) {
  struct agent *agent = latest(wirer);
  const struct indices inputs = step.inputs;
  step.inputs = (struct indices){0};
  EACH (line, inputs)
    APPEND(wirer->arena, &step.inputs, wirer->lines[*line].own);
  for (int index = 0; index < step.line_count; index++) {
    wirer->lines[step.line + index].own = agent->stage.line_count + index;
    wirer->lines[step.line + index].owner = latest_number(wirer) + 1;
  }
  step.line = agent->stage.line_count;
  step.repeats = 0;
  agent->stage.line_count += step.line_count;
  agent->cost += cost;
  APPEND(wirer->arena, &agent->stage.steps, step);
}

/* ---- Streams ---- */

static struct stream *send_line(struct wirer *wirer, int line) {
  const struct row_step *maker = wirer->chain->makers[line];
  struct stream *stream = NEW(wirer->arena, struct stream, (int)wirer->subgraph->streams.count,
                              latest_number(wirer), .packed_reach = packed_reach_of(maker));
  APPEND(wirer->arena, &wirer->subgraph->streams, stream);
  add_step(wirer,
           (struct row_step){ROW_SEND, maker->node, .inputs = {&line, 1, 1}, .stream = stream},
           cost_of_transfer(maker));
  return stream;
}

static void receive_line(struct wirer *wirer, int line, struct stream *stream) {
  const struct row_step *maker = wirer->chain->makers[line];
  stream->receiver = latest_number(wirer);
  add_step(
      wirer,
      (struct row_step){ROW_RECEIVE, maker->node, .line = line, .line_count = 1, .stream = stream},
      cost_of_transfer(maker));
}

static void send_to_readers(struct wirer *wirer, int line) {
  struct line_wiring *wiring = &wirer->lines[line];
  while (wiring->streams.count < wiring->readers.count)
    APPEND(wirer->arena, &wiring->streams, send_line(wirer, line));
}

static void add_replicator(struct wirer *wirer, int line, struct stream *stream) {
  APPEND(wirer->arena, &wirer->subgraph->agents, (struct agent){.parts = 1});
  receive_line(wirer, line, stream);
  send_to_readers(wirer, line);
}

/* ---- Agents ---- */

static void add_inputs(struct wirer *wirer, struct share_of_chain share, int number) {
  const struct chain *chain = wirer->chain;
  for (int position = share.first; position < share.end; position++)
    EACH (line, chain->steps.items[position]->inputs) {
      const struct line_wiring *wiring = &wirer->lines[*line];
      EACH (reader, wiring->readers)
        if (*reader == number && !is_owned(wirer, *line))
          receive_line(wirer, *line, wiring->streams.items[reader - wiring->readers.items]);
    }
}

static void add_work(struct wirer *wirer, const struct row_step *step) {
  EACH (line, step->inputs)
    if (!is_owned(wirer, *line))
      add_step(wirer, *wirer->chain->makers[*line], cost_of_step(wirer->chain->makers[*line]));
  add_step(wirer, *step, cost_of_step(step));
}

static struct indices lines_to_send(const struct wirer *wirer, struct share_of_chain share) {
  struct indices lines = {0};
  for (int position = share.first; position < share.end; position++) {
    const struct row_step *step = wirer->chain->steps.items[position];
    for (int line = step->line; line < step->line + step->line_count; line++)
      if (wirer->lines[line].readers.count)
        APPEND(wirer->arena, &lines, line);
  }
  return lines;
}

static void add_outputs(struct wirer *wirer, struct share_of_chain share, int period) {
  const struct indices lines = lines_to_send(wirer, share);
  struct indices replicated = {0};
  struct streams streams = {0};
  int room = period * share.parts - latest(wirer)->cost;
  EACH (line, lines)
    room -= cost_of_transfer(wirer->chain->makers[*line]);
  EACH (line, lines) {
    const int further = (int)wirer->lines[*line].readers.count - 1;
    const int cost = further * cost_of_transfer(wirer->chain->makers[*line]);
    if (further && (wirer->spare_cores > 0 || cost > room)) {
      wirer->spare_cores--;
      APPEND(wirer->arena, &replicated, *line);
      APPEND(wirer->arena, &streams, send_line(wirer, *line));
    } else {
      room -= cost;
      send_to_readers(wirer, *line);
    }
  }
  for (size_t index = 0; index < replicated.count; index++)
    add_replicator(wirer, replicated.items[index], streams.items[index]);
}

static void find_readers(struct wirer *wirer, struct share_of_chain share, int number) {
  const struct chain *chain = wirer->chain;
  for (int position = share.first; position < share.end; position++)
    EACH (line, chain->steps.items[position]->inputs) {
      struct indices *readers = &wirer->lines[*line].readers;
      if (chain->made_at[*line] >= 0 && chain->made_at[*line] < share.first)
        APPEND_ONCE(wirer->arena, readers, number);
    }
}

struct subgraph *wire_agents(struct arena *arena, const struct chain *chain, struct shares shares,
                             struct budget budget) {
  struct wirer wirer = {arena, chain, NEW(arena, struct subgraph, .stage = chain->stage),
                        NEW_ARRAY(arena, struct line_wiring, chain->stage->line_count),
                        .spare_cores = budget.cores};
  EACH (share, shares) {
    find_readers(&wirer, *share, (int)(share - shares.items));
    wirer.spare_cores -= share->parts;
  }
  EACH (share, shares) {
    APPEND(arena, &wirer.subgraph->agents, (struct agent){.parts = share->parts});
    add_inputs(&wirer, *share, (int)(share - shares.items));
    for (int position = share->first; position < share->end; position++)
      add_work(&wirer, chain->steps.items[position]);
    add_outputs(&wirer, *share, budget.period);
  }

  return wirer.subgraph;
}

int count_processes(const struct subgraph *subgraph) {
  int count = 0;
  EACH (agent, subgraph->agents)
    count += agent->parts;
  return count;
}
