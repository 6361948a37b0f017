/* The rounds of a loop, which skip what has settled. A tier of rows is *stale* if the stage loads,
 * within its reach, other pixels than in the round before. Any other tier would give the same rows
 * and measures again, so it keeps them. */
#include "runtime/image/execute.h"
#include "runtime/image/frames.h"
#include "runtime/image/measures.h"
#include "runtime/threads/pool.h"

#include <weft/vector/constant.h>

enum {
  FEWEST_PIXELS = 1 << 14, /* that repay the bookkeeping */
  FEWEST_TIERS = 4,        /* of stale ones, that repay a further band */
};

/* A frame of the previous round. Holding its block keeps its pixels as they were. */
struct memento {
  struct weft_block *block;
  struct weft_view view;
  const struct memento *carrier; /* of a load: the keep that had made it, if one had */
  bool inherits;                 /* of a keep: its new rows already have those of settled tiers */
};

struct weft_rounds {
  int32_t loop;
  struct weft_rounds *next;

  struct weft_block *memory; /* of the arrays; NULL before the first round */
  bool has_run;
  size_t store_count; /* the run's: the program's images stay the same as long as it does */
  size_t tier_count, load_count, keep_count;
  union weft_lanes *measures; /* of each tier */
  struct memento *loads, *keeps;
  bool *changed, *stale; /* by tier */
};

struct round {
  struct weft_rounds *rounds;
  struct band_job job;
  size_t stale_count, band_count;
};

static int64_t tier_start(const struct weft_stage *stage, size_t tier) {
  return weft_clamp((int64_t)tier * TIER_ROWS, 0, stage->size.height);
}

/* The previous round's keep that the load reads, or NULL. */
static struct memento *find_carrier(const struct weft_rounds *rounds, const struct transfer *load) {
  for (size_t index = 0; load->block && index < rounds->keep_count; index++)
    if (rounds->keeps[index].block == load->block)
      return &rounds->keeps[index];
  return NULL;
}

/* ---- Which tiers are stale ---- */

static bool load_differs(const struct round *round, const struct transfer *load,
                         const struct memento *previous, size_t tier) {
  const struct weft_view *const view = &load->line->view;
  if (weft_same_view(view, &previous->view))
    return false;
  /* Both are from one keep, in successive rounds, and the later round left the tier as it was. */
  if (!round->rounds->stale[tier] && previous->carrier &&
      previous->carrier == find_carrier(round->rounds, load))
    return false;
  const struct weft_stage *const stage = round->job.stage;
  for (int64_t y = tier_start(stage, tier); y < tier_start(stage, tier + 1); y++)
    if (memcmp(weft_view_row(view, y), weft_view_row(&previous->view, y), weft_row_bytes(view)) !=
        0)
      return true;
  return false;
}

/* A tier that is still changing is seldom read for long, and one that has settled is read once. */
static void compare_tiers(void *context, size_t band) {
  const struct round *const round = context;
  const struct weft_rounds *const rounds = round->rounds;
  const size_t end = rounds->tier_count * (band + 1) / round->band_count;
  for (size_t tier = rounds->tier_count * band / round->band_count; tier < end; tier++) {
    const struct transfer *load = round->job.stage->loads;
    for (const struct memento *previous = rounds->loads;
         load && !load_differs(round, load, previous, tier); previous++)
      load = load->next;
    rounds->changed[tier] = load != NULL;
  }
}

static void find_stale_tiers(struct round *round) {
  const struct weft_rounds *const rounds = round->rounds;
  const int64_t count = (int64_t)rounds->tier_count;
  weft_parallel(round->band_count, compare_tiers, round);
  int64_t above = 0;
  int64_t below = 0;
  for (const struct transfer *load = round->job.stage->loads; load; load = load->next) {
    above = load->line->above > above ? load->line->above : above;
    below = load->line->below > below ? load->line->below : below;
  }
  const int64_t tiers_above = (above + TIER_ROWS - 1) / TIER_ROWS;
  const int64_t tiers_below = (below + TIER_ROWS - 1) / TIER_ROWS;
  int64_t change = 0; /* the first changed tier that is not above the reach */
  for (int64_t tier = 0; tier < count; tier++) {
    while (change < count && (change < tier - tiers_above || !rounds->changed[change]))
      change++;
    rounds->stale[tier] = change < count && change <= tier + tiers_below;
  }
}

