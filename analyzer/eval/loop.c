/* Loops. One whose every test is known is unrolled. At the first test that is not, the evaluator
 * goes back to the loop's start and keeps it as a loop, around its evaluated body. */
#include "analyzer/eval/machine.h"

enum { ATTEMPT_LIMIT = 16 }; /* at finding what a loop changes */

/* Ends with the loop's own `continue` if there is to be another iteration. */
static struct outcome iterate(struct evaluator *evaluator, const struct statement *loop) {
  const struct outcome again = outcome_of(evaluator, JUMP_CONTINUE, loop);
  const struct outcome done = outcome_of(evaluator, JUMP_NONE, NULL);
  const struct outcome body = execute(evaluator, last_child(loop));
  if (body.code == outcome_of(evaluator, JUMP_BREAK, loop).code)
    return done;
  if (body.code != again.code && body.code != done.code)
    return body;
  if (loop->loop.step)
    evaluate(evaluator, loop->loop.step);
  if (!loop->expression)
    return again;
  struct node *condition = decide(evaluator, condition_of(evaluator, loop->expression));
  struct outcome outcome = {.code =
                                selection(evaluator->residual, condition, again.code, done.code)};
  if (!is_constant(condition)) {
    APPEND(evaluator->arena, &outcome.possible, again.code);
    APPEND(evaluator->arena, &outcome.possible, done.code);
  }
  return outcome;
}

/* Takes back an abandoned unrolling, which placed the nodes from `first` on. Pure scalars stay,
 * since they are shared. So do the reads and checks of the first iteration, those before `second`:
 * the loop makes them too, and need not repeat them. None may overtake a check that stays in the
 * loop, since the original may leave there. */
static void retract(struct block *block, size_t first, size_t second) {
  size_t kept = first;
  bool is_blocked = false;
  for (size_t index = first; index < block->nodes.count; index++) {
    struct node *node = block->nodes.items[index];
    bool stays = !node->is_pinned || (index < second && !is_blocked && !node->is_late &&
                                      (node->kind == NODE_READ || is_check(node)));
    EACH (each, node->operands)
      stays &= (*each)->home || (*each)->kind == NODE_CONSTANT;
    if (stays)
      block->nodes.items[kept++] = node;
    else
      node->home = NULL;
    is_blocked |= !stays && holds_check(node);
  }
  block->nodes.count = kept;
}

static struct revisions facts_since(struct evaluator *evaluator, size_t trail_mark) {
  struct revisions facts = {0};
  for (size_t index = trail_mark; index < evaluator->trail.count; index++) {
    struct cell *cell = evaluator->trail.items[index].cell;
    if (cell->is_fact)
      APPEND(evaluator->arena, &facts, (struct revision){cell, cell->contents});
  }
  return facts;
}

static void restore_facts(struct evaluator *evaluator, const struct revisions *facts) {
  EACH (fact, *facts) {
    const struct value value = fact->contents.value;
    const struct node *node = value.object ? value.object->address : value.node;
    const struct node *condition = fact->cell->condition;
    if (condition ? condition->home && !condition->is_late : node->home != NULL)
      set_contents(evaluator, fact->cell, fact->contents);
  }
}

struct carried {
  struct cell *cell;
  const struct type *type; /* NULL for a pointer, which is unusable from the second iteration on */
};

struct carried_cells {
  LIST(struct carried);
};

static struct node *carry(struct residual *residual, struct node *loop, struct node *initial) {
  APPEND(residual->arena, &loop->operands, initial);
  struct node *node = add_node(residual, NODE_CARRIED, initial->type, NO_OPERANDS);
  node->index = loop->operands.count - 1;
  node->is_late = true;
  return node;
}

