/* A loop that does the same steps on the same values as an earlier one gives the same results, as
 * long as nothing has written to the memory that either touches, itself included. */
#include "transforms/tasks/passes.h"

struct matching {
  struct arena *arena;
  struct map forward, backward; /* locals and steps of one piece, by those of the other */
};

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

static bool match_steps(struct matching *matching, const struct steps *first, const struct steps *second);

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
         match_terms(matching, a->address, b->address) && match_terms(matching, a->value, b->value) &&
         (a->kind != STEP_CALL || match_calls(matching, a, b)) &&
         (a->kind != STEP_LEAVE || pair(matching, a->target, b->target)) &&
         match_steps(matching, &a->other, &b->other) && match_steps(matching, &a->body, &b->body);
}

static bool match_steps(struct matching *matching, const struct steps *first, const struct steps *second) {
  bool is_same = first->count == second->count;
  for (size_t index = 0; is_same && index < first->count; index++)
    is_same = match_step(matching, first->items[index], second->items[index]);
  return is_same;
}

static const struct port *counterpart(const struct matching *matching, const struct ports *earlier,
                                      const struct port *later) {
  EACH (port, *earlier)
    if (port->local == map_find_address(&matching->backward, later->local))
      return port;
  return NULL;
}

static bool match_ports(const struct matching *matching, const struct piece *earlier,
                        const struct piece *later, struct ports *outputs) {
  EACH (input, later->inputs) {
    const struct port *theirs = counterpart(matching, &earlier->inputs, input);
    if (!theirs || (input->slot ? theirs->slot != input->slot : theirs->value != input->value))
      return false;
  }
  struct ports shared = {0};
  EACH (output, later->outputs) {
    const struct port *theirs = output->slot ? counterpart(matching, &earlier->outputs, output) : output;
    if (!theirs)
      return false;
    APPEND(matching->arena, &shared, (struct port){output->local, theirs->value, theirs->slot});
  }
  *outputs = shared;
  return true;
}

static bool sets_errno(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_CALL && (!step->call.math || step->call.math->sets_errno);
}

static bool reads_own_writes(struct task_plan *plan, const struct piece *piece) {
  struct piece reads = {0};
  EACH (access, piece->accesses)
    if ((*access)->is_read)
      APPEND(plan->arena, &reads.accesses, *access);
  return shared_memory(plan, piece, &reads, true);
}

const struct piece *find_repeated(struct task_plan *plan, const struct piece *piece,
                                  struct ports *outputs) {
  if (!has_step(&piece->steps, STEP_LOOP))
    return NULL;
  for (size_t index = plan->pieces.count; index--;) {
    const struct piece *earlier = plan->pieces.items[index];
    struct matching matching = {.arena = plan->arena};
    struct ports shared;
    if (!match_steps(&matching, &earlier->steps, &piece->steps) ||
        !match_ports(&matching, earlier, piece, &shared))
      continue;
    for (size_t between = index + 1; between < plan->pieces.count; between++) {
      const struct piece *other = plan->pieces.items[between];
      if (shared_memory(plan, other, piece, true) ||
          (any_step_in(&other->steps, sets_errno, NULL) && any_step_in(&piece->steps, sets_errno, NULL)))
        return NULL;
    }
    if (reads_own_writes(plan, piece))
      return NULL;
    *outputs = shared;
    return earlier;
  }
  return NULL;
}
