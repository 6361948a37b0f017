#include "analyzer/loops/liveness.h"

enum { WORD_BITS = 64 };

struct sweep {
  struct code *code;
  struct map *loops;  /* where results go, or NULL */
  struct map targets; /* what is live after each loop or block around the step */
};

static struct local_set empty_set(const struct code *code) {
  const size_t count = code->locals.count / WORD_BITS + 1;
  return (struct local_set){NEW_ARRAY(code->algebra.arena, uint64_t, count), count};
}

static void add_all(struct local_set set, struct local_set more) {
  for (size_t index = 0; index < more.count; index++)
    set.words[index] |= more.words[index];
}

static struct local_set copy_of(const struct code *code, struct local_set set) {
  const struct local_set copy = empty_set(code);
  add_all(copy, set);
  return copy;
}

static void mark(struct local_set set, const struct local *local, bool is_member) {
  const uint64_t bit = UINT64_C(1) << local->number % WORD_BITS;
  uint64_t *word = &set.words[local->number / WORD_BITS];
  *word = is_member ? *word | bit : *word & ~bit;
}

bool has_local(struct local_set set, const struct local *local) {
  const size_t word = (size_t)local->number / WORD_BITS;
  return word < set.count && set.words[word] >> local->number % WORD_BITS & 1;
}

static bool note_assignment(struct step *step, void *set) {
  if (step->local)
    mark(*(struct local_set *)set, step->local, true);
  return false;
}

struct local_set assigned_by(struct code *code, const struct steps *steps) {
  struct local_set set = empty_set(code);
  any_step_in(steps, note_assignment, &set);
  return set;
}

static void note_read(const struct term *leaf, void *set) {
  if (leaf->kind == TERM_LOCAL)
    mark(*(struct local_set *)set, leaf->local, true);
}

/* These take what is live afterwards, which they may change, to what is live before. */
static struct local_set sweep_step(struct sweep *sweep, struct step *step, struct local_set live);

static struct local_set sweep_steps(struct sweep *sweep, const struct steps *steps,
                                    struct local_set live) {
  for (size_t index = steps->count; index--;)
    live = sweep_step(sweep, steps->items[index], live);
  return live;
}

static struct local_set sweep_round(struct sweep *sweep, struct step *loop, struct local_set next,
                                    struct local_set after) {
  struct local_set live = sweep_steps(sweep, &loop->body, copy_of(sweep->code, next));
  add_all(live, after);
  each_leaf(&sweep->code->algebra, loop->value, note_read, &live);
  return sweep_steps(sweep, &loop->other, live);
}

/* What is live at the head is what one round needs, so a second round finds nothing more. */
static struct local_set sweep_loop(struct sweep *sweep, struct step *loop, struct local_set after) {
  struct code *code = sweep->code;
  const struct local_set none = empty_set(code);
  struct map *loops = sweep->loops;
  sweep->loops = NULL;
  const struct local_set at_head = sweep_round(sweep, loop, none, after);
  sweep->loops = loops;
  if (!loops)
    return at_head;
  sweep_round(sweep, loop, at_head, after);
  const struct steps alone = {.items = &loop, .count = 1};
  *map_address_slot(code->algebra.arena, loops, loop) =
      NEW(code->algebra.arena, struct loop_locals, assigned_by(code, &alone), read_by(code, &alone),
          copy_of(code, at_head), after);
  return at_head;
}

static struct local_set sweep_step(struct sweep *sweep, struct step *step, struct local_set live) {
  struct code *code = sweep->code;
  if (step->kind == STEP_LOOP || step->kind == STEP_BLOCK) {
    const struct local_set after = copy_of(code, live);
    *map_address_slot(code->algebra.arena, &sweep->targets, step) =
        arena_copy(code->algebra.arena, &after, sizeof after);
    return step->kind == STEP_LOOP ? sweep_loop(sweep, step, after)
                                   : sweep_steps(sweep, &step->body, live);
  }
  if (step->kind == STEP_LEAVE) {
    const struct local_set *after = map_find_address(&sweep->targets, step->target);
    return after ? copy_of(code, *after) : empty_set(code);
  }
  if (step->kind == STEP_IF) {
    const struct local_set other = sweep_steps(sweep, &step->other, copy_of(code, live));
    live = sweep_steps(sweep, &step->body, live);
    add_all(live, other);
  }
  if (step->local)
    mark(live, step->local, false);
  each_leaf_of_step(&code->algebra, step, note_read, &live);
  return live;
}

struct local_set read_by(struct code *code, const struct steps *steps) {
  return sweep_steps(&(struct sweep){.code = code}, steps, empty_set(code));
}

struct liveness find_liveness(struct code *code) {
  const size_t count = code->steps.count;
  struct liveness liveness = {.before =
                                  NEW_ARRAY(code->algebra.arena, struct local_set, count + 1)};
  struct sweep sweep = {.code = code, .loops = &liveness.loops};
  liveness.before[count] = empty_set(code);
  EACH (local, code->locals)
    mark(liveness.before[count], *local, (*local)->is_needed);
  for (size_t index = count; index--;)
    liveness.before[index] =
        sweep_step(&sweep, code->steps.items[index], copy_of(code, liveness.before[index + 1]));
  return liveness;
}