/* Each carried cell takes two of the loop's values: its own, and whether it has been written. */
static struct node *open_loop(struct evaluator *evaluator, const struct carried_cells *cells) {
  struct residual *residual = evaluator->residual;
  struct node *loop = new_node(residual, NODE_LOOP, NULL, NO_OPERANDS);
  loop->is_pinned = true;
  residual->current = loop->blocks[0] = new_block(residual, residual->current);
  residual->current->repeats = true;
  EACH (each, *cells) {
    const struct type *type = each->type ? each->type : long_type;
    const struct contents before = full_contents(evaluator, each->cell, each->cell->contents, type);
    struct node *initial = before.value.node;
    if (!each->type || !initial || initial->is_undefined)
      initial = undefined(residual, type);
    struct node *value = carry(residual, loop, initial);
    struct node *written = carry(residual, loop, before.written);
    set_contents(evaluator, each->cell,
                 (struct contents){true, plain(each->type ? value : NULL),
                                   is_constant(before.written) && before.written->integer
                                       ? before.written
                                       : written});
  }
  return loop;
}

static const struct type *carried_type(const struct cell *cell, struct contents contents) {
  if (cell->field.type)
    return cell->field.type->kind == TYPE_POINTER ? NULL : plain_type(cell->field.type);
  return (contents.is_set ? contents.value : cell->initial).node->type;
}

/* Returns whether there were any new ones. */
static bool add_carried(struct evaluator *evaluator, struct carried_cells *cells,
                        const struct revisions *changes) {
  const size_t known = cells->count;
  const uint64_t visit = ++evaluator->clock;
  EACH (each, *cells)
    each->cell->visit = visit;
  EACH (change, *changes)
    if (change->cell->visit != visit)
      APPEND(evaluator->arena, cells,
             (struct carried){change->cell, carried_type(change->cell, change->contents)});
  return cells->count > known;
}

static void yield_cells(struct evaluator *evaluator, struct block *body,
                        const struct carried_cells *cells) {
  EACH (each, *cells) {
    const struct type *type = each->type ? each->type : long_type;
    const struct contents after = full_contents(evaluator, each->cell, each->cell->contents, type);
    if (each->type && !after.value.node)
      refuse(evaluator, "a value in a loop has no single type");
    const bool has_value = each->type && !after.value.node->is_undefined;
    APPEND(evaluator->arena, &body->yields,
           has_value ? after.value.node : undefined(evaluator->residual, type));
    APPEND(evaluator->arena, &body->yields, after.written);
  }
}

/* The body runs at least once, so what it yields from outside itself needs no result. */
static struct node *loop_result(struct residual *residual, struct node *loop, size_t index) {
  struct node *last = loop->blocks[0]->yields.items[index];
  return last->home == loop->blocks[0] ? add_result(residual, loop, index, last->type) : last;
}

static struct node *runs_again(struct residual *residual, struct node *code, struct node *again) {
  if (code->kind == NODE_SELECT && is_constant(input(code, 1)) && is_constant(input(code, 2)) &&
      (input(code, 1) == again || input(code, 2) == again))
    return input(code, 1) == again ? input(code, 0) : negation(residual, input(code, 0));
  return binary(residual, OPERATOR_EQUAL, code, again);
}

static struct outcome close_loop(struct evaluator *evaluator, const struct statement *statement,
                                 struct node *loop, const struct carried_cells *cells,
                                 struct outcome last, size_t trail_mark) {
  struct residual *residual = evaluator->residual;
  struct block *body = loop->blocks[0];
  struct node *again = outcome_of(evaluator, JUMP_CONTINUE, statement).code;
  yield_cells(evaluator, body, cells);
  APPEND(evaluator->arena, &loop->operands, again);
  APPEND(evaluator->arena, &body->yields, last.code);
  APPEND(evaluator->arena, &body->yields, runs_again(residual, last.code, again));
  undo(evaluator, trail_mark);
  residual->current = body->parent;
  place_node(residual, residual->current, loop);
  for (size_t index = 0; index < cells->count; index++) {
    const struct carried each = cells->items[index];
    struct node *value = each.type ? loop_result(residual, loop, 2 * index) : NULL;
    set_contents(evaluator, each.cell,
                 (struct contents){true, plain(value), loop_result(residual, loop, 2 * index + 1)});
  }
  struct outcome outcome = {0};
  const struct nodes codes = possible_codes(evaluator, last);
  EACH (code, codes)
    if (*code != again)
      APPEND(evaluator->arena, &outcome.possible, *code);
  if (!outcome.possible.count)
    refuse(evaluator, "the loop never ends");
  outcome.code = outcome.possible.count == 1 ? outcome.possible.items[0]
                                             : loop_result(residual, loop, 2 * cells->count);
  return outcome;
}

