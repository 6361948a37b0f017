/* A loop that does the same steps on the same values as an earlier one gives the same results, as
 * long as nothing has written to the memory that either touches, itself included. If it stores them
 * elsewhere, the earlier loop stores them there too; nothing in between may touch that memory. */
#include "transforms/tasks/passes.h"

struct matching {
  struct arena *arena;
  struct task_plan *plan;
  struct piece *earlier, *later;
  struct map forward, backward; /* locals and steps of one piece, by those of the other */
  struct map twins;             /* the stores to add, by the earlier's that they follow */
};

/* ---- The steps ---- */

static bool pair(struct matching *matching, const void *earlier, const void *later) {
  if (!earlier || !later)
    return earlier == later;
  void **forward = map_address_slot(matching->arena, &matching->forward, earlier);
  void **backward = map_address_slot(matching->arena, &matching->backward, later);
  if (!*forward && !*backward) {
    *forward = (void *)later;
    *backward = (void *)earlier;
  }
  return *forward == later;
}

static bool match_terms(struct matching *matching, const struct term *a, const struct term *b) {
  if (!a || !b || a->kind != b->kind || a->type != b->type || is_known(a))
    return a == b;
  if (a->kind == TERM_LOCAL)
    return pair(matching, a->local, b->local);
  for (size_t index = 0; index < COUNT(a->operands); index++)
    if (!match_terms(matching, a->operands[index], b->operands[index]))
      return false;
  return a->operator_kind == b->operator_kind && a->integer == b->integer;
}

static bool match_steps(struct matching *matching, const struct steps *first,
                        const struct steps *second);

static bool match_calls(struct matching *matching, const struct step *a, const struct step *b) {
  bool is_same = a->call.math && equal(a->call.name, b->call.name) &&
                 a->call.arguments.count == b->call.arguments.count;
  for (size_t index = 0; is_same && index < a->call.arguments.count; index++)
    is_same = match_terms(matching, a->call.arguments.items[index], b->call.arguments.items[index]);
  return is_same;
}

static bool match_step(struct matching *matching, const struct step *a, const struct step *b) {
  return a->kind == b->kind && a->source.reassociates == b->source.reassociates &&
         pair(matching, a, b) && pair(matching, a->local, b->local) &&
         (a->kind == STEP_STORE || match_terms(matching, a->address, b->address)) &&
         match_terms(matching, a->value, b->value) &&
         (a->kind != STEP_CALL || match_calls(matching, a, b)) &&
         (a->kind != STEP_LEAVE || pair(matching, a->target, b->target)) &&
         match_steps(matching, &a->other, &b->other) && match_steps(matching, &a->body, &b->body);
}

static bool match_steps(struct matching *matching, const struct steps *first,
                        const struct steps *second) {
  bool is_same = first->count == second->count;
  for (size_t index = 0; is_same && index < first->count; index++)
    is_same = match_step(matching, first->items[index], second->items[index]);
  return is_same;
}

static const struct term *input_value(const struct piece *piece, const struct local *local) {
  EACH (input, piece->inputs)
    if (input->local == local)
      return input->value;
  return NULL;
}

static bool match_inputs(const struct matching *matching) {
  EACH (input, matching->later->inputs) {
    const struct local *theirs = map_find_address(&matching->backward, input->local);
    if (theirs && input_value(matching->earlier, theirs) != input->value)
      return false;
  }
  return true;
}

/* ---- The stores ---- */

/* An address in the earlier piece's locals, or NULL. A local without a pair only says where to
 * store, and the piece does not assign it. */
static const struct term *translated(const struct matching *matching, const struct piece *piece,
                                     const struct term *term) {
  const bool is_later = piece == matching->later;
  if (term->kind == TERM_LOCAL) {
    const struct local *paired =
        map_find_address(is_later ? &matching->backward : &matching->forward, term->local);
    const struct term *value = input_value(piece, term->local);
    if (paired)
      return is_later ? paired->term : term;
    return value && is_known(value) ? value : NULL;
  }
  const struct term *operands[3] = {0};
  for (size_t index = 0; index < COUNT(operands) && term->operands[index]; index++) {
    operands[index] = translated(matching, piece, term->operands[index]);
    if (!operands[index])
      return NULL;
  }
  return operands[0] ? term_with(&matching->plan->code->algebra, term, operands) : term;
}

