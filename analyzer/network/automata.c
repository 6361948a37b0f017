#include "analyzer/network/automata.h"

#include "analyzer/network/builder.h"

#include <string.h>

enum { MEMORY_LIMIT = 96 << 20, STEP_LIMIT = 60 << 20, WHOLE_LIMIT = 50000 };

/* The frames, the stack and the memory follow. */
struct snapshot {
  int64_t process, frame_count, stack_count, piece_count;
};

struct message {
  int number;
  struct pieces_of_memory pieces;
};

/* All that is forgotten when a doubt is sharpened. */
struct generation {
  struct arena arena;
  struct machine machine;
  struct actions actions;
  struct messages messages;
  struct map by_state, by_options, by_message, by_bytes, read, wholes;
  struct action **firsts, **ends;
  struct text bytes;
  size_t memory;
};

struct automata {
  struct network *network;
  struct world *world;
  struct generation now;
  long earlier_work;
};

/* ---- Snapshots ---- */

static const struct text *freeze(struct generation *now) {
  const struct machine *machine = &now->machine;
  const struct pieces_of_memory *pieces = &machine->memory.pieces;
  const struct snapshot head = {machine->process, (int64_t)machine->frames.count,
                                (int64_t)machine->stack.count, (int64_t)pieces->count};
  now->bytes.length = 0;
  text_append(&now->bytes, (const char *)&head, sizeof head);
  text_append(&now->bytes, (const char *)machine->frames.items,
              machine->frames.count * sizeof(struct call_frame));
  if (machine->stack.count)
    text_append(&now->bytes, (const char *)machine->stack.items,
                machine->stack.count * sizeof(struct datum));
  if (pieces->count)
    text_append(&now->bytes, (const char *)pieces->items, pieces->count * sizeof *pieces->items);
  return &now->bytes;
}

static void reset_machine(struct machine *machine, int process) {
  machine->frames.count = machine->stack.count = machine->memory.pieces.count = 0;
  machine->process = process;
  machine->halt = HALT_NOT_YET;
}

static void thaw(struct machine *machine, const struct snapshot *snapshot) {
  const struct call_frame *frames = (const void *)(snapshot + 1);
  const struct datum *stack = (const void *)(frames + snapshot->frame_count);
  const struct piece_of_memory *pieces = (const void *)(stack + snapshot->stack_count);
  reset_machine(machine, (int)snapshot->process);
  for (int64_t index = 0; index < snapshot->frame_count; index++)
    APPEND(machine->arena, &machine->frames, frames[index]);
  for (int64_t index = 0; index < snapshot->stack_count; index++)
    push_datum(machine, stack[index]);
  for (int64_t index = 0; index < snapshot->piece_count; index++)
    APPEND(machine->arena, &machine->memory.pieces, pieces[index]);
  machine->at = frames[snapshot->frame_count - 1].next - 1;
}

/* ---- Messages ---- */

static const struct message *message_of(struct automata *automata, struct pieces_of_memory pieces) {
  struct generation *now = &automata->now;
  const size_t size = pieces.count * sizeof *pieces.items;
  if (!size)
    return NULL;
  void **slot = map_slot(&now->arena, &now->by_bytes, pieces.items, size);
  if (*slot)
    return *slot;
  pieces.items = arena_copy(&now->arena, pieces.items, size);
  now->memory += size;
  *slot = NEW(&now->arena, struct message, (int)now->messages.count + 1, pieces);
  APPEND(&now->arena, &now->messages, *slot);
  return *slot;
}

/* Adds those of the bytes that lie in a range to the machine's scratch, counting on from there. */
static void gather_bytes(struct machine *machine, const struct pieces_of_memory *pieces,
                         int64_t from, int64_t to) {
  struct pieces_of_memory *all = &machine->scratch;
  int64_t position = 0;
  machine->steps_left -= (long)pieces->count;
  EACH (each, *pieces) {
    const int64_t start = position, origin = each->extent.from - start;
    position += each->extent.to - each->extent.from;
    if (position <= from || start >= to)
      continue;
    const struct piece_of_memory piece =
        clipped(*each, (int32_t)(origin + (from > start ? from : start)),
                (int32_t)(origin + (to < position ? to : position)));
    const int32_t end = all->count ? all->items[all->count - 1].extent.to : 0;
    APPEND(machine->arena, all,
           (struct piece_of_memory){{0, end, end + piece.extent.to - piece.extent.from},
                                    .datum = piece.datum});
  }
}

