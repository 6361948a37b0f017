#include "transforms/schedule/anneal.h"

#include <math.h>

/* The upper half of a linear congruential generator, with Knuth's constants. */
static uint32_t next_bits(struct dice *dice) {
  dice->state = dice->state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(dice->state >> 32);
}

int roll(struct dice *dice, int sides) {
  return (int)((uint64_t)next_bits(dice) * (uint64_t)sides >> 32);
}

/* Metropolis's test is drawn before the change, so that a bad one can be abandoned half way. */
void anneal(const struct annealing *annealing, struct dice *dice) {
  const double cooling = pow(annealing->last_temperature / annealing->first_temperature,
                             1.0 / (double)annealing->steps);
  double temperature = annealing->first_temperature;
  for (long step = 0; step < annealing->steps; step++) {
    const double chance = (next_bits(dice) + 1.0) / 0x1p32;
    if (!annealing->try_change(annealing->state, dice, -temperature * log(chance)))
      return;
    temperature *= cooling;
  }
}
