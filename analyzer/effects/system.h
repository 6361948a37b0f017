/* What the system's functions mean to code that runs beside other code. */
#ifndef ANALYZER_EFFECTS_SYSTEM_H
#define ANALYZER_EFFECTS_SYSTEM_H

#include "analyzer/ir/tree.h"

enum habit {
  HABIT_BLOCKS = 1, /* it may wait outside Weft, or needs to stay on one thread */
  HABIT_ACTS = 2,   /* it has effects that its deeds do not show */
  HABIT_TALKS = 4,  /* it uses a channel, or builds a network */
  HABIT_EXITS = 8,  /* it ends the program, other than over a fault */
  HABIT_RECURSES = 16,
  HABIT_KEEPS = 32,  /* it stores pointers where its caller can find them */
  HABIT_DELVES = 64, /* it may write through the pointers in what it is given, even in a constant */
};

/* What is done to the memory that a pointer leads to, or to the channel that it is. */
enum usage {
  USAGE_READS = 1,
  USAGE_WRITES = 2,
  USAGE_PRINTS = 4, /* on a stream, whole */
  USAGE_RECEIVES = 8,
  USAGE_SENDS = 16,
  USAGE_IS_LOOSE = 32, /* it is a guess, or the access is atomic or volatile */
  USAGE_OF_CHANNEL = USAGE_RECEIVES | USAGE_SENDS,
};

struct system_function {
  const char *name, *arguments; /* see functions.h */
  const char *state;            /* of the library's, which it changes */
  unsigned habits;
  int size_argument; /* the index of the one that counts the bytes touched; 0 if none does */
  bool allocates;
};

/* Never NULL: one that is not listed, or whose source is out of sight, may do anything. */
const struct system_function *find_system_function(const struct program *program,
                                                   const struct function *function);
unsigned usage_of_argument(const struct system_function *function, size_t index,
                           const struct type *type);

/* Whether it is weft_channel *; whether such a pointer can be reached from it. */
bool is_channel(const struct type *type);
bool leads_to_channel(const struct type *type);

#endif
