/* Keeps a scalar at a fixed address in a local: a bound behind a pointer, a counter in a struct, a
 * global sum. It is read when the region starts, and written back at its end.
 *
 * That is legal if nothing else touches those bytes meanwhile: for its own base that is proved, and
 * for others the guard tests it. The early read must be of memory that is surely there. */
#include "transforms/tasks/passes.h"

struct candidate {
  const struct term *offset;
  const struct type *type;
  struct memory_accesses accesses;
};

struct candidates_for_cells {
  LIST(struct candidate *);
};

static const struct type *type_of(const struct step *step) {
  return (step->kind == STEP_LOAD ? step->local->term : step->value)->type;
}

static bool is_fixed(const struct memory_access *access) {
  return access->at.base && !access->row && is_known(access->at.offset) &&
         access->step->kind != STEP_TOUCH;
}

static struct candidates_for_cells find_candidates(struct task_plan *plan) {
  struct candidates_for_cells candidates = {0};
  struct map known = {0};
  EACH (each, plan->trace->accesses) {
    struct memory_access *access = *each;
    if (!is_fixed(access))
      continue;
    const void *const key[] = {access->at.base, access->at.offset, type_of(access->step)};
    struct candidate **slot = (struct candidate **)map_slot(plan->arena, &known, key, sizeof key);
    if (!*slot) {
      *slot = NEW(plan->arena, struct candidate, .offset = access->at.offset,
                  .type = type_of(access->step));
      APPEND(plan->arena, &candidates, *slot);
    }
    APPEND(plan->arena, &(*slot)->accesses, access);
  }
  return candidates;
}

static bool stands_alone(struct task_plan *plan, const struct candidate *candidate) {
  const struct memory_access *own = candidate->accesses.items[0];
  bool is_written = false;
  EACH (access, candidate->accesses)
    is_written |= (*access)->is_written;
  EACH (other, plan->trace->accesses)
    if ((*other)->at.base == own->at.base && (is_written || (*other)->is_written) &&
        !CONTAINS(candidate->accesses, *other) && !are_apart(plan->prover, own, *other))
      return false;
  return true;
}

/* ---- Whether it may be read early ---- */

static bool is_reached(struct task_plan *plan, const struct memory_access *access,
                       struct terms *trips) {
  *trips = (struct terms){0};
  const struct loop *loop = access->is_in_head ? access->loop->parent : access->loop;
  for (; loop && access->is_sure; loop = loop->parent) {
    if (!loop->trips || !is_known(loop->trips) || is_number(loop->trips, 0))
      return false;
    if (loop->trips->kind != TERM_INTEGER)
      APPEND(plan->arena, trips, loop->trips);
  }
  return access->is_sure;
}

static bool is_same_record(const struct memory_access *first, const struct memory_access *second) {
  const struct step *a = first->step, *b = second->step;
  return a->memory.record && a->memory.record == b->memory.record && is_fixed(second) &&
         first->at.base == second->at.base && first->at.offset->kind == TERM_INTEGER &&
         is_number(second->at.offset,
                   first->at.offset->integer - a->memory.record_offset + b->memory.record_offset);
}

static bool may_change(const struct memory_access *write, const struct memory_cell *cell) {
  const struct given *ours = given_of(cell->access.at.base), *theirs = given_of(write->at.base);
  const bool are_variables =
      ours && theirs && ours->kind == GIVEN_ADDRESS && theirs->kind == GIVEN_ADDRESS;
  return write->is_written && write->at.base != cell->access.at.base && !is_own_memory(theirs) &&
         !are_variables && write->step->kind != STEP_TOUCH &&
         type_of(write->step) == cell->local->term->type;
}

/* The guard tests for overlap only after it has read the cells. Until then, a pointer, index or
 * bound that the region may set by another name before it is used must not be followed. */
static bool may_be_stale(struct task_plan *plan, const struct memory_access *access,
                         const struct term *term) {
  struct algebra *algebra = &plan->code->algebra;
  EACH (cell, plan->cells) {
    if (!cell->given || !term_mentions(algebra, term, cell->given->term))
      continue;
    EACH (other, plan->cells)
      if (may_change(&other->access, cell))
        return true;
    for (struct memory_access **earlier = plan->trace->accesses.items; *earlier != access;
         earlier++)
      if (may_change(*earlier, cell))
        return true;
  }
  return false;
}

