/* What the files that find automata share. */
#ifndef ANALYZER_NETWORK_AUTOMATA_GENERATION_H
#define ANALYZER_NETWORK_AUTOMATA_GENERATION_H

#include "analyzer/network/automata.h"
#include "analyzer/network/machine/machine.h"

/* It lasts until the machine is frozen again; a copy of its bytes is a snapshot. */
struct frozen {
  const unsigned char *bytes;
  size_t length;
};

struct message {
  int number;
  struct pieces_of_memory pieces;
};

/* All that is forgotten when a doubt is sharpened. */
struct generation {
  struct arena *arena;
  struct machine machine;
  struct actions actions, *by_process;
  struct messages messages;
  struct map by_state, by_options, by_message, by_bytes, read, wholes;
  struct action **firsts, **ends;
  struct text bytes;
  unsigned char *freezer;
  size_t freezer_size;
  bool is_confined;
};

struct automata {
  struct network *network;
  struct world *world;
  struct arena *arena; /* of one generation after another */
  struct generation now;
  long earlier_work;
  long withheld_steps;
  bool stops_at_doubts; /* rather than fork, if they can be sharpened */
};

/* snapshots.c */
struct frozen freeze_machine(struct generation *now);
void reset_machine(struct machine *machine, int process);
void thaw_machine(struct machine *machine, const unsigned char *snapshot);

/* messages.c */
const struct message *message_of(struct automata *automata, struct pieces_of_memory pieces);
/* Those that reads of this size have got so far. */
struct messages messages_read(const struct automata *automata, int channel, int64_t size);
void note_message_read(struct generation *now, struct action *read, const struct message *message);

/* actions.c */
struct action *add_action(struct generation *now, struct action pattern);
struct action *last_action(struct generation *now, enum action_kind kind);
/* A transfer whose size stays unknown is any number of single bytes. */
bool is_open_ended(const struct machine *machine);
/* NULL if it has failed an assertion, which is taken not to happen. */
struct action *action_at_rest(struct automata *automata);

/* scripts.c. Returns the first action of the machine's process. */
struct action *follow_script(struct automata *automata, const struct script *script);

/* ways.c */
/* DOL's calls give the length. */
void end_transfer(struct automata *automata, const struct message *message, bool is_complete);
/* Runs on from the machine's state, both ways at each fork. */
struct action *advance_machine(struct automata *automata);

#endif
