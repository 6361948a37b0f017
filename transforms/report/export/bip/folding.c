/* Any numbering of a place's states is correct. In postorder an unrolled loop counts down by one,
 * so that a few arcs stand for all its trips. */
#include "transforms/report/export/bip/folding.h"

#include "analyzer/base/map.h"

struct folded_state {
  int place, count;
  size_t arcs_followed;
  bool is_reached;
};

struct state_numbers {
  LIST(int);
};

struct folding {
  struct arena *arena;
  const struct exported_process *process;
  struct folded_state *states;
  struct map latest_arcs; /* a position, by place, label and option */
  struct folded_automaton result;
};

static void find_places(struct folding *folding) {
  struct map by_statement = {0};
  struct folded_place *places = folding->result.places.items =
      NEW_ARRAY(folding->arena, struct folded_place, folding->process->states.count);
  EACH (state, folding->process->states) {
    const char *key = format(folding->arena, "%d %ld %d %s", state->channel, state->size,
                             state->message, state->note);
    void **slot = map_name_slot(folding->arena, &by_statement, key);
    if (!*slot) {
      *slot = NEW(folding->arena, int, (int)folding->result.places.count);
      places[folding->result.places.count++].state = state;
    }
    folding->states[state - folding->process->states.items].place = *(int *)*slot;
  }
}

/* Returns the states in the order in which they were counted. */
static struct state_numbers count_states(struct folding *folding) {
  struct state_numbers path = {0}, order = {0};
  APPEND(folding->arena, &path, 0);
  while (path.count) {
    const int number = path.items[path.count - 1];
    const struct arcs arcs = folding->process->states.items[number].arcs;
    struct folded_state *state = &folding->states[number];
    state->is_reached = true;
    if (state->arcs_followed == arcs.count) {
      state->count = ++folding->result.places.items[state->place].state_count;
      APPEND(folding->arena, &order, number);
      path.count--;
      continue;
    }
    const int target = arcs.items[state->arcs_followed++].target;
    if (!folding->states[target].is_reached)
      APPEND(folding->arena, &path, target);
  }
  return order;
}

static bool extend_arc(struct folded_arc *arc, struct folded_arc next) {
  const bool is_relative = next.count != arc->count;
  if (arc->high + 1 != next.low || arc->target != next.target ||
      (arc->low < arc->high && arc->is_relative != is_relative) ||
      (is_relative && next.count - arc->count != next.low - arc->low))
    return false;
  arc->high = next.high;
  arc->is_relative = is_relative;
  return true;
}

static void add_arc(struct folding *folding, int number, struct folded_arc arc) {
  struct folded_place *place = &folding->result.places.items[number];
  const int key[] = {number, arc.label, arc.option};
  void **latest = map_slot(folding->arena, &folding->latest_arcs, key, sizeof key);
  if (*latest && extend_arc(&place->arcs.items[*(size_t *)*latest], arc))
    return;
  *latest = NEW(folding->arena, size_t, place->arcs.count);
  APPEND(folding->arena, &place->arcs, arc);
}

static void fold_state(struct folding *folding, int number) {
  const struct folded_state from = folding->states[number];
  int options = 0;
  EACH (arc, folding->process->states.items[number].arcs) {
    const struct folded_state to = folding->states[arc->target];
    add_arc(folding, from.place,
            (struct folded_arc){arc->label, arc->label == ARC_PLAIN ? options++ : 0, from.count,
                                from.count, to.place, .count = to.count});
  }
}

struct folded_automaton fold_automaton(struct arena *arena,
                                       const struct exported_process *process) {
  struct folding folding = {arena, process,
                            .states = NEW_ARRAY(arena, struct folded_state, process->states.count)};
  find_places(&folding);
  const struct state_numbers order = count_states(&folding);
  EACH (number, order)
    fold_state(&folding, *number);
  folding.result.first_count = folding.states[0].count;
  return folding.result;
}