/* If one member of a struct is there, so are the others. The fewer loops must run, the better. */
static bool may_read_early(struct task_plan *plan, const struct candidate *candidate,
                           struct terms *trips) {
  const struct memory_access *own = candidate->accesses.items[0];
  bool is_there =
      own->at.offset->kind == TERM_INTEGER && lies_in_variable(&plan->code->algebra, own);
  EACH (cell, plan->cells)
    is_there |= cell->given && is_same_record(own, &cell->access);
  for (size_t index = 0; index < plan->trace->accesses.count && !(is_there && !trips->count);
       index++) {
    struct memory_access *other = plan->trace->accesses.items[index];
    struct terms needed;
    if ((is_same_record(own, other) || CONTAINS(candidate->accesses, other)) &&
        is_reached(plan, other, &needed) && (!is_there || needed.count < trips->count)) {
      is_there = true;
      *trips = needed;
    }
  }
  EACH (count, *trips)
    is_there &= !may_be_stale(plan, own, *count);
  return is_there && !may_be_stale(plan, own, own->at.base) &&
         !may_be_stale(plan, own, own->at.offset);
}

/* ---- The change ---- */

static struct memory_cell *find_cell(struct task_plan *plan, const struct candidate *candidate) {
  EACH (cell, plan->cells)
    if (cell->access.at.base == candidate->accesses.items[0]->at.base &&
        cell->access.at.offset == candidate->offset && cell->local->term->type == candidate->type)
      return cell;
  return NULL;
}

struct declaration_search {
  struct task_plan *plan;
  const struct memory_cell *cell;
};

/* So that no value is carried into the memory's next life. */
static bool clear_at_declaration(struct step *step, void *context) {
  const struct declaration_search *search = context;
  struct code *code = search->plan->code;
  struct local *local = search->cell->local;
  if (step->kind == STEP_DECLARE && step->address == search->cell->access.at.base) {
    struct step *declaration = new_step(code, *step), *clearing = new_step(code, *step);
    clearing->kind = STEP_SET;
    clearing->address = NULL;
    clearing->local = local;
    clearing->value = term_zero(&code->algebra, local->term->type);
    *step = (struct step){.kind = STEP_BLOCK, .source = step->source, .place = step->place};
    APPEND(search->plan->arena, &step->body, declaration);
    APPEND(search->plan->arena, &step->body, clearing);
    return true;
  }
  return false;
}

static struct memory_cell *add_cell(struct task_plan *plan, const struct candidate *candidate) {
  struct memory_cell cell = {.access = *candidate->accesses.items[0]};
  const bool is_own = is_own_memory(given_of(cell.access.at.base));
  if (!is_own && !may_read_early(plan, candidate, &cell.trips))
    return NULL;
  cell.access.step = new_step(plan->code, *cell.access.step);
  cell.access.is_written = false;
  cell.access.facts = NULL;
  cell.local = add_local(plan->code, cell.access.step->memory.name, candidate->type);
  if (is_own) {
    any_step_in(&plan->code->steps, clear_at_declaration,
                &(struct declaration_search){plan, &cell});
  } else {
    const struct term *address =
        term_binary(&plan->code->algebra, OPERATOR_ADD, cell.access.at.base, candidate->offset);
    cell.given =
        add_given(plan->code, candidate->type,
                  (struct given){.kind = GIVEN_CELL, .name = cell.local->name, .address = address});
    cell.local->start = cell.given->term;
  }
  APPEND(plan->arena, &plan->cells, cell);
  return &plan->cells.items[plan->cells.count - 1];
}

static void use_cell(struct memory_cell *cell, const struct memory_access *access) {
  struct step *step = access->step;
  if (step->kind == STEP_LOAD) {
    step->value = cell->local->term;
  } else if (step->kind == STEP_STORE) {
    step->local = cell->local;
    cell->access.is_written = true;
    cell->is_surely_written |= access->is_sure && !access->loop;
    cell->local->is_needed = cell->given;
  }
  step->kind = STEP_SET;
  step->address = NULL;
}

/* An array of the region's own stays whole if an index reaches into it, and a statement that the
 * user made a task keeps its store. */
static bool is_promotable(struct task_plan *plan, const struct candidate *candidate) {
  const struct memory_access *own = candidate->accesses.items[0];
  if (candidate->accesses.count == 1 && own->is_written && !own->loop && own->step->source.clauses)
    return false;
  if (is_own_memory(given_of(own->at.base)))
    EACH (other, plan->trace->accesses)
      if ((*other)->at.base == own->at.base && !is_fixed(*other))
        return false;
  return stands_alone(plan, candidate);
}

bool promote_cells(struct task_plan *plan) {
  const struct candidates_for_cells all = find_candidates(plan);
  struct candidates_for_cells chosen = {0};
  EACH (candidate, all)
    if (is_promotable(plan, *candidate) &&
        (find_cell(plan, *candidate) || add_cell(plan, *candidate)))
      APPEND(plan->arena, &chosen, *candidate);
  EACH (candidate, chosen)
    EACH (access, (*candidate)->accesses)
      use_cell(find_cell(plan, *candidate), *access);
  return chosen.count;
}
