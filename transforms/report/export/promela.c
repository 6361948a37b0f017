/* Networks in Promela, with the semantics of analyzer/network/check/search.c. A process posts a
 * transfer and waits; one more Promela process, the runtime, moves the bytes. */
#include "transforms/report/export/network_export.h"

enum { PROCESS_LIMIT = 253, QUEUE_LIMIT = 256 };

static const char PREFACE[] =
    "/* Written by weft graph. An invalid end state is a deadlock:\n"
    " *   spin -a FILE && cc pan.c -o pan && ./pan\n"
    " * A failed assertion is a run that leaves the values which Weft has followed.\n"
    " * spin -DNETWORK=N chooses among several networks. */\n"
    "#ifndef NETWORK\n"
    "#define NETWORK 1\n"
    "#endif\n";

static const char TRANSFERS[] =
    "\n"
    "#define NOBODY PROCESSES\n"
    "#define UNKNOWN 256 /* in place of a byte */\n"
    "#define other_end(p) (writes[p] -> reader[port[p]] : writer[port[p]])\n"
    "#define room(p) (writes[p] -> capacity[port[p]] - fill[port[p]] : fill[port[p]])\n"
    "#define may_go_on (turn == _pid && left[_pid] == 0 && !has_news && !is_jammed)\n"
    "#define awaited(p) (p != NOBODY && left[p] > 0 -> other_end(p) : NOBODY)\n"
    "\n"
    "/* Each process's transfer, and the bytes that are left of it. */\n"
    "short port[PROCESSES];\n"
    "int left[PROCESSES];\n"
    "bool writes[PROCESSES], met_end[PROCESSES], is_done[PROCESSES];\n"
    "bool has_news; /* for the runtime */\n"
    "short turn = -1; /* no step can disable another, so one fair order stands for all */\n"
    "hidden int i, j, k, amount, smallest;\n"
    "hidden byte again, found, needed[PROCESSES + 1];\n"
    "\n"
    "inline transfer(channel, is_write, size) {\n"
    "  d_step {\n"
    "    port[_pid] = channel; writes[_pid] = is_write; left[_pid] = size;\n"
    "    met_end[_pid] = false; has_news = true\n"
    "  }\n"
    "  may_go_on;\n"
    "  if :: ended[_pid] -> goto done :: else fi\n"
    "}\n"
    "inline read(channel, size) { transfer(channel, false, size) }\n"
    "inline write(channel, size) { transfer(channel, true, size) }\n"
    "inline exit_program() { d_step { for (i : 0 .. PROCESSES - 1) { ended[i] = true }; skip } }\n"
    "inline give_up() { assert(false); exit_program(); goto done }\n"
    "\n"
    "/* Where values steer the reader, a write's bytes join a queue at once. */\n"
    "inline put(queue, value) { if :: nfull(queue) -> queue!value :: full(queue) -> give_up() fi "
    "}\n"
    "inline take(queue, size) { d_step { for (i : 0 .. size - 1) { queue?got[i] }; skip } }\n";