static const struct message *part_of_message(struct automata *automata,
                                             const struct pieces_of_memory *pieces, int64_t from,
                                             int64_t to) {
  automata->now.machine.scratch.count = 0;
  gather_bytes(&automata->now.machine, pieces, from, to);
  return message_of(automata, automata->now.machine.scratch);
}

const struct message *primer_of(struct automata *automata, int channel) {
  return part_of_message(automata, &automata->world->primers.items[channel], 0, NO_END);
}

const struct message *join_messages(struct automata *automata, const struct message *first,
                                    const struct message *second) {
  struct machine *machine = &automata->now.machine;
  if (!first || !second)
    return first ? first : second;
  machine->scratch.count = 0;
  gather_bytes(machine, &first->pieces, 0, NO_END);
  gather_bytes(machine, &second->pieces, 0, NO_END);
  return message_of(automata, machine->scratch);
}

const struct message *split_message(struct automata *automata, const struct message **message,
                                    int64_t size) {
  const struct message *whole = *message;
  if (!whole)
    return NULL;
  *message = part_of_message(automata, &whole->pieces, size, NO_END);
  return part_of_message(automata, &whole->pieces, 0, size);
}

int number_of_message(const struct message *message) {
  return message ? message->number : 0;
}

const struct message *message_numbered(const struct automata *automata, int number) {
  return number ? automata->now.messages.items[number - 1] : NULL;
}

int byte_of_message(const struct message *message, int64_t position) {
  EACH (piece, message->pieces)
    if (position < piece->extent.to) {
      const struct datum byte = clipped(*piece, (int32_t)position, (int32_t)position + 1).datum;
      return byte.kind == DATUM_NUMBER || byte.kind == DATUM_ZEROS ? (uint8_t)byte.bits : -1;
    }
  return -1;
}

bool carries_values(const struct automata *automata, int channel) {
  const int doubt = doubt_of_channel(automata->world, channel);
  return automata->world->doubts.items[doubt].level;
}

struct messages messages_read(const struct automata *automata, int channel, int64_t size) {
  const int64_t key[] = {channel, size};
  const struct messages *messages = map_find(&automata->now.read, key, sizeof key);
  return messages ? *messages : (struct messages){0};
}

static void note_read(struct generation *now, const struct action *read,
                      const struct message *message) {
  const int64_t key[] = {read->channel, read->size, message->number};
  void **seen = map_slot(&now->arena, &now->read, key, sizeof key);
  void **list = map_slot(&now->arena, &now->read, key, 2 * sizeof *key);
  *list = *list ? *list : NEW(&now->arena, struct messages, 0);
  if (!*seen)
    APPEND(&now->arena, (struct messages *)*list, message);
  *seen = now;
}

/* ---- Actions ---- */

static struct action *add_action(struct generation *now, struct action pattern) {
  pattern.number = (int)now->actions.count;
  pattern.process = now->machine.process;
  struct action *action = arena_copy(&now->arena, &pattern, sizeof pattern);
  APPEND(&now->arena, &now->actions, action);
  now->memory += sizeof pattern;
  return action;
}

static struct action *last_action(struct generation *now, enum action_kind kind) {
  struct action **slot = &now->ends[2 * now->machine.process + (kind == ACTION_EXIT)];
  return *slot ? *slot : (*slot = add_action(now, (struct action){.kind = kind}));
}

static struct action *unknown_action(struct generation *now, int doubt) {
  struct action *action =
      add_action(now, (struct action){.kind = ACTION_UNKNOWN, .place = now->machine.at->place});
  APPEND(&now->arena, &action->doubts, (struct placed_doubt){doubt, action->place});
  return action;
}

