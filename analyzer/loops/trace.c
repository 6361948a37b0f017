#include "analyzer/loops/tracer.h"

#include <string.h>

/* Each loop is traced twice, so the work doubles with each level. */
enum { WORK_LIMIT = 1000000 };

const struct loop *loop_of(const struct trace *trace, const struct step *step) {
  return map_find_address(&trace->loops, step);
}

struct memory_accesses accesses_in(const struct trace *trace, const struct loop *loop) {
  return (struct memory_accesses){.items = trace->accesses.items + loop->accesses.begin,
                                  .count = loop->accesses.end - loop->accesses.begin};
}

/* ---- Values ---- */

const struct term *evaluate_term(struct tracer *tracer, const struct term *term) {
  if (term->kind == TERM_LOCAL) {
    const struct term *value = tracer->path.values[term->local->number];
    return value ? value : term_zero(tracer->algebra, term->type);
  }
  if (is_known(term) || !term->operands[0])
    return term;
  const struct facts *facts = tracer->path.facts;
  const struct term *operands[3] = {0};
  for (size_t index = 0; index < COUNT(operands) && term->operands[index]; index++) {
    if (term->kind == TERM_SELECT && index)
      tracer->path.facts = add_fact(tracer->algebra, facts, operands[0], index == 1);
    operands[index] = evaluate_term(tracer, term->operands[index]);
  }
  tracer->path.facts = facts;
  const struct term *value = term_with(tracer->algebra, term, operands);
  if ((may_raise(term) && without_widening(term) == term) || may_trap(term))
    sink_unless_computed(tracer, value);
  return value;
}

static const struct term *unknown_like(struct tracer *tracer, struct term pattern) {
  pattern.kind = TERM_UNKNOWN;
  pattern.integer = ++tracer->unknown_count;
  pattern.depth = tracer->loop ? tracer->loop->depth : 0;
  pattern.traits = TRAIT_VARIES | TRAIT_DATA | (tracer->loop ? 0 : TRAIT_LATE);
  return term_like(tracer->algebra, pattern);
}

const struct term *new_unknown(struct tracer *tracer, const struct type *type) {
  return unknown_like(tracer, (struct term){.type = type});
}

const struct term *new_bounded(struct tracer *tracer, const struct term *low,
                               const struct term *high) {
  return unknown_like(tracer, (struct term){.type = high->type, .operands = {low, high}});
}

const struct term *new_magnitude(struct tracer *tracer, const struct type *type) {
  return unknown_like(tracer, (struct term){.type = type, .operator_kind = OPERATOR_AT_LEAST});
}

const struct term *extreme_of(struct tracer *tracer, enum operator_kind kind,
                              const struct term *first, const struct term *second) {
  /* A NaN gives way to the other argument, whose range must then be among the results. */
  const bool is_second_sure = is_never_nan(second);
  const struct term *sure = is_second_sure ? second : first,
                    *other = is_second_sure ? first : second;
  const struct term *like =
      term_select(tracer->algebra, term_binary(tracer->algebra, kind, other, sure), other, sure);
  const struct term *bounds =
      is_never_nan(sure) ? new_bounded(tracer, like, like) : new_unknown(tracer, first->type);
  return term_like(tracer->algebra, (struct term){.kind = TERM_EXTREME,
                                                  .type = first->type,
                                                  .operator_kind = kind,
                                                  .operands = {first, second, bounds}});
}

void add_sink(struct tracer *tracer, const struct term *value, const struct step *step) {
  if (value && !is_known(value) && tracer->loop)
    APPEND(tracer->algebra->arena, &tracer->trace->sinks, (struct sink){value, step});
}

void sink_conditions(struct tracer *tracer) {
  for (const struct facts *facts = tracer->path.facts; facts; facts = facts->earlier)
    add_sink(tracer, facts->condition, NULL);
  EACH (path, tracer->departed)
    for (const struct facts *facts = path->facts; facts; facts = facts->earlier)
      add_sink(tracer, facts->condition, NULL);
}

void sink_unless_computed(struct tracer *tracer, const struct term *value) {
  void **earlier = map_address_slot(tracer->algebra->arena, &tracer->computed, value);
  for (const struct facts *facts = tracer->path.facts; facts; facts = facts->earlier)
    if (facts == *earlier || term_mentions(tracer->algebra, facts->condition, value))
      return;
  *earlier = (void *)tracer->path.facts;
  sink_conditions(tracer);
}

