/* Runs a network's block on the machine, to find its processes, their arguments and its channels.
 * Where a branch is not known it takes some way through, so that errors are still found. */
#include "analyzer/network/automata.h"
#include "analyzer/network/block/builder.h"

enum { BLOCK_STEPS = 20 << 20, SAMPLED_TRIPS = 3, PROCESS_LIMIT = 1 << 17, DOL_PROCESS_BYTES = 32 };

void note_obscurity(struct builder *builder, struct obscurity *obscurity, int doubt) {
  struct machine *machine = &builder->machine;
  if (can_sharpen(machine->world, doubt)) {
    stop_at_doubt(machine, doubt);
  } else if (!obscurity->subject) {
    *obscurity = obscurity_of(machine->world, doubt == NO_DOUBT ? PLAIN_DOUBT : doubt);
    obscurity->place = machine->at->place;
  }
}

/* DOL's shape is in its XML. */
static struct obscurity *gravest_obscurity(const struct builder *builder) {
  return builder->network->block ? &builder->network->shape : &builder->network->unchecked;
}

/* ---- Channels ---- */

static void make_room_for_channel(struct builder *builder) {
  struct world *world = builder->machine.world;
  APPEND(world->arena, &world->primers, (struct pieces_of_memory){0});
  APPEND(world->arena, &builder->candidates, (struct candidates_of){0});
}

static void open_channel(struct builder *builder) {
  struct machine *machine = &builder->machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const char *name = text_at(machine->world, arguments[0]);
  const bool is_known = arguments[1].kind == DATUM_NUMBER && arguments[1].bits >= 0;
  for (int index = 0; index < 2; index++)
    if (can_sharpen(machine->world, doubt_in(arguments[index])))
      stop_at_doubt(machine, doubt_in(arguments[index]));
  note_building(builder);
  make_room_for_channel(builder);
  APPEND(machine->arena, &builder->network->channels,
         (struct channel){name ? name : "channel", machine->at->place,
                          is_known ? arguments[1].bits : CAPACITY_UNKNOWN, NOBODY, NOBODY, 0, 0});
  finish_call(machine, (struct datum){.kind = DATUM_CHANNEL,
                                      .tag = (int)builder->network->channels.count - 1});
}

static void prime_channel(struct builder *builder) {
  struct machine *machine = &builder->machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const bool has_size =
      arguments[2].kind == DATUM_NUMBER && (uint64_t)arguments[2].bits < WEFT_CAPACITY_LIMIT;
  if (arguments[0].kind != DATUM_CHANNEL) {
    note_obscurity(builder, gravest_obscurity(builder), doubt_in(arguments[0]));
  } else if (!has_size) {
    builder->network->channels.items[arguments[0].tag].primed++;
    note_obscurity(builder, &builder->network->unchecked, doubt_in(arguments[2]));
  } else {
    struct channel *channel = &builder->network->channels.items[arguments[0].tag];
    const struct pieces_of_memory pieces =
        load_bytes(machine, machine->arena, arguments[1], arguments[2].bits);
    EACH (piece, pieces)
      APPEND(machine->arena, &machine->world->primers.items[arguments[0].tag], *piece);
    channel->primed += arguments[2].bits;
    if (!builder->network->block || !builder->network->processes.count)
      channel->primed_early = channel->primed;
  }
  if (arguments[0].kind == DATUM_CHANNEL)
    note_block_write(builder, arguments[0].tag);
  finish_call(machine, arguments[2]);
}

static void read_in_block(struct builder *builder) {
  struct machine *machine = &builder->machine;
  const struct datum *arguments = arguments_of_call(machine).items;
  const int doubt = doubt_here(machine, "a read outside any process");
  if (arguments[0].kind == DATUM_CHANNEL) {
    builder->candidates.items[arguments[0].tag].block_reads = true;
    note_block_read(builder, arguments[0].tag);
  }
  note_obscurity(builder,
                 arguments[0].kind == DATUM_CHANNEL ? &builder->network->unchecked
                                                    : gravest_obscurity(builder),
                 can_sharpen(machine->world, doubt_in(arguments[0])) ? doubt_in(arguments[0])
                                                                     : doubt);
  fill_bytes(machine, arguments[1], arguments[2].kind == DATUM_NUMBER ? arguments[2].bits : -1,
             unknown_datum(doubt));
  finish_call(machine, unknown_datum(doubt));
}

/* ---- Processes ---- */

static struct datum lasting_thing(struct world *world, const void *key, int64_t detail,
                                  const char *name, int64_t size) {
  const struct thing pattern = {name, world->network->place, size, .depth = LASTING};
  return start_of_thing(world, number_of_thing(world, key, detail, pattern));
}