/* A transfer whose size stays unknown is any number of single bytes. */
static bool is_open_ended(const struct machine *machine) {
  if (machine->halt != HALT_READ && machine->halt != HALT_WRITE)
    return false;
  const struct datum *arguments = arguments_of_call(machine).items;
  return arguments[0].kind == DATUM_CHANNEL && doubt_in(arguments[2]) != NO_DOUBT &&
         !can_sharpen(machine->world, doubt_in(arguments[2]));
}

static struct action *transfer(struct automata *automata) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const bool repeats = is_open_ended(machine);
  const struct datum channel = arguments[0], size = repeats ? known_number(1) : arguments[2];
  if (channel.kind != DATUM_CHANNEL || size.kind != DATUM_NUMBER || (uint64_t)size.bits >= NO_END) {
    const int doubt = doubt_in(channel.kind == DATUM_CHANNEL ? size : channel);
    return unknown_action(now, doubt == NO_DOUBT ? final_doubt(automata->world, machine->at->place,
                                                               "a null channel, or a huge size")
                                                 : doubt);
  }
  const struct text *bytes = freeze(now);
  void **slot = map_slot(&now->arena, &now->by_state, bytes->bytes, bytes->length);
  if (*slot)
    return *slot;
  now->memory += bytes->length;
  struct action pattern = {.kind = machine->halt == HALT_READ ? ACTION_READ : ACTION_WRITE,
                           .place = machine->at->place,
                           .channel = channel.tag,
                           .size = size.bits,
                           .snapshot = arena_copy(&now->arena, bytes->bytes, bytes->length)};
  if (pattern.kind == ACTION_WRITE && size.bits && carries_values(automata, channel.tag))
    pattern.message =
        message_of(automata, load_bytes(machine, &now->arena, repeats ? arguments[2] : arguments[1],
                                        size.bits));
  return *slot = add_action(now, pattern);
}

/* NULL if it has failed an assertion, which is taken not to happen. */
static struct action *action_at_rest(struct automata *automata) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  const struct program *program = automata->world->conducts->bounder.effects->program;
  switch (now->memory > MEMORY_LIMIT ? HALT_TIRED : machine->halt) {
  case HALT_RETURNED:
    return last_action(now, ACTION_END);
  case HALT_EXITED:
    return find_system_function(program, machine->callee)->habits & HABIT_ACTS
               ? last_action(now, ACTION_EXIT)
               : NULL;
  case HALT_READ:
  case HALT_WRITE:
    return transfer(automata);
  case HALT_STUCK:
    return unknown_action(now, machine->doubt);
  case HALT_OPEN:
    return unknown_action(
        now, final_doubt(automata->world, machine->at->place, "a network inside a process"));
  default:
    return unknown_action(now, NO_DOUBT);
  }
}

/* The ways from one transfer to the next. */
struct search {
  struct arena arena;
  struct map forks;
  struct {
    LIST(const struct snapshot *);
  } pending;
  struct action choice;
};

/* False if it has been at this fork before. */
static bool fork_machine(struct generation *now, struct search *search) {
  struct machine *machine = &now->machine;
  const struct text *bytes = freeze(now);
  void **seen = map_slot(&search->arena, &search->forks, bytes->bytes, bytes->length);
  void **noted = map_slot(&search->arena, &search->forks, &machine->doubt, sizeof machine->doubt);
  if (!*noted)
    APPEND(&search->arena, &search->choice.doubts,
           (struct placed_doubt){machine->doubt, machine->at->place});
  *noted = search;
  if (*seen)
    return false;
  *seen = search;
  machine->steps_left -= (long)bytes->length / 4;
  if (machine->halt == HALT_FORK)
    APPEND(&search->arena, &search->pending,
           arena_copy(&search->arena, bytes->bytes, bytes->length));
  return true;
}

