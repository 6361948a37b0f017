#include "transforms/schedule/anneal.h"

#include <math.h>

/* Metropolis's test is drawn before the change, so that a bad one can be abandoned half way. */
void anneal(const struct annealing *annealing, struct dice *dice) {
  const double cooling = pow(annealing->last_temperature / annealing->first_temperature,
                             1.0 / (double)annealing->steps);
  double temperature = annealing->first_temperature;
  for (long step = 0; step < annealing->steps; step++) {
    const double chance = roll_chance(dice);
    if (!annealing->try_change(annealing->state, dice, -temperature * log(chance)))
      return;
    temperature *= cooling;
  }
}
