/* Calls: of the user's functions, of those that the machine knows, and of the rest. */
#include "analyzer/network/machine/machine.h"

#include <limits.h>
#include <stdlib.h>

enum { CALL_DEPTH_LIMIT = 200 };

struct data arguments_of_call(const struct machine *machine) {
  const size_t count = (size_t)machine->at->number;
  return (struct data){machine->stack.items + machine->stack.count - count, count, count};
}

void finish_call(struct machine *machine, struct datum result) {
  machine->stack.count -= (size_t)machine->at->number + 1;
  push_datum(machine, result);
}

const char *text_at(const struct world *world, struct datum pointer) {
  return pointer.kind == DATUM_POINTER && !pointer.bits ? world->things.items[pointer.tag].text
                                                        : NULL;
}

static void enter_function(struct machine *machine, const struct function *function,
                           const struct data *arguments) {
  const struct place place = function->place;
  if (machine->frames.count > CALL_DEPTH_LIMIT)
    stop_at_doubt(machine, final_doubt(machine->world, place, "the depth of this recursion"));
  if (function->is_irregular &&
      conduct_of(machine->world->conducts, function)->habits & HABIT_TALKS)
    stop_at_doubt(machine, final_doubt(machine->world, place, "code that Weft does not model"));
  start_routine(machine, routine_of_function(machine->world, function));
  machine->at = machine->at ? machine->at : routine_of_function(machine->world, function);
  for (size_t index = 0; index < function->parameters.count && index < arguments->count; index++) {
    const struct variable *parameter = function->parameters.items[index];
    store_datum(machine, address_of_variable(machine, parameter), parameter->type,
                arguments->items[index]);
  }
}

void enter_process(struct machine *machine) {
  struct world *world = machine->world;
  const struct process *process = &world->network->processes.items[machine->process];
  const struct function *function = process->kind->function;
  const struct data *arguments = &world->arguments.items[machine->process];
  machine->at = NEW(machine->arena, struct instruction, .place = process->place);
  if (!function) {
    stop_at_doubt(machine, process->kind->declaration
                               ? doubt_of_unseen(world, process->place, process->kind->declaration)
                               : final_doubt(world, process->place,
                                             "a process whose source is out of sight"));
  } else if (world->network->block) {
    enter_function(machine, function, arguments);
  } else {
    push_datum(machine, address_of_function(world, function));
    push_datum(machine, arguments->items[0]);
    start_routine(machine, routine_of_dol(world, true));
  }
}

/* ---- The C library ---- */

/* A process has one thing for each place that allocates, so what was there before is forgotten. */
static struct datum allocate(struct machine *machine, int64_t size, bool is_foreign) {
  const int64_t serial = machine->process >= 0 ? 0 : ++machine->allocations;
  const char *name = format(machine->world->arena, "%s()", machine->callee->name);
  const struct thing pattern = {
      name,    machine->at->place,       -1,
      LASTING, .is_foreign = is_foreign, .namelessness = serial ? INT_MAX : 0};
  struct world *world = machine->world;
  const int thing = number_of_thing(world, machine->at, serial, pattern);
  bool is_again = false;
  EACH (piece, machine->memory.pieces)
    is_again |= piece->extent.object == thing;
  world->things.items[thing].size = serial ? size : -1;
  const struct datum start = start_of_thing(world, thing);
  write_piece(machine->arena, &machine->memory, extent_at(start, -1),
              unknown_datum(world->things.items[thing].unset));
  return is_again ? blurred(start, world->things.items[thing].unset) : start;
}

static int64_t size_in(struct datum datum) {
  return datum.kind == DATUM_NUMBER && datum.bits >= 0 && datum.bits < NO_END ? datum.bits : -1;
}

static struct datum call_malloc(struct machine *machine, const struct datum *arguments) {
  return allocate(machine, size_in(arguments[0]), false);
}

static struct datum call_calloc(struct machine *machine, const struct datum *arguments) {
  const int64_t count = size_in(arguments[0]), size = size_in(arguments[1]);
  const struct datum start = allocate(machine, count < 0 || size < 0 ? -1 : count * size, false);
  fill_bytes(machine, start, -1, (struct datum){.kind = DATUM_ZEROS});
  return start;
}

static struct datum call_free(struct machine *machine, const struct datum *arguments) {
  if (arguments[0].kind != DATUM_POINTER)
    return known_number(0);
  if (machine->watch)
    machine->watch(machine, extent_at(arguments[0], -1), USAGE_ENDS_LIFE, NO_DOUBT);
  forget_thing(&machine->memory, arguments[0].tag);
  return known_number(0);
}

