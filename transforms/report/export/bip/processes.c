/* A process as an atom: a place for each statement that talks, and a transition for each byte. The
 * guards of the transitions that leave a place on one port exclude each other, as BIP demands. */
#include "analyzer/base/map.h"
#include "transforms/report/export/bip/atoms.h"
#include "transforms/report/export/bip/folding.h"

#include <stdlib.h>

struct port {
  const char *name;
  const char *variable;         /* that it sends or receives, if any */
  const char *fifo, *fifo_port; /* what it meets, if anything */
};

struct atom {
  struct arena *arena;
  const struct exported_network *network;
  int process;
  struct folded_automaton automaton;
  struct {
    LIST(struct port);
  } ports;
  struct map by_name;
  struct strings variables;
  struct text places, transitions;
};

struct transition {
  const char *port, *from, *to;
  struct text guard, action;
};

/* ---- Names ---- */

static const char *use_variable(struct atom *atom, const char *name) {
  add_string(atom->arena, &atom->variables, name);
  return name;
}

static const char *use_port(struct atom *atom, struct port port) {
  void **slot = map_name_slot(atom->arena, &atom->by_name, port.name);
  if (!*slot)
    APPEND(atom->arena, &atom->ports, port);
  if (port.variable)
    use_variable(atom, port.variable);
  *slot = atom;
  return port.name;
}

static const char *fifo_port(struct atom *atom, int channel, const char *verb,
                             const char *variable) {
  const char *fifo = atom->network->channels.items[channel].identifier;
  return use_port(atom,
                  (struct port){format(atom->arena, "%s_%s", verb, fifo), variable, fifo, verb});
}

static const char *transfer_port(struct atom *atom, const struct exported_state *state) {
  const bool has_values = atom->network->channels.items[state->channel].carries_values;
  return state->kind == ACTION_READ
             ? fifo_port(atom, state->channel, "read", "received")
             : fifo_port(atom, state->channel, "write", has_values ? "sent" : "unknown");
}

static const char *place_name(const struct atom *atom, int place) {
  const enum action_kind kind = atom->automaton.places.items[place].state->kind;
  return kind == ACTION_EXIT ? "Exited" : format(atom->arena, "S%d", place);
}

static const char *add_place(struct atom *atom, const char *name) {
  text_flow(&atom->places, ", ", "\n      ", name);
  return name;
}

/* ---- Transitions ---- */

static struct transition begin_transition(const struct atom *atom, const char *port,
                                          const char *from) {
  return (struct transition){port, from, from, {.arena = atom->arena}, {.arena = atom->arena}};
}

static void add_transition(struct atom *atom, const struct transition *transition) {
  struct text *text = &atom->transitions;
  text_print(text, "    on %s from %s to %s", transition->port, transition->from, transition->to);
  if (transition->guard.length)
    text_print(text, " provided (%s)", text_string(&transition->guard));
  if (transition->action.length)
    text_print(text, " do { %s }", text_string(&transition->action));
  text_print(text, "\n");
}

/* The variable is known to lie from `least` to `most`. */
static void require_range(struct text *guard, const char *variable, int64_t low, int64_t high,
                          int64_t least, int64_t most) {
  if (low == high && least < most)
    text_join(guard, " && ", "%s == %ld", variable, low);
  if (low < high && low > least)
    text_join(guard, " && ", "%s >= %ld", variable, low);
  if (low < high && high < most)
    text_join(guard, " && ", "%s <= %ld", variable, high);
}

/* A port must hold the first byte of a write before its interaction. */
static void enter_place(struct atom *atom, struct text *action, const struct folded_arc *arc) {
  const struct folded_place *place = &atom->automaton.places.items[arc->target];
  const int change = arc->count - arc->low;
  if (!arc->is_relative && place->state_count > 1)
    text_join(action, " ", "%s = %d;", use_variable(atom, "count"), arc->count);
  else if (arc->is_relative && change)
    text_join(action, " ", "count = count %c %d;", change < 0 ? '-' : '+', abs(change));
  if (place->state->message != NO_MESSAGE)
    text_join(action, " ", "sent = %d;",
              atom->network->messages.items[place->state->message].items[0]);
}

