/* A helper is inlined, so its effects are known in terms of each call's arguments. */
#include "analyzer/loops/lowering.h"

#include "analyzer/ir/constructs.h"
#include "analyzer/source/written.h"

#include <math.h>

enum { CALL_DEPTH_LIMIT = 32 };

static struct home holding(struct lowering *lowering, const struct expression *call,
                           const struct term *value) {
  const struct home home = new_home(lowering, "result", call->type, false);
  if (home.local)
    emit_set(lowering, home.local, value);
  return home;
}

static struct terms lower_arguments(struct lowering *lowering, const struct expression *call) {
  struct terms arguments = {0};
  const struct traffic start = lowering->traffic;
  for (size_t index = 1; index < call->operands.count; index++) {
    const struct traffic middle = lowering->traffic;
    APPEND(lowering->algebra->arena, &arguments, lower_scalar(lowering, operand(call, index)));
    check_order(lowering, start, middle);
  }
  return arguments;
}

static struct home emit_call(struct lowering *lowering, const struct expression *call,
                             struct step step) {
  if (!is_scalar(call->type) && call->type->kind != TYPE_VOID)
    give_up(lowering, "'%s' returns %s", step.call.name, name_value(call->type));
  step.call.arguments = lower_arguments(lowering, call);
  const struct home result = new_home(lowering, "result", call->type, false);
  step.local = result.local;
  emit_step(lowering, step);
  return result;
}

/* ---- The C library ---- */

static const struct term *lower_absolute(struct lowering *lowering, const struct expression *call) {
  struct algebra *algebra = lowering->algebra;
  const struct term *value = temporary(lowering, lower_scalar(lowering, operand(call, 1)))->term;
  const struct term *zero = term_zero(algebra, value->type);
  return term_select(algebra, term_binary(algebra, OPERATOR_LESS, value, zero),
                     term_binary(algebra, OPERATOR_SUBTRACT, zero, value), value);
}

static const struct term *lower_hinted(struct lowering *lowering, const struct expression *call) {
  return lower_arguments(lowering, call).items[0];
}

static const struct term *lower_copy(struct lowering *lowering, const struct expression *call) {
  return lower_block_call(lowering, call, true);
}

static const struct term *lower_fill(struct lowering *lowering, const struct expression *call) {
  return lower_block_call(lowering, call, false);
}

/* The tree does not keep the string that gives a payload, but the macro has none. */
static const struct term *lower_nan(struct lowering *lowering, const struct expression *call) {
  if (!call->place.file || !starts_with(call->place.file->bytes + call->place.offset, "NAN"))
    give_up(lowering, "it makes a NaN other than by the macro NAN");
  return term_real(lowering->algebra, call->type, NAN);
}

static const struct builtin {
  const char *name;
  size_t argument_count;
  const struct term *(*lower)(struct lowering *lowering, const struct expression *call);
} BUILTINS[] = {{"abs", 1, lower_absolute},   {"labs", 1, lower_absolute},
                {"llabs", 1, lower_absolute}, {"expect", 2, lower_hinted},
                {"memcpy", 3, lower_copy},    {"memset", 3, lower_fill},
                {"nanf", 1, lower_nan}};

static const struct builtin *find_builtin(const char *name, const struct expression *call) {
  for (size_t index = 0; name && index < COUNT(BUILTINS); index++)
    if (equal(BUILTINS[index].name, name) &&
        BUILTINS[index].argument_count + 1 == call->operands.count)
      return &BUILTINS[index];
  return NULL;
}

/* ---- Code that the user vouches for ---- */

static struct home call_abroad(struct lowering *lowering, const struct expression *call,
                               const struct function *function) {
  const struct function *home = lowering->request.run.function;
  if (!function || function->is_variadic || lowering->activation->caller ||
      is_macro(home->unit, function->name) || starts_with(function->name, "__builtin"))
    give_up(lowering, "a task can call only a function that it names, and that has a prototype "
                      "without '...'");
  const struct given *address = add_given(
      lowering->code, address_type, (struct given){.kind = GIVEN_FUNCTION, .name = function->name});
  const struct home result = emit_call(
      lowering, call,
      (struct step){.kind = STEP_CALL, .address = address->term, .call.name = function->name});
  lowering->traffic.accesses++;
  lowering->traffic.helper_stores++;
  return result;
}

