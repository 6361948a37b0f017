/* The analysis takes accesses with different bases to be apart. The guard tests that on extents, so
 * each access needs one, or a promise in its place. */
#include "transforms/tasks/passes.h"

static struct memory_accesses all_accesses(struct task_plan *plan) {
  struct memory_accesses all = {0};
  EACH (cell, plan->cells)
    APPEND(plan->arena, &all, &cell->access);
  EACH (access, plan->trace->accesses)
    APPEND(plan->arena, &all, *access);
  return all;
}

/* ---- Tables of rows ---- */

/* Whether the source reads both ends of the access's range. It may add an assumption. */
static bool reaches_its_ends(struct task_plan *plan, const struct memory_access *access) {
  struct algebra *algebra = &plan->code->algebra;
  const struct polynomial offset = expanded_offset(algebra, access, &plan->trace->assumptions);
  bool does = access->is_sure;
  EACH (monomial, offset)
    does &= !monomial->atom || monomial->atom->kind == TERM_COUNTER;
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    does &= !loop->stops_early && loop->trips && is_known(loop->trips);
  for (const struct loop *loop = access->loop; loop && does; loop = loop->parent)
    does = assume_it_runs(algebra, &plan->trace->assumptions, loop);
  return does;
}

/* The guard reads the table, so it must stay as it is, and the entries must be there. */
static bool can_inspect(struct task_plan *plan, const struct memory_accesses *all,
                        const struct memory_access *row) {
  struct algebra *algebra = &plan->code->algebra;
  const struct range *read = range_between(algebra, 1, 0);
  EACH (other, *all) {
    const struct memory_access *sure = (*other)->row;
    if ((*other)->is_written && !are_apart(plan->prover, *other, row))
      return false;
    if (sure && sure->at.base == row->at.base && reaches_its_ends(plan, sure))
      read = RANGE(algebra, join, sure->at.bytes, read);
  }
  const struct assumption is_read = {row->at.bytes, read, "a row may lie outside its table"};
  return is_aligned(algebra, row, &plan->trace->assumptions) && !weft_is_empty(read->sure) &&
         add_assumption(algebra, &plan->trace->assumptions, is_read, false);
}

/* Once a pointer has become a local, an access may turn out to reach an earlier cell. */
static bool meets_cell(struct task_plan *plan, const struct memory_access *access) {
  EACH (cell, plan->cells)
    if (access != &cell->access && access->at.base == cell->access.at.base &&
        (access->is_written || cell->access.is_written) &&
        !are_apart(plan->prover, access, &cell->access))
      return true;
  return false;
}

/* NULL if it can be told apart from the others. */
static const char *doubt_about(struct task_plan *plan, struct memory_accesses all,
                               const struct memory_access *access, const char **advice) {
  const char *name = access->step->memory.name;
  if (access->is_unbounded && access->is_written)
    return format(plan->arena, "data decides where '%s' is written, and nothing bounds that", name);
  if (access->is_unbounded && !is_promised_apart(plan, all, access)) {
    *advice = advise_restrict(plan, all);
    return format(
        plan->arena,
        "data decides where '%s' is read, and nothing bounds that or keeps it from what is written",
        name);
  }
  if (access->row && !can_inspect(plan, &all, access->row))
    return format(plan->arena, "the rows of '%s' cannot be inspected beforehand", name);
  return meets_cell(plan, access)
             ? format(plan->arena, "'%s' is reached in more than one way", name)
             : NULL;
}

bool tell_accesses_apart(struct task_plan *plan, struct refusal *refusal) {
  const struct memory_accesses all = all_accesses(plan);
  EACH (access, all) {
    const struct step *step = (*access)->step;
    const char *advice = NULL, *reason = doubt_about(plan, all, *access, &advice);
    if (reason) {
      *refusal = (struct refusal){step->source.index, step->place, reason, false, advice};
      return false;
    }
  }
  return true;
}

/* ---- Extents ---- */

static void add_extent(struct task_plan *plan, const struct memory_access *access) {
  struct algebra *algebra = &plan->code->algebra;
  const struct extent added = {access->step->memory.name,
                               access->at.base,
                               access->row ? NULL : access->array,
                               access->at.bytes,
                               access->row ? access->row->at.bytes : NULL,
                               access->is_written};
  EACH (extent, plan->extents)
    if (extent->base == added.base && extent->array == added.array &&
        !extent->entries == !added.entries &&
        (added.entries || extent->is_written == added.is_written)) {
      extent->bytes = RANGE(algebra, join, extent->bytes, added.bytes);
      extent->entries = added.entries ? RANGE(algebra, join, extent->entries, added.entries) : NULL;
      extent->is_written |= added.is_written;
      return;
    }
  APPEND(plan->arena, &plan->extents, added);
}

void find_extents(struct task_plan *plan) {
  const struct memory_accesses all = all_accesses(plan);
  bool has_pointer = false, has_write = false;
  EACH (each, all) {
    const struct memory_access *access = *each;
    const struct given *base = given_of(access->at.base);
    if (access->is_unbounded || is_own_memory(base))
      continue;
    has_pointer |= access->row || !base || base->kind != GIVEN_ADDRESS;
    has_write |= access->is_written;
    add_extent(plan, access);
  }
  if (!has_pointer || !has_write) /* different variables are apart */
    plan->extents.count = 0;
}