static struct action *choice_among(struct generation *now, const struct action *found) {
  if (found->options.count == 1)
    return found->options.items[0];
  now->bytes.length = 0;
  text_print(&now->bytes, "%d:", now->machine.process);
  EACH (option, found->options)
    text_print(&now->bytes, " %d", (*option)->number);
  EACH (doubt, found->doubts)
    text_print(&now->bytes, ",%d", doubt->doubt);
  void **slot = map_slot(&now->arena, &now->by_options, now->bytes.bytes, now->bytes.length);
  if (*slot)
    return *slot;
  struct action *choice =
      add_action(now, (struct action){.kind = ACTION_CHOOSE, .place = now->machine.at->place});
  EACH (option, found->options)
    APPEND(&now->arena, &choice->options, *option);
  EACH (doubt, found->doubts)
    APPEND(&now->arena, &choice->doubts, *doubt);
  choice->place = choice->doubts.count ? choice->doubts.items[0].place : choice->place;
  return *slot = choice;
}

/* DOL's calls give the length. */
static void end_transfer(struct automata *automata, const struct message *message,
                         bool is_complete) {
  struct machine *machine = &automata->now.machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const struct datum size = arguments[2];
  const bool has_size = size.kind == DATUM_NUMBER;
  if (machine->halt == HALT_READ && message)
    store_bytes(machine, arguments[1], size.bits, &message->pieces);
  else if (machine->halt == HALT_READ)
    fill_bytes(machine, arguments[1], has_size ? size.bits : -1,
               unknown_datum(has_size ? doubt_of_channel(automata->world, arguments[0].tag)
                                      : doubt_in(size)));
  finish_call(machine, automata->network->block ? known_number(is_complete) : size);
}

/* Running out of steps ends the whole search. */
static void add_option(struct search *search, struct action *action) {
  if (action && action->kind == ACTION_UNKNOWN && action->doubts.items[0].doubt == NO_DOUBT)
    search->pending.count = search->choice.options.count = 0;
  if (action && !CONTAINS(search->choice.options, action))
    APPEND(&search->arena, &search->choice.options, action);
}

/* Until it comes to rest, or to a fork that it has been at. */
static void follow_way(struct automata *automata, struct search *search) {
  struct machine *machine = &automata->now.machine;
  for (run_machine(machine); machine->steps_left >= 0; run_machine(machine)) {
    const bool is_transfer = is_open_ended(machine);
    if (is_transfer)
      machine->doubt = doubt_in(arguments_of_call(machine).items[2]);
    else if (machine->halt != HALT_FORK)
      break;
    if (!fork_machine(&automata->now, search))
      return;
    if (is_transfer) {
      add_option(search, action_at_rest(automata));
      end_transfer(automata, NULL, true);
    }
  }
  machine->halt = machine->steps_left < 0 ? HALT_TIRED : machine->halt;
  add_option(search, action_at_rest(automata));
}

/* Runs on from the machine's state, both ways at each fork. */
static struct action *advance(struct automata *automata) {
  struct generation *now = &automata->now;
  struct search search = {0};
  for (follow_way(automata, &search); search.pending.count; follow_way(automata, &search)) {
    thaw(&now->machine, search.pending.items[--search.pending.count]);
    take_branch(&now->machine, false);
  }
  struct action *result = choice_among(now, &search.choice);
  arena_free(&search.arena);
  return result;
}

struct action *first_action(struct automata *automata, int process) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  const struct process *instance = &automata->network->processes.items[process];
  const struct function *function = instance->kind->function;
  const struct data *arguments = &automata->world->arguments.items[process];
  if (now->firsts[process])
    return now->firsts[process];
  reset_machine(machine, process);
  machine->at = &(struct instruction){.place = instance->place};
  if (!function) {
    stop_at_doubt(machine, final_doubt(automata->world, instance->place,
                                       "a process whose source is out of sight"));
  } else if (automata->network->block) {
    enter_function(machine, function, arguments);
  } else {
    push_datum(machine, address_of_function(automata->world, function));
    push_datum(machine, arguments->items[0]);
    start_routine(machine, routine_of_dol(automata->world, true));
  }
  return now->firsts[process] = advance(automata);
}