/* Collects the accesses that would move up to the earlier piece. */
static bool find_twins(struct matching *matching, struct piece *moved) {
  EACH (access, matching->later->accesses) {
    const struct step *store = (*access)->step,
                      *theirs = map_find_address(&matching->backward, store);
    if (store->kind != STEP_STORE)
      continue;
    const struct term *address = translated(matching, matching->later, store->address);
    if (!address || is_on_stack(*access))
      return false;
    if (address == translated(matching, matching->earlier, theirs->address))
      continue;
    struct step *twin = new_step(matching->plan->code, *theirs);
    twin->address = address;
    twin->memory = store->memory;
    *map_address_slot(matching->arena, &matching->twins, theirs) = twin;
    APPEND(matching->arena, &moved->accesses, *access);
  }
  return true;
}

/* ---- What lies between ---- */

static bool sets_errno(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_CALL && (!step->call.math || step->call.math->sets_errno);
}

static bool is_undisturbed(const struct matching *matching, const struct piece *moved) {
  struct task_plan *plan = matching->plan;
  const struct piece *earlier = matching->earlier, *later = matching->later;
  struct piece reads = {0};
  EACH (access, later->accesses)
    if ((*access)->is_read)
      APPEND(plan->arena, &reads.accesses, *access);
  for (int between = earlier->number + 1; between < later->number; between++) {
    const struct piece *other = plan->pieces.items[between];
    if (shared_memory(plan, other, later, true) || shared_memory(plan, other, moved, false) ||
        (any_step_in(&other->steps, sets_errno, NULL) &&
         any_step_in(&later->steps, sets_errno, NULL)))
      return false;
  }
  return !shared_memory(plan, earlier, &reads, true) && !shared_memory(plan, later, &reads, true) &&
         !shared_memory(plan, earlier, moved, false);
}

/* ---- The change ---- */

static void add_twins(const struct matching *matching, struct steps *steps) {
  struct steps all = {0};
  EACH (step, *steps) {
    struct step *twin = map_find_address(&matching->twins, *step);
    add_twins(matching, &(*step)->body);
    add_twins(matching, &(*step)->other);
    APPEND(matching->arena, &all, *step);
    if (twin)
      APPEND(matching->arena, &all, twin);
  }
  *steps = all;
}

static void append_set(struct code *code, struct steps *steps, const struct piece *piece,
                       struct local *local, const struct local *from) {
  const struct step set = {.kind = STEP_SET,
                           .source = piece->steps.items[0]->source,
                           .place = piece->place,
                           .local = local,
                           .value = from->term};
  append_step(code, steps, set);
}

static void append_steps(struct arena *arena, struct steps *output, const struct steps *steps,
                         size_t begin, size_t end) {
  for (size_t index = begin; index < end; index++)
    APPEND(arena, output, steps->items[index]);
}

/* The earlier piece's results wait in new locals until the later one would have run. */
static void drop_later(const struct matching *matching) {
  struct code *code = matching->plan->code;
  const struct piece *earlier = matching->earlier, *later = matching->later;
  const size_t earlier_end = earlier->top + earlier->steps.count;
  struct steps output = {0}, results = {0};
  append_steps(matching->arena, &output, &code->steps, 0, earlier_end);
  add_twins(matching, &output);
  EACH (port, later->outputs) {
    struct local *waiting = add_local(code, port->local->name, port->local->term->type);
    append_set(code, &output, earlier, waiting, map_find_address(&matching->backward, port->local));
    append_set(code, &results, later, port->local, waiting);
  }
  append_steps(matching->arena, &output, &code->steps, earlier_end, later->top);
  append_steps(matching->arena, &output, &results, 0, results.count);
  append_steps(matching->arena, &output, &code->steps, later->top + later->steps.count,
               code->steps.count);
  code->steps = output;
}

static bool try_merging(struct task_plan *plan, struct piece *earlier, struct piece *later) {
  struct matching matching = {
      .arena = plan->arena, .plan = plan, .earlier = earlier, .later = later};
  struct piece moved = {0};
  if (earlier->is_split != later->is_split ||
      !match_steps(&matching, &earlier->steps, &later->steps) || !match_inputs(&matching) ||
      !find_twins(&matching, &moved) || !is_undisturbed(&matching, &moved))
    return false;
  drop_later(&matching);
  tell_fate(&plan->remarks, FATE_REWRITTEN, SEVERITY_NOTE, later->place,
            "this repeats line %zu, and is computed once", line_number(earlier->place));
  return true;
}

bool merge_repeat(struct task_plan *plan) {
  EACH (later, plan->pieces)
    for (int earlier = has_step(&(*later)->steps, STEP_LOOP) ? (*later)->number : 0; earlier--;)
      if (try_merging(plan, plan->pieces.items[earlier], *later))
        return true;
  return false;
}
