/* Cuts a chain of steps into agents. Light steps that follow each other are fused into one; an
 * agent that is too slow for the period is split into parts. Either is legal at any cut, since a
 * step needs only nearby rows of earlier lines. */
#include "transforms/agents/passes.h"

#include <math.h>

/* Each part of a fused agent repeats all its line buffers, and the rows around each block. */
enum { PART_LIMIT = 8, FUSED_PART_LIMIT = 2, REPEATED_SHARE = 8 };

/* Finer cuts would gain little, and take quadratic time on a long chain. */
enum { CUTS_IN_A_PERIOD = 32 };

/* A share as it grows from its first step. */
struct load {
  int work, transfers;
  int computing_count;
  bool locates;
};

/* The best way to share out the steps up to some position. */
struct sharing {
  double cost; /* INFINITY if there is none */
  struct share_of_chain last;
};

static const struct weight *weight_in(const struct chain *chain, const struct row_step *step) {
  return &chain->weights[step - chain->stage->steps.items];
}

static void add_to_load(struct load *load, const struct chain *chain, int first, int position,
                        int *seen_from) {
  const struct row_step *step = chain->steps.items[position];
  load->work += weight_in(chain, step)->work;
  load->computing_count += step->kind == ROW_KERNEL || step->kind == ROW_LIBRARY;
  load->locates |= weight_in(chain, step)->locates;
  for (int line = step->line; line < step->line + step->line_count; line++)
    load->transfers += chain->last_use[line] > position ? weight_in(chain, step)->transfer : 0;
  EACH (line, step->inputs) {
    const struct row_step *maker = chain->makers[*line];
    const int fetched = is_source(maker) ? maker->line : *line; /* a source makes all its lines */
    const bool is_new = seen_from[fetched] != first + 1;
    seen_from[fetched] = first + 1;
    if (is_source(maker))
      load->work += is_new ? weight_in(chain, maker)->work : 0;
    else if (chain->made_at[*line] < first)
      load->transfers += is_new ? weight_in(chain, maker)->transfer : 0;
    else if (chain->last_use[*line] == position)
      load->transfers -= weight_in(chain, maker)->transfer;
  }
}

static int cost_of_parts(const struct load *load, int parts) {
  const bool repeats_rows = parts > 1 && load->computing_count > 1;
  return load->work + load->transfers + (repeats_rows ? load->work / REPEATED_SHARE : 0);
}

/* 0 if it cannot keep the period. A split must leave each part more work than a whole transfer is,
 * or the dealer of its rows would be the slowest. The first place of an extreme depends
 * on order. */
static int parts_for(const struct load *load, int period) {
  int parts = 1;
  while (parts * period < cost_of_parts(load, parts))
    parts *= 2;
  const bool may_split = load->computing_count && !load->locates &&
                         parts <= (load->computing_count > 1 ? FUSED_PART_LIMIT : PART_LIMIT) &&
                         load->work >= parts * load->transfers;
  return parts == 1 || may_split ? parts : 0;
}

static void try_shares_from(const struct chain *chain, int first, struct budget budget,
                            struct sharing *sharings, int *seen_from) {
  struct load load = {0};
  for (int end = first + 1; end <= (int)chain->steps.count; end++) {
    add_to_load(&load, chain, first, end - 1, seen_from);
    if (load.work > FUSED_PART_LIMIT * budget.period && load.computing_count > 1)
      return;
    const int parts = parts_for(&load, budget.period);
    if (!parts)
      continue;
    const double busy = (double)cost_of_parts(&load, parts) / parts / budget.period;
    const double cost = sharings[first].cost + parts * (busy * busy + budget.core_price);
    if (cost < sharings[end].cost)
      sharings[end] = (struct sharing){cost, {first, end, parts}};
  }
}

/* Only light steps are held together, so a heavy one can always be an agent alone. */
static int next_cut(const struct chain *chain, int cut, int period) {
  int work = weight_in(chain, chain->steps.items[cut])->work;
  while (++cut < (int)chain->steps.count) {
    work += weight_in(chain, chain->steps.items[cut])->work;
    if (work > period / CUTS_IN_A_PERIOD)
      break;
  }
  return cut;
}

static void collect(struct arena *arena, const struct sharing *sharings, int end,
                    struct shares *shares) {
  if (end == 0)
    return;
  collect(arena, sharings, sharings[end].last.first, shares);
  APPEND(arena, shares, sharings[end].last);
}

struct shares share_out(struct arena *arena, const struct chain *chain, struct budget budget) {
  const int count = (int)chain->steps.count;
  struct sharing *sharings = NEW_ARRAY(arena, struct sharing, count + 1);
  int *seen_from = NEW_ARRAY(arena, int, chain->stage->line_count);
  for (int end = 1; end <= count; end++)
    sharings[end].cost = INFINITY;
  for (int first = 0; first < count; first = next_cut(chain, first, budget.period))
    if (sharings[first].cost < INFINITY)
      try_shares_from(chain, first, budget, sharings, seen_from);
  struct shares shares = {0};
  if (sharings[count].cost < INFINITY)
    collect(arena, sharings, count, &shares);
  return shares;
}