static struct action *resume(struct automata *automata, const struct action *action,
                             const struct message *message, bool is_complete) {
  struct machine *machine = &automata->now.machine;
  thaw(machine, action->snapshot);
  machine->halt = action->kind == ACTION_READ ? HALT_READ : HALT_WRITE;
  if (is_complete && is_open_ended(machine))
    machine->frames.items[machine->frames.count - 1].next--;
  else
    end_transfer(automata, message, is_complete);
  return advance(automata);
}

struct action *action_after(struct automata *automata, struct action *action,
                            const struct message *message) {
  struct generation *now = &automata->now;
  if (!message)
    return action->next ? action->next : (action->next = resume(automata, action, NULL, true));
  const int key[] = {action->number, message->number};
  void **slot = map_slot(&now->arena, &now->by_message, key, sizeof key);
  note_read(now, action, message);
  return *slot ? *slot : (*slot = resume(automata, action, message, true));
}

struct action *action_at_end(struct automata *automata, struct action *read) {
  struct generation *now = &automata->now;
  now->machine.process = read->process;
  if (!automata->network->block)
    return last_action(now, ACTION_END);
  return read->at_end ? read->at_end : (read->at_end = resume(automata, read, NULL, false));
}

/* ---- Whole automata ---- */

static void reach(struct arena *arena, struct actions *all, struct map *seen,
                  struct action *action) {
  void **slot = map_address_slot(arena, seen, action);
  if (!*slot)
    APPEND(arena, all, action);
  *slot = action;
}

static const struct actions *find_whole(struct automata *automata, int process) {
  struct arena *arena = &automata->now.arena;
  struct actions *all = NEW(arena, struct actions, 0);
  struct map seen = {0};
  reach(arena, all, &seen, first_action(automata, process));
  for (size_t index = 0; index < all->count && index < WHOLE_LIMIT; index++) {
    struct action *action = all->items[index];
    const bool reads = action->kind == ACTION_READ;
    const struct messages messages =
        reads ? messages_read(automata, action->channel, action->size) : (struct messages){0};
    EACH (option, action->options)
      reach(arena, all, &seen, *option);
    EACH (message, messages)
      reach(arena, all, &seen, action_after(automata, action, *message));
    if ((reads && !messages.count) || action->kind == ACTION_WRITE)
      reach(arena, all, &seen, action_after(automata, action, NULL));
    if (reads && action->size)
      reach(arena, all, &seen, action_at_end(automata, action));
  }
  return all->count <= WHOLE_LIMIT ? all : NULL;
}

const struct actions *whole_automaton(struct automata *automata, int process) {
  return REMEMBERED(&automata->now.arena, &automata->now.wholes,
                    &automata->network->processes.items[process], find_whole(automata, process));
}

/* ---- Lifetime ---- */

struct action *action_numbered(const struct automata *automata, int number) {
  return automata->now.actions.items[number];
}

int count_actions(const struct automata *automata) {
  return (int)automata->now.actions.count;
}

long work_of_automata(const struct automata *automata) {
  return automata->earlier_work + STEP_LIMIT - automata->now.machine.steps_left;
}

static void start_generation(struct automata *automata) {
  struct generation *now = &automata->now;
  const size_t count = automata->network->processes.count;
  *now = (struct generation){.machine = {automata->world, &now->arena,
                                         .memory.under = &automata->world->built,
                                         .steps_left = STEP_LIMIT},
                             .bytes.arena = &now->arena};
  now->firsts = NEW_ARRAY(&now->arena, struct action *, count + 1);
  now->ends = NEW_ARRAY(&now->arena, struct action *, 2 * count + 1);
}

struct automata *open_automata(struct network *network) {
  struct automata *automata =
      NEW(network->world->arena, struct automata, network, .world = network->world);
  start_generation(automata);
  return automata;
}

void renew_automata(struct automata *automata) {
  automata->earlier_work = work_of_automata(automata);
  close_automata(automata);
  rerun_block(automata->world);
  start_generation(automata);
}

void close_automata(struct automata *automata) {
  arena_free(&automata->now.arena);
}