static const char RUNTIME[] =
    "\n"
    "inline move_bytes() {\n"
    "  do\n"
    "  :: again = false;\n"
    "     for (i : 0 .. PROCESSES - 1) {\n"
    "       if\n"
    "       :: ended[i] || left[i] == 0 || writes[i] && ended[other_end(i)] -> left[i] = 0\n"
    "       :: else ->\n"
    "          amount = (room(i) < left[i] -> room(i) : left[i]);\n"
    "          fill[port[i]] = fill[port[i]] + (writes[i] -> amount : -amount);\n"
    "          met_end[i] = amount < left[i] && ended[other_end(i)];\n"
    "          left[i] = (met_end[i] -> 0 : left[i] - amount);\n"
    "          again = again || amount > 0\n"
    "       fi\n"
    "     }\n"
    "     if :: !again -> break :: else fi\n"
    "  od\n"
    "}\n"
    "\n"
    "/* Once a writer that nothing needs has lost a reader, all that nothing needs stop. */\n"
    "inline stop_unneeded() {\n"
    "  for (i : 0 .. PROCESSES) { needed[i] = !ended[i] && has_effects[i] }\n"
    "  for (i : 1 .. PROCESSES) {\n"
    "    for (j : 0 .. CHANNELS - 1) {\n"
    "      needed[writer[j]] = needed[writer[j]] || needed[reader[j]] && !ended[writer[j]]\n"
    "    }\n"
    "  }\n"
    "  found = false;\n"
    "  for (j : 0 .. CHANNELS - 1) {\n"
    "    found = found || !ended[writer[j]] && !needed[writer[j]] && ended[reader[j]]\n"
    "  }\n"
    "  for (i : 0 .. PROCESSES - 1) { ended[i] = ended[i] || found && !needed[i] }\n"
    "  for (j : 0 .. CHANNELS - 1) { fill[j] = (ended[reader[j]] -> 0 : fill[j]) }\n"
    "}\n"
    "\n"
    "/* On a circle of waits the smallest full FIFO that can grow doubles. If none can, and "
    "nothing\n"
    " * will ever stop the circle, all else halts too: it might run for ever, and hide this. */\n"
    "inline mend_circles() {\n"
    "  for (i : 0 .. PROCESSES - 1) {\n"
    "    k = i; smallest = -1; found = false;\n"
    "    for (j : 1 .. PROCESSES) {\n"
    "      if\n"
    "      :: awaited(k) != NOBODY && writes[k] && capacity[port[k]] < limit[port[k]] &&\n"
    "         (smallest < 0 || capacity[port[k]] < capacity[smallest]) -> smallest = port[k]\n"
    "      :: else\n"
    "      fi;\n"
    "      found = found || !has_effects[k]; /* it may yet be stopped */\n"
    "      k = awaited(k);\n"
    "      if :: k == i -> break :: else fi\n"
    "    }\n"
    "    if\n"
    "    :: k == i && !has_news && smallest >= 0 ->\n"
    "       capacity[smallest] = 2 * capacity[smallest]; has_news = true\n"
    "    :: k == i && smallest < 0 && !found && !MAY_EXIT -> is_jammed = true\n"
    "    :: else\n"
    "    fi\n"
    "  }\n"
    "}\n";

/* It comes last, so that the others' _pid are their numbers. */
static const char SUPERVISOR[] =
    "\n"
    "inline pass_turn() {\n"
    "  for (i : 1 .. PROCESSES) {\n"
    "    if :: has_news -> break :: else -> turn = (turn + 1) % PROCESSES fi;\n"
    "    if :: left[turn] == 0 && !is_done[turn] -> break :: else fi\n"
    "  }\n"
    "}\n"
    "\n"
    "active proctype runtime() {\n"
    "end:\n"
    "  do\n"
    "  :: d_step { has_news -> has_news = false; stop_unneeded(); "
    "move_bytes(); mend_circles();\n"
    "              pass_turn(); skip }\n"
    "  od\n"
    "}\n";

/* ---- Tables ---- */

enum column { WRITER, READER, CAPACITY, LIMIT, FILL, COLUMN_COUNT };

static void print_channel_tables(struct text *text, const struct exported_network *network) {
  static const char *const declarations[] = {[WRITER] = "byte writer",
                                             [READER] = "byte reader",
                                             [CAPACITY] = "int capacity",
                                             [LIMIT] = "int limit",
                                             [FILL] = "int fill"};
  const int64_t nobody = (int64_t)network->processes.count;
  for (int column = 0; column < COLUMN_COUNT; column++) {
    struct text values = {.arena = text->arena};
    EACH (each, network->channels) {
      const struct channel *channel = each->channel;
      const int64_t row[] = {[WRITER] = channel->writer < 0 ? nobody : channel->writer,
                             [READER] = channel->reader < 0 ? nobody : channel->reader,
                             [CAPACITY] = each->capacity,
                             [LIMIT] =
                                 channel->capacity == CAPACITY_GROWS ? WEFT_CAPACITY_LIMIT : 0,
                             [FILL] = channel->primed};
      text_join(&values, ", ", "%ld", row[column]);
    }
    text_print(text, "%s[CHANNELS] = {%s};\n", declarations[column], text_string(&values));
  }
}

