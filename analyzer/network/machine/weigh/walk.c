/* Estimates work without doing it. Each loop is walked once, with its counter half way, and counts
 * for all its trips; both arms of a branch that is not known count half. No result depends on this,
 * so it does not follow stores to anything but variables. */
#include "analyzer/ir/arithmetic.h"
#include "analyzer/network/machine/weigh/scales.h"

#include <math.h>
#include <string.h>

enum { DEPTH_LIMIT = 12, NODE_LIMIT = 20000, GUESSED_TRIPS = 32 };
enum { DIVISION_WORK = 12, LIBRARY_WORK = 60, SYSTEM_WORK = 500, BYTES_OF_WORK = 4 };

static const struct datum UNKNOWN = {.kind = DATUM_UNKNOWN, .tag = PLAIN_DOUBT};

static void add_work(struct scales *scales, double work) {
  scales->effort.work += scales->times * work;
}

static void rely_on_sources(const struct scales *scales) {
  scales->grounds->relied_on |= scales->sources;
}

static struct datum load_ground(struct scales *scales, struct datum address,
                                const struct type *type) {
  struct grounds *grounds = scales->grounds;
  int index = 0;
  while (index < grounds->count &&
         (grounds->items[index].type != type ||
          memcmp(&grounds->items[index].address, &address, sizeof address) != 0))
    index++;
  scales->sources |= 1U << index;
  if (index < grounds->count)
    return grounds->items[index].value;
  const struct datum value = load_datum(scales->machine, address, type);
  if (index < GROUND_LIMIT)
    grounds->items[grounds->count++] = (struct ground){address, value, type};
  return value;
}

/* ---- Variables ---- */

void bind_variable(struct scales *scales, const struct variable *variable, struct datum datum) {
  if (scales->binding_count < BINDING_LIMIT)
    scales->bindings[scales->binding_count++] =
        (struct local_datum){variable, datum, scales->sources};
}

static const struct local_datum *binding_of(struct scales *scales,
                                            const struct variable *variable) {
  for (int index = scales->binding_count; index--;)
    if (scales->bindings[index].variable == variable) {
      scales->sources |= scales->bindings[index].sources;
      return &scales->bindings[index];
    }
  return NULL;
}

static void blur_bindings(struct scales *scales, int first) {
  for (int index = first; index < scales->binding_count; index++)
    scales->bindings[index].datum = UNKNOWN;
}

static struct datum address_of(struct scales *scales, const struct expression *lvalue) {
  if (lvalue->kind == EXPRESSION_MEMBER)
    return part_at(address_of(scales, operand(lvalue, 0)), lvalue->member.offset / 8,
                   lvalue->type->size);
  if (lvalue->kind != EXPRESSION_VARIABLE)
    return lvalue->kind == EXPRESSION_DEREFERENCE ? weigh(scales, operand(lvalue, 0)) : UNKNOWN;
  const struct local_datum *binding = binding_of(scales, lvalue->variable);
  if (binding || (scales->depth && is_local(lvalue->variable)))
    return binding && lvalue->type->kind == TYPE_STRUCT ? binding->datum : UNKNOWN;
  return address_of_variable(scales->machine, lvalue->variable);
}

static struct datum weigh_load(struct scales *scales, const struct expression *lvalue) {
  const bool is_named = lvalue->kind == EXPRESSION_VARIABLE;
  const struct local_datum *binding = is_named ? binding_of(scales, lvalue->variable) : NULL;
  if (binding)
    return binding->datum;
  add_work(scales, lvalue->kind == EXPRESSION_DEREFERENCE);
  const struct datum address = address_of(scales, lvalue);
  if (address.kind != DATUM_POINTER || lvalue->type->kind == TYPE_REAL || names_bit_field(lvalue))
    return unknown_datum(some_doubt_in(address));
  return load_ground(scales, address, lvalue->type);
}

/* ---- Expressions ---- */

static struct datum combined(const struct scales *scales, const struct expression *at,
                             struct datum left, struct datum right) {
  return operated(scales->machine->world, at, at->operator_kind, (struct datum[]){left, right},
                  (const struct type *[]){operand(at, 0)->type, operand(at, 1)->type});
}

/* Addresses are mostly kept in step, not computed. */
static struct datum weigh_operation(struct scales *scales, const struct expression *operation) {
  const struct datum left = weigh(scales, operand(operation, 0));
  const struct datum right = weigh(scales, operand(operation, 1));
  const enum operator_kind kind = operation->operator_kind;
  const bool divides =
      is_division(kind) && unconverted(operand(operation, 1))->kind != EXPRESSION_INTEGER;
  add_work(scales, divides ? DIVISION_WORK : kind && operation->type->kind != TYPE_POINTER);
  return kind ? combined(scales, operation, left, right) : right;
}

