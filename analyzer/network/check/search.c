/* No step of a Kahn process can keep another from its step, or change where that leads. So if any
 * order of the steps reaches a deadlock, all do, and one order is enough: each process runs until
 * it waits, and choices are made only when nothing else can happen. The processes take turns at
 * choosing, so none is put off for ever. A run is safe only once it has ended or come back to a
 * state that it was in, exactly. */
#include "analyzer/network/check/search.h"

#include <string.h>

enum { TURN_LENGTH = 256, CHOICE_WORK = 50, MEMORY_LIMIT = 96 << 20 };

struct progress {
  int32_t action, remaining;
};

struct fifo {
  int32_t fill, message;
};

/* A state that waits for a choice, and how it was first reached. */
struct junction {
  const void *state;
  const struct junction *earlier;
  struct action *option;
};

struct junctions {
  LIST(struct junction);
};

struct explorer {
  struct arena *arena, scratch;
  const struct network *network;
  struct automata *automata;
  const int64_t *capacities;
  long work_limit;
  int process_count;
  bool *carries;
  struct process_numbers *inputs, *outputs; /* the channels of each process */

  /* The state, in one block: */
  int32_t *chooser;
  struct progress *processes;
  struct fifo *fifos;
  size_t size;

  void *landmark; /* an earlier state */
  int *marks, *queue;
  struct map visited;
  size_t memory, trace_length;
  int suspect; /* a member of a circle of waits that may yet be stopped, or NOBODY */
  bool has_exited;
  struct exploration result;
};

bool is_final_action(const struct action *action) {
  return action->kind == ACTION_END || action->kind == ACTION_EXIT;
}

bool is_choice_to_go_on(const struct action *choice) {
  int count = 0;
  EACH (option, choice->options)
    count += !is_final_action(*option);
  return count <= 1;
}

static struct action *action_of(const struct explorer *explorer, int process) {
  return action_numbered(explorer->automata, explorer->processes[process].action);
}

static const int32_t STOPPED = -1;

static bool has_ended(const struct explorer *explorer, int process) {
  return process < 0 || explorer->processes[process].action == STOPPED;
}

static bool is_over(const struct explorer *explorer) {
  return explorer->has_exited || explorer->result.end != ENDS_SAFELY;
}

/* ---- Steps ---- */

static void end_process(struct explorer *explorer, int process) {
  explorer->processes[process] = (struct progress){STOPPED, 0};
  EACH (channel, explorer->inputs[process])
    explorer->fifos[*channel] = (struct fifo){0};
}

/* A write's bytes join the queue at once; the count says how many of them are in the FIFO. */
static void begin_action(struct explorer *explorer, int process, const struct action *action) {
  explorer->processes[process] = (struct progress){action->number, (int32_t)action->size};
  explorer->has_exited |= action->kind == ACTION_EXIT;
  explorer->result.cuts_short |= explorer->has_exited;
  if (action->kind == ACTION_END)
    end_process(explorer, process);
  if (action->kind == ACTION_UNKNOWN && !is_over(explorer)) {
    explorer->result.end = action->doubts.items[0].doubt < 0 ? ENDS_TIRED : ENDS_UNKNOWN;
    explorer->result.unknown = action;
  }
  if (!action->message ||
      has_ended(explorer, explorer->network->channels.items[action->channel].reader))
    return;
  int32_t *queue = &explorer->fifos[action->channel].message;
  *queue = number_of_message(join_messages(
      explorer->automata, message_numbered(explorer->automata, *queue), action->message));
}

static struct transfer transfer_of(const struct action *action, bool met_end) {
  return (struct transfer){action->process, action->channel, action->kind == ACTION_WRITE,
                           met_end,         action->size,    action->place};
}

static void record(struct explorer *explorer, const struct action *action, bool met_end) {
  struct transfers *trace = &explorer->result.trace;
  const size_t length = explorer->trace_length;
  explorer->result.transfer_count++;
  if (length && trace->count == 2 * length) {
    memmove(trace->items, trace->items + length, length * sizeof *trace->items);
    trace->count = length;
  }
  if (length)
    APPEND(explorer->arena, trace, transfer_of(action, met_end));
}

static struct action *complete_read(struct explorer *explorer, struct action *read) {
  int32_t *number = &explorer->fifos[read->channel].message;
  if (!explorer->carries[read->channel])
    return action_after(explorer->automata, read, NULL);
  const struct message *queue = message_numbered(explorer->automata, *number);
  const struct message *message = split_message(explorer->automata, &queue, read->size);
  *number = number_of_message(queue);
  return action_after(explorer->automata, read, message);
}