static struct data copy_arguments(struct machine *machine) {
  const struct data given = arguments_of_call(machine);
  struct data copies = {0};
  for (size_t index = 0; index < given.count; index++) {
    const struct expression *argument = operand(machine->at->expression, index + 1);
    struct datum datum = given.items[index];
    if (is_aggregate(argument->type)) {
      datum = lasting_thing(machine->world, argument, (int64_t)machine->world->arguments.count,
                            "an argument", argument->type->size);
      store_datum(machine, datum, argument->type, given.items[index]);
    }
    APPEND(machine->arena, &copies, datum);
  }
  return copies;
}

static bool is_in(const struct statement *statement, struct place place) {
  return statement->place.file == place.file && statement->place.offset <= place.offset &&
         place.offset < statement->end;
}

bool is_under_off(const struct function *function, struct place place) {
  EACH (statement, function->statements)
    if ((*statement)->marking == MARKING_OFF && is_in(*statement, place))
      return true;
  return function->is_off;
}

/* In a helper that has a network of its own, only that network's block starts processes. Returns
 * whether it has one. */
static bool check_helper(struct builder *builder, const struct function *helper) {
  struct machine *machine = &builder->machine;
  const struct place place = machine->at->place;
  bool has_network = false, is_inner = false;
  EACH (statement, helper->statements) {
    has_network |= (*statement)->is_network;
    is_inner |= (*statement)->is_network && is_in(*statement, place);
  }
  if (is_inner)
    note_obscurity(builder, &builder->network->shape,
                   final_doubt(machine->world, place, "a network that the block's helper runs"));
  else if (has_network)
    diagnose(&builder->diagnostics, SEVERITY_ERROR, place,
             "'%s' has a network of its own, so it cannot start a process for another",
             helper->name);
  return has_network;
}

static void check_call(struct builder *builder, const struct function *process) {
  const struct instruction *at = builder->machine.at;
  if (!callee(at->expression) || at->place.file != process->unit->file)
    diagnose(&builder->diagnostics, SEVERITY_ERROR, at->place,
             "'%s' is a process, so it must be called by its name, and not in a header",
             process->name);
  EACH (function, process->unit->functions) {
    if (!is_in((*function)->body, at->place))
      continue;
    const bool is_checked = builder->machine.frames.count > 1 && check_helper(builder, *function);
    if (!is_checked && is_under_off(*function, at->place))
      diagnose(&builder->diagnostics, SEVERITY_ERROR, at->place,
               "a network reaches this call, but '#pragma weft off' keeps it from starting the "
               "process '%s'; move the call or remove the pragma",
               process->name);
  }
}

static void add_process(struct builder *builder) {
  struct machine *machine = &builder->machine;
  struct network *network = builder->network;
  const struct function *function = machine->callee;
  const struct process_kind *kind =
      REMEMBERED(machine->arena, &builder->kinds, function,
                 describe_process(machine->world->conducts, function->name, function, false));
  void **is_checked = map_address_slot(machine->arena, &builder->checked, machine->at);
  if (!*is_checked)
    check_call(builder, function);
  *is_checked = builder;
  note_building(builder);
  APPEND(machine->arena, &machine->world->arguments, copy_arguments(machine));
  APPEND(machine->arena, &network->processes,
         (struct process){.name = kind->name, .kind = kind, .place = machine->at->place});
  stake_claims(builder, (int)network->processes.count - 1);
  finish_call(machine, known_number(0));
  if (network->processes.count > PROCESS_LIMIT)
    machine->steps_left = 0;
}

/* ---- Running ---- */

/* A loop's test leaves to just after the jump back. */
static bool is_loop_test(const struct instruction *branch) {
  const struct instruction *last = branch - branch->position + branch->target - 1;
  return last->opcode == OPCODE_JUMP && last->target <= branch->position;
}

static void sample_branch(struct builder *builder) {
  struct machine *machine = &builder->machine;
  void **slot = map_address_slot(machine->arena, &builder->forks, machine->at);
  int *count = *slot ? *slot : (*slot = NEW(machine->arena, int, 0));
  note_obscurity(builder, gravest_obscurity(builder), machine->doubt);
  const bool is_choice = !is_loop_test(machine->at), is_early = ++*count <= SAMPLED_TRIPS;
  if (!is_choice)
    note_open_loop(builder);
  builder->guesses += is_choice && *count == 1;
  take_branch(machine, is_early != (is_choice && builder->prefers_else));
}

