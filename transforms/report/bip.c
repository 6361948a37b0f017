/* Networks in BIP2, after figures 5 to 7 of Nouri and others: an atom for each process, and one for
 * each FIFO, joined by rendezvous. An interaction moves one byte, which makes transfers piecemeal.
 * Bytes have no values here, so a read that branches on them is followed by a free choice. */
#include "transforms/report/network_export.h"

static const char PREFACE[] =
    "/* Written by weft graph. An interaction moves one byte. */\n"
    "package weft\n"
    "  port type Signal()\n"
    "\n"
    "  connector type Rendezvous(Signal first, Signal second)\n"
    "    define first second\n"
    "  end\n"
    "\n"
    "  connector type Alone(Signal only)\n"
    "    define only\n"
    "  end\n"
    "\n"
    "  /* writers and readers are 1 if a process holds that end, and otherwise 0. */\n"
    "  atom type Fifo(int capacity, int primed, int writers, int readers)\n"
    "    data int fill\n"
    "    data int writing\n"
    "    data int reading\n"
    "    export port Signal write(), read(), drained(), close(), leave()\n"
    "    place S\n"
    "    initial to S do { fill = primed; writing = writers; reading = readers; }\n"
    "    on write from S to S provided (fill * reading < capacity) do { fill = fill + reading; }\n"
    "    on read from S to S provided (fill > 0) do { fill = fill - 1; }\n"
    "    on drained from S to S provided (fill + writing == 0)\n"
    "    on close from S to S do { writing = 0; }\n"
    "    on leave from S to S do { reading = 0; }\n"
    "  end\n";

/* A port of a process, and the port of a FIFO that it meets, if any. */
struct port {
  const char *name, *fifo, *fifo_port;
};

struct atom {
  struct arena *arena;
  const struct exported_network *network;
  int process;
  struct {
    LIST(struct port);
  } ports;
  struct map by_name;
  struct text places, transitions;
};

static const char *add_port(struct atom *atom, struct port port) {
  void **slot = map_name_slot(atom->arena, &atom->by_name, port.name);
  if (!*slot)
    APPEND(atom->arena, &atom->ports, port);
  *slot = atom;
  return port.name;
}

static const char *fifo_port(struct atom *atom, int channel, const char *verb) {
  const char *fifo = atom->network->channels.items[channel].identifier;
  return add_port(atom, (struct port){format(atom->arena, "%s_%s", verb, fifo), fifo, verb});
}

static const char *choice_port(struct atom *atom, int option) {
  return add_port(atom, (struct port){.name = format(atom->arena, "choose_%d", option)});
}

static const char *state_place(const struct atom *atom, int state) {
  return format(atom->arena, "S%d", state);
}

static const char *add_place(struct atom *atom, const char *name) {
  text_flow(&atom->places, ", ", "\n      ", name);
  return name;
}

static void add_transition(struct atom *atom, const char *port, const char *from, const char *to,
                           const char *rest) {
  text_print(&atom->transitions, "    on %s from %s to %s%s\n", port, from, to, rest);
}

static void add_choice(struct atom *atom, const char *from, struct arcs arcs) {
  int option = 0;
  EACH (arc, arcs)
    if (arc->label != ARC_AT_END)
      add_transition(atom, choice_port(atom, option++), from, state_place(atom, arc->target), "");
}

static void add_transfer(struct atom *atom, const char *from, const struct exported_state *state) {
  struct arena *arena = atom->arena;
  const bool reads = state->kind == ACTION_READ;
  const bool branches = state->arcs.items[0].label != ARC_PLAIN;
  const char *port = fifo_port(atom, state->channel, reads ? "read" : "write");
  const char *to = branches ? add_place(atom, format(arena, "%s_got", from))
                            : state_place(atom, state->arcs.items[0].target);
  if (state->size > 1)
    add_transition(
        atom, port, from, from,
        format(arena, " provided (moved < %ld) do { moved = moved + 1; }", state->size - 1));
  add_transition(atom, port, from, to,
                 format(arena, " provided (moved == %ld) do { moved = 0; }", state->size - 1));
  EACH (arc, state->arcs)
    if (arc->label == ARC_AT_END)
      add_transition(atom, fifo_port(atom, state->channel, "drained"), from,
                     state_place(atom, arc->target), " do { moved = 0; }");
  if (branches)
    add_choice(atom, to, state->arcs);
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
        const char *to = add_place(atom, format(atom->arena, "%s_%d", start, ++count));
        add_transition(atom, fifo_port(atom, number, verbs[end]), from, to, "");
        from = to;
      }
  }
}

static struct atom plan_atom(struct arena *arena, const struct exported_network *network,
                             int number) {
  struct atom atom = {arena, network, number, .places.arena = arena, .transitions.arena = arena};
  const struct exported_process *process = &network->processes.items[number];
  EACH (state, process->states) {
    const char *from = add_place(&atom, state_place(&atom, (int)(state - process->states.items)));
    text_print(&atom.transitions, "    /* %s %s */\n", from, state->note);
    if (state->kind == ACTION_END)
      add_return(&atom, from);
    else if (state->size)
      add_transfer(&atom, from, state);
    else
      add_choice(&atom, from, state->arcs);
  }
  return atom;
}

/* ---- Printing ---- */

static void print_atom(struct text *text, const struct atom *atom) {
  const struct exported_process *process = &atom->network->processes.items[atom->process];
  text_print(text, "\n  /* %s */\n  atom type %s_%s()\n    data int moved\n", process->note,
             atom->network->identifier, process->identifier);
  EACH (port, atom->ports)
    text_print(text, "    export port Signal %s()\n", port->name);
  text_print(text, "    place %s\n    initial to S0 do { moved = 0; }\n%s  end\n",
             text_string(&atom->places), text_string(&atom->transitions));
}

static void print_connectors(struct text *text, const struct atom *atom) {
  const char *process = atom->network->processes.items[atom->process].identifier;
  EACH (port, atom->ports)
    text_print(text, "    connector %s link%d_%s(%s.%s%s)\n", port->fifo ? "Rendezvous" : "Alone",
               atom->process, port->name, process, port->name,
               port->fifo ? format(text->arena, ", %s.%s", port->fifo, port->fifo_port) : "");
}

static void print_network(struct text *text, const struct exported_network *network) {
  struct text connectors = {.arena = text->arena};
  for (int number = 0; number < (int)network->processes.count; number++) {
    const struct atom atom = plan_atom(text->arena, network, number);
    print_atom(text, &atom);
    print_connectors(&connectors, &atom);
  }
  text_print(text, "\n  /* %s */\n  compound type %s()\n", network->note, network->identifier);
  EACH (process, network->processes)
    text_print(text, "    component %s_%s %s()\n", network->identifier, process->identifier,
               process->identifier);
  EACH (each, network->channels) {
    const struct channel *channel = each->channel;
    text_print(text, "    component Fifo %s(%ld, %ld, %d, %d) /* %s */\n", each->identifier,
               channel->capacity == CAPACITY_GROWS ? CAPACITY_LIMIT : each->capacity,
               channel->primed, channel->writer >= 0, channel->reader >= 0, each->note);
  }
  text_print(text, "%s  end\n", text_string(&connectors));
}

void print_bip(struct text *text, const struct exported_networks *networks) {
  text_print(text, "%s", PREFACE);
  EACH (network, *networks)
    print_network(text, network);
  text_print(text, "end\n");
}
