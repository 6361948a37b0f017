/* Cells, and how their contents follow branches: every change is on a trail, so that a path can be
 * undone, the other path run, and the two joined. */
#include "analyzer/eval/machine.h"

struct cell *new_cell(struct evaluator *evaluator, struct value initial, bool is_fact) {
  return NEW(evaluator->arena, struct cell, .initial = initial, .is_fact = is_fact);
}

void set_contents(struct evaluator *evaluator, struct cell *cell, struct contents contents) {
  APPEND(evaluator->arena, &evaluator->trail, (struct revision){cell, cell->contents});
  cell->contents = contents;
}

/* ---- Order of evaluation. Compilers differ in it, so no result may depend on it. ---- */

struct window open_window(struct evaluator *evaluator) {
  const uint64_t now = ++evaluator->clock;
  return (struct window){evaluator->window, now, now};
}

void widen_window(struct evaluator *evaluator, struct window *window) {
  window->end = ++evaluator->clock;
  evaluator->window = window;
}

void close_window(struct evaluator *evaluator, const struct window *window) {
  evaluator->window = window->outer;
}

static bool is_unordered(const struct evaluator *evaluator, uint64_t time) {
  for (const struct window *window = evaluator->window; window; window = window->outer)
    if (window->begin <= time && time < window->end)
      return true;
  return false;
}

static void note_access(struct evaluator *evaluator, struct cell *cell, bool is_write) {
  if (cell->is_fact)
    return;
  const bool was_read = is_unordered(evaluator, cell->last_read);
  if (is_unordered(evaluator, cell->last_write) || (is_write && was_read))
    refuse_advising(evaluator, "make each call a statement of its own",
                    "the result depends on the order in which operands are evaluated");
  if (is_write)
    cell->last_write = evaluator->clock;
  else if (!was_read)
    cell->last_read = evaluator->clock;
}

struct value read_cell(struct evaluator *evaluator, struct cell *cell) {
  note_access(evaluator, cell, false);
  struct value value = cell->contents.is_set ? cell->contents.value : cell->initial;
  value.is_assumed |= cell->is_assumed;
  return value;
}

void write_cell(struct evaluator *evaluator, struct cell *cell, struct value value) {
  note_access(evaluator, cell, true);
  cell->writer = evaluator->statement;
  cell->is_assumed |= value.is_assumed;
  set_contents(evaluator, cell,
               (struct contents){true, value, integer_constant(evaluator->residual, int_type, 1)});
}

void clear_cell(struct evaluator *evaluator, struct cell *cell) {
  if (cell->contents.is_set)
    set_contents(evaluator, cell, (struct contents){0});
}

/* ---- Facts ---- */

struct cell *fact_about(struct evaluator *evaluator, const void *subject) {
  void **slot = map_address_slot(evaluator->arena, &evaluator->facts, subject);
  if (!*slot)
    *slot = new_cell(evaluator, (struct value){0}, true);
  return *slot;
}

static void learn(struct evaluator *evaluator, struct node *condition, bool holds_true) {
  struct node *const forms[] = {condition, negation(evaluator->residual, condition)};
  for (size_t index = 0; index < COUNT(forms); index++) {
    struct cell *fact = fact_about(evaluator, forms[index]);
    fact->condition = forms[index];
    write_cell(evaluator, fact,
               plain(integer_constant(evaluator->residual, int_type, holds_true != index)));
  }
}

struct node *decide(struct evaluator *evaluator, struct value condition) {
  if (condition.is_assumed)
    evaluator->client->relies(evaluator, false, (struct value){0});
  const struct cell *fact = map_find_address(&evaluator->facts, condition.node);
  return fact && fact->contents.is_set ? fact->contents.value.node : condition.node;
}

void assume(struct evaluator *evaluator, struct node *condition, const char *reason) {
  condition = decide(evaluator, plain(condition));
  if (is_integer(condition, 0))
    refuse(evaluator, "%s", reason);
  if (is_constant(condition))
    return;
  add_node(evaluator->residual, NODE_ASSUME, NULL, OPERANDS(condition))->reason = reason;
  learn(evaluator, condition, true);
}

/* ---- Branches ---- */

void undo(struct evaluator *evaluator, size_t trail_mark) {
  while (evaluator->trail.count > trail_mark) {
    const struct revision change = evaluator->trail.items[--evaluator->trail.count];
    change.cell->contents = change.contents;
  }
}

static bool same_contents(struct contents first, struct contents second) {
  return first.is_set == second.is_set && first.value.object == second.value.object &&
         first.value.node == second.value.node && first.value.choice == second.value.choice &&
         first.written == second.written;
}

struct revisions changes_since(struct evaluator *evaluator, size_t trail_mark) {
  struct revisions changes = {0};
  const uint64_t visit = ++evaluator->clock;
  for (size_t index = trail_mark; index < evaluator->trail.count; index++) {
    const struct revision oldest = evaluator->trail.items[index];
    struct cell *cell = oldest.cell;
    if (cell->visit != visit && !cell->is_fact && !same_contents(oldest.contents, cell->contents))
      APPEND(evaluator->arena, &changes, (struct revision){cell, cell->contents});
    cell->visit = visit;
  }
  evaluator->evaluation->steps += evaluator->trail.count - trail_mark;
  return changes;
}

