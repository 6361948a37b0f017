/* The machine's instructions, but for calls. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/machine/prospects.h"

void push_datum(struct machine *machine, struct datum datum) {
  APPEND(machine->arena, &machine->stack, datum);
}

static struct datum pop(struct machine *machine) {
  return machine->stack.items[--machine->stack.count];
}

static struct datum *top(const struct machine *machine) {
  return &machine->stack.items[machine->stack.count - 1];
}

static struct call_frame *frame_of(const struct machine *machine) {
  return &machine->frames.items[machine->frames.count - 1];
}

int depth_of_call(const struct machine *machine) {
  return 2 * (int)machine->frames.count + (machine->process >= 0);
}

void stop_at_doubt(struct machine *machine, int doubt) {
  if (machine->halt == HALT_STUCK)
    return;
  machine->halt = HALT_STUCK;
  machine->doubt = doubt;
}

int doubt_here(struct machine *machine, const char *subject) {
  return final_doubt(machine->world, machine->at->place, subject);
}

int doubt_in_or(struct machine *machine, struct datum datum, const char *subject) {
  return doubt_in(datum) == NO_DOUBT ? doubt_here(machine, subject) : doubt_in(datum);
}

void start_routine(struct machine *machine, const struct instruction *first) {
  APPEND(machine->arena, &machine->frames,
         (struct call_frame){first, (int64_t)machine->stack.count});
}

/* ---- Values ---- */

static void do_constant(struct machine *machine, const struct instruction *at) {
  const struct expression *constant = at->expression;
  if (!constant || constant->kind == EXPRESSION_INTEGER)
    push_datum(machine, known_number(constant ? constant->integer : at->number));
  else if (constant->kind == EXPRESSION_REAL)
    push_datum(machine, real_datum(constant->real, constant->type));
  else if (constant->kind == EXPRESSION_FUNCTION)
    push_datum(machine, address_of_function(machine->world, constant->function));
  else
    push_datum(machine, address_of_text(machine->world, constant->text, constant->place));
}

static void do_address(struct machine *machine, const struct instruction *at) {
  push_datum(machine, address_of_variable(machine, at->variable));
}

static void do_part(struct machine *machine, const struct instruction *at) {
  *top(machine) = part_at(*top(machine), at->number, at->type ? at->type->size : 0);
}

static void do_load(struct machine *machine, const struct instruction *at) {
  *top(machine) = at->number ? unknown_datum(final_doubt(machine->world, at->place, "a bit-field"))
                             : load_lvalue(machine, *top(machine), at->type, at->expression);
}

/* A count that goes on growing would make every state a new one. The block has no need of that. */
static struct datum folded_count(struct machine *machine, const struct instruction *at,
                                 struct datum count) {
  struct world *world = machine->world;
  if (machine->process < 0 || machine->may_skip || count.kind != DATUM_NUMBER ||
      !is_scalar(at->type) || at->type->size < 4)
    return count;
  const int doubt = number_of_doubt(world, at->expression, 0,
                                    (struct doubt){.kind = DOUBT_COUNTER,
                                                   .place = at->place,
                                                   .subject = "a count that grows large"});
  const int64_t limit = limit_of_counter(&world->doubts.items[doubt]);
  if (limit == INT64_MAX || (count.bits <= limit && count.bits >= -limit))
    return count;
  if (count.bits < 0 || at->type->kind != TYPE_INTEGER)
    return unknown_datum(doubt);
  const bool may_wrap = !at->type->is_signed && at->type->size < long_type->size;
  return (struct datum){DATUM_LARGE, doubt, count.bits % world->modulus,
                        may_wrap ? -1 : (int32_t)limit, 0};
}

static bool reads_like(const struct expression *expression, void *context) {
  const struct expression *target = context;
  if (expression->kind != target->kind)
    return false;
  if (target->kind == EXPRESSION_MEMBER)
    return expression->member.offset == target->member.offset;
  return target->kind != EXPRESSION_VARIABLE || expression->variable == target->variable;
}