bool reaches_sink(const struct trace *trace, const struct loop *loop, const struct term *value,
                  const struct step *except) {
  for (size_t index = loop->sinks.begin; index < loop->sinks.end; index++) {
    const struct sink sink = trace->sinks.items[index];
    if ((!except || sink.step != except) && term_mentions(&trace->code->algebra, sink.value, value))
      return true;
  }
  return false;
}

/* ---- Paths ---- */

struct path copy_path(struct tracer *tracer, struct path path) {
  const size_t size = tracer->trace->code->locals.count * sizeof *path.values;
  const struct term **values = tracer->spare_values.count
                                   ? tracer->spare_values.items[--tracer->spare_values.count]
                                   : arena_allocate(tracer->algebra->arena, size);
  path.values = memcpy(values, path.values, size);
  return path;
}

void drop_path(struct tracer *tracer, struct path path) {
  APPEND(tracer->algebra->arena, &tracer->spare_values, path.values);
}

/* The present path becomes `other` where the condition holds. */
static void merge_path(struct tracer *tracer, const struct term *condition, struct path other) {
  for (size_t number = 0; number < tracer->trace->code->locals.count; number++) {
    const struct term **value = &tracer->path.values[number], *theirs = other.values[number];
    if (tracer->path.target || !*value)
      *value = theirs;
    else if (theirs && theirs != *value)
      *value = term_select(tracer->algebra, condition, theirs, *value);
  }
  tracer->path.target = NULL;
  drop_path(tracer, other);
}

static void trace_arm(struct tracer *tracer, const struct steps *steps,
                      const struct term *condition, bool holds) {
  tracer->path.facts = add_fact(tracer->algebra, tracer->path.facts, condition, holds);
  tracer->branch_depth++;
  trace_steps(tracer, steps);
  tracer->branch_depth--;
}

/* An arm that leaves takes its facts along, and the other's then hold for what follows. A constant
 * condition is followed both ways too, since both arms are printed. */
static void trace_if(struct tracer *tracer, const struct step *step) {
  const struct term *condition = evaluate_term(tracer, step->value);
  const struct path before = copy_path(tracer, tracer->path);
  trace_arm(tracer, &step->body, condition, true);
  const struct path first = tracer->path;
  tracer->path = before;
  trace_arm(tracer, &step->other, condition, false);
  if (first.target) {
    drop_path(tracer, first);
    return;
  }
  const struct facts *facts = tracer->path.target ? first.facts : before.facts;
  merge_path(tracer, condition, first);
  tracer->path.facts = facts;
}

static const struct term *conjunction(struct algebra *algebra, const struct facts *facts,
                                      const struct facts *start) {
  const struct term *all = term_integer(algebra, int_type, 1), *no = term_zero(algebra, int_type);
  for (; facts != start; facts = facts->earlier)
    all = term_select(algebra, facts->condition, facts->holds ? all : no, facts->holds ? no : all);
  return all;
}

/* A path is taken if its facts hold and no earlier path that still waits is taken. So the earlier
 * ones take precedence, and one that stops waiting must be ruled out in those after it. */
static void trace_block(struct tracer *tracer, const struct step *block) {
  const struct facts *facts = tracer->path.facts;
  const size_t first = tracer->departed.count;
  trace_steps(tracer, &block->body);
  struct path *paths = tracer->departed.items;
  for (size_t index = tracer->departed.count; index-- > first;) {
    if (paths[index].target != block)
      continue;
    const struct term *condition = conjunction(tracer->algebra, paths[index].facts, facts);
    merge_path(tracer, condition, paths[index]);
    tracer->departed.count--;
    for (size_t later = index; later < tracer->departed.count; later++) {
      paths[later] = paths[later + 1];
      paths[later].facts = add_fact(tracer->algebra, paths[later].facts, condition, false);
    }
  }
  tracer->path.facts = facts;
}

static void trace_leave(struct tracer *tracer, const struct step *leave) {
  tracer->path.target = leave->target;
  APPEND(tracer->algebra->arena, &tracer->departed, copy_path(tracer, tracer->path));
}

/* ---- Calls ---- */

