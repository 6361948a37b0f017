/* Gives an array that is reused other memory for each use but the last, so that the uses need not
 * wait for each other. A use starts where the whole array is written anew.
 *
 * Loops that are split keep every core busy anyway, and are better off with the one array. */
#include "transforms/tasks/passes.h"

struct array_use {
  struct memory_accesses accesses;
  const struct range *bytes;
  bool has_serial_work;
};

static const struct piece *piece_of(const struct task_plan *plan,
                                    const struct memory_access *access) {
  const struct piece *found = plan->pieces.items[0];
  EACH (piece, plan->pieces)
    found = (*piece)->top <= access->top ? *piece : found;
  return found;
}

/* The shortest tail of the accesses, in whole pieces, that writes all that `whole` may touch before
 * it reads any. Only what is proved counts: renaming is not worth a fallback. */
static struct array_use last_use(struct task_plan *plan, struct memory_accesses accesses,
                                 const struct range *whole) {
  struct array_use use = {0};
  for (size_t first = accesses.count; first--;) {
    const struct piece *piece = piece_of(plan, accesses.items[first]);
    use.has_serial_work |= !piece->is_split && !is_small(plan, piece->cost, 1);
    if (first && piece_of(plan, accesses.items[first - 1]) == piece)
      continue;
    struct assumptions assumptions = {0};
    use.accesses =
        (struct memory_accesses){.items = accesses.items + first, .count = accesses.count - first};
    use.bytes = scratch_bytes(plan, use.accesses, NULL, &assumptions);
    if (use.bytes && !assumptions.count && use.bytes->kind == RANGE_FIXED &&
        weft_lies_in(whole->sure, use.bytes->sure))
      return use;
  }
  return (struct array_use){0};
}

static bool rename_array(struct task_plan *plan, struct memory_accesses accesses) {
  const struct range *whole = accesses.items[0]->at.bytes;
  EACH (access, accesses)
    whole = RANGE(&plan->code->algebra, join, whole, (*access)->at.bytes);
  if (whole->kind != RANGE_FIXED)
    return false;
  bool has_changed = false;
  struct array_use later = last_use(plan, accesses, whole);
  while (later.bytes) {
    accesses.count -= later.accesses.count;
    const struct array_use use = last_use(plan, accesses, whole);
    if (!use.bytes || !(use.has_serial_work || later.has_serial_work))
      break;
    const struct step *start = use.accesses.items[0]->step;
    const struct given scratch = {
        .kind = GIVEN_SCRATCH, .name = start->memory.name, .bytes = whole};
    move_accesses(plan, use.accesses, add_given(plan->code, address_type, scratch));
    tell_fate(&plan->remarks, FATE_REWRITTEN, SEVERITY_NOTE, start->place,
              "'%s' is renamed for the use that starts here", scratch.name);
    has_changed = true;
    later = use;
  }
  return has_changed;
}

bool rename_scratch(struct task_plan *plan) {
  struct map seen = {0};
  bool has_changed = false;
  EACH (piece, plan->pieces) {
    if ((*piece)->is_split || is_small(plan, (*piece)->cost, 1))
      continue;
    EACH (access, (*piece)->accesses) {
      const struct given *base = given_of((*access)->at.base);
      if (!base || base->kind == GIVEN_STACK || (*access)->at.bytes->kind != RANGE_FIXED ||
          map_find_address(&seen, *access))
        continue;
      const struct memory_accesses linked = linked_accesses(plan, plan->trace->accesses, *access);
      EACH (each, linked)
        *map_address_slot(plan->arena, &seen, *each) = plan;
      has_changed |= rename_array(plan, linked);
    }
  }
  return has_changed;
}
