/* Gives each kernel its own copy of its loop, with the code that deals out the trips. */
#include "transforms/tasks/gpu/passes.h"

struct builder {
  struct task_plan *plan;
  struct piece *piece;
  struct map copies; /* by the source's step */
};

/* ---- Trips ---- */

/* Integer totals and extremes come out the same in any order. Anything else may depend on which
 * trip was the first or the last, so each part must be a run of trips. */
static bool ignores_order(const struct dealt_loop *dealt) {
  EACH (carried, dealt->loop.carried)
    if (carried->kind != CARRIES_STEPS &&
        (carried->local->term->type->kind != TYPE_INTEGER ||
         (carried->kind != CARRIES_TOTAL && carried->kind != CARRIES_BEST)))
      return false;
  EACH (memory, dealt->splitting.privates)
    if (!memory->counted)
      return false;
  return true;
}

static void deal_out(struct code *code, struct dealt_loop *dealt) {
  dealt->is_interleaved = ignores_order(dealt);
  EACH (carried, dealt->loop.carried) {
    struct local *local = carried->local, *saved = add_local(code, local->name, local->term->type);
    const struct step back = {.kind = STEP_SET, .local = local, .value = saved->term};
    append_step(code, &dealt->save,
                (struct step){.kind = STEP_SET, .local = saved, .value = local->term});
    append_step(code, &dealt->restore, back);
    if (carried->kind == CARRIES_STEPS)
      append_step(code, &dealt->rewind, back);
  }
}

/* The flags that the outer loop keeps are set for the team if any of its threads sets them. */
static void divide_for_team(struct builder *builder, struct dealt_loop *dealt) {
  struct arena *arena = builder->plan->arena;
  struct loop *loop = &dealt->loop;
  loop->step = map_find_address(&builder->copies, loop->step);
  loop->carried.capacity = loop->carried.count; /* so that it grows elsewhere than the trace's */
  EACH (flags, builder->piece->parts.flags)
    if (any_step(loop->step, assigns, *flags))
      APPEND(arena, &loop->carried,
             (struct carried){.local = *flags, .kind = CARRIES_TOTAL, .operation = OPERATOR_OR});
  dealt->parts = divide_locals(builder->plan->code, loop, &dealt->splitting);
  deal_out(builder->plan->code, dealt);
}

/* ---- Memory ---- */

static struct gpu_access *access_of(struct builder *builder, const struct memory_access *access) {
  struct arena *arena = builder->plan->arena;
  void **slot = map_address_slot(arena, &builder->piece->gpu->accesses,
                                 map_find_address(&builder->copies, access->step));
  if (!*slot)
    *slot = NEW(arena, struct gpu_access, .window = -1,
                .is_aligned =
                    is_aligned(&builder->plan->code->algebra, access, &(struct assumptions){0}));
  return *slot;
}

static void mark_counts(struct builder *builder, const struct splitting *splitting) {
  EACH (memory, splitting->privates)
    EACH (access, memory->accesses)
      access_of(builder, *access)->is_count |= memory->counted != NULL;
}

static void describe_accesses(struct builder *builder) {
  const struct gpu_piece *gpu = builder->piece->gpu;
  EACH (access, builder->piece->accesses)
    access_of(builder, *access);
  EACH (touch, gpu->touches)
    EACH (access, touch->accesses)
      access_of(builder, *access)->window = touch->window;
  mark_counts(builder, &builder->piece->splitting);
  EACH (dealt, gpu->team_loops)
    mark_counts(builder, &dealt->splitting);
}

/* A block counts into bins of its own, and a team keeps its scratch close, while there is room. */
static void place_memories(struct builder *builder) {
  enum { OPEN_BYTES = 8 << 10 }; /* where only the guard knows the length */
  struct piece *piece = builder->piece;
  int64_t room = SHARED_LIMIT;
  EACH (each, builder->plan->code->givens) {
    const struct given *given = *each;
    if (given->kind != GIVEN_STACK || !has_access_to(piece, given))
      continue;
    const int64_t bytes = is_shared_by_team(piece, given) ? given->bytes->sure.high + 1 : 0;
    APPEND(builder->plan->arena, &piece->gpu->memories, (struct own_memory){given, NULL, bytes});
    room -= bytes;
  }
  EACH (memory, piece->splitting.privates) {
    piece->gpu->has_scratch |= !memory->counted;
    const struct weft_range sure = memory->bytes->sure;
    const uint64_t length = (uint64_t)sure.high - (uint64_t)sure.low;
    const int64_t open = memory->bytes->kind == RANGE_FIXED ? 0 : weft_least(OPEN_BYTES, room);
    const int64_t wanted = length < (uint64_t)room ? (int64_t)length + 1 : open;
    const int64_t bytes = memory->counted || piece->gpu->team_loops.count ? wanted : 0;
    APPEND(builder->plan->arena, &piece->gpu->memories,
           (struct own_memory){memory->given, memory, bytes});
    room -= bytes;
  }
}

/* ---- The whole ---- */

static void make_kernel(struct task_plan *plan, struct piece *piece) {
  struct builder builder = {.plan = plan, .piece = piece};
  struct gpu_piece *gpu = piece->gpu;
  gpu->outer = (struct dealt_loop){
      .loop = *piece->loop, .splitting = piece->splitting, .parts = piece->parts};
  gpu->outer.loop.step = copy_steps(plan->code, &piece->steps, &builder.copies).items[0];
  describe_accesses(&builder);
  place_memories(&builder);
  deal_out(plan->code, &gpu->outer);
  EACH (dealt, gpu->team_loops)
    divide_for_team(&builder, dealt);
  EACH (input, piece->inputs)
    if (input->slot && !CONTAINS(gpu->needs, input->slot->producer->cluster->number))
      APPEND(plan->arena, &gpu->needs, input->slot->producer->cluster->number);
}

void make_kernels(struct task_plan *plan) {
  EACH (piece, plan->pieces)
    if (is_kernel(*piece))
      make_kernel(plan, *piece);
}