static const struct term *result_of(struct tracer *tracer, const struct step *call,
                                    const struct term *const *arguments) {
  const enum math_bounds bounds = call->call.math->bounds;
  const struct type *type = call->local->term->type;
  if (bounds >= MATH_LEAST)
    return extreme_of(tracer, bounds == MATH_LEAST ? OPERATOR_LESS : OPERATOR_GREATER, arguments[0],
                      arguments[1]);
  if (bounds != MATH_ROUNDS)
    return (bounds == MATH_MAGNITUDE ? new_magnitude : new_unknown)(tracer, type);
  const struct term *like = term_convert(tracer->algebra, type, arguments[0]);
  return new_bounded(tracer, like, like);
}

/* A function of libm's gives the same result for the same arguments. */
static void trace_call(struct tracer *tracer, const struct step *call) {
  const struct math_function *math = call->call.math;
  struct {
    const void *math, *type;
    const struct term *arguments[MATH_ARGUMENT_LIMIT];
  } key = {math, call->local ? call->local->term->type : NULL, {0}};
  for (size_t index = 0; index < call->call.arguments.count; index++) {
    const struct term *argument = evaluate_term(tracer, call->call.arguments.items[index]);
    if (!math || math->bounds < MATH_LEAST)
      add_sink(tracer, argument, NULL);
    if (index < MATH_ARGUMENT_LIMIT)
      key.arguments[index] = argument;
  }
  if (!math || math->bounds != MATH_MAGNITUDE)
    sink_conditions(tracer);
  tracer->epoch += !math;
  if (!call->local)
    return;
  void **slot = map_slot(tracer->algebra->arena, &tracer->values, &key, sizeof key);
  if (!math || !*slot)
    *slot = (void *)(math ? result_of(tracer, call, key.arguments)
                          : new_unknown(tracer, call->local->term->type));
  tracer->path.values[call->local->number] = *slot;
}

/* ---- Steps ---- */

static void trace_step(struct tracer *tracer, struct step *step) {
  switch (step->kind) {
  case STEP_SET:
    tracer->path.values[step->local->number] = evaluate_term(tracer, step->value);
    break;
  case STEP_LOAD:
  case STEP_STORE:
  case STEP_TOUCH:
    trace_access(tracer, step);
    break;
  case STEP_CALL:
    trace_call(tracer, step);
    break;
  case STEP_IF:
    trace_if(tracer, step);
    break;
  case STEP_LOOP:
    trace_loop(tracer, step);
    break;
  case STEP_BLOCK:
    trace_block(tracer, step);
    break;
  case STEP_LEAVE:
    trace_leave(tracer, step);
    break;
  case STEP_DECLARE:
    break;
  }
}

void trace_steps(struct tracer *tracer, const struct steps *steps) {
  EACH (step, *steps)
    if (!tracer->path.target && ++tracer->work < WORK_LIMIT)
      trace_step(tracer, *step);
}

static void note_outputs(struct tracer *tracer, const struct steps *alone) {
  struct trace *trace = tracer->trace;
  const struct local_set assigned = assigned_by(trace->code, alone);
  EACH (local, trace->code->locals)
    if (has_local(assigned, *local) && has_local(trace->liveness.before[tracer->top + 1], *local))
      APPEND(tracer->algebra->arena, &trace->outputs[tracer->top],
             (struct binding){*local, evaluate_term(tracer, (*local)->term)});
}

struct trace *trace_code(struct code *code) {
  struct arena *arena = code->algebra.arena;
  struct trace *trace = NEW(arena, struct trace, .code = code, .liveness = find_liveness(code),
                            .outputs = NEW_ARRAY(arena, struct bindings, code->steps.count));
  struct tracer tracer = {.trace = trace,
                          .algebra = &code->algebra,
                          .path.values = NEW_ARRAY(arena, const struct term *, code->locals.count),
                          .unknown_count = code->algebra.count};
  EACH (local, code->locals)
    tracer.path.values[(*local)->number] = (*local)->start;
  for (; tracer.top < code->steps.count; tracer.top++) {
    const struct steps alone = {.items = &code->steps.items[tracer.top], .count = 1};
    trace_steps(&tracer, &alone);
    if (tracer.path.target || tracer.work >= WORK_LIMIT)
      return NULL;
    note_outputs(&tracer, &alone);
  }
  return trace;
}
