/* A script is an automaton already. */
#include "analyzer/network/automata/generation.h"
#include "analyzer/network/script.h"

struct network *new_scripted_network(struct arena *arena, const char *name, struct place place) {
  struct network *network = NEW(arena, struct network, .name = name, .place = place);
  network->world = NEW(arena, struct world, .arena = arena, .network = network);
  return network;
}

static struct action *action_of_move(struct automata *automata, const struct move *move) {
  static const enum action_kind kinds[] = {
      [MOVE_READ] = ACTION_READ, [MOVE_WRITE] = ACTION_WRITE, [MOVE_CHOOSE] = ACTION_CHOOSE};
  struct action *action = add_action(&automata->now, (struct action){.kind = kinds[move->kind],
                                                                     .place = move->place,
                                                                     .channel = move->channel,
                                                                     .size = move->size});
  if (move->kind == MOVE_CHOOSE)
    APPEND(automata->arena, &action->doubts,
           (struct placed_doubt){final_doubt(automata->world, move->place, move->subject),
                                 move->place});
  return action;
}

struct action *follow_script(struct automata *automata, const struct script *script) {
  struct generation *now = &automata->now;
  struct action **actions = NEW_ARRAY(now->arena, struct action *, script->count + 1);
  *actions++ = last_action(now, ACTION_END); /* at SCRIPT_END */
  EACH (move, *script)
    actions[move - script->items] = action_of_move(automata, move);
  EACH (move, *script) {
    struct action *action = actions[move - script->items];
    if (move->kind == MOVE_CHOOSE) {
      APPEND(now->arena, &action->options, actions[move->next]);
      APPEND(now->arena, &action->options, actions[move->other]);
    } else {
      action->next = actions[move->next];
      action->at_end = move->kind == MOVE_READ ? actions[move->other] : NULL;
    }
  }
  return actions[script->count ? 0 : SCRIPT_END];
}
