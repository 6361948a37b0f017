/* Designs that differ only in their mappings and FIFOs share a translation and a rehearsal, and so
 * make a batch. Batches share nothing, and run on all cores. */
#include "analyzer/platform/platform.h"
#include "transforms/network/exploration/designs.h"
#include "transforms/project/progress.h"

#include <stdatomic.h>

enum { LOADED_FOR_EACH_CORE = 6 };

struct tally {
  const struct search *search;
  atomic_size_t done;
};

struct batch {
  struct tally *tally;
  struct designs designs;
  struct arena *arena, *lasting;
  struct variant variant;
};

struct batches {
  LIST(struct batch);
};

static void count_done(struct tally *tally, size_t count) {
  const size_t done = tally->done += count;
  if (tally->search->crew.shows_progress)
    show_progress("exploring", done, designs_to_try(tally->search));
}

static bool have_same_variant(const struct space *space, const struct design *one,
                              const struct design *other) {
  for (size_t axis = 0; axis < space->count; axis++)
    if (one->positions[axis] != other->positions[axis] &&
        (space->items[axis].kind == AXIS_CORES || space->items[axis].kind == AXIS_MACRO))
      return false;
  return true;
}

/* None has more than a core's share. */
static struct batches form_batches(struct tally *tally, struct designs designs) {
  const struct search *search = tally->search;
  const size_t cores = (size_t)available_cores(), share = (designs.count + cores - 1) / cores;
  struct batches batches = {0};
  EACH (design, designs) {
    struct batch *home = NULL;
    EACH (batch, batches)
      if (batch->designs.count < share &&
          have_same_variant(&search->space, batch->designs.items[0], *design))
        home = batch;
    if (!home)
      APPEND(search->arena, &batches, (struct batch){.tally = tally});
    APPEND(search->arena, &(home ? home : &batches.items[batches.count - 1])->designs, *design);
  }
  return batches;
}

/* False if its designs are rejected already. */
static bool load_batch(struct search *search, struct batch *batch) {
  batch->arena = child_arena(search->arena);
  batch->lasting = child_arena(search->arena);
  const char *reason = search->load(search, batch->arena, batch->designs.items[0], &batch->variant);
  if (!reason)
    return true;
  EACH (design, batch->designs) {
    (*design)->rejection = reason;
    (*design)->is_untried = true;
  }
  arena_free(batch->arena);
  count_done(batch->tally, batch->designs.count);
  return false;
}

static void run_batch(void *subject) {
  struct batch *batch = subject;
  struct evaluator *evaluator = open_evaluator(batch->arena, batch->tally->search, &batch->variant);
  EACH (design, batch->designs) {
    evaluate_design(evaluator, batch->lasting, *design);
    count_done(batch->tally, 1);
  }
  arena_free(batch->arena);
}

void evaluate_designs(struct search *search, struct designs designs) {
  struct tally tally = {search, search->designs.count};
  const struct batches batches = form_batches(&tally, designs);
  const struct crew quiet = {.command = search->crew.command};
  const size_t most = LOADED_FOR_EACH_CORE * (size_t)available_cores();
  count_done(&tally, 0);
  for (size_t next = 0; next < batches.count && !search->is_abandoned;) {
    struct chores chores = {0};
    while (next < batches.count && chores.count < most && !search->is_abandoned) {
      struct batch *batch = &batches.items[next++];
      if (!load_batch(search, batch))
        continue;
      const struct file *file = batch->variant.networks.items[0]->place.file;
      APPEND(search->arena, &chores, (struct chore){batch, file ? file->path : "the network", 0});
    }
    run_chores(&quiet, "exploring", chores, run_batch);
  }
  EACH (design, designs)
    APPEND(search->arena, &search->designs, *design);
}