/* ---- Helpers ---- */

static void check_helper(struct lowering *lowering, const struct expression *call,
                         const struct function *helper) {
  int depth = 0;
  for (const struct activation *outer = lowering->activation; outer; outer = outer->caller)
    if (outer->function == helper || ++depth > CALL_DEPTH_LIMIT)
      give_up(lowering, "'%s' is recursive, or is called too deep", helper->name);
  if (helper->is_off)
    give_up(lowering, "'%s' is under '#pragma weft off'", helper->name);
  if (helper->is_irregular)
    give_up(lowering, "'%s' holds %s", helper->name, name_irregularity(helper));
  check_options(lowering, helper);
  if (helper->unit->wraps_signed != lowering->algebra->wraps_signed)
    give_up(lowering, "'%s' and its caller differ in -fwrapv", helper->name);
  bool matches = !helper->is_variadic && helper->parameters.count + 1 == call->operands.count &&
                 helper->result->kind == call->type->kind;
  for (size_t index = 0; matches && index < helper->parameters.count; index++)
    matches = helper->parameters.items[index]->type->kind == operand(call, index + 1)->type->kind;
  if (!matches)
    give_up(lowering, "the call does not match the parameters of '%s'", helper->name);
}

static void pass_arguments(struct lowering *lowering, const struct expression *call,
                           struct activation *inner) {
  const struct traffic start = lowering->traffic;
  for (size_t index = 0; index < inner->function->parameters.count; index++) {
    const struct variable *parameter = inner->function->parameters.items[index];
    const struct traffic middle = lowering->traffic;
    lowering->activation = inner;
    const struct home home = declare_variable(lowering, parameter);
    lowering->activation = inner->caller;
    initialize_home(lowering, home, operand(call, index + 1));
    if (home.local)
      emit_set(lowering, home.local, as_declared(lowering, parameter, home.local->term));
    check_order(lowering, start, middle);
  }
}

static struct home inline_helper(struct lowering *lowering, const struct expression *call,
                                 const struct function *helper) {
  check_helper(lowering, call, helper);
  if (helper->unit != lowering->request.run.function->unit)
    APPEND_ONCE(lowering->algebra->arena, &lowering->code->relied_on, helper->unit);
  struct activation *inner = NEW(lowering->algebra->arena, struct activation,
                                 .caller = lowering->activation, .function = helper);
  pass_arguments(lowering, call, inner);
  lowering->activation = inner;
  inner->result = new_home(lowering, helper->name, helper->result, false);
  if (inner->result.local)
    emit_set(lowering, inner->result.local, term_zero(lowering->algebra, helper->result));
  const char *title = lowering->source.title;
  lowering->source.title = title ? title : helper->name;
  lower_body(lowering, helper->body);
  lowering->source.title = title;
  lowering->activation = inner->caller;
  return inner->result;
}

struct home lower_call(struct lowering *lowering, const struct expression *call) {
  const struct program *program = lowering->request.effects->program;
  const struct function *function = callee(call);
  const char *standard = standard_name(program, function);
  const struct builtin *builtin = find_builtin(standard, call);
  if (builtin)
    return holding(lowering, call, builtin->lower(lowering, call));
  const struct math_function *math = find_math_function(standard);
  if (math)
    return emit_call(lowering, call,
                     (struct step){.kind = STEP_CALL, .call = {.math = math, .name = standard}});
  if (is_assertion(call))
    give_up_at(lowering, call);
  if (lowering->trusts_calls)
    return call_abroad(lowering, call, function);
  const struct function *helper = called_definition(program, call);
  if (!function)
    give_up(lowering, "it calls through a pointer");
  if (!helper && !function->is_from_system)
    give_up(lowering,
            "the body of '%s' is not in sight; name its file too, give --build-dir, or vouch for "
            "it with in() and out()",
            function->name);
  if (!helper || helper->unit->is_library)
    give_up(lowering,
            "it calls '%s', and the only library calls in tasks are arithmetic, memcpy and memset",
            function->name);
  return inline_helper(lowering, call, helper);
}
