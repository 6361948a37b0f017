#include "analyzer/network/automata.h"

#include "analyzer/network/automata/generation.h"

enum { STEP_LIMIT = 60 << 20, WHOLE_LIMIT = 50000 };

struct action *first_action(struct automata *automata, int process) {
  struct generation *now = &automata->now;
  struct machine *machine = &now->machine;
  const struct process *instance = &automata->network->processes.items[process];

  if (now->firsts[process])
    return now->firsts[process];
  reset_machine(machine, process);
  if (instance->script)
    return now->firsts[process] = follow_script(automata, instance->script);
  enter_process(machine);
  return now->firsts[process] = advance_machine(automata);
}

static struct action *resume(struct automata *automata, const struct action *action,
                             const struct message *message, bool is_complete) {
  struct machine *machine = &automata->now.machine;
  thaw_machine(machine, action->snapshot);
  machine->halt = action->kind == ACTION_READ ? HALT_READ : HALT_WRITE;
  if (is_complete && is_open_ended(machine))
    machine->frames.items[machine->frames.count - 1].next--;
  else
    end_transfer(automata, message, is_complete);
  return advance_machine(automata);
}

struct action *action_after(struct automata *automata, struct action *action,
                            const struct message *message) {
  struct generation *now = &automata->now;
  if (!message)
    return action->next ? action->next : (action->next = resume(automata, action, NULL, true));
  const int key[] = {action->number, message->number};
  void **slot = map_slot(now->arena, &now->by_message, key, sizeof key);
  if (*slot)
    return *slot;
  note_message_read(now, action, message);
  return *slot = resume(automata, action, message, true);
}

struct action *action_at_end(struct automata *automata, struct action *read) {
  struct generation *now = &automata->now;
  now->machine.process = read->process;
  if (!automata->network->block && !read->at_end)
    return last_action(now, ACTION_END);
  return read->at_end ? read->at_end : (read->at_end = resume(automata, read, NULL, false));
}

/* ---- Whole automata ---- */

struct sequels sequels_of(struct arena *arena, struct automata *automata, struct action *action) {
  const bool reads = action->kind == ACTION_READ, is_open = !automata->now.is_confined;
  const struct messages messages =
      reads && is_open ? messages_read(automata, action->channel, action->size) : action->got;
  struct sequels sequels = {0};
  EACH (option, action->options)
    APPEND(arena, &sequels, (struct sequel){.action = *option});
  EACH (message, messages)
    APPEND(arena, &sequels,
           (struct sequel){action_after(automata, action, *message), *message, false});
  if (action->kind <= ACTION_WRITE && !messages.count && (is_open || action->next))
    APPEND(arena, &sequels, (struct sequel){.action = action_after(automata, action, NULL)});
  if (reads && action->size && (is_open || action->at_end || !automata->network->block))
    APPEND(arena, &sequels, (struct sequel){action_at_end(automata, action), .is_at_end = true});
  if (action->kind <= ACTION_WRITE && !sequels.count) { /* it was stopped here */
    automata->now.machine.process = action->process;
    APPEND(arena, &sequels, (struct sequel){.action = last_action(&automata->now, ACTION_END)});
  }
  return sequels;
}

void confine_automata(struct automata *automata) {
  automata->now.is_confined = true;
}

static void reach(struct arena *arena, struct actions *all, struct map *seen,
                  struct action *action) {
  void **slot = map_address_slot(arena, seen, action);
  if (!*slot)
    APPEND(arena, all, action);
  *slot = action;
}

static const struct actions *find_whole(struct automata *automata, int process) {
  struct arena *arena = automata->arena;
  struct actions *all = NEW(arena, struct actions, 0);
  struct map seen = {0};
  reach(arena, all, &seen, first_action(automata, process));
  for (size_t index = 0; index < all->count && index < WHOLE_LIMIT; index++) {
    const struct sequels sequels = sequels_of(arena, automata, all->items[index]);
    EACH (sequel, sequels)
      reach(arena, all, &seen, sequel->action);
  }
  return all->count <= WHOLE_LIMIT ? all : NULL;
}

const struct actions *whole_automaton(struct automata *automata, int process) {
  return REMEMBERED(automata->arena, &automata->now.wholes,
                    &automata->network->processes.items[process], find_whole(automata, process));
}

const struct actions *actions_so_far(const struct automata *automata, int process) {
  return &automata->now.by_process[process];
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

void begin_search(struct automata *automata, long steps) {
  long *left = &automata->now.machine.steps_left;
  automata->withheld_steps = *left > steps ? *left - steps : 0;
  *left -= automata->withheld_steps;
  automata->stops_at_doubts = automata->world->tactic == TACTIC_FOLLOW;
}

void end_search(struct automata *automata) {
  automata->now.machine.steps_left += automata->withheld_steps;
  automata->stops_at_doubts = false;
}

static void start_generation(struct automata *automata) {
  struct generation *now = &automata->now;
  const size_t count = automata->network->processes.count;
  *now = (struct generation){.arena = automata->arena,
                             .machine = {automata->world, automata->arena,
                                         .memory.under = &automata->world->built,
                                         .steps_left = STEP_LIMIT},
                             .bytes.arena = automata->arena};
  now->by_process = NEW_ARRAY(now->arena, struct actions, count + 1);
  now->firsts = NEW_ARRAY(now->arena, struct action *, count + 1);
  now->ends = NEW_ARRAY(now->arena, struct action *, 2 * count + 1);
}

struct automata *open_automata(struct network *network) {
  struct world *world = network->world;
  struct automata *automata = world->shelved;
  world->shelved = NULL;
  /* Whole automata may have used up its steps or memory. */
  if (automata && automata->network == network && !automata->now.wholes.entries)
    return automata;
  if (automata)
    close_automata(automata);
  automata = NEW(world->arena, struct automata, network, world, .arena = child_arena(world->arena));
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
  arena_free(automata->arena);
}

void shelve_automata(struct automata *automata) {
  automata->world->shelved = automata;
}
