/* Networks in BIP2, after figures 5 to 7 of Nouri and others: an atom for each process, and one for
 * each FIFO, joined by rendezvous. An interaction moves one byte, which makes
 * transfers piecemeal. */
#include "transforms/report/export/bip/atoms.h"

static const char PREFACE[] =
    "/* Written by weft graph. An interaction moves one byte, whose value is 256 if Weft does not\n"
    " * follow it. A run is over when all processes with effects are in Ended, or one is in\n"
    " * Exited. */\n"
    "package weft\n"
    "  port type Byte(int value)\n"
    "  port type Signal()\n"
    "\n"
    "  connector type Transfer(Byte sender, Byte receiver)\n"
    "    define sender receiver\n"
    "    on sender receiver down { receiver.value = sender.value; }\n"
    "  end\n"
    "\n"
    "  connector type Rendezvous(Signal first, Signal second)\n"
    "    define first second\n"
    "  end\n"
    "\n"
    "  connector type Alone(Signal only)\n"
    "    define only\n"
    "  end\n";

struct package {
  struct text *text;
  struct diagnostics *diagnostics;
  struct strings fifo_types; /* that have been printed */
};

static int64_t capacity_of(const struct package *package, const struct exported_channel *each) {
  const struct channel *channel = each->channel;
  const int64_t capacity =
      channel->capacity == CAPACITY_GROWS ? WEFT_CAPACITY_LIMIT : each->capacity;
  const int64_t limit = channel->primed > SLOT_LIMIT ? channel->primed : SLOT_LIMIT;
  if (!each->carries_values || capacity <= limit)
    return capacity;
  diagnose(package->diagnostics, SEVERITY_WARNING, channel->place,
           "'%s' holds only %ld bytes in BIP, since each of its values takes a variable",
           channel->name, limit);
  return limit;
}

/* Prints the type if it is new. */
static const char *fifo_type(struct package *package, const struct exported_network *network,
                             const struct exported_channel *channel, int64_t capacity) {
  struct arena *arena = package->text->arena;
  if (!channel->carries_values)
    return "Fifo";
  const bool is_primed = channel->primer != NO_MESSAGE;
  const char *name = is_primed ? format(arena, "%s_%s", network->identifier, channel->identifier)
                               : format(arena, "Fifo%ld", capacity);
  if (!has_string(&package->fifo_types, name))
    print_keeping_fifo(package->text, name, capacity,
                       is_primed ? network->messages.items[channel->primer]
                                 : (struct byte_values){0});
  add_string(arena, &package->fifo_types, name);
  return name;
}

/* NULL, or what stands in place of the connectors. */
static const char *note_on_overfilling(struct arena *arena,
                                       const struct exported_network *network) {
  EACH (each, network->channels)
    if (is_overfilled(each->channel, each->channel->capacity))
      return format(arena, "    /* The block overfills %s, so no process ever starts. */\n",
                    each->identifier);
  return NULL;
}

static void print_network(struct package *package, const struct exported_network *network) {
  struct text *text = package->text;
  struct text components = {.arena = text->arena}, connectors = {.arena = text->arena};
  EACH (process, network->processes) {
    print_process_atom(text, &connectors, network, (int)(process - network->processes.items));
    text_print(&components, "    component %s_%s %s()\n", network->identifier, process->identifier,
               process->identifier);
  }
  EACH (each, network->channels) {
    const struct channel *channel = each->channel;
    const int64_t capacity = capacity_of(package, each);
    text_print(&components, "    component %s %s(%ld, %ld, %d, %d) /* %s */\n",
               fifo_type(package, network, each, capacity), each->identifier, capacity,
               channel->primed, channel->writer >= 0, channel->reader >= 0, each->note);
  }
  const char *jam = note_on_overfilling(text->arena, network);
  text_print(text, "\n  /* %s */\n  compound type %s()\n%s%s  end\n", network->note,
             network->identifier, text_string(&components), jam ? jam : text_string(&connectors));
}

void print_bip(struct text *text, struct diagnostics *diagnostics,
               const struct exported_networks *networks) {
  struct package package = {text, .diagnostics = diagnostics};
  text_print(text, "%s", PREFACE);
  print_counting_fifo(text);
  EACH (network, *networks)
    print_network(&package, network);
  text_print(text, "end\n");
}