static struct datum call_fclose(struct machine *machine, const struct datum *arguments) {
  call_free(machine, arguments);
  return unknown_datum(doubt_here(machine, "what 'fclose' gives"));
}

static struct datum call_memcpy(struct machine *machine, const struct datum *arguments) {
  copy_bytes(machine, arguments[0], arguments[1], arguments[2]);
  return arguments[0];
}

static struct datum call_memset(struct machine *machine, const struct datum *arguments) {
  const bool is_zero = arguments[1].kind == DATUM_NUMBER && !arguments[1].bits;
  const int64_t size = size_in(arguments[2]);
  fill_bytes(machine, arguments[0], size,
             is_zero && size >= 0 ? (struct datum){.kind = DATUM_ZEROS}
                                  : unknown_datum(doubt_in_or(machine, arguments[size < 0 ? 2 : 1],
                                                              "what this stores")));
  return arguments[0];
}

static struct datum call_abs(struct machine *machine, const struct datum *arguments) {
  (void)machine;
  return arguments[0].kind == DATUM_NUMBER ? known_number(labs(arguments[0].bits)) : arguments[0];
}

static struct datum call_expect(struct machine *machine, const struct datum *arguments) {
  (void)machine;
  return arguments[0];
}

static void call_unknown(struct machine *machine, const struct system_function *known) {
  const struct expression *call = machine->at->expression;
  const struct data arguments = arguments_of_call(machine);
  const char *name = machine->callee ? machine->callee->name : "a function";
  const int doubt = number_of_doubt(
      machine->world, machine->at, 0,
      (struct doubt){.place = machine->at->place,
                     .subject = format(machine->world->arena, "what '%s' gives", name)});
  struct datum result = unknown_datum(doubt);
  if (habits_of_call(machine->world->conducts, call) & HABIT_TALKS)
    stop_at_doubt(machine,
                  machine->callee && !machine->callee->is_from_system
                      ? doubt_of_unseen(machine->world, machine->at->place, machine->callee)
                      : doubt);
  for (size_t index = arguments.count; index--;) {
    const unsigned usage = usage_of_argument(known, index, operand(call, index + 1)->type);
    if (usage & USAGE_READS)
      note_reading(machine, arguments.items[index], -1);
    if (is_pointing(arguments.items[index]) && call->type->kind == TYPE_POINTER && !known->habits &&
        (index || !equal(known->name, "bsearch"))) /* its first argument is only the key */
      result = blurred(arguments.items[index], doubt);
  }
  if (known->state && machine->watch)
    machine->watch(machine, extent_at(address_of_state(machine->world, known->state), -1),
                   equal(known->state, "stdout") ? USAGE_PRINTS : USAGE_WRITES, NO_DOUBT);
  skip_call(machine, call, &arguments, doubt);
  if (machine->process < 0 && call->type->kind == TYPE_POINTER && !is_pointing(result) &&
      machine->callee)
    result = allocate(machine, -1, true);
  finish_call(machine, result);
}

/* ---- DOL ---- */

static const struct process *dol_process(const struct machine *machine) {
  const int number = machine->process >= 0 ? machine->process : machine->initialized;
  return &machine->world->network->processes.items[number];
}

struct datum detach_flag(struct machine *machine) {
  const struct thing pattern = {"a flag", dol_process(machine)->place, int_type->size,
                                .depth = LASTING};
  return start_of_thing(machine->world,
                        number_of_thing(machine->world, dol_process(machine), LASTING, pattern));
}

static struct datum call_detach(struct machine *machine, const struct datum *arguments) {
  (void)arguments;
  store_datum(machine, detach_flag(machine), int_type, known_number(1));
  return known_number(0);
}

static struct datum call_index(struct machine *machine, const struct datum *arguments) {
  const struct process *process = dol_process(machine);
  if (arguments[1].kind != DATUM_NUMBER)
    return arguments[1];
  const bool exists = (uint64_t)arguments[1].bits < process->indices.count;
  return known_number(exists ? process->indices.items[arguments[1].bits] : -1);
}

static const char *port_name(const struct machine *machine, struct datum port) {
  return port.kind == DATUM_NUMBER ? format(machine->arena, "%ld", port.bits)
                                   : text_at(machine->world, port);
}

static struct datum call_port(struct machine *machine, const struct datum *arguments) {
  const char *name = port_name(machine, arguments[1]);
  EACH (port, dol_process(machine)->ports)
    if (name && equal(port->name, name))
      return (struct datum){.kind = DATUM_CHANNEL, .tag = port->channel};
  return unknown_datum(doubt_in_or(machine, arguments[1], "a port that the process does not have"));
}