static struct datum weigh_assignment(struct scales *scales, const struct expression *assignment) {
  const struct expression *target = operand(assignment, 0);
  const struct datum datum = weigh_operation(scales, assignment);
  if (target->kind == EXPRESSION_VARIABLE && target->type->kind != TYPE_REAL)
    bind_variable(scales, target->variable, datum);
  return datum;
}

/* The arms of an unknown choice, each of which may be absent. */
static int begin_guess(struct scales *scales) {
  scales->times /= 2;
  scales->guesses++;
  return scales->binding_count;
}

static void end_guess(struct scales *scales, int first_binding) {
  blur_bindings(scales, first_binding);
  scales->times *= 2;
  scales->guesses--;
}

static struct datum weigh_test(struct scales *scales, const struct expression *test) {
  add_work(scales, 1);
  return truth_of(scales->machine->world, weigh(scales, test), test->type);
}

static struct datum weigh_choice(struct scales *scales, const struct expression *choice) {
  const struct datum truth = weigh_test(scales, operand(choice, 0));
  if (any_subexpression(choice, is_any_call, NULL))
    rely_on_sources(scales);
  if (truth.kind == DATUM_NUMBER && choice->kind == EXPRESSION_CONDITIONAL)
    return weigh(scales, operand(choice, truth.bits ? 1 : 2));
  if (truth.kind == DATUM_NUMBER)
    return truth.bits == (choice->kind == EXPRESSION_OR) ? truth
                                                         : weigh_test(scales, operand(choice, 1));
  const int first = begin_guess(scales);
  for (size_t arm = 1; arm < choice->operands.count; arm++)
    weigh(scales, operand(choice, arm));
  end_guess(scales, first);
  return truth;
}

struct datum weigh_body(struct scales *scales, const struct function *function,
                        const struct local_datum *arguments, size_t count) {
  const int first = scales->binding_count;
  for (size_t index = 0; index < function->parameters.count && index < count; index++) {
    scales->sources = arguments[index].sources;
    bind_variable(scales, function->parameters.items[index], arguments[index].datum);
  }
  scales->depth++;
  scales->guesses += scales->depth > DEPTH_LIMIT;
  if (scales->depth <= DEPTH_LIMIT)
    weigh_statement(scales, function->body);
  scales->guesses -= scales->depth > DEPTH_LIMIT;
  const struct datum result = scales->has_returned ? scales->result : UNKNOWN;
  scales->depth--;
  scales->has_returned = false;
  scales->binding_count = first;

  return result;
}

static void weigh_library_call(struct scales *scales, const struct system_function *known,
                               const struct local_datum *arguments, size_t count) {
  const size_t counter = (size_t)known->size_argument;
  const bool has_size = counter && counter < count && arguments[counter].datum.kind == DATUM_NUMBER;
  scales->grounds->relied_on |= counter && counter < count ? arguments[counter].sources : 0;
  if (known->habits & HABIT_TALKS)
    scales->effort.calls += scales->guesses ? -INFINITY : scales->times;
  else if (has_size && !known->state)
    add_work(scales, fabs((double)arguments[counter].datum.bits) / BYTES_OF_WORK);
  else
    add_work(scales, known->state || known->habits ? SYSTEM_WORK : LIBRARY_WORK);
}

static struct datum weigh_any_call(struct scales *scales, const struct expression *call) {

  const struct program *program = analysed_program(scales->machine->world->conducts);
  const struct function *definition = called_definition(program, call);
  const uint32_t earlier = scales->sources;
  struct local_datum arguments[ARGUMENT_LIMIT];
  size_t count = 0;
  for (; count + 1 < call->operands.count && count < ARGUMENT_LIMIT; count++) {
    scales->sources = 0;
    arguments[count].datum = weigh(scales, operand(call, count + 1));
    arguments[count].sources = scales->sources;
  }
  const struct datum result =
      definition ? weigh_body(scales, definition, arguments, count) : UNKNOWN;
  if (!definition)
    weigh_library_call(scales, find_system_function(program, callee(call)), arguments, count);
  scales->sources |= earlier;
  return result;
}

