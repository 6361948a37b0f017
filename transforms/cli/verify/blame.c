/* A set of regions that shows the mismatch is halved, and each half that shows it is searched. So k
 * culprits among n regions take about 2 k log n runs. */
#include "transforms/cli/verify/blame.h"

#include "transforms/cli/verify/compare.h"

struct suspects {
  LIST(const struct reached_region *);
};

struct search {
  struct arena *arena;
  struct trials *trials;
  const struct differences *wanted;
  struct suspects known; /* all that a run may reach */
  struct culprits culprits;
};

/* Whether the mismatch shows when only these regions are on. */
static bool shows_mismatch(const struct search *search, struct suspects enabled) {
  struct trials *trials = search->trials;
  struct text others = {.arena = search->arena};
  EACH (region, search->known)
    if (!CONTAINS(enabled, *region))
      text_join(&others, ",", "%s", (*region)->key);
  struct trial_outcome outcome;
  if (!run_trial(trials, text_string(&others), &outcome))
    return false;
  const struct differences found =
      compare_outcomes(trials->diagnostics, &trials->reference, &outcome);
  EACH (difference, *search->wanted)
    if (!difference->is_unsteady && has_like(&found, difference))
      return true;
  return false;
}

static struct suspects without(struct arena *arena, struct suspects suspects,
                               const struct reached_region *unwanted) {
  struct suspects rest = {0};
  EACH (region, suspects)
    if (*region != unwanted)
      APPEND(arena, &rest, *region);
  return rest;
}

/* Neither half shows the mismatch, so it takes several regions. Those not needed are let go. */
static void search_accomplices(struct search *search, struct suspects suspects) {
  if (!shows_mismatch(search, suspects))
    return;
  struct suspects needed = suspects;
  EACH (region, suspects) {
    const struct suspects rest = without(search->arena, needed, *region);
    if (shows_mismatch(search, rest))
      needed = rest;
  }
  EACH (region, needed)
    APPEND(search->arena, &search->culprits, (struct culprit){*region, needed.count > 1});
}

static void search_among(struct search *search, struct suspects suspects) {
  if (suspects.count == 1) {
    APPEND(search->arena, &search->culprits, (struct culprit){suspects.items[0], false});
    return;
  }
  const size_t middle = suspects.count / 2;
  const struct suspects halves[] = {
      {.items = suspects.items, .count = middle},
      {.items = suspects.items + middle, .count = suspects.count - middle}};
  bool shown = false;
  for (size_t index = 0; index < COUNT(halves); index++)
    if (shows_mismatch(search, halves[index])) {
      shown = true;
      search_among(search, halves[index]);
    }
  if (!shown)
    search_accomplices(search, suspects);
}

struct culprits find_culprits(struct trials *trials, struct reached_regions reached,
                              const struct differences *differences) {
  struct search search = {
      .arena = trials->diagnostics->arena, .trials = trials, .wanted = differences};
  EACH (region, reached)
    APPEND(search.arena, &search.known, region);
  const size_t suspect_count = search.known.count;
  /* A helper's own region is reached once its caller's is off. It is no suspect, and stays off. */
  EACH (region, trials->reference.journal.regions)
    if (!find_reached(reached, region->key))
      APPEND(search.arena, &search.known, region);
  if (suspect_count > 0)
    search_among(&search, (struct suspects){.items = search.known.items, .count = suspect_count});
  return search.culprits;
}