/* While both ends are at work on a channel, any number of bytes can pass through it. */
static bool hand_over(struct explorer *explorer, const struct action *write, int reader) {
  const struct action *read = action_of(explorer, reader);
  int32_t *unsent = &explorer->processes[write->process].remaining;
  int32_t *wanted = &explorer->processes[reader].remaining;
  const int32_t lacking = *wanted - explorer->fifos[write->channel].fill;
  const int32_t count = lacking < *unsent ? lacking : *unsent;
  if (read->kind != ACTION_READ || read->channel != write->channel || count <= 0)
    return false;
  *unsent -= count;
  *wanted -= count;
  return true;
}

/* Moves what bytes it can. False if nothing changes. */
static bool step(struct explorer *explorer, int process) {
  struct action *action = has_ended(explorer, process) ? NULL : action_of(explorer, process);
  if (!action || action->kind > ACTION_WRITE)
    return false;
  const struct channel *channel = &explorer->network->channels.items[action->channel];
  const bool writes = action->kind == ACTION_WRITE;
  const bool is_alone = has_ended(explorer, writes ? channel->reader : channel->writer);
  int32_t *remaining = &explorer->processes[process].remaining;
  struct fifo *fifo = &explorer->fifos[action->channel];
  const bool has_passed = writes && !is_alone && hand_over(explorer, action, channel->reader);
  const int64_t room = writes ? explorer->capacities[action->channel] - fifo->fill : fifo->fill;
  const int32_t moved = writes && is_alone ? 0 : room < *remaining ? (int32_t)room : *remaining;
  fifo->fill += writes ? moved : -moved;
  *remaining -= moved;
  if (*remaining && !is_alone)
    return moved || has_passed;
  const bool met_end = *remaining && !writes;
  record(explorer, action, met_end);
  if (met_end)
    fifo->message = 0;
  begin_action(explorer, process,
               met_end  ? action_at_end(explorer->automata, action)
               : writes ? action_after(explorer->automata, action, NULL)
                        : complete_read(explorer, action));
  return true;
}

static bool give_turns(struct explorer *explorer) {
  bool has_moved = false;
  for (int process = 0; process < explorer->process_count; process++) {
    int count = 0;
    while (count < TURN_LENGTH && !is_over(explorer) && step(explorer, process))
      count++;
    has_moved |= count;
    explorer->result.work += count + 1;
  }
  if (explorer->result.work > explorer->work_limit && !is_over(explorer))
    explorer->result.end = ENDS_TIRED;
  return has_moved;
}

/* Until nothing moves, or what moves goes round in a circle; Brent's method finds that. */
static void run_without_choices(struct explorer *explorer) {
  for (long turn = 1; !is_over(explorer) && give_turns(explorer); turn++) {
    if (turn > 4 && !memcmp(explorer->landmark, explorer->chooser, explorer->size))
      return;
    if (turn >= 4 && !(turn & (turn - 1)))
      memcpy(explorer->landmark, explorer->chooser, explorer->size);
  }
}

/* ---- Stopping, as the runtime does it ---- */

static bool has_effects(const struct explorer *explorer, int process) {
  return !(explorer->network->processes.items[process].kind->traits & WEFT_NO_EFFECTS) ||
         !explorer->outputs[process].count;
}

static void mark_needed(const struct explorer *explorer) {
  int count = 0;
  for (int process = 0; process < explorer->process_count; process++) {
    explorer->marks[process] = !has_ended(explorer, process) && has_effects(explorer, process);
    if (explorer->marks[process])
      explorer->queue[count++] = process;
  }
  while (count) {
    const int reader = explorer->queue[--count];
    EACH (channel, explorer->inputs[reader]) {
      const int writer = explorer->network->channels.items[*channel].writer;
      if (!has_ended(explorer, writer) && !explorer->marks[writer]++)
        explorer->queue[count++] = writer;
    }
  }
}

static bool stop_unneeded(struct explorer *explorer) {
  bool is_cut_off = false;
  mark_needed(explorer);
  EACH (channel, explorer->network->channels)
    is_cut_off |= !has_ended(explorer, channel->writer) && !explorer->marks[channel->writer] &&
                  has_ended(explorer, channel->reader);
  for (int process = 0; is_cut_off && process < explorer->process_count; process++)
    if (!explorer->marks[process])
      end_process(explorer, process);
  explorer->result.cuts_short |= is_cut_off;
  return is_cut_off;
}

/* ---- Deadlock ---- */

