/* The rounds of a loop, which skip what has settled. A tier of rows is *stale* if the stage loads,
 * within its reach, other pixels than in the round before. Any other tier would give the same rows
 * and measures again, so it keeps them. */
#include "runtime/image/execute.h"
#include "runtime/image/measures.h"
#include "runtime/threads/pool.h"

#include <weft/ranges.h>
#include <weft/vector/constant.h>

enum {
  FEWEST_PIXELS = 1 << 14, /* that repay the bookkeeping */
  FEWEST_TIERS = 4,        /* of stale ones, that repay a further band */
  VERSIONS = 2, /* of each load: generated code may hold the last, but seldom the one before */
};

/* A frame of an earlier round. Holding its block keeps its pixels as they were. */
struct memento {
  struct weft_block *block;
  struct weft_view view;
};

struct past_keep {
  struct memento last;
  uint8_t age; /* if its new rows start as those that were loaded so many rounds ago; else 0 */
};

struct past_load {
  struct memento versions[VERSIONS]; /* the most recent first */
  const struct past_keep *carrier;   /* which had made that one, or NULL */
};

struct weft_rounds {
  int32_t loop;
  struct weft_rounds *next;

  struct weft_block *memory; /* of the arrays; NULL before the first round */
  bool has_run;
  size_t store_count; /* the run's: the program's images stay the same as long as it does */
  size_t tier_count, load_count, keep_count;
  union weft_lanes *measures; /* of each tier */
  struct past_load *loads;
  struct past_keep *keeps;
  uint8_t *calm; /* for how many rounds a tier has been loaded unchanged, up to VERSIONS */
  bool *stale;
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
static struct past_keep *find_carrier(const struct weft_rounds *rounds,
                                      const struct transfer *load) {
  for (size_t index = 0; load->block && index < rounds->keep_count; index++)
    if (rounds->keeps[index].last.block == load->block)
      return &rounds->keeps[index];
  return NULL;
}

/* ---- Which tiers are stale ---- */

static bool load_differs(const struct round *round, const struct transfer *load,
                         const struct past_load *past, size_t tier) {
  const struct weft_view *const view = &load->line->view;
  const struct weft_view *const previous = &past->versions[0].view;
  if (weft_same_view(view, previous))
    return false;
  /* Both are from one keep, in successive rounds, and the later round left the tier as it was. */
  if (!round->rounds->stale[tier] && past->carrier &&
      past->carrier == find_carrier(round->rounds, load))
    return false;
  const struct weft_stage *const stage = round->job.stage;
  for (int64_t y = tier_start(stage, tier); y < tier_start(stage, tier + 1); y++)
    if (memcmp(weft_view_row(view, y), weft_view_row(previous, y), weft_row_bytes(view)) != 0)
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
    for (const struct past_load *past = rounds->loads;
         load && !load_differs(round, load, past, tier); past++)
      load = load->next;
    rounds->calm[tier] = load ? 0 : rounds->calm[tier] + (rounds->calm[tier] < VERSIONS);
  }
}