/* ---- Running ---- */

static void start_measures(const struct round *round, size_t tier) {
  union weft_lanes *const lanes =
      round->rounds->measures + tier * round->job.stage->plan->measure_count;
  for (const struct step *step = round->job.stage->first_step; step; step = step->next)
    for (int32_t index = 0; index < step->measure_count; index++)
      weft_start_measure(lanes + step->first_measure + index, step->measures[index], step->depth);
}

static void copy_settled_tier(const struct round *round, size_t tier) {
  const struct weft_stage *const stage = round->job.stage;
  const struct memento *previous = round->rounds->keeps;
  for (const struct transfer *keep = stage->keeps; keep; keep = keep->next, previous++)
    for (int64_t y = tier_start(stage, tier);
         !previous->inherits && y < tier_start(stage, tier + 1); y++)
      memcpy(weft_view_row(&keep->line->view, y), weft_view_row(&previous->view, y),
             weft_row_bytes(&previous->view));
}

/* Bands have equal shares of the stale tiers. */
static size_t first_tier_of_band(const struct round *round, size_t band) {
  if (band == round->band_count)
    return round->rounds->tier_count;
  size_t tier = 0;
  for (size_t before = round->stale_count * band / round->band_count; before > 0; tier++)
    before -= round->rounds->stale[tier];
  return tier;
}

static void run_tiers(void *context, size_t band) {
  const struct round *const round = context;
  const struct weft_stage *const stage = round->job.stage;
  const size_t end = first_tier_of_band(round, band + 1);
  for (size_t tier = first_tier_of_band(round, band); tier < end;) {
    const size_t first = tier;
    for (; tier < end && round->rounds->stale[tier]; tier++)
      start_measures(round, tier);
    if (tier > first)
      weft_run_rows(&round->job, band, tier_start(stage, first), tier_start(stage, tier));
    else
      copy_settled_tier(round, tier++);
  }
}

static void replace_memento(struct memento *memento, const struct transfer *transfer,
                            const struct memento *carrier) {
  weft_hold_block(transfer->block);
  weft_release_block(memento->block);
  *memento = (struct memento){transfer->block, transfer->line->view, carrier, false};
}

static void remember(struct weft_rounds *rounds, const struct weft_stage *stage) {
  struct memento *memento = rounds->loads;
  for (const struct transfer *load = stage->loads; load; load = load->next)
    replace_memento(memento++, load, find_carrier(rounds, load));
  memento = rounds->keeps;
  for (const struct transfer *keep = stage->keeps; keep; keep = keep->next)
    replace_memento(memento++, keep, NULL);
  rounds->has_run = true;
}

static void run_round(void *context, struct band_job job) {
  struct weft_rounds *const rounds = context;
  const struct plan *const plan = job.stage->plan;
  struct round round = {rounds, job, 0, plan->band_count};
  round.job.tier_measures = rounds->measures;
  if (rounds->has_run)
    find_stale_tiers(&round);
  else
    memset(rounds->stale, true, rounds->tier_count);
  for (size_t tier = 0; tier < rounds->tier_count; tier++)
    round.stale_count += rounds->stale[tier];
  round.band_count =
      (size_t)weft_clamp((int64_t)(round.stale_count / FEWEST_TIERS), 1, (int64_t)plan->band_count);
  weft_parallel(round.band_count, run_tiers, &round);
  for (const struct step *step = job.stage->first_step; step; step = step->next)
    weft_gather_measures(
        step,
        (struct band_measures){(unsigned char *)(rounds->measures + step->first_measure),
                               plan->measure_count * sizeof(union weft_lanes), rounds->tier_count});
  remember(rounds, job.stage);
}

/* ---- Before a round ---- */

/* A frame that is carried from round to round is written over its own last version but one, if
 * nothing else holds that. In a settled tier all three versions are equal, so none is copied. */