struct datum weigh(struct scales *scales, const struct expression *expression) {
  struct world *world = scales->machine->world;
  scales->nodes++;
  switch (expression->kind) {
  case EXPRESSION_INTEGER:
    return known_number(expression->integer);
  case EXPRESSION_VARIABLE:
  case EXPRESSION_MEMBER:
  case EXPRESSION_DEREFERENCE:
    return weigh_load(scales, expression);
  case EXPRESSION_ADDRESS:
    return address_of(scales, operand(expression, 0));
  case EXPRESSION_CONVERT:
    return converted_datum(world, weigh(scales, operand(expression, 0)),
                           operand(expression, 0)->type, expression->type);
  case EXPRESSION_NEGATE:
  case EXPRESSION_NOT: {
    const struct datum datum = weigh(scales, operand(expression, 0));
    const int64_t bits =
        expression->kind == EXPRESSION_NOT ? !datum.bits : (int64_t)-(uint64_t)datum.bits;
    return datum.kind == DATUM_NUMBER ? known_number(bits) : UNKNOWN;
  }
  case EXPRESSION_BINARY:
    return weigh_operation(scales, expression);
  case EXPRESSION_ASSIGN:
    return weigh_assignment(scales, expression);
  case EXPRESSION_AND:
  case EXPRESSION_OR:
  case EXPRESSION_CONDITIONAL:
    return weigh_choice(scales, expression);
  case EXPRESSION_CALL:
    return weigh_any_call(scales, expression);
  case EXPRESSION_BLOCK:
    weigh_statement(scales, expression->block);
    return UNKNOWN;
  default:
    EACH (part, expression->operands)
      weigh(scales, *part);
    return UNKNOWN;
  }
}

/* ---- Loops ---- */

struct counting weigh_loop_start(struct scales *scales, const struct statement *loop) {
  if (loop->children.count == 2)
    weigh_statement(scales, loop->children.items[0]);
  scales->sources = 0;
  const struct counting counting = reckon_trips(scales, loop, loop->expression);
  rely_on_sources(scales);
  return counting;
}

static void weigh_loop(struct scales *scales, const struct statement *loop) {
  const struct counting counting = weigh_loop_start(scales, loop);
  const bool is_known = counting.trips >= 0;
  const bool is_sure = is_known && loop->expression->kind != EXPRESSION_AND;
  const bool runs_once = !loop->loop.tests_first &&
                         peek_at(scales, loop->expression).kind == DATUM_NUMBER &&
                         !counting.counter;
  const double times = scales->times;
  const int first = scales->binding_count;
  if (is_known)
    move_counter(scales, &counting, counting.trips / 2);
  else if (can_sharpen(scales->machine->world, counting.doubt))
    scales->effort.doubt = counting.doubt;
  scales->times *= is_known ? counting.trips : runs_once ? 1 : GUESSED_TRIPS;
  scales->loops++, scales->guesses += !is_sure;
  if (loop->expression)
    weigh(scales, loop->expression);
  weigh_statement(scales, last_child(loop));
  scales->loops--, scales->guesses -= !is_sure;
  scales->times = times;
  scales->has_returned = false;
  blur_bindings(scales, first);
  if (is_known)
    move_counter(scales, &counting, counting.trips);
}

/* ---- Statements ---- */

/* In a loop, what holds half way may not hold in other trips. */
static void weigh_branch(struct scales *scales, const struct statement *branch) {
  const struct datum truth = weigh_test(scales, branch->expression);
  const size_t taken = !truth.bits;
  if (!scales->loops)
    rely_on_sources(scales);
  if (branch->kind == STATEMENT_IF && truth.kind == DATUM_NUMBER &&
      (!scales->loops || unconverted(branch->expression)->kind == EXPRESSION_INTEGER)) {
    if (taken < branch->children.count)
      weigh_statement(scales, branch->children.items[taken]);
    return;
  }
  const int first = begin_guess(scales);
  EACH (arm, branch->children) {
    weigh_statement(scales, *arm);
    scales->has_returned = false;
  }
  end_guess(scales, first);
}

static void weigh_declaration(struct scales *scales, const struct statement *declaration) {
  EACH (each, declaration->declaration.variables) {
    const struct variable *variable = *each;
    scales->sources = 0;
    if (is_local(variable))
      bind_variable(scales, variable,
                    variable->initializer ? weigh(scales, variable->initializer) : UNKNOWN);
  }
}

void weigh_statement(struct scales *scales, const struct statement *statement) {
  if (scales->has_returned || scales->nodes > NODE_LIMIT)
    return;
  scales->sources = 0;
  if (statement->kind == STATEMENT_LOOP) {
    weigh_loop(scales, statement);
  } else if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_SWITCH) {
    weigh_branch(scales, statement);
  } else if (statement->kind == STATEMENT_DECLARATION) {
    weigh_declaration(scales, statement);
  } else {
    scales->result = statement->expression ? weigh(scales, statement->expression) : UNKNOWN;
    scales->has_returned = statement->kind == STATEMENT_RETURN;
    EACH (child, statement->children)
      weigh_statement(scales, *child);
  }
}