static void do_store(struct machine *machine, const struct instruction *at) {
  struct datum datum = pop(machine);
  if (at->expression &&
      any_subexpression(operand(at->expression, 1), reads_like, (void *)operand(at->expression, 0)))
    datum = folded_count(machine, at, datum);
  store_lvalue(machine, *top(machine), at->type, at->expression ? operand(at->expression, 0) : NULL,
               datum);
  *top(machine) = datum;
}

static void do_update(struct machine *machine, const struct instruction *at) {
  struct world *world = machine->world;
  const enum operator_kind kind = at->expression->operator_kind;
  const struct type *amount = operand(at->expression, 1)->type, *type = amount;
  if (at->type->kind == TYPE_POINTER || is_shift(kind))
    type = promoted_type(at->type);
  const struct datum right = pop(machine), old = load_datum(machine, *top(machine), at->type);
  const struct datum result =
      operated(world, at->expression, kind,
               (struct datum[]){converted_datum(world, old, at->type, type), right},
               (const struct type *[]){type, amount});
  const struct datum stored =
      folded_count(machine, at, converted_datum(world, result, type, at->type));
  store_datum(machine, *top(machine), at->type, stored);
  *top(machine) = at->expression->is_postfix ? old : stored;
}

static void do_clear(struct machine *machine, const struct instruction *at) {
  fill_bytes(machine, *top(machine), at->type->size, (struct datum){.kind = DATUM_ZEROS});
}

static struct datum unary(struct world *world, const struct expression *expression,
                          struct datum datum) {
  const struct type *from = operand(expression, 0)->type, *type = expression->type;
  if (expression->kind == EXPRESSION_CONVERT)
    return converted_datum(world, datum, from, type);
  if (expression->kind == EXPRESSION_NOT)
    return operated(world, expression, OPERATOR_EQUAL,
                    (struct datum[]){truth_of(world, datum, from), known_number(0)},
                    (const struct type *[]){int_type, int_type});
  const struct datum minus_one = type->kind == TYPE_REAL ? real_datum(-1, type) : known_number(-1);
  return operated(world, expression,
                  expression->kind == EXPRESSION_NEGATE ? OPERATOR_MULTIPLY : OPERATOR_XOR,
                  (struct datum[]){minus_one, datum}, (const struct type *[]){type, type});
}

static void do_compute(struct machine *machine, const struct instruction *at) {
  const struct expression *expression = at->expression;
  if (expression->kind != EXPRESSION_BINARY) {
    *top(machine) = unary(machine->world, expression, *top(machine));
    return;
  }
  machine->stack.count--;
  *top(machine) =
      operated(machine->world, expression, expression->operator_kind, top(machine),
               (const struct type *[]){operand(expression, 0)->type, operand(expression, 1)->type});
}

static void do_select(struct machine *machine, const struct instruction *at) {
  const struct expression *choice = at->expression;
  struct datum if_false = known_number(0), if_true = known_number(1);
  if (choice->kind == EXPRESSION_CONDITIONAL) {
    if_false = pop(machine);
    if_true = pop(machine);
  } else {
    *(choice->kind == EXPRESSION_AND ? &if_true : &if_false) =
        truth_of(machine->world, pop(machine), operand(choice, 1)->type);
  }
  const struct datum truth = truth_of(machine->world, pop(machine), operand(choice, 0)->type);
  if (truth.kind == DATUM_NUMBER) {
    push_datum(machine, truth.bits ? if_true : if_false);
    return;
  }
  struct data pointers = {0};
  add_meanings(machine, &pointers, if_true);
  add_meanings(machine, &pointers, if_false);
  push_datum(machine, stand_in_for_choice(machine, one_of(machine, truth.tag, &pointers)));
}

static void do_copy(struct machine *machine, const struct instruction *at) {
  push_datum(machine, top(machine)[-at->number]);
}

static void do_drop(struct machine *machine, const struct instruction *at) {
  (void)at;
  pop(machine);
}