/* Evaluates the body with nothing known of the cells that it changes, until it changes no others.
 * A body that changes anything is so seen at least twice, as it follows itself. */
static struct outcome keep_loop(struct evaluator *evaluator, const struct statement *statement) {
  struct residual *residual = evaluator->residual;
  struct carried_cells cells = {0};
  const size_t trail_mark = evaluator->trail.count;
  for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
    take_step(evaluator, statement->place);
    struct node *loop = open_loop(evaluator, &cells);
    const struct outcome outcome = join(evaluator, iterate, statement);
    const struct revisions changes = changes_since(evaluator, trail_mark);
    if (!add_carried(evaluator, &cells, &changes))
      return close_loop(evaluator, statement, loop, &cells, outcome, trail_mark);
    undo(evaluator, trail_mark);
    residual->current = loop->blocks[0]->parent;
  }
  take_step(evaluator, statement->place);
  refuse(evaluator, "each iteration of the loop writes to another place");
}

static struct outcome unroll_or_keep(struct evaluator *evaluator, const struct statement *loop) {
  struct block *block = evaluator->residual->current;
  const size_t trail_mark = evaluator->trail.count, node_mark = block->nodes.count;
  const bool has_work = statement_reach(evaluator->effects, loop) & evaluator->client->reach;
  struct node *again = outcome_of(evaluator, JUMP_CONTINUE, loop).code;
  struct revisions facts = {0};
  size_t second_mark = node_mark;
  for (int count = 0; count < (has_work ? UNROLL_LIMIT : SCALAR_UNROLL_LIMIT); count++) {
    const struct outcome outcome = join(evaluator, iterate, loop);
    if (!count) {
      facts = facts_since(evaluator, trail_mark);
      second_mark = block->nodes.count;
    }
    if (outcome.code == again)
      continue;
    if (is_constant(outcome.code) || !CONTAINS(outcome.possible, again))
      return outcome;
    break;
  }
  take_step(evaluator, loop->place);
  if (!has_work)
    refuse(evaluator, "a loop without image operations has a long or unknown count");
  undo(evaluator, trail_mark);
  retract(block, node_mark, second_mark);
  restore_facts(evaluator, &facts);
  return keep_loop(evaluator, loop);
}

struct outcome execute_loop(struct evaluator *evaluator, const struct statement *loop) {
  if (evaluator->seeking)
    refuse(evaluator, "a jump leads into a loop");
  if (evaluator->loop_depth >= LOOP_DEPTH_LIMIT)
    refuse(evaluator, "more than %d loops are nested", LOOP_DEPTH_LIMIT);
  if (loop->children.count > 1)
    execute(evaluator, loop->children.items[0]);
  if (loop->loop.tests_first && loop->expression) {
    struct node *enters = decide(evaluator, condition_of(evaluator, loop->expression));
    if (is_integer(enters, 0))
      return outcome_of(evaluator, JUMP_NONE, NULL);
    if (!is_constant(enters))
      fork_paths(evaluator, enters, (struct fork){.statement = loop, .kind = RESUME_ELSE});
  }
  evaluator->loop_depth++;
  const struct outcome outcome = unroll_or_keep(evaluator, loop);
  evaluator->loop_depth--;
  return outcome;
}
