/* Runs one process to its next channel call: on the machine, which weighs the code that it skips,
 * or by its script. */
#include "analyzer/network/rehearsal/troupe.h"
#include "analyzer/network/script.h"

enum {
  AFFORDABLE_WORK = 400,
  EXIT_WORK = 4000,
  SILENT_STEPS = 8 << 20,
  WORK_OF_A_CALL = 10,
  GROUND_SETS = 256
};
static const double WORK_OF_A_STEP = 0.25;

static const struct cue NO_CUE = {.kind = WEFT_ANYWHERE};

struct landmark landmark_of(const struct troupe *troupe, struct cue cue) {
  if (cue.kind > WEFT_AT_WRITE)
    return (struct landmark){cue.kind, NULL, 0};
  return (struct landmark){
      cue.kind, cue.channel == ANY_CHANNEL ? NULL : troupe->conduits[cue.channel].stem, cue.size};
}

/* ---- Doubts ---- */

static void **heaviness_of(struct troupe *troupe, int doubt) {
  return map_slot(troupe->arena, troupe->heavy_doubts, &doubt, sizeof doubt);
}

/* True if the rehearsal must then start again. */
static bool try_to_sharpen(struct troupe *troupe, int doubt) {
  struct world *world = troupe->network->world;
  if (can_sharpen(world, doubt) && !*heaviness_of(troupe, doubt))
    troupe->must_restart |= sharpen(world, doubt);
  return troupe->must_restart;
}

/* They are large, so in a large network processes share them. */
static struct grounds *grounds_for(const struct player *player, const struct quiet_code *passage) {
  struct troupe *troupe = player->troupe;
  const intptr_t key[] = {(intptr_t)passage->statement, (intptr_t)passage->expression,
                          (intptr_t)player->machine.frames.count,
                          player->machine.process % GROUND_SETS};
  void **slot = map_slot(troupe->scratch, &troupe->grounds, key, sizeof key);
  return *slot ? *slot : (*slot = NEW(troupe->scratch, struct grounds, 0));
}

static bool weigh_skipped(struct machine *machine, const struct quiet_code *passage, int doubt,
                          bool must) {
  struct player *player = (struct player *)machine;
  if (passage && passage->statement && passage->statement->kind == STATEMENT_IF && !must)
    return false; /* its arms are passages too */
  const struct program *program = analysed_program(machine->world->conducts);
  const struct data arguments = passage ? (struct data){0} : arguments_of_call(machine);
  const struct effort effort =
      passage ? weigh_passage(machine, passage, grounds_for(player, passage))
              : weigh_call(machine, function_definition(program, machine->callee), &arguments);
  const bool is_heavy = effort.work > AFFORDABLE_WORK;
  if (passage && passage->may_exit && effort.work <= EXIT_WORK && !must)
    return false;
  if (is_heavy && doubt != NO_DOUBT)
    *heaviness_of(player->troupe, doubt) = player->troupe->arena;
  if (effort.doubt != doubt)
    try_to_sharpen(player->troupe, effort.doubt);
  player->work += effort.work;
  return true;
}

/* ---- Machines ---- */

static struct cue give_up(struct player *player, int doubt) {
  struct troupe *troupe = player->troupe;
  struct obscurity *failure = &troupe->result.failure;
  troupe->must_restart |= doubt != NO_DOUBT && sharpen(troupe->network->world, doubt);
  *failure = doubt == NO_DOUBT ? (struct obscurity){.subject = "code that is too long to follow"}
                               : obscurity_of(troupe->network->world, doubt);
  failure->place = player->machine.at->place;
  return NO_CUE;
}

static void note_choice(struct player *player, int doubt) {
  struct obscurity *choice = &player->troupe->result.choice;
  if (choice->subject || doubt == NO_DOUBT)
    return;
  *choice = obscurity_of(player->machine.world, doubt);
  choice->place = player->machine.at->place;
}

static bool is_size(struct datum datum) {
  return datum.kind == DATUM_NUMBER && (uint64_t)datum.bits < NO_END;
}

static struct cue transfer_cue(struct player *player) {
  struct troupe *troupe = player->troupe;
  const struct datum *arguments = arguments_of_call(&player->machine).items;
  const bool writes = player->machine.halt == HALT_WRITE;
  struct cue cue = {writes ? WEFT_AT_WRITE : WEFT_AT_READ, arguments[0].tag,
                    .size = arguments[2].bits};
  if (arguments[0].kind != DATUM_CHANNEL) {
    const int doubt = doubt_in(arguments[0]), process = player->machine.process;
    const struct role *role = &troupe->roles[process];
    if (doubt == NO_DOUBT || !(writes ? role->channels->outputs : role->channels->inputs).count)
      return give_up(player, doubt_here(&player->machine, "a channel that Weft cannot follow"));
    try_to_sharpen(troupe, doubt);
    note_choice(player, doubt);
    cue.channel = writes ? choose_channel(troupe, process) : ANY_CHANNEL;
  }
  if (!is_size(arguments[2])) {
    try_to_sharpen(troupe, doubt_in(arguments[2]));
    note_choice(player, doubt_in(arguments[2]));
    cue.size = writes ? choose_size(troupe, cue.channel) : ANY_SIZE;
  }
  return cue;
}