static void do_match(struct machine *machine, const struct instruction *at) {
  const struct datum datum = *top(machine);
  const bool is_signed = at->type->is_signed;
  if (datum.kind == DATUM_NUMBER)
    push_datum(machine, known_number(folded_integers(OPERATOR_AT_LEAST, datum.bits,
                                                     at->statement->match.low, is_signed) &&
                                     folded_integers(OPERATOR_AT_MOST, datum.bits,
                                                     at->statement->match.high, is_signed)));
  else
    push_datum(machine, unknown_datum(some_doubt_in(datum)));
}

static void do_opaque(struct machine *machine, const struct instruction *at) {
  const int doubt = final_doubt(machine->world, at->place, "code that Weft does not model");
  skip_expression(machine, at->expression, doubt);
  push_datum(machine, unknown_datum(doubt));
}

static void do_forget(struct machine *machine, const struct instruction *at) {
  const struct datum address = address_of_variable(machine, at->variable);
  if (machine->watch)
    machine->watch(machine, extent_at(address, -1), USAGE_ENDS_LIFE, NO_DOUBT);
  forget_thing(&machine->memory, address.tag);
  if (at->variable->has_hidden_uses)
    forget_numbers(machine, ALIASES_EXPOSED,
                   final_doubt(machine->world, at->place, "what a cleanup does"));
}

static void do_detached(struct machine *machine, const struct instruction *at) {
  (void)at;
  push_datum(machine, load_datum(machine, detach_flag(machine), int_type));
}

/* ---- Control ---- */

static void go_to(const struct machine *machine, const struct instruction *from, int position) {
  frame_of(machine)->next = from - from->position + position;
}

static void do_jump(struct machine *machine, const struct instruction *at) {
  go_to(machine, at, at->target);
}

void take_branch(struct machine *machine, bool holds) {
  if (!holds)
    do_jump(machine, machine->at);
}

static void leave_frame(struct machine *machine) {
  EACH (piece, machine->memory.pieces)
    if (machine->watch &&
        machine->world->things.items[piece->extent.object].depth == depth_of_call(machine))
      machine->watch(machine, piece->extent, USAGE_ENDS_LIFE, NO_DOUBT);
  forget_things(machine->world, &machine->memory, depth_of_call(machine));
  machine->stack.count = (size_t)frame_of(machine)->floor;
  machine->frames.count--;
}

static const struct quiet_code *whole_passage(const struct instruction *at) {
  const struct quiet_code *passage = at->passage;
  while (passage && passage->is_nested)
    passage = passage->outer;
  return passage;
}

const struct instruction *running_in(const struct machine *machine, size_t frame) {
  return machine->frames.items[frame].next - 1;
}

/* Leaves the innermost passage, or call that does not talk. Skipping all of it now covers what has
 * run of it. */
static bool abandon(struct machine *machine, int doubt) {
  size_t frame = machine->frames.count - 1;
  const struct instruction *at = machine->at;
  bool is_call = false;
  while (!is_call && !whole_passage(at)) {
    if (!frame)
      return false;
    at = running_in(machine, --frame);
    is_call = is_quiet_call(machine, at);
  }
  while (machine->frames.count > frame + 1)
    leave_frame(machine);
  if (machine->may_skip)
    machine->may_skip(
        machine, is_call ? &(struct quiet_code){.expression = at->expression} : whole_passage(at),
        NO_DOUBT, true);
  if (is_call) {
    skip_expression(machine, at->expression, doubt);
    push_datum(machine, skipped_value(machine, at->expression, doubt));
    return true;
  }
  machine->stack.count = (size_t)frame_of(machine)->floor;
  skip_passage(machine, whole_passage(at), doubt);
  go_to(machine, at, whole_passage(at)->end);
  return true;
}

static void do_branch(struct machine *machine, const struct instruction *at) {
  const struct datum truth = truth_of(machine->world, pop(machine), at->type);
  if (truth.kind == DATUM_NUMBER) {
    take_branch(machine, truth.bits);
  } else if ((machine->process >= 0 && !machine->may_skip) || !abandon(machine, truth.tag)) {
    machine->halt = HALT_FORK;
    machine->doubt = truth.tag;
  }
}

