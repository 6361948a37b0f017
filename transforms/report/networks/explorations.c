#include "transforms/report/networks/explorations.h"

#include "analyzer/base/map.h"
#include "transforms/report/json.h"
#include "transforms/report/networks/predictions.h"
#include "transforms/report/shell.h"

#include <string.h>

enum { REASONS_SHOWN = 10, REASON_LENGTH = 300 };

static const struct level *level_of(const struct search *search, const struct design *design,
                                    const struct axis *axis) {
  return &axis->items[design->positions[axis - search->space.items]];
}

static struct strings all_caveats(struct arena *arena, struct designs designs) {
  struct strings caveats = {0};
  EACH (design, designs)
    EACH (caveat, (*design)->caveats)
      add_string(arena, &caveats, *caveat);
  return caveats;
}

/* ---- Text ---- */

static const char *settings_text(struct arena *arena, const struct search *search,
                                 const struct design *design) {
  struct text text = {.arena = arena};
  EACH (axis, search->space)
    text_join(&text, " ", "%s=%s", axis->name, level_of(search, design, axis)->text);
  return text_string(&text);
}

static void print_heading(struct text *text, const struct search *search, size_t accepted) {
  const int tried = (int)search->designs.count;
  const double all = count_points(&search->space);
  if (tried < all)
    text_print(text, "tried %d of %.15g points, by a heuristic search with seed %lu,", tried, all,
               search->seed);
  else
    text_print(text, "tried the whole space of %s", counted(text->arena, tried, "point"));
  text_print(text, " on %s: %zu rejected\n", search->board->name, search->designs.count - accepted);
}

/* The front, and whatever else was run: the fastest first. */
static struct designs shown_designs(struct arena *arena, struct designs ranked) {
  struct designs shown = {0};
  EACH (design, ranked) {
    if (!(*design)->is_on_front && !(*design)->measured_seconds)
      continue;
    APPEND(arena, &shown, *design);
    struct design **at = &shown.items[shown.count - 1];
    for (; at > shown.items && at[-1]->seconds > (*design)->seconds; at--)
      at[0] = at[-1];
    *at = *design;
  }
  return shown;
}

static void print_row(struct text *text, const struct findings_of_search *findings,
                      const struct design *design) {
  struct arena *arena = text->arena;
  text_print(text, "%c %c%9s %10ld", design == findings->search->choice ? '*' : ' ',
             design->caveats.count ? '~' : ' ', quantity_text(arena, design->seconds, "s"),
             design->bytes);
  if (findings->search->choice->joules > 0)
    text_print(text, " %10s", quantity_text(arena, design->joules, "J"));
  if (findings->measured)
    text_print(text, " %10s",
               design->measured_seconds ? quantity_text(arena, design->measured_seconds, "s") : "");
  text_print(text, "  %s%s%s\n", settings_text(arena, findings->search, design),
             design->is_proved ? "" : "  (not proved free of deadlock)",
             design->is_on_front ? "" : "  (not on the front)");
}

static void print_front(struct text *text, const struct findings_of_search *findings,
                        struct designs shown) {
  const bool has_energy = findings->search->choice->joules > 0;
  text_print(text, "\nthe Pareto front:\n%12s %10s%s%s\n", "time", "bytes",
             has_energy ? "     energy" : "", findings->measured ? "   measured" : "");
  EACH (design, shown)
    print_row(text, findings, *design);
  const struct strings caveats = all_caveats(text->arena, shown);
  EACH (caveat, caveats)
    text_print(text, "  ~ an estimate: %s\n", *caveat);
  if (has_energy)
    text_print(text, "  energy is an estimate%s\n",
               findings->search->board->domains.count > 1 ? ", for the clusters in use" : "");
}