/* The process, the base name, the number of dimensions, and an index and a range for each. */
static struct datum call_indexed_port(struct machine *machine, const struct datum *arguments) {
  const char *name = port_name(machine, arguments[1]);
  for (int64_t index = 3; name && index < machine->at->number; index += 2) {
    if (arguments[index].kind != DATUM_NUMBER)
      return unknown_datum(doubt_in_or(machine, arguments[index], "this index"));
    name = format(machine->world->arena, "%s_%ld", name, arguments[index].bits);
  }
  return name ? address_of_text(machine->world, name, machine->at->place) : arguments[1];
}

/* ---- The call ---- */

static const struct intrinsic {
  const char *name;
  int64_t least_arguments;
  enum halt_kind halt;
  struct datum (*call)(struct machine *machine, const struct datum *arguments);
} INTRINSICS[] = {
    {"weft_read*", 3, .halt = HALT_READ},
    {"weft_write*", 3, .halt = HALT_WRITE},
    {"weft_open", 2, .halt = HALT_OPEN},
    {"weft_dol_read", 3, .halt = HALT_READ},
    {"weft_dol_write", 3, .halt = HALT_WRITE},
    {"weft_dol_detach", 1, .call = call_detach},
    {"weft_dol_index", 2, .call = call_index},
    {"weft_dol_port", 2, .call = call_port},
    {"weft_dol_indexed_port", 3, .call = call_indexed_port},
    {"malloc", 1, .call = call_malloc},
    {"calloc", 2, .call = call_calloc},
    {"free", 1, .call = call_free},
    {"fclose", 1, .call = call_fclose},
    {"memcpy", 3, .call = call_memcpy},
    {"memmove", 3, .call = call_memcpy},
    {"memset", 3, .call = call_memset},
    {"abs", 1, .call = call_abs},
    {"labs", 1, .call = call_abs},
    {"expect", 2, .call = call_expect},
};

static void call_outside(struct machine *machine, const struct program *program) {
  const char *name = machine->callee ? standard_name(program, machine->callee) : NULL;
  for (const struct intrinsic *known = INTRINSICS; name && known < INTRINSICS + COUNT(INTRINSICS);
       known++) {
    if (!fits_pattern(known->name, name) || machine->at->number < known->least_arguments ||
        (starts_with(name, "weft_dol") && machine->world->network->block))
      continue;
    machine->halt = known->halt;
    if (known->call)
      finish_call(machine, known->call(machine, arguments_of_call(machine).items));
    return;
  }
  if (machine->callee && machine->callee->never_returns)
    machine->halt = HALT_EXITED;
  else
    call_unknown(machine, find_system_function(program, machine->callee));
}

bool has_failed_assertion(const struct machine *machine) {
  const struct program *program = analysed_program(machine->world->conducts);
  return !(find_system_function(program, machine->callee)->habits & HABIT_ACTS);
}

bool is_quiet_call(const struct machine *machine, const struct instruction *call) {
  const unsigned loud = HABIT_TALKS | (machine->process >= 0 ? HABIT_EXITS : 0);
  return call->expression && !(habits_of_call(machine->world->conducts, call->expression) & loud);
}

/* A process follows a quiet call only once its result, or what it writes, has been needed. */
static bool skips_call(struct machine *machine, const struct data *arguments) {
  const struct instruction *at = machine->at;
  if (machine->process < 0 || !is_quiet_call(machine, at))
    return false;
  const int doubt = number_of_doubt(
      machine->world, at, 0,
      (struct doubt){.kind = DOUBT_SKIPPED, .place = at->place, .subject = "what this computes"});
  if (machine->world->doubts.items[doubt].level ||
      (machine->may_skip && !machine->may_skip(machine, NULL, doubt, false)))
    return false;
  skip_call(machine, at->expression, arguments, doubt);
  finish_call(machine, unknown_datum(doubt));
  return true;
}

void make_call(struct machine *machine) {
  struct world *world = machine->world;
  const struct program *program = analysed_program(world->conducts);
  const struct data arguments = arguments_of_call(machine);
  const struct datum target = arguments.items[-1];
  machine->callee = target.kind == DATUM_POINTER ? world->things.items[target.tag].function : NULL;
  const struct function *definition =
      machine->callee ? function_definition(program, machine->callee) : NULL;
  if (can_sharpen(world, doubt_in(target))) {
    stop_at_doubt(machine, doubt_in(target));
  } else if (machine->process == THE_BLOCK && is_process(program, machine->callee)) {
    machine->halt = HALT_PROCESS;
  } else if (!definition) {
    call_outside(machine, program);
  } else if (!skips_call(machine, &arguments)) {
    machine->stack.count -= arguments.count + 1;
    enter_function(machine, definition, &arguments);
  }
}
