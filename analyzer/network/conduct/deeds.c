/* Adds deeds and habits to a function's conduct. */
#include "analyzer/network/conduct/walk.h"

void add_habits(struct walk *walk, unsigned habits, struct place blocking) {
  struct conduct *conduct = walk->conduct;
  conduct->blocking = habits & ~conduct->habits & HABIT_BLOCKS ? blocking : conduct->blocking;
  conduct->habits |= habits;
}

/* stdout is one thing, whether printf() or fprintf() prints on it. */
static struct lead as_state(struct lead lead) {
  const bool is_state = lead.kind == ROOT_GLOBAL && lead.global->is_from_system && lead.loads;
  return is_state ? (struct lead){.kind = ROOT_STATE, .state = lead.global->name} : lead;
}

void note_deeds(struct walk *walk, struct leads leads, unsigned usage, struct place place) {
  EACH (lead, leads) {
    if (lead->kind == ROOT_OWN || !(usage & ~USAGE_IS_LOOSE))
      continue;
    if (lead->kind == ROOT_GLOBAL && lead->global->is_thread_local)
      add_habits(walk, HABIT_BLOCKS, place);
    const struct {
      struct lead lead;
      uint64_t usage;
    } key = {as_state(*lead), usage};
    void **slot = map_slot(walk->arena, &walk->noted, &key, sizeof key);
    if (!*slot)
      APPEND(walk->arena, &walk->conduct->deeds, (struct deed){key.lead, usage, place});
    *slot = walk;
  }
}

void note_lvalue_access(struct walk *walk, struct leads places, const struct expression *lvalue,
                        unsigned usage) {
  const bool is_loose = lvalue->type->is_volatile || lvalue->type->kind == TYPE_OTHER;
  note_deeds(walk, places, usage | (is_loose ? USAGE_IS_LOOSE : 0), lvalue->place);
  if (is_loose && places.count && places.items[0].kind != ROOT_OWN) /* it may spin */
    add_habits(walk, HABIT_BLOCKS, lvalue->place);
}