static void print_process_tables(struct text *text, const struct exported_network *network) {
  struct text effects = {.arena = text->arena}, ended = {.arena = text->arena};
  bool may_exit = false, is_jammed = false;
  EACH (process, network->processes) {
    text_print(&effects, "%d, ", process->has_effects);
    text_print(&ended, "0, ");
    EACH (state, process->states)
      may_exit |= state->kind == ACTION_EXIT;
  }
  EACH (each, network->channels)
    is_jammed |= is_overfilled(each->channel, each->channel->capacity);
  text_print(text, "byte has_effects[PROCESSES + 1] = {%s0};\n", text_string(&effects));
  text_print(text, "byte ended[PROCESSES + 1] = {%s1};\n", text_string(&ended));
  text_print(text, "bool is_jammed = %s;\n",
             is_jammed ? "true /* the block overfills a channel */" : "false");
  text_print(text, "#define MAY_EXIT %d\n", may_exit);
}

/* It also holds what the transfers at either end have yet to move, or have moved. */
static int64_t queue_length(const struct exported_channel *each) {
  const bool is_modest = each->channel->capacity > 0 && each->capacity < QUEUE_LIMIT;
  return (is_modest ? each->capacity : QUEUE_LIMIT + each->channel->primed) +
         2 * each->largest_transfer;
}

static void print_declarations(struct text *text, const struct exported_network *network) {
  text_print(text, "#define PROCESSES %zu\n#define CHANNELS %zu\n", network->processes.count,
             network->channels.count);
  EACH (channel, network->channels) {
    text_print(text, "#define %s %td /* %s */\n", channel->identifier,
               channel - network->channels.items, channel->note);
    if (channel->carries_values)
      text_print(text, "chan bytes_%s = [%ld] of {short};\n", channel->identifier,
                 queue_length(channel));
  }
  print_channel_tables(text, network);
  print_process_tables(text, network);
}

/* ---- Processes ---- */

static const char *byte_text(struct arena *arena, int byte) {
  return byte == UNKNOWN_BYTE ? "UNKNOWN" : format(arena, "%d", byte);
}

static void print_puts(struct text *text, const struct exported_network *network,
                       const struct exported_channel *channel, int message) {
  text_print(text, "    if\n    :: !ended[reader[%s]]", channel->identifier);
  EACH (byte, network->messages.items[message])
    text_print(text, ";\n       put(bytes_%s, %s)", channel->identifier,
               byte_text(text->arena, *byte));
  text_print(text, "\n    :: else\n    fi;\n");
}

static void print_branches(struct text *text, const struct exported_network *network,
                           const struct exported_state *read) {
  text_print(text, "    if\n");
  EACH (arc, read->arcs) {
    if (arc->label < 0)
      continue;
    const struct byte_values bytes = network->messages.items[arc->label];
    struct text test = {.arena = text->arena};
    EACH (byte, bytes)
      text_join(&test, " && ", "got[%td] == %s", byte - bytes.items, byte_text(text->arena, *byte));
    text_print(text, "    :: %s -> goto s%d\n", text_string(&test), arc->target);
  }
  text_print(text, "    :: else -> give_up()\n    fi;\n");
}

