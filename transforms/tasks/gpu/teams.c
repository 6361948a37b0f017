/* Neighbouring threads of a GPU should touch neighbouring bytes. Where it is an inner loop that
 * walks along memory, each trip of the outer loop gets a *team*: a block, whose threads share such
 * inner loops and all run the code between them alike.
 *
 * An inner loop may be shared for the same reasons for which an outer one may be split. */
#include "transforms/tasks/gpu/passes.h"

#include <stdlib.h>

enum {
  LEAST_TRIPS = 32, /* of a loop that a team shares */
  NEAR = 4,         /* elements, from one trip to the next */
  FEW_TRIPS = 256,  /* of an outer loop: only large teams fill a GPU then */
  ATOMIC_BYTES = 4,
  LONE_THREADS = 256,
  TEAM_THREADS = 128,
  LARGE_TEAM_THREADS = 512,
  KEPT_LIMIT = 10, /* values that each thread leaves in shared memory */
};

static const double LEAST_SHARE = 0.9; /* of the accesses, which the shared loops must make */

bool are_assumed(const struct trace *trace, const struct assumptions *assumptions) {
  EACH (assumption, *assumptions)
    if (!CONTAINS(trace->assumptions, *assumption))
      return false;
  return true;
}

/* ---- Speed ---- */

static double frequency_of(const struct trace *trace, const struct memory_access *access) {
  double frequency = 1;
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    frequency *= guessed_trips(trace, loop, GUESSED_SIZE);
  return frequency;
}

static double frequency_in(const struct trace *trace, const struct loop *loop) {
  const struct memory_accesses accesses = accesses_in(trace, loop);
  double frequency = 0;
  EACH (access, accesses)
    frequency += frequency_of(trace, *access);
  return frequency;
}

/* Whether most of the accesses that move with the loop go only a little way in each trip. */
static bool walks_along(struct task_plan *plan, const struct loop *loop) {
  struct algebra *algebra = &plan->code->algebra;
  const struct memory_accesses accesses = accesses_in(plan->trace, loop);
  double balance = 0;
  EACH (access, accesses) {
    const struct term *stride = stride_of(
        algebra, expanded_offset(algebra, *access, &(struct assumptions){0}), loop->counter);
    const bool is_near =
        stride->kind == TERM_INTEGER && labs(stride->integer) <= NEAR * (*access)->at.size;
    if (!is_number(stride, 0))
      balance += (is_near ? 1 : -1) * frequency_of(plan->trace, *access);
  }
  return balance > 0;
}

/* ---- Legality ---- */

/* At most. The outer loop may keep a flag for each of its own that the inner one sets. */
static int count_kept(const struct piece *piece, const struct loop *loop) {
  int count = 0;
  EACH (carried, loop->carried)
    count += carried->kind != CARRIES_STEPS;
  EACH (carried, piece->loop->carried)
    count += carried->kind != CARRIES_STEPS && any_step(loop->step, assigns, carried->local);
  return count;
}

/* A narrow bin is counted through the word around it, whose other bytes must be bins too. */
static bool can_count_atomically(const struct piece *piece, const struct private_memory *memory) {
  EACH (outer, piece->splitting.privates)
    if (outer->counted && CONTAINS(outer->accesses, memory->accesses.items[0]))
      return true;
  return memory->counted->size >= ATOMIC_BYTES;
}

/* The kernel computes the trips and the steps from what it is given. Threads count into a histogram
 * where it is, and have no scratch of their own. */
static bool can_be_shared(struct task_plan *plan, const struct piece *piece,
                          const struct loop *loop, struct splitting *splitting) {
  if (!loop->trips || !is_known(loop->trips) || count_kept(piece, loop) > KEPT_LIMIT)
    return false;
  EACH (carried, loop->carried)
    if (carried->kind == CARRIES_STEPS && !is_known(carried->step))
      return false;
  const size_t count = plan->trace->assumptions.count;
  *splitting = judge_loop(plan, loop);
  bool can =
      retract_assumptions(plan->trace, count) && !splitting->obstacle && !splitting->tests.count;
  EACH (memory, splitting->privates)
    can &= memory->counted && can_count_atomically(piece, memory);
  EACH (assumption, splitting->assumptions)
    can &= CONTAINS(piece->splitting.assumptions, *assumption) ||
           CONTAINS(plan->trace->assumptions, *assumption);
  return can;
}

static void find_team_loops(struct task_plan *plan, struct piece *piece,
                            const struct steps *steps) {
  EACH (step, *steps) {
    const struct loop *loop = loop_of(plan->trace, *step);
    struct splitting splitting;
    if (loop && guessed_trips(plan->trace, loop, GUESSED_SIZE) >= LEAST_TRIPS &&
        walks_along(plan, loop) && can_be_shared(plan, piece, loop, &splitting)) {
      APPEND(plan->arena, &piece->gpu->team_loops,
             (struct dealt_loop){.loop = *loop, .splitting = splitting});
      continue;
    }
    find_team_loops(plan, piece, &(*step)->body);
    if ((*step)->kind == STEP_IF)
      find_team_loops(plan, piece, &(*step)->other);
  }
}

void choose_teams(struct task_plan *plan, struct piece *piece) {
  struct gpu_piece *gpu = piece->gpu;
  const bool has_few = guessed_trips(plan->trace, piece->loop, GUESSED_SIZE) <= FEW_TRIPS;
  if (has_few || !walks_along(plan, piece->loop))
    find_team_loops(plan, piece, &piece->loop->step->body);
  double shared = 0;
  bool keeps = false;
  EACH (dealt, gpu->team_loops) {
    shared += frequency_in(plan->trace, &dealt->loop);
    keeps |= count_kept(piece, &dealt->loop);
  }
  if (!has_few && shared < LEAST_SHARE * frequency_in(plan->trace, piece->loop))
    gpu->team_loops.count = 0;
  const int team = has_few && !keeps ? LARGE_TEAM_THREADS : TEAM_THREADS;
  gpu->threads = gpu->team_loops.count ? team : LONE_THREADS;
}
