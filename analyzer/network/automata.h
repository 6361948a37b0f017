/* Each process's automaton of reads and writes. Its states are those in which the machine comes to
 * rest, and are found as they are asked for. */
#ifndef ANALYZER_NETWORK_AUTOMATA_H
#define ANALYZER_NETWORK_AUTOMATA_H

#include "analyzer/network/network.h"

enum action_kind {
  ACTION_READ,
  ACTION_WRITE,
  ACTION_CHOOSE, /* for a reason that is not known; with no options, it never talks again */
  ACTION_END,
  ACTION_EXIT,    /* from the program */
  ACTION_UNKNOWN, /* the machine cannot tell what comes next */
};

/* Bytes, as far as they are known. Equal ones are one object. */
struct message;

struct messages {
  LIST(const struct message *);
};

struct actions {
  LIST(struct action *);
};

struct placed_doubt {
  int doubt; /* negative if the machine has run out of steps or memory */
  struct place place;
};

/* A state, and what the process does in it. */
struct action {
  enum action_kind kind;
  int number; /* among those of all processes */
  int process;
  struct place place;

  int channel;
  int64_t size;
  const struct message *message; /* of a write, if the channel's values are followed */
  struct actions options;
  struct {
    LIST(struct placed_doubt);
  } doubts; /* behind a choice, or an unknown action */

  const unsigned char *snapshot;
  struct action *next, *at_end;
  struct messages got; /* by a read, so far */
};

struct sequel {
  struct action *action;
  const struct message *message; /* that a read has got, if it is known */
  bool is_at_end;
};

struct sequels {
  LIST(struct sequel);
};

bool is_final_action(const struct action *action);
/* Whether all options of a choice but one finish the process, as at the end of its input. */
bool is_choice_to_go_on(const struct action *choice);
/* Whether all options that do not finish the process use one channel in one way. */
bool is_choice_of_length(const struct action *choice);

struct automata;

/* They take much memory, until they are closed. */
struct automata *open_automata(struct network *network);
/* After a doubt was sharpened: forgets all actions and messages. */
void renew_automata(struct automata *automata);
void close_automata(struct automata *automata);
/* Leaves them open for whoever opens the network's next, or else until the network is freed. */
void shelve_automata(struct automata *automata);

/* Between these two, new actions take at most so many steps in all, and follow the
 * world's tactic. */
void begin_search(struct automata *automata, long steps);
void end_search(struct automata *automata);

struct action *first_action(struct automata *automata, int process);
struct action *action_numbered(const struct automata *automata, int number);
int count_actions(const struct automata *automata);
/* Once a transfer is complete. `message` is what a read has got, or NULL if that is not known. */
struct action *action_after(struct automata *automata, struct action *action,
                            const struct message *message);
/* Once a read has met the end of its stream. */
struct action *action_at_end(struct automata *automata, struct action *read);
/* All that can come next, if a read may get the end of the stream, or whatever a read of its size
 * has got from its channel. */
struct sequels sequels_of(struct arena *arena, struct automata *automata, struct action *action);
/* Until they are renewed, a read has only the sequels that it has had so far. */
void confine_automata(struct automata *automata);
/* All that sequels lead to, the first first. NULL if they are too many. */
const struct actions *whole_automaton(struct automata *automata, int process);
/* Those that have been asked for. */
const struct actions *actions_so_far(const struct automata *automata, int process);

/* ---- Values. Only those channels carry them whose reader's course depends on them. ---- */

bool carries_values(const struct automata *automata, int channel);
/* What the block wrote; NULL is no bytes. */
const struct message *primer_of(struct automata *automata, int channel);
const struct message *join_messages(struct automata *automata, const struct message *first,
                                    const struct message *second);
/* Returns the first bytes, and leaves the rest. */
const struct message *split_message(struct automata *automata, const struct message **message,
                                    int64_t size);
int number_of_message(const struct message *message); /* 0 for NULL */
const struct message *message_numbered(const struct automata *automata, int number);
/* Negative if it is not known. */
int byte_of_message(const struct message *message, int64_t position);
/* How much the automata have computed, in the machine's steps. */
long work_of_automata(const struct automata *automata);

#endif