static void print_transfer(struct text *text, const struct exported_network *network,
                           const struct exported_state *state) {
  const struct exported_channel *channel = &network->channels.items[state->channel];
  const bool reads = state->kind == ACTION_READ;
  if (state->message != NO_MESSAGE)
    print_puts(text, network, channel, state->message);
  text_print(text, "    %s(%s, %ld);\n", reads ? "read" : "write", channel->identifier,
             state->size);
  EACH (arc, state->arcs)
    if (arc->label == ARC_AT_END)
      text_print(text, "    if :: met_end[_pid] -> goto s%d :: else fi;\n", arc->target);
  if (reads && channel->carries_values && state->size)
    text_print(text, "    take(bytes_%s, %ld);\n", channel->identifier, state->size);
  if (state->arcs.items[0].label == ARC_PLAIN)
    text_print(text, "    goto s%d;\n", state->arcs.items[0].target);
  else
    print_branches(text, network, state);
}

static void print_state(struct text *text, const struct exported_network *network,
                        const struct exported_state *state, ptrdiff_t number) {
  text_print(text, "  s%td: /* %s */\n", number, state->note);
  if (state->kind <= ACTION_WRITE) {
    print_transfer(text, network, state);
  } else if (state->kind != ACTION_CHOOSE) {
    text_print(text, "    %s; goto done;\n",
               state->kind == ACTION_EXIT ? "exit_program()" : "skip");
  } else if (state->arcs.count) {
    text_print(text, "    if\n");
    EACH (arc, state->arcs)
      text_print(text, "    :: true -> goto s%d\n", arc->target);
    text_print(text, "    fi;\n");
  } else {
    text_print(text, "    read(0, 0); goto s%td; /* it runs on, and never talks again */\n",
               number);
  }
}

static void print_process(struct text *text, const struct exported_network *network,
                          const struct exported_process *process) {
  int64_t longest = 0;
  EACH (state, process->states)
    if (state->kind == ACTION_READ && network->channels.items[state->channel].carries_values &&
        state->size > longest)
      longest = state->size;
  text_print(text, "\n/* %s */\nactive proctype %s() {\n", process->note, process->identifier);
  if (longest)
    text_print(text, "  short got[%ld];\n", longest);
  text_print(text, "  atomic {\n    may_go_on;\n");
  EACH (state, process->states)
    print_state(text, network, state, state - process->states.items);
  text_print(text,
             "  done:\n    ended[_pid] = true; is_done[_pid] = true; has_news = true\n  }\n}\n");
}

/* Its bytes are in their queues before any process starts. */
static void print_block(struct text *text, const struct exported_network *network) {
  text_print(text, "\nactive proctype block() {\n  atomic {\n");
  EACH (channel, network->channels)
    if (channel->primer != NO_MESSAGE)
      EACH (byte, network->messages.items[channel->primer])
        text_print(text, "    bytes_%s!%s;\n", channel->identifier, byte_text(text->arena, *byte));
  text_print(text, "    turn = 0\n  }\n}\n");
}

static void print_sections(struct text *text, const struct exported_networks *networks,
                           void (*print)(struct text *, const struct exported_network *)) {
  EACH (network, *networks) {
    text_print(text, "\n#%s NETWORK == %td /* %s */\n", network == networks->items ? "if" : "elif",
               network - networks->items + 1, network->note);
    print(text, network);
  }
  text_print(text, "#else\n#error there is no such NETWORK\n#endif\n");
}

static void print_processes(struct text *text, const struct exported_network *network) {
  EACH (process, network->processes)
    print_process(text, network, process);
  print_block(text, network);
}

bool print_promela(struct text *text, struct diagnostics *diagnostics,
                   const struct exported_networks *networks) {
  EACH (network, *networks)
    if (network->processes.count > PROCESS_LIMIT) {
      diagnose(diagnostics, SEVERITY_ERROR, network->place,
               "cannot export this network: Spin has room for only %d of its processes",
               PROCESS_LIMIT);
      return false;
    }
  text_print(text, "%s", PREFACE);
  print_sections(text, networks, print_declarations);
  text_print(text, "%s%s", TRANSFERS, RUNTIME);
  print_sections(text, networks, print_processes);
  text_print(text, "%s", SUPERVISOR);
  return true;
}
