/* Simulated annealing, over any kind of state. It is seeded, so it always ends the same way. */
#ifndef TRANSFORMS_SCHEDULE_ANNEAL_H
#define TRANSFORMS_SCHEDULE_ANNEAL_H

#include "analyzer/base/dice.h"

#include <stdbool.h>

struct annealing {
  void *state;
  /* Makes a random change, and keeps it if the cost rises by no more than `allowance`. Returns
   * false if there is no point in going on. */
  bool (*try_change)(void *state, struct dice *dice, double allowance);
  double first_temperature, last_temperature;
  long steps;
};

void anneal(const struct annealing *annealing, struct dice *dice);

#endif
