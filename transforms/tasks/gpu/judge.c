/* Which split loops can be kernels with the very same results. */
#include "transforms/tasks/gpu/passes.h"

/* A GPU sets a thread's stack aside for every thread that it could run. */
enum { STACK_LIMIT = 1 << 10, GIVEN_LIMIT = 200 };

enum placement gpu_wish(const struct piece *piece) {
  if (!piece->gpu || piece->gpu->obstacle)
    return PLACED_ON_CPU;
  return piece->clauses ? piece->clauses->placement : PLACED_ANYWHERE;
}

/* ---- Arithmetic ---- */

static bool find_inexact_call(struct step *step, void *name) {
  const bool is_inexact = step->kind == STEP_CALL && step->call.math->is_inexact;
  *(const char **)name = is_inexact ? step->call.name : NULL;
  return is_inexact;
}

static bool calls_sqrt(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_CALL && equal(step->call.math->name, "sqrt");
}

static bool term_may_raise(const struct term *term) {
  return term && (may_raise(term) || term_may_raise(term->operands[0]) ||
                  term_may_raise(term->operands[1]) || term_may_raise(term->operands[2]));
}

static bool step_may_raise(struct step *step, void *unused) {
  (void)unused;
  return step->kind == STEP_CALL || term_may_raise(step->value) || term_may_raise(step->address);
}

static bool reads_flags(const struct expression *expression, void *unused) {
  static const char *const readers[] = {"fetestexcept", "fegetexceptflag", "fegetenv",
                                        "feholdexcept", "feupdateenv",     "_mm_getcsr"};
  (void)unused;
  return expression->kind == EXPRESSION_FUNCTION && IS_AMONG(expression->function->name, readers);
}

static bool program_reads_flags(const struct program *program) {
  return any_in_program(program, reads_flags, NULL);
}

static const char *judge_arithmetic(const struct task_plan *plan, const struct piece *piece,
                                    bool flags_are_read) {
  const char *name = NULL;
  if (any_step_in(&piece->steps, find_inexact_call, &name))
    return format(plan->arena, "a GPU's '%s' need not give libm's bits; on(gpu) would allow that",
                  name);
  if (flags_are_read && any_step_in(&piece->steps, step_may_raise, NULL))
    return "the program reads floating-point flags, and a GPU raises none; on(gpu) would allow "
           "that";
  return NULL;
}

/* ---- Memory ---- */

bool has_access_to(const struct piece *piece, const struct given *memory) {
  EACH (access, piece->accesses)
    if ((*access)->at.base == memory->term)
      return true;
  return false;
}

bool is_shared_by_team(const struct piece *piece, const struct given *memory) {
  EACH (dealt, piece->gpu->team_loops)
    if (holds_step(dealt->loop.step, memory->loop))
      return false;
  return piece->gpu->team_loops.count;
}

static bool have_room_for_stacks(const struct task_plan *plan, const struct piece *piece) {
  int64_t bytes[2] = {0};
  EACH (given, plan->code->givens)
    if ((*given)->kind == GIVEN_STACK && has_access_to(piece, *given))
      bytes[is_shared_by_team(piece, *given)] += (*given)->bytes->sure.high + 1;
  return bytes[false] <= STACK_LIMIT && bytes[true] <= SHARED_LIMIT;
}

static const char *judge_memory(const struct task_plan *plan, const struct piece *piece) {
  EACH (access, piece->accesses) {
    const char *name = (*access)->step->memory.name;
    if ((*access)->row)
      return format(plan->arena, "it reaches '%s' through a table of pointers", name);
    if ((*access)->is_unbounded)
      return format(plan->arena, "nothing bounds how much of '%s' a GPU would need", name);
  }
  if (!have_room_for_stacks(plan, piece))
    return "the arrays that it declares are too large for a GPU's threads";
  return NULL;
}

/* ---- The whole ---- */

struct census {
  struct algebra *algebra;
  struct terms givens;
};

static void count_given(const struct term *leaf, void *context) {
  struct census *census = context;
  if (leaf->kind == TERM_GIVEN && !CONTAINS(census->givens, leaf))
    APPEND(census->algebra->arena, &census->givens, leaf);
}

static bool count_givens(struct step *step, void *census) {
  each_leaf_of_step(((struct census *)census)->algebra, step, count_given, census);
  return false;
}

/* A window takes two words of the argument, and whatever else the kernel is told takes one. */
static bool fits_argument(const struct task_plan *plan, const struct piece *piece) {
  struct census census = {.algebra = &plan->code->algebra};
  struct map windows = {0};
  size_t words = piece->inputs.count + 3 * piece->splitting.privates.count;
  any_step_in(&piece->steps, count_givens, &census);
  EACH (access, piece->accesses) {
    const void *const key[] = {(*access)->at.base, (*access)->array};
    void **slot = map_slot(plan->arena, &windows, key, sizeof key);
    words += *slot ? 0 : 2;
    *slot = *access;
  }
  return words + census.givens.count <= GIVEN_LIMIT;
}

static const char *judge_kernel(struct task_plan *plan, struct piece *piece, bool flags_are_read) {
  const enum placement clause = piece->clauses ? piece->clauses->placement : PLACED_ANYWHERE;
  if (!piece->is_split)
    return "it is no loop that can be split";
  if (clause == PLACED_ON_CPU)
    return "it says on(cpu)";
  const char *obstacle =
      clause == PLACED_ON_GPU ? NULL : judge_arithmetic(plan, piece, flags_are_read);
  if (obstacle)
    return obstacle;
  if (!fits_argument(plan, piece))
    return "it names more variables than a kernel can take";
  piece->gpu->sets_errno = any_step_in(&piece->steps, calls_sqrt, NULL);
  choose_teams(plan, piece);
  return judge_memory(plan, piece);
}

void judge_kernels(struct task_plan *plan) {
  if (!plan->wishes->platform.gpus)
    return;
  const bool flags_are_read = program_reads_flags(plan->program);
  EACH (piece, plan->pieces) {
    (*piece)->gpu = NEW(plan->arena, struct gpu_piece, 0);
    (*piece)->gpu->obstacle = judge_kernel(plan, *piece, flags_are_read);
    plan->insists_on_gpu |= gpu_wish(*piece) == PLACED_ON_GPU;
  }
}