static void follow_arc(struct atom *atom, struct transition transition,
                       const struct folded_place *place, const struct folded_arc *arc) {
  require_range(&transition.guard, "count", arc->low, arc->high, 1, place->state_count);
  transition.to = place_name(atom, arc->target);
  enter_place(atom, &transition.action, arc);
  add_transition(atom, &transition);
}

/* ---- Transfers ---- */

static bool is_steered(const struct folded_place *place) {
  return place->state->size && place->state->arcs.items[0].label != ARC_PLAIN;
}

/* The bytes of a read that steers pass through got0, got1 and so on, from the last to the first. */
static struct transition move_byte(struct atom *atom, const struct folded_place *place,
                                   const char *from, int64_t low, int64_t high) {
  const int64_t last = place->state->size - 1;
  struct transition transition = begin_transition(atom, transfer_port(atom, place->state), from);
  require_range(&transition.guard, "moved", low, high, 0, last);
  for (int64_t byte = 0; is_steered(place) && byte <= last; byte++)
    text_flow(&transition.action, " ", "\n      ",
              format(atom->arena, "%s = %s;",
                     use_variable(atom, format(atom->arena, "got%ld", byte)),
                     byte < last ? format(atom->arena, "got%ld", byte + 1) : "received"));
  if (last)
    text_join(&transition.action, " ", "%s = %s;", use_variable(atom, "moved"),
              high < last ? "moved + 1" : "0");
  return transition;
}

/* All but the last. Each leaves the next value of a known message in the port. */
static void add_early_bytes(struct atom *atom, const struct folded_place *place, const char *from) {
  const int message = place->state->message;
  const int *bytes = message == NO_MESSAGE ? NULL : atom->network->messages.items[message].items;
  const int64_t last = place->state->size - 1;
  for (int64_t low = 0, high = 0; low < last; low = high + 1) {
    high = bytes ? low : last - 1;
    while (bytes && high + 1 < last && bytes[high + 2] == bytes[low + 1])
      high++;
    struct transition transition = move_byte(atom, place, from, low, high);
    if (bytes)
      text_join(&transition.action, " ", "sent = %d;", bytes[low + 1]);
    add_transition(atom, &transition);
  }
}

static struct transition decide_by(struct atom *atom, const char *from, int message) {
  const struct byte_values bytes = atom->network->messages.items[message];
  struct transition transition =
      begin_transition(atom, use_port(atom, (struct port){.name = "decide"}), from);
  EACH (byte, bytes)
    text_flow(&transition.guard, " && ", "\n      ",
              format(atom->arena, "got%td == %d", byte - bytes.items, *byte));
  return transition;
}

static struct transition meet_end(struct atom *atom, const struct exported_state *read,
                                  const char *from) {
  struct transition transition =
      begin_transition(atom, fifo_port(atom, read->channel, "drained", NULL), from);
  if (read->size > 1)
    text_print(&transition.action, "moved = 0;");
  return transition;
}

static void add_transfer(struct atom *atom, const struct folded_place *place, const char *from) {
  const int64_t last = place->state->size - 1;
  const char *decision = format(atom->arena, "%s_got", from);
  add_early_bytes(atom, place, from);
  if (is_steered(place)) {
    struct transition transition = move_byte(atom, place, from, last, last);
    transition.to = add_place(atom, decision);
    add_transition(atom, &transition);
  }
  EACH (arc, place->arcs)
    follow_arc(atom,
               arc->label == ARC_PLAIN    ? move_byte(atom, place, from, last, last)
               : arc->label == ARC_AT_END ? meet_end(atom, place->state, from)
                                          : decide_by(atom, decision, arc->label),
               place, arc);
}

/* ---- Other places ---- */

static void add_choice(struct atom *atom, const struct folded_place *place, const char *from) {
  EACH (arc, place->arcs) {
    const struct port port = {.name = format(atom->arena, "choose_%d", arc->option)};
    follow_arc(atom, begin_transition(atom, use_port(atom, port), from), place, arc);
  }
}

