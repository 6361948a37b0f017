/* Memory that is only scratch: whatever is read was written just before, and all of it is written.
 * Such accesses can go to other memory, as long as the last use leaves the original right. */
#include "transforms/tasks/passes.h"

#include "analyzer/loops/polynomial.h"

struct memory_accesses linked_accesses(struct task_plan *plan, struct memory_accesses others,
                                       const struct memory_access *access) {
  bool *is_linked = NEW_ARRAY(plan->arena, bool, others.count);
  struct memory_accesses pending = {0}, linked = {0};
  APPEND(plan->arena, &pending, (struct memory_access *)access);
  for (size_t next = 0; next < pending.count; next++)
    for (size_t index = 0; index < others.count; index++) {
      struct memory_access *other = others.items[index];
      if (!is_linked[index] && other->at.base == access->at.base &&
          (other == access || !are_apart(plan->prover, pending.items[next], other))) {
        is_linked[index] = true;
        APPEND(plan->arena, &pending, other);
      }
    }
  for (size_t index = 0; index < others.count; index++)
    if (is_linked[index])
      APPEND(plan->arena, &linked, others.items[index]);
  return linked;
}

void move_accesses(struct task_plan *plan, struct memory_accesses accesses,
                   const struct given *memory) {
  EACH (access, accesses) {
    struct step *step = (*access)->step;
    step->address =
        term_like(&plan->code->algebra,
                  (struct term){.kind = TERM_MOVED,
                                .type = address_type,
                                .operands = {step->address, (*access)->at.base, memory->term}});
  }
}

/* ---- Coverage ---- */

struct coverage {
  struct algebra *algebra;
  const struct loop *loop;
  struct assumptions *assumptions;
  const struct range *done; /* exactly what has been written */
  /* Writes in an inner loop that is not over yet, and what they will have written then. */
  struct {
    LIST(struct filling {
      const struct memory_access *access;
      const struct range *bytes;
    });
  } fillings;
};

static struct polynomial polynomial_of(const struct coverage *coverage, const struct term *term,
                                       const struct facts *facts) {
  return expand(&(struct expansion){coverage->algebra, facts, coverage->assumptions, NULL}, term);
}

static bool are_equal(const struct coverage *coverage, const struct term *a, const struct term *b) {
  return !polynomial_of(coverage, term_wide(coverage->algebra, OPERATOR_SUBTRACT, a, b), NULL)
              .count;
}

/* The loop around an access whose counter moves it by this many bytes, or NULL. */
static const struct loop *loop_with_stride(const struct coverage *coverage,
                                           const struct memory_access *access,
                                           struct polynomial offset, const struct term *stride) {
  for (const struct loop *loop = access->loop; loop && loop != coverage->loop; loop = loop->parent)
    if (loop->trips && is_known(loop->trips) && !is_number(loop->trips, 1) && !loop->stops_early &&
        are_equal(coverage, stride_of(coverage->algebra, offset, loop->counter), stride))
      return loop;
  return NULL;
}

/* What a write fills without a gap, or NULL. Each loop must step over all that those before did. */
static const struct range *filled_by(const struct coverage *coverage,
                                     const struct memory_access *write) {
  struct algebra *algebra = coverage->algebra;
  if (!write->is_sure || write->is_in_head || write->step->kind != STEP_STORE)
    return NULL;
  const struct polynomial offset = polynomial_of(coverage, write->at.offset, write->facts);
  const struct term *stride = term_long(algebra, write->at.size), *length = stride;
  struct terms counters = {0};
  for (const struct loop *around = write->loop; around != coverage->loop; around = around->parent) {
    const struct loop *loop = loop_with_stride(coverage, write, offset, stride);
    if (!loop || CONTAINS(counters, loop->counter))
      return NULL;
    APPEND(algebra->arena, &counters, loop->counter);
    stride = term_binary(algebra, OPERATOR_MULTIPLY, stride,
                         is_number(loop->pace, 1) ? loop->distance : loop->trips);
    length = term_binary(algebra, OPERATOR_MULTIPLY, length, loop->trips);
  }
  EACH (monomial, offset)
    if (monomial->atom && !CONTAINS(counters, monomial->atom))
      return NULL;
  const struct term *first = stride_of(algebra, offset, NULL);
  const struct term *last =
      term_offset(algebra, term_binary(algebra, OPERATOR_ADD, first, length), -1);
  return range_spanning(algebra, range_of(algebra, first, NULL), range_of(algebra, last, NULL));
}