static void inherit_rows(const struct weft_rounds *rounds, const struct weft_stage *stage) {
  const struct memento *older = rounds->loads;
  for (const struct transfer *load = stage->loads; load; load = load->next, older++) {
    struct memento *const carrier = find_carrier(rounds, load);
    if (!carrier || !older->block || older->block->holders > 1)
      continue;
    struct transfer *keep = stage->keeps;
    for (const struct memento *before = rounds->keeps; before < carrier; before++)
      keep = keep->next;
    weft_hold_block(older->block);
    weft_release_block(keep->block);
    keep->block = older->block;
    keep->line->view = older->view;
    carrier->inherits = true;
  }
}

static size_t count_transfers(const struct transfer *transfer) {
  size_t count = 0;
  for (; transfer; transfer = transfer->next)
    count++;
  return count;
}

static bool start_rounds(struct weft_rounds *rounds, const struct weft_stage *stage) {
  size_t measure_count = 0;
  for (const struct step *step = stage->first_step; step; step = step->next)
    measure_count += (size_t)step->measure_count;
  const size_t tiers = ((size_t)stage->size.height + TIER_ROWS - 1) / TIER_ROWS;
  const size_t loads = count_transfers(stage->loads);
  const size_t keeps = count_transfers(stage->keeps);
  rounds->memory = weft_allocate_block(
      stage->run, tiers * (measure_count * sizeof(union weft_lanes) + 2 * sizeof(bool)) +
                      (loads + keeps) * sizeof(struct memento));
  if (!rounds->memory)
    return false;
  rounds->store_count = stage->run->store_count;
  rounds->tier_count = tiers;
  rounds->load_count = loads;
  rounds->keep_count = keeps;
  rounds->measures = (union weft_lanes *)rounds->memory->bytes;
  rounds->loads = (struct memento *)(rounds->measures + tiers * measure_count);
  rounds->keeps = rounds->loads + loads;
  rounds->changed = (bool *)(rounds->keeps + keeps);
  rounds->stale = rounds->changed + tiers;
  memset(rounds->loads, 0, (loads + keeps) * sizeof(struct memento));
  return true;
}

/* A place of an extreme is found by one pass over a whole band. */
static bool can_skip(const struct weft_run *run) {
  const struct weft_stage *const stage = run->first_stage;
  if (run->failed || !stage || stage->next || stage->stores ||
      (int64_t)stage->size.width * stage->size.height < FEWEST_PIXELS)
    return false;
  for (const struct step *step = stage->first_step; step; step = step->next)
    if (step->gather != weft_gather_measures)
      return false;
  return true;
}

static struct weft_rounds *find_rounds(const struct weft_run *run, int32_t loop) {
  struct weft_rounds *rounds = run->rounds;
  while (rounds && rounds->loop != loop)
    rounds = rounds->next;
  return rounds;
}

static struct weft_rounds *add_rounds(struct weft_run *run, int32_t loop) {
  struct weft_rounds *const rounds = weft_allocate(run, &run->lasting, sizeof *rounds);
  if (rounds) {
    *rounds = (struct weft_rounds){.loop = loop, .next = run->rounds};
    run->rounds = rounds;
  }
  return rounds;
}

bool weft_execute_round(struct weft_run *run, int32_t loop) {
  if (!can_skip(run))
    return weft_execute(run);
  struct weft_rounds *rounds = find_rounds(run, loop);
  if (!rounds)
    rounds = add_rounds(run, loop);
  else if (rounds->store_count != run->store_count)
    weft_end_rounds(run, loop);
  if (!rounds || (!rounds->memory && !start_rounds(rounds, run->first_stage)))
    return weft_execute(run); /* which has failed */
  inherit_rows(rounds, run->first_stage);
  return weft_execute_with(run, run_round, rounds);
}

void weft_end_rounds(struct weft_run *run, int32_t loop) {
  struct weft_rounds *const rounds = find_rounds(run, loop);
  if (!rounds)
    return;
  for (size_t index = 0; index < rounds->load_count + rounds->keep_count; index++)
    weft_release_block(rounds->loads[index].block); /* the keeps follow the loads */
  weft_release_block(rounds->memory);
  *rounds = (struct weft_rounds){.loop = loop, .next = rounds->next};
}
