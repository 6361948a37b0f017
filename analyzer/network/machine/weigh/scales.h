/* What the files that weigh code share. */
#ifndef ANALYZER_NETWORK_MACHINE_WEIGH_SCALES_H
#define ANALYZER_NETWORK_MACHINE_WEIGH_SCALES_H

#include "analyzer/network/machine/machine.h"

enum { BINDING_LIMIT = 256, ARGUMENT_LIMIT = 16 };

struct local_datum {
  const struct variable *variable;
  struct datum datum; /* of a struct, its address */
  uint32_t sources;
};

struct scales {
  struct machine *machine;
  struct effort effort;
  double times;       /* that the code at hand runs */
  int loops, guesses; /* around it */
  int depth, nodes;
  bool has_returned;
  struct datum result;
  struct grounds *grounds;
  uint32_t sources; /* a bit for each of those that the value at hand may come from */
  int binding_count;
  struct local_datum bindings[BINDING_LIMIT];
};

struct counting {
  double trips; /* negative if they are not known */
  const struct variable *counter;
  struct datum start;
  int64_t stride;
  int doubt;
};

/* walk.c. These add to the effort, and give values as far as they are known. */
struct datum weigh(struct scales *scales, const struct expression *expression);
void weigh_statement(struct scales *scales, const struct statement *statement);
struct datum weigh_body(struct scales *scales, const struct function *function,
                        const struct local_datum *arguments, size_t count);
struct counting weigh_loop_start(struct scales *scales, const struct statement *loop);

void bind_variable(struct scales *scales, const struct variable *variable, struct datum datum);

/* trips.c */
/* The value alone. */
struct datum peek_at(struct scales *scales, const struct expression *expression);
/* Once the loop's start has run. `test` is its condition, or NULL. */
struct counting reckon_trips(struct scales *scales, const struct statement *loop,
                             const struct expression *test);
/* To where it is after so many trips. */
void move_counter(struct scales *scales, const struct counting *counting, double trips);

#endif