static bool is_done(const struct coverage *coverage, const struct range *bytes) {
  const struct assumption is_written = {bytes, coverage->done,
                                        "scratch memory may be read before it is written"};
  return !weft_is_empty(coverage->done->sure) &&
         add_assumption(coverage->algebra, coverage->assumptions, is_written, true);
}

/* A read may follow a write in the same loop at a distance, as in a running sum, if what the first
 * iterations read was written before the loop. */
static bool follows_filling(const struct coverage *coverage, const struct memory_access *read,
                            struct filling filling) {
  const struct memory_access *write = filling.access;
  const struct polynomial lag = polynomial_of(
      coverage,
      term_binary(coverage->algebra, OPERATOR_SUBTRACT, write->at.offset, read->at.offset),
      write->facts);
  const struct term *bytes = stride_of(coverage->algebra, lag, NULL);
  if (read->loop != write->loop || read->at.size != write->at.size || read->is_in_head)
    return false;
  if (!lag.count)
    return write->step->kind == STEP_STORE && CONTAINS(coverage->fillings, filling);
  const int64_t start = filling.bytes->sure.low;
  return lag.count == 1 && bytes->kind == TERM_INTEGER && bytes->integer >= write->at.size &&
         write->loop && write->loop->parent == coverage->loop &&
         filling.bytes->kind == RANGE_FIXED &&
         is_done(coverage, range_between(coverage->algebra, start - bytes->integer, start - 1));
}

static bool is_fed(const struct coverage *coverage, struct memory_accesses accesses,
                   const struct memory_access *read) {
  EACH (other, accesses) {
    const struct range *bytes =
        read->loop != coverage->loop && (*other)->loop == read->loop && (*other)->is_written
            ? filled_by(coverage, *other)
            : NULL;
    if (bytes && follows_filling(coverage, read, (struct filling){*other, bytes}))
      return true;
  }
  return is_done(coverage, read->at.bytes);
}

/* Only constant ranges are joined, since a gap must be ruled out. */
static void complete_fillings(struct coverage *coverage) {
  EACH (filling, coverage->fillings) {
    const struct weft_range done = coverage->done->sure, more = filling->bytes->sure;
    if (weft_is_empty(done))
      coverage->done = filling->bytes;
    else if (coverage->done->kind == RANGE_FIXED && filling->bytes->kind == RANGE_FIXED &&
             more.low <= done.high + 1 && done.low <= more.high + 1)
      coverage->done = RANGE(coverage->algebra, join, coverage->done, filling->bytes);
  }
  coverage->fillings.count = 0;
}

const struct range *scratch_bytes(struct task_plan *plan, struct memory_accesses accesses,
                                  const struct loop *loop, struct assumptions *assumptions) {
  struct algebra *algebra = &plan->code->algebra;
  struct coverage coverage = {.algebra = algebra,
                              .loop = loop,
                              .assumptions = assumptions,
                              .done = range_between(algebra, 1, 0)};
  const struct loop *nest = NULL;
  EACH (each, accesses) {
    const struct memory_access *access = *each;
    if (!nest || nest_of(loop, access) != nest)
      complete_fillings(&coverage);
    nest = nest_of(loop, access);
    if (access->row || access->step->kind == STEP_TOUCH ||
        (access->is_read && !is_fed(&coverage, accesses, access)))
      return NULL;
    const struct range *filled = access->is_written ? filled_by(&coverage, access) : NULL;
    if (filled)
      APPEND(plan->arena, &coverage.fillings, (struct filling){access, filled});
  }
  complete_fillings(&coverage);
  EACH (access, accesses)
    if ((*access)->is_written && !is_done(&coverage, (*access)->at.bytes))
      return NULL;
  return coverage.done;
}
