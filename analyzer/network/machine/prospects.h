/* What a pointer that only a run knows may be. Its doubt lists those *prospects*, so they travel
 * with the value. They serve only to warn of shared memory: no proof rests on them. */
#ifndef ANALYZER_NETWORK_MACHINE_PROSPECTS_H
#define ANALYZER_NETWORK_MACHINE_PROSPECTS_H

#include "analyzer/network/machine/machine.h"

enum { COPIED_BYTES_LIMIT = 1024 }; /* the copy of a larger struct loses its prospects */

/* A pointer that some code may store. */
struct deposit {
  struct object_bytes extent;
  int32_t unused; /* leaves no padding, since these are compared as bytes */
  struct prospect prospect;
};

struct deposits {
  LIST(struct deposit);
};

/* prospects.c */
/* Whether the machine keeps prospects for values that have this doubt. */
bool has_prospects(const struct machine *machine, int doubt);
void add_pointer(struct arena *arena, struct data *pointers, struct datum pointer);
/* Adds what an unknown value, or a pointer into its stand-in, may be. */
void add_prospects(const struct machine *machine, struct data *pointers, struct datum datum);
/* The same, and the datum itself if it is a pointer. */
void add_meanings(const struct machine *machine, struct data *pointers, struct datum datum);
/* Those that the lvalue, which may be NULL, can be at that place. */
struct slots slots_at(struct datum place, const struct expression *lvalue);
bool extents_meet(struct object_bytes first, struct object_bytes second);
bool slots_meet(struct slots first, struct slots second);
/* Adds the pointers that may lie at the place. */
void add_held(struct machine *machine, struct data *pointers, struct datum place,
              struct slots slots);
/* An unknown value that may be any of the pointers. */
struct datum one_of(struct machine *machine, int doubt, const struct data *pointers);
/* The unknown value that a load of the lvalue gave, with its prospects. */
struct datum loaded_prospects(struct machine *machine, struct datum place,
                              const struct expression *lvalue, struct datum datum);
/* After a copy of a struct, gives its unknown bytes the prospects of their source. */
void copy_prospects(struct machine *machine, struct datum to, struct datum from,
                    const struct type *type);
/* Makes the bytes unknown. They may keep their pointers, or get those that are deposited there. */
void write_perhaps(struct machine *machine, struct object_bytes extent, int doubt,
                   const struct deposits *deposits);
void add_deposits(struct machine *machine, struct deposits *deposits, struct datum place,
                  struct slots slots, const struct data *pointers);

/* deposits.c: for code that is skipped. One of the two is NULL. */
struct deposits deposits_by(struct machine *machine, const struct statement *statement,
                            const struct expression *expression, int doubt);
struct datum skipped_value(struct machine *machine, const struct expression *expression, int doubt);

#endif
