/* Calls: an intrinsic goes to the client, and a function whose body is known is inlined. */
#include "analyzer/eval/machine.h"

/* A struct is passed by where it lies, so it is copied before a later argument can change it. */
static struct values evaluate_arguments(struct evaluator *evaluator,
                                        const struct expression *call) {
  struct values arguments = {0};
  struct window window = open_window(evaluator);
  for (size_t index = 1; index < call->operands.count; index++) {
    const struct expression *expression = operand(call, index);
    struct value value = evaluate(evaluator, expression);
    if (expression->type->kind == TYPE_STRUCT) {
      const struct value copy = pointer_to(
          evaluator, frame_object(evaluator, &call->operands.items[index], expression->type));
      store(evaluator, copy, whole(expression->type), value);
      value = copy;
    }
    APPEND(evaluator->arena, &arguments, value);
    widen_window(evaluator, &window);
  }
  close_window(evaluator, &window);
  return arguments;
}

static struct outcome execute_body(struct evaluator *evaluator, const struct statement *body) {
  if (jump_of(execute(evaluator, body)) == JUMP_GOTO)
    refuse(evaluator, "Weft does not follow this goto");
  return outcome_of(evaluator, JUMP_NONE, NULL);
}

static struct value inline_call(struct evaluator *evaluator, const struct function *function,
                                const struct values *arguments, const struct expression *call) {
  struct frame *caller = evaluator->frame;
  if (function->is_off)
    refuse_advising(evaluator, "remove the pragma", "'%s' is under '#pragma weft off'",
                    function->name);
  if (function->is_variadic || arguments->count != function->parameters.count ||
      plain_type(function->result)->kind != plain_type(call->type)->kind)
    refuse_advising(evaluator, "declare it with a prototype, and without '...'",
                    "the call does not match the parameters of '%s'", function->name);
  if (caller->depth >= CALL_DEPTH_LIMIT)
    refuse(evaluator, "calls are nested more than %d deep", CALL_DEPTH_LIMIT);
  note_unit(evaluator, function->unit);
  struct frame frame = {.caller = caller,
                        .function = function,
                        .depth = caller->depth + 1,
                        .result = frame_object(evaluator, call, function->result)};
  clear_object(evaluator, frame.result);
  evaluator->frame = &frame;
  for (size_t index = 0; index < arguments->count; index++) {
    const struct variable *parameter = function->parameters.items[index];
    store(evaluator, pointer_to(evaluator, object_of(evaluator, parameter)), whole(parameter->type),
          arguments->items[index]);
  }
  join(evaluator, execute_body, function->body);
  EACH (object, frame.objects)
    clear_object(evaluator, *object);
  evaluator->frame = caller;
  const struct value place = pointer_to(evaluator, frame.result);
  if (!is_scalar(function->result))
    return place;
  const struct value result = load(evaluator, place, whole(function->result));
  clear_object(evaluator, frame.result);
  return converted(evaluator, result, call->type);
}

/* abs, labs and __builtin_expect. */
static struct value evaluate_arithmetic(struct evaluator *evaluator,
                                        const struct function *function,
                                        const struct values *arguments) {
  struct residual *residual = evaluator->residual;
  struct value value = arguments->items[0];
  value.node = number(evaluator, value, function->result);
  if (ends_with(function->name, "abs")) {
    struct node *zero = integer_constant(residual, value.node->type, 0);
    value.node = selection(residual, binary(residual, OPERATOR_LESS, value.node, zero),
                           binary(residual, OPERATOR_SUBTRACT, zero, value.node), value.node);
  }
  return value;
}

static void note_call(struct evaluator *evaluator, const struct function *function,
                      const struct values *arguments) {
  APPEND(evaluator->arena, &evaluator->evaluation->called, function);
  EACH (first, *arguments)
    EACH (second, *arguments)
      evaluator->evaluation->passes_pointer_twice |=
          first != second && first->object && first->object == second->object;
}