static void find_stale_tiers(struct round *round) {
  const struct weft_rounds *const rounds = round->rounds;
  const int64_t count = (int64_t)rounds->tier_count;
  weft_parallel(round->band_count, compare_tiers, round);
  int64_t above = 0;
  int64_t below = 0;
  for (const struct transfer *load = round->job.stage->loads; load; load = load->next) {
    above = weft_greatest(above, load->line->above);
    below = weft_greatest(below, load->line->below);
  }
  const int64_t tiers_above = weft_divide_up(above, TIER_ROWS);
  const int64_t tiers_below = weft_divide_up(below, TIER_ROWS);
  int64_t change = 0; /* the first changed tier that is not above the reach */
  for (int64_t tier = 0; tier < count; tier++) {
    while (change < count && (change < tier - tiers_above || rounds->calm[change] > 0))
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
  const struct past_keep *past = round->rounds->keeps;
  for (const struct transfer *keep = stage->keeps; keep; keep = keep->next, past++) {
    if (past->age > 0 && past->age <= round->rounds->calm[tier])
      continue;
    for (int64_t y = tier_start(stage, tier); y < tier_start(stage, tier + 1); y++)
      memcpy(weft_view_row(&keep->line->view, y), weft_view_row(&past->last.view, y),
             weft_row_bytes(&past->last.view));
  }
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

static struct memento hold(const struct transfer *transfer) {
  weft_hold_block(transfer->block);
  return (struct memento){transfer->block, transfer->line->view};
}

/* A version that has just been written over stays in the list for a round, but as the keep's block
 * it has other holders, and so is not used. */
static void remember(struct weft_rounds *rounds, const struct weft_stage *stage) {
  struct past_load *past_load = rounds->loads;
  for (const struct transfer *load = stage->loads; load; load = load->next, past_load++) {
    weft_release_block(past_load->versions[1].block);
    *past_load =
        (struct past_load){{hold(load), past_load->versions[0]}, find_carrier(rounds, load)};
  }
  struct past_keep *past_keep = rounds->keeps;
  for (const struct transfer *keep = stage->keeps; keep; keep = keep->next, past_keep++) {
    weft_release_block(past_keep->last.block);
    *past_keep = (struct past_keep){.last = hold(keep)};
  }
  rounds->has_run = true;
}

static void run_round(void *context, struct band_job job) {
  struct weft_rounds *const rounds = context;
  const struct plan *const plan = job.stage->plan;
  struct round round = {rounds, job, 0, plan->thread_count};
  round.job.tier_measures = rounds->measures;
  if (rounds->has_run)
    find_stale_tiers(&round);
  else
    memset(rounds->stale, true, rounds->tier_count);
  for (size_t tier = 0; tier < rounds->tier_count; tier++)
    round.stale_count += rounds->stale[tier];
  round.band_count = (size_t)weft_clamp((int64_t)(round.stale_count / FEWEST_TIERS), 1,
                                        (int64_t)plan->thread_count);
  weft_parallel(round.band_count, run_tiers, &round);
  for (const struct step *step = job.stage->first_step; step; step = step->next)
    weft_gather_measures(
        step,
        (struct band_measures){(unsigned char *)(rounds->measures + step->first_measure),
                               plan->measure_count * sizeof(union weft_lanes), rounds->tier_count});
  remember(rounds, job.stage);
}

/* ---- Before a round ---- */

static void write_over(struct transfer *keep, const struct memento *version) {
  weft_hold_block(version->block);
  weft_release_block(keep->block);
  keep->block = version->block;
  keep->line->view = version->view;
}

/* A frame that is carried from round to round is written over an older version that nothing else
 * holds. Tiers that have been calm since then need no copy. */
static void inherit_rows(const struct weft_rounds *rounds, const struct weft_stage *stage) {
  const struct past_load *past = rounds->loads;
  for (const struct transfer *load = stage->loads; load; load = load->next, past++) {
    struct past_keep *const carrier = find_carrier(rounds, load);
    if (!carrier)
      continue;
    struct transfer *keep = stage->keeps;
    for (const struct past_keep *before = rounds->keeps; before < carrier; before++)
      keep = keep->next;
    for (int index = 0; index < VERSIONS && carrier->age == 0; index++) {
      const struct memento *const version = &past->versions[index];
      if (version->block && version->block->holders == 1) {
        write_over(keep, version);
        carrier->age = (uint8_t)(index + 1);
      }
    }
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
  const size_t tiers = (size_t)weft_divide_up(stage->size.height, TIER_ROWS);
  const size_t loads = count_transfers(stage->loads);
  const size_t keeps = count_transfers(stage->keeps);
  const size_t bytes =
      tiers * (measure_count * sizeof(union weft_lanes) + sizeof(uint8_t) + sizeof(bool)) +
      loads * sizeof(struct past_load) + keeps * sizeof(struct past_keep);
  rounds->memory = weft_allocate_block(stage->run, bytes);
  if (!rounds->memory)
    return false;
  rounds->store_count = stage->run->store_count;
  rounds->tier_count = tiers;
  rounds->load_count = loads;
  rounds->keep_count = keeps;
  rounds->measures = memset(rounds->memory->bytes, 0, bytes);
  rounds->loads = (struct past_load *)(rounds->measures + tiers * measure_count);
  rounds->keeps = (struct past_keep *)(rounds->loads + loads);
  rounds->calm = (uint8_t *)(rounds->keeps + keeps);
  rounds->stale = (bool *)(rounds->calm + tiers);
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
  for (size_t index = 0; index < rounds->load_count; index++)
    for (int version = 0; version < VERSIONS; version++)
      weft_release_block(rounds->loads[index].versions[version].block);
  for (size_t index = 0; index < rounds->keep_count; index++)
    weft_release_block(rounds->keeps[index].last.block);
  weft_release_block(rounds->memory);
  *rounds = (struct weft_rounds){.loop = loop, .next = rounds->next};
}