static bool is_followed(struct machine *machine, const struct quiet_code *passage) {
  const struct doubt *doubt = &machine->world->doubts.items[passage->doubt];
  if (doubt->kind != DOUBT_SKIPPED || doubt->level)
    return doubt->kind == DOUBT_SKIPPED;
  if (machine->may_skip)
    return passage->is_light || !machine->may_skip(machine, passage, passage->doubt, false);
  return machine->process < 0 ? passage->is_light || machine->follows_all : passage->may_exit;
}

static void do_skip(struct machine *machine, const struct instruction *at) {
  if (is_followed(machine, at->passage))
    return;
  skip_passage(machine, at->passage, at->passage->doubt);
  do_jump(machine, at);
}

/* A struct that is returned moves to where the caller's next call will replace it. */
static void do_return(struct machine *machine, const struct instruction *at) {
  struct datum result = pop(machine);
  if (is_aggregate(at->type)) {
    const int depth = depth_of_call(machine) - 2;
    const struct thing pattern = {"a result", at->place, at->type->size, .depth = depth};
    const void *caller = machine->frames.count > 1 ? frame_of(machine)[-1].next : NULL;
    const struct datum copy =
        start_of_thing(machine->world, number_of_thing(machine->world, caller, depth, pattern));
    store_datum(machine, copy, at->type, result);
    result = copy;
  }
  leave_frame(machine);
  push_datum(machine, result);
  if (!machine->frames.count)
    machine->halt = HALT_RETURNED;
}

static void do_call(struct machine *machine, const struct instruction *at) {
  (void)at;
  make_call(machine);
}

/* A block goes on in one of the orders, so that its errors are still found. */
static void do_unordered(struct machine *machine, const struct instruction *at) {
  const int doubt = final_doubt(machine->world, at->place,
                                "the order in which the compiler evaluates these arguments");
  if (machine->process == THE_BLOCK) {
    machine->halt = HALT_FORK;
    machine->doubt = doubt;
  } else if (!machine->may_skip) {
    stop_at_doubt(machine, doubt);
  }
}

static void do_finish(struct machine *machine, const struct instruction *at) {
  (void)at;
  machine->halt = HALT_RETURNED;
}

static void (*const OPERATIONS[OPCODE_COUNT])(struct machine *, const struct instruction *) = {
    [OPCODE_CONSTANT] = do_constant,   [OPCODE_ADDRESS] = do_address, [OPCODE_PART] = do_part,
    [OPCODE_LOAD] = do_load,           [OPCODE_STORE] = do_store,     [OPCODE_UPDATE] = do_update,
    [OPCODE_CLEAR] = do_clear,         [OPCODE_COMPUTE] = do_compute, [OPCODE_COPY] = do_copy,
    [OPCODE_DROP] = do_drop,           [OPCODE_MATCH] = do_match,     [OPCODE_JUMP] = do_jump,
    [OPCODE_BRANCH] = do_branch,       [OPCODE_CALL] = do_call,       [OPCODE_RETURN] = do_return,
    [OPCODE_SKIP] = do_skip,           [OPCODE_OPAQUE] = do_opaque,   [OPCODE_FORGET] = do_forget,
    [OPCODE_DETACHED] = do_detached,   [OPCODE_FINISH] = do_finish,   [OPCODE_SELECT] = do_select,
    [OPCODE_UNORDERED] = do_unordered,
};

void run_machine(struct machine *machine) {
  if (machine->halt != HALT_STUCK)
    machine->halt = HALT_NOT_YET;
  while (machine->halt == HALT_NOT_YET) {
    machine->at = frame_of(machine)->next++;
    OPERATIONS[machine->at->opcode](machine, machine->at);
    if (--machine->steps_left < 0 && machine->halt == HALT_NOT_YET)
      machine->halt = HALT_TIRED;
  }
}