/* The process that this one cannot go on without, or NOBODY. */
static int awaited_by(const struct explorer *explorer, int process) {
  const struct action *action = has_ended(explorer, process) ? NULL : action_of(explorer, process);
  if (!action || action->kind > ACTION_WRITE || !explorer->processes[process].remaining)
    return NOBODY;
  const struct channel *channel = &explorer->network->channels.items[action->channel];
  const bool writes = action->kind == ACTION_WRITE;
  const int other = writes ? channel->reader : channel->writer;
  const int64_t stuck_at = writes ? explorer->capacities[action->channel] : 0;
  return explorer->fifos[action->channel].fill == stuck_at && !has_ended(explorer, other) ? other
                                                                                          : NOBODY;
}

static void note_deadlock(struct explorer *explorer, int member) {
  struct exploration *result = &explorer->result;
  result->end = ENDS_IN_DEADLOCK;
  memset(explorer->marks, 0, (size_t)explorer->process_count * sizeof *explorer->marks);
  for (; !explorer->marks[member]++; member = awaited_by(explorer, member))
    APPEND(explorer->arena, &result->cycle, transfer_of(action_of(explorer, member), false));
  for (int process = 0; process < explorer->process_count; process++)
    if (!explorer->marks[process] && awaited_by(explorer, process) != NOBODY)
      APPEND(explorer->arena, &result->waiting, transfer_of(action_of(explorer, process), false));
}

static bool circle_has_effects(const struct explorer *explorer, int member) {
  int process = member;
  while (!has_effects(explorer, process) && awaited_by(explorer, process) != member)
    process = awaited_by(explorer, process);
  return has_effects(explorer, process);
}

static bool awaits_output(const struct explorer *explorer, int process, int writer) {
  while (process != writer && action_of(explorer, process)->kind == ACTION_READ)
    process = awaited_by(explorer, process);
  return process == writer;
}

/* While choices remain, a circle without effects may yet be stopped, unless a process with effects
 * waits for its output. If one waits only for it to read, the circle is a suspect. */
static void find_deadlock(struct explorer *explorer, bool has_choices) {
  memset(explorer->marks, 0, (size_t)explorer->process_count * sizeof *explorer->marks);
  for (int start = 0; start < explorer->process_count; start++) {
    int process = has_choices && !has_effects(explorer, start) ? NOBODY : start;
    for (; process != NOBODY && !explorer->marks[process]; process = awaited_by(explorer, process))
      explorer->marks[process] = start + 1;
    if (process == NOBODY || explorer->marks[process] != start + 1)
      continue;
    if (!has_choices || circle_has_effects(explorer, process) ||
        awaits_output(explorer, start, process)) {
      note_deadlock(explorer, process);
      return;
    }
    explorer->suspect = process;
  }
}

/* Returns whether a process is to choose. */
static bool settle(struct explorer *explorer) {
  explorer->suspect = NOBODY;
  do
    run_without_choices(explorer);
  while (!is_over(explorer) && stop_unneeded(explorer));
  bool has_choices = false;
  for (int count = 0; count < explorer->process_count && !has_choices; count++) {
    *explorer->chooser =
        (*explorer->chooser + explorer->process_count - 1) % explorer->process_count;
    has_choices = !has_ended(explorer, *explorer->chooser) &&
                  action_of(explorer, *explorer->chooser)->options.count;
  }
  explorer->result.work += CHOICE_WORK + (long)explorer->size / 2;
  if (!is_over(explorer))
    find_deadlock(explorer, has_choices);
  return has_choices && !is_over(explorer);
}

/* ---- The search ---- */

static bool start_run(struct explorer *explorer) {
  const struct network *network = explorer->network;
  memset(explorer->chooser, 0, explorer->size);
  explorer->has_exited = false;
  for (int channel = 0; channel < (int)network->channels.count; channel++)
    explorer->fifos[channel] = (struct fifo){
        (int32_t)network->channels.items[channel].primed,
        explorer->carries[channel] ? number_of_message(primer_of(explorer->automata, channel)) : 0};
  for (int process = 0; process < explorer->process_count; process++)
    begin_action(explorer, process, first_action(explorer->automata, process));
  return settle(explorer);
}

static bool choose(struct explorer *explorer, const struct action *option) {
  begin_action(explorer, option->process, option);
  return settle(explorer);
}

/* The others may go on for ever, and then it is never stopped. */
static void accuse_suspect(struct explorer *explorer) {
  note_deadlock(explorer, explorer->suspect);
  explorer->result.may_dissolve = true;
}

