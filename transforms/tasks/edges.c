/* What each piece needs from earlier ones. A value that the guard could compute is computed again
 * where it is needed, and any other has a slot of its own, so locals make only true dependences. */
#include "transforms/tasks/passes.h"

/* ---- Locals ---- */

static struct ports outputs_of(struct task_plan *plan, struct piece *piece) {
  const size_t end = piece->top + piece->steps.count;
  struct ports outputs = {0};
  for (size_t top = end; top-- > piece->top;)
    EACH (binding, plan->trace->outputs[top]) {
      bool is_stale = !has_local(plan->trace->liveness.before[end], binding->local);
      EACH (later, outputs)
        is_stale |= later->local == binding->local;
      if (is_stale)
        continue;
      struct port port = {binding->local, binding->value, NULL};
      if (!is_known(binding->value))
        port.slot = NEW(plan->arena, struct slot, piece, binding->local, plan->slot_count++);
      APPEND(plan->arena, &outputs, port);
    }
  return outputs;
}

/* A local that the piece may leave as it is passes through it. */
static void find_inputs(struct task_plan *plan, struct piece *piece, const struct port *current) {
  const struct local_set read = read_by(plan->code, &piece->steps);
  const struct local_set assigned = assigned_by(plan->code, &piece->steps);
  EACH (local, plan->code->locals)
    if (has_local(plan->trace->liveness.before[piece->top], *local) &&
        (has_local(read, *local) || has_local(assigned, *local)) && current[(*local)->number].value)
      APPEND(plan->arena, &piece->inputs, current[(*local)->number]);
}

static bool acts(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_STORE || step->kind == STEP_TOUCH || step->kind == STEP_CALL ||
         step->kind == STEP_LOOP;
}

static bool has_effect(const struct piece *piece) {
  EACH (output, piece->outputs)
    if (output->slot)
      return true;
  return any_step_in(&piece->steps, acts, NULL);
}

static bool may_restrict(const struct piece *piece) {
  EACH (input, piece->inputs)
    if (input->slot && input->value->type == address_type)
      return false;
  EACH (access, piece->accesses)
    if (!(*access)->at.base)
      return false;
  return !any_step_in(&piece->steps, calls_abroad, NULL);
}

void connect_pieces(struct task_plan *plan) {
  struct port *current = NEW_ARRAY(plan->arena, struct port, plan->code->locals.count);
  EACH (local, plan->code->locals)
    current[(*local)->number] = (struct port){*local, (*local)->start, NULL};
  const struct pieces all = plan->pieces;
  plan->pieces = (struct pieces){0};
  plan->results = (struct ports){0};
  EACH (each, all) {
    struct piece *piece = *each;
    find_inputs(plan, piece, current);
    piece->outputs = outputs_of(plan, piece);
    piece->may_restrict = may_restrict(piece);
    EACH (access, piece->accesses)
      piece->gathers |= (*access)->at.offset->traits & TRAIT_DATA && (*access)->at.offset->depth;
    EACH (output, piece->outputs)
      current[output->local->number] = *output;
    piece->number = (int)plan->pieces.count;
    if (has_effect(piece))
      APPEND(plan->arena, &plan->pieces, piece);
  }
  EACH (local, plan->code->locals)
    if ((*local)->is_needed)
      APPEND(plan->arena, &plan->results, current[(*local)->number]);
}

/* ---- Memory ---- */

/* As the region's own function knows it, though the access may be a helper's. */
static const char *memory_name(struct arena *arena, const struct memory_access *access) {
  const struct given *base = given_of(access->at.base);
  if (!base || starts_with(access->step->memory.name, base->name))
    return access->step->memory.name;
  const char *name = base->name;
  const struct type *type = base->kind == GIVEN_ADDRESS ? base->variable->type : void_type;
  for (int64_t offset = access->at.bytes->sure.low;
       type->kind == TYPE_STRUCT && type->fields.count;) {
    struct field holder = type->fields.items[0];
    EACH (field, type->fields)
      holder = field->offset / 8 <= offset ? *field : holder;
    name = holder.name && *holder.name ? format(arena, "%s.%s", name, holder.name) : name;
    offset -= holder.offset / 8;
    type = holder.type;
  }
  return name;
}

const char *shared_memory(struct task_plan *plan, const struct piece *first,
                          const struct piece *second, bool only_if_first_writes) {
  EACH (a, first->accesses)
    EACH (b, second->accesses) {
      if (((*a)->is_written || ((*b)->is_written && !only_if_first_writes)) && !is_on_stack(*a) &&
          !are_apart(plan->prover, *a, *b))
        return memory_name(plan->arena, *a);
    }
  return NULL;
}

static void add_dependence(struct task_plan *plan, const struct piece *from, const struct piece *to,
                           const char *variable) {
  const size_t count = plan->pieces.count;
  APPEND(plan->arena, &plan->edges, (struct piece_edge){from, to, variable});
  for (size_t earlier = 0; earlier <= (size_t)from->number; earlier++)
    plan->precedes[earlier * count + (size_t)to->number] |=
        earlier == (size_t)from->number || plan->precedes[earlier * count + (size_t)from->number];
}

/* The nearest come first, so that most pairs are already ordered when they are reached. */
void order_pieces(struct task_plan *plan) {
  const size_t count = plan->pieces.count;
  plan->precedes = NEW_ARRAY(plan->arena, bool, (count * count));
  for (size_t later = 0; later < count; later++) {
    const struct piece *piece = plan->pieces.items[later];
    for (size_t earlier = later; earlier--;) {
      const struct piece *other = plan->pieces.items[earlier];
      const char *name =
          plan->precedes[earlier * count + later] ? NULL : shared_memory(plan, other, piece, false);
      if (name)
        add_dependence(plan, other, piece, name);
      EACH (input, piece->inputs)
        if (input->slot && input->slot->producer == other)
          add_dependence(plan, other, piece, input->slot->local->name);
    }
  }
}