struct cue run_player(struct player *player) {
  struct machine *machine = &player->machine;
  const long before = machine->steps_left;
  run_machine(machine);
  player->troupe->steps += before - machine->steps_left;
  player->work += WORK_OF_A_STEP * (double)(before - machine->steps_left);
  switch (machine->halt) {
  case HALT_READ:
  case HALT_WRITE:
    return transfer_cue(player);
  case HALT_FORK:
    note_choice(player, machine->doubt);
    return try_to_sharpen(player->troupe, machine->doubt) ? NO_CUE
                                                          : (struct cue){.kind = WEFT_AT_START};
  case HALT_RETURNED:
    return (struct cue){.kind = WEFT_AT_END};
  case HALT_EXITED:
    return has_failed_assertion(machine) ? NO_CUE : (struct cue){WEFT_AT_END, .exits = true};
  case HALT_OPEN:
    return give_up(player, doubt_here(machine, "a network inside a process"));
  default:
    return give_up(player, machine->halt == HALT_STUCK ? machine->doubt : NO_DOUBT);
  }
}

#define COPY_LIST(arena, list)                                                                     \
  ((list).capacity = (list).count,                                                                 \
   (list).items =                                                                                  \
       (list).count ? arena_copy(arena, (list).items, (list).count * sizeof *(list).items) : NULL)

struct player copy_player(struct arena *arena, const struct player *player) {
  struct player copy = *player;
  copy.machine.arena = arena;
  copy.machine.scratch = (struct pieces_of_memory){0};
  COPY_LIST(arena, copy.machine.memory.pieces);
  COPY_LIST(arena, copy.machine.stack);
  COPY_LIST(arena, copy.machine.frames);
  return copy;
}

/* ---- Scripts ---- */

static struct cue follow_moves(struct player *player, const struct script *script) {
  struct troupe *troupe = player->troupe;
  const long items = troupe->items ? troupe->items : USUAL_ITEMS;
  while (player->move != SCRIPT_END && script->count) {
    const struct move *move = &script->items[player->move];
    player->work += move->work;
    if (move->kind != MOVE_CHOOSE)
      return (struct cue){move->kind == MOVE_READ ? WEFT_AT_READ : WEFT_AT_WRITE, move->channel,
                          .size = move->size};
    player->move = ++player->trips < items ? move->next : move->other;
    troupe->progress = (double)player->trips / (double)items;
  }
  player->work += script->last_work;
  return (struct cue){.kind = WEFT_AT_END};
}

/* ---- Either ---- */

void start_player(struct troupe *troupe, int process) {
  struct world *world = troupe->network->world;
  const struct process *instance = &troupe->network->processes.items[process];
  struct role *role = &troupe->roles[process];
  role->player = (struct player){
      {world, troupe->props, process, .memory.under = &world->built, .may_skip = weigh_skipped},
      .troupe = troupe};
  role->expected_calls = -1;
  if (instance->script || troupe->network->is_retraced)
    return;
  enter_process(&role->player.machine);
  if (instance->kind->function && troupe->network->block)
    role->expected_calls = weigh_call(&role->player.machine, instance->kind->function,
                                      &world->arguments.items[process])
                               .calls;
}

struct cue next_cue(struct troupe *troupe, int process) {
  struct player *player = &troupe->roles[process].player;
  const struct script *script = troupe->network->processes.items[process].script;
  if (script || troupe->network->is_retraced)
    return script ? follow_moves(player, script) : retrace(troupe, process);
  player->work = WORK_OF_A_CALL;
  player->machine.steps_left = SILENT_STEPS;
  struct cue cue = run_player(player);
  if (cue.kind == WEFT_AT_START)
    cue = choose_way(player);
  if (cue.kind == WEFT_ANYWHERE && !troupe->result.failure.subject)
    troupe->result.failure =
        (struct obscurity){player->machine.at->place, .subject = "code that fails, or never ends"};
  return cue;
}

void finish_cue(struct troupe *troupe, int process, const struct pieces_of_memory *bytes) {
  struct role *role = &troupe->roles[process];
  struct machine *machine = &role->player.machine;
  const struct script *script = troupe->network->processes.items[process].script;
  const bool writes = role->cue.kind == WEFT_AT_WRITE;
  role->player.work = 0;
  if (troupe->network->is_retraced)
    return;
  if (script) {
    const struct move *move = &script->items[role->player.move];
    role->player.move = writes || bytes ? move->next : move->other;
    return;
  }
  const struct datum *arguments = arguments_of_call(machine).items;
  if (bytes)
    store_bytes(machine, arguments[1], role->cue.size, bytes);
  finish_call(machine, troupe->network->block ? known_number(writes || bytes) : arguments[2]);
}
