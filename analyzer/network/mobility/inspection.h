/* What the files that judge a process's mobility share. */
#ifndef ANALYZER_NETWORK_MOBILITY_INSPECTION_H
#define ANALYZER_NETWORK_MOBILITY_INSPECTION_H

#include "analyzer/network/mobility.h"

/* Of several obstacles, the user is told the first in this order. */
enum tie { TIE_EFFECT, TIE_WRITE, TIE_CHANNEL, TIE_OTHER, TIE_NONE };

struct used_global {
  const struct variable *variable;
  const struct function *user;
  struct place place;
};

struct inspection {
  struct conducts *conducts;
  struct arena *arena;
  const struct process_kind *kind;
  struct mobility *mobility;
  enum tie tie;
  struct conducts *cautious; /* whose bounds leave out no byte that may be read */

  /* What the code shows: */
  struct {
    LIST(struct used_global);
  } globals;               /* that may have changed since the program started */
  struct place comparison; /* of two pointers to data */
  bool compares_tables;    /* they lead to memory that holds pointers */
  bool takes_global_address;
  bool stores_pointers;     /* other than in a variable by its name */
  bool lends_argument;      /* the address of a struct parameter that holds pointers is taken */
  bool has_indirect_global; /* a constant points to one that changes */

  int compared_tables; /* of the luggage, that a compared pointer may lead into; at least */
};

PRINTF_LIKE(4)
void tie_down(struct inspection *inspection, enum tie tie, struct place place, const char *pattern,
              ...);
/* Unlike may_hold_pointer(), it is false for complex, vector and extended types. */
bool holds_pointers(const struct type *type);

/* code.c. Looks at the process and all that it may call. */
void inspect_code(struct inspection *inspection);

/* luggage.c */
void list_luggage(struct inspection *inspection);

#endif
