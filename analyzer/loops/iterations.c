/* A loop is traced twice: once to find the locals that step, and once with those in closed form. */
#include "analyzer/loops/tracer.h"

/* What a trial adds to the trace, so that it can be taken back. */
struct checkpoint {
  struct path path;
  size_t accesses, sinks, assumptions, departed;
};

static struct checkpoint begin_trial(struct tracer *tracer) {
  const struct trace *trace = tracer->trace;
  return (struct checkpoint){copy_path(tracer, tracer->path), trace->accesses.count,
                             trace->sinks.count, trace->assumptions.count, tracer->departed.count};
}

static void end_trial(struct tracer *tracer, struct checkpoint start) {
  drop_path(tracer, tracer->path);
  tracer->path = start.path;
  tracer->trace->accesses.count = start.accesses;
  tracer->trace->sinks.count = start.sinks;
  tracer->trace->assumptions.count = start.assumptions;
  while (tracer->departed.count > start.departed)
    drop_path(tracer, tracer->departed.items[--tracer->departed.count]);
}

const struct term *stepped_value(struct algebra *algebra, const struct term *start,
                                 const struct term *step, const struct term *count) {
  const struct term *way = term_binary(algebra, OPERATOR_MULTIPLY, step, count);
  return start->type == address_type ? term_binary(algebra, OPERATOR_ADD, start, way)
                                     : term_wide(algebra, OPERATOR_ADD, start, way);
}

static const struct term *value_after(struct algebra *algebra, const struct carried *carried,
                                      const struct term *count) {
  const struct type *type = carried->local->term->type;
  const struct term *value = stepped_value(algebra, carried->entry, carried->step, count);
  if (type == address_type || value->kind == TERM_INTEGER)
    return term_convert(algebra, type, value);
  return term_like(algebra, (struct term){.kind = TERM_INDUCTION,
                                          .type = type,
                                          .operands = {value},
                                          .integer = carried->may_wrap});
}

/* Returns the condition. */
static const struct term *trace_head(struct tracer *tracer, const struct loop *loop) {
  const bool was_in_head = tracer->is_in_head;
  tracer->is_in_head = true;
  trace_steps(tracer, &loop->step->other);
  tracer->is_in_head = was_in_head;
  return evaluate_term(tracer, loop->step->value);
}

static const struct term *start_iteration(struct tracer *tracer, struct loop *loop) {
  tracer->epoch++;
  EACH (carried, loop->carried) {
    carried->head = carried->kind == CARRIES_STEPS
                        ? value_after(tracer->algebra, carried, loop->counter)
                        : new_unknown(tracer, carried->local->term->type);
    tracer->path.values[carried->local->number] = carried->head;
  }
  return trace_head(tracer, loop);
}

static void finish_iteration(struct tracer *tracer, struct loop *loop,
                             const struct term *condition) {
  const bool was_in_head = tracer->is_in_head;
  add_sink(tracer, condition, NULL);
  tracer->is_in_head = false;
  tracer->path.facts = add_fact(tracer->algebra, tracer->path.facts, condition, true);
  trace_steps(tracer, &loop->step->body);
  tracer->is_in_head = was_in_head;
  EACH (carried, loop->carried)
    carried->end = evaluate_term(tracer, carried->local->term);
}

static void find_steps(struct tracer *tracer, struct loop *loop) {
  const struct checkpoint start = begin_trial(tracer);
  finish_iteration(tracer, loop, start_iteration(tracer, loop));
  EACH (carried, loop->carried) {
    const struct term *step = carried->head->type->kind == TYPE_REAL || tracer->path.target
                                  ? NULL
                                  : operand_combined(tracer->algebra, carried->end, carried->head,
                                                     OPERATOR_ADD, &carried->may_wrap);
    /* A step that is data makes no index, and a total needs no closed form. */
    if (step && step->depth < loop->depth &&
        (loop->parent || is_known(step) || carried->head->type == address_type)) {
      carried->kind = CARRIES_STEPS;
      carried->step = step;
    }
  }
  end_trial(tracer, start);
}

static void set_counter(struct tracer *tracer, struct loop *loop, unsigned traits) {
  loop->counter = term_like(tracer->algebra, (struct term){.kind = TERM_COUNTER,
                                                           .type = long_type,
                                                           .loop = loop,
                                                           .depth = loop->depth,
                                                           .traits = TRAIT_VARIES | traits});
}

static bool has_effect(struct step *step, void *unused) {
  (void)unused;
  return step->kind != STEP_SET && step->kind != STEP_IF;
}