/* A process that returns lets go of its ends, one after another. */
static void add_return(struct atom *atom, const char *start) {
  static const char *const verbs[] = {"close", "leave"};
  const char *from = start;
  for (int number = 0, count = 0; number < (int)atom->network->channels.count; number++) {
    const struct channel *channel = atom->network->channels.items[number].channel;
    const int holders[] = {channel->writer, channel->reader};
    for (size_t end = 0; end < COUNT(holders); end++)
      if (holders[end] == atom->process) {
        struct transition transition =
            begin_transition(atom, fifo_port(atom, number, verbs[end], NULL), from);
        from = transition.to = add_place(atom, format(atom->arena, "%s_%d", start, ++count));
        add_transition(atom, &transition);
      }
  }
  struct transition transition =
      begin_transition(atom, use_port(atom, (struct port){.name = "finish"}), from);
  transition.to = add_place(atom, "Ended");
  add_transition(atom, &transition);
}

static void add_places(struct atom *atom) {
  EACH (place, atom->automaton.places) {
    const char *from =
        add_place(atom, place_name(atom, (int)(place - atom->automaton.places.items)));
    text_print(&atom->transitions, "    /* %s %s */\n", from, place->state->note);
    if (place->state->kind == ACTION_END)
      add_return(atom, from);
    else if (place->state->size)
      add_transfer(atom, place, from);
    else
      add_choice(atom, place, from);
  }
}

/* ---- Printing ---- */

static int initial_value(const struct atom *atom, const char *variable) {
  if (equal(variable, "has_effects"))
    return atom->network->processes.items[atom->process].has_effects;
  return equal(variable, "unknown") ? UNKNOWN_BYTE : 0;
}

static const char *initial_action(struct atom *atom) {
  struct text entry = {.arena = atom->arena}, action = {.arena = atom->arena};
  enter_place(atom, &entry, &(struct folded_arc){.count = atom->automaton.first_count});
  EACH (name, atom->variables)
    text_flow(&action, " ", "\n      ",
              format(atom->arena, "%s = %d;", *name, initial_value(atom, *name)));
  if (entry.length)
    text_flow(&action, " ", "\n      ", text_string(&entry));
  return text_string(&action);
}

static void print_connector(struct text *text, const struct atom *atom, const struct port *port) {
  const char *process = atom->network->processes.items[atom->process].identifier;
  const char *own = format(atom->arena, "%s.%s", process, port->name);
  const char *type = port->variable ? "Transfer" : port->fifo ? "Rendezvous" : "Alone";
  text_print(text, "    connector %s link%d_%s", type, atom->process, port->name);
  if (!port->fifo)
    text_print(text, "(%s)\n", own);
  else if (equal(port->fifo_port, "read"))
    text_print(text, "(%s.read, %s)\n", port->fifo, own);
  else
    text_print(text, "(%s, %s.%s)\n", own, port->fifo, port->fifo_port);
}

void print_process_atom(struct text *text, struct text *connectors,
                        const struct exported_network *network, int process) {
  struct arena *arena = text->arena;
  const struct exported_process *exported = &network->processes.items[process];
  struct atom atom = {arena,
                      network,
                      process,
                      fold_automaton(arena, exported),
                      .places.arena = arena,
                      .transitions.arena = arena};
  use_variable(&atom, "has_effects");
  add_places(&atom);
  const char *start = initial_action(&atom);
  text_print(text, "\n  /* %s */\n  atom type %s_%s()\n", exported->note, network->identifier,
             exported->identifier);
  EACH (name, atom.variables)
    text_print(text, "    data int %s\n", *name);
  EACH (port, atom.ports) {
    text_print(text, "    export port %s %s(%s)\n", port->variable ? "Byte" : "Signal", port->name,
               port->variable ? port->variable : "");
    print_connector(connectors, &atom, port);
  }
  text_print(text, "    place %s\n    initial to %s do { %s }\n%s  end\n",
             text_string(&atom.places), place_name(&atom, 0), start,
             text_string(&atom.transitions));
}