/* Runs in which nothing finishes early come first: they show a deadlock with the fewest ifs. */
static void branch_out(struct explorer *explorer, const struct junction *earlier,
                       struct junctions pending[2]) {
  struct arena *arena = &explorer->scratch;
  void **slot = map_slot(arena, &explorer->visited, explorer->chooser, explorer->size);
  if (*slot && explorer->suspect != NOBODY)
    accuse_suspect(explorer);
  if (*slot)
    return;
  *slot = explorer;
  explorer->memory += explorer->size + sizeof(struct junction[4]);
  if (explorer->memory > MEMORY_LIMIT)
    explorer->result.end = ENDS_TIRED;
  const struct actions options = action_of(explorer, *explorer->chooser)->options;
  for (size_t index = options.count; index--;)
    APPEND(arena, &pending[is_final_action(options.items[index])],
           (struct junction){map_key(slot), earlier, options.items[index]});
}

/* Returns the last choice of a run that ends badly. */
static const struct junction *search(struct explorer *explorer) {
  struct junctions pending[2] = {0};
  const struct junction *last = NULL;
  for (bool has_choices = start_run(explorer); explorer->result.end == ENDS_SAFELY;) {
    if (has_choices)
      branch_out(explorer, last, pending);
    struct junctions *next = &pending[!pending[0].count];
    if (!next->count || explorer->result.end != ENDS_SAFELY)
      break;
    last = arena_copy(&explorer->scratch, &next->items[--next->count], sizeof *last);
    memcpy(explorer->chooser, last->state, explorer->size);
    explorer->has_exited = false;
    has_choices = choose(explorer, last->option);
  }
  return last;
}

static void note_choices(struct explorer *explorer, const struct junction *last) {
  struct exploration *result = &explorer->result;
  for (const struct junction *junction = last; junction; junction = junction->earlier)
    APPEND(explorer->arena, &result->choices, (struct choice_made){0});
  size_t index = result->choices.count;
  for (const struct junction *junction = last; junction; junction = junction->earlier) {
    memcpy(explorer->chooser, junction->state, explorer->size);
    result->choices.items[--index] =
        (struct choice_made){action_of(explorer, *explorer->chooser), junction->option};
  }
}

static void replay(struct explorer *explorer, size_t trace_length) {
  struct exploration *result = &explorer->result;
  *result = (struct exploration){.choices = result->choices};
  explorer->trace_length = trace_length;
  start_run(explorer);
  EACH (made, result->choices)
    choose(explorer, made->option);
  if (!is_over(explorer))
    accuse_suspect(explorer);
  if (result->trace.count > trace_length) {
    result->trace.items += result->trace.count - trace_length;
    result->trace.count = result->trace.capacity = trace_length;
  }
}

static void lay_out(struct explorer *explorer) {
  const struct network *network = explorer->network;
  struct arena *arena = &explorer->scratch;
  const size_t processes = network->processes.count, channels = network->channels.count;
  explorer->size =
      sizeof(int32_t) + processes * sizeof(struct progress) + channels * sizeof(struct fifo);
  explorer->chooser = arena_allocate(arena, explorer->size);
  explorer->processes = (struct progress *)(explorer->chooser + 1);
  explorer->fifos = (struct fifo *)(explorer->processes + processes);
  explorer->landmark = arena_allocate(arena, explorer->size);
  explorer->marks = NEW_ARRAY(arena, int, processes);
  explorer->queue = NEW_ARRAY(arena, int, processes);
  explorer->inputs = NEW_ARRAY(arena, struct process_numbers, processes);
  explorer->outputs = NEW_ARRAY(arena, struct process_numbers, processes);
  explorer->carries = NEW_ARRAY(arena, bool, channels);
  for (int number = 0; number < (int)channels; number++) {
    const struct channel *channel = &network->channels.items[number];
    explorer->carries[number] = carries_values(explorer->automata, number);
    if (channel->reader >= 0)
      APPEND(arena, &explorer->inputs[channel->reader], number);
    if (channel->writer >= 0)
      APPEND(arena, &explorer->outputs[channel->writer], number);
  }
}

struct exploration explore_network(struct arena *arena, const struct network *network,
                                   struct automata *automata, const int64_t *capacities,
                                   size_t trace_length, long work_limit) {
  struct explorer explorer = {arena,
                              .network = network,
                              .automata = automata,
                              .capacities = capacities,
                              .work_limit = work_limit,
                              .process_count = (int)network->processes.count};
  lay_out(&explorer);
  const struct junction *last = search(&explorer);
  if (explorer.result.end == ENDS_IN_DEADLOCK || explorer.result.end == ENDS_UNKNOWN)
    note_choices(&explorer, last);
  if (explorer.result.end == ENDS_IN_DEADLOCK && trace_length)
    replay(&explorer, trace_length);
  arena_free(&explorer.scratch);
  return explorer.result;
}
