/* No step of a Kahn process can keep another from its step, or change where that leads. So if any
 * order of the steps reaches a deadlock, all do, and one order is enough: each process runs until
 * it waits, and choices are made only when nothing else can happen. The processes take turns at
 * choosing, so none is put off for ever. A run is safe only once it has ended or come back to a
 * state that it was in, exactly. */
#include "analyzer/network/check/searcher.h"

#include <string.h>

enum { CHOICE_WORK = 50, MEMORY_LIMIT = 96 << 20 };

/* A state that waits for a choice, and how it was first reached. */
struct junction {
  const void *state;
  const struct junction *earlier;
  struct action *option;
};

struct junctions {
  LIST(struct junction);
};

/* Returns whether a process is to choose. */
static bool settle(struct searcher *searcher) {
  searcher->suspect = NOBODY;
  run_until_choices(searcher);
  bool has_choices = false;
  for (int count = 0; count < searcher->process_count && !has_choices; count++) {
    *searcher->chooser =
        (*searcher->chooser + searcher->process_count - 1) % searcher->process_count;
    has_choices = !has_ended(searcher, *searcher->chooser) &&
                  action_of(searcher, *searcher->chooser)->options.count;
  }
  searcher->result.work += CHOICE_WORK + (long)searcher->size / 2;
  if (!is_over(searcher))
    find_deadlock(searcher, has_choices);
  return has_choices && !is_over(searcher);
}

static bool start_run(struct searcher *searcher) {
  const struct network *network = searcher->network;
  memset(searcher->chooser, 0, searcher->size);
  searcher->has_exited = false;
  for (int channel = 0; channel < (int)network->channels.count; channel++)
    searcher->fifos[channel] = (struct fifo){
        (int32_t)network->channels.items[channel].primed,
        searcher->carries[channel] ? number_of_message(primer_of(searcher->automata, channel)) : 0};
  for (int process = 0; process < searcher->process_count; process++)
    begin_action(searcher, process, first_action(searcher->automata, process));
  return settle(searcher);
}

static bool choose(struct searcher *searcher, const struct action *option) {
  begin_action(searcher, option->process, option);
  return settle(searcher);
}

/* Runs in which nothing finishes early come first: they show a deadlock with the fewest ifs. */
static void branch_out(struct searcher *searcher, const struct junction *earlier,
                       struct junctions pending[2]) {
  struct arena *arena = &searcher->scratch;
  void **slot = map_slot(arena, &searcher->visited, searcher->chooser, searcher->size);
  if (*slot && searcher->suspect != NOBODY)
    accuse_suspect(searcher);
  if (*slot)
    return;
  *slot = searcher;
  searcher->memory += searcher->size + sizeof(struct junction[4]);
  if (searcher->memory > MEMORY_LIMIT)
    searcher->result.end = ENDS_TIRED;
  const struct actions options = action_of(searcher, *searcher->chooser)->options;
  for (size_t index = options.count; index--;)
    APPEND(arena, &pending[is_final_action(options.items[index])],
           (struct junction){map_key(slot), earlier, options.items[index]});
}

/* Returns the last choice of a run that ends badly. */
static const struct junction *search(struct searcher *searcher) {
  struct junctions pending[2] = {0};
  const struct junction *last = NULL;
  for (bool has_choices = start_run(searcher); searcher->result.end == ENDS_SAFELY;) {
    if (has_choices)
      branch_out(searcher, last, pending);
    struct junctions *next = &pending[!pending[0].count];
    if (!next->count || searcher->result.end != ENDS_SAFELY)
      break;
    last = arena_copy(&searcher->scratch, &next->items[--next->count], sizeof *last);
    memcpy(searcher->chooser, last->state, searcher->size);
    searcher->has_exited = false;
    has_choices = choose(searcher, last->option);
  }
  return last;
}

static void note_choices(struct searcher *searcher, const struct junction *last) {
  struct search_result *result = &searcher->result;
  for (const struct junction *junction = last; junction; junction = junction->earlier)
    APPEND(searcher->arena, &result->choices, (struct choice_made){0});
  size_t index = result->choices.count;
  for (const struct junction *junction = last; junction; junction = junction->earlier) {
    memcpy(searcher->chooser, junction->state, searcher->size);
    result->choices.items[--index] =
        (struct choice_made){action_of(searcher, *searcher->chooser), junction->option};
  }
}

static void replay(struct searcher *searcher, size_t trace_length) {
  struct search_result *result = &searcher->result;
  *result = (struct search_result){.choices = result->choices};
  searcher->trace_length = trace_length;
  start_run(searcher);
  EACH (made, result->choices)
    choose(searcher, made->option);
  if (!is_over(searcher))
    accuse_suspect(searcher);
  if (result->trace.count > trace_length) {
    result->trace.items += result->trace.count - trace_length;
    result->trace.count = result->trace.capacity = trace_length;
  }
}

static void lay_out(struct searcher *searcher) {
  const struct network *network = searcher->network;
  struct arena *arena = &searcher->scratch;
  const size_t processes = network->processes.count, channels = network->channels.count;
  searcher->size =
      sizeof(int32_t) + processes * sizeof(struct progress) + channels * sizeof(struct fifo);
  searcher->chooser = arena_allocate(arena, searcher->size);
  searcher->processes = (struct progress *)(searcher->chooser + 1);
  searcher->fifos = (struct fifo *)(searcher->processes + processes);
  searcher->landmark = arena_allocate(arena, searcher->size);
  searcher->marks = NEW_ARRAY(arena, int, processes);
  searcher->channels = channels_by_process(arena, network);
  searcher->stopper = new_stopper(arena, network, searcher->channels);
  searcher->carries = NEW_ARRAY(arena, bool, channels);
  for (int number = 0; number < (int)channels; number++)
    searcher->carries[number] = carries_values(searcher->automata, number);
}

struct search_result search_for_deadlock(struct arena *arena, const struct network *network,
                                         struct automata *automata, const int64_t *capacities,
                                         size_t trace_length, long work_limit) {
  struct searcher searcher = {arena,
                              .network = network,
                              .automata = automata,
                              .capacities = capacities,
                              .work_limit = work_limit,
                              .process_count = (int)network->processes.count};
  lay_out(&searcher);
  const struct junction *last = search(&searcher);
  if (searcher.result.end == ENDS_IN_DEADLOCK || searcher.result.end == ENDS_UNKNOWN)
    note_choices(&searcher, last);
  if (searcher.result.end == ENDS_IN_DEADLOCK && trace_length)
    replay(&searcher, trace_length);
  arena_free(&searcher.scratch);
  return searcher.result;
}