/* False if it must start again. */
static bool run_to_end(struct builder *builder) {
  static void (*const handlers[HALT_PROCESS + 1])(struct builder *) = {[HALT_FORK] = sample_branch,
                                                                       [HALT_READ] = read_in_block,
                                                                       [HALT_WRITE] = prime_channel,
                                                                       [HALT_OPEN] = open_channel,
                                                                       [HALT_PROCESS] =
                                                                           add_process};
  struct machine *machine = &builder->machine;
  for (run_machine(machine); handlers[machine->halt]; run_machine(machine))
    handlers[machine->halt](builder);
  if (machine->halt == HALT_STUCK && sharpen(machine->world, machine->doubt))
    return false;
  if (machine->halt == HALT_STUCK)
    note_obscurity(builder, gravest_obscurity(builder), machine->doubt);
  if (machine->halt == HALT_TIRED)
    note_obscurity(builder, gravest_obscurity(builder),
                   doubt_here(machine, "more steps than Weft follows"));
  return true;
}

/* What a pointer parameter leads to is unknown, but it is the same wherever it is passed on. */
static bool run_block(struct builder *builder) {
  struct machine *machine = &builder->machine;
  const struct network *network = builder->network;
  machine->at = routine_of_block(machine->world, network->function, network->block);
  start_routine(machine, machine->at);
  EACH (each, network->function->parameters) {
    const struct variable *parameter = *each;
    const struct thing pattern = {parameter->name, parameter->place,   -1,
                                  LASTING,         .is_foreign = true, .aliases = ALIASES_OUTER};
    if (parameter->type->kind == TYPE_POINTER && !is_channel(parameter->type))
      store_datum(machine, address_of_variable(machine, parameter), parameter->type,
                  start_of_thing(machine->world,
                                 number_of_thing(machine->world, parameter, LASTING, pattern)));
  }
  return run_to_end(builder);
}

static bool initialize_dol_process(struct builder *builder, int number) {
  struct machine *machine = &builder->machine;
  const struct process *process = &builder->network->processes.items[number];
  const struct datum self = lasting_thing(machine->world, process, 0, "p", DOL_PROCESS_BYTES);
  const struct datum state = lasting_thing(machine->world, process, 1, "p->local", -1);
  struct data arguments = {0};
  APPEND(machine->arena, &arguments, self);
  APPEND(machine->arena, &machine->world->arguments, arguments);
  machine->initialized = number;
  machine->at = routine_of_dol(machine->world, false);
  store_datum(machine, self, address_type, state);
  fill_bytes(machine, state, -1, (struct datum){.kind = DATUM_ZEROS});
  store_datum(machine, detach_flag(machine), int_type, known_number(0));
  if (!process->kind->init || !process->kind->function) {
    note_obscurity(builder, &builder->network->unchecked,
                   final_doubt(machine->world, process->place, "code that Weft cannot read as C"));
    return true;
  }
  machine->halt = HALT_NOT_YET;
  machine->frames.count = machine->stack.count = 0;
  push_datum(machine, address_of_function(machine->world, process->kind->init));
  push_datum(machine, self);
  start_routine(machine, machine->at);
  return run_to_end(builder);
}

static bool run_inits(struct builder *builder) {
  const struct network *network = builder->network;
  for (size_t channel = 0; channel < network->channels.count; channel++) {
    network->channels.items[channel].primed = 0;
    make_room_for_channel(builder);
  }
  for (int process = 0; process < (int)network->processes.count; process++)
    if (!initialize_dol_process(builder, process))
      return false;
  builder->machine.halt = HALT_NOT_YET;
  for (int process = 0; process < (int)network->processes.count; process++)
    stake_claims(builder, process);
  return builder->machine.halt != HALT_STUCK ||
         !sharpen(builder->machine.world, builder->machine.doubt);
}

struct builder run_builder(struct world *world, bool prefers_else) {
  struct network *const original = world->network;
  for (;;) {
    struct network *network = arena_copy(world->arena, original, sizeof *network);
    if (network->block)
      network->processes = (__typeof__(network->processes)){0},
      network->channels = (__typeof__(network->channels)){0};
    network->objects = (__typeof__(network->objects)){0};
    world->network = network;
    world->arguments.count = world->primers.count = 0;
    struct builder builder = {{world, world->arena, THE_BLOCK, .memory.under = &world->initial,
                               .steps_left = BLOCK_STEPS, .watch = watch_block},
                              network,
                              .diagnostics.arena = world->arena,
                              .prefers_else = prefers_else};
    const bool is_done = (network->block ? run_block : run_inits)(&builder);
    world->network = original;
    world->built = builder.machine.memory;
    report_unmarked(&builder);
    if (is_done)
      return builder;
  }
}

void rerun_block(struct world *world) {
  if (world->shelved) /* their states are of the old run */
    close_automata(world->shelved);
  world->shelved = NULL;
  run_builder(world, false);
}