/* Those with the same reason take one entry. */
static void print_rejections(struct text *text, const struct search *search) {
  struct arena *arena = text->arena;
  struct map alike = {0};
  struct {
    LIST(struct designs *);
  } groups = {0};
  EACH (design, search->designs) {
    if (!(*design)->rejection)
      continue;
    void **slot = map_name_slot(arena, &alike, (*design)->rejection);
    if (!*slot)
      APPEND(arena, &groups, *slot = NEW(arena, struct designs, 0));
    APPEND(arena, (struct designs *)*slot, *design);
  }
  size_t unshown = 0;
  if (groups.count)
    text_print(text, "\nrejected:\n");
  EACH (each, groups) {
    const struct designs *group = *each;
    const char *reason = group->items[0]->rejection;
    if (each - groups.items >= REASONS_SHOWN)
      unshown += group->count;
    else
      text_print(text, "  %s%s\n    %.*s%s\n", settings_text(arena, search, group->items[0]),
                 group->count > 1 ? format(arena, ", and %zu more", group->count - 1) : "",
                 REASON_LENGTH, reason, strlen(reason) > REASON_LENGTH ? "..." : "");
  }
  if (unshown)
    text_print(text, "  and %zu more, which --format json lists\n", unshown);
}

static void print_choice(struct text *text, const struct findings_of_search *findings) {
  const struct search *search = findings->search;
  text_print(text, "\n* the choice: %s\n  it %s",
             settings_text(text->arena, search, search->choice),
             search->deadline ? "meets the deadline with the least energy, and then memory"
                              : "is the fastest, or as fast and cheaper");
  if (findings->measured)
    text_print(text, ", by the measured time of the %s", findings->measured);
  text_print(text, "\n  %s\n", command_text(text->arena, findings->command));
  if (findings->lacks_mapping)
    text_print(text, "  explore with -o to write that mapping\n");
}

void print_exploration(struct text *text, const struct findings_of_search *findings) {
  const struct search *search = findings->search;
  const struct designs ranked = rank_designs(search);
  print_heading(text, search, ranked.count);
  print_rejections(text, search);
  if (search->choice) {
    print_front(text, findings, shown_designs(text->arena, ranked));
    print_choice(text, findings);
  }
  EACH (note, findings->notes)
    text_print(text, "  note: %s\n", *note);
}

/* ---- JSON ---- */

static json_t *settings_as_json(struct arena *arena, const struct search *search,
                                const struct design *design) {
  json_t *settings = json_object();
  EACH (axis, search->space) {
    const struct level *level = level_of(search, design, axis);
    json_object_set_new(settings, as_unicode(arena, axis->name),
                        level->kind == LEVEL_NUMBER ? json_integer(level->number)
                                                    : text_as_json(arena, level->text));
  }
  return settings;
}

static json_t *real_or_none(double number) {
  return number > 0 ? json_real(number) : NULL;
}

static json_t *point_as_json(struct arena *arena, const struct search *search,
                             const struct design *design) {
  return json_pack("{so sf s[ff] sI so* sb sb sb sb so*}", "settings",
                   settings_as_json(arena, search, design), "seconds", design->seconds, "interval",
                   design->seconds - design->margin, design->seconds + design->margin, "bytes",
                   (json_int_t)design->bytes, "joules", real_or_none(design->joules), "is_estimate",
                   design->caveats.count > 0, "is_proved", design->is_proved, "on_front",
                   design->is_on_front, "is_chosen", design == search->choice, "measured_seconds",
                   real_or_none(design->measured_seconds));
}

json_t *exploration_as_json(struct arena *arena, const struct findings_of_search *findings) {
  const struct search *search = findings->search;
  json_t *points = json_array(), *rejected = json_array();
  EACH (design, search->designs)
    if ((*design)->rejection)
      json_array_append_new(rejected, json_pack("{so ss}", "settings",
                                                settings_as_json(arena, search, *design), "reason",
                                                as_unicode(arena, (*design)->rejection)));
    else
      json_array_append_new(points, point_as_json(arena, search, *design));
  const struct design *choice = search->choice;
  return json_pack("{si ss sf sI so so so so ss* so* so*}", "version", 1, "platform",
                   as_unicode(arena, search->board->name), "space", count_points(&search->space),
                   "tried", (json_int_t)search->designs.count, "points", points, "rejected",
                   rejected, "caveats",
                   texts_as_json(arena, all_caveats(arena, rank_designs(search))), "notes",
                   texts_as_json(arena, findings->notes), "measured", findings->measured, "command",
                   choice ? texts_as_json(arena, findings->command) : NULL, "mapping",
                   choice ? mapping_as_json(arena, search->board, choice->mapping) : NULL);
}