static void enter_path(struct evaluator *evaluator, struct branching *branching, int path) {
  struct residual *residual = evaluator->residual;
  if (residual->current->depth >= BLOCK_DEPTH_LIMIT)
    refuse(evaluator, "more than %d run-time branches are nested", BLOCK_DEPTH_LIMIT);
  residual->current = branching->blocks[path] = new_block(residual, residual->current);
  learn(evaluator, branching->condition, path == 0);
}

static struct revisions leave_path(struct evaluator *evaluator, struct branching *branching) {
  const struct revisions changes = changes_since(evaluator, branching->trail_mark);
  undo(evaluator, branching->trail_mark);
  evaluator->residual->current = branching->blocks[0]->parent;
  return changes;
}

struct branching open_branching(struct evaluator *evaluator, struct node *condition) {
  struct branching branching = {.condition = condition, .trail_mark = evaluator->trail.count};
  enter_path(evaluator, &branching, 0);
  return branching;
}

void start_second_path(struct evaluator *evaluator, struct branching *branching) {
  branching->first_changes = leave_path(evaluator, branching);
  enter_path(evaluator, branching, 1);
}

static struct node *add_branch(struct evaluator *evaluator, const struct branching *branching) {
  struct node *branch =
      add_node(evaluator->residual, NODE_BRANCH, NULL, OPERANDS(branching->condition));
  branch->blocks[0] = branching->blocks[0];
  branch->blocks[1] = branching->blocks[1];
  return branch;
}

void end_paths(struct evaluator *evaluator, struct branching *branching) {
  leave_path(evaluator, branching);
  add_branch(evaluator, branching);
}

static struct node *join_nodes(struct evaluator *evaluator, struct node *branch, struct node *first,
                               struct node *second) {
  struct residual *residual = evaluator->residual;
  if (first == second)
    return first;
  if (is_scalar(first->type) && encloses(first->home, branch->home) &&
      encloses(second->home, branch->home))
    return selection(residual, input(branch, 0), first, second);
  APPEND(residual->arena, &branch->blocks[0]->yields, first);
  APPEND(residual->arena, &branch->blocks[1]->yields, second);
  return add_result(residual, branch, branch->blocks[0]->yields.count - 1, first->type);
}

static bool is_known_in(const struct block *block, struct value value) {
  if (value.choice)
    return encloses(value.choice->condition->home, block) &&
           is_known_in(block, value.choice->pointers[0]) &&
           is_known_in(block, value.choice->pointers[1]);
  const struct node *address = value.object ? value.object->address : NULL;
  return value.node && encloses(value.node->home, block) &&
         (!address || encloses(address->home, block));
}

static struct value join_values(struct evaluator *evaluator, struct node *branch,
                                struct value first, struct value second) {
  struct residual *residual = evaluator->residual;
  const bool are_plain = first.node && second.node;
  if (are_plain && first.node->is_undefined)
    first = (struct value){.object = second.object, .node = undefined(residual, second.node->type)};
  if (are_plain && second.node->is_undefined)
    second = (struct value){.object = first.object, .node = undefined(residual, first.node->type)};
  if (!are_plain || first.object != second.object)
    return is_known_in(branch->home, first) && is_known_in(branch->home, second)
               ? choose(evaluator, input(branch, 0), first, second)
               : (struct value){0};
  if (first.node->type != second.node->type)
    return (struct value){0};
  return (struct value){.object = first.object,
                        .node = join_nodes(evaluator, branch, first.node, second.node),
                        .is_assumed = first.is_assumed || second.is_assumed};
}

struct contents full_contents(struct evaluator *evaluator, const struct cell *cell,
                              struct contents contents, const struct type *type) {
  if (contents.is_set)
    return contents;
  struct residual *residual = evaluator->residual;
  struct value value = cell->initial;
  if (!value.node || !encloses(value.node->home, residual->current))
    value = plain(undefined(residual, type));
  return (struct contents){true, value, integer_constant(residual, int_type, 0)};
}

static void join_cell(struct evaluator *evaluator, struct node *branch, struct cell *cell,
                      struct contents first, struct contents second) {
  const struct node *sample = first.is_set ? first.value.node : second.value.node;
  if (!first.is_set && !second.is_set) {
    clear_cell(evaluator, cell);
    return;
  }
  first = full_contents(evaluator, cell, first, sample ? sample->type : long_type);
  second = full_contents(evaluator, cell, second, sample ? sample->type : long_type);
  set_contents(evaluator, cell,
               (struct contents){true, join_values(evaluator, branch, first.value, second.value),
                                 join_nodes(evaluator, branch, first.written, second.written)});
}

struct value join_paths(struct evaluator *evaluator, struct branching *branching,
                        struct value first, struct value second) {
  const struct revisions second_changes = leave_path(evaluator, branching);
  struct node *branch = add_branch(evaluator, branching);
  struct map in_second = {0};
  EACH (change, second_changes)
    *map_address_slot(evaluator->arena, &in_second, change->cell) = change;
  const uint64_t visit = ++evaluator->clock;
  EACH (change, branching->first_changes) {
    const struct revision *other = map_find_address(&in_second, change->cell);
    change->cell->visit = visit;
    join_cell(evaluator, branch, change->cell, change->contents,
              other ? other->contents : change->cell->contents);
  }
  EACH (change, second_changes)
    if (change->cell->visit != visit)
      join_cell(evaluator, branch, change->cell, change->cell->contents, change->contents);
  return join_values(evaluator, branch, first, second);
}