/* The counter has the traits of the trips, so those are found with a stand-in. */
static void find_trips(struct tracer *tracer, struct loop *loop) {
  struct loop *trial = arena_copy(tracer->algebra->arena, loop, sizeof *loop);
  set_counter(tracer, trial, 0);
  if (!any_step_in(&loop->step->other, has_effect, NULL)) {
    const struct checkpoint start = begin_trial(tracer);
    const struct term *condition = start_iteration(tracer, trial);
    end_trial(tracer, start);
    count_trips(tracer, trial, condition);
  }
  *loop = *trial;
  set_counter(tracer, loop,
              loop->trips ? loop->trips->traits & (TRAIT_DATA | TRAIT_LATE) : TRAIT_DATA);
}

/* What the loop assigns is unknown on this path from now on. */
static void forget_assigned(struct tracer *tracer, struct path *path, struct local_set assigned) {
  EACH (local, tracer->trace->code->locals) {
    const struct term **value = &path->values[(*local)->number];
    if (!has_local(assigned, *local))
      continue;
    add_sink(tracer, *value, NULL);
    *value = new_unknown(tracer, (*local)->term->type);
  }
}

/* Paths that left for something around the loop go on waiting, but no longer see into it. */
static void collect_departed(struct tracer *tracer, const struct loop *loop, size_t first,
                             struct local_set assigned) {
  size_t kept = first;
  for (size_t index = first; index < tracer->departed.count; index++) {
    struct path path = tracer->departed.items[index];
    forget_assigned(tracer, &path, assigned);
    path.facts = add_fact(tracer->algebra, loop->facts, new_unknown(tracer, int_type), true);
    if (path.target == loop->step)
      drop_path(tracer, path);
    else
      tracer->departed.items[kept++] = path;
  }
  tracer->departed.count = kept;
}

static void leave_counted(struct tracer *tracer, const struct loop *loop) {
  summarize_carried(tracer, loop);
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_STEPS)
      tracer->path.values[carried->local->number] =
          value_after(tracer->algebra, carried, loop->trips);
  trace_head(tracer, loop);
}

static struct loop *new_loop(struct tracer *tracer, struct step *step,
                             const struct loop_locals *locals) {
  struct arena *arena = tracer->algebra->arena;
  struct loop *loop =
      NEW(arena, struct loop, .step = step, .parent = tracer->loop,
          .depth = tracer->loop ? tracer->loop->depth + 1 : 1, .facts = tracer->path.facts);
  EACH (local, tracer->trace->code->locals)
    if (has_local(locals->assigned, *local) && has_local(locals->at_head, *local))
      APPEND(arena, &loop->carried,
             (struct carried){.local = *local,
                              .entry = evaluate_term(tracer, (*local)->term),
                              .is_exposed = has_local(locals->exposed, *local)});
  *map_address_slot(arena, &tracer->trace->loops, step) = loop;
  return loop;
}

void trace_loop(struct tracer *tracer, struct step *step) {
  struct trace *trace = tracer->trace;
  const struct loop_locals *locals = map_find_address(&trace->liveness.loops, step);
  struct loop *outer = tracer->loop, *loop = new_loop(tracer, step, locals);
  sink_conditions(tracer);
  tracer->loop = loop;
  find_steps(tracer, loop);
  find_trips(tracer, loop);

  const struct checkpoint start = begin_trial(tracer);
  const struct term *condition = start_iteration(tracer, loop);
  struct path at_test = copy_path(tracer, tracer->path);
  finish_iteration(tracer, loop, condition);
  loop->stops_early = tracer->departed.count > start.departed;
  if (loop->stops_early)
    sink_conditions(tracer);
  loop->accesses = (struct span_of_list){start.accesses, trace->accesses.count};
  loop->sinks = (struct span_of_list){start.sinks, trace->sinks.count};
  drop_path(tracer, tracer->path);
  tracer->path = start.path;
  tracer->loop = outer;
  tracer->epoch++;

  if (loop->trips && !loop->stops_early) {
    classify_carried(tracer, loop);
    leave_counted(tracer, loop);
  } else {
    EACH (carried, loop->carried)
      add_sink(tracer, carried->end, NULL);
    forget_assigned(tracer, &at_test, locals->assigned);
    forget_assigned(tracer, &tracer->path, locals->assigned);
    collect_departed(tracer, loop, start.departed, locals->assigned);
  }
  drop_path(tracer, at_test);
}
