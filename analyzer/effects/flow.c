#include "analyzer/effects/flow.h"

/* Every statement has a point of each kind, though only loops use the last two. */
enum phase { PHASE_BEFORE, PHASE_AFTER, PHASE_TEST, PHASE_STEP, PHASE_COUNT };

static struct point *point_at(const struct flow *flow, const struct statement *statement,
                              enum phase phase) {
  return &flow->points[(size_t)statement->number * PHASE_COUNT + phase];
}

const struct point *point_before(const struct flow *flow, const struct statement *statement) {
  return point_at(flow, statement, PHASE_BEFORE);
}

const struct point *point_after(const struct flow *flow, const struct statement *statement) {
  return point_at(flow, statement, PHASE_AFTER);
}

const struct point *point_of_jump(const struct flow *flow, enum jump kind,
                                  const struct statement *target) {
  static const enum phase phases[] = {
      [JUMP_BREAK] = PHASE_AFTER, [JUMP_CONTINUE] = PHASE_STEP, [JUMP_GOTO] = PHASE_BEFORE};
  return kind == JUMP_RETURN ? flow->end : point_at(flow, target, phases[kind]);
}

struct builder {
  struct arena *arena;
  struct flow *flow;
};

static void lead(struct builder *builder, const struct point *from, const struct point *to) {
  APPEND(builder->arena, &builder->flow->points[from->index].successors, to);
}

static void give_events(const struct flow *flow, struct point *point, const void *owner) {
  const struct events *events = map_find_address(&flow->summary->events, owner);
  if (events)
    point->events = *events;
}

/* Runs the first `count` children in a row, and returns the point after them. */
static const struct point *chain(struct builder *builder, const struct point *from,
                                 const struct statement *statement, size_t count) {
  for (size_t index = 0; index < count; index++) {
    lead(builder, from, point_before(builder->flow, statement->children.items[index]));
    from = point_after(builder->flow, statement->children.items[index]);
  }
  return from;
}

static void link_loop(struct builder *builder, const struct statement *loop) {
  const struct flow *flow = builder->flow;
  struct point *test = point_at(flow, loop, PHASE_TEST), *step = point_at(flow, loop, PHASE_STEP);
  const struct point *body = point_before(flow, last_child(loop));
  give_events(flow, test, loop->expression);
  give_events(flow, step, loop->loop.step);
  lead(builder, chain(builder, point_before(flow, loop), loop, loop->children.count - 1),
       loop->loop.tests_first ? test : body);
  lead(builder, point_after(flow, last_child(loop)), step);
  lead(builder, step, test);
  lead(builder, test, body);
  if (loop->expression)
    lead(builder, test, point_after(flow, loop));
}

static void link_choice(struct builder *builder, const struct statement *choice) {
  const struct flow *flow = builder->flow;
  const bool is_switch = choice->kind == STATEMENT_SWITCH;
  bool takes_an_arm = choice->children.count == 2;
  EACH (arm, is_switch ? choice->cases : choice->children) {
    lead(builder, point_before(flow, choice), point_before(flow, *arm));
    takes_an_arm |= is_switch && (*arm)->match.is_default;
  }
  EACH (child, choice->children)
    lead(builder, point_after(flow, *child), point_after(flow, choice));
  if (!takes_an_arm)
    lead(builder, point_before(flow, choice), point_after(flow, choice));
}

static void link_statement(struct builder *builder, const struct statement *statement) {
  const struct flow *flow = builder->flow;
  struct point *before = point_at(flow, statement, PHASE_BEFORE);
  before->starts = statement;
  if (statement->kind != STATEMENT_LOOP)
    give_events(flow, before,
                statement->kind == STATEMENT_DECLARATION ? (const void *)statement
                                                         : statement->expression);
  if (statement->kind == STATEMENT_LOOP)
    link_loop(builder, statement);
  else if (statement->kind == STATEMENT_IF || statement->kind == STATEMENT_SWITCH)
    link_choice(builder, statement);
  else if (statement->kind == STATEMENT_GOTO)
    lead(builder, before, point_of_jump(flow, statement->jump.kind, statement->jump.target));
  else if (statement->kind == STATEMENT_RETURN)
    lead(builder, before, flow->end);
  else
    lead(builder, chain(builder, before, statement, statement->children.count),
         point_after(flow, statement));
  EACH (child, statement->children)
    link_statement(builder, *child);
}

/* A jump out of a statement expression leaves from the middle of a point. */
static bool jumps_from_expression(const struct flow *flow, const struct statement *statement) {
  if (point_before(flow, statement)->starts)
    return false;
  return statement->kind == STATEMENT_RETURN ||
         (statement->kind == STATEMENT_GOTO && point_before(flow, statement->jump.target)->starts);
}

struct flow build_flow(struct effects *effects, const struct function *function) {
  struct flow flow = {.summary = summarize(effects, function),
                      .point_count = function->statements.count * PHASE_COUNT,
                      .is_complete = !function->is_irregular};
  flow.points = NEW_ARRAY(effects->arena, struct point, flow.point_count);
  for (size_t index = 0; index < flow.point_count; index++)
    flow.points[index].index = index;
  flow.end = point_after(&flow, function->body);
  link_statement(&(struct builder){.arena = effects->arena, .flow = &flow}, function->body);
  EACH (statement, function->statements)
    flow.is_complete &= !jumps_from_expression(&flow, *statement);
  return flow;
}

static bool reaches_use(const struct point *point, const struct variable *variable, bool *seen) {
  if (seen[point->index])
    return false;
  seen[point->index] = true;
  EACH (event, point->events)
    if (event->variable == variable && (event->kind == EVENT_USE || event->kind == EVENT_DEFINE))
      return event->kind == EVENT_USE;
  EACH (next, point->successors)
    if (reaches_use(*next, variable, seen))
      return true;
  return false;
}

bool is_live(const struct flow *flow, const struct point *start, const struct variable *variable) {
  const bool is_unseen = is_private(flow->summary, variable);
  if (start == flow->end && is_local(variable))
    return !is_unseen && flow->summary->function->has_cleanup;
  if (!flow->is_complete || !is_unseen)
    return true;
  struct arena scratch = {0};
  const bool live = reaches_use(start, variable, NEW_ARRAY(&scratch, bool, flow->point_count));
  arena_free(&scratch);
  return live;
}

static bool reaches_untouched(const struct point *point, const struct point *goal,
                              const struct variable *variable, bool *seen) {
  if (point == goal || seen[point->index])
    return point == goal;
  seen[point->index] = true;
  EACH (event, point->events)
    if (event->variable == variable)
      return false;
  EACH (next, point->successors)
    if (reaches_untouched(*next, goal, variable, seen))
      return true;
  return false;
}

bool may_be_unset(const struct flow *flow, const struct point *goal,
                  const struct variable *variable) {
  if (variable->storage != STORAGE_AUTOMATIC || variable->initializer)
    return false;
  struct arena scratch = {0};
  const bool is_unset = reaches_untouched(point_after(flow, variable->declaration), goal, variable,
                                          NEW_ARRAY(&scratch, bool, flow->point_count));
  arena_free(&scratch);
  return is_unset;
}