static void require_callable(struct evaluator *evaluator, const struct function *function) {
  const struct program *program = evaluator->effects->program;
  const struct library_function *known = find_library_function(program, function);
  if (!known && function->is_replaceable)
    refuse_advising(evaluator, "make it an ordinary function, or call it in a statement of its own",
                    "'%s' is weak, so another definition may be linked", function->name);
  if (!known && !function_definition(program, function))
    refuse_advising(evaluator,
                    function->is_from_system
                        ? ADVICE_TO_SEPARATE
                        : "name its file too or give --build-dir; or " ADVICE_TO_SEPARATE,
                    "'%s' is called, and its body is not in sight", function->name);
  if (known && !known->is_arithmetic && !evaluator->client->knows(function))
    refuse_advising(evaluator, ADVICE_TO_SEPARATE, "'%s' has effects outside the image operations",
                    function->name);
}

/* A call whose operands have been evaluated. */
struct invocation {
  const struct expression *call;
  struct value target;
  struct values arguments;
};

static struct value invoke(struct evaluator *evaluator, const struct invocation *invocation) {
  take_step(evaluator, invocation->call->place);
  const struct object *target = invocation->target.object;
  if (!target || target->kind != OBJECT_FUNCTION)
    refuse_advising(
        evaluator, "make the pointer or its table const, or choose between direct calls with an if",
        "which function is called is known only at run time");
  const struct program *program = evaluator->effects->program;
  const struct function *function = target->function;
  const struct function *definition = function_definition(program, function);
  const struct values *arguments = &invocation->arguments;
  require_callable(evaluator, function);
  if (evaluator->frame == evaluator->top_frame)
    note_call(evaluator, definition ? definition : function, arguments);
  if (definition)
    return inline_call(evaluator, definition, arguments, invocation->call);
  if (!arguments->count)
    refuse(evaluator, "the call does not match the parameters of '%s'", function->name);
  return find_library_function(program, function)->is_arithmetic
             ? evaluate_arithmetic(evaluator, function, arguments)
             : evaluator->client->call(evaluator, function, arguments, invocation->call);
}

static struct value *open_choice(struct invocation *invocation) {
  EACH (argument, invocation->arguments)
    if (argument->choice && !points_to_constant(*argument))
      return argument;
  return invocation->target.choice ? &invocation->target : NULL;
}

/* A table of functions often ends with null, which no right program calls. */
static void rule_out_null(struct evaluator *evaluator, const struct choice *choice) {
  for (int arm = 0; arm < 2; arm++)
    if (!choice->pointers[arm].object && !choice->pointers[arm].choice)
      assume(evaluator, arm ? choice->condition : negation(evaluator->residual, choice->condition),
             "a null pointer is called");
}

/* A call with a pointer that is one of two is made on two paths, once with each. */
static struct value invoke_on_each_path(struct evaluator *evaluator,
                                        struct invocation *invocation) {
  struct value *pointer = open_choice(invocation);
  if (!pointer)
    return invoke(evaluator, invocation);
  const struct choice *choice = pointer->choice;
  if (pointer == &invocation->target)
    rule_out_null(evaluator, choice);
  struct node *condition = decide(evaluator, plain(choice->condition));
  struct value result;
  if (is_constant(condition)) {
    *pointer = choice->pointers[!condition->integer];
    result = invoke_on_each_path(evaluator, invocation);
  } else { /* on each path, the condition is a constant */
    struct branching branching = open_branching(evaluator, condition);
    const struct value first = invoke_on_each_path(evaluator, invocation);
    start_second_path(evaluator, &branching);
    result = join_paths(evaluator, &branching, first, invoke_on_each_path(evaluator, invocation));
  }
  *pointer = (struct value){.choice = choice};
  return result;
}

struct value evaluate_call(struct evaluator *evaluator, const struct expression *call) {
  if (callee(call)) /* before its arguments can be refused for a less telling reason */
    require_callable(evaluator, callee(call));
  struct invocation invocation = {.call = call, .target = evaluate(evaluator, operand(call, 0))};
  invocation.arguments = evaluate_arguments(evaluator, call);
  return invoke_on_each_path(evaluator, &invocation);
}
