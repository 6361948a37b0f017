#include "transforms/tasks/passes.h"

bool is_on_stack(const struct memory_access *access) {
  const struct given *base = given_of(access->at.base);
  return base && base->kind == GIVEN_STACK;
}

bool is_made_private(const struct splitting *splitting, struct memory_access *access) {
  EACH (memory, splitting->privates)
    if (CONTAINS(memory->accesses, access))
      return true;
  return false;
}

bool may_overlap(const struct memory_access *first, const struct memory_access *second) {
  return first->at.base == second->at.base &&
         !weft_is_empty(weft_range_meet(first->at.bytes->sure, second->at.bytes->sure));
}

bool retract_assumptions(struct trace *trace, size_t count) {
  const bool is_same = trace->assumptions.count == count;
  trace->assumptions.count = count;
  return is_same;
}
